//! The programs by which the host proves a twin's checks.

use proc_macro2::TokenStream;
use quote::quote;
use shader_abi::proof::{Input, Interval, Operator, Proof, Step};

use super::{Constant, by_fields, by_variants};

impl Constant for Proof {
    by_fields!(Proof { inputs, steps, goals, is_complete, polls });
}

impl Constant for Input {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Len(argument) => quote!(p::ProofInput::Len(#argument)),
            Self::Number { argument, offset, bytes } => {
                quote!(p::ProofInput::Number { argument: #argument, offset: #offset, bytes: #bytes })
            }
            Self::Least(axis) => quote!(p::ProofInput::Least(#axis)),
            Self::Most(axis) => quote!(p::ProofInput::Most(#axis)),
        }
    }
}

impl Constant for Step {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Constant(interval) => {
                let interval = interval.tokens();
                quote!(p::Step::Constant(#interval))
            }
            Self::Input(index) => quote!(p::Step::Input(#index)),
            Self::Apply(operator, a, b) => {
                let operator = operator.tokens();
                quote!(p::Step::Apply(#operator, #a, #b))
            }
        }
    }
}

impl Constant for Interval {
    by_fields!(Interval { low, high, stride });
}

impl Constant for Operator {
    by_variants!(Operator {
        Add,
        Sub,
        Mul,
        Div,
        Rem,
        Shl,
        Shr,
        And,
        Or,
        Xor,
        Min,
        Max,
        Less,
        Equal,
        Wrap,
        Hull,
        Meet,
        AtMost,
        AtLeast,
        Differs,
        Given,
        Within,
        Widen
    });
}
