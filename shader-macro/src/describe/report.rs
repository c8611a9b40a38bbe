//! What a twin can say, and where.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use shader_abi::report::{CallSite, Caller, Origin, Report};
use shader_abi::{MessageKind, Shape, Variant};
use shader_compiler::{Format, Message};

use super::{Constant, by_fields, by_variants};

impl Constant for Report<Message> {
    fn tokens(&self) -> TokenStream {
        let Self { binding, slot, slot_words, log, loops, messages, panics, calls, strings } = self;
        let log = log.tokens();
        let messages = message_list(messages);
        let panics = panics.tokens();
        let calls = calls.tokens();
        let strings = strings.tokens();
        quote!(p::Report {
            binding: #binding,
            slot: #slot,
            slot_words: #slot_words,
            log: #log,
            loops: #loops,
            messages: #messages,
            panics: #panics,
            calls: #calls,
            strings: #strings,
        })
    }
}

/// Messages that differ only in their place share a constant, since each closure costs rustc a millisecond.
pub(super) fn message_list(messages: &[Message]) -> TokenStream {
    let mut names = HashMap::new();
    let mut constants = Vec::new();
    let mut list = Vec::new();
    for Message { format, line, column } in messages {
        let name = names.entry(format).or_insert_with(|| {
            let name = format_ident!("M{}", constants.len());
            let value = format.tokens();
            constants.push(quote!(const #name: p::Message = #value;));
            name
        });
        list.push(quote!(p::Message { line: #line, column: #column, ..#name }));
    }
    quote!(const { #(#constants)* &[#(#list),*] })
}

impl Constant for Format {
    fn tokens(&self) -> TokenStream {
        let Self { kind, file, text, slots, arguments } = self;
        let kind = kind.tokens();
        let arguments = arguments.tokens();
        let slots = slots.iter().map(|&(index, is_count)| match is_count {
            true => quote!(values[#index].count()),
            false => quote!(values[#index]),
        });
        quote!(p::Message {
            kind: #kind,
            file: #file,
            line: 0,
            column: 0,
            arguments: #arguments,
            write: |out, values| {
                let _ = values;
                ::core::write!(out, #text #(, #slots)*)
            },
        })
    }
}

impl Constant for MessageKind {
    by_variants!(MessageKind { Panic, Print, PrintError });
}

impl Constant for Shape {
    fn tokens(&self) -> TokenStream {
        let (variant, fields) = match *self {
            Self::Bool => return quote!(p::Shape::Bool),
            Self::Char => return quote!(p::Shape::Char),
            Self::Str => return quote!(p::Shape::Str),
            Self::Unsigned(bits) => (quote!(Unsigned), vec![bits.tokens()]),
            Self::Signed(bits) => (quote!(Signed), vec![bits.tokens()]),
            Self::Float(bits) => (quote!(Float), vec![bits.tokens()]),
            Self::Array(element, len) => (quote!(Array), vec![reference(element), len.tokens()]),
            Self::Tuple(parts) => (quote!(Tuple), vec![parts.tokens()]),
            Self::Vector(name, lane, len) => (quote!(Vector), vec![name.tokens(), reference(lane), len.tokens()]),
            Self::Matrix(name, column, len) => (quote!(Matrix), vec![name.tokens(), reference(column), len.tokens()]),
            Self::Struct(only) => (quote!(Struct), vec![only.tokens()]),
            Self::Enum(variants) => (quote!(Enum), vec![variants.tokens()]),
        };
        quote!(p::Shape::#variant(#(#fields),*))
    }
}

fn reference(shape: &Shape) -> TokenStream {
    let shape = shape.tokens();
    quote!(&#shape)
}

impl Constant for Variant {
    by_fields!(Variant { name, fields });
}

impl Constant for Origin {
    by_fields!(Origin { message, parameter, caller });
}

impl Constant for CallSite {
    by_fields!(CallSite { callee, file, line, column, caller });
}

impl Constant for Caller {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Host => quote!(p::Caller::Host),
            Self::Call(index) => quote!(p::Caller::Call(#index)),
            Self::InSlot(word) => quote!(p::Caller::InSlot(#word)),
        }
    }
}
