//! A crate's files, which a test edits and has rustc build as Cargo would.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::rustc::{Rustc, output};

pub struct Project {
    pub rustc: Rustc,
    /// rustc's options, and its variables.
    pub options: Vec<String>,
    pub variables: Vec<(&'static str, &'static str)>,
}

impl Project {
    /// Its root is `main.rs`.
    pub fn new(name: &str, files: &[(&str, &str)]) -> Self {
        let options =
            ["--crate-name=app", "--out-dir=target", "-Cmetadata=1", "--emit=link,dep-info", "-Cstrip=symbols"];
        let project =
            Self { rustc: Rustc::new(name), options: options.map(String::from).into(), variables: Vec::new() };
        files.iter().for_each(|(file, text)| project.write(file, text));
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.rustc.folder.join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    /// A file's text, with its one `old` replaced.
    #[track_caller]
    pub fn edited(&self, file: &str, old: &str, new: &str) -> String {
        let text = self.read(file);
        assert_eq!(text.matches(old).count(), 1, "`{old}` in {text}");
        text.replace(old, new)
    }

    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) {
        self.write(file, &self.edited(file, old, new));
    }

    /// The number of the line that has this text.
    pub fn line_of(&self, file: &str, text: &str) -> usize {
        self.read(file).lines().position(|line| line.contains(text)).unwrap() + 1
    }

    pub fn build(&self) -> Result<String, String> {
        let options: Vec<_> = self.options.iter().map(String::as_str).collect();
        let mut rustc = self.rustc.command("RUSTC", "main.rs", &self.read("main.rs"), &options);
        output(rustc.envs(self.variables.iter().copied()))
    }

    /// Builds a library with the records that Cargo would leave, and has the crate depend on it.
    pub fn build_library(&mut self, name: &str) {
        let file = format!("{name}.rs");
        fs::create_dir_all(self.path("target/deps")).unwrap();
        self.rustc
            .build(&file, &self.read(&file), &["--crate-type=lib", "--out-dir=target/deps", "-Cextra-filename=-0a"])
            .unwrap();
        let fingerprint = format!("target/.fingerprint/{name}-0a/lib-{name}");
        self.write(&fingerprint, "0a");
        self.write(&(fingerprint + ".json"), r#"{ "features": "[]", "rustflags": [], "deps": [] }"#);
        let option = format!("--extern={name}=target/deps/lib{name}-0a.rlib");
        self.options.extend((!self.options.contains(&option)).then_some(option));
    }

    /// It runs in another folder than it was built in, as a program may.
    pub fn program(&self) -> Command {
        let mut program = Command::new(self.path("target/app"));
        program.current_dir(self.path("target"));
        program
    }
}
