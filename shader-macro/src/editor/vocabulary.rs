//! The words that `#[shader]` knows, as documented modules that an editor can show and complete.
//!
//! They are read from the tables in the attribute's own documentation. The row for `#[each(chunks(N))]` becomes the
//! module `vocabulary::attribute::each::chunks`, and the row for `flip_y` becomes `vocabulary::option::flip_y`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

const SOURCE: &str = include_str!("../lib.rs");

pub struct Word {
    pub name: &'static str,
    doc: String,
    /// The words that may stand in its parentheses.
    inner: Vec<Word>,
}

impl Word {
    /// The root, which holds `option` and `attribute`.
    pub fn all() -> Self {
        let mut root = Self::new("vocabulary");
        let documentation = SOURCE.lines().filter_map(|line| line.strip_prefix("/// "));
        for row in documentation.filter(|line| line.starts_with("| `")) {
            let cells: Vec<_> = row.trim_matches('|').split('|').map(str::trim).collect();
            let word = path_of(cells[0].trim_matches('`')).fold(&mut root, Self::entry);
            word.doc = cells.join("\n\n");
        }
        root
    }

    fn new(name: &'static str) -> Self {
        Self { name, doc: String::new(), inner: Vec::new() }
    }

    fn entry(&mut self, name: &'static str) -> &mut Self {
        let index = self.inner.iter().position(|word| word.name == name).unwrap_or_else(|| {
            self.inner.push(Self::new(name));
            self.inner.len() - 1
        });
        &mut self.inner[index]
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        self.inner.iter().find(|word| word.name == name)
    }

    pub fn takes_words(&self) -> bool {
        !self.inner.is_empty()
    }

    /// The name of its module. One word, `unsafe`, is a keyword.
    pub fn ident(&self, span: Span) -> Ident {
        Ident::new_raw(self.name, span)
    }

    pub fn module(&self) -> TokenStream {
        let (doc, name) = (&self.doc, self.ident(Span::call_site()));
        let inner = self.inner.iter().map(Self::module);
        quote!(#[doc = #doc] pub mod #name { #(#inner)* })
    }
}

/// The words that a form starts with, each in the parentheses of the one before. A placeholder has no small letter first.
fn path_of(form: &'static str) -> impl Iterator<Item = &'static str> {
    let (kind, form) = form.strip_prefix("#[").map_or(("option", form), |rest| ("attribute", rest));
    let words = form.split('(').map(|part| part.split([' ', ')', ']']).next().unwrap_or(part));
    [kind].into_iter().chain(words.take_while(|word| word.starts_with(|first: char| first.is_ascii_lowercase())))
}
