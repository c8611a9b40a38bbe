//! What follows an edit: a rebuild, or a reload. Both are in the default dev profile.

use std::fs;
use std::io::{BufRead, BufReader, Lines, PipeReader};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use shader_runtime::Device;
use shader_workloads::glsl;

use super::{folder, host_code, rustc};
use crate::Result;
use crate::timing::{Table, best_of, seconds};

const KERNELS: usize = 30;

/// A package of a user's, whose programs are the files in its `src/bin`.
struct Package(PathBuf);

impl Package {
    fn new(features: &str) -> Result<Self> {
        let package = Self(folder("edits")?);
        let runtime = glsl::file("../shader-runtime");
        let dependency = format!("shader-runtime = {{ path = {runtime:?}, features = [{features}] }}");
        fs::create_dir_all(package.0.join("src/bin"))?;
        let manifest =
            format!("[package]\nname = 'edits'\nedition = '2024'\n[workspace]\n[dependencies]\n{dependency}");
        fs::write(package.0.join("Cargo.toml"), manifest)?;
        fs::copy(glsl::file("../Cargo.lock"), package.0.join("Cargo.lock"))?;
        Ok(package)
    }

    fn write(&self, program: &str, source: &str) -> Result {
        Ok(fs::write(self.0.join(format!("src/bin/{program}.rs")), source)?)
    }

    /// Returns the program.
    fn build(&self, program: &str) -> Result<Command> {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--target-dir=target", "--bin", program]).current_dir(&self.0);
        glsl::output(cargo.env("RUSTC", rustc()).env("RUSTC_WRAPPER", ""))?;
        Ok(Command::new(self.0.join("target/debug").join(program)))
    }
}

/// Small kernels that share a helper, with or without their attributes.
fn kernels(is_marked: bool) -> String {
    let [entry, id] = if is_marked {
        ["#[shader(compute, workgroup_size(64))]", "#[builtin(global_invocation_id)]"]
    } else {
        [""; 2]
    };
    let kernel = |number| {
        format!(
            "{entry}
            fn kernel{number}({id} id: UVec3, a: f32, y: &mut [f32]) {{
                let i = id.x as usize;
                if i < y.len() {{
                    y[i] = helper(a) + {number}.0;
                }}
            }}\n"
        )
    };
    "use shader_runtime::prelude::*;\nfn helper(x: f32) -> f32 { x * 0.5 }\n".to_owned()
        + &String::from_iter((0..KERNELS).map(kernel))
}

/// Statements that run each of those on the device, and leave the last one's number in `answer`.
fn dispatches() -> String {
    let calls: String =
        (0..KERNELS).map(|number| format!("kernel{number}::dispatch(&gpu, 1, 2.0, &mut y)?;\n")).collect();
    format!("let mut y = gpu.buffer(&[0f32])?;\n{calls}let answer = y.to_vec()?[0];")
}

/// Each round edits a line of `main`. Without attributes the program calls the functions, and opens no device.
pub fn rebuild(_: &Device) -> Result {
    let package = Package::new("")?;
    let calls: String = (0..KERNELS).map(|number| format!("kernel{number}(UVec3::ZERO, 2.0, &mut y);\n")).collect();
    let versions = [
        ("marked", kernels(true), format!("let gpu = Device::new()?;\n{}", dispatches())),
        ("plain", kernels(false), format!("let mut y = [0f32];\n{calls}let answer = y[0];")),
    ];
    let mut round = 0;
    let [with, without] = best_of(9, |version| {
        let (name, kernels, body) = &versions[version];
        round += 1;
        let main = format!(
            "fn main() -> Result<(), shader_runtime::Error> {{\n{body}\nprint!(\"{round} {{answer}}\");\nOk(()) }}"
        );
        package.write(name, &(kernels.clone() + &main))?;
        let taken = seconds(|| package.build(name).map(drop))?;
        let answer = String::from_utf8(glsl::output(&mut package.build(name)?)?)?;
        if answer == format!("{round} {KERNELS}") { Ok(taken) } else { Err(format!("{name} answers {answer}").into()) }
    })?;
    Table::new("A host edit in a crate of 30 kernels", ["With attributes / without"])
        .row("`cargo build`", [with / without]);
    println!("\nThe builds take {with:.2} s and {without:.2} s.");
    Ok(())
}

