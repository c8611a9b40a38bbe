//! The public description. Users can't make its types, so each has a hidden constructor.

use proc_macro2::TokenStream;
use quote::quote;
use shader_abi::layout::*;
use shader_abi::{ByStage, Stage};

use super::Constant;

/// The fields after the `;` are lists, which need a block of their own to become `'static`.
macro_rules! by_constructor {
    ($($name:ident($($field:ident),* $(; $($list:ident),*)?))*) => {$(
        impl Constant for $name {
            fn tokens(&self) -> TokenStream {
                let fields = [$(self.$field.tokens()),*];
                let lists: &[TokenStream] = &[$($(self.$list.tokens()),*)?];
                quote!(rt::$name::__new(#(#fields,)* #(const { #lists },)*))
            }
        }
    )*};
}

by_constructor! {
    Layout(entry_point, stage, subgroup_size; bindings, values, spec_constants, vertex_buffers, targets)
    Binding(name, set, binding, kind, count)
    Value(name, offset, size)
    SpecConstant(name, id, size)
    VertexBuffer(name, stride, per_instance; attributes)
    Attribute(location, offset, components)
    Components(kind, bits, count)
}

impl Constant for Stage {
    fn tokens(&self) -> TokenStream {
        let variant = ByStage {
            compute: quote!(Compute),
            vertex: quote!(Vertex),
            fragment: quote!(Fragment),
            task: quote!(Task),
            mesh: quote!(Mesh),
        }
        .of(*self);
        quote!(rt::Stage::#variant)
    }
}

impl Constant for BindingKind {
    fn tokens(&self) -> TokenStream {
        let variant = match self {
            Self::StorageBuffer { stride, writable } => quote!(StorageBuffer { stride: #stride, writable: #writable }),
            Self::UniformBuffer { size } => quote!(UniformBuffer { size: #size }),
            Self::Parameters { size } => quote!(Parameters { size: #size }),
            Self::Texture => quote!(Texture),
            Self::StorageImage => quote!(StorageImage),
            Self::Sampler => quote!(Sampler),
            Self::CombinedTexture => quote!(CombinedTexture),
            Self::AccelerationStructure => quote!(AccelerationStructure),
            other => unreachable!("{other:?} has no tokens"),
        };
        quote!(rt::BindingKind::#variant)
    }
}

impl Constant for NumberKind {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Float => quote!(rt::NumberKind::Float),
            Self::Unsigned => quote!(rt::NumberKind::Unsigned),
            Self::Signed => quote!(rt::NumberKind::Signed),
            Self::Unorm => quote!(rt::NumberKind::Unorm),
            Self::Snorm => quote!(rt::NumberKind::Snorm),
            other => unreachable!("{other:?} has no tokens"),
        }
    }
}
