//! One round of work after a save: the shaders whose source has changed are compiled, while rustc checks their crates.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use shader_compiler::Failure;
use shader_compiler::reload::{Attempt, Build, Check, Objection, Reading, Recipe, Refusal, Step};

/// Each reserves a large stack, and reads the crate for itself.
const MOST_COMPILERS: usize = 4;

/// The work goes on in other threads and processes. Dropping this stops it, apart from a shader that is being compiled.
pub struct Round {
    queue: Arc<Queue>,
    /// `None` until the compilers start.
    results: Option<mpsc::Receiver<(usize, Outcome)>>,
    /// By the index of the recipe.
    outcomes: Vec<Option<Outcome>>,
    /// One for each crate.
    checks: Vec<(Build, Check)>,
    objections: Vec<Objection>,
}

/// An attempt, unless the compiler itself has failed.
type Outcome = Result<Attempt, Failure>;

struct Queue {
    recipes: Vec<Recipe>,
    next: AtomicUsize,
}

/// How far a round has come.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Progress {
    Compiling,
    /// The compiler has had its say, and rustc has not.
    Compiled,
    Checked,
}

impl Round {
    pub fn start(recipes: Vec<Recipe>) -> Self {
        let mut checks = Vec::<(Build, _)>::new();
        for Recipe { build, .. } in &recipes {
            if checks.iter().all(|(known, _)| known != build) {
                checks.push((build.clone(), Check::start(build, vec![Step::of(build)])));
            }
        }
        let outcomes = recipes.iter().map(|_| None).collect();
        let queue = Arc::new(Queue { recipes, next: AtomicUsize::new(0) });
        Self { queue, results: None, outcomes, checks, objections: Vec::new() }
    }

    /// Goes on for about this long.
    pub fn advance(&mut self, time: Duration) -> Progress {
        // Code that rustc refuses could make the compiler panic, and so end such a program.
        if self.results.is_none() && self.queue.recipes.iter().any(|recipe| recipe.build.aborts_on_panic()) {
            match self.is_checked_within(time) {
                false => return Progress::Compiling,
                true if !self.objections.is_empty() => return Progress::Checked,
                true => {}
            }
        }
        if self.outcomes.iter().any(Option::is_none) {
            let results = self.results.get_or_insert_with(|| start_compilers(&self.queue));
            if let Ok((index, outcome)) = results.recv_timeout(time) {
                self.outcomes[index] = Some(outcome);
            }
            if self.outcomes.iter().any(Option::is_none) {
                return Progress::Compiling;
            }
            self.check_dependencies();
        }
        if self.is_checked_within(time) { Progress::Checked } else { Progress::Compiled }
    }

    /// Only the compiler can tell that a crate's dependencies have been edited, and its check must then start over.
    fn check_dependencies(&mut self) {
        let attempts = self.queue.recipes.iter().zip(self.outcomes.iter().flatten());
        let all =
            attempts.filter_map(|(recipe, outcome)| Some((&recipe.build, outcome.as_ref().ok()?.steps.as_ref()?)));
        let mut all: Vec<_> = all.collect();
        all.sort_by_key(|(_, steps)| steps.len());
        let mut restarted = Vec::new();
        for (build, steps) in all.into_iter().rev() {
            if !restarted.contains(&build) {
                restarted.push(build);
                self.checks.retain(|(known, _)| known != build);
                self.checks.push((build.clone(), Check::start(build, steps.clone())));
            }
        }
    }

    fn is_checked_within(&mut self, time: Duration) -> bool {
        while let Some(objections) = self.checks.last_mut().and_then(|(_, check)| check.wait(time)) {
            self.objections.extend(objections);
            self.checks.pop();
        }
        self.checks.is_empty()
    }

    /// The attempts so far, each with the index of its recipe.
    pub fn attempts(&self) -> impl Iterator<Item = (usize, &Attempt)> {
        self.outcomes.iter().enumerate().filter_map(|(index, outcome)| Some((index, outcome.as_ref()?.as_ref().ok()?)))
    }

    /// Whether an error is about source that a shader depends on. One in host code is for the next build to find.
    fn counts(&self, objection: &Objection) -> bool {
        let Some(places) = objection.lines.as_ref() else { return true };
        self.outcomes.iter().any(|outcome| {
            let Some(Ok(Attempt { lines, .. })) = outcome else { return true };
            places.iter().any(|(file, line)| lines.get(file).into_iter().flatten().any(|lines| lines.contains(line)))
        })
    }

    /// What to tell the user, if there is a reason so far to keep the shaders as they are.
    pub fn complaint(&self) -> Option<String> {
        let objections: Vec<_> = self.objections.iter().filter(|it| self.counts(it)).collect();
        let mut parts: Vec<_> = objections.iter().map(|it| it.text.trim_end().to_owned()).collect();
        for (Recipe { name, .. }, attempt) in self.queue.recipes.iter().zip(self.outcomes.iter().flatten()) {
            let new = match attempt.as_ref().map(|attempt| &attempt.twin) {
                Ok(Ok(_)) => continue,
                // After an error in the syntax, an entry point may only seem to have changed.
                Ok(Err(Refusal::Restart(_))) if objections.iter().any(|it| it.lines.is_none()) => continue,
                Ok(Err(Refusal::Restart(why))) => {
                    vec![format!("restart the program to change the shader `{name}`: {why}")]
                }
                // rustc explains it better.
                _ if !objections.is_empty() => continue,
                Ok(Err(Refusal::Errors(errors))) => errors.iter().map(|error| format!("error: {error}")).collect(),
                Err(failure) => vec![format!("error: {failure}")],
            };
            parts.extend(Vec::from_iter(new.into_iter().filter(|part| !parts.contains(part))));
        }
        (!parts.is_empty()).then(|| parts.join("\n\n"))
    }
}

impl Drop for Round {
    fn drop(&mut self) {
        self.queue.next.store(self.queue.recipes.len(), Ordering::Relaxed);
    }
}

/// Several threads each take the next recipe.
fn start_compilers(queue: &Arc<Queue>) -> mpsc::Receiver<(usize, Outcome)> {
    let (sender, results) = mpsc::channel();
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let work = |queue: &Queue, sender: &mpsc::Sender<_>| {
        let mut readings = Readings::default();
        let indices = std::iter::repeat_with(|| queue.next.fetch_add(1, Ordering::Relaxed));
        for (index, recipe) in indices.map_while(|index| Some((index, queue.recipes.get(index)?))) {
            _ = sender.send((index, readings.of(&recipe.build).and_then(|reading| reading.compile(recipe.clone()))));
        }
    };
    for _ in 0..cores.min(queue.recipes.len()).min(MOST_COMPILERS) {
        let (shared, own) = (queue.clone(), sender.clone());
        if std::thread::Builder::new().spawn(move || work(&shared, &own)).is_err() {
            work(queue, &sender);
        }
    }
    results
}

/// One reading of each crate, for its shaders to share.
#[derive(Default)]
pub struct Readings(Vec<(Build, Reading)>);

impl Readings {
    pub fn of(&mut self, build: &Build) -> Result<&Reading, Failure> {
        let index = self.0.iter().position(|(known, _)| known == build).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push((build.clone(), Reading::of(build)?));
        }
        Ok(&self.0[index].1)
    }
}
