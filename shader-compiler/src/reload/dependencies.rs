//! Lets rustc check a crate whose dependencies have been edited, and so no longer are as their libraries say.

use std::path::Path;

use super::{Build, Step};
use crate::build::cargo::Library;
use crate::build::rustc::Invocation;
use crate::map::{CrateId, FileRole, Map};

/// Those of which the map has read a file that is newer than their library.
pub fn edited(map: &Map) -> Vec<CrateId> {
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

/// `None` if no dependency has been edited. Otherwise there is a step for each edited one and each crate above it, from
/// the lowest up, until one whose command line is not known.
pub fn steps(map: &Map, own: &Build) -> Option<Vec<Step>> {
    let mut order = Vec::new();
    add_affected(map, Map::OWN, &edited(map), &mut order);
    let step = |id: &CrateId| {
        let Build(mut rustc) = if *id == Map::OWN { own.clone() } else { build_of(map, *id) };
        rustc.options.retain(|(name, value)| name != "--extern" || !value.contains('='));
        let mut libraries = Vec::new();
        for (name, dependency) in &map.config(*id).dependencies {
            let library = Library::find(dependency).ok();
            match order.iter().position(|id| library.is_some() && map.library_of(*id) == library.as_ref()) {
                Some(step) => libraries.push((name.clone(), step)),
                None => rustc.options.push(("--extern".into(), format!("{name}={}", dependency.file()?.to_str()?))),
            }
        }
        map.config(*id).settings.is_some().then_some(Step { build: Build(rustc), libraries })
    };
    (!order.is_empty()).then(|| order.iter().map_while(step).collect())
}

/// Adds a crate after those beneath it, if it or any of them has been edited. Returns whether that is so.
fn add_affected(map: &Map, id: CrateId, edited: &[CrateId], order: &mut Vec<CrateId>) -> bool {
    if !order.contains(&id) {
        let beneath = map.opened_by(id).filter(|next| add_affected(map, *next, edited, order)).count();
        order.extend((beneath > 0 || edited.contains(&id)).then_some(id));
    }
    order.contains(&id)
}

/// As much of a dependency's command line as a check needs, apart from its own dependencies.
fn build_of(map: &Map, id: CrateId) -> Build {
    let (config, own) = (map.config(id), &map.rustc);
    let mut options: Vec<_> = own.library_options().filter(|(name, _)| name != "--extern").cloned().collect();
    let mut add = |name: &str, value: String| options.push((name.to_owned(), value));
    add("--crate-type", "lib".into());
    add("--crate-name", config.name.clone());
    add("--edition", config.edition.year().into());
    add("-C", format!("debug-assertions={}", if map.profile.debug_assertions { "yes" } else { "no" }));
    for (name, value) in config.settings.iter().flatten() {
        add("--cfg", value.as_ref().map_or(name.clone(), |value| format!("{name}={value:?}")));
    }
    let (input, variables) = (Some(config.root.clone()), config.environment.clone());
    Build(Invocation { options, input, variables, ..own.clone() })
}
