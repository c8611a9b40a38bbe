//! What the host's code assumes of an entry point. A running program can take another version of the shader only if
//! that is the same.

use rustc_hash::FxHashSet;

use super::signature::Signature;
use crate::diagnostic::Result;
use crate::infer::ty::{Head, Ty};
use crate::map::{Attribute, leaves_of};
use crate::{Term, hash};

impl Signature<'_, '_> {
    /// The options and the header as they are written, the types that cross to the host or to another stage, and their
    /// layouts. A change shows first in the term that explains it best. The signature must have been read.
    pub fn contract(&mut self) -> Result<Vec<Term>> {
        let root = self.root;
        let item = self.cx.session.program.item(root);
        let def = self.cx.session.program.map.def(item.def.expect("an entry point is on the map"));
        let options = def.attribute("shader").map_or(&[][..], Attribute::arguments);
        // rustfmt adds a comma when it breaks a line.
        let words =
            |tokens| hash(Vec::from_iter(leaves_of(tokens, &[]).into_iter().map(|it| it.0).filter(|it| &**it != ",")));
        let mut terms = vec![
            term("its signature", words(&def.tokens[..def.tokens.len() - 1])),
            term("its list of options", words(options)),
            term("its workgroup's size", hash((self.options.workgroup_size, self.options.subgroup_size))),
        ];

        let params = &item.function().expect("the signature has been read").params;
        let is_private = |index: usize| {
            params.get(index).is_some_and(|param| param.attributes.iter().any(|it| &*it.name == "workgroup"))
        };
        let seen = &mut FxHashSet::default();
        for (_, ty) in self.cx.session.signature(root)?.iter().enumerate().filter(|(index, _)| !is_private(*index)) {
            let ty = self.cx.simplified(ty.subst(&self.options.args), root, item.span)?;
            terms.push(term("a type in its signature", hash(self.cx.session.show(&ty))));
            self.add_definitions(&ty, seen, &mut terms)?;
        }
        for param in self.interface.params.iter().filter(|param| param.kind.has_argument()) {
            let layout = hash((param.kind, param.portion, format!("{:?}", param.layout)));
            terms.push(term(&format!("the layout of `{}`", param.name), layout));
        }
        Ok(terms)
    }

    /// Adds the variants and the fields of each of the user's types that is in this one.
    fn add_definitions(&mut self, ty: &Ty, seen: &mut FxHashSet<Ty>, terms: &mut Vec<Term>) -> Result<()> {
        if !seen.insert(ty.clone()) {
            return Ok(());
        }
        let mut inner = ty.args().to_vec();
        if let Some(Head::Adt(id)) = ty.head()
            && let item = self.cx.session.program.item(id)
            && !item.is_library()
        {
            let is_enum = item.adt().is_some_and(|adt| adt.is_enum);
            let discriminants = is_enum.then(|| self.cx.session.discriminants(id)).transpose()?;
            let mut variants = Vec::new();
            for (number, variant) in (0..).zip(item.variants()) {
                let types = self.cx.fields(ty, number, item.span)?;
                let fields =
                    variant.fields.iter().zip(&types).map(|(field, ty)| (&field.name, self.cx.session.show(ty)));
                variants.push((&variant.name, Vec::from_iter(fields)));
                inner.extend(types);
            }
            terms.push(term(&format!("the type `{}`", item.name), hash((discriminants, variants))));
        }
        inner.iter().try_for_each(|ty| self.add_definitions(ty, seen, terms))
    }
}

fn term(subject: &str, hash: u64) -> Term {
    Term { subject: subject.into(), hash }
}
