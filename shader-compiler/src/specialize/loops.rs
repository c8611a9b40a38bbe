//! Loops. The body is first run as if it changed nothing, and then again with a parameter for each thing that it did
//! change, until that holds.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shader_ir::build::Range;
use shader_ir::build::{End, Node};
use shader_ir::{MemoryId, Type, Value, Var};

use super::val::{Pointee, Route, Val};
use super::{Path, Specializer};
use crate::diagnostic::Result;
use crate::lower::code::{Code, Target};
use crate::parse::ast::Unroll;

/// A loop is written out if it goes round at most so often, has no loop inside, and takes at most so many instructions.
const MAX_UNROLLED_TRIPS: u32 = 4;
const MAX_UNROLLED_SIZE: usize = 64;

/// What each loop was found to change, so that an outer loop's next try doesn't start the inner one afresh.
#[derive(Default)]
pub(super) struct Memo(FxHashMap<(u64, usize), Vec<Change>>);

/// How a value differs from one iteration to the next.
#[derive(Clone, Default)]
enum Change {
    #[default]
    None,
    Leaf(Type, Drift),
    Parts(Vec<Change>),
    Spilled(MemoryId),
    Pointer(Vec<(Route, Vec<Change>)>),
}

/// Whether an integer may leave the range that it starts in.
#[derive(Clone, Copy, Default, PartialEq)]
struct Drift {
    rises: bool,
    falls: bool,
}

/// One try at a loop.
#[derive(Default)]
struct Try {
    params: Vec<Var>,
    /// The values of the parameters, at the start or at one jump back.
    args: Vec<Value>,
    /// Whether the body changes more than was allowed for.
    failed: bool,
}

impl Specializer<'_, '_> {
    /// Runs the body once, and returns the paths that go round again.
    fn iterate(&mut self, label: u32, body: &[Code], paths: Vec<Path>) -> Result<Vec<Path>> {
        let height = paths[0].stack.len();
        self.check_limits()?;
        let mut again = self.landing(Target::Again(label), body, paths)?;
        again.iter_mut().for_each(|path| path.stack.truncate(height));
        self.variables.truncate(height);
        Ok(again)
    }

    /// Every path leaves by a jump.
    pub(super) fn a_loop(&mut self, label: u32, unroll: Unroll, body: &[Code], mut paths: Vec<Path>) -> Result<()> {
        if self.is_evaluating || unroll == Unroll::Fully {
            while !paths.is_empty() {
                paths = self.iterate(label, body, paths)?;
            }
            return Ok(());
        }
        let Some((entry, trips)) = self.rolled(label, body, paths, MAX_UNROLLED_TRIPS)? else { return Ok(()) };
        paths = vec![entry];
        // The last pass only finds that the loop is over. If it can't tell, the rest stays a loop.
        for _ in 0..=trips {
            paths = self.iterate(label, body, paths)?;
            if paths.is_empty() {
                return Ok(());
            }
        }
        self.rolled(label, body, paths, 0).map(drop)
    }

    /// Writes a loop, unless it is small and has at most so many trips: then it gives back its start and their number.
    fn rolled(&mut self, id: u32, body: &[Code], paths: Vec<Path>, few_trips: u32) -> Result<Option<(Path, u32)>> {
        let height = paths[0].stack.len();
        let (entry, key) = (self.merge(paths), (self.frame.context, body.as_ptr() as usize));
        let mut changes =
            self.loops.0.remove(&key).filter(|known| known.len() == height).unwrap_or(vec![Change::None; height]);
        let landed: Vec<_> = self.frame.landings.iter().map(|landing| landing.paths.len()).collect();
        loop {
            self.forget_paths_since(&landed);
            let (outside, mut attempt) = (self.ir.add_node(Some(entry.node)), Try::default());
            self.ir.node = outside;
            let header: Vec<_> =
                (0..height).map(|at| self.open(&entry.stack[at], &changes[at], at, &mut attempt)).collect();
            let first_hidden = attempt.params.iter().copied().min().unwrap_or(Var(self.ir.module.vars.len() as u32));
            let (start, label, initial) =
                (self.ir.add_node(Some(outside)), self.ir.module.add_label(), attempt.args.clone());
            let again = self.iterate(id, body, vec![Path { node: start, stack: header.clone() }])?;
            let mut edges = Vec::new();
            for path in &again {
                (self.ir.node, attempt.args) = (path.node, attempt.params.iter().copied().map(Value::Var).collect());
                (0..height).for_each(|at| self.close(&header[at], &path.stack[at], &mut changes[at], &mut attempt));
                self.ir.end(path.node, End::Jump(label, attempt.args.clone()));
                edges.push((path.node, attempt.args.clone()));
            }
            if attempt.failed {
                continue;
            }
            self.loops.0.insert(key, changes);
            let trips = self.ir.most_trips((&attempt.params, &initial), outside, &edges);
            let size_of =
                |node: &Node| if let End::Loop { .. } = node.end { MAX_UNROLLED_SIZE + 1 } else { node.insts.len() };
            let size: usize = self.ir.nodes_from(start).iter().map(size_of).sum();
            if let Some(trips) = trips.filter(|it| *it <= few_trips && *it as usize * size <= MAX_UNROLLED_SIZE) {
                self.forget_paths_since(&landed);
                return Ok(Some((entry, trips)));
            }
            self.ir.end(entry.node, End::Then(outside));
            if again.is_empty() && attempt.params.is_empty() {
                self.ir.end(outside, End::Then(start));
                return Ok(None);
            }
            self.ir.end(outside, End::Loop { label, params: attempt.params, initial, trips, body: start });
            // What follows a loop must not end up inside it, so the paths that leave are merged here, innermost first.
            for (index, count) in landed.into_iter().enumerate().rev() {
                let leaving = self.frame.landings[index].paths.split_off(count);
                if !leaving.is_empty() {
                    let merged = self.merge_after(outside, Some(first_hidden), leaving);
                    self.frame.landings[index].paths.push(merged);
                }
            }
            return Ok(None);
        }
    }

