//! What an invocation knows to have happened, through subgroup barriers, releases and acquires.
//!
//! A vector clock for each invocation would grow with the grid. So knowledge is a node in a graph that only grows. A node
//! has at most one fact, and knows all that its parents do:
//!
//! ```text
//! A: data = 1; flag.store(1, Release)      node 1: "A's accesses before time 1"; the flag keeps node 1
//! B: flag.fetch_add(1, Release)            node 2: "B's accesses before time 1", with the parent 1; the flag keeps it
//! C: flag.load(Acquire); read data         C's knowledge is node 2, and a search from there finds A's write
//! ```

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Stamp;

/// How many searches are kept, for the next question about the same knowledge.
const MAX_SEARCHES: usize = 64;

/// A node's number, from 1. The default knows nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Knowledge(u32);

/// That some invocations' accesses before `time` have happened, and all their workgroup's before `barrier_time`.
#[derive(Clone, Copy)]
pub struct Fact {
    /// The invocation that the lowest bit of `lanes` stands for.
    pub first: u64,
    pub lanes: u128,
    pub time: u64,
    pub barrier_time: u64,
}

struct Node {
    parents: [Knowledge; 2],
    fact: Option<Fact>,
    /// The first node of its *chain*, in which each is a parent of the next. The holders of a lock make one, so those who
    /// wait for it learn of each holder without a new node.
    chain: Knowledge,
    ends_chain: bool,
}

/// A walk through a node's ancestors, from the latest, and the times that it has found.
#[derive(Default)]
struct Search {
    frontier: BinaryHeap<Knowledge>,
    seen: FxHashSet<Knowledge>,
    invocations: FxHashMap<u64, u64>,
    workgroups: FxHashMap<u64, u64>,
}

#[derive(Default)]
pub struct History {
    nodes: Vec<Node>,
    searches: FxHashMap<Knowledge, Search>,
}

impl History {
    fn node(&self, knowledge: Knowledge) -> Option<&Node> {
        self.nodes.get(knowledge.0.checked_sub(1)? as usize)
    }

    fn add(&mut self, parents: [Knowledge; 2], fact: Option<Fact>) -> Knowledge {
        let own = Knowledge((self.nodes.len() + 1).try_into().expect("memory runs out before the numbers do"));
        let ends = parents.into_iter().filter(|parent| self.node(*parent).is_some_and(|node| node.ends_chain));
        let chain = ends.max().map_or(own, |parent| {
            let parent = &mut self.nodes[parent.0 as usize - 1];
            parent.ends_chain = false;
            parent.chain
        });
        self.nodes.push(Node { parents, fact, chain, ends_chain: true });
        own
    }

    /// What both know, and one more fact.
    pub fn learn(&mut self, parents: [Knowledge; 2], fact: Fact) -> Knowledge {
        self.add(parents, Some(fact))
    }

    /// What either knows.
    pub fn join(&mut self, a: Knowledge, b: Knowledge) -> Knowledge {
        let (earlier, later) = (a.min(b), a.max(b));
        let adds_nothing = match (self.node(earlier), self.node(later)) {
            (Some(old), Some(new)) => old.chain == new.chain || new.parents.contains(&earlier),
            _ => true,
        };
        if adds_nothing { later } else { self.add([a, b], None) }
    }

    /// Whether the node's own fact has the access.
    #[inline]
    pub fn is_latest_fact(&self, knowledge: Knowledge, stamp: Stamp) -> bool {
        self.node(knowledge).and_then(|node| node.fact.as_ref()).is_some_and(|fact| {
            let lane = stamp.invocation.wrapping_sub(fact.first);
            lane < 128 && fact.lanes >> lane & 1 == 1 && stamp.time < fact.time
        })
    }

    /// Whether any ancestor's fact has the access.
    pub fn knows(&mut self, knowledge: Knowledge, stamp: Stamp, workgroup_size: u64) -> bool {
        if self.searches.len() >= MAX_SEARCHES && !self.searches.contains_key(&knowledge) {
            self.searches.clear();
        }
        let start = || Search { frontier: [knowledge].into(), ..Search::default() };
        let search = self.searches.entry(knowledge).or_insert_with(start);
        let is_before = |times: &FxHashMap<u64, u64>, key| times.get(&key).is_some_and(|time| stamp.time < *time);
        while !is_before(&search.invocations, stamp.invocation)
            && !is_before(&search.workgroups, stamp.invocation / workgroup_size)
        {
            let Some(next) = search.frontier.pop().and_then(|next| next.0.checked_sub(1)) else { return false };
            search.visit(&self.nodes[next as usize], workgroup_size);
        }
        true
    }
}

impl Search {
    fn visit(&mut self, node: &Node, workgroup_size: u64) {
        self.frontier.extend(node.parents.into_iter().filter(|parent| self.seen.insert(*parent)));
        let Some(Fact { first, lanes, time, barrier_time }) = node.fact else { return };
        let raise = |times: &mut FxHashMap<u64, u64>, key, time: u64| {
            times.entry(key).and_modify(|known| *known = time.max(*known)).or_insert(time);
        };
        raise(&mut self.workgroups, first / workgroup_size, barrier_time);
        for lane in crate::machine::Lanes(lanes) {
            raise(&mut self.invocations, first + lane as u64, time);
        }
    }
}
