//! Quaternions, and Euler angles.

use shader_runtime::prelude::*;

use crate::inputs::{awkward_lanes, build, ordinary, ordinary_lanes};

macro_rules! quaternions {
    ($(
        $module:ident: $q:ident $function:ident $cast:ident, $t:ident $v4:ident $m3:ident $m4:ident, $precision:ident;
    )*) => {$(
        mod $module {
            use super::*;

            compare! {
                algebra(a, b, c: $q) in build(awkward_lanes(120), |all| $q::from_array(all.map(|x| x as $t))),
                    $precision, width 12;
                {
                    let (v, s) = (c.xyz(), c.w);
                }
                exact [
                    ($q::IDENTITY, $q::NAN, $q::default()), $function(a.x, b.y, c.z, s),
                    $q::from_xyzw(a.x, b.y, c.z, s),
                    $q::from_array(a.to_array()), $q::from_vec4($v4::from(a)), $q::from_slice(&a.to_array()),
                    <[$t; 4]>::from(a), <($t, $t, $t, $t)>::from(a), v, a.$cast(),
                    { let mut lanes = [s; 5]; a.write_to_slice(&mut lanes); lanes },
                    a.conjugate(), a.inverse(), a.dot(b), a.length_squared(), a.is_finite(), a.is_nan(),
                    (a.is_normalized(), a.normalize().is_normalized()), a.is_near_identity(), a.abs_diff_eq(b, 3.0),
                    (a == a, a == b), -a, a + b, a - b, a * s, a * b, a.mul_quat(b), a * v, a.mul_vec3(v),
                    { let mut q = a; q += b; q *= c; q -= a; q *= s; q },
                ]
                rounded [a / s, { let mut q = a; q /= s; q }, a.length(), a.length_recip(), a.normalize(), a.lerp(b, s)]
                composite [[a, b].iter().sum::<$q>(), [a, b].into_iter().sum::<$q>()]
            }

            compare! {
                rotations(a, b, c: $q)
                    in build(ordinary_lanes(100), |all| $q::from_array(all.map(|x| x as $t)).normalize()),
                    $precision, width 4;
                {
                    let (from, to, angle, share) = (a.xyz().normalize(), b.xyz().normalize(), c.x * 3.0, c.y.abs());
                    let (flat_from, flat_to) = (from.xy().normalize(), to.xy().normalize());
                    let (m, still, axis) = ($m3::from_quat(a), $q::IDENTITY, $m3::IDENTITY.x_axis);
                }
                composite [
                    $q::from_rotation_axes(m.x_axis, m.y_axis, m.z_axis), $q::from_mat3(&m),
                    $q::from_mat4(&$m4::from_mat3(m)), $q::from_rotation_arc(axis, axis),
                    $q::from_rotation_arc_colinear(from, to), $q::from_rotation_arc_2d(axis.xy(), axis.xy()),
                    $q::from_rotation_arc_2d(axis.xy(), -axis.xy()), a.to_axis_angle(), still.to_axis_angle(),
                    a.to_scaled_axis(), still.slerp(still, share), still.rotate_towards(still, angle),
                    [a, b].iter().product::<$q>(), [a, b].into_iter().product::<$q>(),
                ]
                circular [
                    $q::from_rotation_arc(from, to), $q::from_rotation_arc(axis, -axis),
                    $q::from_rotation_arc_2d(flat_from, flat_to), $q::from_axis_angle(from, angle),
                    $q::from_scaled_axis(from * angle), $q::from_scaled_axis(from - from), $q::from_rotation_x(angle),
                    $q::from_rotation_y(angle), $q::from_rotation_z(angle), a.angle_between(b), a.slerp(b, share),
                    a.slerp_long(b, share), a.rotate_towards(b, angle),
                ]
            }
        }
    )*};
}

quaternions! {
    single: Quat quat as_dquat, f32 Vec4 Mat3 Mat4, SINGLE;
    double: DQuat dquat as_quat, f64 DVec4 DMat3 DMat4, DOUBLE;
}

compare! {
    aligned(a, b, c: Quat) in build(ordinary_lanes(40), |all| DQuat::from_array(all).normalize().as_quat()),
        SINGLE, width 4;
    {
        let v = b.xyz().to_vec3a();
    }
    exact [a * v, a.mul_vec3a(v)]
    composite [
        Quat::from_mat3a(&Mat3A::from_quat(a)), Quat::from_affine3(&Affine3::from_quat(a)),
        Quat::from_affine3a(&Affine3A::from_quat(a)),
    ]
}

#[shader]
fn euler_order(index: usize) -> EulerRot {
    use shader_runtime::glam::EulerRot::*;
    let moving = [ZYX, ZXY, YXZ, YZX, XYZ, XZY, ZYZ, ZXZ, YXY, YZY, XYX, XZX];
    let fixed = [ZYXEx, ZXYEx, YXZEx, YZXEx, XYZEx, XZYEx, ZYZEx, ZXZEx, YXYEx, YZYEx, XYXEx, XZXEx];
    if index < 12 { moving[index] } else { fixed[index - 12] }
}

/// The index of an order, three angles, and a rotation.
fn each_order() -> Vec<[Vec4; 3]> {
    let noise = |seed: usize| Vec4::from_array(std::array::from_fn(|i| ordinary(seed * 4 + i) as f32));
    (0..24 * 8).map(|i| [Vec4::splat((i % 24) as f32), noise(2 * i) * 0.75, noise(2 * i + 1).normalize()]).collect()
}

compare! {
    euler_angles(a, b, c: Vec4) in each_order(), SINGLE, width 16;
    {
        let (order, rotation) = (euler_order(a.x as usize), Quat::from_vec4(c));
        // Each of these is in gimbal lock for some orders.
        let (cos, sin) = (c.xy().normalize().x, c.xy().normalize().y);
        let about_z = Mat3::from_cols(vec3(cos, sin, 0.0), vec3(-sin, cos, 0.0), Vec3::Z);
        let upright = Mat3::from_cols(about_z.z_axis, about_z.x_axis, about_z.y_axis);
    }
    exact [EulerRot::default() == order]
    circular [
        Quat::from_euler(order, b.x, b.y, b.z), Mat3::from_euler(order, b.x, b.y, b.z),
        Mat4::from_euler(order, b.x, b.y, b.z), rotation.to_euler(order), Mat3A::from_quat(rotation).to_euler(order),
        Mat4::from_quat(rotation).to_euler(order), about_z.to_euler(order), upright.to_euler(order),
    ]
}
