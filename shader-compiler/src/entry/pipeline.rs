//! The order of the passes. With the feature `verify`, the module is checked after each. The variable `SHADER_DUMP_IR`
//! names a folder, to which it is then written as text.

use std::cell::Cell;
use std::path::PathBuf;

use shader_ir::passes::uniformity::Uniformity;
use shader_ir::passes::{dead_code, helpers, if_conversion, long_tables, quads, silence, unwinding};
use shader_ir::{Module, Span, verify};

use super::interface::Interface;
use super::options::Options;
use super::variation;
use crate::Stage;
use crate::diagnostic::{Error, Result};
use crate::emit::MAX_CONSTITUENTS;

/// Whether a module keeps its panics and prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reporting {
    Silent,
    Reports,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Portable,
    Twin(Reporting),
}

/// Takes the modules of one entry point through the passes.
pub struct Pipeline<'p> {
    pub interface: &'p Interface,
    pub options: &'p Options,
    /// Where the dumps go, and how their names start.
    dump: Option<(PathBuf, String)>,
    passes_run: Cell<u32>,
}

impl<'p> Pipeline<'p> {
    pub fn new(name: String, interface: &'p Interface, options: &'p Options) -> Self {
        let dump = std::env::var_os("SHADER_DUMP_IR").map(|folder| (folder.into(), name));
        Self { interface, options, dump, passes_run: Cell::new(0) }
    }

    fn run(&self, name: &str, module: &mut Module, pass: impl FnOnce(&mut Module)) -> Result<()> {
        pass(module);
        self.finished(name, module)
    }

    /// Dumps and verifies what a pass has made.
    pub fn finished(&self, pass: &str, module: &Module) -> Result<()> {
        if let Some((folder, start)) = &self.dump {
            let number = self.passes_run.replace(self.passes_run.get() + 1);
            let path = folder.join(format!("{start}.{number:02}.{pass}.ir"));
            let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, module.to_string()));
            let failure =
                |error| format!("`SHADER_DUMP_IR` asks for {}, which can't be written: {error}", path.display());
            written.map_err(|error| Error::shader(Span::LIBRARY, failure(error)))?;
        }
        if cfg!(feature = "verify") {
            verify(module).map_err(|what| Error::bug(Span::LIBRARY, format!("after `{pass}`, {what}")))?;
        }
        Ok(())
    }

    pub fn optimize(&self, module: &Module, reporting: Reporting) -> Result<Module> {
        let mut module = module.clone();
        if reporting == Reporting::Silent {
            self.run("silence", &mut module, silence::drop_reports)?;
        }
        self.run("dead_code", &mut module, dead_code::eliminate)?;
        self.run("if_conversion", &mut module, if_conversion::convert)?;
        self.run("dead_code", &mut module, dead_code::eliminate)?;
        Ok(module)
    }

    /// Whether invocations wait for each other.
    pub fn has_barriers(&self, module: &Module) -> bool {
        self.options.workgroup_size != [1; 3] && module.any(|inst| inst.op.is_barrier())
    }

    pub fn check_barriers(&self, module: &Module) -> Result<()> {
        let found = self
            .has_barriers(module)
            .then(|| variation::in_workgroup(module, self.interface, self.options.workgroup()));
        let Some((barrier, branch)) = found.and_then(|found| found.skipped_barrier()) else { return Ok(()) };
        let mut error = Error::shader(
            barrier,
            "some invocations of a workgroup may skip this barrier, which hangs a GPU; let all of them reach it, and \
             guard only the work",
        );
        let note = "this condition may differ within a workgroup, and decides who reaches a barrier; if it is the same \
                    for all, wrap it in `assume_uniform(...)`";
        error.related = Some((branch, note.into()));
        Err(error)
    }

    /// Adds what an optimized module needs to run on a device. Also returns what varies within a workgroup.
    pub fn for_device(&self, mut module: Module, purpose: Purpose) -> Result<(Module, Uniformity)> {
        self.run("long_tables", &mut module, |module| long_tables::split(module, MAX_CONSTITUENTS))?;
        if self.options.stage == Stage::Fragment {
            self.run("helpers", &mut module, helpers::skip_atomic_loops)?;
        }
        let uniformity = variation::in_workgroup(&module, self.interface, self.options.workgroup());
        if purpose == Purpose::Twin(Reporting::Reports) {
            let workgroup = self.has_barriers(&module).then_some(&uniformity);
            self.run("unwinding", &mut module, |module| unwinding::unwind(module, workgroup))?;
        }
        if module.any(|inst| inst.op.needs_quad()) {
            let (quad, layered) = (variation::in_quad(&module, self.interface), self.interface.layered_textures());
            let holds_loops = purpose != Purpose::Portable;
            self.run("quads", &mut module, |module| quads::keep_whole(module, &quad, &layered, holds_loops))?;
        }
        Ok((module, uniformity))
    }
}
