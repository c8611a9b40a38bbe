//! Ray queries. Every triangle is opaque, so a query is over after one step.

use shader_ir::{MemoryId, Scalar, Trace, Type, Value};
use shader_spirv::spirv::RayFlags;
use shader_spirv::{Op as S, SpirVCapability, SpirVType, Version};

use super::globals::Home;
use super::{Emitter, Id};

impl Emitter<'_> {
    pub(super) fn need_ray_queries(&mut self) {
        self.need_version(Version::V1_4, "a `RayScene`");
        self.need(SpirVCapability::RayQueryKHR, "a `RayScene`", "test the triangles yourself");
        self.out.add_extension("SPV_KHR_ray_query");
    }

    pub(super) fn trace(&mut self, op: Trace, scene: MemoryId, args: &[Value], ty: &Type) -> Id {
        let Home::Handle(scene) = self.home(scene) else { unreachable!("this memory is no scene") };
        let [is_valid, origin, direction, near, far, mask] = self.values(args)[..] else {
            unreachable!("the verifier has counted the operands")
        };
        let stops_early = if op == Trace::Any { RayFlags::TERMINATE_ON_FIRST_HIT_KHR } else { RayFlags::empty() };
        let flags = self.word((RayFlags::OPAQUE_KHR | stops_early).bits());
        let [query_type, scene_type] =
            [SpirVType::RayQuery, SpirVType::AccelerationStructure].map(|it| self.type_id(&it));
        let query = self.function.variable(&mut self.out, query_type, None);
        let (committed, zero, one) = (self.word(1), self.word(0), self.word(1));
        self.value_if(is_valid, ty, |this| {
            let scene = this.with(|block, out| block.load(out, scene_type, scene));
            let ray = [query, scene, flags, mask, origin, near, direction, far];
            this.with(|block, _| block.effect(S::RayQueryInitializeKHR, &ray));
            this.op(S::RayQueryProceedKHR, &Type::BOOL, &[query]);
            let get = |this: &mut Self, op, ty: &Type| this.op(op, ty, &[query, committed]);
            let kind = get(this, S::RayQueryGetIntersectionTypeKHR, &Type::U32);
            let is_hit = this.op(S::INotEqual, &Type::BOOL, &[kind, zero]);
            this.value_if(is_hit, ty, |this| {
                let float = Type::Scalar(Scalar::F32);
                let distance = get(this, S::RayQueryGetIntersectionTKHR, &float);
                let both = get(this, S::RayQueryGetIntersectionBarycentricsKHR, &Type::Vector(Scalar::F32, 2));
                let [u, v] = [0, 1].map(|lane| this.extract(&float, both, lane));
                let [distance, u, v] = [distance, u, v].map(|number| this.op(S::Bitcast, &Type::U32, &[number]));
                let instance = get(this, S::RayQueryGetIntersectionInstanceIdKHR, &Type::U32);
                let triangle = get(this, S::RayQueryGetIntersectionPrimitiveIndexKHR, &Type::U32);
                let is_front = get(this, S::RayQueryGetIntersectionFrontFaceKHR, &Type::BOOL);
                let is_front = this.op(S::Select, &Type::U32, &[is_front, one, zero]);
                this.op(S::CompositeConstruct, ty, &[one, distance, u, v, instance, triangle, is_front])
            })
        })
    }
}
