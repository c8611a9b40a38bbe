//! Reads rustc's command line, which is that of the process that a macro runs in.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustc_hash::FxHashSet;

use super::{Config, Dependency, Edition, Profile, Setting, Variables, setting};

/// The options whose value may be the next argument.
const TAKE_A_VALUE: &str = "-A -C -D -F -L -W -Z -l -o --allow --cap-lints --cfg --check-cfg --codegen --color \
    --crate-name --crate-type --deny --diagnostic-width --edition --emit --error-format --explain --extern --forbid \
    --force-warn --json --out-dir --print --remap-path-prefix --remap-path-scope --sysroot --target --warn";

/// A variable that is set for a rustc which the macro has started.
const ONLY_CHECKING: &str = "__SHADER_ONLY_CHECKING";

/// The options that change only how diagnostics look.
const COSMETIC: [&str; 4] = ["--color", "--diagnostic-width", "--error-format", "--json"];

/// A command line, as options with their values.
#[derive(Clone, Default, PartialEq, Hash)]
pub struct Invocation {
    pub program: PathBuf,
    /// The folder that it runs in. Empty for this process's.
    pub folder: PathBuf,
    pub options: Vec<(String, String)>,
    /// The crate's root, or `-` for standard input.
    pub input: Option<PathBuf>,
    /// `None` for this process's. Otherwise the build has ended, and only its shaders are compiled again.
    pub variables: Option<Variables>,
}

impl Invocation {
    /// An argument `@file` stands for the lines of that file.
    pub fn current() -> Self {
        let parsed = Self::parse(std::env::args_os().skip(1).flat_map(|argument| {
            let argument = argument.to_string_lossy().into_owned();
            match argument.strip_prefix('@').and_then(|file| std::fs::read_to_string(file).ok()) {
                Some(lines) => lines.lines().map(String::from).collect(),
                None => vec![argument],
            }
        }));
        Self { program: std::env::current_exe().unwrap_or_default(), ..parsed }
    }

    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Self {
        let mut parsed = Self::default();
        let takes_a_value = |name: &str| TAKE_A_VALUE.split(' ').any(|known| known == name);
        while let Some(argument) = arguments.next() {
            let (name, value) = match (argument.split_once('='), argument.split_at_checked(2)) {
                // A wrapper, such as clippy's, has the path of rustc before the input.
                _ if argument == "-" || !argument.starts_with('-') => {
                    // What follows a Rust file is the value of an option of rustdoc's, such as `--crate-version`.
                    let file = parsed.input.take().filter(|input| input.extension().is_some_and(|it| it == "rs"));
                    parsed.input = file.or(Some(argument.into()));
                    continue;
                }
                _ if argument == "-O" => ("-C", "opt-level=3".to_owned()),
                _ if takes_a_value(&argument) => (&*argument, arguments.next().unwrap_or_default()),
                (Some((name, value)), Some(("--", _))) => (name, value.to_owned()),
                (_, Some((name, value))) if takes_a_value(name) => (name, value.to_owned()),
                _ => (&*argument, String::new()),
            };
            if !COSMETIC.contains(&name) {
                parsed.options.push((if name == "--codegen" { "-C" } else { name }.to_owned(), value));
            }
        }
        parsed
    }

    /// Whether the process was given a crate. An editor runs macros too.
    pub fn has_input(&self) -> bool {
        self.input.as_ref().is_some_and(|input| input.as_os_str() == "-" || input.exists())
    }

    pub fn is_rustdoc() -> bool {
        std::env::current_exe().is_ok_and(|it| it.file_stem().is_some_and(|name| name == "rustdoc"))
    }

    pub fn is_building() -> bool {
        !Self::is_rustdoc() && std::env::var_os(ONLY_CHECKING).is_none()
    }

