//! How many invocations a compute shader gets, and which.

use core::fmt;

use glam::{UVec2, UVec3};

/// The extent of a dispatch.
///
/// An integer, `[x, y]`, `[x, y, z]`, a `UVec2` or a `UVec3` counts invocations, and is rounded up to whole
/// workgroups unless the shader has `#[each]` parameters. [`Workgroups`] counts those directly. An empty grid does nothing.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a grid",
    label = "expected a number of invocations",
    note = "pass an integer, `[x, y]`, `[x, y, z]`, a `UVec2`, a `UVec3` or `Workgroups([x, y, z])`"
)]
pub trait Grid {
    /// The workgroups along each axis, for workgroups of the given size.
    fn workgroups(self, workgroup_size: [u32; 3]) -> Result<[u32; 3], GridError>;

    /// The invocations along each axis, not rounded up.
    #[doc(hidden)]
    fn __extent(self, _workgroup_size: [u32; 3]) -> Result<[u32; 3], GridError>
    where
        Self: Sized,
    {
        Err(GridError::Inexact)
    }
}

/// The second method, for a grid that counts invocations.
macro_rules! counts_invocations {
    () => {
        #[inline]
        fn __extent(self, _: [u32; 3]) -> Result<[u32; 3], GridError> {
            self.workgroups([1; 3])
        }
    };
}

/// A grid that counts workgroups, not invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Workgroups(pub [u32; 3]);

/// Why a grid can't be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridError {
    /// A count is below zero.
    Negative,
    /// `global_invocation_id` would not fit in 32 bits.
    TooLarge,
    /// The shader has `#[each]` parameters, and the grid is of a type that tells only its workgroups.
    Inexact,
}

impl fmt::Display for GridError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Negative => "the grid has a negative count; pass zero or more invocations",
            Self::TooLarge => {
                "the grid has more than 2^32 invocations along one axis, which `global_invocation_id` can't number; \
                 spread it over two axes"
            }
            Self::Inexact => {
                "a shader with `#[each]` parameters needs its invocations counted, and a `Grid` of your own tells only \
                 its workgroups; pass an integer, or an array of them"
            }
        })
    }
}

impl core::error::Error for GridError {}

#[inline]
fn round_up(invocations: [u64; 3], size: [u32; 3]) -> Result<[u32; 3], GridError> {
    let mut groups = [0; 3];
    for axis in 0..3 {
        let count = invocations[axis].div_ceil(u64::from(size[axis]));
        groups[axis] = u32::try_from(count).map_err(|_| GridError::TooLarge)?;
    }
    Workgroups(groups).workgroups(size)
}

impl Grid for Workgroups {
    #[inline]
    fn workgroups(self, size: [u32; 3]) -> Result<[u32; 3], GridError> {
        let fits = (0..3).all(|axis| u64::from(self.0[axis]) * u64::from(size[axis]) <= 1 << 32);
        if fits { Ok(self.0) } else { Err(GridError::TooLarge) }
    }

    fn __extent(self, size: [u32; 3]) -> Result<[u32; 3], GridError> {
        [0, 1, 2].map(|axis| u64::from(self.0[axis]) * u64::from(size[axis])).workgroups([1; 3])
    }
}

macro_rules! integer_grids {
    ($($ty:ty),*) => {$(
        impl Grid for $ty {
            counts_invocations!();

            #[inline]
            fn workgroups(self, size: [u32; 3]) -> Result<[u32; 3], GridError> {
                [self, 1, 1].workgroups(size)
            }
        }

        impl Grid for [$ty; 1] {
            counts_invocations!();

            #[inline]
            fn workgroups(self, size: [u32; 3]) -> Result<[u32; 3], GridError> {
                self[0].workgroups(size)
            }
        }

        impl Grid for [$ty; 2] {
            counts_invocations!();

            #[inline]
            fn workgroups(self, size: [u32; 3]) -> Result<[u32; 3], GridError> {
                [self[0], self[1], 1].workgroups(size)
            }
        }

        impl Grid for [$ty; 3] {
            counts_invocations!();

            #[inline]
            fn workgroups(self, size: [u32; 3]) -> Result<[u32; 3], GridError> {
                let count = |n: $ty| {
                    u64::try_from(n).map_err(|_| if n > 0 { GridError::TooLarge } else { GridError::Negative })
                };
                round_up([count(self[0])?, count(self[1])?, count(self[2])?], size)
            }
        }
    )*};
}

integer_grids!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

impl Grid for UVec2 {
    counts_invocations!();

    #[inline]
    fn workgroups(self, size: [u32; 3]) -> Result<[u32; 3], GridError> {
        self.to_array().workgroups(size)
    }
}

impl Grid for UVec3 {
    counts_invocations!();

    #[inline]
    fn workgroups(self, size: [u32; 3]) -> Result<[u32; 3], GridError> {
        self.to_array().workgroups(size)
    }
}

/// The built-ins of one compute invocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Invocation {
    /// Its place in the grid.
    pub global_invocation_id: UVec3,
    /// Its place in its workgroup.
    pub local_invocation_id: UVec3,
    /// The same as one number, with x the fastest.
    pub local_invocation_index: u32,
    /// Its workgroup's place in the grid.
    pub workgroup_id: UVec3,
    /// The workgroups of the grid.
    pub num_workgroups: UVec3,
}

/// Every invocation of a grid, one workgroup after another.
#[derive(Clone, Debug)]
pub struct Invocations {
    size: UVec3,
    next: Option<Invocation>,
}

/// Walks a grid on the CPU.
///
/// # Panics
///
/// If the grid is one that `dispatch` would refuse.
#[track_caller]
pub fn invocations(grid: impl Grid, workgroup_size: [u32; 3]) -> Invocations {
    let groups = match grid.workgroups(workgroup_size) {
        Ok(groups) => groups,
        Err(error) => panic!("{error}"),
    };
    let first = Invocation {
        global_invocation_id: UVec3::ZERO,
        local_invocation_id: UVec3::ZERO,
        local_invocation_index: 0,
        workgroup_id: UVec3::ZERO,
        num_workgroups: groups.into(),
    };
    Invocations { size: workgroup_size.into(), next: (!groups.contains(&0)).then_some(first) }
}

/// Steps `at` like an odometer. Returns `false` when it has come round to zero.
#[inline]
fn advance(at: &mut UVec3, end: UVec3) -> bool {
    for (digit, end) in [(&mut at.x, end.x), (&mut at.y, end.y), (&mut at.z, end.z)] {
        *digit += 1;
        if *digit < end {
            return true;
        }
        *digit = 0;
    }
    false
}

impl Iterator for Invocations {
    type Item = Invocation;

    #[inline]
    fn next(&mut self) -> Option<Invocation> {
        let next = self.next.as_mut()?;
        let current = *next;
        if advance(&mut next.local_invocation_id, self.size) {
            next.local_invocation_index += 1;
        } else if advance(&mut next.workgroup_id, next.num_workgroups) {
            next.local_invocation_index = 0;
        } else {
            self.next = None;
            return Some(current);
        }
        next.global_invocation_id = next.workgroup_id * self.size + next.local_invocation_id;
        Some(current)
    }
}
