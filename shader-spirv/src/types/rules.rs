//! The rules that make a type possible.

use super::{ImageDim, SpirVType, StructMember};
use crate::{BuildError, Decoration, ImageFormat, StorageClass};

/// The specification's universal limits.
const MAX_MEMBERS: usize = 16_383;
const MAX_PARAMETERS: usize = 255;

/// `Err` holds the rule that is broken.
type Verdict = Result<(), &'static str>;

fn require(holds: bool, rule: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(rule) }
}

impl SpirVType {
    /// Checks that a shader can declare this type.
    ///
    /// # Errors
    ///
    /// [`BuildError::ImpossibleType`], with the innermost offending type and the rule that it breaks.
    pub fn validate(&self) -> Result<(), BuildError> {
        self.check(false)
    }

    /// `long_vectors` admits the 8 and 16 components of the `Vector16` capability.
    pub(crate) fn check(&self, long_vectors: bool) -> Result<(), BuildError> {
        let check = |part: &SpirVType| part.check(long_vectors);
        match self {
            Self::Vector { element: part, .. }
            | Self::Matrix { column_type: part, .. }
            | Self::Pointer { pointee: part, .. }
            | Self::Image { sampled_type: part, .. }
            | Self::SampledImage(part) => check(part)?,
            Self::Struct(members) => members.iter().try_for_each(check)?,
            Self::LaidOutStruct { members, .. } => members.iter().try_for_each(|member| check(&member.ty))?,
            Self::Function { return_type, param_types } => {
                param_types.iter().chain([&**return_type]).try_for_each(check)?
            }
            _ => self.array_element().map_or(Ok(()), check)?,
        }
        self.own_rules(long_vectors).map_err(|rule| BuildError::ImpossibleType { ty: self.clone(), rule })
    }

    /// The rules for the outermost level, whose parts are known to be possible.
    fn own_rules(&self, long_vectors: bool) -> Verdict {
        match self {
            Self::Void | Self::Bool | Self::Sampler | Self::AccelerationStructure | Self::RayQuery => Ok(()),
            Self::BufferAddress => Ok(()),
            Self::Int { width, .. } => {
                require(matches!(width, 8 | 16 | 32 | 64), "an integer has 8, 16, 32 or 64 bits")
            }
            Self::Float { width } => require(matches!(width, 16 | 32 | 64), "a float has 16, 32 or 64 bits"),
            Self::Vector { element, count } => {
                require(element.is_scalar(), "a vector's components are scalars: bools, integers or floats")?;
                let allowed = matches!(count, 2..=4) || long_vectors && matches!(count, 8 | 16);
                require(allowed, "a vector has 2, 3 or 4 components (8 or 16 with the Vector16 capability)")
            }
            Self::Matrix { column_type, column_count } => {
                let of_floats =
                    matches!(&**column_type, Self::Vector { element, .. } if matches!(**element, Self::Float { .. }));
                require(of_floats, "a matrix's columns are vectors of floats")?;
                require(matches!(column_count, 2..=4), "a matrix has 2, 3 or 4 columns")
            }
            Self::Array { element, length } => array(element, Some(*length)),
            Self::RuntimeArray(element) => array(element, None),
            Self::StridedArray { element, length, stride }
            | Self::StridedSpecArray { element, spec_id: Some(_), default_length: length, stride } => {
                array(element, Some(*length)).and_then(|()| strided(element, *stride))
            }
            Self::StridedRuntimeArray { element, stride } => {
                array(element, None).and_then(|()| strided(element, *stride))
            }
            Self::SpecArray { spec_id: None, .. } | Self::StridedSpecArray { spec_id: None, .. } => {
                Err("an array of specialized length needs the SpecId of its length")
            }
            Self::SpecArray { element, default_length, .. } => array(element, Some(*default_length)),
            Self::Struct(members) => structure(members.iter()),
            Self::LaidOutStruct { members, .. } => {
                structure(members.iter().map(|member| &member.ty))?;
                members.iter().try_for_each(laid_out_member)
            }
            Self::Pointer { .. } => Ok(()),
            Self::Function { return_type, param_types } => {
                require(!matches!(**return_type, Self::Function { .. }), "a function cannot return a function")?;
                require(param_types.iter().all(is_data), "a parameter cannot be void or a function")?;
                require(param_types.len() <= MAX_PARAMETERS, "a function has at most 255 parameters")
            }
            Self::Image { sampled_type, dim, depth, arrayed, ms, sampled, format } => {
                let numeric = matches!(**sampled_type, Self::Void | Self::Int { .. } | Self::Float { .. });
                require(numeric, "an image's sampled type is an integer, a float or void")?;
                require(*depth <= 2 && *sampled <= 2, "an image's `depth` and `sampled` are 0, 1 or 2")?;
                require(*arrayed <= 1 && *ms <= 1, "an image's `arrayed` and `ms` are 0 or 1")?;
                let attachment = matches!(dim, ImageDim::SubpassData | ImageDim::TileImageData);
                require(
                    !attachment || *sampled == 2 && *format == ImageFormat::Unknown,
                    "an attachment image has `sampled` 2 and the format Unknown",
                )
            }
            Self::SampledImage(image) => match **image {
                Self::Image { sampled, .. } => {
                    require(sampled != 2, "a storage image cannot be combined with a sampler")
                }
                _ => Err("a sampled image wraps an image type"),
            },
            Self::CooperativeMatrix { component, rows: 1.., columns: 1.., usage: ..=2 }
                if matches!(**component, Self::Int { .. } | Self::Float { .. }) =>
            {
                Ok(())
            }
            Self::CooperativeMatrix { .. } => {
                Err("a cooperative matrix has rows and columns of numbers, and a `usage` up to 2")
            }
            Self::Other { .. } => Err("a type without a variant of its own is declared with `add_type`"),
        }
    }
}

