//! The bytes that a laid-out type covers.

use super::SpirVType;
use crate::{Decoration, StorageClass};

impl SpirVType {
    /// The bytes from the type's start to the end of its last part, without trailing padding: the least that a buffer
    /// of this type holds. A runtime array counts as empty, and a specialized length as its default.
    ///
    /// `None` for a type without a layout, such as a bool, an image, or a matrix outside a struct.
    pub fn byte_size(&self) -> Option<u64> {
        self.size_as_member(&[])
    }

    /// `decorations` are those of the enclosing member, which give a matrix its layout.
    fn size_as_member(&self, decorations: &[Decoration]) -> Option<u64> {
        match self {
            Self::Int { width, .. } | Self::Float { width } => Some(width.div_ceil(8).into()),
            Self::BufferAddress | Self::Pointer { storage_class: StorageClass::PhysicalStorageBuffer, .. } => Some(8),
            Self::Vector { element, count } => element.byte_size()?.checked_mul((*count).into()),
            Self::Matrix { column_type, column_count } => {
                let Self::Vector { element, count: row_count } = &**column_type else { return None };
                let stride = decorations.iter().find_map(|decoration| match decoration {
                    Decoration::MatrixStride(stride) => Some(*stride),
                    _ => None,
                })?;
                let by_rows = decorations.contains(&Decoration::RowMajor);
                let (lines, across) = if by_rows { (row_count, column_count) } else { (column_count, row_count) };
                span(*lines, stride, element.byte_size()?.checked_mul((*across).into())?)
            }
            Self::StridedArray { element, length, stride }
            | Self::StridedSpecArray { element, default_length: length, stride, .. } => {
                span(*length, *stride, element.size_as_member(decorations)?)
            }
            Self::StridedRuntimeArray { .. } => Some(0),
            Self::LaidOutStruct { members, .. } => members.iter().try_fold(0, |end: u64, member| {
                Some(end.max(member.ty.size_as_member(&member.decorations)?.checked_add(member.offset.into())?))
            }),
            _ => None,
        }
    }
}

/// The bytes that `count` items of `size` cover at `stride`.
fn span(count: u32, stride: u32, size: u64) -> Option<u64> {
    (u64::from(count.checked_sub(1)?) * u64::from(stride)).checked_add(size)
}