/// A program that does its work every 10 ms, and prints `= ` when its answer changes.
struct Running {
    program: Child,
    lines: Lines<BufReader<PipeReader>>,
}

impl Running {
    fn main(work: &str) -> String {
        format!(
            "fn main() -> Result<(), shader_runtime::Error> {{
                let (gpu, mut last) = (Device::new()?, None);
                loop {{
                    {work}
                    if last.replace(answer) != Some(answer) {{ println!(\"= {{answer:?}}\"); }}
                    std::thread::sleep(std::time::Duration::from_millis(10));
                }}
            }}"
        )
    }

    fn start(mut command: Command) -> Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        // A driver that has seen the same edit in an earlier run would not compile it.
        let command = command.env("MESA_SHADER_CACHE_DISABLE", "true").stdout(writer.try_clone()?).stderr(writer);
        Ok(Self { program: command.spawn()?, lines: BufReader::new(reader).lines() })
    }

    fn wait_for(&mut self, start: &str) -> Result {
        loop {
            match self.lines.next().ok_or("the program has ended")?? {
                line if line.starts_with(start) => return Ok(()),
                line if line.starts_with("error") => return Err(line.into()),
                _ => {}
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.program.kill();
    }
}

/// The seconds from a save until the new shader is in place, until the driver has compiled it and given its answer, and
/// until Cargo has built the same edit.
pub fn reload(_: &Device) -> Result {
    let package = Package::new("'reload'")?;
    let example = include_str!("../../../examples/raymarch.rs");
    let shaders =
        &example[example.find("/// Like `min`").ok_or("no start")?..example.find("fn still").ok_or("no end")?];
    let draw = "let mut image: Image<Rgba8Unorm> = gpu.image([32, 32])?;
        raymarch::draw(&gpu, &mut image, vec2(32.0, 32.0), 1.0)?;
        let answer: u32 = image.to_vec()?.iter().flatten().map(|byte| u32::from(*byte)).sum();";
    let marcher = format!("use shader_runtime::{{math::*, prelude::*}};\n{shaders}{}", Running::main(draw));
    let cases = [
        ("The ray marcher", marcher.clone(), "(0.95, 0.62,", "(0.95, 0.N,"),
        ("The same, in a crate of 50,000 lines", marcher + &host_code(), "(0.95, 0.62,", "(0.95, 0.N,"),
        ("A helper of 30 kernels", kernels(true) + &Running::main(&dispatches()), "x * 0.5", "x * 1.N"),
    ];
    let mut table = Table::new("Reload, in seconds", ["In place", "First answer", "`cargo build`", "In place / build"]);
    for (name, source, old, new) in cases {
        package.write("live", &source)?;
        let mut running = Running::start(package.build("live")?)?;
        running.wait_for("= ")?;
        let mut times = [const { Vec::new() }; 3];
        let edited = |number: u32| source.replace(old, &new.replace('N', &number.to_string()));
        for number in 1..=5 {
            package.write("live", &edited(number))?;
            let start = Instant::now();
            for (line, times) in ["reloaded", "= "].into_iter().zip(&mut times) {
                running.wait_for(line)?;
                times.push(start.elapsed().as_secs_f64());
            }
            // rustc may still be checking the large crate.
            std::thread::sleep(Duration::from_secs_f64(1.0 + source.len() as f64 / 400e3));
        }
        drop(running);
        for number in 6..=8 {
            package.write("live", &edited(number))?;
            times[2].push(seconds(|| package.build("live").map(drop))?);
        }
        let [in_place, answered, built] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        });
        table.row(name, [in_place, answered, built, in_place / built]);
    }
    Ok(())
}
