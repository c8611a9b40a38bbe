//! The thread that decides which version of each shader is in use.
//!
//! The shaders that a save touches change together or not at all, since they may share a helper or a constant. New
//! versions wait for rustc's verdict, but only until [`PATIENCE`] has run out. In a crate too large for that they are
//! *provisional*: they run on the compiler's word, and give way to the last good versions if rustc then objects.

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use shader_compiler::reload::{Footprint, Recipe};

use crate::round::{Readings, Round};
use crate::watch::{Event, Inbox, Newcomer};
use crate::{Twin, complete, publish, say};

const PATIENCE: Duration = Duration::from_millis(600);
/// A file may be broken only because its save is not over, so no error is told sooner than this.
const GRACE: Duration = Duration::from_millis(100);
/// How often a wait for rustc looks for the next change.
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
    /// The threads that wait to learn which version a shader starts with.
    waiting: Vec<Sender<()>>,
    /// What the user was last told to mend.
    complaint: Option<String>,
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
            let known = self.shaders.len();
            for newcomer in std::mem::take(&mut self.inbox.newcomers) {
                self.add(newcomer);
            }
            if self.inbox.has_changed || !self.stale(known).is_empty() {
                self.inbox.settle();
                self.reload();
            }
            if !self.inbox.has_changed {
                self.waiting.clear();
            }
        }
    }

    /// Its files are watched before they are read, so that no edit falls between the two.
    fn add(&mut self, Newcomer { built, waiting }: Newcomer) {
        self.waiting.push(waiting);
        let recipe = Recipe::parse(built.recipe.expect("only a twin with a recipe is watched"));
        if recipe.build.has_source() && self.shaders.iter().all(|shader| shader.built.id != built.id) {
            self.inbox.watch(&recipe.build, &recipe.footprint);
            self.shaders.push(Shader { built, good: built, source: recipe.footprint.clone(), current: built, recipe });
        }
    }

    /// The shaders from `first` on whose good versions are not of the source as it is now.
    fn stale(&self, first: usize) -> Vec<usize> {
        let mut readings = Readings::default();
        // A failure comes again when the shader is compiled, and is told then.
        let mut is_current = |Shader { recipe, source, .. }: &Shader| {
            readings.of(&recipe.build).and_then(|reading| reading.is_current(source.clone())) == Ok(true)
        };
        (first..self.shaders.len()).filter(|index| !is_current(&self.shaders[*index])).collect()
    }

    /// Leaves the rest to the next round as soon as a file changes again.
    fn reload(&mut self) {
        let start = Instant::now();
        let stale = self.stale(0);
        let mut round = Round::start(&Vec::from_iter(stale.iter().map(|index| &self.shaders[*index].recipe)));
        let mut has_new_files = false;
        for (index, attempt) in stale.iter().zip(&round.attempts) {
            let build = &self.shaders[*index].recipe.build;
            has_new_files |= attempt.as_ref().is_ok_and(|attempt| self.inbox.watch(build, &attempt.footprint));
        }
        let Some(is_checked) = self.wait_for_rustc(&mut round, Some(start + PATIENCE)) else { return };
        if round.complaint().is_some() && self.inbox.has_changed_within(GRACE.saturating_sub(start.elapsed())) {
            return;
        }
        self.conclude(&stale, &round, is_checked);
        if !is_checked && self.wait_for_rustc(&mut round, None).is_some() {
            self.conclude(&stale, &round, true);
        }
        self.inbox.has_changed |= has_new_files;
    }

    /// Returns whether rustc is done by the deadline, or `None` if another round must start first.
    fn wait_for_rustc(&mut self, round: &mut Round, deadline: Option<Instant>) -> Option<bool> {
        loop {
            let is_checked = round.is_checked_within(POLL);
            self.inbox.has_changed_within(Duration::ZERO);
            // A newcomer's thread must not wait without a deadline.
            self.inbox.has_changed |= deadline.is_none() && !is_checked && !self.inbox.newcomers.is_empty();
            if self.inbox.has_changed {
                return None;
            }
            if is_checked || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Some(is_checked);
            }
        }
    }

    fn conclude(&mut self, stale: &[usize], round: &Round, is_checked: bool) {
        match round.complaint() {
            Some(complaint) => self.refuse(complaint),
            None => self.accept(stale, round, is_checked),
        }
        self.waiting.clear();
    }

    fn refuse(&mut self, complaint: String) {
        self.shaders.iter_mut().for_each(|shader| shader.current = shader.good);
        self.publish();
        if self.complaint.as_ref() != Some(&complaint) {
            say(&format!("{complaint}\n\nnothing was reloaded, and the last good shaders stay"));
        }
        self.complaint = Some(complaint);
    }

    /// Unless rustc has checked them, the new versions are provisional.
    fn accept(&mut self, stale: &[usize], round: &Round, is_checked: bool) {
        let mut versions: Vec<_> = self.shaders.iter().map(|shader| shader.good).collect();
        for (index, attempt) in stale.iter().zip(round.attempts.iter().flatten()) {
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
