//! An entry point's interface as text, one item on each line.

use std::fmt::{self, Display, Formatter};

use super::{Binding, DescriptorCount, InterfaceVariable, PushConstants, Reflection};

impl Display for Reflection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(size) = self.workgroup_size {
            f.write_str("workgroup size")?;
            for (length, spec_id) in size.iter().zip(self.workgroup_size_spec_ids) {
                write!(f, " {length}")?;
                spec_id.iter().try_for_each(|id| write!(f, " (spec {id})"))?;
            }
            writeln!(f)?;
        }
        self.execution_modes.iter().try_for_each(|mode| writeln!(f, "mode {mode}"))?;
        self.bindings.iter().try_for_each(|binding| writeln!(f, "{binding}"))?;
        self.push_constants.iter().try_for_each(|block| writeln!(f, "{block}"))?;
        let mut variables = self.inputs.iter().chain(&self.outputs).chain(&self.other_variables);
        variables.try_for_each(|variable| writeln!(f, "{variable}"))
    }
}

impl Display for Binding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "set {} binding {} {:?}", self.set, self.binding, self.kind)?;
        match self.count {
            DescriptorCount::Fixed(1) => {}
            DescriptorCount::Fixed(count) => write!(f, "[{count}]")?,
            DescriptorCount::Runtime => f.write_str("[]")?,
        }
        let access = match (self.readable, self.writable) {
            (true, true) => "read-write",
            (true, false) => "read",
            (false, true) => "write",
            (false, false) => "no access",
        };
        write!(f, " ({access}) {}: {}", name(&self.name), self.ty)
    }
}

impl Display for PushConstants {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "push constants {:?} {}: {}", self.range, name(&self.name), self.ty)
    }
}

impl Display for InterfaceVariable {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.storage_class)?;
        self.location.iter().try_for_each(|location| write!(f, " location {location}"))?;
        if self.component != 0 {
            write!(f, " component {}", self.component)?;
        }
        self.built_in.iter().try_for_each(|built_in| write!(f, " built-in {built_in:?}"))?;
        write!(f, " {}: {}", name(&self.name), self.ty)?;
        self.decorations.iter().try_for_each(|decoration| write!(f, ", {decoration}"))
    }
}

fn name(name: &Option<String>) -> impl Display {
    name.as_deref().unwrap_or("_").escape_debug()
}
