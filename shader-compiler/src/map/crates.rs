//! The crates of the map. A dependency is opened when a path first leads to it.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::load::{Contents, Place};
use super::*;
use crate::build::cargo::{Library, Missing};
use crate::build::{Config, Dependency};

/// The one file of the runtime that a shader reads.
const RUNTIMES_MATH: &str = "math_items.rs";

#[derive(Default)]
pub(super) struct Crates {
    all: Vec<Crate>,
    opened: FxHashMap<Library, Res>,
    /// The runtime's own source, of which a shader sees only `math`.
    runtime: Option<Library>,
}

pub(super) struct Crate {
    config: Config,
    pub root: ScopeId,
    /// The dependencies that have been named so far.
    externs: FxHashMap<Name, Res>,
    /// The name and the new name of each `extern crate` in its root.
    pub renamed: Vec<(Name, Name)>,
    /// The crates of `#[macro_use] extern crate`.
    pub macro_imports: Vec<Name>,
}

impl Map {
    /// The map of the crate that rustc is compiling.
    pub fn new(rustc: Invocation) -> Self {
        let mut map = Self {
            sources: Sources::default(),
            profile: rustc.profile(),
            reads: Default::default(),
            target: OnceCell::new(),
            crates: Crates::default(),
            scopes: Vec::new(),
            defs: Vec::new(),
            glams: Default::default(),
            loading: Default::default(),
            lookups: Default::default(),
            macros: Default::default(),
            impls: Default::default(),
            sites: Default::default(),
            rustc,
        };
        map.sources.remapped = map.rustc.remapped_prefixes();
        map.sources.folder = map.rustc.folder.clone();
        map.add_crate(map.rustc.config());
        map
    }

    /// Gives the crate a root that is not the file on its command line.
    pub fn replace_root(&mut self, path: &std::path::Path, text: &str) {
        let file = self.sources.file(path);
        self.sources.set_text(file, text);
        let place = Place::of_file(self.root(Self::OWN), path, true);
        self.defer(place, Contents::File(path.into()), MacroScope::default());
    }

    fn add_crate(&mut self, config: Config) -> ScopeId {
        let id = CrateId(self.crates.all.len() as u32);
        let root = self.add_scope(id, None, Some(config.name.as_str().into()));
        self.defer(
            Place::of_file(root, &config.root, true),
            Contents::File(config.root.clone()),
            MacroScope::default(),
        );
        let externs = FxHashMap::default();
        self.crates.all.push(Crate { config, root, externs, renamed: Vec::new(), macro_imports: Vec::new() });
        root
    }

    pub(super) fn krate(&mut self, id: CrateId) -> &mut Crate {
        &mut self.crates.all[id.0 as usize]
    }

    pub fn root(&self, id: CrateId) -> ScopeId {
        self.crates.all[id.0 as usize].root
    }

    pub fn config(&self, id: CrateId) -> &Config {
        &self.crates.all[id.0 as usize].config
    }

    /// The library that a dependency was built to.
    #[cfg(feature = "reload")]
    pub fn library_of(&self, id: CrateId) -> Option<&Library> {
        self.crates.opened.iter().find(|(_, root)| **root == Res::Module(self.root(id))).map(|(library, _)| library)
    }

    /// The crates with source that a crate's paths have led to.
    #[cfg(feature = "reload")]
    pub fn opened_by(&self, id: CrateId) -> impl Iterator<Item = CrateId> {
        let krate = |res: &Res| if let Res::Module(root) = res { Some(self.crate_of(*root)) } else { None };
        self.crates.all[id.0 as usize].externs.values().filter_map(krate).filter(move |other| *other != id)
    }

    /// The names of the dependencies that the paths of the crate that is being compiled have led to.
    pub fn opened_dependencies(&self) -> impl Iterator<Item = &Name> {
        self.crates.all[0].externs.keys()
    }

    /// The crate whose folder holds a file.
    pub fn crate_of_file(&self, file: FileId) -> CrateId {
        let holds =
            |it: &Crate| it.config.root.parent().is_some_and(|folder| self.sources.path(file).starts_with(folder));
        CrateId(self.crates.all.iter().rposition(holds).unwrap_or(0) as u32)
    }

