//! Builds programs into a crate, against the runtime that this test was built with, and runs it.

use std::any::TypeId;
use std::cmp::Reverse;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

use crate::program;

/// Programs share a kernel to share the fixed costs of a module. A driver is slow on many more.
const PER_KERNEL: usize = 6;

/// These lints refuse programs that are sure to panic. `unused_must_use` stays, because the macro reports through it.
const ALLOWED: &str = "arithmetic_overflow, overflowing_literals, unconditional_panic, dead_code, unreachable_code, \
    unreachable_patterns, irrefutable_let_patterns, overlapping_range_endpoints, unused_assignments, unused_braces, \
    unused_comparisons, unused_imports, unused_labels, unused_mut, unused_parens, unused_variables";

pub struct Builder {
    folder: PathBuf,
    runtime: PathBuf,
}

/// What a command printed, or else its complaint.
fn output(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr))),
    }
}

impl Builder {
    /// Cargo keeps a runtime for each set of features and options. Ours is the one whose types are our types.
    pub fn new() -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("random-{}", process::id()));
        fs::create_dir_all(&folder).unwrap();
        let files = fs::read_dir(env::current_exe().unwrap().parent().unwrap()).unwrap();
        let is_runtime = |name: &str| name.starts_with("libshader_runtime-") && name.ends_with(".rlib");
        let mut runtimes: Vec<_> =
            files.flatten().filter(|file| is_runtime(&file.file_name().to_string_lossy())).collect();
        runtimes.sort_by_key(|file| Reverse(file.metadata().and_then(|data| data.modified()).ok()));
        let probe = r#"fn main() { print!("{:?}", std::any::TypeId::of::<shader_runtime::Device>()) }"#;
        let ours = Ok(format!("{:?}", TypeId::of::<shader_runtime::Device>()));
        let mut builder = Self { folder, runtime: PathBuf::new() };
        for runtime in runtimes {
            builder.runtime = runtime.path();
            if builder.execute(probe, false) == ours {
                return builder;
            }
        }
        panic!("rustc can't link this test's shader_runtime: {:?}", builder.execute(probe, false));
    }

    fn execute(&self, main: &str, debug_assertions: bool) -> Result<String, String> {
        fs::write(self.folder.join("main.rs"), main).unwrap();
        let executable = self.folder.join("batch").with_extension(env::consts::EXE_EXTENSION);
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.arg(self.folder.join("main.rs")).args(["--edition=2024", "-Cstrip=debuginfo", "-o"]).arg(&executable);
        rustc.arg(format!("-Cdebug-assertions={debug_assertions}"));
        rustc.arg(format!("--extern=shader_runtime={}", self.runtime.display()));
        rustc.arg(format!("-Ldependency={}", self.runtime.parent().unwrap().display()));
        output(&mut rustc)?;
        output(&mut Command::new(executable))
    }

    /// The seeds that fail, each with what went wrong.
    pub fn run(&self, seeds: &[u64], debug_assertions: bool) -> Vec<(u64, String)> {
        if seeds.is_empty() {
            return Vec::new();
        }
        for &seed in seeds {
            fs::write(self.folder.join(format!("seed_{seed}.rs")), program::source(seed)).unwrap();
        }
        match self.execute(&main_file(seeds), debug_assertions) {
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

impl Drop for Builder {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.folder);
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
        writeln!(steps, "support::validate(kernel_{k}::SPIRV); support::validate(kernel_{k}::__TWIN.words);").unwrap();
        for (at, seed) in group.iter().enumerate() {
            writeln!(items, "include!(\"seed_{seed}.rs\");").unwrap();
            write!(arms, "{at} => seed_{seed}::run(a, b), ").unwrap();
            let dispatch = format!("&|input, output| kernel_{k}::dispatch(&gpu, input.len(), {at}, input, output)");
            writeln!(steps, "say(compare::difference(&gpu, seed_{seed}::run, {dispatch}));").unwrap();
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
    format!("{items}fn main() {{\nlet gpu = support::gpu();\n{say}\n{steps}}}\n")
}
