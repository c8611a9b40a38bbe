//! Builds programs with rustc itself, against the runtime that this test was built with.
#![allow(dead_code, reason = "each test program uses a part")]

use std::any::TypeId;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

pub struct Rustc {
    /// Where the sources and the outputs are. It is removed afterwards.
    pub folder: PathBuf,
    runtime: PathBuf,
    /// What programs call the runtime, if they can name it.
    pub runtime_name: Option<&'static str>,
}

/// What a command printed, or else its complaint.
pub fn output(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => {
            Err(format!("{}\n{}", output.status, String::from_utf8_lossy(&[output.stderr, output.stdout].concat())))
        }
    }
}

impl Rustc {
    /// Cargo keeps a runtime for each set of features and options. Ours is the one whose types are our types.
    pub fn new(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", process::id()));
        fs::create_dir_all(&folder).unwrap();
        let files = fs::read_dir(env::current_exe().unwrap().parent().unwrap()).unwrap();
        let is_runtime = |name: &str| name.starts_with("libshader_runtime-") && name.ends_with(".rlib");
        let mut runtimes: Vec<_> =
            files.flatten().filter(|file| is_runtime(&file.file_name().to_string_lossy())).collect();
        runtimes.sort_by_key(|file| Reverse(file.metadata().and_then(|data| data.modified()).ok()));
        let probe = r#"fn main() { print!("{:?}", std::any::TypeId::of::<shader_runtime::Device>()) }"#;
        let ours = Ok(format!("{:?}", TypeId::of::<shader_runtime::Device>()));
        let mut rustc = Self { folder, runtime: PathBuf::new(), runtime_name: Some("shader_runtime") };
        for runtime in runtimes {
            rustc.runtime = runtime.path();
            if rustc.run(probe, &[]) == ours {
                return rustc;
            }
        }
        panic!("rustc can't link this test's shader_runtime: {:?}", rustc.run(probe, &[]));
    }

    /// Has programs take a copy of the runtime, and returns that.
    pub fn with_own_runtime(&mut self) -> PathBuf {
        let copy = self.folder.join(self.runtime.file_name().unwrap());
        fs::copy(&self.runtime, &copy).unwrap();
        self.runtime = copy.clone();
        copy
    }

    pub fn command(&self, variable: &str, file: &str, source: &str, options: &[&str]) -> Command {
        fs::write(self.folder.join(file), source).unwrap();
        let mut tool = Command::new(env::var_os(variable).unwrap_or(variable.to_lowercase().into()));
        tool.current_dir(&self.folder).arg(file).args(options);
        tool.args((!options.iter().any(|option| option.starts_with("--edition"))).then_some("--edition=2024"));
        tool.args(self.runtime_name.map(|name| format!("--extern={name}={}", self.runtime.display())));
        tool.arg(format!("-Ldependency={}", env::current_exe().unwrap().parent().unwrap().display()));
        tool
    }

    /// Compiles one file, as Cargo would with these options.
    pub fn build(&self, file: &str, source: &str, options: &[&str]) -> Result<String, String> {
        output(self.command("RUSTC", file, source, options).args(["-Cstrip=debuginfo", "--emit=link,dep-info"]))
    }

    /// Runs rustdoc on a crate that is named `library`.
    pub fn document(&self, source: &str, options: &[&str]) -> Result<String, String> {
        output(&mut self.command("RUSTDOC", "library.rs", source, options))
    }

    /// Compiles a program and runs it.
    pub fn run(&self, main: &str, options: &[&str]) -> Result<String, String> {
        self.build("main.rs", main, options)?;
        output(&mut Command::new(self.folder.join("main").with_extension(env::consts::EXE_EXTENSION)))
    }
}

impl Drop for Rustc {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.folder);
    }
}
