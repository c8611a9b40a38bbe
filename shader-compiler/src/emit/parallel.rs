//! Atomics, barriers, subgroups and workgroup memory.

use shader_ir::*;
use shader_spirv::{
    GroupOperation, MemorySemantics as Semantics, Op as S, Operand, Scope, SpirVCapability as Capability, Version,
};

use super::arith::by_kind;
use super::buffer::View;
use super::lavapipe::Fence;
use super::memory::{Hop, Target};
use super::{Emitter, Id};
use crate::diagnostic::Error;
use crate::entry::interface::Builtin;
use crate::entry::options::Zeroing;

impl Emitter<'_> {
    /// A relaxed atomic on a `u32` in a buffer.
    pub(super) fn relaxed(&mut self, op: S, pointer: Id, operands: &[Id]) -> Id {
        self.relaxed_in(Scope::Device, op, pointer, operands)
    }

    pub(super) fn relaxed_in(&mut self, scope: Scope, op: S, pointer: Id, operands: &[Id]) -> Id {
        let args = [&[pointer, self.word(scope as u32), self.word(0)], operands].concat();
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
        let ty = result.cloned().unwrap_or_else(|| self.job.module.type_of(operands[0]));
        if ty.lane().bits() == 64 {
            self.need(Capability::Int64Atomics, "a 64-bit atomic", "use `AtomicU32`");
        }
        let scope = if self.job.module.memory(access.memory).kind == MemoryKind::Workgroup {
            Scope::Workgroup
        } else {
            Scope::Device
        };
        let semantics = |this: &mut Self, ordering: Semantics, fence: Fence| {
            let all = ordering | Semantics::UNIFORM_MEMORY | Semantics::WORKGROUP_MEMORY | Semantics::IMAGE_MEMORY;
            this.word(if fence == Fence::Dropped { 0 } else { all.bits() })
        };
        let (opcode, ordering) = match op {
            Atomic::Load => (S::AtomicLoad, Semantics::ACQUIRE),
            Atomic::Store => (S::AtomicStore, Semantics::RELEASE),
            Atomic::Swap => (S::AtomicExchange, Semantics::ACQUIRE_RELEASE),
            Atomic::CompareSwap => (S::AtomicCompareExchange, Semantics::ACQUIRE_RELEASE),
            Atomic::Add => (S::AtomicIAdd, Semantics::ACQUIRE_RELEASE),
            Atomic::Sub => (S::AtomicISub, Semantics::ACQUIRE_RELEASE),
            Atomic::Min => (by_kind(ty.lane(), S::Nop, S::AtomicSMin, S::AtomicUMin), Semantics::ACQUIRE_RELEASE),
            Atomic::Max => (by_kind(ty.lane(), S::Nop, S::AtomicSMax, S::AtomicUMax), Semantics::ACQUIRE_RELEASE),
            Atomic::And => (S::AtomicAnd, Semantics::ACQUIRE_RELEASE),
            Atomic::Or => (S::AtomicOr, Semantics::ACQUIRE_RELEASE),
            Atomic::Xor => (S::AtomicXor, Semantics::ACQUIRE_RELEASE),
        };
        let write = |this: &mut Self, fence| {
            let hops = this.hops(access, args, None);
            let (pointer, held) = this.atomic_pointer(access.memory, &hops, &ty);
            let mut all = vec![pointer, this.word(scope as u32), semantics(this, ordering, fence)];
            all.extend((op == Atomic::CompareSwap).then(|| semantics(this, Semantics::ACQUIRE, fence)));
            for operand in this.values(operands) {
                all.push(this.convert(operand, &ty, &held));
            }
            if result.is_none() {
                this.with(|block, _| block.effect(opcode, &all));
                return None;
            }
            let before = this.op(opcode, &held, &all);
            Some((this.convert(before, &held, &ty), ty.clone()))
        };
        // An invocation that has panicked still sees what the others see, so that it takes the same uniform branches.
        let guard = if op == Atomic::Load { self.guard(args[0]) } else { self.may_write(args[0]) };
        self.only_if(
            guard,
            |this| if order == Order::Relaxed { write(this, Fence::Dropped) } else { this.fenced(write) },
        )
    }

    /// Also returns the type that it points to.
    fn atomic_pointer(&mut self, memory: MemoryId, hops: &[Hop], ty: &Type) -> (Id, Type) {
        match self.target(memory, hops, ty) {
            Target::Pointer(pointer) => (pointer, ty.clone()),
            Target::Spot(buffer, spot) if buffer.view == View::Typed => {
                (self.chain(&buffer, &spot.declared, &spot.chain), ty.clone())
            }
            Target::Spot(buffer, spot) | Target::Lane(buffer, spot, ..) => {
                if ty.lane().bits() == 64 {
                    let message =
                        "a 64-bit atomic can't share an element with a `bool` or an enum; give it a buffer of its own";
                    self.fail(Error::shader(self.span, message));
                }
                (self.word_at(&buffer, &spot, 0).0, Type::U32)
            }
        }
    }

    fn wait(&mut self, scope: Scope, memory: Semantics) {
        let args =
            [scope as u32, scope as u32, (Semantics::ACQUIRE_RELEASE | memory).bits()].map(|word| self.word(word));
        self.with(|block, _| block.effect(S::ControlBarrier, &args));
    }

    pub(super) fn barrier(&mut self, barrier: Barrier) {
        let storage = Semantics::UNIFORM_MEMORY | Semantics::IMAGE_MEMORY;
        if barrier == Barrier::Subgroup {
            self.need_subgroups(Capability::GroupNonUniform);
            let is_compute = self.job.options.stage == crate::Stage::Compute;
            let memory = if is_compute { storage | Semantics::WORKGROUP_MEMORY } else { storage };
            self.fenced(|this, fence| (fence == Fence::Kept).then(|| this.wait(Scope::Subgroup, memory)).and(None));
            return;
        }
        let memory = if barrier == Barrier::Storage { storage } else { Semantics::WORKGROUP_MEMORY };
        self.sharing_panics(|this, shares| {
            this.wait(Scope::Workgroup, if shares { memory | Semantics::WORKGROUP_MEMORY } else { memory })
        });
    }

    pub(super) fn need_subgroups(&mut self, capability: Capability) {
        self.need_version(Version::V1_3, "a subgroup operation");
        self.need(capability, "this subgroup operation", "use workgroup memory and a barrier");
    }

    pub(super) fn subgroup(&mut self, op: Subgroup, args: &[Value], ty: &Type) -> Id {
        use Capability as C;
        let (lane, mut scan) = (ty.lane(), None);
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

    /// Zeroes workgroup memory, each invocation its share.
    pub(super) fn prepare_workgroup_memory(&mut self) {
        let (options, mut must_wait) = (self.job.options, self.reset_shared_panics());
        if options.zeroing == Zeroing::Polyfill || options.zeroing == Zeroing::Native && self.job.twin.is_some() {
            for (id, memory) in
                (0..).zip(&self.job.module.memories).filter(|(_, memory)| memory.kind == MemoryKind::Workgroup)
            {
                self.zero_shared(MemoryId(id), &memory.ty, options.workgroup_size.iter().product());
                must_wait = true;
            }
        }
        if must_wait {
            self.wait(Scope::Workgroup, Semantics::WORKGROUP_MEMORY);
        }
    }

    /// A struct is written field by field, since wgpu can't store one whole if it holds an atomic.
    fn zero_fields(&mut self, memory: MemoryId, hops: &mut Vec<Hop>, ty: &Type) {
        if let Type::Struct(fields) = ty {
            for (index, field) in (0..).zip(fields.iter()) {
                hops.push(Hop::Fixed(index));
                self.zero_fields(memory, hops, field);
                hops.pop();
            }
        } else if let Target::Pointer(pointer) = self.target(memory, hops, ty) {
            let zero = self.zero(ty);
            self.with(|block, _| block.store(pointer, zero));
        }
    }

    fn zero_shared(&mut self, memory: MemoryId, mut element: &Type, invocations: u32) {
        let mut lens = Vec::new();
        while let Type::Array(inner, len) = element {
            lens.push((*len).max(1));
            element = inner;
        }
        let total = lens.iter().fold(1, |total: u32, len| total.saturating_mul(*len));
        let zero_one = |this: &mut Self, mut index: Id| {
            let mut hops = Vec::new();
            for len in lens.iter().skip(1).rev() {
                hops.push(Hop::Moving(this.word_op(Arith::Rem, index, *len)));
                index = this.word_op(Arith::Div, index, *len);
            }
            hops.extend(lens.first().map(|_| Hop::Moving(index)));
            hops.reverse();
            this.zero_fields(memory, &mut hops, element);
        };
        let (lane, end) = (self.builtin(Builtin::LocalInvocationIndex), self.word(total));
        if total > invocations {
            self.count(lane, end, invocations, zero_one);
        } else {
            let is_needed = (total < invocations).then(|| self.logic(S::ULessThan, &[lane, end]));
            self.when(is_needed, |this| zero_one(this, lane));
        }
    }
}
