//! The thread that decides which version of each shader is in use.
//!
//! The shaders that a save touches change together or not at all, since they may share a helper or a constant. New
//! versions wait for rustc's verdict, but only until [`PATIENCE`] has run out. In a crate too large for that they are
//! *provisional*: they run on the compiler's word, and give way to the last good versions if rustc then objects.

use std::ops::Range;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use shader_compiler::reload::{Footprint, Recipe};

use crate::round::{Progress, Readings, Round};
use crate::watch::{Event, Inbox, Newcomer};
use crate::{Twin, complete, publish, say};

const PATIENCE: Duration = Duration::from_millis(600);
/// A file may be broken only because its save is not over, so no error is told sooner than this.
const GRACE: Duration = Duration::from_millis(100);
/// After this, a shader that is about to run for the first time starts as it was built.
const MOST_WAITING: Duration = Duration::from_secs(10);
/// How often a wait for the compiler or for rustc looks for the next change.
const POLL: Duration = Duration::from_millis(10);

struct Shader {
    built: &'static Twin,
    recipe: Recipe,
    /// The last version that nobody has objected to, and the source that it comes from.
    good: &'static Twin,
    source: Footprint,
    /// The version in use, which may be provisional.
    current: &'static Twin,
}

struct Reloader {
    inbox: Inbox,
    shaders: Vec<Shader>,
    /// The shaders that have yet to run, each with a thread that waits to learn which version it starts with.
    waiting: Vec<(usize, Sender<()>)>,
    /// What the user was last told to mend, and hashes of the files as they were then.
    complaint: Option<(String, Vec<u64>)>,
}

/// Says why, if it can't.
pub fn start() -> Option<Sender<Event>> {
    let started = Inbox::new().and_then(|(inbox, sender)| {
        let reloader = Reloader { inbox, shaders: Vec::new(), waiting: Vec::new(), complaint: None };
        std::thread::Builder::new().name("shader reload".into()).spawn(|| reloader.run())?;
        Ok(sender)
    });
    started.inspect_err(|error| say(&format!("shaders will not reload, since no file can be watched: {error}"))).ok()
}

impl Reloader {
    fn run(mut self) {
        loop {
            self.inbox.wait_for_work();
            if self.must_start_over() {
                self.inbox.settle();
                self.reload();
            }
        }
    }

    /// Takes in the events so far. A newcomer whose source is as it was built has no reason to wait.
    fn must_start_over(&mut self) -> bool {
        self.inbox.has_changed_within(Duration::ZERO);
        for Newcomer { built, waiting } in std::mem::take(&mut self.inbox.newcomers) {
            let recipe = Recipe::parse(built.recipe.expect("only a twin with a recipe is watched"));
            if recipe.build.has_source() && self.shaders.iter().all(|shader| shader.built.id != built.id) {
                // Its files are watched before they are read, so that no edit falls between the two.
                self.inbox.watch(&recipe.build, &recipe.footprint);
                self.shaders.push(Shader {
                    built,
                    good: built,
                    source: recipe.footprint.clone(),
                    current: built,
                    recipe,
                });
            }
            let index = self.shaders.iter().position(|shader| shader.built.id == built.id);
            if let Some(index) = index.filter(|index| !self.stale(*index..index + 1).is_empty()) {
                self.waiting.push((index, waiting));
                self.inbox.has_changed = true;
            }
        }
        self.inbox.has_changed
    }

    /// Those of these shaders whose good versions are not of the source as it is now.
    fn stale(&self, among: Range<usize>) -> Vec<usize> {
        let mut readings = Readings::default();
        // A failure comes again when the shader is compiled, and is told then.
        let mut is_current = |Shader { recipe, source, .. }: &Shader| {
            readings.of(&recipe.build).and_then(|reading| reading.is_current(source.clone())) == Ok(true)
        };
        among.filter(|index| !is_current(&self.shaders[*index])).collect()
    }

    /// Leaves the rest to the next round as soon as there must be one.
    fn reload(&mut self) {
        let start = Instant::now();
        let stale = self.stale(0..self.shaders.len());
        let mut round = Round::start(stale.iter().map(|index| self.shaders[*index].recipe.clone()).collect());
        let (mut concluded, mut has_new_files) = (Progress::Compiling, false);
        while concluded != Progress::Checked {
            let progress = round.advance(POLL);
            if self.must_start_over() {
                return;
            }
            if start.elapsed() > MOST_WAITING {
                self.waiting.clear();
            }
            if progress == concluded || progress == Progress::Compiled && start.elapsed() < PATIENCE {
                continue;
            }
            for (index, attempt) in round.attempts() {
                has_new_files |= self.inbox.watch(&self.shaders[stale[index]].recipe.build, &attempt.footprint);
            }
            match round.complaint() {
                Some(_) if self.inbox.has_changed_within(GRACE.saturating_sub(start.elapsed())) => return,
                Some(complaint) => self.refuse(complaint, &round),
                None => self.accept(&stale, &round, progress == Progress::Checked),
            }
            self.waiting.clear();
            concluded = progress;
        }
        self.inbox.has_changed |= has_new_files;
    }

    fn refuse(&mut self, text: String, round: &Round) {
        self.shaders.iter_mut().for_each(|shader| shader.current = shader.good);
        self.publish();
        let complaint = (text, Vec::from_iter(round.attempts().map(|(_, attempt)| attempt.footprint.text())));
        // A newcomer adds its own hash to a complaint that has been told.
        let is_told = |(text, hashes): &(String, Vec<_>)| *text == complaint.0 && complaint.1.starts_with(hashes);
        if !self.complaint.as_ref().is_some_and(is_told) {
            say(&format!("{}\n\nnothing was reloaded, and the last good shaders stay", complaint.0));
        }
        self.complaint = Some(complaint);
        if self.shaders.iter().any(|shader| shader.good.id != shader.built.id) {
            for Shader { recipe, .. } in self.waiting.iter().map(|(index, _)| &self.shaders[*index]) {
                say(&format!(
                    "the shader `{}` starts as it was built, without the edits that others have",
                    recipe.name
                ));
            }
        }
    }

    /// Unless rustc has checked them, the new versions are provisional.
    fn accept(&mut self, stale: &[usize], round: &Round, is_checked: bool) {
        let mut versions: Vec<_> = self.shaders.iter().map(|shader| shader.good).collect();
        for (index, attempt) in round.attempts().map(|(index, attempt)| (&stale[index], attempt)) {
            let shader = &mut self.shaders[*index];
            let compiled = attempt.twin.as_ref().expect("a round without a complaint has every twin");
            let known = [(shader.recipe.id, shader.built), (shader.current.id, shader.current)];
            let same = known.into_iter().find(|(id, _)| *id == compiled.id);
            versions[*index] = same.map_or_else(|| complete::twin(compiled.clone()), |(_, twin)| twin);
            if is_checked {
                (shader.good, shader.source) = (versions[*index], attempt.footprint.clone());
            }
        }
        let mut news = Vec::new();
        for (shader, version) in self.shaders.iter_mut().zip(versions) {
            if std::mem::replace(&mut shader.current, version).id != version.id {
                news.push(format!("reloaded the shader `{}`", shader.recipe.name));
            }
        }
        self.publish();
        // The instances of a generic shader have one name.
        news.dedup();
        if self.complaint.take().is_some() && news.is_empty() {
            news.push("the running shaders agree with their source again".into());
        }
        news.iter().for_each(|line| say(line));
    }

    fn publish(&self) {
        publish(self.shaders.iter().map(|shader| (shader.built, shader.current)));
    }
}
