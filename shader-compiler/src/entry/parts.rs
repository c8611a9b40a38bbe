//! Parameters that have no layout which a device could read, and so are passed part by part: `usize`, tuples, `Option`,
//! ranges, and structs of these and of slices.
//!
//! `view: Matrix`, for `struct Matrix<'a> { data: &'a [f32], shape: [usize; 2] }`, becomes a storage buffer `view.data`
//! and the `u32`s `view.shape[0]` and `view.shape[1]`. The runtime's trait `Passes` gives the same parts in the same order.

use shader_abi::ParamKind;
use shader_ir::Scalar;
use shader_ir::interface::Param;

use super::signature::Signature;
use crate::Lends;
use crate::diagnostic::{Error, Result, Span};
use crate::infer::ty::{Head, Ty};
use crate::lang::LangItem;
use crate::parse::ast::Mutability;
use crate::specialize::Argument;

/// The most `usize`s in one array.
const MAX_SIZES: u32 = 256;

/// What follows the parameter's name in a part's own, and the part's type.
type NamedPart = (String, Ty);

impl Signature<'_, '_> {
    /// What its parts borrow, if a parameter of this type is taken apart.
    pub(super) fn lends(&mut self, ty: &Ty, span: Span) -> Result<Option<Lends>> {
        if ty.scalar().is_some_and(Scalar::is_size) {
            return Ok(Some(Lends::Nothing));
        }
        let Some((parts, is_always_apart)) = self.named_parts(ty, span)? else { return Ok(None) };
        let mut most = is_always_apart.then_some(Lends::Nothing);
        for (_, part) in parts {
            most = most.max(match part.head() {
                Some(Head::Ref(Mutability::Mutable)) => Some(Lends::Exclusive),
                Some(Head::Ref(Mutability::Shared)) => Some(Lends::Shared),
                _ => self.lends(&part, span)?,
            });
        }
        Ok(most)
    }

    /// The parts of a type that may be taken apart, and whether the type lacks a layout whatever they are.
    fn named_parts(&mut self, ty: &Ty, span: Span) -> Result<Option<(Vec<NamedPart>, bool)>> {
        Ok(match (ty.head(), ty.args()) {
            (Some(Head::Tuple), parts) => Some((
                parts.iter().enumerate().map(|(index, part)| (format!(".{index}"), part.clone())).collect(),
                true,
            )),
            (Some(Head::Array), [element, _]) if element.scalar().is_some_and(Scalar::is_size) => {
                let message = format!("this has more than {MAX_SIZES} `usize`s; pass `u32`s, which are copied whole");
                let len = ty.length().filter(|len| *len <= MAX_SIZES).ok_or_else(|| Error::shader(span, message))?;
                Some(((0..len).map(|index| (format!("[{index}]"), element.clone())).collect(), true))
            }
            (Some(Head::Adt(_)), [payload]) if self.cx.session.lang_of(ty) == Some(LangItem::Option) => {
                Some((vec![(".is_some".into(), Ty::Scalar(Scalar::U32)), (String::new(), payload.clone())], true))
            }
            (Some(Head::Adt(id)), _) if self.cx.as_enum(ty).is_none() => {
                let item = self.cx.session.program.item(id);
                let is_range = self.cx.session.program.real_module(id) == Some("core::ops");
                if item.is_library() && !is_range {
                    return Ok(None);
                }
                // This refuses a struct that contains itself.
                self.cx.type_in_memory(ty, span)?;
                let names = item.variants()[0].fields.iter().map(|field| format!(".{}", field.name));
                Some((names.zip(self.cx.fields(ty, 0, span)?).collect(), is_range))
            }
            _ => None,
        })
    }

    /// Adds a parameter to the interface for each part of a type for which [`Self::lends`] has an answer.
    pub(super) fn parts(&mut self, name: &str, ty: &Ty, span: Span) -> Result<Argument> {
        if let Some(size) = ty.scalar() {
            return Ok(Argument::Size(size, Box::new(self.part(name, &Ty::Scalar(size.machine()), span)?)));
        }
        let (parts, _) = self.named_parts(ty, span)?.ok_or_else(|| Error::bug(span, "this type has no parts"))?;
        if self.cx.session.lang_of(ty) == Some(LangItem::Option)
            && self.lends(&parts[1].1, span)? > Some(Lends::Nothing)
        {
            let message =
                "an `Option` that is passed holds a value, or one slice; make each slice an `Option` of its own";
            return Err(Error::shader(span, message));
        }
        let part = |(suffix, ty): &(String, Ty)| self.part(&format!("{name}{suffix}"), ty, span);
        parts.iter().map(part).collect::<Result<_>>().map(Argument::Parts)
    }

    fn part(&mut self, name: &str, ty: &Ty, span: Span) -> Result<Argument> {
        if self.lends(ty, span)?.is_some() {
            return self.parts(name, ty, span);
        }
        let mut param = Param::new(name.into(), span);
        let argument = self.resource(ty, &mut param)?;
        if let Argument::Textures(..) = argument {
            return Err(Error::shader(span, "a slice of textures can't be a part of a value; make it a parameter"));
        }
        if !matches!((&argument, param.kind), (Argument::Slice(_), _) | (_, ParamKind::Value)) {
            let message = format!(
                "only values and slices can be inside a parameter, and `{name}` is a `{}`; make it a parameter of its own",
                self.cx.session.show(ty)
            );
            return Err(Error::shader(span, message));
        }
        self.interface.params.push(param);
        Ok(argument)
    }
}
