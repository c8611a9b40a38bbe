//! What a path names.

use std::rc::Rc;

use shader_ir::Scalar;

use super::{Program, library};
use crate::diagnostic::{Error, Result, Span};
use crate::lang::{Dialect, LangItem};
use crate::map::{self, ItemRef, SimplePath, Unseen};
use crate::parse::ast::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Res {
    Item(ItemId),
    Variant(ItemId, u32),
    Scalar(Scalar),
    /// A constant of a module such as `core::f32::consts`, by its real name.
    ScalarConstant(Scalar, Name),
    /// One of the library's built-in type names.
    Builtin(BuiltinType),
    Unseen(Unseen),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuiltinType {
    Vector,
    Unsigned,
    Signed,
    Bytes,
}

/// What the start of a path names. Types are needed for the segments that are left.
#[derive(Clone, Debug)]
pub struct Found {
    pub res: Res,
    pub left: usize,
}

impl Program {
    /// Resolves a path that doesn't start with a type.
    pub fn resolve(&mut self, path: &Path, space: Namespace) -> Result<Found> {
        let segments: Vec<_> = path.segments.iter().map(|segment| segment.name.clone()).collect();
        let shown = segments.join("::");
        let missing = || Error::rust(path.span, format!("a shader can't find `{shown}`"));
        let (Some(scope), &Base::Name(root)) = (path.scope, &path.base) else {
            return self.in_library(&segments, space)?.ok_or_else(missing);
        };
        let simple = SimplePath { root, segments };
        let (res, left) = match self.map.resolve(scope, &simple, space) {
            Some(found) => found,
            None if let Some(reason) = self.map.blind_spot_along(scope, simple) => {
                return Err(Error::rust(path.span, Unseen { path: shown.into(), reason: Some(reason) }.message()));
            }
            None => return Err(missing()),
        };
        let res = match res {
            map::Res::Item(item) => Res::Item(self.parsed(item)?),
            map::Res::Variant(item, index) => Res::Variant(self.parsed(item)?, index),
            map::Res::Scalar(scalar) => Res::Scalar(scalar),
            map::Res::ScalarConstant(scalar, name) => Res::ScalarConstant(scalar, name),
            map::Res::Unseen(unseen) => Res::Unseen(unseen),
            map::Res::Ambiguous(_) => {
                let message = format!("globs import several items that `{shown}` may mean; `use` one by its path");
                return Err(Error::shader(path.span, message));
            }
            _ => return Err(missing()),
        };
        Ok(Found { res, left })
    }

    /// Whether globs bring several types that a path may mean.
    pub fn is_ambiguous(&mut self, path: &Path) -> bool {
        let (Some(scope), &Base::Name(root)) = (path.scope, &path.base) else { return false };
        let segments = path.segments.iter().map(|segment| segment.name.clone()).collect();
        let found = self.map.resolve(scope, &SimplePath { root, segments }, Namespace::Type);
        matches!(found, Some((map::Res::Ambiguous(_), _)))
    }

    /// A path written in the library, whose items share one namespace.
    fn in_library(&mut self, segments: &[Name], space: Namespace) -> Result<Option<Found>> {
        let [first, rest @ ..] = segments else { return Ok(None) };
        let found = |res, left: &[Name]| Ok(Some(Found { res, left: left.len() }));
        match &**first {
            name if let Some(scalar) = Scalar::named(name) => found(Res::Scalar(scalar), rest),
            "Vector" => found(Res::Builtin(BuiltinType::Vector), rest),
            "Unsigned" => found(Res::Builtin(BuiltinType::Unsigned), rest),
            "Signed" => found(Res::Builtin(BuiltinType::Signed), rest),
            "Bytes" => found(Res::Builtin(BuiltinType::Bytes), rest),
            "Some" | "None" => self.in_library(&["Option".into(), first.clone()], space),
            "Ok" | "Err" => self.in_library(&["Result".into(), first.clone()], space),
            "array" | "mem" if !rest.is_empty() => self.in_library(rest, space),
            name => {
                let space = if rest.is_empty() { space } else { Namespace::Type };
                let Some(chunk) = library::find(name, space, |_| true) else { return Ok(None) };
                let id = self.parsed(ItemRef::Library(chunk))?;
                let item = self.item(id);
                let variants = item.adt().filter(|adt| adt.is_enum).map_or(&[][..], |adt| &adt.variants);
                match variants.iter().position(|variant| Some(&variant.name) == rest.first()) {
                    Some(index) => found(Res::Variant(id, index as u32), &rest[1..]),
                    None => found(Res::Item(id), rest),
                }
            }
        }
    }

    /// The trait that a bound or an `impl` names.
    pub fn resolve_trait(&mut self, path: &Path) -> Result<ItemId> {
        match self.resolve(path, Namespace::Type)?.res {
            // rustc checks how often a closure is called, so one trait serves for all three.
            Res::Item(id) if matches!(self.lang(id), Some(LangItem::FnMut | LangItem::FnOnce)) => {
                self.lang_item(LangItem::Fn)
            }
            Res::Item(id) if matches!(self.item(id).kind, ItemKind::Trait) => Ok(id),
            Res::Unseen(unseen) => Ok(self.unseen_trait(unseen.path)),
            _ => Err(Error::rust(path.span, "expected a trait")),
        }
    }

    /// A trait without members, named by its whole path.
    fn unseen_trait(&mut self, name: Name) -> ItemId {
        *self.unseen_traits.entry(name.clone()).or_insert_with(|| {
            self.items.push(Rc::new(Item {
                lang: LangItem::named(&name),
                name,
                span: Span::LIBRARY,
                parent: None,
                generics: vec![Generic::new("Self".into(), true).into()],
                bounds: Vec::new(),
                scope: None,
                def: None,
                is_marked: false,
                dialect: Dialect::Library,
                kind: ItemKind::Trait,
            }));
            ItemId(self.items.len() as u32 - 1)
        })
    }

    pub fn is_unseen_trait(&self, id: ItemId) -> bool {
        self.unseen_traits.get(&self.item(id).name) == Some(&id)
    }
}
