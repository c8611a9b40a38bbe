//! Execution modes, with their operands.

use crate::decoration::enum_with_operands;
use crate::{ExecutionModeKind, Op, Operand, SpirVInstruction};

enum_with_operands! {
    /// A mode in which an entry point runs, with its operands.
    ExecutionMode from ExecutionModeKind {
        /// How many times a geometry shader runs for each primitive.
        Invocations(count: u32 = LiteralBit32),
        /// Tessellated edges have equal segments.
        SpacingEqual,
        /// Tessellated edges have an even number of segments.
        SpacingFractionalEven,
        /// Tessellated edges have an odd number of segments.
        SpacingFractionalOdd,
        /// Tessellated triangles are clockwise.
        VertexOrderCw,
        /// Tessellated triangles are counter-clockwise.
        VertexOrderCcw,
        /// Pixel centres have whole coordinates.
        PixelCenterInteger,
        /// Fragment coordinates start at the upper left, as Vulkan requires.
        OriginUpperLeft,
        /// Fragment coordinates start at the lower left.
        OriginLowerLeft,
        /// Depth and stencil tests run before the fragment shader.
        EarlyFragmentTests,
        /// Tessellation makes points.
        PointMode,
        /// The stage feeds transform feedback.
        Xfb,
        /// The fragment shader writes the depth.
        DepthReplacing,
        /// The depth written is no less than the fragment's own.
        DepthGreater,
        /// The depth written is no greater than the fragment's own.
        DepthLess,
        /// The depth written is the fragment's own.
        DepthUnchanged,
        /// The workgroup's size along x, y and z.
        LocalSize(x: u32 = LiteralBit32, y: u32 = LiteralBit32, z: u32 = LiteralBit32),
        /// The ids of the constants that give the workgroup's size along x, y and z.
        LocalSizeId(x: u32 = IdRef, y: u32 = IdRef, z: u32 = IdRef),
        /// The geometry shader takes points.
        InputPoints,
        /// The geometry shader takes lines.
        InputLines,
        /// The geometry shader takes lines with their neighbours.
        InputLinesAdjacency,
        /// The geometry shader takes triangles, or tessellation makes them.
        Triangles,
        /// The geometry shader takes triangles with their neighbours.
        InputTrianglesAdjacency,
        /// Tessellation makes quads.
        Quads,
        /// Tessellation makes isolines.
        Isolines,
        /// The most vertices that the stage emits, or the size of its output patch.
        OutputVertices(count: u32 = LiteralBit32),
        /// The stage emits points.
        OutputPoints,
        /// The geometry shader emits line strips.
        OutputLineStrip,
        /// The geometry shader emits triangle strips.
        OutputTriangleStrip,
        /// The mesh shader emits lines.
        OutputLinesEXT,
        /// The mesh shader emits triangles.
        OutputTrianglesEXT,
        /// The most primitives that the mesh shader emits.
        OutputPrimitivesEXT(count: u32 = LiteralBit32),
        /// Floats of this width keep their denormals.
        DenormPreserve(width: u32 = LiteralBit32),
        /// Floats of this width flush denormals to zero.
        DenormFlushToZero(width: u32 = LiteralBit32),
        /// Floats of this width keep the sign of zero, infinities and NaNs.
        SignedZeroInfNanPreserve(width: u32 = LiteralBit32),
        /// Floats of this width round to the nearest, ties to even.
        RoundingModeRTE(width: u32 = LiteralBit32),
        /// Floats of this width round toward zero.
        RoundingModeRTZ(width: u32 = LiteralBit32),
    }
}

impl ExecutionMode {
    /// The instruction that gives this mode to the entry point `function`.
    pub(crate) fn instruction(&self, function: u32) -> SpirVInstruction {
        let extra = self.operands();
        let has_ids = extra.iter().any(|operand| operand.id_ref_any().is_some());
        let mut operands = vec![Operand::IdRef(function), Operand::ExecutionMode(self.kind())];
        operands.extend(extra);
        SpirVInstruction::without_result(if has_ids { Op::ExecutionModeId } else { Op::ExecutionMode }, operands)
    }
}
