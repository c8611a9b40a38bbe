//! What a twin can say, and where.

use proc_macro2::TokenStream;
use quote::quote;
use shader_abi::report::{CallSite, Caller, Origin, Report};
use shader_abi::{Message, MessageKind, Shape, Variant};

use super::{Constant, by_fields, by_variants};

impl Constant for Report {
    by_fields!(Report { binding, slot, slot_words, log, loops, messages, panics, calls, strings });
}

impl Constant for Message {
    by_fields!(Message { kind, file, line, column, format, slots, arguments });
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
