//! Writes a loop, or unrolls it. `loop_header` finds what it changes.

use rustc_hash::FxHashMap;
use shader_ir::build::{End, Node};
use shader_ir::{Value, Var};

use super::loop_header::{Change, Header};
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
        let entry = self.merge(paths);
        let key = (self.frame.context, body.as_ptr() as usize);
        let mut changes =
            self.loops.0.remove(&key).filter(|known| known.len() == height).unwrap_or(vec![Change::None; height]);
        let landed: Vec<_> = self.frame.landings.iter().map(|landing| landing.paths.len()).collect();
        loop {
            self.forget_paths_since(&landed);
            let outside = self.ir.add_node(Some(entry.node));
            let mut attempt = Header::default();
            self.ir.node = outside;
            let mut header = Vec::with_capacity(height);
            for (at, (val, change)) in entry.stack.iter().zip(&changes).enumerate() {
                header.push(attempt.open(&mut self.ir, val, change));
                if std::mem::take(&mut attempt.has_spilled) {
                    self.mark_spilled(at);
                }
            }
            let first_hidden = attempt.params.iter().copied().min().unwrap_or(Var(self.ir.module.vars.len() as u32));
            let start = self.ir.add_node(Some(outside));
            let label = self.ir.module.add_label();
            let initial = attempt.args.clone();
            let again = self.iterate(id, body, vec![Path { node: start, stack: header.clone() }])?;
            let mut edges = Vec::new();
            for path in &again {
                (self.ir.node, attempt.args) = (path.node, attempt.params.iter().copied().map(Value::Var).collect());
                (0..height).for_each(|at| attempt.close(&mut self.ir, &header[at], &path.stack[at], &mut changes[at]));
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
                    let merged = self.merging.merge_after(&mut self.ir, outside, Some(first_hidden), leaving);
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
}
