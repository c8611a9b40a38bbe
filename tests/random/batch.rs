//! Builds programs into a crate, against the runtime that this test was built with, and runs it.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use crate::program;
use crate::rustc::{Rustc, output};

/// Programs share a kernel to share the fixed costs of a module. A driver is slow on many more.
pub const PER_KERNEL: usize = 6;

/// These lints refuse programs that are sure to panic. `unused_must_use` stays, because the macro reports through it.
const ALLOWED: &str = "arithmetic_overflow, overflowing_literals, unconditional_panic, dead_code, unreachable_code, \
    unreachable_patterns, irrefutable_let_patterns, overlapping_range_endpoints, unused_assignments, unused_braces, \
    unused_comparisons, unused_imports, unused_labels, unused_mut, unused_parens, unused_variables";

pub struct Builder(pub Rustc);

impl Builder {
    fn write_programs(&self, seeds: &[u64]) {
        for &seed in seeds {
            fs::write(self.0.folder.join(format!("seed_{seed}.rs")), program::source(seed)).unwrap();
        }
    }

    /// Compiles the programs, and returns a folder with their IR after each pass.
    pub fn dump(&self, seeds: &[u64], debug_assertions: bool) -> PathBuf {
        self.write_programs(seeds);
        let folder = self.0.folder.join(format!("ir-{}", seeds[0]));
        let options = [&format!("-Cdebug-assertions={debug_assertions}"), "--emit=metadata"];
        output(self.0.command("RUSTC", "main.rs", &main_file(seeds), &options).env("SHADER_DUMP_IR", &folder)).unwrap();
        folder
    }

    /// The seeds that fail, each with what went wrong.
    pub fn run(&self, seeds: &[u64], debug_assertions: bool) -> Vec<(u64, String)> {
        if seeds.is_empty() {
            return Vec::new();
        }
        self.write_programs(seeds);
        match self.0.run(&main_file(seeds), &[&format!("-Cdebug-assertions={debug_assertions}")]) {
            Ok(report) => {
                let verdicts: Vec<_> = report.lines().filter_map(|line| line.strip_prefix("verdict: ")).collect();
                assert_eq!(verdicts.len(), seeds.len(), "the batch left programs out:\n{report}");
                let all = seeds.iter().zip(verdicts);
                all.filter(|(_, verdict)| *verdict != "same").map(|(&seed, verdict)| (seed, verdict.into())).collect()
            }
            Err(complaint) if seeds.len() == 1 => vec![(seeds[0], complaint)],
            Err(complaint) => {
                let is_named = |seed: &u64| complaint.contains(&format!("seed_{seed}.rs"));
                let (named, rest): (Vec<u64>, Vec<u64>) = seeds.iter().copied().partition(is_named);
                let parts: Vec<&[u64]> = match named.is_empty() {
                    true => seeds.chunks(seeds.len().div_ceil(2)).collect(),
                    false => named.chunks(1).chain([&rest[..]]).collect(),
                };
                let faults: Vec<_> = parts.into_iter().flat_map(|part| self.run(part, debug_assertions)).collect();
                assert!(!faults.is_empty(), "the seeds {seeds:?} fail only together: {complaint}");
                faults
            }
        }
    }
}

fn main_file(seeds: &[u64]) -> String {
    let mut items = format!("#![allow({ALLOWED})]\n");
    for (name, file) in
        [("support", "support/mod.rs"), ("common", "random/common.rs"), ("compare", "random/compare.rs")]
    {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(file);
        writeln!(items, "#[path = {path:?}] mod {name};").unwrap();
    }
    let mut steps = String::new();
    for (k, group) in seeds.chunks(PER_KERNEL).enumerate() {
        let mut arms = String::new();
        writeln!(steps, "support::validate(kernel_{k}::SPIRV); support::validate_twin(kernel_{k}::__TWIN);").unwrap();
        for (at, seed) in group.iter().enumerate() {
            writeln!(items, "include!(\"seed_{seed}.rs\");").unwrap();
            write!(arms, "{at} => seed_{seed}::run(a, b), ").unwrap();
            let dispatch = format!("&|gpu, input, output| kernel_{k}::dispatch(gpu, input.len(), {at}, input, output)");
            writeln!(steps, "say(compare::difference_on_any(&devices, seed_{seed}::run, {dispatch}));").unwrap();
        }
        items += &format!(
            "#[shader_runtime::shader(compute, workgroup_size(16))]
            fn kernel_{k}(
                #[builtin(global_invocation_id)] id: shader_runtime::glam::UVec3,
                program: u32,
                input: &[[u32; 2]],
                output: &mut [u32],
            ) {{
                if let Some(&[a, b]) = input.get(id.x as usize) {{
                    output[id.x as usize] = match program {{ {arms}_ => 0 }};
                }}
            }}\n"
        );
    }
    let say = r#"let say = |fault: Option<String>| println!("verdict: {}", fault.as_deref().unwrap_or("same"));"#;
    let devices = "let devices = [support::gpu(), shader_runtime::Simulator::new().device().unwrap()];";
    format!("{items}fn main() {{\n{devices}\n{say}\n{steps}}}\n")
}