    /// The same rustc, with no arguments yet.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(Path::new(".").join(&self.folder)).envs(self.variables.iter().flatten());
        if self.variables.is_some() {
            // Cargo's jobserver is gone, and its descriptors may be other files by now.
            command.env_remove("CARGO_MAKEFLAGS").env_remove("MAKEFLAGS");
        }
        command
    }

    /// A command that runs rustc on the crate once more, without its outputs. The macro compiles no shader there. A
    /// crate on standard input can't be read again.
    pub fn again_with_lints(&self) -> Option<Command> {
        let mut command = self.command();
        for (name, value) in &self.options {
            let is_output = matches!(&**name, "--emit" | "-o" | "--cap-lints") || value.starts_with("incremental=");
            if !is_output {
                command.arg(name).args((!value.is_empty()).then_some(value));
            }
        }
        command.arg(self.input.as_ref().filter(|input| self.folder.join(input).is_file())?);
        command.env(ONLY_CHECKING, "1").stdin(Stdio::null());
        Some(command)
    }

    pub fn again(&self) -> Option<Command> {
        let mut command = self.again_with_lints()?;
        command.arg("--cap-lints=allow");
        Some(command)
    }

    pub fn finds_errors(&self) -> bool {
        let checked = self.again().and_then(|mut rustc| rustc.arg("--emit=metadata=-").output().ok());
        checked.is_some_and(|output| output.status.code() == Some(1))
    }

    pub fn values(&self, option: &str) -> impl DoubleEndedIterator<Item = &str> {
        self.options.iter().filter(move |(name, _)| name == option).map(|(_, value)| &**value)
    }

    /// The options by which another crate can be checked against the same libraries.
    #[cfg(feature = "reload")]
    pub fn library_options(&self) -> impl Iterator<Item = &(String, String)> {
        self.options
            .iter()
            .filter(|(name, _)| matches!(&**name, "--extern" | "-L" | "--target" | "--sysroot" | "--out-dir"))
    }

    /// The last setting of a `-C` option.
    pub fn codegen(&self, option: &str) -> Option<&str> {
        let mut settings = self.values("-C").map(|text| text.split_once('=').unwrap_or((text, "yes")));
        settings.rfind(|(name, _)| name.replace('_', "-") == option).map(|(_, value)| value)
    }

    /// Overflow checks follow debug assertions unless they are set, and those follow `opt-level`.
    pub fn profile(&self) -> Profile {
        let flag = |option| self.codegen(option).map(|value| matches!(value, "y" | "yes" | "on" | "true"));
        let debug_assertions = flag("debug-assertions").unwrap_or(self.codegen("opt-level").is_none_or(|it| it == "0"));
        Profile { debug_assertions, overflow_checks: flag("overflow-checks").unwrap_or(debug_assertions) }
    }

    /// Each `--extern` that has a file.
    pub fn externs(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        let pairs = self.values("--extern").filter_map(|value| value.split_once('='));
        pairs.map(|(name, file)| (name.rsplit(':').next().unwrap_or(name), self.folder.join(file)))
    }

    pub fn remapped_prefixes(&self) -> Vec<(PathBuf, PathBuf)> {
        let pairs = self.values("--remap-path-prefix").filter_map(|value| value.rsplit_once('='));
        pairs.map(|(from, to)| (from.into(), to.into())).collect()
    }

    pub fn config(&self) -> Config {
        let root = self.input.clone().unwrap_or_default();
        let stem = root.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
        let test = self.values("--test").next().map(|_| "test");
        Config {
            name: self.values("--crate-name").next().map_or(stem, String::from),
            root,
            edition: self.values("--edition").next().and_then(Edition::named_in).unwrap_or_default(),
            settings: Some(self.values("--cfg").chain(test).map(setting).collect()),
            dependencies: self.externs().map(|(name, file)| (name.into(), Dependency::File(file))).collect(),
            environment: self.variables.clone(),
        }
    }

    /// Whether the program may be for another machine than this one.
    pub fn has_target(&self) -> bool {
        self.values("--target").next().is_some()
    }

    /// Asks the compiler that is running what `cfg` says of its target.
    pub fn target_settings(&self) -> Option<FxHashSet<Setting>> {
        let mut command = self.command();
        for (name, value) in self.options.iter().filter(|(name, _)| matches!(&**name, "-C" | "--target" | "--sysroot"))
        {
            command.args([name, value]);
        }
        let output = command.args(["--print", "cfg"]).output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).lines().map(setting).collect())
    }
}
