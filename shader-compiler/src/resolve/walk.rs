//! Follows one path through scopes, imports and globs.

use super::{Program, ambient, library};
use crate::diagnostic::{Error, Result, Span, UnitId};
use crate::parse::ast::*;
use crate::parse::tree::{Namespace, ScopeKind, Target};
use crate::scalar::Scalar;
use crate::{Guard, OuterPath};

#[derive(Clone, Debug, PartialEq)]
pub enum Res {
    Item(ItemId),
    Variant(ItemId, u32),
    Scalar(Scalar),
    /// A constant of a scalar, by its real name, which an import may have changed.
    ScalarConstant(Scalar, Name),
    /// One of the library's built-in type names.
    Builtin(Name),
    /// A module of the library. Only the source of a glob resolves to this.
    LibraryModule(Vec<Name>),
    /// A module outside the unit. Only the source of a glob resolves to this.
    OuterModule(Vec<Name>),
}

/// What the start of a path names. Types are needed for the segments that are left.
#[derive(Clone, Debug)]
pub struct Found {
    pub res: Res,
    pub left: usize,
}

pub(super) enum Miss {
    NotFound,
    /// Only rustc can tell.
    Outer(OuterPath),
    Failed(Box<Error>),
}

impl From<Box<Error>> for Miss {
    fn from(error: Box<Error>) -> Self {
        Self::Failed(error)
    }
}

type Walk = Result<Found, Miss>;

#[derive(Clone, Copy)]
struct Query {
    space: Namespace,
    /// Whether the path is the source of a glob.
    is_glob: bool,
    /// Whether a bare name may be taken for the library's.
    guesses: bool,
    span: Span,
}

impl Query {
    fn space_of(self, segments: &[Name]) -> Namespace {
        if segments.len() > 1 { Namespace::Type } else { self.space }
    }
}

/// The globs of modules outside the unit that a search has passed.
#[derive(Default)]
struct Foreign {
    /// Whether one is where the unit stands, so that its names need no help.
    at_site: bool,
    globs: Vec<Vec<String>>,
}

fn strings(names: &[Name]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}

fn names(path: &str) -> Vec<Name> {
    path.split("::").map(Name::from).collect()
}

fn found(res: Res, left: &[Name]) -> Walk {
    Ok(Found { res, left: left.len() })
}

