//! Builds instructions on [`Val`]s. That needs only the IR's builder, and nothing of the code that is being run.

use std::rc::Rc;

use shader_ir::build::Builder;
use shader_ir::layout::{Kind, Layout};
use shader_ir::{Arith, MemoryId, Op, Type, Value};

use super::location::Location;
use super::val::{Pointee, Route, Val, routes};

pub(super) trait Values {
    fn zero(&mut self, ty: &Type) -> Val;
    /// A value in one piece. Its type has no pointer.
    fn leaf(&mut self, val: &Val, ty: &Type) -> Value;
    fn part(&mut self, val: &Val, index: u32) -> Val;
    /// A copy of a variable's value, which later writes to it don't change.
    fn copied(&mut self, val: &Val) -> Val;
    /// `yes` or `no`, without a branch.
    fn choose(&mut self, condition: Value, yes: &Val, no: &Val, ty: &Type) -> Val;
    /// Appends the scalars and the vectors of a value.
    fn flatten(&mut self, val: &Val, ty: &Type, leaves: &mut Vec<Value>);
    /// The reverse of `flatten`.
    fn assemble(&mut self, ty: &Type, leaf: &mut impl FnMut(&mut Self, &Type) -> Value) -> Val;
    /// Makes a local array's memory hold `val`.
    fn spill(&mut self, val: &Val, memory: MemoryId);
    fn load_whole(&mut self, memory: MemoryId) -> Value;
    fn store_at(&mut self, location: &Location, val: &Val, ty: &Type, layout: Option<&Layout>);
}

impl Values for Builder {
    fn zero(&mut self, ty: &Type) -> Val {
        match ty {
            Type::Array(element, len) => Val::parts(vec![self.zero(element); *len as usize]),
            Type::Struct(fields) => Val::parts(fields.iter().map(|field| self.zero(field)).collect()),
            Type::Pointer => Val::Pointer(Rc::default()),
            _ => Val::Leaf(self.uniform(ty, 0)),
        }
    }

    fn leaf(&mut self, val: &Val, ty: &Type) -> Value {
        match val {
            Val::Leaf(value) => *value,
            Val::Parts(parts) => {
                let parts: Vec<_> =
                    (0..).zip(parts.iter()).map(|(index, part)| self.leaf(part, &ty.part(index))).collect();
                self.op(Op::Construct, &parts, ty)
            }
            Val::Spilled(memory) => self.load_whole(*memory),
            Val::Undefined | Val::Pointer(_) => self.zero_value(ty),
        }
    }

    fn part(&mut self, val: &Val, index: u32) -> Val {
        match val {
            Val::Parts(parts) => parts.get(index as usize).cloned().unwrap_or(Val::Undefined),
            Val::Leaf(value) if index < self.module.type_of(*value).parts() => Val::Leaf(self.extract(*value, index)),
            Val::Spilled(memory) => {
                let whole = Val::Leaf(self.load_whole(*memory));
                self.part(&whole, index)
            }
            _ => Val::Undefined,
        }
    }

    fn copied(&mut self, val: &Val) -> Val {
        fn is_spilled(val: &Val) -> bool {
            matches!(val, Val::Spilled(_)) || matches!(val, Val::Parts(parts) if parts.iter().any(is_spilled))
        }
        match val {
            Val::Spilled(memory) => Val::Leaf(self.load_whole(*memory)),
            Val::Parts(parts) if is_spilled(val) => Val::parts(parts.iter().map(|part| self.copied(part)).collect()),
            _ => val.clone(),
        }
    }

