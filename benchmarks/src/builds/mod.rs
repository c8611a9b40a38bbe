//! What a user's build pays: for the macro on each compile, and for the crates on the first.

pub mod edits;
pub mod growth;
mod shader;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use shader_runtime::prelude::*;
use shader_workloads::glsl::{self, Floats};

use crate::Result;
use crate::kernels::Workload;
use crate::timing::{Table, best_of, seconds};

/// A folder for builds, beside this program.
fn folder(name: &str) -> Result<PathBuf> {
    Ok(env::current_exe()?.with_file_name(name))
}

/// The compiler that built this program.
fn rustc() -> PathBuf {
    Path::new(env!("CARGO")).with_file_name("rustc")
}

/// Cargo on one of the programs in `builds/`, in the default dev profile.
fn cargo(verb: &str, package: &str, target: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([verb, "--locked", "--quiet", "-p", package, "--target-dir"]).arg(target);
    cargo.current_dir(glsl::file("")).env("RUSTC", rustc()).env("RUSTC_WRAPPER", "");
    cargo
}

/// Has rustc check single files against a runtime from the dev profile.
struct Checker {
    folder: PathBuf,
    runtime: PathBuf,
}

impl Checker {
    fn new() -> Result<Self> {
        let folder = folder("dev-profile")?;
        glsl::output(&mut cargo("build", "saxpy-ours", &folder))?;
        let is_runtime = |name: &str| name.starts_with("libshader_runtime-") && name.ends_with(".rlib");
        let libraries = fs::read_dir(folder.join("debug/deps"))?.flatten();
        let runtimes = libraries.filter(|it| is_runtime(&it.file_name().to_string_lossy()));
        let newest = runtimes.max_by_key(|it| it.metadata().and_then(|it| it.modified()).ok());
        Ok(Self { folder, runtime: newest.ok_or("no runtime was built")?.path() })
    }

    fn command(&self, source: &Path, emit: &str) -> Command {
        let mut rustc = Command::new(rustc());
        rustc.args(["--edition=2024", "--crate-type=lib", emit, "--out-dir"]).arg(&self.folder).arg(source);
        rustc.arg("-L").arg(self.folder.join("debug/deps"));
        rustc.arg(format!("--extern=shader_runtime={}", self.runtime.display()));
        rustc
    }
}

/// 50,000 lines that no shader reaches: modules with a type, its `impl`s, and functions.
fn host_code() -> String {
    let method = |number| {
        format!(
            "        /// Adds an entry, unless the ledger has it.
        pub fn add_{number}(&mut self, name: &str, amount: u64) -> Option<u64> {{
            if let Some((_, known)) = self.entries.iter().find(|(known, _)| known == name) {{
                return Some(*known);
            }}
            // An empty name is never looked up.
            self.entries.push((name.to_owned(), amount + {number}));
            None
        }}

"
        )
    };
    let methods: String = (0..49).map(method).collect();
    let module = |number| {
        format!(
            "
pub mod host_{number} {{
    #[derive(Clone, Debug, Default)]
    pub struct Ledger {{
        entries: Vec<(String, u64)>,
    }}

    impl Ledger {{
{methods}    }}
}}
"
        )
    };
    (0..100).map(module).collect()
}

/// The time that rustc takes to check the shader, less that for the same source without its attributes.
pub fn macro_time(gpu: &Device) -> Result {
    let modules = [(&glsl::compile("trace.comp", Floats::Free)?[..], "main"), (shader::trace::SPIRV, "trace")];
    let workload = Workload { name: "trace", n: 256, grid: [256; 2], lens: [0, 256 * 256] };
    let [their_kernel, our_kernel] = workload.measure::<Vec4, 2>(gpu, &modules, &[])?;

    let checker = Checker::new()?;
    let tracer = format!("mod tracer {{\n{}}}", include_str!("../../../examples/path_tracer/tracer.rs"));
    let marked: Vec<_> = include_str!("shader.rs").lines().filter(|line| !line.starts_with("#[path")).collect();
    let marked = marked.join("\n").replace("mod tracer;", &tracer);
    let plain: Vec<_> = marked.lines().filter(|line| !line.starts_with("#[shader")).collect();
    let plain = plain.join("\n").replace("#[builtin(global_invocation_id)]", "");
    let texts = [marked.clone(), plain.clone(), marked.clone() + &host_code(), plain + &host_code()];
    let sources = ["marked.rs", "plain.rs", "large_marked.rs", "large_plain.rs"].map(|name| checker.folder.join(name));
    sources.iter().zip(&texts).try_for_each(|(path, text)| fs::write(path, text))?;

    let check = |source: &Path| {
        // rustc's analysis of the large crate varies by more than the macro takes, so there it stops after expansion.
        let emit = if sources[2..].iter().any(|large| large == source) { "--emit=dep-info" } else { "--emit=metadata" };
        glsl::output(&mut checker.command(source, emit)).map(drop)
    };
    let [with, without, large_with, large_without, glslc] = best_of(9, |version| match sources.get(version) {
        Some(source) => seconds(|| check(source)),
        None => seconds(|| glsl::compile("trace.comp", Floats::Free).map(drop)),
    })?;
    let mut table = Table::new(&format!("A path tracer of {} lines", marked.lines().count()), ["Ours / GLSL"]);
    table.row("time to compile", [(with - without) / glslc]);
    table.row("time to compile, in a crate of 50,000 lines", [(large_with - large_without) / glslc]);
    table.row("time to run, with the default options", [our_kernel / their_kernel]);
    table.row("size", [modules[1].0.len() as f64 / modules[0].0.len() as f64]);
    println!("\nThe macro adds {:.0} ms, and glslc takes {:.0} ms.", (with - without) * 1e3, glslc * 1e3);
    println!("In the large crate it adds {:.0} ms.", (large_with - large_without) * 1e3);
    Ok(())
}

/// The CPU seconds of all the child processes that have ended.
fn seconds_of_children() -> f64 {
    // SAFETY: zeros are a valid `rusage`, and the call only writes one.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    cpu_seconds(&usage)
}

fn cpu_seconds(usage: &libc::rusage) -> f64 {
    [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum()
}

/// Builds each saxpy from nothing, and runs it: both assert the same result.
pub fn cold(_: &Device) -> Result {
    glsl::output(Command::new(env!("CARGO")).args(["fetch", "--locked"]).current_dir(glsl::file("")))?;
    let build = |package, options: &[&str]| -> Result<f64> {
        let target = folder("cold")?;
        if target.exists() {
            fs::remove_dir_all(&target)?;
        }
        let before = seconds_of_children();
        glsl::output(cargo("build", package, &target).args(options))?;
        let taken = seconds_of_children() - before;
        glsl::output(cargo("run", package, &target).args(options))?;
        fs::remove_dir_all(&target)?;
        Ok(taken)
    };
    // Cargo compiles a dependency incrementally only if it is named by a path, which wgpu is not.
    let downloaded = "--config=profile.dev.package.'*'.incremental=false";
    let versions = [
        ("by its path", &[][..]),
        ("as from git", &[downloaded]),
        ("as from git, without the feature `f16`", &[downloaded, "--no-default-features"]),
    ];
    let wgpu = build("saxpy-wgpu", &[])?;
    let mut table = Table::new("Cold build of saxpy, with the runtime", ["Ours / wgpu", "CPU seconds"]);
    for (name, options) in versions {
        let ours = build("saxpy-ours", options)?;
        table.row(name, [ours / wgpu, ours]);
    }
    Ok(())
}
