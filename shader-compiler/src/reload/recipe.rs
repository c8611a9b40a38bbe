//! What a program must know of its build to compile a shader again. It is embedded as JSON.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::Entry;
use crate::build::rustc::Invocation;
use crate::build::{Variables, cargo};
use crate::driver::Driver;
use crate::footprint::{Footprint, hash, used_items};
use crate::map::{DefId, Map};

/// How to compile one instance of an entry point again.
#[derive(Clone)]
pub struct Recipe {
    /// That of its crate.
    pub build: Build,
    /// The name of the entry point, or of the alias that stands for an instance.
    pub name: String,
    /// The source that it was built from.
    pub footprint: Footprint,
    /// The id that its twin has without a recipe.
    pub id: u128,
    pub(super) module_path: String,
    /// `None` if the files don't show it, or all that it uses.
    pub(super) site: Option<Site>,
    pub(super) instance: usize,
    pub(super) contract: u64,
    /// The types and the inherent members that rustc found them to lack.
    pub(super) confirmed: Vec<(String, String)>,
}

/// Which of the entry points of one path it is.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub index: usize,
    pub count: usize,
    pub is_in_macro_calls: bool,
}

/// How rustc was run on a crate.
#[derive(Clone, PartialEq)]
pub struct Build(pub(super) Invocation);

impl Build {
    /// The file at a path that rustc or the compiler has given, through any links.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        let path = self.path(path);
        path.canonicalize().unwrap_or(path)
    }

    /// The same, as it is spelled.
    pub fn path(&self, path: &Path) -> PathBuf {
        self.0.folder.join(path)
    }

    /// Whether this machine has the crate's source.
    pub fn has_source(&self) -> bool {
        self.0.input.as_ref().is_some_and(|root| self.path(root).with_file_name("").is_dir())
    }

    /// With all the variables that the crate has read. Those are no business of the program's, so only the target
    /// folder has them.
    pub(super) fn replayed(&self) -> Invocation {
        let Self(rustc) = self;
        let stem = rustc.config().name + rustc.codegen("extra-filename").unwrap_or_default();
        let dep_info = self.path(rustc.values("--out-dir").next().unwrap_or_default().as_ref()).join(stem + ".d");
        let mut variables = cargo::variables(&std::fs::read_to_string(dep_info).unwrap_or_default());
        variables.extend(rustc.variables.clone().unwrap_or_default());
        Invocation { variables: Some(variables), ..rustc.clone() }
    }
}

/// Whether anyone edits the crate where it is. Cargo caps the lints of those that it has downloaded.
fn is_local(rustc: &Invocation) -> bool {
    rustc.values("--cap-lints").next().is_none()
        && rustc.values("--crate-name").all(|name| name != "shader_runtime")
        && rustc.input.as_ref().is_some_and(|root| root.is_file())
}

/// Gives each instance of the entry point that has just been compiled its recipe, and an id that tells it from a
/// shader with the same code and another source.
pub fn add_recipes(driver: &mut Driver, id: DefId, entries: &mut [Entry]) {
    if entries.is_empty() || !is_local(&driver.map().rustc) {
        return;
    }
    let used = used_items(&driver.session, Some(id));
    let footprint = Footprint::of(Some(id), &mut driver.session, &mut driver.files).to_json();
    let confirmed: Vec<_> = driver.session.assumptions().into_iter().map(|it| (it.ty, it.name)).collect();
    let map = driver.map();
    let Some((footprint, build)) = footprint.zip(build(map)) else { return };
    let (def, is_in_macro_calls) = (map.def(id), map.has_searched_macro_calls());
    let module_path = map.module_path(def.scope);
    let all = map.entry_points_at(&module_path, &def.name, is_in_macro_calls);
    let is_off_disk = |id: &DefId| map.off_disk_items().contains(&map.def(*id).parent.unwrap_or(*id));
    let index = all.iter().position(|other| *other == id).filter(|_| !used.iter().any(is_off_disk));
    let site = index.map(|index| (index, all.len(), is_in_macro_calls));
    for (instance, Entry { twin, contract, .. }) in entries.iter_mut().enumerate() {
        let entry = json!([module_path, *def.name, site, instance, twin.id.to_string(), contract, confirmed]);
        let recipe = json!([build, footprint, entry]).to_string();
        twin.id ^= u128::from(hash(&recipe));
        twin.recipe = Some(recipe.leak());
    }
}

/// `None` if a path is not Unicode.
fn build(map: &Map) -> Option<serde_json::Value> {
    let Invocation { program, options, input, .. } = &map.rustc;
    // Other crates' macros may read these without rustc's knowing.
    let names = ["CARGO_CRATE_NAME", "CARGO_MANIFEST_DIR", "CARGO_PKG_NAME", "OUT_DIR"];
    let variables: Variables =
        names.iter().filter_map(|name| Some((name.to_string(), std::env::var(name).ok()?))).collect();
    let folder = std::env::current_dir().ok()?;
    Some(json!([program.to_str()?, folder.to_str()?, options, input.as_ref()?.to_str()?, variables]))
}

impl Recipe {
    /// Reads what the build has embedded.
    pub fn parse(text: &str) -> Self {
        type Stored = (String, String, Option<(usize, usize, bool)>, usize, String, u64, Vec<(String, String)>);
        let expectation = "a recipe is as this compiler writes it";
        let (build, footprint, entry): (_, _, Stored) = serde_json::from_str(text).expect(expectation);
        let (program, folder, options, input, variables) = build;
        let (module_path, name, site, instance, id, contract, confirmed) = entry;
        Self {
            build: Build(Invocation { program, folder, options, input, variables }),
            footprint: Footprint::from_json(footprint).expect(expectation),
            site: site.map(|(index, count, is_in_macro_calls)| Site { index, count, is_in_macro_calls }),
            id: id.parse().expect(expectation),
            module_path,
            name,
            instance,
            contract,
            confirmed,
        }
    }
}
