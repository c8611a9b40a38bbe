//! Ends a task or a mesh shader.
//!
//! Vulkan wants a workgroup to say once, all together and before any output, how much it makes, and leaves anything past
//! that undefined. A shader's source has no such rules. It fills a `Mesh` in workgroup memory, whose counts follow from
//! what it sets, and the code here then waits for all invocations and hands that over.

use shader_abi::stage::MOST_MESH_WORKGROUPS;

use crate::interface::Builtin;
use crate::*;

/// The fields of the library's `Mesh`. Each count is an atomic, which is a struct of one number.
const VERTICES: u32 = 0;
const TRIANGLES: u32 = 1;
const COUNTS: [u32; 2] = [2, 3];

/// Has `write` add code that every invocation of the entry point ends with.
fn append(module: &mut Module, write: impl FnOnce(&mut Writer)) {
    let end = module.add_label();
    let epilogue = module.write(write);
    let entry = module.entry_mut();
    let body = std::mem::replace(&mut entry.body, Block::jump(end, Vec::new()));
    let label = std::mem::replace(&mut entry.label, end);
    entry.body.stmts = [Stmt::Scope { label, results: Vec::new(), body }].into_iter().chain(epilogue).collect();
}

/// A task shader's only output is a number of workgroups. The greatest of any invocation's counts.
pub fn launch(module: &mut Module) {
    let span = module.interface.outputs.pop().expect("a task shader returns a number").span;
    let most = Access::whole(module.add_memory(Memory::new(MemoryKind::Workgroup, Type::U32)));
    module.rewrite(|writer, inst| {
        if !matches!(inst.op, Op::Output(_)) {
            return writer.keep(inst);
        }
        let fits = writer.test(Op::Less, inst.args[0], Value::u32(MOST_MESH_WORKGROUPS + 1));
        writer.check(fits, "a task shader's workgroup can start at most 65535 of the mesh shader's", span);
        writer.op(Op::Atomic(Atomic::Max, Order::Relaxed, most.clone()), &[fits, inst.args[0]], Type::U32);
    });
    append(module, |writer| {
        writer.effect(Op::Barrier(Barrier::Workgroup), &[]);
        let count = writer.op(Op::Atomic(Atomic::Load, Order::Relaxed, most), &[Value::TRUE], Type::U32);
        // Memory that the shader leaves uninitialized may hold anything.
        let count = writer.math(Math::Min, &[count, Value::u32(MOST_MESH_WORKGROUPS)]);
        writer.effect(Op::Mesh(Mesh::Launch), &[count]);
    });
}

/// `memory` holds the mesh shader's `Mesh`, whose parameter is at `span`.
pub fn hand_over(module: &mut Module, memory: MemoryId, span: Span) {
    let size = module.interface.mesh_size.expect("a mesh shader has a size");
    let vertex_type = module.memory(memory).ty.part(VERTICES).part(0);
    append(module, |writer| {
        writer.effect(Op::Barrier(Barrier::Workgroup), &[]);
        let [vertices, triangles] = [0, 1].map(|which| {
            let access = Access { memory, steps: [Step::Field(COUNTS[which]), Step::Field(0)].into() };
            let count = writer.op(Op::Atomic(Atomic::Load, Order::Relaxed, access), &[Value::TRUE], Type::U32);
            writer.math(Math::Min, &[count, Value::u32(size[which])])
        });
        // A triangle that is refused below has only vertex 0, so there must be one.
        let handed = writer.math(Math::Max, &[vertices, Value::u32(1)]);
        writer.effect(Op::Mesh(Mesh::Counts), &[handed, triangles]);

        share_out(writer, (handed, size[0]), |writer, index| {
            let steps = &mut vec![Step::Field(VERTICES), Step::Index];
            output_vertex(writer, (memory, index), steps, &vertex_type, &mut 0);
        });
        share_out(writer, (triangles, size[1]), |writer, index| {
            let ty = Type::Vector(Scalar::U32, 3);
            let access = Access { memory, steps: [Step::Field(TRIANGLES), Step::Index].into() };
            let corners = writer.op(Op::Load(access), &[Value::TRUE, index], ty.clone());
            let limits = writer.op(Op::Construct, &[vertices; 3], ty.clone());
            let are_set = writer.test(Op::Less, corners, limits);
            let is_whole = writer.op(Op::All, &[are_set], Type::BOOL);
            writer.check(is_whole, "a triangle has a vertex past the last one that its workgroup has set", span);
            let nothing = writer.splat(&ty, 0);
            let corners = writer.select(is_whole, corners, nothing);
            writer.effect(Op::Mesh(Mesh::Triangle), &[corners, index]);
        });
    });
}

/// Has some invocation run `write` for each index below `count`, which is at most `most`.
fn share_out(writer: &mut Writer, (count, most): (Value, u32), write: impl FnOnce(&mut Writer, Value)) {
    let invocations = writer.module.interface.workgroup_size.iter().product();
    let own = writer.builtin(Builtin::LocalInvocationIndex);
    writer.count(Value::u32(0), Value::u32(most), invocations, |writer, first| {
        let index = writer.arith(Arith::Add, first, own);
        let is_set = writer.test(Op::Less, index, count);
        writer.when(is_set, |writer| write(writer, index));
    });
}

/// The ports are a vertex's scalars and vectors, in order.
fn output_vertex(writer: &mut Writer, at: (MemoryId, Value), steps: &mut Vec<Step>, ty: &Type, port: &mut u32) {
    let (memory, index) = at;
    if ty.is_leaf() {
        let value = writer.op(Op::Load(Access { memory, steps: steps[..].into() }), &[Value::TRUE, index], ty.clone());
        writer.effect(Op::Output(*port), &[value, index]);
        *port += 1;
        return;
    }
    for part in 0..ty.parts() {
        steps.push(Step::Field(part));
        output_vertex(writer, at, steps, &ty.part(part), port);
        steps.pop();
    }
}
