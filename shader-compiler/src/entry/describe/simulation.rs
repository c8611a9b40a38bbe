//! What the simulator needs of a compute shader.

use shader_ir::layout::Layout;
use shader_ir::passes::twin::report::Origins;
use shader_ir::passes::{dead_code, packed_dots};
use shader_ir::simulation::{self as ir, FieldNames};
use shader_ir::{MemoryId, Module};

use super::report::describe_message;
use super::{list, text};
use crate::diagnostic::{Result, Span};
use crate::emit::Floats;
use crate::entry::options::{Options, Zeroing};
use crate::infer::ty::{Head, Ty};
use crate::lang::LangItem;
use crate::lower::Lowering;
use crate::{Simulation, TableContents};

/// `module` is what the specializer made. It is not optimized, since a load that the source makes only under a
/// condition could then race where the source's doesn't.
pub fn simulation(
    cx: &mut Lowering,
    held_types: &[(MemoryId, Ty)],
    options: &Options,
    mut module: Module,
) -> Result<Simulation> {
    dead_code::eliminate(&mut module);
    packed_dots::spell_out(&mut module);
    let names = |(memory, ty): &(MemoryId, Ty)| Ok((*memory, names_in(cx, ty, Span::LIBRARY)?));
    let field_names = held_types.iter().map(names).collect::<Result<_>>()?;
    let mut origins = Origins::default();
    let message_numbers = module.messages.iter().map(|message| origins.message(message)).collect();
    let splices =
        list(module.splices().map(|(_, constant, ty)| {
            TableContents::Spliced(constant, Layout::packed(ty).map_or(0, |layout| layout.size))
        }));
    let sources = &cx.session.program.map.sources;
    let files = ir::relocate(&mut module, |span| sources.outermost(span));
    let program = ir::Simulation {
        module,
        files: files.into_iter().map(|file| (file, sources.name(file).to_owned())).collect(),
        field_names,
        message_numbers,
        zeroes_workgroup_memory: options.zeroing != Zeroing::None,
        has_exact_floats: options.floats == Floats::Exact,
    };
    Ok(Simulation {
        program: TableContents::Bytes(program.encode()),
        splices,
        messages: list(origins.messages.iter().map(|message| describe_message(cx, message))),
        strings: list(cx.strings.iter().map(|string| text(string))),
        reports: options.report,
    })
}

fn names_in(cx: &mut Lowering, ty: &Ty, span: Span) -> Result<FieldNames> {
    let mut parts = Vec::new();
    match ty.head() {
        // Its field is private.
        _ if matches!(cx.session.lang_of(ty), Some(LangItem::Atomic | LangItem::AtomicF32)) => {}
        Some(Head::Array) => parts.push((None, names_in(cx, &ty.args()[0], span)?)),
        Some(Head::Tuple) => {
            for (index, element) in ty.args().iter().enumerate() {
                parts.push((Some(index.to_string()), names_in(cx, element, span)?));
            }
        }
        Some(Head::Adt(id)) => {
            let item = cx.session.program.item(id);
            parts.extend(item.adt().is_some_and(|adt| adt.is_enum).then(Default::default));
            for (number, variant) in (0..).zip(item.variants()) {
                for (field, ty) in variant.fields.iter().zip(cx.fields(ty, number, span)?) {
                    parts.push((Some(field.name.to_string()), names_in(cx, &ty, span)?));
                }
            }
        }
        _ => {}
    }
    Ok(FieldNames(parts))
}
