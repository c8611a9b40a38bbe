//! Decorations, with their operands.

use crate::spirv::{FPFastMathMode, FPRoundingMode};
use crate::{BuiltIn, DecorationKind, LinkageType, Op, Operand, SpirVInstruction};

/// Declares an enum that pairs each enumerant of a SPIR-V operand kind with its operands.
/// A row gives the variant, then a name, a Rust type and an [`Operand`] variant for each operand.
macro_rules! enum_with_operands {
    (
        $(#[$meta:meta])*
        $name:ident from $kind:ident {
            $( $(#[$doc:meta])* $variant:ident $( ( $( $field:ident: $ty:ty = $operand:ident ),+ ) )?, )*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $( $(#[$doc])* $variant $( ( $( $ty ),+ ) )?, )*
            /// Any other, with its operands.
            Other($kind, Vec<Operand>),
        }

        impl $name {
            /// The named variant for `kind` where there is one and `operands` fit it, otherwise [`Self::Other`].
            pub fn new(kind: $kind, operands: Vec<Operand>) -> Self {
                match (kind, operands.as_slice()) {
                    $( ($kind::$variant, [$($( Operand::$operand($field) ),+)?]) => {
                        Self::$variant $( ( $( $field.to_owned() ),+ ) )?
                    } )*
                    _ => Self::Other(kind, operands),
                }
            }

            /// The enumerant, without its operands.
            pub fn kind(&self) -> $kind {
                match self {
                    $( Self::$variant { .. } => $kind::$variant, )*
                    Self::Other(kind, _) => *kind,
                }
            }

            /// The operands that follow the enumerant.
            pub fn operands(&self) -> Vec<Operand> {
                match self {
                    $( Self::$variant $( ( $( $field ),+ ) )? => vec![$($( Operand::$operand($field.to_owned()) ),+)?], )*
                    Self::Other(_, operands) => operands.clone(),
                }
            }

            /// The one spelling of this value, so that equal meanings compare equal.
            pub(crate) fn normalized(self) -> Self {
                match self {
                    Self::Other(kind, operands) => Self::new(kind, operands),
                    named => named,
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{:?}", self.kind())?;
                self.operands().iter().try_for_each(|operand| write!(f, " {operand}"))
            }
        }
    };
}
pub(crate) use enum_with_operands;

enum_with_operands! {
    /// A decoration of an id or of a struct's member, with its operands.
    Decoration from DecorationKind {
        /// The value may be computed at reduced precision.
        RelaxedPrecision,
        /// The number by which the host sets a specialization constant.
        SpecId(id: u32 = LiteralBit32),
        /// The struct is an interface block.
        Block,
        /// The struct is a storage buffer in the `Uniform` storage class. Gone from SPIR-V 1.4.
        BufferBlock,
        /// The matrix's rows are contiguous.
        RowMajor,
        /// The matrix's columns are contiguous.
        ColMajor,
        /// The bytes from one element of an array to the next.
        ArrayStride(bytes: u32 = LiteralBit32),
        /// The bytes from one column, or row, of a matrix to the next.
        MatrixStride(bytes: u32 = LiteralBit32),
        /// The variable or member is a built-in.
        BuiltIn(built_in: BuiltIn = BuiltIn),
        /// Interpolated without perspective correction.
        NoPerspective,
        /// Not interpolated.
        Flat,
        /// One value for a whole tessellation patch.
        Patch,
        /// Interpolated inside the covered part of the pixel.
        Centroid,
        /// Interpolated at each sample.
        Sample,
        /// Computed alike in every shader that has the same expression.
        Invariant,
        /// Nothing else aliases the memory.
        Restrict,
        /// Other variables may alias the memory.
        Aliased,
        /// No access may be removed, repeated or merged.
        Volatile,
        /// Writes become visible to other invocations.
        Coherent,
        /// The memory is never written.
        NonWritable,
        /// The memory is never read.
        NonReadable,
        /// The value is the same across the subgroup.
        Uniform,
        /// The geometry shader's output stream.
        Stream(stream: u32 = LiteralBit32),
        /// The location of an input or output.
        Location(location: u32 = LiteralBit32),
        /// The first component used within a location.
        Component(component: u32 = LiteralBit32),
        /// Which input of the blend equation a fragment output is.
        Index(index: u32 = LiteralBit32),
        /// The binding number within a descriptor set.
        Binding(binding: u32 = LiteralBit32),
        /// The descriptor set.
        DescriptorSet(set: u32 = LiteralBit32),
        /// The member's offset in bytes.
        Offset(bytes: u32 = LiteralBit32),
        /// The transform feedback buffer.
        XfbBuffer(buffer: u32 = LiteralBit32),
        /// The transform feedback buffer's stride in bytes.
        XfbStride(bytes: u32 = LiteralBit32),
        /// How a conversion rounds.
        FPRoundingMode(mode: FPRoundingMode = FPRoundingMode),
        /// What a float operation may assume.
        FPFastMathMode(mode: FPFastMathMode = FPFastMathMode),
        /// The name under which a function or variable is imported or exported.
        LinkageAttributes(name: String = LiteralString, linkage: LinkageType = LinkageType),
        /// The operation is neither fused nor reassociated.
        NoContraction,
        /// The index of an input attachment.
        InputAttachmentIndex(index: u32 = LiteralBit32),
        /// A pointer's least alignment in bytes.
        Alignment(bytes: u32 = LiteralBit32),
        /// The operation never overflows as signed.
        NoSignedWrap,
        /// The operation never overflows as unsigned.
        NoUnsignedWrap,
        /// The value may differ between invocations.
        NonUniform,
        /// Nothing aliases the memory behind the buffer address that the variable holds.
        RestrictPointer,
        /// Other pointers may alias the buffer address that the variable holds.
        AliasedPointer,
        /// The id of the buffer that holds this buffer's counter.
        CounterBuffer(variable: u32 = IdRef),
        /// An HLSL semantic.
        UserSemantic(semantic: String = LiteralString),
        /// The type's name in the source language.
        UserTypeGOOGLE(name: String = LiteralString),
    }
}

impl Decoration {
    /// The instruction that puts this decoration on `target`, or on one of its members.
    pub(crate) fn instruction(&self, target: u32, member: Option<u32>) -> SpirVInstruction {
        let extra = self.operands();
        let has_ids = extra.iter().any(|operand| operand.id_ref_any().is_some());
        let all_strings = !extra.is_empty() && extra.iter().all(|operand| matches!(operand, Operand::LiteralString(_)));
        let opcode = match member {
            None if has_ids => Op::DecorateId,
            None if all_strings => Op::DecorateString,
            None => Op::Decorate,
            Some(_) if has_ids => Op::MemberDecorateIdEXT,
            Some(_) if all_strings => Op::MemberDecorateString,
            Some(_) => Op::MemberDecorate,
        };
        let mut operands = vec![Operand::IdRef(target)];
        operands.extend(member.map(Operand::LiteralBit32));
        operands.push(Operand::Decoration(self.kind()));
        operands.extend(extra);
        SpirVInstruction::without_result(opcode, operands)
    }
}
