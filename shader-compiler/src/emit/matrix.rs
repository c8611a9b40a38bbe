//! Cooperative matrices, and the memory model that they need.

use shader_ir::*;
use shader_spirv::spirv::CooperativeMatrixOperands as Signs;
use shader_spirv::{AddressingModel, MemoryModel, Op as S, Operand, SpirVCapability as Capability, SpirVType, Version};

use super::types::scalar_type;
use super::{Emitter, Id};

pub(super) fn matrix_type(matrix: MatrixType) -> SpirVType {
    SpirVType::CooperativeMatrix {
        component: Box::new(scalar_type(matrix.component())),
        rows: matrix.rows.into(),
        columns: matrix.columns.into(),
        usage: match matrix.role {
            MatrixRole::A => 0,
            MatrixRole::B => 1,
            MatrixRole::Accumulator => 2,
        },
    }
}

impl Emitter<'_> {
    pub(super) fn declare_vulkan_model(&mut self) {
        self.out.set_memory_model(AddressingModel::Logical, MemoryModel::Vulkan);
        self.out.add_capability(Capability::VulkanMemoryModel);
        self.out.add_capability(Capability::VulkanMemoryModelDeviceScope);
        self.extension("SPV_KHR_vulkan_memory_model", Version::V1_5);
    }

    pub(super) fn need_matrices(&mut self) {
        self.need_version(Version::V1_3, "a cooperative matrix");
        self.need(Capability::CooperativeMatrixKHR, "a cooperative matrix", "multiply number by number");
        self.out.add_extension("SPV_KHR_cooperative_matrix");
    }

    pub(super) fn matrix(&mut self, op: &Matrix, args: &[Value], ty: &Type) -> Option<Id> {
        let (Matrix::Load(major, access) | Matrix::Store(major, access)) = op else {
            return Some(if *op == Matrix::Splat { self.splat_matrix(args[0], ty) } else { self.mul_add(args, ty) });
        };
        let (component, guard) = (self.module.memory(access.memory).ty.part(0), self.guard(args[0]));
        self.only_if(guard, |this| {
            let hops = this.hops(access, args);
            let (pointer, _) = this.whole_pointer(access.memory, &hops, &component);
            let stored = args.get(3).map(|matrix| this.value(*matrix));
            let placement = [this.word((*major == Major::Column).into()), this.value(args[2])];
            let ids = [pointer].into_iter().chain(stored).chain(placement);
            let operands = ids.map(Operand::from).chain(this.memory_access.map(Operand::from)).collect();
            if stored.is_some() {
                this.with(|block, _| block.effect_with(S::CooperativeMatrixStoreKHR, operands));
                return None;
            }
            let id = this.ty(ty);
            Some((this.with(|block, out| block.op_with(out, S::CooperativeMatrixLoadKHR, id, operands)), ty.clone()))
        })
    }

    fn splat_matrix(&mut self, number: Value, ty: &Type) -> Id {
        let number = self.value(number);
        self.op(S::CompositeConstruct, ty, &[number])
    }

    fn mul_add(&mut self, args: &[Value], ty: &Type) -> Id {
        let mut operands: Vec<_> = self.values(args).into_iter().map(Operand::from).collect();
        // The factors are signed if the sum is.
        if matches!(ty.lane(), Scalar::Matrix(sum) if sum.component().is_signed()) {
            operands.push(Operand::CooperativeMatrixOperands(Signs::all() - Signs::SATURATING_ACCUMULATION_KHR));
        }
        let id = self.ty(ty);
        self.with(|block, out| block.op_with(out, S::CooperativeMatrixMulAddKHR, id, operands))
    }
}