    /// The path by which the crate that is being compiled can name the runtime.
    pub fn runtime_path(&mut self) -> String {
        let runtime = Some(Res::StandardModule("shader_runtime".into()));
        let names: Vec<Name> =
            self.config(Self::OWN).dependencies.iter().map(|(name, _)| name.as_str().into()).collect();
        let direct = self.rustc.externs().find(|(_, file)| Library::name_in(file) == Some("shader_runtime"));
        if let Some((name, _)) = direct {
            return format!("::{name}");
        }
        // Otherwise a dependency re-exports it, whole or by a glob.
        for name in names.iter().filter(|_| self.crates.all[0].config.name != "shader_runtime").collect::<Vec<_>>() {
            let Some(Res::Module(root)) = self.extern_crate(Self::OWN, name) else { continue };
            self.load(root);
            let mut exported: Vec<_> = self.scope(root).names.keys().cloned().collect();
            exported.sort();
            for inner in exported {
                if self.in_module(root, &inner, Namespace::Type).filter(|it| it.1 == Reach::Everywhere).map(|it| it.0)
                    == runtime
                {
                    return format!("::{name}::{inner}");
                }
            }
            let globs = self.scope(root).globs.clone();
            if globs.iter().any(|glob| glob.reach == Reach::Everywhere && self.glob_source(root, glob) == runtime) {
                return format!("::{name}");
            }
        }
        "::shader_runtime".into()
    }

    pub(super) fn is_written_for_shaders(&self, id: CrateId) -> bool {
        id == Self::OWN || self.config(id).dependencies.iter().any(|(name, _)| name == "shader_runtime")
    }

    /// The crate that a bare name means, if no item or import has that name.
    pub(super) fn extern_prelude(&mut self, id: CrateId, name: &Name) -> Option<Res> {
        let renamed = self.krate(id).renamed.iter().find(|(_, new)| new == name).map(|(old, _)| old.clone());
        self.extern_crate(id, renamed.as_ref().unwrap_or(name))
    }

    pub(super) fn extern_crate(&mut self, id: CrateId, name: &Name) -> Option<Res> {
        if let Some(known) = self.krate(id).externs.get(name) {
            return Some(known.clone());
        }
        let config = self.config(id);
        let found = match (&**name, config.dependencies.iter().find(|(known, _)| **known == **name)) {
            ("self", _) if config.name == "shader_runtime" => Res::StandardModule("shader_runtime".into()),
            ("self", _) => Res::Module(self.root(id)),
            // The runtime names other versions only to let their types be in buffers.
            (name, _) if name.starts_with("glam") && config.name == "shader_runtime" => {
                Res::StandardModule("shader_runtime::glam".into())
            }
            (_, Some((_, dependency))) => self.open(name, &dependency.clone()),
            ("core" | "std" | "alloc", _) => Res::StandardModule("core".into()),
            // Without a list of its dependencies, these are the only ones that a crate's shaders could use.
            ("glam" | "half" | "shader_runtime", _) => Res::StandardModule(name.clone()),
            _ => return None,
        };
        self.krate(id).externs.insert(name.clone(), found.clone());
        Some(found)
    }

    fn open(&mut self, name: &Name, dependency: &Dependency) -> Res {
        let library = match Library::find(dependency) {
            Ok(library) => library,
            Err(Missing::ProcMacro) => return Res::ProcMacros(name.clone()),
            Err(Missing::NotFound) => {
                return Res::Unseen(Unseen {
                    path: name.clone(),
                    reason: Some("the build system hides its source".into()),
                });
            }
        };
        match &*library.name {
            "glam" => {
                self.glams.note_own(library);
                Res::StandardModule("glam".into())
            }
            "half" => Res::StandardModule("half".into()),
            "shader_runtime" => {
                self.crates.runtime = Some(library);
                Res::StandardModule("shader_runtime".into())
            }
            _ => self.open_source(library),
        }
    }

    fn open_source(&mut self, library: Library) -> Res {
        if let Some(known) = self.crates.opened.get(&library) {
            return known.clone();
        }
        let root = match library.config(&self.rustc.folder) {
            // The index of `impl`s would otherwise take in all of the runtime, and much of ash.
            Ok(config) if library.name == "shader_runtime" => {
                Res::Module(self.add_crate(Config { root: config.root.with_file_name(RUNTIMES_MATH), ..config }))
            }
            Ok(config) => Res::Module(self.add_crate(config)),
            Err(reason) => Res::Unseen(Unseen { path: library.name.as_str().into(), reason: Some(Rc::from(reason)) }),
        };
        self.crates.opened.insert(library, root.clone());
        root
    }

    pub(super) fn runtime_library(&self) -> Option<Library> {
        self.crates.runtime.clone().or_else(|| {
            let (_, file) = self.rustc.externs().find(|(_, file)| Library::name_in(file) == Some("shader_runtime"))?;
            Library::find(&Dependency::File(file)).ok()
        })
    }

    /// The module of the runtime that holds `math`, as it is written.
    pub(super) fn runtime_source(&mut self) -> Option<Res> {
        self.runtime_library().map(|library| self.open_source(library))
    }
}