    /// Drops the paths that have landed since each landing had so many.
    fn forget_paths_since(&mut self, landed: &[usize]) {
        self.frame.landings.iter_mut().zip(landed).for_each(|(landing, count)| landing.paths.truncate(*count));
    }

    /// What a value is at the top of the body.
    fn open(&mut self, entry: &Val, change: &Change, height: usize, attempt: &mut Try) -> Val {
        match (change, entry) {
            (Change::None, _) => entry.clone(),
            (Change::Spilled(memory), _) | (_, Val::Spilled(memory)) => {
                self.spill(entry, *memory);
                self.mark_spilled(height);
                Val::Spilled(*memory)
            }
            (Change::Leaf(ty, drift), _) => {
                let initial = self.leaf(entry, ty);
                let (start, full) = (self.ir.range(initial), Range::of(ty.lane()));
                let range = Range {
                    low: if drift.falls { full.low } else { start.low },
                    high: if drift.rises { full.high } else { start.high },
                };
                let param = self.ir.new_var(ty.clone(), is_ranged(ty).then_some(range));
                attempt.params.push(param);
                attempt.args.push(initial);
                Val::Leaf(Value::Var(param))
            }
            (Change::Parts(changes), _) => {
                let part = |(index, change)| {
                    let part = self.part(entry, index);
                    self.open(&part, change, height, attempt)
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
                        if let Val::Leaf(opened) = self.open(&Val::Leaf(*value), change, height, attempt) {
                            *value = opened;
                        }
                    }
                }
                Val::Pointer(Rc::new(pointees))
            }
        }
    }

    /// Passes a value at a jump back to the top, or notes how it differs from what the top allows.
    fn close(&mut self, header: &Val, back: &Val, change: &mut Change, attempt: &mut Try) {
        if header.is_same(back) {
            return;
        }
        match (header, back) {
            (_, Val::Undefined) => {}
            (Val::Spilled(memory), _) => self.spill(back, *memory),
            _ if matches!(change, Change::Spilled(_)) => attempt.failed = true,
            (_, Val::Spilled(memory)) => (*change, attempt.failed) = (Change::Spilled(*memory), true),
            (Val::Leaf(value), _) | (_, Val::Leaf(value)) => {
                let ty = self.ir.module.type_of(*value);
                let (next, top) = (self.leaf(back, &ty), self.leaf(header, &ty));
                let (range, allowed) = (self.ir.range(next), self.ir.declared_range(top));
                let known = if let Change::Leaf(_, drift) = change { *drift } else { Drift::default() };
                let drift = Drift {
                    rises: known.rises || range.high > allowed.high,
                    falls: known.falls || range.low < allowed.low,
                };
                match attempt.params.iter().position(|param| Value::Var(*param) == top) {
                    Some(index) if drift == known || !is_ranged(&ty) => attempt.args[index] = next,
                    _ => (*change, attempt.failed) = (Change::Leaf(ty, drift), true),
                }
            }
            // Another jump back has already made this one piece.
            _ if matches!(change, Change::Leaf(..)) => attempt.failed = true,
            (_, Val::Parts(parts)) => {
                let mut changes = if let Change::Parts(changes) = std::mem::take(change) {
                    changes
                } else {
                    vec![Change::None; parts.len()]
                };
                for (index, (part, change)) in (0..).zip(parts.iter().zip(&mut changes)) {
                    let top = self.part(header, index);
                    self.close(&top, part, change, attempt);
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
                        self.close(&Val::Leaf(top), &Val::Leaf(next), change, attempt);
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
