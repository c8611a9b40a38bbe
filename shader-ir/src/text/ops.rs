//! The names of operations: words and numbers with dots between them, as in `atomic.add.relaxed.m0.at`.

use std::fmt::{self, Display, Formatter};

use crate::*;

impl Display for Access {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "m{}", self.memory.0)?;
        self.steps.iter().try_for_each(|step| match step {
            Step::Field(index) => write!(f, ".{index}"),
            Step::Index => write!(f, ".at"),
        })
    }
}

const SUBGROUP_OPS: [(Subgroup, &str); 9] = [
    (Subgroup::Elect, "elect"),
    (Subgroup::All, "all"),
    (Subgroup::Any, "any"),
    (Subgroup::Ballot, "ballot"),
    (Subgroup::BroadcastFirst, "broadcast_first"),
    (Subgroup::Shuffle, "shuffle"),
    (Subgroup::ShuffleXor, "shuffle_xor"),
    (Subgroup::ShuffleUp, "shuffle_up"),
    (Subgroup::ShuffleDown, "shuffle_down"),
];

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Arith(op) => f.write_str(op.name()),
            Self::Overflows(op) => write!(f, "overflows.{}", op.name()),
            Self::Scale => f.write_str("scale"),
            Self::Neg => f.write_str("neg"),
            Self::Not => f.write_str("not"),
            Self::Equal => f.write_str("equal"),
            Self::Less => f.write_str("less"),
            Self::LessEqual => f.write_str("less_equal"),
            Self::Math(op) => f.write_str(op.name()),
            Self::Select => f.write_str("select"),
            Self::Convert => f.write_str("convert"),
            Self::Bitcast => f.write_str("bitcast"),
            Self::Construct => f.write_str("construct"),
            Self::Extract(index) => write!(f, "extract.{index}"),
            Self::Shuffle(lanes) => f.write_str("shuffle").and(lanes.iter().try_for_each(|lane| write!(f, ".{lane}"))),
            Self::Any => f.write_str("any"),
            Self::All => f.write_str("all"),
            Self::Load(access) => write!(f, "load.{access}"),
            Self::VolatileLoad(access) => write!(f, "volatile_load.{access}"),
            Self::Store(access) => write!(f, "store.{access}"),
            Self::Atomic(op, order, access) => write!(f, "atomic.{}.{}.{access}", op.name(), order.name()),
            Self::Len(memory) => write!(f, "len.m{}", memory.0),
            Self::Input(port) => write!(f, "input.{port}"),
            Self::Output(port) => write!(f, "output.{port}"),
            Self::Check(message) => write!(f, "check.{}", message.0),
            Self::Print(message) => write!(f, "print.{}", message.0),
            Self::Barrier(barrier) => write!(f, "barrier.{}", barrier.name()),
            Self::AssumeUniform => f.write_str("assume_uniform"),
            Self::Subgroup(Subgroup::Combine(op, scan)) => write!(f, "subgroup.{}.{}", op.name(), scan.name()),
            Self::Subgroup(op) => {
                let (_, name) = SUBGROUP_OPS.iter().find(|(known, _)| known == op).expect("each operation has a name");
                write!(f, "subgroup.{name}")
            }
            Self::Matrix(Matrix::Splat) => f.write_str("matrix.splat"),
            Self::Matrix(Matrix::MulAdd) => f.write_str("matrix.mul_add"),
            Self::Matrix(Matrix::Load(major, access)) => write!(f, "matrix.load.{}.{access}", major.name()),
            Self::Matrix(Matrix::Store(major, access)) => write!(f, "matrix.store.{}.{access}", major.name()),
            Self::Derivative(axis) => write!(f, "derivative.{}", axis.name()),
            Self::Image(op, image, None) => write!(f, "image.{}.m{}", op.name(), image.0),
            Self::Image(op, image, Some(sampler)) => write!(f, "image.{}.m{}.m{}", op.name(), image.0, sampler.0),
            Self::Trace(op, scene) => write!(f, "trace.{}.m{}", op.name(), scene.0),
            Self::Mesh(op) => write!(f, "mesh.{}", op.name()),
            Self::Call(callee, site) => write!(f, "call.{}.{}", callee.0, site.0),
            Self::IsHelper => f.write_str("is_helper"),
            Self::Unwind(op) => write!(f, "unwind.{}", op.name()),
        }
    }
}

