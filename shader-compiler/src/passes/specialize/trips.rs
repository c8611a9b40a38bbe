//! How often a loop can go round, from a counter that every jump back moves by the same step within a known range.

use super::Specializer;
use super::graph::NodeId;
use crate::ir::{Arith, Op, Type, Value, Var};

/// A jump back to the top of a loop, and what it gives the parameters.
pub(super) type BackEdge = (NodeId, Vec<Value>);

impl Specializer<'_, '_> {
    /// The most jumps back, if some parameter limits them. `outside` is where the loop starts.
    pub(super) fn most_trips(
        &mut self,
        (params, initial): (&[Var], &[Value]),
        outside: NodeId,
        edges: &[BackEdge],
    ) -> Option<u32> {
        let limit = |(at, (param, initial)): (usize, (&Var, &Value))| {
            let next = edges.first()?.1[at];
            let trips = |(node, args): &BackEdge| {
                self.trips_by(Value::Var(*param), (outside, *initial), (*node, next)).filter(|_| args[at] == next)
            };
            edges.iter().map(trips).try_fold(0, |most, trips| Some(most.max(u32::try_from(trips?).ok()?)))
        };
        params.iter().zip(initial).enumerate().filter_map(limit).min()
    }

    fn trips_by(&mut self, counter: Value, start: (NodeId, Value), next: (NodeId, Value)) -> Option<i128> {
        let Type::Scalar(lane) = self.module.type_of(counter) else { return None };
        let definition = self.definition(next.1).filter(|_| lane.is_int())?;
        let (Op::Arith(op), [from, Value::Const(scalar, bits)]) = (&definition.0, &definition.1[..]) else {
            return None;
        };
        let by = scalar.value_of(*bits);
        self.node = start.0;
        let first = self.range(start.1);
        self.node = next.0;
        let before = self.range(counter);
        if *from != counter || by <= 0 || !before.arith(*op, self.range(definition.1[1]))?.fits(lane) {
            return None;
        }
        let halvings = |high: i128| i128::from(high.max(1).ilog2()) + 1;
        Some(match op {
            Arith::Add => (before.high - first.low).max(0) / by + 1,
            Arith::Sub => (first.high - before.low).max(0) / by + 1,
            _ if before.low < 1 => return None,
            Arith::Mul | Arith::Shl => halvings(before.high),
            Arith::Div | Arith::Shr => halvings(first.high),
            _ => return None,
        })
    }
}
