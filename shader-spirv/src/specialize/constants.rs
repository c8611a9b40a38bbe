//! The values of a module's constants.

use std::collections::HashMap;
use std::sync::Arc;

use super::fold::Folder;
use super::value::Scalar;
use crate::Spirv;

/// A constant's value. A composite holds the ids of its parts, so nesting never multiplies its size.
#[derive(Clone, Debug)]
pub(super) enum Constant {
    Scalar(Scalar),
    Composite(Arc<[u32]>),
    /// A composite whose every part is this constant.
    Replicated(u32),
    /// Zero throughout, and not a scalar.
    Null,
}

/// The constants whose value is known, by id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constants(pub(super) HashMap<u32, Constant>);

impl Constants {
    /// The values when no specialization constant is set.
    pub(crate) fn defaults(spirv: &Spirv) -> Self {
        Folder::run(spirv, &HashMap::new()).constants
    }

    pub(crate) fn scalar(&self, id: u32) -> Option<Scalar> {
        match self.0.get(&id)? {
            Constant::Scalar(scalar) => Some(*scalar),
            _ => None,
        }
    }

    /// The value of `id`, if it is an integer that can be a length or a size: from 1 to `u32::MAX`.
    pub(crate) fn count(&self, id: u32) -> Option<u32> {
        u32::try_from(self.scalar(id)?.integer()?).ok().filter(|&count| count > 0)
    }

    /// The ids of the parts of `id`, if it is a composite of three.
    pub(crate) fn triple(&self, id: u32) -> Option<[u32; 3]> {
        match self.0.get(&id)? {
            Constant::Composite(parts) => parts[..].try_into().ok(),
            Constant::Replicated(part) => Some([*part; 3]),
            Constant::Scalar(_) | Constant::Null => None,
        }
    }
}
