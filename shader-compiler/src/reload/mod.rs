//! Compiles a shader again while its program runs, from the files as they are then.
//!
//! The build gives each twin a [`Recipe`]. A [`Reading`] follows it with a new map of the crate. rustc has not seen
//! that source, so a [`Check`] has it look at the same time.

mod check;
mod confirm;
mod dependencies;
mod exhaustive;
mod recipe;
pub(crate) mod rules;

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

pub use self::check::{Check, Objection, Step};
pub(crate) use self::recipe::add_recipes;
pub use self::recipe::{Build, Recipe};
use crate::diagnostic::Error;
use crate::driver::Driver;
use crate::entry::Instances;
pub use crate::footprint::Footprint;
use crate::infer::{NoMember, Session};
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
    pub lines: HashMap<PathBuf, Vec<RangeInclusive<u32>>>,
    /// If dependencies have been edited, how rustc is to check the crate.
    pub steps: Option<Vec<Step>>,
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
            let lines = lines.map(|(path, lines)| (recipe.build.real_path(path), lines)).collect();
            Attempt { twin, footprint, lines, steps: dependencies::steps(map, &recipe.build) }
        })
    }
}

fn find(map: &mut Map, Recipe { path, name, is_in_macro_calls, .. }: &Recipe) -> Result<DefId, Refusal> {
    let why = "it uses what a procedural macro writes, its path is another shader's too, or `#[shader]` has a new name";
    let path = path.as_ref().ok_or_else(|| Refusal::Restart(why.into()))?;
    map.entry_point_at(path, name, *is_in_macro_calls).ok_or_else(|| match map.unreadable() {
        Some(reason) => Refusal::Errors(vec![reason]),
        None => Refusal::Restart(format!("`{path}` no longer has one entry point of that name")),
    })
}

fn compile(driver: &mut Driver, site: DefId, recipe: &Recipe) -> Result<Twin, Refusal> {
    let def = driver.map().def(site);
    let options = def.attribute("shader").expect("an entry point has the attribute").arguments();
    driver.session.program.marked.insert(site);
    let compiled = match driver.check(site).to_vec() {
        errors if errors.is_empty() => driver.compile(site, options, Instances::Nth(recipe.instance)),
        errors => Err(errors),
    };
    let edited = dependencies::edited(driver.map());
    let broken = rules::errors(&mut driver.session, |krate| krate == Map::OWN || edited.contains(&krate));
    let compiled = if broken.is_empty() { compiled } else { Err(broken) };
    let entry = compiled.map_err(|errors| refusal(errors, &driver.session))?.pop();
    let entry = entry.ok_or_else(|| Refusal::Restart("its list of instances has changed".into()))?;
    // A term is added or dropped only after one that differs.
    if let Some((term, _)) = entry.contract.iter().zip(&recipe.contract).find(|(term, built)| term.hash != **built) {
        return Err(Refusal::Restart(format!("{} has changed", term.subject)));
    }
    confirm_members(driver, recipe).map(|()| entry.twin)
}

fn refusal(errors: Vec<Error>, session: &Session) -> Refusal {
    if session.program.map.rustc.externs().any(|(_, library)| !library.exists()) {
        return Refusal::Restart("the target folder no longer has the libraries that it was built with".into());
    }
    Refusal::Errors(errors.into_iter().flat_map(|error| messages(error, session)).collect())
}

/// Fails unless rustc finds, or has found, that no inherent member hides a trait's that the shader calls.
fn confirm_members(driver: &mut Driver, recipe: &Recipe) -> Result<(), Refusal> {
    // What it has recalled from an earlier shader's constants is for that shader's recipe to answer.
    let assumptions = driver.session.assumptions_of(|owner| driver.session.used_bodies.contains(owner));
    let mut confirmed = recipe.confirmed.clone();
    for new in assumptions.into_iter().filter(|it| !it.is_remote) {
        let NoMember { ty, name, .. } = &new;
        if confirmed.iter().any(|[known_ty, known_name]| known_ty == ty && known_name == name) {
            continue;
        }
        match confirm::is_present(driver.map(), &new) {
            Some(false) => confirmed.push([new.ty, new.name]),
            Some(true) => return Err(Refusal::Errors(messages(*new.error(), &driver.session))),
            None => {
                let why = format!(
                    "only a build can tell whether `{ty}` has a `{name}` of its own, which would hide a trait's"
                );
                return Err(Refusal::Restart(why));
            }
        }
    }
    Ok(())
}

/// Each shows its place, and the calls that lead there.
fn messages(mut error: Error, session: &Session) -> Vec<String> {
    // The entry point counts as called at its own name.
    error.calls.retain(|(_, at)| session.used_bodies.iter().all(|item| session.program.item(*item).span != *at));
    report::diagnostics(&error, &session.program.map.sources, |_| None).into_iter().map(|it| it.message).collect()
}
