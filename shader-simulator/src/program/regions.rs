//! Where each memory lies, and which of its bytes a load or a store takes.

use std::rc::Rc;

use shader_ir::layout::{Kind, Layout};
use shader_ir::passes::twin::tables;
use shader_ir::simulation::FieldNames;
use shader_ir::{self as ir, Access, Image, Memory, MemoryId, MemoryKind, Op, Scalar, Type, Value};

use super::control::{Translator, scalars_in};
use super::{Operand, SiteId, Slot};

pub struct Region {
    /// What messages call it.
    pub name: String,
    pub space: Space,
    pub is_image: bool,
    /// In bytes, or in slots. For a slice, that of an element.
    pub size: usize,
    /// If it may have races, the bytes of its smallest number.
    pub granule: Option<usize>,
}

pub enum Space {
    /// Each lane has its own, in the slots from this one on.
    Slots(Slot),
    Table(Vec<u8>),
    Workgroup,
    /// A buffer, a value or an image.
    Host,
    Unused,
}

/// A load, a store or an atomic.
pub struct Transfer {
    pub memory: MemoryId,
    pub guard: Operand,
    pub indices: Vec<Index>,
    pub cells: Vec<Cell>,
    /// How to spell the place.
    pub path: Vec<Segment>,
    pub site: SiteId,
    /// Its index in the program's `accesses`, if its memory may have races.
    pub access: Option<u32>,
}

pub struct Index {
    pub operand: Operand,
    pub stride: usize,
    /// `None` for a slice.
    pub len: Option<usize>,
}

/// One scalar.
pub struct Cell {
    /// From where the indices lead.
    pub offset: usize,
    /// As the memory has it. That differs from the shader's only for a discriminant.
    pub stored: Scalar,
    pub lane: Scalar,
    /// Whether it is a field of an enum's variant. Those of the other variants are copied, and may never be written.
    pub is_payload: bool,
    /// What is stored, or the slot that is loaded.
    pub operand: Operand,
}

pub enum Segment {
    /// The next of the indices.
    Index,
    Text(String),
}

impl Translator<'_> {
    /// Returns what the private variables start as.
    pub(super) fn declare_regions(&mut self) -> Vec<(Operand, Slot)> {
        let mut is_used = vec![false; self.module.memories.len()];
        let mut is_stored = is_used.clone();
        self.module.visit(&mut |inst| match &inst.op {
            Op::Store(Access { memory, .. })
            | Op::Matrix(ir::Matrix::Store(_, Access { memory, .. }))
            | Op::Image(Image::Store, memory, _) => is_stored[memory.0 as usize] = true,
            op => op.access().into_iter().for_each(|access| is_used[access.memory.0 as usize] = true),
        });
        let mut first_values = Vec::new();
        for (id, (is_used, is_stored)) in self.module.memory_ids().zip(is_used.into_iter().zip(is_stored)) {
            let memory = self.module.memory(id);
            let layout = layout_of(memory);
            let size = layout.size as usize;
            let space = match memory.kind {
                MemoryKind::Local | MemoryKind::Private(_) | MemoryKind::Table(_) | MemoryKind::Workgroup
                    if !is_used && !is_stored =>
                {
                    Space::Unused
                }
                MemoryKind::Local => Space::Slots(self.allocate(size)),
                MemoryKind::Private(value) => {
                    let first = self.allocate(size);
                    first_values.extend(self.scalars(value).into_iter().zip(first..));
                    Space::Slots(first)
                }
                MemoryKind::Table(value) => Space::Table(tables::bytes_of(self.module, value, &layout)),
                MemoryKind::Workgroup => Space::Workgroup,
                _ => Space::Host,
            };
            let granule = [1, 2, 4].into_iter().find(|bytes| has_scalar_of(&layout, *bytes)).unwrap_or(8);
            let param = self.module.interface.params.iter().find(|param| param.memory == Some(id));
            self.program.regions.push(Region {
                name: param.map_or("array".into(), |param| param.name.to_string()),
                granule: (is_stored && !matches!(space, Space::Slots(_))).then_some(granule as usize),
                space,
                is_image: matches!(memory.kind, MemoryKind::Image(_)),
                size,
            });
        }
        first_values
    }

    /// Lists the step at hand among the accesses, if its memory may have races.
    pub(super) fn access(&mut self, memory: MemoryId) -> Option<u32> {
        self.program.region(memory).granule?;
        let accesses = &mut self.program.accesses;
        if accesses.last() != Some(&self.site) {
            accesses.push(self.site);
        }
        Some(accesses.len() as u32 - 1)
    }

    /// `operands` has one for each scalar of the place.
    pub(super) fn transfer(&mut self, access: &Access, args: &[Value], operands: Vec<Operand>) -> Transfer {
        let memory = self.module.memory(access.memory);
        let mut index_operands = self.all_scalars(&args[1..access.arity()]).into_iter();
        let mut index = |stride: u32, len| Index {
            operand: index_operands.next().expect("each step has an index"),
            stride: stride as usize,
            len,
        };
        let (mut ty, mut layout, mut offset) = (memory.ty.clone(), layout_of(memory), 0);
        let names = self.simulation.field_names.iter().find(|it| it.0 == access.memory).map(|it| &it.1);
        let mut place = SourcePlace { names, is_payload: false };
        let (mut indices, mut path) = (Vec::new(), Vec::new());
        let is_slice = matches!(memory.kind, MemoryKind::Slice { .. });
        if is_slice {
            indices.push(index(layout.size, None));
            path.push(Segment::Index);
        }
        for step in &access.steps[is_slice.into()..] {
            let at = if let ir::Step::Field(at) = step { *at } else { 0 };
            // Only a guard that never holds leads into an empty array.
            let (more, part) = match ty.parts() {
                0 => (0, layout_of(&Memory::local(ty.part(0)))),
                _ => layout.part(at),
            };
            let named;
            (named, place) = place.part(&ty, at);
            path.push(match (step, &ty, named) {
                (ir::Step::Index, ..) => {
                    indices.push(index(part.size, Some(ty.parts() as usize)));
                    Segment::Index
                }
                (_, Type::Vector(..), _) => Segment::Text(format!(".{}", ["x", "y", "z", "w"][at as usize])),
                (_, Type::Array(..), _) => Segment::Text(format!("[{at}]")),
                (.., Some(name)) => Segment::Text(format!(".{name}")),
                _ => Segment::Text(String::new()),
            });
            (ty, layout, offset) = (ty.part(at), part, offset + more);
        }
        let mut cells = Vec::with_capacity(scalars_in(&ty));
        add_cells(&mut cells, &mut operands.into_iter(), (&ty, &layout, place), offset);
        let (guard, site) = (self.scalars(args[0])[0], self.site);
        Transfer { memory: access.memory, guard, indices, cells, path, site, access: self.access(access.memory) }
    }
}

