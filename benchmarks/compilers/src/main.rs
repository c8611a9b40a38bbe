//! Counts the instructions that GPUs' compilers make of each workload, over those of its peer in GLSL. No GPU is needed.
//!
//! Arguments choose drivers and workloads by name. With `--assembly FOLDER`, what each driver shows of its work is
//! written there. The workload `library` has no peer: it fails if any kernel of `shader-algorithms` spills registers.

mod capture;
mod cases;
mod library;
mod table;

use std::path::PathBuf;
use std::process::Command;

use shader_runtime::Device;
use shader_workloads::{Result, glsl};

use self::cases::{CASES, Case, Version};

/// A driver, by the name that `scripts/drivers/with` has for it, and the names of its statistics.
struct Driver {
    name: &'static str,
    statistics: &'static [&'static str],
}

const DRIVERS: [Driver; 5] = [
    Driver { name: "amd", statistics: &["Instructions", "Inverse Throughput"] },
    Driver { name: "nvidia", statistics: &["Instruction count"] },
    Driver { name: "intel", statistics: &["Instruction Count"] },
    Driver { name: "adreno", statistics: &["Instruction Count"] },
    Driver { name: "apple", statistics: &["Instructions"] },
];

/// This program starts itself on a driver with this, and the names of the driver and of one workload. A driver's shim
/// never frees memory, so one process can't do them all.
const ON_DRIVER: &str = "--on-driver";

const LIBRARY: &str = "library";

fn main() -> Result {
    if cfg!(debug_assertions) {
        return Err("the figures are for release builds; run this with `--release`".into());
    }
    let mut names: Vec<_> = std::env::args().skip(1).collect();
    let option = names.iter().position(|name| name == "--assembly");
    let assembly = option.and_then(|at| names.drain(at..names.len().min(at + 2)).nth(1)).map(PathBuf::from);
    let is_on_driver = names.pop_if(|last| last == ON_DRIVER).is_some();
    let known: Vec<_> =
        DRIVERS.iter().map(|it| it.name).chain(CASES.iter().map(|it| it.name)).chain([LIBRARY]).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("`{unknown}` is none of {known:?}").into());
    }
    let cases = chosen(CASES, &names, |case| case.name);
    let drivers = chosen(&DRIVERS, &names, |driver| driver.name);
    let on_driver = |driver: &Driver, workload: &str| {
        let mut again = Command::new(glsl::file("../scripts/drivers/with"));
        again.arg(driver.name).arg(std::env::current_exe()?).args([driver.name, workload, ON_DRIVER]);
        again.args(assembly.iter().flat_map(|folder| ["--assembly".as_ref(), folder.as_os_str()]));
        Result::Ok(String::from_utf8(glsl::output(&mut again)?)?)
    };
    if names.iter().any(|name| name == LIBRARY) {
        if is_on_driver {
            return library::check(drivers[0], assembly);
        }
        return drivers.into_iter().try_for_each(|driver| on_driver(driver, LIBRARY).map(|table| print!("{table}")));
    } else if is_on_driver {
        return print_statistics(drivers[0], cases[0], assembly);
    }

    // Those drivers run nothing, so the outputs are compared on this machine's device.
    let gpu = Device::new()?;
    cases.iter().try_for_each(|case| (case.run)(&gpu, None))?;
    for driver in drivers {
        let count = |case: &&Case| {
            let numbers = |line: &str| line.split(' ').map(|number| Ok(number.parse()?)).collect();
            on_driver(driver, case.name)?.lines().map(numbers).collect::<Result<Vec<Vec<f64>>>>()
        };
        let counts = cases.iter().map(count).collect::<Result<Vec<_>>>()?;
        for (index, statistic) in driver.statistics.iter().enumerate() {
            let value = |case: usize, version: Version| counts[case][version as usize][index];
            table::print(&format!("{}: {statistic}", driver.name), &cases, value);
        }
    }
    Ok(())
}

/// Those that are named, or all if none is.
fn chosen<'a, T>(all: &'a [T], names: &[String], name_of: impl Fn(&T) -> &str) -> Vec<&'a T> {
    let named: Vec<_> = all.iter().filter(|it| names.iter().any(|name| name == name_of(it))).collect();
    if named.is_empty() { all.iter().collect() } else { named }
}

/// Prints a line for each version.
fn print_statistics(driver: &Driver, case: &Case, assembly: Option<PathBuf>) -> Result {
    for version in Version::ALL {
        let report = capture::pipelines(|gpu| (case.run)(gpu, Some(version)))?.pop().ok_or("no pipeline was built")?;
        if let Some(folder) = &assembly {
            std::fs::create_dir_all(folder)?;
            std::fs::write(folder.join(format!("{}.{}.{version:?}.txt", driver.name, case.name)), &report.assembly)?;
        }
        let value =
            |name: &&str| Ok(report.statistics.get(*name).ok_or(format!("the driver lacks `{name}`"))?.to_string());
        println!("{}", driver.statistics.iter().map(value).collect::<Result<Vec<_>>>()?.join(" "));
    }
    Ok(())
}
