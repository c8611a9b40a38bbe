//! Refuses an item that another crate's attribute macro may change, since the map has it as it is written.

use super::Program;
use crate::diagnostic::{Error, Result};
use crate::map::{Attribute, Def, DefKind, Namespace, Root, SimplePath};

/// The attributes of rustc itself that can be on an item, and the tools whose attributes it lets through.
const BUILT_IN: &str = "allow automatically_derived cfg clippy cold deny deprecated derive diagnostic expect export_name \
    forbid inline link_section macro_use must_use no_implicit_prelude no_mangle non_exhaustive path \
    repr rust_analyzer rustfmt target_feature track_caller \
    unsafe used warn";

impl Program {
    pub(super) fn refuse_attribute_macros(&mut self, def: &Def) -> Result<()> {
        let Some(attribute) = def.attributes.iter().find(|attribute| self.is_macro(attribute, def)) else {
            return Ok(());
        };
        let message = format!(
            "a shader can't see what `#[{}]` makes of `{}`; write `#[shader]` below that attribute",
            attribute.path.join("::"),
            def.name
        );
        Err(Error::shader(attribute.tokens[0].span, message))
    }

    fn is_macro(&mut self, attribute: &Attribute, def: &Def) -> bool {
        if attribute.is("shader") || BUILT_IN.split(' ').any(|name| *name == *attribute.path[0]) {
            return false;
        }
        // A derive's helper, such as `#[serde]`, has one word, and that is no macro's name.
        let may_be_helper = matches!(def.kind, DefKind::Struct | DefKind::Enum) && attribute.path.len() == 1;
        let path = SimplePath { root: Root::Here, segments: attribute.path.clone() };
        !may_be_helper
            || def.attribute("derive").is_none()
            || self.map.resolve(def.scope, &path, Namespace::Macro).is_some()
    }
}
