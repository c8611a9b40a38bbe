//! Finds a loop's parameters, and their ranges, as a fixpoint. The body is first run as if it changed nothing. Each
//! value that comes back different becomes a parameter, each end of a range that it passes is given up, and the body is
//! run again, until it changes only what was allowed for:
//!
//! ```text
//! let mut i = 0; while i < n { sum += x[i]; i += 1 }
//!
//! try 1   i is 0, and sum is 0.0               1 and `0.0 + x[0]` come back, so both change, and i rises
//! try 2   i is a parameter from 0 up, and      `i + 1` and `sum + x[i]` come back, which was allowed for
//!         sum is a parameter
//! ```
//!
//! What a try allows only grows, so the tries end. What never changes, such as `n`, stays what it was outside the loop.

use std::rc::Rc;

use shader_ir::build::{Builder, Range};
use shader_ir::{MemoryId, Type, Value, Var};

use super::val::{Pointee, Route, Val};
use super::values::Values;

/// How a value differs from one iteration to the next.
#[derive(Clone, Default)]
pub(super) enum Change {
    #[default]
    None,
    Leaf(Type, Widening),
    Parts(Vec<Change>),
    Spilled(MemoryId),
    Pointer(Vec<(Route, Vec<Change>)>),
}

/// Whether an integer may leave the range that it starts in.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Widening {
    rises: bool,
    falls: bool,
}

/// The top of a loop, in one try.
#[derive(Default)]
pub(super) struct Header {
    pub params: Vec<Var>,
    /// The values of the parameters, at the start or at one jump back.
    pub args: Vec<Value>,
    /// Whether the body changes more than was allowed for.
    pub failed: bool,
    /// Whether `open` has moved an array to memory since this was last cleared.
    pub has_spilled: bool,
}

impl Header {
    /// What a value is at the top of the body.
    pub fn open(&mut self, ir: &mut Builder, entry: &Val, change: &Change) -> Val {
        match (change, entry) {
            (Change::None, _) => entry.clone(),
            (Change::Spilled(memory), _) | (_, Val::Spilled(memory)) => {
                ir.spill(entry, *memory);
                self.has_spilled = true;
                Val::Spilled(*memory)
            }
            (Change::Leaf(ty, widening), _) => {
                let initial = ir.leaf(entry, ty);
                let range = is_ranged(ty).then(|| {
                    let start = ir.range(initial);
                    let full = Range::of(ty.lane());
                    Range {
                        low: if widening.falls { full.low } else { start.low },
                        high: if widening.rises { full.high } else { start.high },
                    }
                });
                let param = ir.new_var(ty.clone(), range);
                self.params.push(param);
                self.args.push(initial);
                Val::Leaf(Value::Var(param))
            }
            (Change::Parts(changes), _) => {
                let part = |(index, change)| {
                    let part = ir.part(entry, index);
                    self.open(ir, &part, change)
                };
                Val::parts((0..).zip(changes).map(part).collect())
            }
            (Change::Pointer(changed), _) => {
                let mut pointees = entry.pointees().to_vec();
                for (route, changes) in changed {
                    if !pointees.iter().any(|it| it.route == *route) {
                        pointees.push(nowhere(route));
                    }
                    let values = pointees.iter_mut().filter(|it| it.route == *route).flat_map(|it| &mut it.values);
                    for (value, change) in values.zip(changes) {
                        if let Val::Leaf(opened) = self.open(ir, &Val::Leaf(*value), change) {
                            *value = opened;
                        }
                    }
                }
                Val::Pointer(Rc::new(pointees))
            }
        }
    }

    /// Passes a value at a jump back to the top, or notes how it differs from what the top allows.
    pub fn close(&mut self, ir: &mut Builder, header: &Val, back: &Val, change: &mut Change) {
        if header.is_same(back) {
            return;
        }
        match (header, back) {
            (_, Val::Undefined) => {}
            (Val::Spilled(memory), _) => ir.spill(back, *memory),
            _ if matches!(change, Change::Spilled(_)) => self.failed = true,
            (_, Val::Spilled(memory)) => (*change, self.failed) = (Change::Spilled(*memory), true),
            (Val::Leaf(value), _) | (_, Val::Leaf(value)) => {
                let ty = ir.module.type_of(*value);
                let (next, top) = (ir.leaf(back, &ty), ir.leaf(header, &ty));
                let range = ir.range(next);
                let allowed = ir.declared_range(top);
                let known = if let Change::Leaf(_, widening) = change { *widening } else { Widening::default() };
                let widening = Widening {
                    rises: known.rises || range.high > allowed.high,
                    falls: known.falls || range.low < allowed.low,
                };
                match self.params.iter().position(|param| Value::Var(*param) == top) {
                    Some(index) if widening == known || !is_ranged(&ty) => self.args[index] = next,
                    _ => (*change, self.failed) = (Change::Leaf(ty, widening), true),
                }
            }
            // Another jump back has already made this one piece.
            _ if matches!(change, Change::Leaf(..)) => self.failed = true,
            (_, Val::Parts(parts)) => {
                let mut changes = if let Change::Parts(changes) = std::mem::take(change) {
                    changes
                } else {
                    vec![Change::None; parts.len()]
                };
                for (index, (part, change)) in (0..).zip(parts.iter().zip(&mut changes)) {
                    let top = ir.part(header, index);
                    self.close(ir, &top, part, change);
                }
                *change = Change::Parts(changes);
            }
            (_, Val::Pointer(_)) => {
                let mut changed =
                    if let Change::Pointer(changed) = std::mem::take(change) { changed } else { Vec::new() };
                for route in super::val::routes([header, back]) {
                    let [top, next] =
                        [header, back].map(|val| val.pointees().iter().find(|it| it.route == route).cloned());
                    // Where a pointer no longer leads, its indices don't matter.
                    let count = if next.is_some() { usize::MAX } else { 1 };
                    let [top, next] = [top, next].map(|pointee| pointee.unwrap_or_else(|| nowhere(&route)).values);
                    if !changed.iter().any(|(known, _)| *known == route) {
                        changed.push((route.clone(), vec![Change::None; top.len()]));
                    }
                    let changes =
                        changed.iter_mut().filter(|(known, _)| *known == route).flat_map(|(_, changes)| changes);
                    for ((top, next), change) in top.into_iter().zip(next).zip(changes).take(count) {
                        self.close(ir, &Val::Leaf(top), &Val::Leaf(next), change);
                    }
                }
                *change = Change::Pointer(changed);
            }
        }
    }
}

fn is_ranged(ty: &Type) -> bool {
    ty.is_leaf() && ty.lane().is_int()
}

/// A pointee whose guard fails.
fn nowhere(route: &Route) -> Pointee {
    let indices = std::iter::repeat_n(Value::u32(0), route.index_count());
    Pointee { route: route.clone(), values: [Value::FALSE].into_iter().chain(indices).collect() }
}
