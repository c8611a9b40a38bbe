//! Capabilities, extensions and versions.

use shader_abi::Stage;
use shader_ir::interface::{Builtin, PortKind};
use shader_ir::{MemoryKind, Module, Op};
use shader_spirv::{SpirVCapability, SpirVModule, Version};

use super::Emitter;
use crate::diagnostic::Error;

/// The earliest version from 1.3 on that has all that a module uses.
pub fn least_version(module: &Module) -> Version {
    let (interface, layer) = (&module.interface, PortKind::Builtin(Builtin::Layer));
    let has_layer = interface.outputs.iter().any(|port| port.kind == layer)
        || interface.reads(Builtin::Layer)
            && module.any(|inst| matches!(inst.op, Op::Input(port) if interface.inputs[port as usize].kind == layer));
    let has_rays = module.memories.iter().any(|memory| memory.kind == MemoryKind::RayScene);
    match interface.stage {
        _ if has_layer => Version::V1_5,
        Stage::Task | Stage::Mesh => Version::V1_4,
        _ if has_rays => Version::V1_4,
        _ => Version::V1_3,
    }
}

impl Emitter<'_> {
    /// Declares a capability, which `what` needs. `instead` says how to do without.
    pub(super) fn need(&mut self, capability: SpirVCapability, what: &str, instead: &str) {
        if let Some(available) = self.settings.capabilities {
            let mut implied = SpirVModule::new();
            available.iter().for_each(|capability| implied.add_capability(*capability));
            if !implied.has_capability(capability) {
                let message = format!(
                    "{what} needs the capability `{capability:?}`; add it to `capabilities(...)`, or {instead}"
                );
                self.fail(Error::shader(self.span, message));
            }
        }
        self.out.add_capability(capability);
    }

    /// Declares each type at the first instruction that gives it, so that a missing capability is blamed on that one.
    pub(super) fn blame_types(&mut self) {
        if self.settings.capabilities.is_some() {
            self.module.entry().body.visit(&mut |inst| {
                if let Some(result) = inst.result {
                    self.span = inst.span;
                    self.ty(&self.module.type_of(shader_ir::Value::Var(result)));
                }
            });
        }
    }

    pub(super) fn need_version(&mut self, least: Version, what: &str) {
        if self.settings.version < least {
            self.fail(Error::shader(self.span, format!("{what} needs SPIR-V {least}; write `spirv = \"{least}\"`")));
        }
    }

    /// Declares an extension, unless the version has taken it in.
    pub(super) fn extension(&mut self, name: &str, core_since: Version) {
        if self.settings.version < core_since {
            self.out.add_extension(name);
        }
    }
}
