//! The ends of task and mesh shaders.

use shader_abi::Stage;
use shader_ir::{Mesh, Scalar, Type, Value};
use shader_spirv::{BuiltIn, Decoration, FunctionBuilder, Op as S, SpirVCapability, SpirVType, StorageClass, Version};

use super::globals::Home;
use super::{Callee, Emitter, Id};

impl Emitter<'_> {
    pub(super) fn declare_mesh_shading(&mut self) {
        if matches!(self.module.interface.stage, Stage::Task | Stage::Mesh) {
            self.need_version(Version::V1_4, "a task or a mesh shader");
            self.need(SpirVCapability::MeshShadingEXT, "a task or a mesh shader", "write a vertex shader");
            self.out.add_extension("SPV_EXT_mesh_shader");
        }
    }

    pub(super) fn mesh(&mut self, op: Mesh, args: &[Value]) {
        let values = self.values(args);
        let pointer = match op {
            Mesh::Counts => return self.with(|block, _| block.effect(S::SetMeshOutputsEXT, &values)),
            Mesh::Launch => self.workgroups_to_launch(),
            Mesh::Triangle => {
                let [_, triangles] = self.module.interface.mesh_size.expect("only a mesh shader has triangles");
                let corners = Type::Vector(Scalar::U32, 3);
                let variable = self.ports.mesh.unwrap_or_else(|| {
                    let builtin = Decoration::BuiltIn(BuiltIn::PrimitiveTriangleIndicesEXT);
                    self.port(StorageClass::Output, &Type::Array(corners.clone().into(), triangles), [builtin])
                });
                self.ports.mesh = Some(variable);
                self.element((variable, StorageClass::Output), &args[1..], &corners)
            }
        };
        self.with(|block, _| block.store(pointer, values[0]));
    }

    fn workgroups_to_launch(&mut self) -> Id {
        let (ty, none) = (self.ty(&Type::U32), self.word(0));
        let variable = self.ports.mesh.unwrap_or_else(|| self.variable(StorageClass::Private, ty, Some(none)));
        *self.ports.mesh.insert(variable)
    }

    /// The instruction that starts the mesh shader ends an invocation, so it comes in a function around all others.
    pub(super) fn launch_after(&mut self, entry: Callee) -> u32 {
        let void = self.type_id(&SpirVType::Void);
        self.function = FunctionBuilder::new(&mut self.out, void);
        self.block = None;
        self.with(|block, out| block.call(out, entry.result_type, entry.id, &[]));
        let (count, one) = (self.workgroups_to_launch(), self.word(1));
        let mut operands = vec![self.load_from(count, &Type::U32), one, one];
        if let Some(Home::Variable(payload, _)) = self.module.interface.payload.map(|memory| self.home(memory)) {
            operands.push(payload);
        }
        let block = self.block.take().expect("the call has opened a block");
        self.function.terminate(block, S::EmitMeshTasksEXT, &operands);
        let finished = std::mem::replace(&mut self.function, FunctionBuilder::with_id(0, 0)).finish(&mut self.out);
        self.built(finished).map_or(0, |function| self.out.add_function(function))
    }
}
