//! Loads, stores and atomics.

use shader_ir::{Arith, Atomic, MemoryId, Order, Scalar};

use super::taints::Flaw;
use super::wave::Wave;
use super::{Machine, Outcome, Workgroup};
use crate::kernels::{Kernel, Operation};
use crate::program::{Cell, Operand, Slot, Space, Transfer};
use crate::races::{Accessor, Class, Conflict, Stamp};

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Read,
    Write,
}

impl Cell {
    fn slot(&self) -> Slot {
        let Operand::Slot(slot) = self.operand else { unreachable!("a load's result has slots") };
        slot
    }

    #[inline]
    fn read(&self, bytes: &[u8]) -> u64 {
        let bits = match (bytes, self.stored.bytes()) {
            (&[a, b, c, d, ..], 4) => u32::from_le_bytes([a, b, c, d]).into(),
            (_, len) => bytes[..len as usize].iter().rev().fold(0, |high, byte| high << 8 | u64::from(*byte)),
        };
        if self.stored == self.lane { bits } else { self.stored.value_of(bits) as u64 & self.lane.mask() }
    }

    /// Returns whether that changed them.
    #[inline]
    fn write(&self, bytes: &mut [u8], value: u64) -> bool {
        let is_new = self.read(bytes) != value;
        // A discriminant of 64 bits has 32 in the shader.
        let bits = if self.stored == Scalar::I64 { self.lane.with_sign(true).value_of(value) as u64 } else { value };
        match self.stored.bytes() as usize {
            4 => bytes[..4].copy_from_slice(&(bits as u32).to_le_bytes()),
            len => bytes[..len].copy_from_slice(&bits.to_le_bytes()[..len]),
        }
        is_new
    }
}

