//! Which variable or label a name means.
//!
//! A name that a macro wrote sees only what the same call declared, and what was in scope where the macro was defined.

use super::*;
use crate::diagnostic::Context;
use crate::expand::MacroId;
use crate::source::Expansion;

/// Something in a body that a name meets on its way out.
pub(super) enum Visible {
    Local(Name, Context, LocalId),
    /// A `macro_rules!`. From here outwards, the names that it wrote count as written here.
    Macro(MacroId),
    /// A block with items, which hide the variables outside it.
    Items(ScopeId),
}

pub(super) struct Label {
    id: LabelId,
    name: Option<(Name, Context)>,
    kind: LabelKind,
    /// How much was visible where it starts.
    height: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LabelKind {
    Loop,
    Block,
    Body,
}

impl Parser<'_> {
    /// A variable that no name leads to.
    pub(super) fn hidden_local(&mut self) -> LocalId {
        self.body.locals.push(Local { name: "_".into(), mutability: Mutability::Mutable });
        LocalId(self.body.locals.len() as u32 - 1)
    }

    pub(super) fn declare_local(&mut self, name: Name, span: Span, mutability: Mutability) -> LocalId {
        let id = LocalId(self.body.locals.len() as u32);
        self.body.locals.push(Local { name: name.clone(), mutability });
        self.body.visible.push(Visible::Local(name, span.context, id));
        id
    }

    /// The variable that a name means.
    pub(super) fn local(&mut self, name: &Name, span: Span) -> Option<LocalId> {
        let mut context = span.context;
        let mut blocks = Vec::new();
        let local = self.body.visible.iter().rev().find_map(|visible| {
            match visible {
                Visible::Local(known, own, id) if known == name && *own == context => return Some(*id),
                Visible::Items(block) => blocks.push(*block),
                _ => context = self.outside(visible, context),
            }
            None
        })?;
        blocks.into_iter().all(|block| self.map.in_module(block, name, Namespace::Value).is_none()).then_some(local)
    }

    /// The variable of this name that has been declared since so much was visible.
    pub(super) fn local_since(&self, height: usize, name: &Name, span: Span) -> Option<LocalId> {
        self.body.visible[height..].iter().find_map(|visible| match visible {
            Visible::Local(known, context, id) if known == name && *context == span.context => Some(*id),
            _ => None,
        })
    }

    /// The context that a name has once it has passed something.
    fn outside(&self, passed: &Visible, context: Context) -> Context {
        match (passed, self.map.sources.expansion(context)) {
            (Visible::Macro(id), Some(Expansion::Rules { definition, inner, .. })) if *id == definition => inner,
            _ => context,
        }
    }

    /// Runs `parse`, after which the variables that it declared are out of scope.
    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let visible = self.body.visible.len();
        let parsed = parse(self);
        self.body.visible.truncate(visible);
        parsed
    }

    pub(super) fn labelled<T>(
        &mut self,
        name: Option<&syn::Label>,
        kind: LabelKind,
        parse: impl FnOnce(&mut Self, LabelId) -> T,
    ) -> T {
        let id = LabelId(self.body.label_count);
        self.body.label_count += 1;
        let name = name.map(|label| self.label_name(&label.name));
        self.body.labels.push(Label { id, name, kind, height: self.body.visible.len() });
        let parsed = parse(self, id);
        self.body.labels.pop();
        parsed
    }

    fn label_name(&self, name: &syn::Lifetime) -> (Name, Context) {
        (name_of(&name.ident), self.span(name.ident.span()).context)
    }

    /// The label of that name, or else the innermost of that kind.
    pub(super) fn label(
        &self,
        name: Option<&syn::Lifetime>,
        kind: LabelKind,
        span: proc_macro2::Span,
    ) -> Result<LabelId> {
        let name = name.map(|name| self.label_name(name));
        let is_it = |label: &Label| match &name {
            Some((name, context)) => {
                let passed = self.body.visible[label.height..].iter().rev();
                label.name == Some((name.clone(), passed.fold(*context, |context, it| self.outside(it, context))))
            }
            None => label.kind == kind,
        };
        let found = self.body.labels.iter().rev().find(|label| is_it(label) || label.kind == LabelKind::Body);
        let found = found.filter(|label| is_it(label));
        found.map(|label| label.id).ok_or_else(|| Error::rust(self.span(span), "there is no such loop or label"))
    }
}