fn is_data(ty: &SpirVType) -> bool {
    !matches!(ty, SpirVType::Void | SpirVType::Function { .. })
}

fn is_runtime_array(ty: &SpirVType) -> bool {
    matches!(ty, SpirVType::RuntimeArray(_) | SpirVType::StridedRuntimeArray { .. })
}

fn array(element: &SpirVType, length: Option<u32>) -> Verdict {
    require(is_data(element), "an array's element cannot be void or a function")?;
    require(!is_runtime_array(element), "an array's element cannot be a runtime array")?;
    require(length != Some(0), "an array's length is at least 1")
}

fn strided(element: &SpirVType, stride: u32) -> Verdict {
    require(stride > 0, "an array's stride is at least 1")?;
    has_layout(element)
}

fn structure<'a>(members: impl ExactSizeIterator<Item = &'a SpirVType>) -> Verdict {
    let count = members.len();
    require(count <= MAX_MEMBERS, "a struct has at most 16383 members")?;
    members.enumerate().try_for_each(|(index, member)| {
        require(is_data(member), "a struct's member cannot be void or a function")?;
        require(index + 1 == count || !is_runtime_array(member), "only a struct's last member can be a runtime array")
    })
}

fn laid_out_member(StructMember { ty, offset: _, decorations }: &StructMember) -> Verdict {
    has_layout(ty)?;
    let has = |wanted: fn(&Decoration) -> bool| decorations.iter().any(wanted);
    require(
        !has(|d| matches!(d, Decoration::Offset(_))),
        "a member's offset goes in `offset`, not among its decorations",
    )?;
    let described = has(|d| matches!(d, Decoration::MatrixStride(_)))
        && has(|d| matches!(d, Decoration::ColMajor | Decoration::RowMajor));
    require(
        described || !matches!(ty.innermost_element(), SpirVType::Matrix { .. }),
        "a matrix in a laid-out struct needs MatrixStride, and ColMajor or RowMajor",
    )
}

/// `ty` can be a part of a laid-out struct or array.
fn has_layout(ty: &SpirVType) -> Verdict {
    use SpirVType as T;
    match ty {
        T::Int { .. } | T::Float { .. } | T::Matrix { .. } | T::BufferAddress => Ok(()),
        T::Pointer { storage_class: StorageClass::PhysicalStorageBuffer, .. } => Ok(()),
        T::LaidOutStruct { .. } | T::StridedArray { .. } | T::StridedRuntimeArray { .. } => Ok(()),
        T::StridedSpecArray { .. } => Ok(()),
        T::Vector { element, .. } => has_layout(element),
        T::Bool => Err("a bool has no size, so a laid-out type cannot hold one: store an integer"),
        T::Struct(_) | T::Array { .. } | T::RuntimeArray(_) | T::SpecArray { .. } => {
            Err("the structs and arrays inside a laid-out type are laid out too")
        }
        _ => Err("an opaque type has no size, so a laid-out type cannot hold one"),
    }
}
