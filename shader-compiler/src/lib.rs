//! Compiles the text of `#[shader]` items to SPIR-V. This crate serves `shader-macro`, and its API is not stable.
//!
//! The stages are `parse`, `resolve`, `infer`, `check`, `lower`, `passes` and `emit`. `entry` drives the last three for
//! an entry point. `docs/architecture.md` in the repository says why they are as they are.

mod check;
mod diagnostic;
mod emit;
mod entry;
mod infer;
mod ir;
mod lower;
mod output;
mod parse;
mod passes;
mod resolve;
mod scalar;
mod unit;

pub use diagnostic::{Blame, Diagnostic, Position};
use diagnostic::{Error, Result, UnitId};
pub use output::*;
use resolve::Program;
pub use unit::{Line, Link, OuterPath, Profile, Unit};

/// Address space, of which only the part that is used takes memory. The stated limits on nesting fit in it.
const STACK_BYTES: usize = if usize::BITS > 32 { 1 << 30 } else { 1 << 27 };

/// Checks a unit, and compiles it if it is an entry point. `used` has the [encoded](Unit::encode) units that its links
/// lead to, and theirs.
///
/// This runs on a thread of its own, for its stack, and turns a panic into a diagnostic.
pub fn compile(unit: &Unit, used: &[String]) -> Outcome {
    let run = || {
        // The compiler's own tokens belong to rustc's thread.
        proc_macro2::fallback::force();
        let mut session = infer::Session::new(Program::new(used));
        let mut errors = Vec::new();
        let outcome = stages(&mut session, unit, &mut errors).unwrap_or_else(|error| {
            errors.push(*error);
            Outcome::Done(Compiled::default())
        });
        match outcome {
            Outcome::Done(compiled) => {
                Outcome::Done(Compiled { diagnostics: diagnostics(&session.program, errors), ..compiled })
            }
            needs => needs,
        }
    };
    let outcome = std::thread::scope(|scope| {
        match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run) {
            Ok(thread) => {
                thread.join().map_err(|_| "internal error in the shader compiler; please report it".to_owned())
            }
            Err(error) => Err(format!("the shader compiler can't start a thread: {error}")),
        }
    });
    outcome.unwrap_or_else(|message| {
        let diagnostics = vec![Diagnostic { at: None, message, blame: Blame::Rust }];
        Outcome::Done(Compiled { diagnostics, ..Compiled::default() })
    })
}

fn stages(session: &mut infer::Session, unit: &Unit, errors: &mut Vec<Error>) -> Result<Outcome> {
    let (root, options, mut findings) = session.program.load_own(unit.clone())?;
    let needs = if findings.errors.is_empty() {
        resolve::gather::needs(&mut session.program, root, &mut findings)
    } else {
        Vec::new()
    };
    errors.append(&mut findings.errors);
    if errors.is_empty() && !needs.is_empty() {
        return Ok(Outcome::Needs(needs.into_iter().map(|(path, span)| (path, span.at)).collect()));
    }
    let mut entries = Vec::new();
    if errors.is_empty() {
        check::unit(session, errors);
    }
    if errors.is_empty() && !options.is_empty() {
        entries = entry::compile(session, root, &options).map_err(|found| *errors = found).unwrap_or_default();
    }
    let guards =
        std::mem::take(&mut session.program.guards).into_iter().map(|(guard, span)| (guard, span.at)).collect();
    Ok(Outcome::Done(Compiled {
        diagnostics: Vec::new(),
        guards,
        is_spliced: session.program.is_spliced(root),
        links: std::mem::take(&mut session.program.found_links),
        entries,
    }))
}

fn diagnostics(program: &Program, errors: Vec<Error>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for Error { span, message, blame, related } in errors {
        for (span, message) in [(span, message)].into_iter().chain(related) {
            let diagnostic = match program.locate(span) {
                _ if span.unit == UnitId::OWN => Diagnostic { at: Some(span.at), message, blame },
                Some((file, line, column)) => {
                    Diagnostic { at: None, message: format!("at {file}:{line}:{column}: {message}"), blame }
                }
                None => Diagnostic { at: None, message, blame },
            };
            if !diagnostics.contains(&diagnostic) {
                diagnostics.push(diagnostic);
            }
        }
    }
    diagnostics
}
