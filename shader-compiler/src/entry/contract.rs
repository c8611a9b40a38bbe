//! What the host's code assumes of an entry point. A running program can take another version of the shader only if
//! that is the same.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashSet;

use super::signature::Signature;
use crate::diagnostic::Result;
use crate::infer::ty::{Head, Ty};
use crate::map::{Attribute, leaves_of};

impl Signature<'_, '_> {
    /// A hash of the options and the header as they are written, of the types that cross to the host or to another
    /// stage, and of their layouts. The signature must have been read.
    pub fn contract(&mut self) -> Result<u64> {
        let (root, mut hasher) = (self.root, DefaultHasher::new());
        let item = self.cx.session.program.item(root);
        let def = self.cx.session.program.map.def(item.def.expect("an entry point is on the map"));
        let options = def.attribute("shader").map_or(&[][..], Attribute::arguments);
        // rustfmt adds a comma when it breaks a line.
        let leaves = leaves_of(options, &def.tokens[..def.tokens.len() - 1]);
        leaves.iter().filter(|(text, _)| &**text != ",").for_each(|(text, _)| text.hash(&mut hasher));
        (self.options.workgroup_size, self.options.subgroup_size).hash(&mut hasher);
        for param in self.interface.params.iter().filter(|param| param.kind.has_argument()) {
            (param.kind, param.portion, format!("{:?}", param.layout)).hash(&mut hasher);
        }

        let params = &item.function().expect("the signature has been read").params;
        let is_private = |index: usize| {
            params.get(index).is_some_and(|param| param.attributes.iter().any(|it| &*it.name == "workgroup"))
        };
        let seen = &mut FxHashSet::default();
        for (_, ty) in self.cx.session.signature(root)?.iter().enumerate().filter(|(index, _)| !is_private(*index)) {
            let ty = self.cx.simplified(ty.subst(&self.options.args), root, item.span)?;
            self.hash_type(&ty, seen, &mut hasher)?;
        }
        Ok(hasher.finish())
    }

    /// Its name, and for each of the user's types in it, the variants and the fields.
    fn hash_type(&mut self, ty: &Ty, seen: &mut FxHashSet<Ty>, hasher: &mut DefaultHasher) -> Result<()> {
        self.cx.session.show(ty).hash(hasher);
        if !seen.insert(ty.clone()) {
            return Ok(());
        }
        ty.args().iter().try_for_each(|argument| self.hash_type(argument, seen, hasher))?;
        let Some(Head::Adt(id)) = ty.head() else { return Ok(()) };
        let item = self.cx.session.program.item(id);
        if item.is_library() {
            return Ok(());
        }
        if item.adt().is_some_and(|adt| adt.is_enum) {
            self.cx.session.discriminants(id)?.hash(hasher);
        }
        for (number, variant) in (0..).zip(item.variants()) {
            variant.name.hash(hasher);
            for (field, ty) in variant.fields.iter().zip(self.cx.fields(ty, number, item.span)?) {
                field.name.hash(hasher);
                self.hash_type(&ty, seen, hasher)?;
            }
        }
        Ok(())
    }
}
