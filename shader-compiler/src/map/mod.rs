//! A map of the crate that is being compiled and of its dependencies: their modules, imports, macros and items, as
//! tokens. A file is read when a path first leads into it, and nothing is parsed until a shader reaches it.

mod aliases;
mod cfg;
mod crates;
mod glam;
mod impls;
mod load;
mod lookup;
mod macros;
mod reads;
mod sites;
pub mod skim;
mod standard;
mod traits;
mod walk;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use shader_ir::Scalar;

pub use self::glam::{GlamQuestion, TWO_GLAMS};
pub use self::impls::Subject;
pub use self::macros::{Called, MacroScope};
pub use self::reads::FileRole;
pub use self::sites::{Leaf, leaves_of};
use self::standard::advice;
pub use self::standard::{is_float_constant, is_in_prelude};
use crate::build::rustc::Invocation;
use crate::build::{Profile, Setting};
use crate::diagnostic::{FileId, Position, Span};
use crate::expand::MacroId;
use crate::parse::ast::Name;
use crate::resolve::library::ChunkId;
use crate::source::{Sources, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CrateId(u32);

/// A module, or a block that has items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DefId(u32);

pub struct Map {
    pub sources: Sources,
    pub profile: Profile,
    pub rustc: Invocation,
    pub reads: reads::Reads,
    /// What `cfg` says of the target, if rustc would tell.
    target: OnceCell<Option<FxHashSet<Setting>>>,
    crates: crates::Crates,
    scopes: Vec<Scope>,
    defs: Vec<Rc<Def>>,
    glams: glam::Glams,
    loading: load::Loading,
    lookups: lookup::Lookups,
    macros: macros::Macros,
    impls: impls::Impls,
    sites: sites::Sites,
}

struct Scope {
    krate: CrateId,
    parent: Option<ScopeId>,
    /// A block has none.
    module_name: Option<Name>,
    /// The function or the constant that a block is in, once a walk has come by.
    owner: Option<DefId>,
    /// The `mod` item of a module other than a root.
    declaration: Option<DefId>,
    names: FxHashMap<Name, Vec<Entry>>,
    /// Those of its names that rustc learns only by expanding a macro, which may be an attribute or a `derive`.
    expanded_names: FxHashSet<Name>,
    globs: Vec<Rc<Import>>,
    defs: Vec<DefId>,
    /// A module's contents, until they are needed.
    unloaded: Option<load::Unloaded>,
    /// The macros in scope at its end, once it is filled.
    macros_at_end: Option<MacroScope>,
    /// The text that it is written in.
    extent: Option<(FileId, Range<Position>)>,
    /// Why it may have names that the map lacks.
    blind_spot: Option<Name>,
}

/// What a name means in a scope. Of a trait that is imported as `_`, the name is `_`.
#[derive(Clone)]
enum Entry {
    Defined(Namespace, Res, Reach),
    Imported(Rc<Import>),
    /// `extern crate`
    Extern(Name, Reach),
}

struct Import {
    path: SimplePath,
    reach: Reach,
    /// For `use m;` of a macro that is in textual scope.
    macros: MacroScope,
    /// Whether it is `{self}`, which imports only a type or a module.
    is_self: bool,
    /// Whether a macro wrote it.
    is_expanded: bool,
}

/// A path without generic arguments.
#[derive(Clone)]
pub struct SimplePath {
    pub root: Root,
    pub segments: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Root {
    /// The scope that it is written in.
    Here,
    /// A leading `::`.
    Global,
    /// `$crate`
    Crate(CrateId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

/// Where an item or a field can be seen from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Everywhere,
    Module(ScopeId),
}

/// What a path names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Res {
    Module(ScopeId),
    Item(ItemRef),
    Variant(ItemRef, u32),
    Macro(MacroId),
    /// A module of one of the crates that the shader library stands for, by its path.
    StandardModule(Name),
    StandardMacro(Name),
    /// A crate of procedural macros.
    ProcMacros(Name),
    Scalar(Scalar),
    /// A constant of a module such as `core::f32::consts`.
    ScalarConstant(Scalar, Name),
    Unseen(Unseen),
    /// Globs bring several items of one name. If rustc accepts a use of it, their visibilities differ, and what it
    /// means depends on the order in which rustc resolved them.
    Ambiguous(Rc<[Res]>),
}

impl Res {
    /// What rustc may take it for.
    fn meanings(&self) -> &[Self] {
        if let Self::Ambiguous(all) = self { all } else { std::slice::from_ref(self) }
    }

    /// What a name means that two globs bring. Our library may have what the real crate lacks, and stands for one
    /// item under several paths, so only what is read from source makes a name ambiguous.
    fn or_else_by_glob(self, other: Self) -> Self {
        let is_source = |res: &Self| {
            matches!(res, Self::Module(_) | Self::Item(ItemRef::Source(_)) | Self::Variant(..) | Self::Ambiguous(_))
        };
        match (self, other) {
            (Self::Unseen(_), other) => other,
            (own, other) if own == other || matches!(other, Self::Unseen(_)) => own,
            (own, other) if is_source(&own) || is_source(&other) => {
                let more = other.meanings().iter().filter(|res| !own.meanings().contains(res));
                Self::Ambiguous(own.meanings().iter().chain(more).cloned().collect())
            }
            (own, _) => own,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemRef {
    Source(DefId),
    Library(ChunkId),
}

/// Something that rustc has and a shader hasn't: a part of std that the library lacks, or of a crate without source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unseen {
    pub path: Name,
    pub reason: Option<Name>,
}

/// An item, or a member of one, as it is written.
pub struct Def {
    pub kind: DefKind,
    pub name: Name,
    pub span: Span,
    pub scope: ScopeId,
    pub macros: MacroScope,
    /// The trait or the `impl` of a member.
    pub parent: Option<DefId>,
    pub reach: Reach,
    /// With `cfg_attr` settled.
    pub attributes: Vec<Attribute>,
    /// From its visibility on.
    pub tokens: Vec<Token>,
    /// Whether it or a module around it has `#[shader]`.
    pub is_marked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefKind {
    Fn,
    Const,
    Static,
    Struct,
    Enum,
    Union,
    Alias,
    Trait,
    Impl,
    Module(ScopeId),
}

#[derive(Clone)]
pub struct Attribute {
    pub path: Vec<Name>,
    /// All that stands in its brackets.
    pub tokens: Vec<Token>,
}

impl Map {
    pub const OWN: CrateId = CrateId(0);

    pub fn def(&self, id: DefId) -> Rc<Def> {
        self.defs[id.0 as usize].clone()
    }

    fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }

    fn scope_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id.0 as usize]
    }

    pub fn crate_of(&self, scope: ScopeId) -> CrateId {
        self.scope(scope).krate
    }

    fn add_scope(&mut self, krate: CrateId, parent: Option<ScopeId>, module_name: Option<Name>) -> ScopeId {
        self.scopes.push(Scope {
            krate,
            parent,
            module_name,
            owner: None,
            declaration: None,
            names: FxHashMap::default(),
            expanded_names: FxHashSet::default(),
            globs: Vec::new(),
            defs: Vec::new(),
            unloaded: None,
            macros_at_end: None,
            extent: None,
            blind_spot: None,
        });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    /// A scope, and those around it.
    fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |scope| self.scope(*scope).parent)
    }

    fn module_around(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).find(|it| self.scope(*it).module_name.is_some()).expect("a crate's root is a module")
    }

    /// The scopes whose names can be used bare: the blocks around a place, and then its module.
    fn lexical(&self, scope: ScopeId) -> Vec<ScopeId> {
        let blocks = self.outwards(scope).take_while(|it| self.scope(*it).module_name.is_none());
        blocks.chain([self.module_around(scope)]).collect()
    }

    pub fn can_see(&self, from: ScopeId, reach: Reach) -> bool {
        match reach {
            Reach::Everywhere => true,
            Reach::Module(module) => self.outwards(from).any(|scope| scope == module),
        }
    }

    /// The `mod` items around a scope, from the innermost.
    pub fn modules_around(&self, scope: ScopeId) -> Vec<Rc<Def>> {
        self.outwards(scope).filter_map(|it| self.scope(it).declaration).map(|id| self.def(id)).collect()
    }

    pub fn is_in_marked_module(&self, scope: ScopeId) -> bool {
        self.scope(scope).declaration.is_some_and(|id| self.def(id).is_marked)
    }

    /// The path of a type of the crate that is being compiled, if it has one and has no generics.
    pub fn path_from_root(&self, id: DefId) -> Option<String> {
        let root = self.root(Self::OWN);
        let mut def = self.def(id);
        let mut path = String::new();
        if def.tokens.iter().any(|token| token.is_punct('<')) {
            return None;
        }
        while self.scope(def.scope).module_name.is_some() {
            path = format!("::r#{}{path}", def.name);
            if def.scope == root {
                return Some(format!("crate{path}")).filter(|_| !self.is_doctest());
            }
            def = self.def(self.scope(def.scope).declaration?);
        }
        None
    }

    /// Whether a scope may use an item's path from the root.
    pub fn can_name(&self, from: ScopeId, id: DefId) -> bool {
        let def = self.def(id);
        self.can_see(from, def.reach)
            && self.modules_around(def.scope).iter().all(|module| self.can_see(from, module.reach))
    }

    /// What `module_path!()` gives there.
    pub fn module_path(&self, scope: ScopeId) -> String {
        let mut names: Vec<_> = self.outwards(scope).filter_map(|it| self.scope(it).module_name.as_deref()).collect();
        names.reverse();
        names.join("::")
    }

    /// Whether an item is inside a function or a constant.
    #[cfg(feature = "verify")]
    pub fn is_in_body(&self, id: DefId) -> bool {
        self.outwards(self.def(id).scope).any(|scope| self.scope(scope).module_name.is_none())
    }
}

