//! Traits that have nothing to call, such as `Copy` and `Eq`. They matter where a bound chooses between candidates.

use shader_ir::Scalar;

use super::Infer;
use super::select::Selection;
use super::table::Unknown;
use super::ty::*;
use crate::diagnostic::{Error, Result, Span};
use crate::lang::LangItem as Lang;
use crate::parse::ast::{Item, ItemId, Mutability};

/// The derives that implement nothing but the trait of their own name.
const PLAIN_DERIVES: &str = "Clone Copy Debug Default DeviceCopy Eq Hash Ord PartialEq PartialOrd Pod Zeroable \
    Serialize Deserialize";

pub(super) fn is_plain_derive(name: &str) -> bool {
    PLAIN_DERIVES.split(' ').any(|plain| plain == name)
}

/// How bounds are taken of which we can't tell whether they hold.
#[derive(Default)]
pub(super) struct Doubts {
    pub fail: bool,
    /// The last such bound that was met.
    pub last: Option<(ItemId, Ty)>,
    /// Why the header or a bound of an `impl` that may matter can't be read. A search takes that for a bound which fails, so it
    /// is kept until the body is done.
    pub unreadable: Option<Box<Error>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Holds,
    Fails,
    /// More must be known of the type.
    Open,
    Doubtful,
}

impl From<bool> for Verdict {
    fn from(holds: bool) -> Self {
        if holds { Self::Holds } else { Self::Fails }
    }
}

impl Infer<'_> {
    /// `None` if more must be known of the type.
    pub(super) fn marker_holds(&mut self, trait_: ItemId, ty: &Ty, span: Span) -> Result<Option<bool>> {
        Ok(match self.verdict(trait_, ty, span)? {
            Verdict::Open => None,
            Verdict::Doubtful => {
                self.doubts.last = Some((trait_, self.table.resolve(ty)));
                Some(!self.doubts.fail)
            }
            verdict => Some(verdict == Verdict::Holds),
        })
    }

    fn verdict(&mut self, trait_: ItemId, ty: &Ty, span: Span) -> Result<Verdict> {
        let ty = self.table.resolve(ty);
        let scalar = match self.table.unknown(&ty) {
            Some(Unknown::Any) => return Ok(Verdict::Open),
            Some(Unknown::Int) => Some(Scalar::I32),
            Some(Unknown::Float) => Some(Scalar::F64),
            None => ty.scalar(),
        };
        let assumed = Predicate::Implements(trait_, [ty.clone()].into());
        if self.assumptions(&ty, span)?.contains(&assumed) {
            return Ok(Verdict::Holds);
        }
        let Some(lang) = self.session.program.lang(trait_) else { return Ok(Verdict::Doubtful) };
        let is_structural = matches!(lang, Lang::Copy | Lang::Eq | Lang::Debug);
        let is_known = is_structural
            || matches!(lang, Lang::Display | Lang::Error | Lang::Binary | Lang::LowerHex | Lang::UpperHex);
        Ok(match (lang, ty.head()) {
            (Lang::Sized, _) => self.is_sized(&ty).into(),
            (Lang::Send | Lang::Sync | Lang::Unpin, _) if scalar.is_some() => Verdict::Holds,
            (_, None | Some(Head::Projection(_) | Head::Opaque(..))) if is_known && scalar.is_none() => Verdict::Fails,
            _ if !is_known => Verdict::Doubtful,
            (_, None) if let Some(scalar) = scalar => of_scalar(lang, scalar).into(),
            (Lang::Copy, Some(Head::Ref(mutability))) => (mutability == Mutability::Shared).into(),
            (Lang::Copy, Some(Head::Slice | Head::Dyn(_))) => Verdict::Fails,
            (_, Some(Head::Ref(_))) => self.verdict(trait_, &ty.args()[0], span)?,
            (Lang::Display, Some(Head::Vector)) => Verdict::Holds,
            (_, Some(Head::Array | Head::Slice | Head::Vector | Head::Tuple)) if !is_structural => Verdict::Fails,
            (_, Some(Head::Array | Head::Slice | Head::Vector | Head::Tuple)) => {
                self.of_arguments(trait_, &ty, span)?
            }
            (_, Some(Head::Adt(id))) => self.of_adt(trait_, &self.session.program.item(id), &ty, span)?,
            (Lang::Copy, Some(Head::Fn(_) | Head::Constructor(..) | Head::FnPointer(_))) => Verdict::Holds,
            _ => Verdict::Doubtful,
        })
    }

    pub(super) fn is_sized(&self, ty: &Ty) -> bool {
        match self.table.shallow(ty) {
            Ty::Param(index) => {
                !self.session.program.item(self.owner).generics.get(*index as usize).is_some_and(|it| it.may_be_unsized)
                    || self.environment.iter().any(|bound| self.says_sized(bound, *index))
            }
            ty => !ty.is_unsized() && ty.scalar() != Some(Scalar::Str),
        }
    }

    /// The library's traits leave `Sized` out, so those that need it are named here.
    fn says_sized(&self, bound: &Predicate, param: u32) -> bool {
        let Predicate::Implements(trait_, args) = bound else { return false };
        let lang = self.session.program.lang(*trait_);
        args[0] == Ty::Param(param)
            && matches!(lang, Some(Lang::Sized | Lang::Clone | Lang::Default | Lang::From | Lang::Into))
    }

    /// Whether the trait holds for all of a type's arguments.
    fn of_arguments(&mut self, trait_: ItemId, ty: &Ty, span: Span) -> Result<Verdict> {
        let types = ty.args().iter().filter(|arg| !matches!(arg, Ty::Number(_)));
        let verdicts = types.map(|arg| self.verdict(trait_, arg, span)).collect::<Result<Vec<_>>>()?;
        let worst = [Verdict::Fails, Verdict::Open, Verdict::Doubtful].into_iter().find(|it| verdicts.contains(it));
        Ok(worst.unwrap_or(Verdict::Holds))
    }

    fn of_adt(&mut self, trait_: ItemId, item: &Item, ty: &Ty, span: Span) -> Result<Verdict> {
        let name = self.session.program.item(trait_).name.clone();
        let derives = item.adt().map_or(&[][..], |it| &it.derives);
        if item.is_library() {
            return match (item.lang, self.session.program.lang(trait_)) {
                (Some(Lang::Option | Lang::Result), Some(Lang::Copy | Lang::Eq | Lang::Debug)) => {
                    self.of_arguments(trait_, ty, span)
                }
                (Some(Lang::Option | Lang::Result), _) => Ok(Verdict::Fails),
                _ => Ok(Verdict::Doubtful),
            };
        }
        if derives.contains(&name) {
            return self.of_arguments(trait_, ty, span);
        }
        let args: Args = [ty.clone()].into();
        let by_impl = self.probe(|this| {
            let selection = this.select_impl(trait_, super::Role::Marker, &args, span)?;
            Ok::<_, Box<_>>(!matches!(selection, Selection::No) && this.solve().is_ok())
        })?;
        Ok(if by_impl || derives.iter().all(|it| is_plain_derive(it)) { by_impl.into() } else { Verdict::Doubtful })
    }
}

fn of_scalar(trait_: Lang, scalar: Scalar) -> bool {
    match trait_ {
        Lang::Copy => scalar != Scalar::Str,
        Lang::Debug | Lang::Display => true,
        Lang::Eq => !scalar.is_float(),
        Lang::Error => false,
        _ => scalar.is_int() || scalar == Scalar::F16,
    }
}
