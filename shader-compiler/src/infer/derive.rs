//! Writes the `impl`s that `#[derive]` stands for, and those of tuples, as library code.

use shader_ir::Scalar;

use super::Infer;
use super::ty::*;
use crate::diagnostic::Result;
use crate::lang::LangItem;
use crate::parse::ast::{Item, ItemId};

/// How to build or match one variant, given the text of each field.
struct Shape {
    open: String,
    labels: Vec<String>,
    close: &'static str,
    is_default: bool,
}

impl Shape {
    fn with(&self, field: impl Fn(usize) -> String) -> String {
        let fields = self.labels.iter().enumerate().map(|(index, label)| format!("{label}{}, ", field(index)));
        format!("{}{}{}", self.open, fields.collect::<String>(), self.close)
    }

    fn pair(&self) -> String {
        format!("({}, {})", self.with(|index| format!("a{index}")), self.with(|index| format!("b{index}")))
    }

    fn each(&self, text: impl Fn(usize) -> String) -> String {
        (0..self.labels.len()).map(text).collect()
    }
}

impl Infer<'_> {
    /// The `impl` of a derivable trait for a struct, an enum or a tuple, with its header.
    pub(super) fn derived_impl(&mut self, trait_: ItemId, ty: &Ty) -> Result<Option<(ItemId, Args)>> {
        let Ty::App(head, args) = self.table.shallow(ty).clone() else { return Ok(None) };
        let lang = self.session.program.lang(trait_).expect("a derivable trait is a lang item");
        let name = lang.name();
        let key = (trait_, head, args.len());
        if !self.session.items.derived.contains_key(&key) {
            let names: Vec<_> = (0..args.len()).map(|index| format!("T{index},")).collect();
            let generics = names.concat();
            let (subject, self_ty, shapes) = match head {
                Head::Tuple => {
                    let labels = vec![String::new(); args.len()];
                    (
                        trait_,
                        format!("({generics})"),
                        vec![Shape { open: "(".into(), labels, close: ")", is_default: true }],
                    )
                }
                Head::Adt(id) if let Some(shapes) = shapes(&self.session.program.item(id), name) => {
                    (id, "Subject".to_owned(), shapes)
                }
                Head::Closure(..) | Head::Fn(_) | Head::Constructor(..) | Head::FnPointer(_)
                    if lang == LangItem::Clone =>
                {
                    (trait_, String::new(), Vec::new())
                }
                _ => return Ok(None),
            };
            // std's derive copies a type that also derives `Copy` and has no generics, whatever its fields do.
            let is_copied =
                lang == LangItem::Clone && args.is_empty() && derives(&self.session.program.item(subject), "Copy");
            let method = match self_ty.is_empty() || is_copied {
                true => "fn clone(&self) -> Self { *self }".to_owned(),
                false => method(lang, &shapes, self.session.program.item(subject).adt().and_then(|it| it.repr.tag)),
            };
            let header = match self_ty.is_empty() {
                true => "impl<T> Clone for T".to_owned(),
                false => format!("impl<{generics}> {name} for {self_ty}"),
            };
            let id = self.session.program.written_impl(&header, &method, subject)?;
            self.session.items.derived.insert(key, id);
        }
        let id = self.session.items.derived[&key];
        Ok(Some((id, self.session.header(id)?.1)))
    }
}

fn derives(item: &Item, trait_: &str) -> bool {
    item.adt().is_some_and(|adt| adt.derives.iter().any(|derive| &**derive == trait_))
}

fn shapes(item: &Item, trait_: &str) -> Option<Vec<Shape>> {
    let adt = item.adt().filter(|_| derives(item, trait_))?;
    let escaped =
        |name: &str| if name.starts_with(|it: char| it.is_ascii_digit()) { name.into() } else { format!("r#{name}") };
    let shapes = adt.variants.iter().map(|variant| Shape {
        open: if adt.is_enum { format!("Self::{} {{", escaped(&variant.name)) } else { "Self {".into() },
        labels: variant.fields.iter().map(|field| escaped(&field.name) + ": ").collect(),
        close: "}",
        is_default: variant.is_default || !adt.is_enum,
    });
    Some(shapes.collect())
}

/// The discriminant has the type of the enum's `repr`.
fn hash(shapes: &[Shape], tag: Option<Scalar>) -> String {
    let tag = tag.unwrap_or(Scalar::Isize);
    let fields = |i| format!("Hash::hash(a{i}, state);");
    let first =
        if shapes.len() > 1 { format!("Hash::hash(&tag_of::<Self, {tag}>(self), state);") } else { String::new() };
    let arms: String =
        shapes.iter().map(|it| format!("{} => {{ {} }}", it.with(|i| format!("a{i}")), it.each(fields))).collect();
    format!("fn hash<H: Hasher>(&self, state: &mut H) {{ {first} match self {{ {arms} }} }}")
}

fn method(trait_: LangItem, shapes: &[Shape], tag: Option<Scalar>) -> String {
    // Variants without fields are told apart by their discriminants alone.
    let arms = |body: &dyn Fn(&Shape) -> String, rest: &str| {
        let with_fields = shapes.iter().filter(|shape| !shape.labels.is_empty());
        let arms: String = with_fields.map(|shape| format!("{} => {{ {} }}", shape.pair(), body(shape))).collect();
        format!("match (self, other) {{ {arms} _ => {rest} }}")
    };
    let (own, other) = ("discriminant_of(self)", "discriminant_of(other)");
    let ordered = |call: &str, equal: &str| {
        let step = |i| format!("let order = {call}(a{i}, b{i}); if !matches!(order, {equal}) {{ return order; }}");
        arms(&|shape| shape.each(step) + equal, &format!("{call}(&{own}, &{other})"))
    };
    match trait_ {
        LangItem::Clone => {
            let arm = |it: &Shape| {
                format!("{} => {},", it.with(|i| format!("a{i}")), it.with(|i| format!("Clone::clone(a{i})")))
            };
            format!("fn clone(&self) -> Self {{ match self {{ {} }} }}", shapes.iter().map(arm).collect::<String>())
        }
        LangItem::Default => {
            let value =
                shapes.iter().find(|shape| shape.is_default).map(|shape| shape.with(|_| "Default::default()".into()));
            format!("fn default() -> Self {{ {} }}", value.unwrap_or_default())
        }
        LangItem::PartialEq => {
            let body =
                arms(&|shape| shape.each(|i| format!("*a{i} == *b{i} && ")) + "true", &format!("{own} == {other}"));
            format!("fn eq(&self, other: &Self) -> bool {{ {body} }}")
        }
        LangItem::PartialOrd => {
            let body = ordered("PartialOrd::partial_cmp", "Some(Ordering::Equal)");
            format!("fn partial_cmp(&self, other: &Self) -> Option<Ordering> {{ {body} }}")
        }
        LangItem::Ord => {
            format!("fn cmp(&self, other: &Self) -> Ordering {{ {} }}", ordered("Ord::cmp", "Ordering::Equal"))
        }
        LangItem::Hash => hash(shapes, tag),
        other => unreachable!("{other:?} can't be derived"),
    }
}