impl<'p> Machine<'p, '_> {
    pub(super) fn load(&mut self, group: &mut Workgroup, wave: &mut Wave, transfer: &Transfer) -> Outcome<'p> {
        let space = &self.program.region(transfer.memory).space;
        for lane in self.lanes_where(wave, transfer.guard, false) {
            transfer.cells.iter().for_each(|cell| wave.set(cell.slot(), lane, 0));
        }
        for lane in self.lanes_where(wave, transfer.guard, true) {
            let start = self.start_of(group, wave, transfer, lane)?;
            for cell in &transfer.cells {
                let offset = start + cell.offset;
                if let Space::Slots(first) = space {
                    self.copy_lane(wave, Operand::Slot(first + offset), cell.slot(), lane);
                    continue;
                }
                self.watch(group, (wave, lane), transfer, (offset, cell), Usage::Read)?;
                let value = match space {
                    Space::Table(bytes) => cell.read(&bytes[offset..]),
                    _ => cell.read(&self.bytes(group, transfer.memory)[offset..]),
                };
                wave.set(cell.slot(), lane, value);
            }
        }
        Ok(())
    }

    pub(super) fn store(&mut self, group: &mut Workgroup, wave: &mut Wave, transfer: &Transfer) -> Outcome<'p> {
        let space = &self.program.region(transfer.memory).space;
        for lane in self.lanes_where(wave, transfer.guard, true) {
            let start = self.start_of(group, wave, transfer, lane)?;
            for cell in &transfer.cells {
                let offset = start + cell.offset;
                if let Space::Slots(first) = space {
                    self.copy_lane(wave, cell.operand, first + offset, lane);
                    wave.has_changed = true;
                    continue;
                }
                self.watch(group, (wave, lane), transfer, (offset, cell), Usage::Write)?;
                let value = self.get(wave, cell.operand, lane);
                let is_new = cell.write(&mut self.bytes(group, transfer.memory)[offset..], value);
                self.changes += u64::from(is_new);
            }
        }
        Ok(())
    }

    /// The lanes take their turns from a random one on.
    pub(super) fn atomic(
        &mut self,
        group: &mut Workgroup,
        wave: &mut Wave,
        (op, order): (Atomic, Order),
        transfer: &Transfer,
        operands: &[Operand],
    ) -> Outcome<'p> {
        let cell = &transfer.cells[0];
        self.lanes_where(wave, transfer.guard, false).for_each(|lane| wave.set(cell.slot(), lane, 0));
        let lanes = self.lanes_where(wave, transfer.guard, true);
        let first = self.random.u32(..self.width as u32) as usize;
        for lane in lanes.filter(|lane| *lane >= first).chain(lanes.take_while(|lane| *lane < first)) {
            let offset = self.start_of(group, wave, transfer, lane)? + cell.offset;
            if op == Atomic::Store {
                self.note_written(group, transfer.memory, offset, cell);
            }
            // Atomics don't race with each other, and nor do reads.
            self.watch(group, (wave, lane), transfer, (offset, cell), Usage::Read)?;
            let values = [0, 1].map(|at| operands.get(at).map_or(0, |operand| self.get(wave, *operand, lane)));
            let bytes = &mut self.bytes(group, transfer.memory)[offset..];
            let before = cell.read(bytes);
            let after = updated(op, cell.lane, before, values);
            let is_new = after.is_some_and(|after| cell.write(bytes, after & cell.lane.mask()));
            self.changes += u64::from(is_new);
            if let (Atomic::FloatAdd, Some(sum), true) = (op, after, self.settings.traps_non_finite)
                && let kernel = Kernel::new(Operation::Arith(Arith::Add), Scalar::F32, Scalar::F32)
                && let Some(flaw) = Flaw::of_combination(kernel, [before, values[0]], sum)
            {
                let culprit = group.culprit(wave, lane, transfer.site);
                return Err(self.explain_flaw(culprit, flaw, culprit, &wave.calls));
            }
            wave.set(cell.slot(), lane, before);
            let effect = super::ordering::Effect { order, reads: op != Atomic::Store, writes: after.is_some() };
            self.synchronize(group, (wave, lane), transfer, offset, effect)?;
        }
        Ok(())
    }

    fn copy_lane(&self, wave: &mut Wave, from: Operand, to: Slot, lane: usize) {
        wave.slots[to * self.width + lane] = self.get(wave, from, lane);
        if let Some(taints) = &mut wave.taints {
            taints.set(to, lane, taints.get(from, lane));
        }
    }

    #[inline]
    fn bytes<'b>(&'b mut self, group: &'b mut Workgroup, memory: MemoryId) -> &'b mut [u8] {
        if let Space::Workgroup = self.program.region(memory).space {
            return &mut group.memories[memory.0 as usize].bytes;
        }
        let (buffer, bytes) = self.bindings[memory.0 as usize].clone();
        &mut self.dispatch.buffers[buffer][bytes]
    }

    /// Where a lane's indices lead.
    #[inline]
    fn start_of(&self, group: &Workgroup, wave: &Wave, transfer: &Transfer, lane: usize) -> Outcome<'p, usize> {
        let mut start = 0;
        for index in &transfer.indices {
            let at = self.get(wave, index.operand, lane);
            let room = index.len.map_or(self.bindings[transfer.memory.0 as usize].1.len(), |len| len * index.stride);
            let offset = at * index.stride as u64;
            if offset >= room as u64 && index.stride > 0 {
                let element = self.element(wave, transfer, lane);
                return Err(self.explain_index(
                    group.culprit(wave, lane, transfer.site),
                    &element,
                    room / index.stride,
                    at,
                ));
            }
            start += offset as usize;
        }
        Ok(start)
    }

    fn note_written(&self, group: &mut Workgroup, memory: MemoryId, offset: usize, cell: &Cell) {
        if let Some(is_written) = &mut group.memories[memory.0 as usize].is_written {
            is_written[offset..][..cell.stored.bytes() as usize].fill(true);
        }
    }

    /// Fails if the access races, or reads what nothing has written.
    #[inline]
    fn watch(
        &mut self,
        group: &mut Workgroup,
        (wave, lane): (&Wave, usize),
        transfer: &Transfer,
        (offset, cell): (usize, &Cell),
        usage: Usage,
    ) -> Outcome<'p> {
        let memory = transfer.memory;
        if let Some((access, granule)) = transfer.access.zip(self.program.region(memory).granule) {
            let first = offset >> granule.trailing_zeros();
            let numbers = first..first + (cell.stored.bytes() as usize >> granule.trailing_zeros());
            if let Err(conflict) = self.note_access(group, (wave, lane), (memory, access), numbers, usage) {
                let culprit = group.culprit(wave, lane, transfer.site);
                return Err(self.explain_race(culprit, (memory, &self.element(wave, transfer, lane)), usage, conflict));
            }
        }
        match (usage, &group.memories[memory.0 as usize].is_written) {
            (Usage::Write, Some(_)) => self.note_written(group, memory, offset, cell),
            (Usage::Read, Some(is_written)) if !is_written[offset] && !cell.is_payload => {
                let culprit = group.culprit(wave, lane, transfer.site);
                return Err(self.explain_unwritten(culprit, &self.element(wave, transfer, lane)));
            }
            _ => {}
        }
        Ok(())
    }

    /// Tells the shadows of some numbers, or of a texel, of an access.
    #[inline]
    pub(super) fn note_access(
        &mut self,
        group: &mut Workgroup,
        (wave, lane): (&Wave, usize),
        (memory, access): (MemoryId, u32),
        mut numbers: std::ops::Range<usize>,
        usage: Usage,
    ) -> Result<(), Conflict> {
        let class = self.class_of(memory);
        let mut accessor = Accessor {
            stamp: Stamp { invocation: group.invocation(wave, lane), time: group.time, access },
            workgroup: (group.number, self.program.invocations() as u64),
            subgroup_size: self.width as u64,
            barrier_time: group.barrier_times[class as usize],
            knowledge: wave.knowledge[class as usize][lane],
            history: &mut self.histories[class as usize],
        };
        let shadow = match class {
            Class::Workgroup => &mut group.memories[memory.0 as usize].shadow,
            Class::Storage => &mut self.shadows[memory.0 as usize],
        };
        let shadow = shadow.as_mut().expect("memory that may have races has a shadow");
        numbers.try_for_each(|number| match usage {
            Usage::Read => shadow.read(number, &mut accessor),
            Usage::Write => shadow.write(number, &mut accessor),
        })
    }

    pub(super) fn class_of(&self, memory: MemoryId) -> Class {
        if let Space::Workgroup = self.program.region(memory).space { Class::Workgroup } else { Class::Storage }
    }
}

/// What an atomic writes, if anything.
pub(super) fn updated(op: Atomic, lane: Scalar, before: u64, [value, expected]: [u64; 2]) -> Option<u64> {
    let float = |bits: u64| f32::from_bits(bits as u32);
    Some(match op {
        Atomic::Load => return None,
        Atomic::CompareSwap if before != expected => return None,
        Atomic::Store | Atomic::Swap | Atomic::CompareSwap => value,
        Atomic::Add => before.wrapping_add(value),
        Atomic::Sub => before.wrapping_sub(value),
        Atomic::Min => std::cmp::min_by_key(before, value, |bits| lane.value_of(*bits)),
        Atomic::Max => std::cmp::max_by_key(before, value, |bits| lane.value_of(*bits)),
        Atomic::And => before & value,
        Atomic::Or => before | value,
        Atomic::Xor => before ^ value,
        Atomic::FloatAdd => (float(before) + float(value)).to_bits().into(),
    })
}
