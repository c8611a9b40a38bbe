//! Atomics, barriers and subgroups.

use shader_ir::*;
use shader_spirv::{
    GroupOperation, MemorySemantics as Semantics, Op as S, Operand, Scope, SpirVCapability as Capability, Version,
};

use super::arith::{by_kind, by_sign};
use super::buffer::View;
use super::memory::{Hop, Target};
use super::{Emitter, Id};
use crate::diagnostic::Error;

pub(super) fn atomic_opcode(op: Atomic, lane: Scalar) -> S {
    match op {
        Atomic::Load => S::AtomicLoad,
        Atomic::Store => S::AtomicStore,
        Atomic::Swap => S::AtomicExchange,
        Atomic::CompareSwap => S::AtomicCompareExchange,
        Atomic::Add => S::AtomicIAdd,
        Atomic::Sub => S::AtomicISub,
        Atomic::Min => by_sign(lane, S::AtomicSMin, S::AtomicUMin),
        Atomic::Max => by_sign(lane, S::AtomicSMax, S::AtomicUMax),
        Atomic::And => S::AtomicAnd,
        Atomic::Or => S::AtomicOr,
        Atomic::Xor => S::AtomicXor,
        Atomic::FloatAdd => S::AtomicFAddEXT,
    }
}

impl Emitter<'_> {
    /// A relaxed atomic on a `u32` in a buffer.
    pub(super) fn relaxed(&mut self, op: S, pointer: Id, operands: &[Id]) -> Id {
        let args = [&[pointer, self.word(Scope::Device as u32), self.word(0)], operands].concat();
        self.op(op, &Type::U32, &args)
    }

    pub(super) fn atomic(
        &mut self,
        (op, order): (Atomic, Order),
        access: &Access,
        args: &[Value],
        result: Option<&Type>,
    ) -> Option<Id> {
        let operands = &args[access.arity()..];
        let ty = result.cloned().unwrap_or_else(|| self.module.type_of(operands[0]));
        if ty.lane().bits() == 64 {
            self.need(Capability::Int64Atomics, "a 64-bit atomic", "use `AtomicU32`");
        }
        let scope = if self.module.memory(access.memory).kind == MemoryKind::Workgroup {
            Scope::Workgroup
        } else {
            Scope::Device
        };
        let semantics = |this: &mut Self, ordering: Semantics| {
            let all = this.with_transfers(ordering)
                | Semantics::UNIFORM_MEMORY
                | Semantics::WORKGROUP_MEMORY
                | Semantics::IMAGE_MEMORY;
            this.word(if order == Order::Relaxed { 0 } else { all.bits() })
        };
        let opcode = atomic_opcode(op, ty.lane());
        let ordering = match op {
            Atomic::Load => Semantics::ACQUIRE,
            Atomic::Store => Semantics::RELEASE,
            _ => Semantics::ACQUIRE_RELEASE,
        };
        if op == Atomic::FloatAdd {
            assert!(ty.lane().is_float(), "no pass has spelled out a sum of floats' bits");
            self.out.add_capability(Capability::AtomicFloat32AddEXT);
            self.out.add_extension("SPV_EXT_shader_atomic_float_add");
        }
        let guard = self.guard(args[0]);
        self.only_if(guard, |this| {
            let hops = this.hops(access, args);
            let (pointer, held) = this.whole_pointer(access.memory, &hops, &ty);
            let mut all = vec![pointer, this.word(scope as u32), semantics(this, ordering)];
            all.extend((op == Atomic::CompareSwap).then(|| semantics(this, Semantics::ACQUIRE)));
            for operand in this.values(operands) {
                all.push(this.convert(operand, &ty, &held));
            }
            if result.is_none() {
                this.with(|block, _| block.effect(opcode, &all));
                return None;
            }
            let before = this.op(opcode, &held, &all);
            Some((this.convert(before, &held, &ty), ty.clone()))
        })
    }

    /// A pointer to one integer, and the type that it points to.
    pub(super) fn whole_pointer(&mut self, memory: MemoryId, hops: &[Hop], ty: &Type) -> (Id, Type) {
        match self.target(memory, hops, ty) {
            Target::Pointer(pointer) => (pointer, ty.clone()),
            Target::Address(buffer, address) if buffer.view == View::Typed => {
                (self.chain(&buffer, &address.declared, &address.chain), ty.clone())
            }
            Target::Address(buffer, address) | Target::Lane(buffer, address, ..) => {
                if ty.lane().bits() == 64 {
                    let message =
                        "a 64-bit atomic can't share an element with a `bool` or an enum; give it a buffer of its own";
                    self.fail(Error::shader(self.span, message));
                }
                (self.word_at(&buffer, &address, 0).0, Type::U32)
            }
        }
    }

    /// Under Vulkan's memory model, a release must say that it makes writes available, and an acquire visible.
    fn with_transfers(&self, ordering: Semantics) -> Semantics {
        match ordering {
            _ if !self.has_vulkan_model => ordering,
            Semantics::ACQUIRE => ordering | Semantics::MAKE_VISIBLE,
            Semantics::RELEASE => ordering | Semantics::MAKE_AVAILABLE,
            _ => ordering | Semantics::MAKE_VISIBLE | Semantics::MAKE_AVAILABLE,
        }
    }

    pub(super) fn barrier(&mut self, barrier: Barrier) {
        let storage = Semantics::UNIFORM_MEMORY | Semantics::IMAGE_MEMORY;
        let has_workgroups = self.module.interface.workgroup().is_some();
        let (scope, memory) = match barrier {
            Barrier::Workgroup => (Scope::Workgroup, Semantics::WORKGROUP_MEMORY),
            Barrier::Storage => (Scope::Workgroup, storage),
            Barrier::All => (Scope::Workgroup, storage | Semantics::WORKGROUP_MEMORY),
            Barrier::Subgroup if has_workgroups => (Scope::Subgroup, storage | Semantics::WORKGROUP_MEMORY),
            Barrier::Subgroup => (Scope::Subgroup, storage),
            Barrier::Fence if has_workgroups => (Scope::Device, storage | Semantics::WORKGROUP_MEMORY),
            Barrier::Fence => (Scope::Device, storage),
        };
        if barrier == Barrier::Subgroup {
            self.need_subgroups(Capability::GroupNonUniform);
        }
        let semantics = self.with_transfers(Semantics::ACQUIRE_RELEASE) | memory;
        let args = [scope as u32, scope as u32, semantics.bits()].map(|word| self.word(word));
        let (op, args) =
            if barrier == Barrier::Fence { (S::MemoryBarrier, &args[1..]) } else { (S::ControlBarrier, &args[..]) };
        self.with(|block, _| block.effect(op, args));
    }

    pub(super) fn need_subgroups(&mut self, capability: Capability) {
        self.need_version(Version::V1_3, "a subgroup operation");
        self.need(capability, "this subgroup operation", "use workgroup memory and a barrier");
    }

    pub(super) fn subgroup(&mut self, op: Subgroup, args: &[Value], ty: &Type) -> Id {
        use Capability as C;
        let lane = ty.lane();
        let mut scan = None;
        let bitwise = |logical, bits| if lane == Scalar::Bool { logical } else { bits };
        let (opcode, capability) = match op {
            Subgroup::Elect => (S::GroupNonUniformElect, C::GroupNonUniform),
            Subgroup::All => (S::GroupNonUniformAll, C::GroupNonUniformVote),
            Subgroup::Any => (S::GroupNonUniformAny, C::GroupNonUniformVote),
            Subgroup::Ballot => (S::GroupNonUniformBallot, C::GroupNonUniformBallot),
            Subgroup::BroadcastFirst => (S::GroupNonUniformBroadcastFirst, C::GroupNonUniformBallot),
            Subgroup::Shuffle => (S::GroupNonUniformShuffle, C::GroupNonUniformShuffle),
            Subgroup::ShuffleXor => (S::GroupNonUniformShuffleXor, C::GroupNonUniformShuffle),
            Subgroup::ShuffleUp => (S::GroupNonUniformShuffleUp, C::GroupNonUniformShuffleRelative),
            Subgroup::ShuffleDown => (S::GroupNonUniformShuffleDown, C::GroupNonUniformShuffleRelative),
            Subgroup::Combine(how, extent) => {
                scan = Some(match extent {
                    Scan::Whole => GroupOperation::Reduce,
                    Scan::Inclusive => GroupOperation::InclusiveScan,
                    Scan::Exclusive => GroupOperation::ExclusiveScan,
                });
                let opcode = match how {
                    Combine::Add => {
                        by_kind(lane, S::GroupNonUniformFAdd, S::GroupNonUniformIAdd, S::GroupNonUniformIAdd)
                    }
                    Combine::Mul => {
                        by_kind(lane, S::GroupNonUniformFMul, S::GroupNonUniformIMul, S::GroupNonUniformIMul)
                    }
                    Combine::Min => {
                        by_kind(lane, S::GroupNonUniformFMin, S::GroupNonUniformSMin, S::GroupNonUniformUMin)
                    }
                    Combine::Max => {
                        by_kind(lane, S::GroupNonUniformFMax, S::GroupNonUniformSMax, S::GroupNonUniformUMax)
                    }
                    Combine::And => bitwise(S::GroupNonUniformLogicalAnd, S::GroupNonUniformBitwiseAnd),
                    Combine::Or => bitwise(S::GroupNonUniformLogicalOr, S::GroupNonUniformBitwiseOr),
                    Combine::Xor => bitwise(S::GroupNonUniformLogicalXor, S::GroupNonUniformBitwiseXor),
                };
                (opcode, C::GroupNonUniformArithmetic)
            }
        };
        self.need_subgroups(capability);
        let mut operands = vec![Operand::IdScope(self.word(Scope::Subgroup as u32).id())];
        operands.extend(scan.map(Operand::GroupOperation));
        operands.extend(self.values(args).into_iter().map(Operand::from));
        let ty = self.ty(ty);
        self.with(|block, out| block.op_with(out, opcode, ty, operands))
    }
}