pub(super) fn memory(name: &str) -> Option<MemoryId> {
    name.strip_prefix('m')?.parse().ok().map(MemoryId)
}

fn access(parts: &[&str]) -> Option<Access> {
    let step = |part: &&str| if *part == "at" { Some(Step::Index) } else { part.parse().ok().map(Step::Field) };
    Some(Access { memory: memory(parts.first()?)?, steps: parts[1..].iter().map(step).collect::<Option<_>>()? })
}

pub(super) fn named(name: &str) -> Option<Op> {
    let number = |text: &str| text.parse::<u32>().ok();
    Some(match name.split('.').collect::<Vec<_>>()[..] {
        ["overflows", op] => Op::Overflows(Arith::named(op)?),
        ["scale"] => Op::Scale,
        ["neg"] => Op::Neg,
        ["not"] => Op::Not,
        ["equal"] => Op::Equal,
        ["less"] => Op::Less,
        ["less_equal"] => Op::LessEqual,
        ["select"] => Op::Select,
        ["convert"] => Op::Convert,
        ["bitcast"] => Op::Bitcast,
        ["construct"] => Op::Construct,
        ["extract", index] => Op::Extract(number(index)?),
        ["shuffle", ref lanes @ ..] => Op::Shuffle(lanes.iter().map(|lane| number(lane)).collect::<Option<_>>()?),
        ["any"] => Op::Any,
        ["all"] => Op::All,
        ["load", ref place @ ..] => Op::Load(access(place)?),
        ["volatile_load", ref place @ ..] => Op::VolatileLoad(access(place)?),
        ["store", ref place @ ..] => Op::Store(access(place)?),
        ["atomic", op, order, ref place @ ..] => Op::Atomic(Atomic::named(op)?, Order::named(order)?, access(place)?),
        ["len", slice] => Op::Len(memory(slice)?),
        ["input", port] => Op::Input(number(port)?),
        ["output", port] => Op::Output(number(port)?),
        ["check", message] => Op::Check(MessageId(number(message)?)),
        ["print", message] => Op::Print(MessageId(number(message)?)),
        ["barrier", scope] => Op::Barrier(Barrier::named(scope)?),
        ["assume_uniform"] => Op::AssumeUniform,
        ["subgroup", op, scan] => Op::Subgroup(Subgroup::Combine(Combine::named(op)?, Scan::named(scan)?)),
        ["subgroup", op] => Op::Subgroup(SUBGROUP_OPS.iter().find(|(_, known)| *known == op)?.0),
        ["matrix", "splat"] => Op::Matrix(Matrix::Splat),
        ["matrix", "mul_add"] => Op::Matrix(Matrix::MulAdd),
        ["matrix", "load", major, ref place @ ..] => Op::Matrix(Matrix::Load(Major::named(major)?, access(place)?)),
        ["matrix", "store", major, ref place @ ..] => Op::Matrix(Matrix::Store(Major::named(major)?, access(place)?)),
        ["derivative", axis] => Op::Derivative(Derivative::named(axis)?),
        ["image", op, image] => Op::Image(Image::named(op)?, memory(image)?, None),
        ["image", op, image, sampler] => Op::Image(Image::named(op)?, memory(image)?, Some(memory(sampler)?)),
        ["trace", op, scene] => Op::Trace(Trace::named(op)?, memory(scene)?),
        ["mesh", op] => Op::Mesh(Mesh::named(op)?),
        ["call", callee, site] => Op::Call(FuncId(number(callee)?), CallId(number(site)?)),
        ["is_helper"] => Op::IsHelper,
        ["unwind", op] => Op::Unwind(Unwind::named(op)?),
        [op] => Arith::named(op).map(Op::Arith).or(Math::named(op).map(Op::Math))?,
        _ => return None,
    })
}
