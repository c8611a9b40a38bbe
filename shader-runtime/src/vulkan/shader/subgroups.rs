//! What a compute shader asks of its subgroups: their size, and cooperative matrices.

use std::collections::HashMap;
use std::fmt::Display;

use ash::vk;
use spirv::Op;

use super::module::instructions;
use crate::gpu::Accumulates;
use crate::twin::Twin;
use crate::vulkan::driver::{Context, MatrixProduct, Number};
use crate::vulkan::error::Limit;
use crate::{Device, Error, NumberKind};

impl Device {
    /// Whether it runs a shader that has the option `subgroup_size(size)`.
    pub fn has_subgroup_size(&self, size: u32) -> bool {
        if self.is_simulator() {
            return size.is_power_of_two() && (4..=128).contains(&size);
        }
        can_require(self.context(), size) || is_always(self.context(), size)
    }

    /// Whether it can multiply an `m` by `k` [`MatrixA`](crate::gpu::MatrixA) of `Factor`s with a `k` by `n`
    /// [`MatrixB`](crate::gpu::MatrixB), into an [`Accumulator`](crate::gpu::Accumulator) of `Sum`s.
    pub fn has_cooperative_matrices<Factor, Sum: Accumulates<Factor>>(&self, [m, n, k]: [u32; 3]) -> bool {
        let [factor, sum] = [size_of::<Factor>(), size_of::<Sum>()].map(|bytes| Number(Sum::__KIND, 8 * bytes as u32));
        self.is_simulator() || self.context().matrix_products.contains(&MatrixProduct { size: [m, n, k], factor, sum })
    }
}

fn can_require(context: &Context, size: u32) -> bool {
    let sizes = &context.adapter.subgroup_sizes;
    context.features.subgroup_sizes.subgroup_size_control == vk::TRUE
        && sizes.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE)
        && size.is_power_of_two()
        && (sizes.min_subgroup_size..=sizes.max_subgroup_size).contains(&size)
}

/// Unless a pipeline says otherwise, a module before SPIR-V 1.6 gets the usual size. A device that has others may fill only
/// a part of each such subgroup, though.
fn is_always(context: &Context, size: u32) -> bool {
    size == context.adapter.v11.subgroup_size && [0, size].contains(&context.adapter.subgroup_sizes.min_subgroup_size)
}

/// What a pipeline's stage must say of its subgroups.
#[derive(Clone, Copy, Default)]
pub struct Subgroups {
    pub required_size: Option<u32>,
    pub flags: vk::PipelineShaderStageCreateFlags,
}

impl Subgroups {
    /// Fails if the device can't give a module what it asks for.
    pub fn of(context: &Context, twin: &Twin, words: &[u32], subject: &dyn Display) -> Result<Self, Error> {
        let (asked, width) = (twin.layout.subgroup_size, twin.workgroup_size[0]);
        let required_size = asked.filter(|size| can_require(context, *size));
        if let Some(size) = asked {
            context.require(
                required_size.is_some() || is_always(context, size),
                subject,
                format_args!("subgroups of {size}"),
            )?;
        }
        if let Some(size) = required_size {
            let most = context.adapter.subgroup_sizes.max_compute_workgroup_subgroups;
            Limit::new("maxComputeWorkgroupSubgroups", most, "use a smaller `workgroup_size`, or larger subgroups")
                .check(twin.workgroup_size.iter().product::<u32>().div_ceil(size), subject)?;
        }
        let has_matrices = check_matrices(context, words, subject)?;
        let size = asked.unwrap_or(context.adapter.v11.subgroup_size);
        if has_matrices && !width.is_multiple_of(size) {
            return Err(Error::argument(format_args!(
                "{subject} has cooperative matrices, which need whole subgroups; make its workgroup's width a multiple of {size}"
            )));
        }
        let can_fill = context.features.subgroup_sizes.compute_full_subgroups == vk::TRUE && width.is_multiple_of(size);
        let mut flags = vk::PipelineShaderStageCreateFlags::empty();
        if can_fill && (has_matrices || asked.is_some()) {
            flags = vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS;
        }
        Ok(Self { required_size, flags })
    }
}

#[derive(Clone, Copy)]
struct MatrixType {
    component: Number,
    rows: u32,
    columns: u32,
}

/// Returns whether the module has any.
fn check_matrices(context: &Context, words: &[u32], subject: &dyn Display) -> Result<bool, Error> {
    let (mut numbers, mut constants) = (HashMap::new(), HashMap::new());
    // Each type, and each value of such a type.
    let mut matrices = HashMap::<u32, MatrixType>::new();
    let offered = &context.matrix_products;
    for instruction in instructions(words) {
        match (instruction.op, instruction.operands) {
            (Some(Op::TypeFloat), &[id, bits, ..]) => _ = numbers.insert(id, Number(NumberKind::Float, bits)),
            (Some(Op::TypeInt), &[id, bits, 0]) => _ = numbers.insert(id, Number(NumberKind::Unsigned, bits)),
            (Some(Op::TypeInt), &[id, bits, _]) => _ = numbers.insert(id, Number(NumberKind::Signed, bits)),
            (Some(Op::Constant), &[_, id, value]) => _ = constants.insert(id, value),
            (Some(Op::TypeCooperativeMatrixKHR), &[id, component, _, rows, columns, usage]) => {
                // Another compiler may specialize these, and whoever loads its module vouches for them.
                let (Some(&component), [Some(&rows), Some(&columns), Some(&usage)]) =
                    (numbers.get(&component), [rows, columns, usage].map(|id| constants.get(&id)))
                else {
                    continue;
                };
                let has_it = |&MatrixProduct { size: [m, n, k], factor, sum }: &MatrixProduct| {
                    [(factor, m, k), (factor, k, n), (sum, m, n)].get(usage as usize)
                        == Some(&(component, rows, columns))
                };
                let feature = format_args!("cooperative matrices of {rows} by {columns} {component}s");
                context.require(offered.iter().any(has_it), subject, feature)?;
                matrices.insert(id, MatrixType { component, rows, columns });
            }
            (Some(Op::CooperativeMatrixMulAddKHR), &[ty, id, a, ..])
                if let (Some(&sum), Some(&a)) = (matrices.get(&ty), matrices.get(&a)) =>
            {
                let size = [sum.rows, sum.columns, a.columns];
                let has_it = offered.contains(&MatrixProduct { size, factor: a.component, sum: sum.component });
                let feature =
                    format_args!("cooperative products of size {size:?}, of {}s into {}s", a.component, sum.component);
                context.require(has_it, subject, feature)?;
                matrices.insert(id, sum);
            }
            (
                Some(
                    Op::CooperativeMatrixLoadKHR
                    | Op::Phi
                    | Op::ConstantNull
                    | Op::CompositeExtract
                    | Op::FunctionParameter,
                ),
                &[ty, id, ..],
            ) => matrices.extend(matrices.get(&ty).map(|&matrix| (id, matrix))),
            _ => {}
        }
    }
    Ok(!matrices.is_empty())
}
