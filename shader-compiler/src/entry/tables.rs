//! The constant tables that the twin reads from a buffer. Some drivers copy a constant array for each invocation, and
//! lavapipe takes seconds to compile one of a thousand numbers.

use std::rc::Rc;

use shader_ir::layout::{Kind, Layout};
use shader_ir::{MemoryId, MemoryKind, Module, Op, Type, Value};

/// The most scalars and vectors that a table keeps in the module, and that one load takes from the buffer.
const SMALL: u64 = 64;

pub struct Table {
    pub memory: MemoryId,
    /// Its first byte in the buffer.
    pub offset: u32,
    pub layout: Rc<Layout>,
}

/// The large tables, each at the next multiple of 4 bytes.
pub fn plan(module: &Module) -> Vec<Table> {
    let mut widest_load = vec![None; module.memories.len()];
    module.visit(&mut |inst| {
        if let (Op::Load(access), Some(result)) = (&inst.op, inst.result) {
            let widest = &mut widest_load[access.memory.0 as usize];
            *widest = Some(module.type_of(Value::Var(result)).leaves()).max(*widest);
        }
    });
    let (mut tables, mut offset) = (Vec::new(), 0);
    for ((memory, about), widest) in (0..).map(MemoryId).zip(&module.memories).zip(widest_load) {
        if matches!(about.kind, MemoryKind::Table(_) | MemoryKind::Spliced(_))
            && about.ty.leaves() > SMALL
            && widest.is_some_and(|widest| widest <= SMALL)
            && let Some(layout) = packed(&about.ty)
        {
            let size = layout.size.next_multiple_of(4);
            tables.push(Table { memory, offset, layout });
            offset += size;
        }
    }
    tables
}

/// An array of numbers is laid out as on the host. An empty one has no element for a failed index to fall back on.
fn packed(ty: &Type) -> Option<Rc<Layout>> {
    let (size, align, kind) = match ty {
        Type::Scalar(scalar) => return Some(Layout::scalar(*scalar)),
        Type::Vector(lane, len) => (lane.bytes() * len, lane.bytes(), Kind::Vector(*lane, *len)),
        Type::Array(_, 0) | Type::Pointer => return None,
        Type::Array(element, len) => {
            let element = packed(element)?;
            (element.size.checked_mul(*len)?, element.align, Kind::Array(element, *len))
        }
        Type::Struct(fields) => {
            return Some(Layout::of_struct(fields.iter().map(packed).collect::<Option<Vec<_>>>()?, 1));
        }
    };
    Some(Rc::new(Layout { size, align, kind }))
}

impl Table {
    pub fn bytes(&self, module: &Module, contents: Value) -> Vec<u8> {
        fn write(module: &Module, value: Value, layout: &Layout, bytes: &mut [u8]) {
            if let Some(bits) = value.bits() {
                let size = layout.size as usize;
                return bytes[..size].copy_from_slice(&bits.to_le_bytes()[..size]);
            }
            for (index, part) in (0..).zip(module.constant_parts(value).into_iter().flat_map(|parts| parts.iter())) {
                let (offset, layout) = layout.part(index);
                write(module, *part, &layout, &mut bytes[offset as usize..]);
            }
        }
        let mut bytes = vec![0; self.layout.size as usize];
        write(module, contents, &self.layout, &mut bytes);
        bytes
    }
}
