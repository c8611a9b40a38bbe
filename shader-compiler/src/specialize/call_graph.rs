//! Which of the user's functions call which, and how large each would be if all were inlined.

use rustc_hash::{FxHashMap, FxHashSet};

use super::inline::MAX_CALL_DEPTH;
use crate::lower::Lowering;
use crate::lower::code::FunctionId;

/// The number of expressions, callees included, above which a function is worth a call.
const MIN_WEIGHT: u64 = 120;

/// That of a call of the library.
const LIBRARY_WEIGHT: u64 = 2;

#[derive(Default)]
pub(super) struct CallGraph {
    weights: FxHashMap<FunctionId, u64>,
    call_counts: FxHashMap<FunctionId, u32>,
    recursive: FxHashSet<FunctionId>,
}

impl CallGraph {
    /// Lowers all of the user's functions that the entry point leads to.
    pub fn new(cx: &mut Lowering, entry: FunctionId) -> Self {
        let mut graph = Self::default();
        graph.weigh(cx, entry, &mut Vec::new());
        graph
    }

    pub fn is_recursive(&self, id: FunctionId) -> bool {
        self.recursive.contains(&id)
    }

    /// Whether it is large, and is called from several places.
    pub fn is_worth_a_call(&self, id: FunctionId) -> bool {
        self.weights.get(&id) > Some(&MIN_WEIGHT) && self.call_counts.get(&id) > Some(&1)
    }

    /// Each of `callers` is called by the one before.
    fn weigh(&mut self, cx: &mut Lowering, id: FunctionId, callers: &mut Vec<FunctionId>) -> u64 {
        if let Some(weight) = self.weights.get(&id) {
            self.recursive.extend(callers.iter().skip_while(|caller| **caller != id));
            return *weight;
        }
        if cx.users_item(id).is_none() || callers.len() == MAX_CALL_DEPTH {
            return LIBRARY_WEIGHT;
        }
        self.weights.insert(id, 0);
        // The error is raised, with its calls, if the function is reached.
        let Ok(function) = cx.function(id) else { return 0 };
        let mut weight = function.size;
        callers.push(id);
        for callee in &function.callees {
            *self.call_counts.entry(*callee).or_default() += 1;
            weight = weight.saturating_add(self.weigh(cx, *callee, callers));
        }
        callers.pop();
        self.weights.insert(id, weight);
        weight
    }
}