/// What the source's type says of a part of a memory.
#[derive(Clone, Copy)]
struct SourcePlace<'s> {
    names: Option<&'s FieldNames>,
    is_payload: bool,
}

impl<'s> SourcePlace<'s> {
    /// One of its parts, and that one's name.
    fn part(self, ty: &Type, index: u32) -> (Option<&'s str>, Self) {
        let parts = self.names.map_or(&[][..], |FieldNames(all)| all);
        let is_struct = matches!(ty, Type::Struct(_));
        // Only an enum's tag is a field without a name.
        let is_payload = self.is_payload || is_struct && index > 0 && matches!(parts, [(None, _), ..]);
        let part = parts.get(if is_struct { index as usize } else { 0 });
        (part.and_then(|(name, _)| name.as_deref()), Self { names: part.map(|(_, inner)| inner), is_payload })
    }
}

fn add_cells(
    cells: &mut Vec<Cell>,
    operands: &mut impl Iterator<Item = Operand>,
    (ty, layout, place): (&Type, &Layout, SourcePlace<'_>),
    offset: u32,
) {
    if let (Type::Scalar(lane), Kind::Scalar(stored)) = (ty, &layout.kind) {
        let operand = operands.next().expect("each scalar has an operand");
        return cells.push(Cell {
            offset: offset as usize,
            stored: *stored,
            lane: *lane,
            is_payload: place.is_payload,
            operand,
        });
    }
    for index in 0..ty.parts() {
        let (more, part) = layout.part(index);
        add_cells(cells, operands, (&ty.part(index), &part, place.part(ty, index).1), offset + more);
    }
}

fn has_scalar_of(layout: &Layout, bytes: u32) -> bool {
    layout.any(&|part| matches!(part.kind, Kind::Scalar(lane) | Kind::Vector(lane, _) if lane.bytes() == bytes))
}

/// The host's layout, or one without padding. In slots, every scalar has the size 1.
fn layout_of(memory: &Memory) -> Rc<Layout> {
    let is_in_slots = matches!(memory.kind, MemoryKind::Local | MemoryKind::Private(_));
    let own = || Layout::packed(&to_lay_out(&memory.ty, is_in_slots)).expect("a memory is smaller than 4 GiB");
    memory.layout.clone().unwrap_or_else(own)
}

/// An empty array has no layout, so a struct without fields stands for it.
fn to_lay_out(ty: &Type, is_in_slots: bool) -> Type {
    match ty {
        Type::Array(_, 0) => Type::unit(),
        Type::Array(element, len) => Type::Array(to_lay_out(element, is_in_slots).into(), *len),
        Type::Struct(fields) => Type::Struct(fields.iter().map(|field| to_lay_out(field, is_in_slots)).collect()),
        _ if is_in_slots => ty.with_lane(Scalar::U8),
        _ => ty.clone(),
    }
}
