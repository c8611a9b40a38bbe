//! Cooperative matrices, which a whole subgroup holds and works on together.

use std::fmt;

use crate::op::named;
use crate::{Access, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub struct MatrixType {
    pub role: MatrixRole,
    /// An index into `COMPONENTS`, since a scalar can't hold another.
    component: u8,
    pub rows: u8,
    pub columns: u8,
}

/// Its place in `a * b + accumulator`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum MatrixRole {
    A,
    B,
    Accumulator,
}

const ROLES: [(MatrixRole, &str); 3] =
    [(MatrixRole::A, "a"), (MatrixRole::B, "b"), (MatrixRole::Accumulator, "accumulator")];
const COMPONENTS: [Scalar; 6] = [Scalar::F16, Scalar::F32, Scalar::U8, Scalar::I8, Scalar::U32, Scalar::I32];

/// Every invocation of the subgroup runs it, with the same operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "simulation", derive(serde::Serialize, serde::Deserialize))]
pub enum Matrix {
    /// Has one number in every place.
    Splat,
    /// `a * b + accumulator`. Integers wrap.
    MulAdd,
    /// The place is its first number, in an array of workgroup memory. The stride follows the index.
    Load(Major, Access),
    /// The stride and the matrix follow the index.
    Store(Major, Access),
}

named! {
    /// What lies together in memory.
    pub enum Major {
        Row = "rows",
        Column = "columns",
    }
}

impl MatrixType {
    /// `None` unless a matrix can have that component and that size.
    pub fn new(role: MatrixRole, component: Scalar, rows: i128, columns: i128) -> Option<Self> {
        let side = |len: i128| u8::try_from(len).ok().filter(|len| len.is_power_of_two());
        let component = COMPONENTS.iter().position(|known| *known == component)? as u8;
        Some(Self { role, component, rows: side(rows)?, columns: side(columns)? })
    }

    pub fn named(name: &str) -> Option<Self> {
        let ["matrix", role, component, rows, columns] = name.split('_').collect::<Vec<_>>()[..] else { return None };
        let (role, _) = ROLES.into_iter().find(|(_, known)| *known == role)?;
        Self::new(role, Scalar::named(component)?, rows.parse().ok()?, columns.parse().ok()?)
    }

    pub fn component(self) -> Scalar {
        COMPONENTS[usize::from(self.component)]
    }

    pub fn numbers(self) -> usize {
        usize::from(self.rows) * usize::from(self.columns)
    }
}

impl fmt::Display for MatrixType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "matrix_{}_{}_{}_{}", ROLES[self.role as usize].1, self.component(), self.rows, self.columns)
    }
}
