//! Random modules, globs, shadowing, like-named traits, blanket `impl`s and macros, in which every name means what it
//! does to rustc. `SHADER_RANDOM_SEED` and `SHADER_RANDOM_COUNT` choose the programs.

mod modules;
mod program;

use std::fmt::Write;

use self::program::{COMMON, Program};
use crate::rustc::Rustc;

/// The programs in one crate.
const BATCH: usize = 50;

/// The numbers of the lines of `file` that some errors name.
fn lines_named(errors: &str, file: &str) -> Vec<usize> {
    errors.lines().filter_map(|error| error.strip_prefix(file)?.split(':').next()?.parse().ok()).collect()
}

/// The lines, with those that rustc refuses left blank.
fn accepted(rustc: &Rustc, mut lines: Vec<String>) -> Vec<String> {
    let options = [
        "--crate-type=lib",
        "--emit=metadata",
        "--error-format=short",
        "-Awarnings",
        "-Ffuture_incompatible",
        "-Aforbidden_lint_groups",
    ];
    while let Err(errors) = rustc.build("lib.rs", &lines.join("\n"), &options) {
        let refused = lines_named(&errors, "lib.rs:");
        assert!(refused.iter().any(|line| !lines[line - 1].is_empty()), "{errors}");
        refused.into_iter().for_each(|line| lines[line - 1].clear());
    }
    lines
}

/// A program that prints the numbers of the probes whose answers differ.
fn comparison(lines: &[String], probes: &[&str]) -> String {
    let (mut source, count) = (lines.join("\n"), probes.len());
    source += "\n#[shader_runtime::shader(compute, workgroup_size(1))] fn kernel(out: &mut [u32]) {";
    write!(source, "let Some(out) = out.first_chunk_mut::<{count}>() else {{ return }};").unwrap();
    for (index, probe) in probes.iter().enumerate() {
        write!(source, "\nout[{index}] = <() as {probe}>::value();").unwrap();
    }
    source
        + &format!(
            "}} fn main() {{
                let (gpu, mut want) = (shader_runtime::testing::device(), vec![0; {count}]);
                let mut got = gpu.zeros({count}).unwrap();
                kernel::run_on_cpu(1, &mut want);
                kernel::dispatch(&gpu, 1, &mut got).unwrap();
                let got = got.to_vec().unwrap();
                (0..{count}).filter(|at| got[*at] != want[*at]).for_each(|at| println!(\"{{at}}\"));
            }}"
        )
}

#[derive(Debug, Default)]
struct Tally {
    answers: usize,
    /// Probes that a shader refuses because globs make a trait's name ambiguous.
    refused: usize,
    faults: Vec<String>,
}

fn compare(rustc: &Rustc, seeds: &[u64], tally: &mut Tally) {
    let programs = seeds.iter().flat_map(|seed| Program::lines(*seed));
    let lines = accepted(rustc, [COMMON.into()].into_iter().chain(programs).collect());
    let mut probes: Vec<_> =
        lines.iter().filter(|it| it.contains("::Probe<")).filter_map(|it| it.split(' ').nth(1)).collect();
    loop {
        let error = match rustc.run(&comparison(&lines, &probes), &["-Awarnings", "--error-format=short"]) {
            Ok(wrong) => {
                tally.answers += probes.len();
                let wrong = wrong.lines().map(|index| format!("{} differs", probes[index.parse::<usize>().unwrap()]));
                return tally.faults.extend(wrong);
            }
            Err(error) => error,
        };
        let index = lines_named(&error, "main.rs:").first().and_then(|line| line.checked_sub(lines.len() + 2));
        let probe = probes.remove(index.unwrap_or_else(|| panic!("seeds from {}: {error}", seeds[0])));
        match error.contains("globs import several items") {
            true => tally.refused += 1,
            false => tally.faults.push(format!("{probe}: {error}")),
        }
    }
}

#[test]
fn random_names_mean_what_they_do_to_rustc() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().expect("it is a number"));
    let (first, count): (u64, u64) = (setting("SHADER_RANDOM_SEED", 0), setting("SHADER_RANDOM_COUNT", 100));
    let (rustc, seeds) = (Rustc::new("names"), (first..first + count).collect::<Vec<_>>());
    let mut tally = Tally::default();
    for batch in seeds.chunks(BATCH) {
        compare(&rustc, batch, &mut tally);
        println!("up to seed {}: {tally:?}", batch[batch.len() - 1]);
    }
    let source = if count == 1 { Program::lines(first).join("\n") } else { "one seed alone shows its source".into() };
    assert!(tally.faults.is_empty(), "{:#?}\n{source}", tally.faults);
    assert!(tally.answers >= 5 * seeds.len(), "rustc refused most of the probes");
}