impl Program<'_> {
    /// Resolves a path that doesn't start with a type.
    pub fn resolve(&mut self, path: &Path, space: Namespace) -> Result<Found> {
        self.try_resolve(path, space).map_err(|miss| match miss {
            Miss::Failed(error) => error,
            _ => {
                let names: Vec<_> = path.segments.iter().map(|segment| &*segment.name).collect();
                Error::rust(path.span, format!("a shader can't find `{}`", names.join("::")))
            }
        })
    }

    pub(super) fn try_resolve(&mut self, path: &Path, space: Namespace) -> Walk {
        let segments: Vec<_> = path.segments.iter().map(|segment| segment.name.clone()).collect();
        let query = Query { space, is_glob: false, guesses: true, span: path.span };
        match path.base {
            Base::Scope(scope) => self.walk(scope, &segments, query),
            _ => self.in_library(&segments, query),
        }
    }

    /// A path written in the library.
    fn in_library(&mut self, segments: &[Name], query: Query) -> Walk {
        let [first, rest @ ..] = segments else { return Err(Miss::NotFound) };
        if let Some(scalar) = Scalar::named(first) {
            return found(Res::Scalar(scalar), rest);
        }
        match &**first {
            "Vector" | "Unsigned" | "Signed" | "Bytes" => found(Res::Builtin(first.clone()), rest),
            "Some" | "None" => self.in_library(&["Option".into(), first.clone()], query),
            "Ok" | "Err" => self.in_library(&["Result".into(), first.clone()], query),
            "array" | "mem" if !rest.is_empty() => self.in_library(rest, query),
            name => {
                let (at, _) = library::find(name, query.space_of(segments), |_| true).ok_or(Miss::NotFound)?;
                let item = self.library_chunk(at)?;
                self.descend(item, rest, None, query)
            }
        }
    }

    fn walk(&mut self, scope: ScopeId, segments: &[Name], query: Query) -> Walk {
        let unit = self.tree.scope(scope).unit;
        match segments.first().map(|first| &**first) {
            None => Err(Miss::NotFound),
            Some("") if segments.get(1).is_some_and(|root| ambient::is_library_root(root)) => {
                self.real(unit, &segments[1..], query)
            }
            Some("" | "crate") => self.outer(unit, &[], segments, query),
            Some("self" | "super") => self.relative(scope, segments, query),
            Some(_) => self.lexical(scope, segments, query),
        }
    }

    fn relative(&mut self, scope: ScopeId, segments: &[Name], query: Query) -> Walk {
        let unit = self.tree.scope(scope).unit;
        let Some(mut module) = self.tree.module_around(Some(scope)) else {
            return self.outer(unit, &[], segments, query);
        };
        let mut rest = &segments[usize::from(&*segments[0] == "self")..];
        while rest.first().is_some_and(|first| &**first == "super") {
            let parent = self.tree.scope(module).parent;
            match self.tree.module_around(parent) {
                Some(outer) => (module, rest) = (outer, &rest[1..]),
                None if parent.is_none() => return self.outer(unit, &[], rest, query),
                None => return self.outer(unit, &[], &[&["self".into()], &rest[1..]].concat(), query),
            }
        }
        self.in_module(module, rest, Some(scope), query)
    }

    fn in_module(&mut self, module: ScopeId, segments: &[Name], from: Option<ScopeId>, query: Query) -> Walk {
        if segments.is_empty() {
            let is_it = |item: &std::rc::Rc<Item>| matches!(item.kind, ItemKind::Mod(scope) if scope == module);
            let index = self.tree.items.iter().position(is_it).ok_or(Miss::NotFound)?;
            return found(Res::Item(ItemId(index as u32)), &[]);
        }
        let mut foreign = Foreign::default();
        match self.in_scope(module, segments, from.or(Some(module)), &mut foreign, query) {
            Err(Miss::NotFound) if foreign.at_site || !foreign.globs.is_empty() => {
                self.outer(self.tree.scope(module).unit, &foreign.globs, segments, query)
            }
            result => result,
        }
    }

    fn lexical(&mut self, start: ScopeId, segments: &[Name], query: Query) -> Walk {
        let (unit, name) = (self.tree.scope(start).unit, &*segments[0]);
        if segments.len() > 1 && matches!(name, "core" | "std" | "shader_runtime") {
            return self.real(unit, segments, query);
        }
        let (mut foreign, mut scope) = (Foreign::default(), start);
        loop {
            let passed = foreign.globs.len();
            match self.in_scope(scope, segments, Some(start), &mut foreign, query) {
                Err(Miss::NotFound) => {}
                // A module named like a primitive type doesn't hide it.
                Ok(Found { res: Res::Item(id), .. })
                    if matches!(self.item(id).kind, ItemKind::Mod(_))
                        && !query.is_glob
                        && Scalar::named(name).is_some() => {}
                result if passed > 0 && matches!(&result, Ok(found) if self.is_in_unit(&found.res, unit)) => {
                    let path = OuterPath { globs: foreign.globs[..passed].to_vec(), segments: vec![name.into()] };
                    self.guard(unit, Guard::Absent(path), query.span);
                    return result;
                }
                result => return result,
            }
            let current = self.tree.scope(scope);
            foreign.at_site |= current.kind == ScopeKind::Site;
            match current.parent {
                Some(parent) if current.kind == ScopeKind::Block => scope = parent,
                _ => break,
            }
        }
        let is_type = query.space_of(segments) == Namespace::Type;
        if unit == UnitId::LIBRARY {
            self.in_library(segments, query)
        } else if is_type && name != "f16" && Scalar::named(name).is_some() {
            self.real(unit, &[&["core".into()], segments].concat(), query)
        } else if is_type && ambient::is_library_root(name) {
            self.real(unit, segments, query)
        } else if segments.len() > 1 && !is_capitalized(name) {
            self.outer(unit, &[], segments, query)
        } else if foreign.at_site || !foreign.globs.is_empty() || query.is_glob {
            self.outer(unit, &foreign.globs, segments, query)
        } else if let Some(advice) = ambient::advice(name) {
            Err(Error::shader(query.span, advice).into())
        } else {
            let real = ambient::real_path(name, query.space_of(segments), segments.len() == 1);
            let real = real.filter(|_| ambient::is_std_prelude(name)).ok_or(Miss::NotFound)?;
            self.real(unit, &[&names(&real), &segments[1..]].concat(), query)
        }
    }

    fn is_in_unit(&self, res: &Res, unit: UnitId) -> bool {
        matches!(res, Res::Item(id) | Res::Variant(id, _) if self.item(*id).span.unit == unit)
    }

    /// Looks in one scope, for a path that was written in the scope `from`.
    fn in_scope(
        &mut self,
        scope: ScopeId,
        segments: &[Name],
        from: Option<ScopeId>,
        foreign: &mut Foreign,
        query: Query,
    ) -> Walk {
        let sees_private = self.tree.is_inside(from, scope);
        let entries = self.tree.scope(scope).entries.iter().enumerate();
        let relevant = entries
            .filter(|(_, it)| (it.name.is_empty() || it.name == segments[0]) && (sees_private || !it.is_private));
        let mut relevant: Vec<_> = relevant.map(|(at, entry)| (at, entry.clone())).collect();
        relevant.sort_by_key(|(_, entry)| match entry.target {
            Target::Item(_) => 0,
            Target::Import(_) => 1,
            Target::Glob(_) => 2,
        });
        for (at, entry) in relevant {
            if self.following.contains(&(scope, at)) {
                continue;
            }
            let depth = self.following.len();
            self.following.extend((!matches!(entry.target, Target::Item(_))).then_some((scope, at)));
            let result = match &entry.target {
                Target::Item(item) if is_in(&self.item(*item), query.space_of(segments)) => {
                    self.descend(*item, &segments[1..], from, query)
                }
                Target::Item(_) => Err(Miss::NotFound),
                Target::Import(path) => self.walk(scope, &[path, &segments[1..]].concat(), query),
                Target::Glob(path) => self.in_glob(scope, path, segments, foreign, query),
            };
            self.following.truncate(depth);
            if !matches!(result, Err(Miss::NotFound)) {
                return result;
            }
        }
        Err(Miss::NotFound)
    }

    fn in_glob(
        &mut self,
        scope: ScopeId,
        source: &[Name],
        segments: &[Name],
        foreign: &mut Foreign,
        query: Query,
    ) -> Walk {
        let (unit, name) = (self.tree.scope(scope).unit, &*segments[0]);
        let source = self.glob_source(scope, source, query);
        match source?.res {
            Res::Item(id) => match self.item(id).kind {
                ItemKind::Mod(module) => self.in_scope(module, segments, Some(scope), foreign, query),
                _ => self
                    .variant(id, name)
                    .filter(|_| segments.len() == 1)
                    .map_or(Err(Miss::NotFound), |it| found(it, &[])),
            },
            Res::LibraryModule(module) if library_module_has(&module, name, query.space_of(segments)) => {
                self.real(unit, &[&module, segments].concat(), query)
            }
            Res::OuterModule(_) if self.tree.scope(scope).parent.is_none() => {
                foreign.at_site = true;
                Err(Miss::NotFound)
            }
            Res::OuterModule(module) => {
                foreign.globs.push(strings(&module));
                Err(Miss::NotFound)
            }
            _ => Err(Miss::NotFound),
        }
    }

    /// Remembers its answers, since the source of each glob may be looked for in all the others.
    fn glob_source(&mut self, scope: ScopeId, source: &[Name], query: Query) -> Walk {
        let key = (scope, source.to_vec());
        if let Some(known) = self.glob_sources.get(&key) {
            return Ok(known.clone());
        }
        let found = self.walk(scope, source, Query { space: Namespace::Type, is_glob: true, ..query })?;
        self.glob_sources.insert(key, found.clone());
        Ok(found)
    }

    fn variant(&self, id: ItemId, name: &str) -> Option<Res> {
        let item = self.item(id);
        let position =
            item.adt().filter(|adt| adt.is_enum)?.variants.iter().position(|variant| *variant.name == *name)?;
        Some(Res::Variant(id, position as u32))
    }

    fn descend(&mut self, item: ItemId, rest: &[Name], from: Option<ScopeId>, query: Query) -> Walk {
        match (&self.item(item).kind, rest) {
            (ItemKind::Mod(module), [_, ..]) => {
                let inside = from.filter(|from| self.tree.is_inside(Some(*from), *module));
                self.in_module(*module, rest, inside, query)
            }
            (_, [name, left @ ..]) if let Some(variant) = self.variant(item, name) => found(variant, left),
            _ => found(Res::Item(item), rest),
        }
    }

    /// A path that starts with the name of one of the crates that the library stands for.
    fn real(&mut self, unit: UnitId, segments: &[Name], query: Query) -> Walk {
        if segments.len() > 1 && &*segments[0] == "shader_runtime" && &*segments[1] == "math" {
            return self.outer(unit, &[], &[&["".into()], segments].concat(), query);
        }
        let in_core = matches!(&*segments[0], "core" | "std" | "alloc");
        for (at, name) in segments.iter().enumerate().skip(1) {
            let rest = &segments[at + 1..];
            let is_module_name = !is_capitalized(name) && (!rest.is_empty() || query.is_glob);
            if let Some(scalar) = Scalar::named(name).filter(|scalar| in_core != (*scalar == Scalar::F16)) {
                if query.is_glob {
                    break;
                }
                let rest = if rest.first().is_some_and(|next| &**next == "consts") { &rest[1..] } else { rest };
                return match rest {
                    [name] if is_capitalized(name) => found(Res::ScalarConstant(scalar, name.clone()), &[]),
                    _ => found(Res::Scalar(scalar), rest),
                };
            } else if let Some(advice) = ambient::advice(name) {
                return Err(Error::shader(query.span, advice).into());
            } else if !is_module_name {
                let parent = &*segments[at - 1];
                let fits = |module: &str| {
                    module.starts_with("core") == in_core
                        && (is_capitalized(name) && &**name != "Error" || !in_core || module.ends_with(parent))
                };
                let space = query.space_of(&segments[at..]);
                let Some((chunk, _)) = library::find(name, space, |chunk| chunk.module.is_some_and(fits)) else {
                    let path = strings(&segments[..=at]).join("::");
                    let message = format!("a shader can't use `{path}`; write a `#[shader]` item that does its work");
                    return Err(Error::shader(query.span, message).into());
                };
                let item = self.library_chunk(chunk)?;
                return self.descend(item, rest, None, query);
            }
        }
        if query.is_glob { found(Res::LibraryModule(segments.to_vec()), &[]) } else { Err(Miss::NotFound) }
    }

    pub fn guard(&mut self, unit: UnitId, guard: Guard, span: Span) {
        if unit == UnitId::OWN && span.unit == UnitId::OWN && !self.guards.iter().any(|(known, _)| *known == guard) {
            self.guards.push((guard, span));
        }
    }

    /// A path that leaves the unit.
    fn outer(&mut self, unit: UnitId, globs: &[Vec<String>], segments: &[Name], query: Query) -> Walk {
        let prefix = |len: usize| OuterPath { globs: globs.to_vec(), segments: strings(&segments[..len]) };
        let start = segments.iter().take_while(|segment| &***segment == "super").count();
        if query.guesses
            && let Some(result) = self.assume_library(unit, &segments[start..], |len| prefix(start + len), query)
        {
            return result;
        }
        let len = match segments.iter().position(|segment| is_capitalized(segment)) {
            None if query.is_glob => return found(Res::OuterModule(segments.to_vec()), &[]),
            position => position.map_or(segments.len(), |position| position + 1),
        };
        let (path, rest) = (prefix(len), &segments[len..]);
        let key = path.key();
        let own = self.found_links.iter().filter(|_| unit == UnitId::OWN);
        let mut links = self.unit(unit).into_iter().flat_map(|unit| &unit.links).chain(own);
        let target = names(&links.find(|link| link.key == key).ok_or(Miss::Outer(path))?.target);
        let root = self.load(*self.by_id.get(&*target[0]).ok_or(Miss::NotFound)?)?;
        self.descend(root, &[&target[1..], rest].concat(), None, query)
    }

    /// Takes a bare name for the library's if it usually is, and notes that the expansion must assert so.
    fn assume_library(
        &mut self,
        unit: UnitId,
        segments: &[Name],
        prefix: impl Fn(usize) -> OuterPath,
        query: Query,
    ) -> Option<Walk> {
        let (name, rest) = segments.split_first()?;
        if let Some(advice) = ambient::advice(name) {
            return Some(Err(Error::shader(query.span, advice).into()));
        }
        let constant = if &**name == "consts" { rest } else { segments };
        if let [constant] = constant
            && query.space == Namespace::Value
            && ambient::is_float_constant(constant)
        {
            let text = self.unit(unit).map_or("", |unit| &unit.text);
            let has = |words: [&str; 2]| words.iter().any(|word| text.contains(word));
            let float = if has(["f64", "DVec"]) && !has(["f32", " Vec"]) { Scalar::F64 } else { Scalar::F32 };
            let real = format!("::core::{float}::consts::{constant}");
            self.guard(unit, Guard::Equal { path: prefix(segments.len()), real }, query.span);
            return Some(found(Res::ScalarConstant(float, constant.clone()), &[]));
        }
        let real = ambient::real_path(name, query.space_of(segments), rest.is_empty() && !query.is_glob)?;
        // `core` has two enums of this name, and the library has one for both.
        let guarded = match (&**name, rest.first().map(|next| &**next)) {
            ("Ordering", None) => None,
            ("Ordering", Some("Less" | "Equal" | "Greater")) => Some("core::cmp::Ordering"),
            ("Ordering", _) => Some("core::sync::atomic::Ordering"),
            _ => Some(&*real),
        };
        if let Some(real) = guarded {
            let krate =
                if real.starts_with("core") || real.starts_with("shader_runtime") { "" } else { "::shader_runtime" };
            self.guard(unit, Guard::Same { path: prefix(1), real: format!("{krate}::{real}") }, query.span);
        }
        Some(self.real(unit, &[&names(&real), rest].concat(), query))
    }

    /// What a path means as a type, without asserting anything.
    pub(super) fn peek(&mut self, scope: ScopeId, path: &[Name], guesses: bool) -> Walk {
        self.walk(scope, path, Query { space: Namespace::Type, is_glob: false, guesses, span: Span::LIBRARY })
    }
}

fn is_in(item: &Item, space: Namespace) -> bool {
    match &item.kind {
        ItemKind::Fn(_) | ItemKind::Const(_) => space == Namespace::Value,
        ItemKind::Adt(adt) if !adt.is_enum && adt.variants[0].style != Style::Named => true,
        _ => space == Namespace::Type,
    }
}

/// Whether a glob of one of the library's modules brings in a name.
fn library_module_has(module: &[Name], name: &str, space: Namespace) -> bool {
    let last = module.last().map_or("", |last| last);
    match &*module[0] {
        _ if last == "consts" => ambient::is_float_constant(name),
        "core" | "std" => {
            library::find(name, space, |chunk| chunk.module.is_some_and(|it| it.ends_with(last))).is_some()
        }
        _ if name == "f16" => matches!(last, "prelude" | "half"),
        root => {
            let in_glam = root == "glam" || last == "glam";
            let fits = |real: &str| match last {
                "prelude" => !real.starts_with("core") && !real.ends_with("dimension"),
                _ => {
                    if in_glam {
                        real == "glam"
                    } else {
                        real.ends_with(last)
                    }
                }
            };
            library::find(name, space, |chunk| chunk.module.is_some_and(fits)).is_some()
        }
    }
}
