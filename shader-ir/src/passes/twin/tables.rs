//! The constant tables that the twin reads from a buffer. Some drivers copy a constant array for each invocation, and
//! lavapipe takes seconds to compile one of a thousand numbers.

use crate::layout::{Field, Layout};
use crate::passes::parameters;
use crate::*;

/// The most scalars and vectors that a table keeps in the module, and that one load takes from the buffer.
const SMALL: u64 = 64;

pub struct Tables {
    pub binding: u32,
    memories: Vec<MemoryId>,
    /// Each table starts at the next multiple of 4 bytes.
    fields: Vec<Field>,
}

/// What the runtime puts in the buffer for one table.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Contents {
    Bytes(Vec<u8>),
    /// So many bytes of a constant that rustc evaluates.
    Spliced(SpliceId, u32),
}

impl Tables {
    /// `None` if the module has no large table.
    pub(super) fn new(module: &Module, binding: impl FnOnce() -> u32) -> Option<Self> {
        let mut widest_load = vec![None; module.memories.len()];
        module.visit(&mut |inst| {
            if let Op::Load(access) = &inst.op {
                let widest = &mut widest_load[access.memory.0 as usize];
                *widest = Some(module.result_type(inst).leaves()).max(*widest);
            }
        });
        let mut memories = Vec::new();
        let mut fields = Vec::new();
        let mut offset = 0;
        for (id, widest) in module.memory_ids().zip(widest_load) {
            if let Memory { kind: MemoryKind::Table(_) | MemoryKind::Spliced(_), ty, .. } = module.memory(id)
                && ty.leaves() > SMALL
                && widest.is_some_and(|widest| widest <= SMALL)
                && let Some(layout) = Layout::packed(ty)
            {
                let size = layout.size.next_multiple_of(4);
                memories.push(id);
                fields.push(Field { offset, layout });
                offset += size;
            }
        }
        (!memories.is_empty()).then(|| Self { binding: binding(), memories, fields })
    }

    pub(super) fn move_to_buffer(&self, module: &mut Module) {
        let buffer = module.add_memory(Memory {
            kind: MemoryKind::Packed,
            ty: Type::Struct(self.memories.iter().map(|id| module.memory(*id).ty.clone()).collect()),
            layout: Some(Layout::of_fields(self.fields.clone())),
            binding: Some(super::in_set_0(self.binding)),
        });
        parameters::move_into(module, &self.memories, buffer);
    }

    pub fn contents(&self, module: &Module) -> Vec<Contents> {
        let contents = |(id, Field { layout, .. }): (&MemoryId, &Field)| match module.memory(*id).kind {
            MemoryKind::Spliced(constant) => Contents::Spliced(constant, layout.size),
            MemoryKind::Table(table) => Contents::Bytes(bytes_of(module, table, layout)),
            _ => unreachable!("only tables are moved"),
        };
        self.memories.iter().zip(&self.fields).map(contents).collect()
    }
}

/// A constant, as a buffer would hold it.
pub fn bytes_of(module: &Module, value: Value, layout: &Layout) -> Vec<u8> {
    let mut bytes = vec![0; layout.size as usize];
    write(module, value, layout, &mut bytes);
    bytes
}

fn write(module: &Module, value: Value, layout: &Layout, bytes: &mut [u8]) {
    if let Some(bits) = value.bits() {
        let size = layout.size as usize;
        return bytes[..size].copy_from_slice(&bits.to_le_bytes()[..size]);
    }
    for (index, part) in (0..).zip(module.constant_parts(value).expect("a table is constant").iter()) {
        let (offset, layout) = layout.part(index);
        write(module, *part, &layout, &mut bytes[offset as usize..]);
    }
}
