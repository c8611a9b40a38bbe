//! The runtime's own shaders. Each has the `with` that `#[shader]` would give the function in its comment.

use glam::{UVec3, Vec4};

use crate::__private::*;
use crate::{Buffer, BufferSlice, ComputeCall, Layout, Stage, VertexCall};

const NO_BLOCK: Block =
    Block { size: 0, place: BlockPlace::Push { offset: 0 }, base_workgroup: None, total_workgroups: None };

/// One triangle that covers the viewport.
///
/// ```text
/// #[shader(vertex)]
/// fn full_screen(#[builtin(vertex_index)] index: u32) -> Vec4 {
///     Vec4::new((index & 1) as f32 * 4.0 - 1.0, (index >> 1) as f32 * 4.0 - 1.0, 0.0, 1.0)
/// }
/// ```
#[allow(non_camel_case_types)]
pub struct full_screen {}

impl full_screen {
    const TWIN: &'static Twin = &Twin {
        layout: Layout::__new("full_screen", Stage::Vertex, &[], &[], &[], &[], &[]),
        id: 0x6675_6C6C_5F73_6372_6565_6E00_0000_0000,
        words: &[
            119734787, 66304, 458752, 33, 0, 131089, 1, 393227, 1, 1280527431, 1685353262, 808793134, 0, 196622, 0, 1,
            524303, 0, 2, 1819047270, 1919120223, 7234917, 3, 4, 327752, 5, 0, 11, 0, 327752, 5, 1, 11, 1, 327752, 5,
            2, 11, 3, 327752, 5, 3, 11, 4, 196679, 5, 2, 262215, 4, 11, 42, 131091, 6, 196641, 7, 6, 196630, 8, 32,
            262167, 9, 8, 4, 262165, 10, 32, 0, 262187, 10, 11, 1, 262172, 12, 8, 11, 393246, 5, 9, 8, 12, 12, 262176,
            13, 3, 5, 262203, 13, 3, 3, 262165, 14, 32, 1, 262187, 14, 15, 0, 262176, 16, 1, 14, 262203, 16, 4, 1,
            262187, 14, 17, 1, 262187, 8, 18, 1082130432, 262187, 8, 19, 1065353216, 262187, 8, 20, 0, 262176, 21, 3,
            9, 262187, 8, 22, 3212836864, 327734, 6, 2, 0, 7, 131320, 23, 262205, 14, 24, 4, 327879, 14, 25, 24, 17,
            262255, 8, 26, 25, 524300, 8, 27, 1, 50, 26, 18, 22, 327875, 14, 28, 24, 17, 262255, 8, 29, 28, 524300, 8,
            30, 1, 50, 29, 18, 22, 458832, 9, 31, 27, 30, 20, 19, 327745, 21, 32, 3, 15, 196670, 32, 31, 65789, 65592,
        ],
        silent_words: None,
        workgroup_size: [1; 3],
        workgroup_bytes: 0,
        varying_locations: 0,
        nesting: 0,
        params: &[],
        block: NO_BLOCK,
        report: None,
        name_checks: &[],
    };

    pub fn with() -> VertexCall<'static, Vec4> {
        // SAFETY: the module is valid, and touches no memory.
        unsafe { vertex_call(Self::TWIN, &[]) }
    }
}

/// Passes on the counts of an indirect dispatch, if the device takes them. `checked` starts as zeros.
///
/// ```text
/// #[shader(compute, workgroup_size(1))]
/// fn check_indirect_counts(most: UVec3, counts: &[u32], checked: &mut [u32]) {
///     let wanted = UVec3::new(counts[0], counts[1], counts[2]);
///     assert!(
///         wanted.cmple(most).all(),
///         "its indirect dispatch was skipped: {wanted} workgroups are past the device's limit of {most}"
///     );
///     checked[0] = wanted.x;
///     checked[1] = wanted.y;
///     checked[2] = wanted.z;
/// }
/// ```
#[allow(non_camel_case_types)]
pub struct check_indirect_counts {}

