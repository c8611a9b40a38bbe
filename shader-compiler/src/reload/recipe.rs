//! What a program must know of its build to compile a shader again. It is embedded as JSON.

use std::path::{Path, PathBuf};

use nojson::{DisplayJson, RawJson, RawJsonValue};
use rustc_hash::FxHashSet;

use crate::build::cargo;
use crate::build::rustc::Invocation;
use crate::driver::Driver;
use crate::footprint::{Footprint, used_items};
use crate::infer::Session;
use crate::infer::ty::Args;
use crate::json::{Members, object};
use crate::map::DefId;
use crate::{Entry, hash};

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
    /// The full path of its scope. `None` if that doesn't tell it from others, or if the files don't show all it uses.
    pub(super) path: Option<String>,
    /// Whether finding it takes expanding the macro calls in bodies.
    pub(super) is_in_macro_calls: bool,
    pub(super) instance: usize,
    pub(super) contract: Vec<u64>,
    /// The types and the inherent members that rustc found them to lack.
    pub(super) confirmed: Vec<[String; 2]>,
}

/// How rustc was run on a crate.
#[derive(Clone, PartialEq)]
pub struct Build(pub(super) Invocation);

impl Build {
    fn of_this_process(rustc: &Invocation) -> Self {
        // Other crates' macros may read these without rustc's knowing.
        let names = ["CARGO_CRATE_NAME", "CARGO_MANIFEST_DIR", "CARGO_PKG_NAME", "OUT_DIR"];
        let variables = names.iter().filter_map(|name| Some((name.to_string(), std::env::var(name).ok()?))).collect();
        let folder = std::env::current_dir().expect("rustc has found its input from this folder");
        Self(Invocation { folder, variables: Some(variables), ..rustc.clone() })
    }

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

    /// Whether a panic on any thread ends the program.
    pub fn aborts_on_panic(&self) -> bool {
        self.0.codegen("panic") == Some("abort")
    }

    /// The folder that rustc wrote to.
    pub(super) fn output(&self) -> PathBuf {
        self.path(self.0.values("--out-dir").next().unwrap_or_default().as_ref())
    }

    /// With all the variables that the crate has read. Those are no business of the program's, so only the target
    /// folder has them.
    pub(super) fn replayed(&self) -> Invocation {
        let Self(rustc) = self;
        let stem = rustc.config().name + rustc.codegen("extra-filename").unwrap_or_default();
        let dep_info = self.output().join(stem + ".d");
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
    let confirmed: Vec<_> = driver.session.assumptions().into_iter().map(|it| [it.ty, it.name]).collect();
    let is_known = reach_tables(&mut driver.session);
    let used = used_items(&driver.session, Some(id));
    let footprint = Footprint::of(Some(id), &mut driver.session, &mut driver.files);
    let map = driver.map();
    let (def, is_in_macro_calls) = (map.def(id), map.has_searched_macro_calls());
    let path = map.full_path(def.scope);
    let is_found = map.entry_point_at(&path, &def.name, is_in_macro_calls) == Some(id);
    let is_off_disk = |id: &DefId| map.off_disk_items().contains(&map.def(*id).parent.unwrap_or(*id));
    let mut recipe = Recipe {
        build: Build::of_this_process(&map.rustc),
        name: def.name.to_string(),
        footprint: if is_known { footprint } else { footprint.whole() },
        path: (is_found && !used.iter().any(is_off_disk)).then_some(path),
        is_in_macro_calls,
        confirmed,
        id: 0,
        instance: 0,
        contract: Vec::new(),
    };
    for (instance, Entry { twin, contract, .. }) in entries.iter_mut().enumerate() {
        recipe = Recipe { id: twin.id, instance, contract: contract.iter().map(|term| term.hash).collect(), ..recipe };
        let text = nojson::Json(recipe.to_json()).to_string();
        twin.id ^= u128::from(hash(&text));
        twin.recipe = Some(text.leak());
    }
}

/// Has the footprint take in the code behind the tables that rustc evaluates, which the shader's own compilation has
/// passed by. Returns whether that is all known.
fn reach_tables(session: &mut Session) -> bool {
    let mut left = std::mem::take(&mut session.program.used_tables);
    let (mut seen, mut is_known) = (FxHashSet::default(), true);
    while let Some(id) = left.pop() {
        let item = session.program.item(id);
        if !seen.insert(id) || item.is_library() || item.function().is_none() {
            continue;
        }
        // Which `impl` a trait's constant is from would take the types of each call.
        match session.body(id, &Args::default()) {
            Ok(body) if session.trait_of(id).is_none() => left.extend(body.mentions.iter().map(|it| it.item)),
            _ => is_known = false,
        }
    }
    is_known
}

impl Recipe {
    /// Reads what the build has embedded.
    pub fn parse(text: &str) -> Self {
        let recipe = RawJson::parse(text).ok().and_then(|json| Self::from_json(json.value()));
        recipe.expect("a recipe is as this compiler writes it")
    }

    fn to_json(&self) -> impl DisplayJson {
        let Self { build: Build(rustc), name, footprint, id, path, is_in_macro_calls, instance, contract, confirmed } =
            self;
        object! {
            program: &rustc.program,
            folder: &rustc.folder,
            options: Vec::from_iter(rustc.options.iter().map(|(name, value)| [name, value])),
            input: &rustc.input,
            variables: &rustc.variables,
            name: name,
            footprint: footprint.to_json(),
            id: id,
            path: path,
            is_in_macro_calls: is_in_macro_calls,
            instance: instance,
            contract: contract,
            confirmed: confirmed,
        }
    }

    fn from_json(json: RawJsonValue) -> Option<Self> {
        Some(Self {
            build: Build(Invocation {
                program: json.read("program")?,
                folder: json.read("folder")?,
                options: json.read_each("options", |pair| <[String; 2]>::try_from(pair).ok().map(Into::into))?,
                input: json.read("input")?,
                variables: json.read("variables")?,
            }),
            name: json.read("name")?,
            footprint: Footprint::from_json(json.member("footprint")?)?,
            id: json.read("id")?,
            path: json.read("path")?,
            is_in_macro_calls: json.read("is_in_macro_calls")?,
            instance: json.read("instance")?,
            contract: json.read("contract")?,
            confirmed: json.read("confirmed")?,
        })
    }
}
