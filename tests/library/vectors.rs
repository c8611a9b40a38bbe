//! What float vectors of every width have.

use crate::inputs::{awkward_lanes, build};

macro_rules! float_vectors {
    ($($module:ident: $v:ident, $t:ident, $precision:ident;)*) => {$(
        mod $module {
            use super::*;

            compare! {
                lanes(a, b, c: $v) in build(awkward_lanes(240), |lanes| $v::from_array(lanes.map(|x| x as $t))),
                    $precision, width 16;
                {
                    let s = c.x;
                }
                exact [
                    ($v::ZERO, $v::ONE, $v::NEG_ONE), ($v::MIN, $v::MAX), ($v::NAN, $v::INFINITY, $v::NEG_INFINITY),
                    ($v::X, $v::Y, $v::NEG_X, $v::NEG_Y), $v::AXES, $v::splat(s), a.to_array(),
                    $v::from_array(a.to_array()), $v::from(a.to_array()), $v::from_slice(&a.to_array()),
                    { let mut lanes = [s; 5]; a.write_to_slice(&mut lanes); lanes },
                    a.map(|x| x * s), $v::select(a.cmplt(b), b, c), $v::from(a.cmplt(b)), a.with_x(s), a.with_y(s),
                    a.cmpeq(b).bitmask(), a.cmpne(b).bitmask(), a.cmplt(b).bitmask(), a.cmple(b).bitmask(),
                    a.cmpgt(b).bitmask(), a.cmpge(b).bitmask(), a.min_position(), a.max_position(),
                    a.min(b), a.max(b), a.clamp(b, c), a.saturate(), a.min_element(), a.max_element(), a.element_sum(),
                    a.element_product(), a.abs(), a.signum(), a.copysign(b), a.is_negative_bitmask(),
                    a.is_negative_mask().bitmask(), a.is_finite_mask().bitmask(), a.is_nan_mask().bitmask(),
                    a.is_finite(), a.is_nan(), a.abs_diff_eq(b, 3.0), a.floor(), a.ceil(), a.trunc(), a.round(),
                    a.fract(), a.fract_gl(), a.step(b), a.lerp(b, s), a.lerp_monotonic(b, s), a.midpoint(b),
                    a.rem_euclid(b), a.dot(b), a.dot_into_vec(b), a.length_squared(), a.distance_squared(b),
                    a.project_onto_normalized(b), a.reject_from_normalized(b), a.reflect(b),
                ]
            }

            compare! {
                functions(a, b, c: $v) in build(awkward_lanes(240), |lanes| $v::from_array(lanes.map(|x| x as $t))),
                    $precision, width 8;
                {
                    let (s, angles) = (c.x, a * 0.75);
                }
                exact [a.is_normalized(), a.normalize().is_normalized()]
                rounded [
                    a.recip(), a.sqrt(), a.div_euclid(b), a.length(), a.length_recip(), a.distance(b), a.normalize(),
                    a.try_normalize(), a.normalize_or(b), a.normalize_or_zero(), a.normalize_and_length(),
                    a.clamp_length(2.25, 3.75), a.clamp_length_min(s), a.clamp_length_max(s), a.project_onto(b),
                ]
                elementary [a.powf(s), a.exp(), a.exp2()]
                composite [
                    a.ln(), a.log2(), a % b, a % s, s % a, a.mul_add(b, c), a.smoothstep(b, c), a.move_towards(b, s),
                    a.reject_from(b), (a * 0.25).refract(b * 0.25, s),
                    [a, b, c].iter().sum::<$v>(), [a, b, c].into_iter().sum::<$v>(),
                    [a, b, c].iter().product::<$v>(), [a, b, c].into_iter().product::<$v>(),
                ]
                circular [angles.sin(), angles.cos(), angles.sin_cos()]
            }
        }
    )*};
}

float_vectors! {
    of_vec2: Vec2, f32, SINGLE;
    of_vec3: Vec3, f32, SINGLE;
    of_vec3a: Vec3A, f32, SINGLE;
    of_vec4: Vec4, f32, SINGLE;
    of_dvec2: DVec2, f64, DOUBLE;
    of_dvec3: DVec3, f64, DOUBLE;
    of_dvec4: DVec4, f64, DOUBLE;
}
