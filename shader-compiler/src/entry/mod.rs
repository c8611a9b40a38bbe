//! Compiles an entry point: reads its options and its signature, and drives the passes and the emitter.

mod describe;
pub mod interface;
pub mod options;
mod ports;
mod signature;
mod tables;
pub mod twin;

use self::interface::{Interface, ParamKind, PortKind};
use self::options::{Floats, Options};
use self::signature::Signature;
use self::twin::Twin;
use crate::diagnostic::{Error, Result, Span};
use crate::emit::{self, Job};
use crate::infer::Session;
use crate::infer::ty::Args;
use crate::ir::{Barrier, Image, Module, Op};
use crate::lower::Lowering;
use crate::parse::ast::{Attribute, ItemId};
use crate::passes::specialize::Specializer;
use crate::passes::uniformity::Uniformity;
use crate::passes::{self, Reporting};
use crate::{Entry, Stage};

pub fn compile(session: &mut Session, root: ItemId, written: &[Attribute]) -> Result<Vec<Entry>, Vec<Error>> {
    let options = Options::parse(session, root, written).map_err(|error| vec![*error])?;
    options.instances.iter().map(|args| instance(session, root, args, &options)).collect()
}

fn instance(session: &mut Session, root: ItemId, args: &Args, options: &Options) -> Result<Entry, Vec<Error>> {
    let item = session.program.item(root);
    let one = |error: Box<Error>| vec![*error.at_user(item.span)];
    let function = item.function().ok_or_else(|| one(Error::bug(item.span, "an entry point is not a function")))?;
    let mut cx = Lowering::new(session, options.floats == Floats::Fast);
    let (interface, memories, arguments) = Default::default();
    let mut signature = Signature { cx: &mut cx, options, interface, memories, arguments };
    signature.read(root, function, args)?;
    let Signature { interface, memories, arguments, .. } = signature;

    let id = cx.item(root, args.clone());
    let mut specializer = Specializer::new(&mut cx, options.bounds, item.span);
    specializer.module.memories = memories;
    let (module, discard) = specializer.entry_point(id, &arguments).map_err(one)?;
    check_stage(&module, options.stage, discard)?;
    modules(&cx, &module, &interface, options).map_err(one)
}

/// Refuses what only another stage can do.
fn check_stage(module: &Module, stage: Stage, discard: Option<Span>) -> Result<(), Vec<Error>> {
    let mut errors = Vec::new();
    let mut only =
        |allowed, span, message: &str| errors.extend((stage != allowed).then(|| *Error::shader(span, message)));
    discard
        .into_iter()
        .for_each(|span| only(Stage::Fragment, span, "only a fragment shader can `discard`; `return` instead"));
    module.visit(&mut |inst| match inst.op {
        Op::Derivative(_) => {
            only(Stage::Fragment, inst.span, "only a fragment shader has derivatives; compute the difference yourself")
        }
        Op::Image(Image::Sample | Image::SampleBias, ..) => {
            only(Stage::Fragment, inst.span, "only a fragment shader can choose a mipmap level; call `sample_level`");
        }
        Op::Barrier(Barrier::Workgroup | Barrier::Storage) => {
            only(Stage::Compute, inst.span, "only a compute shader has workgroups to wait for; remove this barrier");
        }
        _ => {}
    });
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn modules(cx: &Lowering, module: &Module, interface: &Interface, options: &Options) -> Result<Entry> {
    let uniformity = |module| Uniformity::of(module, &interface.uniform_inputs());
    let silent = passes::optimize(module, Reporting::Silent)?;
    let mut has_barriers = false;
    silent.visit(&mut |inst| has_barriers |= matches!(inst.op, Op::Barrier(Barrier::Workgroup | Barrier::Storage)));
    if has_barriers {
        uniformity(&silent).check_barriers()?;
    }
    let job = Job {
        program: &cx.session.program,
        module: &silent,
        interface,
        options,
        twin: None,
        reports: false,
        has_barriers,
        uniformity: None,
    };
    let portable = emit::emit(&job)?;

    let reporting = options.report.then(|| passes::optimize(module, Reporting::Reports)).transpose()?;
    let twin_module = reporting.as_ref().unwrap_or(&silent);
    let (plan, found) = (Twin::plan(interface, options.stage, twin_module, options.report), uniformity(twin_module));
    let job = Job { twin: Some(&plan), ..job };
    let twin =
        emit::emit(&Job { module: twin_module, reports: plan.report.is_some(), uniformity: Some(&found), ..job })?;
    let silent_twin =
        (plan.report.is_some() && options.stage != Stage::Compute).then(|| emit::emit(&job)).transpose()?;

    let mut needs_gpu = interface.params.iter().any(|param| param.kind == ParamKind::Workgroup)
        || interface
            .inputs
            .iter()
            .any(|input| matches!(input.kind, PortKind::Builtin(builtin) if builtin.is_of_subgroup()));
    module.visit(&mut |inst| needs_gpu |= matches!(inst.op, Op::Barrier(_) | Op::Subgroup(_)));
    let facts =
        describe::Facts { job, plan: &plan, module: twin_module, strings: &cx.strings, runs_on_cpu: !needs_gpu };
    let description = facts.compiled(&portable, &twin, silent_twin.as_ref());
    let sizes =
        interface.params.iter().map(|param| param.layout.as_ref().map(|layout| (layout.size, layout.align))).collect();
    Ok(Entry { spirv: portable.words, twin: twin.words, description, sizes })
}