    fn choose(&mut self, condition: Value, yes: &Val, no: &Val, ty: &Type) -> Val {
        if let Some(holds) = (self.module.type_of(condition) == Type::BOOL).then(|| self.truth(condition)).flatten() {
            return if holds { yes.clone() } else { no.clone() };
        }
        match (yes, no, ty) {
            (Val::Undefined, either, _) | (either, Val::Undefined, _) => either.clone(),
            _ if yes.is_same(no) => yes.clone(),
            (_, _, Type::Scalar(_) | Type::Vector(..)) => {
                let (yes, no) = (self.leaf(yes, ty), self.leaf(no, ty));
                Val::Leaf(self.select(condition, yes, no))
            }
            (_, _, Type::Pointer) => {
                let routes = routes([yes, no]);
                let pointee = |route: Route| {
                    let [yes, no] = [yes, no].map(|side| side.pointees().iter().find(|it| it.route == route));
                    let values = match (yes, no) {
                        (Some(yes), Some(no)) => {
                            yes.values.iter().zip(&no.values).map(|(a, b)| self.select(condition, *a, *b)).collect()
                        }
                        _ => {
                            let mut values = yes.or(no).expect("one side has the route").values.clone();
                            let chosen = if yes.is_some() { condition } else { self.not(condition) };
                            values[0] = self.arith(Arith::And, values[0], chosen);
                            values
                        }
                    };
                    Pointee { route, values }
                };
                Val::Pointer(Rc::new(routes.into_iter().map(pointee).collect()))
            }
            _ => {
                let (yes, no) = (self.copied(yes), self.copied(no));
                let part = |index| {
                    let (yes, no) = (self.part(&yes, index), self.part(&no, index));
                    self.choose(condition, &yes, &no, &ty.part(index))
                };
                Val::parts((0..ty.parts()).map(part).collect())
            }
        }
    }

    fn flatten(&mut self, val: &Val, ty: &Type, leaves: &mut Vec<Value>) {
        if ty.is_leaf() {
            return leaves.push(self.leaf(val, ty));
        }
        for index in 0..ty.parts() {
            let part = self.part(val, index);
            self.flatten(&part, &ty.part(index), leaves);
        }
    }

    fn assemble(&mut self, ty: &Type, leaf: &mut impl FnMut(&mut Self, &Type) -> Value) -> Val {
        if ty.is_leaf() {
            return Val::Leaf(leaf(self, ty));
        }
        Val::parts((0..ty.parts()).map(|index| self.assemble(&ty.part(index), leaf)).collect())
    }

    fn spill(&mut self, val: &Val, memory: MemoryId) {
        if !matches!(val, Val::Undefined) && *val != Val::Spilled(memory) {
            let ty = self.module.memory(memory).ty.clone();
            self.store_at(&Location { memory, guard: Value::TRUE, hops: Vec::new() }, val, &ty, None);
        }
    }

    fn load_whole(&mut self, memory: MemoryId) -> Value {
        let (access, args) = Location { memory, guard: Value::TRUE, hops: Vec::new() }.access();
        self.write(Op::Load(access), args, Some(&self.module.memory(memory).ty.clone()))
    }

    fn store_at(&mut self, location: &Location, val: &Val, ty: &Type, layout: Option<&Layout>) {
        if *val == Val::Undefined || location.guard == Value::FALSE {
            return;
        }
        if ty.is_leaf() || layout.is_none() && (location.hops.is_empty() || matches!(val, Val::Leaf(_))) {
            let (access, mut args) = location.access();
            args.push(self.leaf(val, ty));
            self.write(Op::Store(access), args, None);
            return;
        }
        // An enum's variants overlap, so only the fields of the right one are written.
        let mut guards = vec![location.guard; ty.parts() as usize];
        if let (Some(Kind::Enum(_, variants)), Val::Leaf(tag)) = (layout.map(|layout| &layout.kind), self.part(val, 0))
        {
            let mut guards = guards.iter_mut().skip(1);
            for (discriminant, count) in variants {
                let is_it = self.test(Op::Equal, tag, Value::u32(*discriminant));
                guards.by_ref().take(*count as usize).for_each(|guard| *guard = self.arith(Arith::And, *guard, is_it));
            }
        }
        for (index, guard) in (0..).zip(guards) {
            let part = self.part(val, index);
            let layout = layout.map(|layout| layout.part(index).1);
            self.store_at(&Location { guard, ..location.part(ty, index) }, &part, &ty.part(index), layout.as_deref());
        }
    }
}