impl check_indirect_counts {
    const TWIN: &'static Twin = &Twin {
        layout: Layout::__new("check_indirect_counts", Stage::Compute, &[], &[], &[], &[], &[]),
        id: 0x6368_6563_6B5F_696E_6469_7265_6374_0000,
        words: &[
            119734787, 66304, 458752, 100, 0, 131089, 1, 393227, 1, 1280527431, 1685353262, 808793134, 0, 196622, 0, 1,
            589839, 5, 2, 1667590243, 1852399467, 1701996900, 1667200099, 1953396079, 115, 393232, 2, 17, 1, 1, 1,
            262215, 3, 6, 4, 262216, 4, 0, 24, 327752, 4, 0, 35, 0, 196679, 4, 2, 262215, 5, 34, 0, 262215, 5, 33, 0,
            327752, 6, 0, 35, 0, 327752, 6, 1, 35, 4, 327752, 6, 2, 35, 8, 327752, 6, 3, 35, 12, 327752, 6, 4, 35, 16,
            327752, 6, 5, 35, 20, 327752, 6, 6, 35, 24, 327752, 6, 7, 35, 28, 196679, 6, 2, 262215, 7, 6, 4, 327752, 8,
            0, 35, 0, 196679, 8, 2, 262215, 9, 34, 0, 262215, 9, 33, 2, 262215, 10, 6, 4, 327752, 11, 0, 35, 0, 196679,
            11, 2, 262215, 12, 34, 0, 262215, 12, 33, 1, 262215, 13, 11, 25, 131091, 14, 196641, 15, 14, 262165, 16,
            32, 0, 262167, 17, 16, 3, 196637, 3, 16, 196638, 4, 3, 262176, 18, 12, 4, 262203, 18, 5, 12, 262165, 19,
            32, 1, 262187, 19, 20, 0, 655390, 6, 16, 16, 16, 16, 16, 16, 16, 16, 262176, 21, 9, 6, 262203, 21, 22, 9,
            262187, 19, 23, 3, 262176, 24, 9, 16, 262176, 25, 12, 16, 262187, 16, 26, 1, 262187, 16, 27, 2, 131092, 28,
            262187, 16, 29, 0, 262187, 19, 30, 1, 262187, 19, 31, 2, 196637, 7, 16, 196638, 8, 7, 262176, 32, 12, 8,
            262203, 32, 9, 12, 262187, 19, 33, 7, 262187, 16, 34, 5, 262187, 16, 35, 6, 262187, 16, 36, 7, 262187, 16,
            37, 8, 262187, 16, 38, 9, 262187, 16, 39, 10, 196637, 10, 16, 196638, 11, 10, 262176, 40, 12, 11, 262203,
            40, 12, 12, 262187, 19, 41, 5, 393260, 17, 13, 26, 26, 26, 327734, 14, 2, 0, 15, 131320, 42, 196855, 43, 0,
            196859, 29, 44, 131320, 44, 327745, 24, 45, 22, 23, 262205, 16, 46, 45, 393281, 25, 47, 5, 20, 46, 262205,
            16, 48, 47, 327808, 16, 49, 46, 26, 393281, 25, 50, 5, 20, 49, 262205, 16, 51, 50, 327808, 16, 52, 46, 27,
            393281, 25, 53, 5, 20, 52, 262205, 16, 54, 53, 327745, 24, 55, 22, 20, 262205, 16, 56, 55, 327852, 28, 57,
            48, 56, 262312, 28, 58, 57, 196855, 59, 0, 262394, 58, 60, 59, 131320, 60, 327745, 24, 61, 22, 30, 262205,
            16, 62, 61, 327852, 28, 63, 51, 62, 131321, 59, 131320, 59, 458997, 28, 64, 57, 44, 63, 60, 262312, 28, 65,
            64, 196855, 66, 0, 262394, 65, 67, 66, 131320, 67, 327745, 24, 68, 22, 31, 262205, 16, 69, 68, 327852, 28,
            70, 54, 69, 131321, 66, 131320, 66, 458997, 28, 71, 64, 59, 70, 67, 196855, 72, 0, 262394, 71, 73, 72,
            131320, 73, 327745, 24, 74, 22, 33, 262205, 16, 75, 74, 393281, 25, 76, 9, 20, 75, 196670, 76, 26, 327808,
            16, 77, 75, 34, 393281, 25, 78, 9, 20, 77, 196670, 78, 48, 327808, 16, 79, 75, 35, 393281, 25, 80, 9, 20,
            79, 196670, 80, 51, 327808, 16, 81, 75, 36, 393281, 25, 82, 9, 20, 81, 196670, 82, 54, 327808, 16, 83, 75,
            37, 393281, 25, 84, 9, 20, 83, 196670, 84, 56, 327808, 16, 85, 75, 38, 327745, 24, 86, 22, 30, 262205, 16,
            87, 86, 393281, 25, 88, 9, 20, 85, 196670, 88, 87, 327808, 16, 89, 75, 39, 327745, 24, 90, 22, 31, 262205,
            16, 91, 90, 393281, 25, 92, 9, 20, 89, 196670, 92, 91, 131321, 43, 131320, 72, 327745, 24, 93, 22, 41,
            262205, 16, 94, 93, 393281, 25, 95, 12, 20, 94, 196670, 95, 48, 327808, 16, 96, 94, 26, 393281, 25, 97, 12,
            20, 96, 196670, 97, 51, 327808, 16, 98, 94, 27, 393281, 25, 99, 12, 20, 98, 196670, 99, 54, 131321, 43,
            131320, 43, 65789, 65592,
        ],
        nesting: 2,
        params: &[
            Param { name: "most", kind: ParamKind::Value { offset: 0 } },
            Param { name: "counts", kind: ParamKind::Slice { binding: 0, offset: 12, usage: SliceUsage::Read } },
            Param { name: "checked", kind: ParamKind::Slice { binding: 1, offset: 20, usage: SliceUsage::Write } },
        ],
        block: Block { size: 32, ..NO_BLOCK },
        report: Some(Report {
            binding: 2,
            slot: 28,
            slot_words: PANIC_HEADER_WORDS + 6,
            log: None,
            only_loops: false,
            messages: &[Message {
                kind: MessageKind::Panic,
                file: file!(),
                line: line!(),
                column: column!(),
                arguments: &[Shape::Vector("UVec3", &Shape::Unsigned(32), 3); 2],
                write: |out, values| {
                    let (wanted, most) = (values[0], values[1]);
                    write!(
                        out,
                        "its indirect dispatch was skipped: {wanted} workgroups are past the device's limit of {most}"
                    )
                },
            }],
            strings: &[],
        }),
        ..*full_screen::TWIN
    };

    /// `counts` and `checked` have three elements each.
    pub fn with<'a>(most: UVec3, counts: BufferSlice<'a, u32>, checked: &'a mut Buffer<u32>) -> ComputeCall<'a> {
        assert!(counts.len() == 3 && checked.len() == 3);
        // SAFETY: the module is valid, and touches three elements of each slice and its panic slot.
        unsafe { compute_call(Self::TWIN, &[Arg::value(&most), Arg::slice(counts), Arg::slice_mut(checked)]) }
    }
}
