//! Members that the library gives a type, and the real type lacks. One generic `impl` serves many of glam's types, and
//! some members stand in for a trait's or a module's. None of them may hide a member of a user's trait.

use shader_ir::Scalar;

use super::Session;
use super::ty::{Head, Ty};
use crate::map::is_float_constant;

impl Session {
    /// `ty` has no unknowns that matter, and the library gives it a member of this name.
    pub(super) fn is_stand_in(&self, ty: &Ty, name: &str) -> bool {
        let lane = ty.args().first().and_then(Ty::scalar);
        match ty.head() {
            None => matches!(ty, Ty::Scalar(Scalar::F32 | Scalar::F64)) && is_float_constant(name),
            // Of its own, an array has only these. The rest are its slice's.
            Some(Head::Array) => !matches!(name, "map" | "as_slice" | "as_mut_slice" | "each_ref" | "each_mut"),
            Some(Head::Vector) => vector_lacks(ty, lane, name) || self.is_cast_to_itself(ty, name),
            Some(Head::Adt(id)) if self.program.real_module(id).is_none_or(|module| module == "glam") => {
                self.is_cast_to_itself(ty, name) || lacks_aligned_twin(&self.show(ty), lane, name)
            }
            _ => false,
        }
    }

    /// glam has no `as_` between a type and itself, aligned or not.
    fn is_cast_to_itself(&self, ty: &Ty, name: &str) -> bool {
        name.strip_prefix("as_")
            .is_some_and(|to| to.trim_end_matches('a').eq_ignore_ascii_case(self.show(ty).trim_end_matches('A')))
    }
}

fn vector_lacks(ty: &Ty, lane: Option<Scalar>, name: &str) -> bool {
    let is_swizzle = |lanes: &str| lanes.len() > 1 && lanes.chars().all(|lane| "xyzw".contains(lane));
    let needs_a_sign = name.starts_with("NEG_") || matches!(name, "perp" | "perp_dot" | "rotate");
    let axis = ["X", "Y", "Z", "W"].iter().position(|axis| *axis == name.trim_start_matches("NEG_"));
    name.strip_prefix("with_").is_some_and(is_swizzle)
        || needs_a_sign && lane.is_some_and(Scalar::is_unsigned)
        || axis.is_some_and(|axis| ty.length().is_some_and(|len| axis >= len as usize))
}

/// Whether a matrix, a quaternion or an affine map lacks this member for aligned types, such as `mul_vec3a`.
fn lacks_aligned_twin(type_name: &str, lane: Option<Scalar>, name: &str) -> bool {
    match type_name {
        _ if !name.contains("3a") || name.starts_with("as_") => false,
        "Mat3" => name.contains("transpose"),
        "Affine3" => name.starts_with("transform"),
        _ => lane == Some(Scalar::F64),
    }
}
