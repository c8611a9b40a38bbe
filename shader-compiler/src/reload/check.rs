//! Has rustc check an edited crate. The compiler refuses what it can't type, but leaves borrows and the like to rustc.

use std::collections::VecDeque;
use std::io::Read;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use nojson::{RawJson, RawJsonValue};

use super::Build;
use crate::json::Members;

/// rustc's errors for a library that is missing, or not the one that another was built with.
const OF_LIBRARIES: [&str; 6] = ["E0460", "E0461", "E0463", "E0464", "E0514", "E0786"];

/// One crate to check.
#[derive(Clone, PartialEq)]
pub struct Step {
    pub(super) build: Build,
    /// The names by which it takes the metadata of earlier steps, and their indices.
    pub(super) libraries: Vec<(String, usize)>,
}

/// Runs rustc for one step after another, until one has errors. Dropping this stops it.
pub struct Check {
    left: VecDeque<Step>,
    /// Where the metadata goes, in the target folder.
    folder: PathBuf,
    /// That of each step so far.
    metadata: Vec<PathBuf>,
    running: Option<Running>,
}

struct Running {
    rustc: Child,
    objections: mpsc::Receiver<Vec<Objection>>,
}

/// One of rustc's errors.
pub struct Objection {
    /// As rustc prints it.
    pub text: String,
    /// The lines that it is about, by canonical path. `None` for an error after which rustc may check nothing.
    pub lines: Option<Vec<(PathBuf, u32)>>,
}

impl Step {
    /// The only one for a crate whose dependencies are as they were built.
    pub fn of(build: &Build) -> Self {
        Self { build: build.clone(), libraries: Vec::new() }
    }
}

impl Check {
    /// `build` is that of the crate which all the steps are for.
    pub fn start(build: &Build, steps: Vec<Step>) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("shader-check-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let mut check =
            Self { left: steps.into(), folder: build.output().join(name), metadata: Vec::new(), running: None };
        check.running = check.next();
        check
    }

    /// `None` after the last step, or if this machine no longer has that rustc.
    fn next(&mut self) -> Option<Running> {
        let Step { build, libraries } = self.left.pop_front()?;
        let mut replayed = build.replayed();
        replayed.options.retain(|(name, _)| name != "--remap-path-prefix");
        let mut command = replayed.again_with_lints()?;
        for (name, step) in libraries {
            command.arg(format!("--extern={name}={}", self.metadata[step].display()));
        }
        command.arg(format!("-Ldependency={}", self.folder.display())).args(["--error-format=json", "-Awarnings"]);
        if self.left.is_empty() {
            command.arg("--emit=metadata=-");
        } else {
            let index = self.metadata.len();
            let file = self.metadata.push_mut(self.folder.join(format!("lib{}-{index}.rmeta", replayed.config().name)));
            std::fs::create_dir_all(&self.folder).ok()?;
            command.args([format!("--emit=metadata={}", file.display()), format!("-Cmetadata={index}")]);
        }
        let mut rustc = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().ok()?;
        let mut output = rustc.stderr.take().expect("its errors are piped");
        let (sender, objections) = mpsc::channel();
        let running = Running { rustc, objections };
        let read = move || {
            let mut text = String::new();
            _ = output.read_to_string(&mut text);
            _ = sender.send(objections_in(&text, &build));
        };
        std::thread::Builder::new().spawn(read).ok().map(|_| running)
    }

    /// rustc's errors, unless some step takes longer than this. It has none where it can't do its work.
    pub fn wait(&mut self, time: Duration) -> Option<Vec<Objection>> {
        while let Some(running) = &self.running {
            match running.objections.recv_timeout(time) {
                Err(RecvTimeoutError::Timeout) => return None,
                Ok(objections) if !objections.is_empty() => return self.running.take().map(|_| objections),
                _ => self.running = self.next(),
            }
        }
        Some(Vec::new())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.rustc.kill();
        _ = self.rustc.wait();
    }
}

impl Drop for Check {
    fn drop(&mut self) {
        self.running = None;
        _ = std::fs::remove_dir_all(&self.folder);
    }
}

fn objections_in(output: &str, build: &Build) -> Vec<Objection> {
    let diagnostics: Vec<_> = output.lines().filter_map(|line| RawJson::parse(line).ok()).collect();
    let errors = || diagnostics.iter().map(RawJson::value).filter(|it| it.read("level") == Some("error"));
    let is_of_libraries = |error: RawJsonValue| {
        code(error).is_some_and(|code| OF_LIBRARIES.contains(&&*code))
            || error.read::<String>("message").is_some_and(|text| text.starts_with("extern location"))
    };
    if errors().any(is_of_libraries) { Vec::new() } else { errors().filter_map(|it| objection(it, build)).collect() }
}

fn code(error: RawJsonValue) -> Option<String> {
    error.member("code")?.read("code")
}

/// `None` for an error without a place, such as the count of the others.
fn objection(error: RawJsonValue, build: &Build) -> Option<Objection> {
    let spans = error.read_each("spans", Some).filter(|spans| !spans.is_empty())?;
    let primary = spans.into_iter().filter(|span| span.read("is_primary") == Some(true));
    // An error in a macro's expansion is also about the macro's call.
    let spans = primary.flat_map(|span| std::iter::successors(Some(span), |it| it.member("expansion")?.member("span")));
    let line =
        |span: RawJsonValue| Some((build.real_path(&span.read::<PathBuf>("file_name")?), span.read("line_start")?));
    // An error in the syntax has no code, unless it is a literal or a comment without an end.
    let code =
        code(error).filter(|_| !error.read::<String>("message").is_some_and(|it| it.starts_with("unterminated")));
    Some(Objection { text: error.read("rendered")?, lines: code.map(|_| spans.filter_map(line).collect()) })
}
