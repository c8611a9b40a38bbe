//! Compiles a shader again while its program runs, from the files as they are then.
//!
//! The build gives each twin a [`Recipe`]. A [`Reading`] follows it with a new map of the crate. rustc has not seen
//! that source, so a [`Check`] has it look at the same time.

mod check;
mod exhaustive;
mod recipe;
pub(crate) mod rules;

use std::ops::RangeInclusive;
use std::path::PathBuf;

pub use self::check::{Check, Objection};
use self::check::{edited_dependencies, lowest_builds};
pub(crate) use self::recipe::add_recipes;
pub use self::recipe::{Build, Recipe};
use crate::diagnostic::Error;
use crate::driver::Driver;
use crate::entry::Instances;
pub use crate::footprint::Footprint;
use crate::infer::Session;
use crate::map::{DefId, Map};
use crate::{Compiler, Failure, Twin, report};

/// A crate's source as it is now. Each file is read once, when it is first needed.
pub struct Reading(Compiler);

/// What has come of compiling a shader again.
pub struct Attempt {
    /// The new version, if the program can take it.
    pub twin: Result<Twin, Refusal>,
    /// The source that this depends on.
    pub footprint: Footprint,
    /// The lines of that source, by canonical path.
    pub lines: Vec<(PathBuf, RangeInclusive<u32>)>,
    /// If dependencies have been edited, the builds of those that rustc can check. It can't check the crates above
    /// them, which it would compare with the libraries as they were built.
    pub edited_dependencies: Option<Vec<Build>>,
}

/// Why a program can't take a shader's new source.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// The shader has these errors, each with its place.
    Errors(Vec<String>),
    /// It needs a new build, for this reason.
    Restart(String),
}

impl Reading {
    /// Reads nothing yet.
    pub fn of(build: &Build) -> Result<Self, Failure> {
        let rustc = build.replayed();
        Compiler::start(move || Map::new(rustc)).map(Self)
    }

    /// Whether nothing that counts has changed.
    pub fn is_current(&self, footprint: Footprint) -> Result<bool, Failure> {
        self.0.run(move |driver| footprint.is_current(&mut driver.session.program.map.sources, &mut driver.files))
    }

    /// Compiles one of the crate's shaders.
    pub fn compile(&self, recipe: Recipe) -> Result<Attempt, Failure> {
        self.0.run(move |driver| {
            driver.session.used_bodies.clear();
            let site = find(driver.map(), &recipe);
            let twin = site.clone().and_then(|site| compile(driver, site, &recipe));
            let footprint = Footprint::of(site.ok(), &mut driver.session, &mut driver.files);
            let map = &mut driver.session.program.map;
            let lines = footprint.lines(&mut map.sources, &mut driver.files).into_iter();
            let lines = lines.map(|(path, lines)| (recipe.build.real_path(&path), lines)).collect();
            let edited = Some(edited_dependencies(map)).filter(|edited| !edited.is_empty());
            Attempt { twin, footprint, lines, edited_dependencies: edited.map(|edited| lowest_builds(map, &edited)) }
        })
    }
}

fn find(map: &mut Map, Recipe { module_path, name, site, .. }: &Recipe) -> Result<DefId, Refusal> {
    let Some(site) = site else {
        return Err(Refusal::Restart("it uses what a procedural macro writes, or renames `#[shader]`".into()));
    };
    let all = map.entry_points_at(module_path, name, site.is_in_macro_calls);
    match all.get(site.index) {
        Some(id) if all.len() == site.count => Ok(*id),
        _ if let Some(reason) = map.unreadable() => Err(Refusal::Errors(vec![reason])),
        _ => Err(Refusal::Restart(format!("the module `{module_path}` no longer has it as it was"))),
    }
}

fn compile(driver: &mut Driver, site: DefId, recipe: &Recipe) -> Result<Twin, Refusal> {
    let def = driver.map().def(site);
    let options = def.attribute("shader").expect("an entry point has the attribute").arguments();
    driver.session.program.marked.insert(site);
    let compiled = match driver.check(site).to_vec() {
        errors if errors.is_empty() => driver.compile(site, options, Instances::Nth(recipe.instance)),
        errors => Err(errors),
    };
    let edited = edited_dependencies(driver.map());
    let broken = rules::errors(&mut driver.session, |krate| krate == Map::OWN || edited.contains(&krate));
    let compiled = if broken.is_empty() { compiled } else { Err(broken) };
    let messages = |errors: Vec<Error>| errors.into_iter().flat_map(|error| messages(error, &driver.session)).collect();
    let entry = compiled.map_err(|errors| Refusal::Errors(messages(errors)))?.pop();
    let Some(entry) = entry.filter(|entry| entry.contract == recipe.contract) else {
        return Err(Refusal::Restart("its signature, its options or a type that it shares has changed".into()));
    };
    // What it has recalled from an earlier shader's constants is for that shader's recipe to answer.
    let assumptions = driver.session.assumptions_of(|owner| driver.session.used_bodies.contains(owner));
    match assumptions.iter().find(|it| !recipe.confirmed.contains(&[it.ty.clone(), it.name.clone()])) {
        Some(new) => Err(Refusal::Restart(format!(
            "only a build can tell whether `{}` has a `{}` of its own, which would hide the one that it now calls",
            new.ty, new.name
        ))),
        None => Ok(entry.twin),
    }
}

/// Each shows its place, and the calls that lead there.
fn messages(mut error: Error, session: &Session) -> Vec<String> {
    // The entry point counts as called at its own name.
    error.calls.retain(|(_, at)| session.used_bodies.iter().all(|item| session.program.item(*item).span != *at));
    report::diagnostics(&error, &session.program.map.sources, |_| None).into_iter().map(|it| it.message).collect()
}