impl DefId {
    pub fn number(self) -> u64 {
        self.0.into()
    }
}

impl Def {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.is(name))
    }

    pub fn is_only_for_tests(&self) -> bool {
        let is_test =
            |it: &Attribute| it.is("test") || it.is("cfg") && matches!(it.arguments(), [only] if only.is("test"));
        self.attributes.iter().any(is_test)
    }

    pub fn is_entry_point(&self) -> bool {
        self.attribute("shader").is_some_and(|attribute| !attribute.arguments().is_empty())
    }
}

impl Attribute {
    /// Whether that is the last segment of its path.
    pub fn is(&self, name: &str) -> bool {
        self.path.last().is_some_and(|last| **last == *name)
    }

    pub fn arguments(&self) -> &[Token] {
        self.tokens.last().and_then(|last| last.inside(crate::source::Delimiter::Parenthesis)).map_or(&[], |it| it)
    }
}

impl Unseen {
    /// Why a shader can't use it, and what to write instead.
    pub fn message(&self) -> String {
        let path =
            self.path.strip_prefix("core::").map_or_else(|| self.path.to_string(), |rest| format!("std::{rest}"));
        match &self.reason {
            Some(reason) => format!("a shader can't see `{path}`, since {reason}"),
            None if let Some(advice) = path.split("::").find_map(advice) => advice,
            None => format!("a shader can't use `{path}`; write a function that does its work"),
        }
    }
}
