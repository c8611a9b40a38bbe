//! Reads an enum's fields with its discriminant, and not in each arm of a `match`. A driver can then fetch all of it at
//! once, and what two variants hold in the same bytes is read once.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::layout::{Kind, Layout};
use crate::*;

/// A larger enum may have much that the variant at hand doesn't use.
const MAX_BYTES: u32 = 64;

/// An enum in memory that never changes: the way to it, and the guard and the indices.
type Place = (MemoryId, Rc<[Step]>, Vec<Value>);

#[derive(Default)]
struct Survey {
    /// The enums whose discriminants have been read where the walk stands, each with that load's result.
    tags: FxHashMap<Place, Var>,
    /// For each of those results, the loads that are to follow it, with the bytes that they read.
    fields: FxHashMap<Var, Vec<(u32, Rc<Layout>, Inst)>>,
    /// For each load of a field, the one that stands for it.
    aliases: FxHashMap<Var, Var>,
}

pub fn hoist(module: &mut Module) {
    let has_enums = |layout: &Rc<Layout>| layout.any(&|part| matches!(part.kind, Kind::Enum(..)));
    if !module.memories.iter().any(|memory| memory.layout.as_ref().is_some_and(has_enums)) {
        return;
    }
    let mut survey = Survey::default();
    module.functions.iter().for_each(|function| survey.block(module, &function.body));
    module.rewrite(|writer, inst| match inst.result {
        Some(result) if let Some(&first) = survey.aliases.get(&result) => {
            if first != result {
                writer.finish(&inst, Value::Var(first));
            }
        }
        result => {
            writer.keep(inst);
            let fields = result.and_then(|tag| survey.fields.remove(&tag));
            fields.into_iter().flatten().for_each(|(_, _, load)| writer.keep(load));
        }
    });
}

impl Survey {
    fn block(&mut self, module: &Module, block: &Block) {
        let mut known_here = Vec::new();
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(inst) => known_here.extend(self.load(module, inst)),
                Stmt::If { body, .. } | Stmt::Scope { body, .. } => self.block(module, body),
            }
        }
        if let Exit::Loop(a_loop) = &block.exit {
            self.block(module, &a_loop.body);
        }
        known_here.iter().for_each(|place| _ = self.tags.remove(place));
    }

    /// Returns the enum, if this is the first to read its discriminant.
    fn load(&mut self, module: &Module, inst: &Inst) -> Option<Place> {
        let (Op::Load(access), Some(result)) = (&inst.op, inst.result) else { return None };
        let (depth, layout) = outermost_enum(module.memory(access.memory), &access.steps)?;
        let (way, inside) = access.steps.split_at(depth);
        let place = (access.memory, way.into(), inst.args.clone());
        let Some(tag) = self.tags.get(&place) else {
            return (inside == [Step::Field(0)]).then(|| {
                self.tags.insert(place.clone(), result);
                place
            });
        };
        let (offset, part) = inside.iter().try_fold((0, layout), |(offset, layout), step| {
            let Step::Field(index) = step else { return None };
            let (more, part) = layout.part(*index);
            Some((offset + more, part))
        })?;
        let fields = self.fields.entry(*tag).or_default();
        let is_alike = |load: &Inst| module.result_type(load) == module.result_type(inst);
        match fields.iter().find(|(at, layout, load)| *at == offset && *layout == part && is_alike(load)) {
            Some((.., first)) => self.aliases.extend(first.result.map(|first| (result, first))),
            None => {
                fields.push((offset, part, inst.clone()));
                self.aliases.insert(result, result);
            }
        }
        None
    }
}

/// The number of steps that lead to it, and its layout.
fn outermost_enum(memory: &Memory, steps: &[Step]) -> Option<(usize, Rc<Layout>)> {
    let mut layout = memory.layout.clone().filter(|_| !memory.kind.is_writable())?;
    let is_slice = matches!(memory.kind, MemoryKind::Slice { .. });
    for (depth, step) in steps.iter().enumerate().skip(is_slice.into()) {
        if let Kind::Enum(..) = layout.kind {
            return (layout.size <= MAX_BYTES).then_some((depth, layout));
        }
        layout = layout.part(if let Step::Field(index) = step { *index } else { 0 }).1;
    }
    None
}
