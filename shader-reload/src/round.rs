//! One round of work after a save: the shaders whose source has changed are compiled, while rustc checks their crates.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use shader_compiler::Failure;
use shader_compiler::reload::{Attempt, Build, Check, Objection, Reading, Recipe, Refusal};

/// Each reserves a large stack, and reads the crate for itself.
const MOST_COMPILERS: usize = 4;

pub struct Round {
    /// For each recipe, unless the compiler itself has failed.
    pub attempts: Vec<Result<Attempt, Failure>>,
    names: Vec<String>,
    checks: Vec<Check>,
    objections: Vec<Objection>,
}

impl Round {
    /// Returns once the shaders are compiled. rustc may still be at work.
    pub fn start(recipes: &[&Recipe]) -> Self {
        let names = recipes.iter().map(|recipe| recipe.name.clone()).collect();
        let mut round = Self { attempts: Vec::new(), names, checks: Vec::new(), objections: Vec::new() };
        let mut builds = Vec::<&Build>::new();
        for recipe in recipes {
            if !builds.contains(&&recipe.build) {
                builds.push(&recipe.build);
                round.checks.extend(Check::start(&recipe.build));
            }
        }
        // Code that rustc refuses could make the compiler panic, and so end this program.
        let mut early = Vec::new();
        if builds.iter().any(|build| build.aborts_on_panic()) {
            round.checks.iter_mut().for_each(|check| early.extend(check.wait(Duration::MAX).unwrap_or_default()));
        }
        if early.is_empty() {
            round.attempts = compile_all(recipes);
        }
        round.objections = early;
        round.check_dependencies();
        round
    }

    /// rustc would compare a crate with an edited dependency as that was built, so it checks the dependency instead.
    fn check_dependencies(&mut self) {
        let edited: Vec<_> = self.attempts.iter().flatten().filter_map(|it| it.edited_dependencies.as_ref()).collect();
        if !edited.is_empty() {
            let mut builds = Vec::new();
            for build in edited.into_iter().flatten() {
                builds.extend((!builds.contains(&build)).then_some(build));
            }
            self.checks = builds.into_iter().filter_map(Check::start).collect();
        }
    }

    /// Whether rustc is done, after at most this long.
    pub fn is_checked_within(&mut self, time: Duration) -> bool {
        while let Some(objections) = self.checks.last_mut().and_then(|check| check.wait(time)) {
            self.objections.extend(objections);
            self.checks.pop();
        }
        self.checks.is_empty()
    }

    /// Whether an error is about source that a shader depends on. One in host code is for the next build to find.
    fn counts(&self, objection: &Objection) -> bool {
        let Some(places) = objection.lines.as_ref().filter(|_| !self.attempts.is_empty()) else { return true };
        self.attempts.iter().any(|attempt| {
            let Ok(Attempt { lines, .. }) = attempt else { return true };
            places.iter().any(|(file, line)| lines.iter().any(|(path, lines)| path == file && lines.contains(line)))
        })
    }

    /// What to tell the user, if there is a reason so far to keep the shaders as they are.
    pub fn complaint(&self) -> Option<String> {
        let objections: Vec<_> = self.objections.iter().filter(|it| self.counts(it)).collect();
        let mut parts: Vec<_> = objections.iter().map(|it| it.text.trim_end().to_owned()).collect();
        for (name, attempt) in self.names.iter().zip(&self.attempts) {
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

/// Several threads each take the next recipe.
fn compile_all(recipes: &[&Recipe]) -> Vec<Result<Attempt, Failure>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut readings = Readings::default();
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let taken = indices.map_while(|index| Some((index, *recipes.get(index)?)));
        Vec::from_iter(
            taken.map(|(index, recipe)| (index, readings.of(&recipe.build).and_then(|it| it.compile(recipe.clone())))),
        )
    };
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let mut attempts = std::thread::scope(|scope| {
        let helpers = (1..cores.min(recipes.len()).min(MOST_COMPILERS))
            .map(|_| std::thread::Builder::new().spawn_scoped(scope, work));
        let helpers: Vec<_> = helpers.flatten().collect();
        let mut attempts = work();
        attempts.extend(helpers.into_iter().flat_map(|helper| helper.join().expect("a compiler's panic is a failure")));
        attempts
    });
    attempts.sort_by_key(|(index, _)| *index);
    attempts.into_iter().map(|(_, attempt)| attempt).collect()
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
