//! What the reloading thread waits for: changes to the shaders' files, and shaders that are new to it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use shader_compiler::reload::{Build, Footprint};

use crate::{Twin, say};

/// An editor may save in several steps, with the file empty or missing in between. A save is taken to be over after
/// this much quiet, or at the latest after `MOST_SETTLING`.
const SETTLING: Duration = Duration::from_millis(10);
const MOST_SETTLING: Duration = Duration::from_millis(100);

pub enum Event {
    Used(Newcomer),
    /// Something has happened to these paths. If there are none, it may be any.
    Changed(Vec<PathBuf>),
}

/// A shader that is about to run for the first time.
pub struct Newcomer {
    pub built: &'static Twin,
    /// Its thread waits until this is dropped.
    pub waiting: Sender<()>,
}

pub struct Inbox {
    events: Receiver<Event>,
    watcher: RecommendedWatcher,
    /// The files as the source names them.
    named: BTreeSet<PathBuf>,
    /// The same as events name them, with what links lead to.
    files: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    pub has_changed: bool,
    pub newcomers: Vec<Newcomer>,
}

impl Inbox {
    /// Also gives the way to send it events.
    pub fn new() -> notify::Result<(Self, Sender<Event>)> {
        let (sender, events) = mpsc::channel();
        let changes = sender.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| match event {
            // Our own reading of the files would otherwise start the next round.
            Ok(event) if event.kind.is_access() => {}
            _ => _ = changes.send(Event::Changed(event.map(|it| it.paths).unwrap_or_default())),
        })?;
        let (named, files, folders) = Default::default();
        Ok((Self { events, watcher, named, files, folders, has_changed: false, newcomers: Vec::new() }, sender))
    }

    fn take(&mut self, event: Event) {
        match event {
            Event::Used(newcomer) => self.newcomers.push(newcomer),
            Event::Changed(paths) => {
                // In this order, a folder's files come right after it.
                let first_from = |path: &PathBuf| self.files.range(path.clone()..).next();
                let counts = |path: &PathBuf| first_from(path).is_some_and(|file| file.starts_with(path));
                self.has_changed |= paths.is_empty() || paths.iter().any(counts);
                // A folder that has been replaced must be watched anew, and so must those in it.
                self.folders.retain(|folder| !paths.iter().any(|path| folder.starts_with(path)));
            }
        }
    }

    pub fn wait_for_work(&mut self) {
        while !self.has_changed && self.newcomers.is_empty() {
            self.take(self.events.recv().expect("the watcher keeps a sender"));
        }
    }

    /// Waits up to this long for a file to change.
    pub fn has_changed_within(&mut self, time: Duration) -> bool {
        let end = Instant::now() + time;
        while !self.has_changed
            && let Ok(event) = self.events.recv_timeout(end.saturating_duration_since(Instant::now()))
        {
            self.take(event);
        }
        self.has_changed
    }

    /// Waits for a save to end.
    pub fn settle(&mut self) {
        let start = Instant::now();
        while std::mem::take(&mut self.has_changed) && start.elapsed() < MOST_SETTLING {
            self.has_changed_within(SETTLING);
        }
        for file in self.named.clone() {
            self.watch_file(&file);
        }
    }

    /// Returns whether any of the files is new. An edit to it may then have gone unseen.
    pub fn watch(&mut self, build: &Build, footprint: &Footprint) -> bool {
        let new: Vec<_> =
            footprint.paths().map(|path| build.path(path)).filter(|it| self.named.insert(it.clone())).collect();
        new.iter().for_each(|file| self.watch_file(file));
        !new.is_empty()
    }

    /// Watches folders and not files, since a save may put a new file in the old one's place.
    fn watch_file(&mut self, named: &Path) {
        for file in [named.to_owned()].into_iter().chain(named.canonicalize()) {
            // A missing file's folder may be missing too. The nearest that is there sees it come.
            let split = |folder: &Path| Some((folder.canonicalize().ok()?, file.strip_prefix(folder).ok()?));
            let Some((folder, rest)) = file.ancestors().skip(1).find_map(split) else { continue };
            self.files.insert(folder.join(rest));
            if self.folders.insert(folder.clone())
                && let Err(error) = self.watcher.watch(&folder, RecursiveMode::NonRecursive)
            {
                say(&format!("the shaders in {} will not reload: {error}", folder.display()));
            }
        }
    }
}
