//! Has rustc check an edited crate. The compiler refuses what it can't type, but leaves borrows and the like to rustc.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use nojson::{RawJson, RawJsonValue};

use super::Build;
use crate::build::cargo::Library;
use crate::build::rustc::Invocation;
use crate::json::Members;
use crate::map::{CrateId, FileRole, Map};

/// rustc's errors for a library that is missing, or not the one that another was built with.
const OF_LIBRARIES: [&str; 6] = ["E0460", "E0461", "E0463", "E0464", "E0514", "E0786"];

/// A rustc that is running. Dropping this stops it.
pub struct Check {
    rustc: Child,
    objections: mpsc::Receiver<Vec<Objection>>,
}

/// One of rustc's errors.
pub struct Objection {
    /// As rustc prints it.
    pub text: String,
    /// The lines that it is about, by canonical path. `None` for an error in the syntax, after which nothing is sure.
    pub lines: Option<Vec<(PathBuf, u32)>>,
}

impl Check {
    /// `None` if this machine no longer has that rustc.
    pub fn start(build: &Build) -> Option<Self> {
        let mut replayed = build.replayed();
        replayed.options.retain(|(name, _)| name != "--remap-path-prefix");
        let mut command = replayed.again_with_lints()?;
        // Cargo's jobserver is gone, and its descriptors may be other files by now.
        command.env_remove("CARGO_MAKEFLAGS").env_remove("MAKEFLAGS");
        command.args(["--emit=metadata=-", "--error-format=json", "-Awarnings"]);
        let mut rustc = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().ok()?;
        let mut output = rustc.stderr.take().expect("its errors are piped");
        let (build, (sender, objections)) = (build.clone(), mpsc::channel());
        let check = Self { rustc, objections };
        let read = move || {
            let mut text = String::new();
            _ = output.read_to_string(&mut text);
            _ = sender.send(objections_in(&text, &build));
        };
        std::thread::Builder::new().spawn(read).ok().map(|_| check)
    }

    /// rustc's errors, if it ends within this time. It has none if it can't do its work.
    pub fn wait(&mut self, time: Duration) -> Option<Vec<Objection>> {
        match self.objections.recv_timeout(time) {
            Ok(objections) => Some(objections),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Vec::new()),
        }
    }
}

impl Drop for Check {
    fn drop(&mut self) {
        _ = self.rustc.kill();
        _ = self.rustc.wait();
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
    Some(Objection { text: error.read("rendered")?, lines: code(error).map(|_| spans.filter_map(line).collect()) })
}

/// Those of which the map has read a file that is newer than their library.
pub(super) fn edited_dependencies(map: &Map) -> Vec<CrateId> {
    let modified = |path: &Path| map.rustc.folder.join(path).metadata().and_then(|it| it.modified()).ok();
    let mut edited = Vec::new();
    for (file, role) in &map.reads.files {
        if let FileRole::Other(id) = role
            && let Some(built) = map.library_of(*id).and_then(|library| modified(&library.dep_info))
            && modified(map.sources.path(*file)) > Some(built)
            && !edited.contains(id)
        {
            edited.push(*id);
        }
    }
    edited
}

/// The builds of those edited dependencies that have no other beneath them.
pub(super) fn lowest_builds(map: &Map, edited: &[CrateId]) -> Vec<Build> {
    edited.iter().filter(|id| !leads_to(map, **id, edited)).filter_map(|id| build_of(map, *id)).collect()
}

/// Whether any of these crates is beneath this one.
fn leads_to(map: &Map, id: CrateId, others: &[CrateId]) -> bool {
    map.opened_by(id).any(|next| others.contains(&next) || leads_to(map, next, others))
}

/// As much of a dependency's command line as a check needs. `None` if some of that is not known.
fn build_of(map: &Map, id: CrateId) -> Option<Build> {
    let (config, own) = (map.config(id), &map.rustc);
    let mut options = own.options.clone();
    options.retain(|(name, _)| matches!(&**name, "-L" | "--target" | "--sysroot" | "--out-dir"));
    let mut add = |name: &str, value: String| options.push((name.to_owned(), value));
    add("--crate-type", "lib".into());
    add("--crate-name", config.name.clone());
    add("--edition", config.edition.year().into());
    add("-C", format!("debug-assertions={}", if map.profile.debug_assertions { "yes" } else { "no" }));
    for (name, value) in config.settings.as_ref()? {
        add("--cfg", value.as_ref().map_or(name.clone(), |value| format!("{name}={value:?}")));
    }
    for (name, dependency) in &config.dependencies {
        add("--extern", format!("{name}={}", Library::find(dependency).ok()?.file()?.to_str()?));
    }
    let (input, variables) = (Some(config.root.clone()), config.environment.clone());
    Some(Build(Invocation { options, input, variables, ..own.clone() }))
}
