//! Affine maps.

use crate::inputs::{build, ordinary_lanes};

compare! {
    plane(a, b, c: Mat3) in build(ordinary_lanes(40), |all| DMat3::from_cols_array(&all).as_mat3()), SINGLE, width 9;
    {
        let (f, g, m) = (Affine2::from_mat3(a), Affine2::from_mat3(b), Mat2::from_mat3(c));
        let (p, q, angle, elements) = (c.x_axis.xy(), c.y_axis.xy(), c.z_axis.x * 0.75, f.to_cols_array());
    }
    exact [
        Affine2::ZERO, Affine2::IDENTITY, Affine2::NAN, Affine2::default(), f, Affine2::from_mat3a(Mat3A::from(a)),
        Affine2::from_cols(p, q, -p), elements, Affine2::from_cols_array(&elements),
        Affine2::from_cols_slice(&elements),
        f.to_cols_array_2d(), Affine2::from_cols_array_2d(&f.to_cols_array_2d()), f.as_daffine2().as_affine2(),
        { let mut copy = elements; g.write_cols_to_slice(&mut copy); copy },
        Affine2::from_mat2(m), Affine2::from_mat2_translation(m, p), Affine2::from_scale(p),
        Affine2::from_translation(p), (f.is_finite(), Affine2::NAN.is_finite(), f.is_nan(), Affine2::NAN.is_nan()),
        (f.abs_diff_eq(g, 5.0), f == f, f == g), f.transform_point2(p), f.transform_vector2(p), f * g,
        { let mut h = f; h *= g; h }, Mat3::from(f), Mat3A::from(f),
    ]
    composite [
        f.inverse(), f.to_scale_angle_translation(), f * c, c * f, f * Mat3A::from(c), { let mut h = c; h *= f; h },
        [f, g].iter().product::<Affine2>(),
    ]
    circular [
        Affine2::from_angle(angle), Affine2::from_angle_translation(angle, p),
        Affine2::from_scale_angle_translation(q, angle, p),
    ]
}

macro_rules! space {
    ($($name:ident: $f:ident, $v:ident;)*) => {$(
        compare! {
            $name(a, b, c: Mat4) in build(ordinary_lanes(40), |all| DMat4::from_cols_array(&all).as_mat4()),
                SINGLE, width 16;
            {
                let (f, g, m) = ($f::from_mat4(a), $f::from_mat4(b), Mat3::from_mat4(c));
                let (p, scale, angle) = (c.x_axis.xyz(), c.y_axis.xyz(), c.z_axis.x * 0.75);
                let (rotation, elements) = (Quat::from_vec4(c.w_axis.normalize()), f.to_cols_array());
            }
            exact [
                $f::ZERO, $f::IDENTITY, $f::NAN, $f::default(), f, $f::from_cols($v::from(p), $v::X, $v::ONE, $v::Z),
                elements, $f::from_cols_array(&elements), $f::from_cols_slice(&elements), f.to_cols_array_2d(),
                $f::from_cols_array_2d(&f.to_cols_array_2d()), f.as_daffine3().as_affine3(),
                f.as_daffine3().as_affine3a(), { let mut copy = elements; g.write_cols_to_slice(&mut copy); copy },
                $f::from_mat3(m), $f::from_mat3_translation(m, p), $f::from_scale(scale), $f::from_translation(p),
                (f.is_finite(), $f::NAN.is_finite(), f.is_nan(), $f::NAN.is_nan()),
                (f.abs_diff_eq(g, 6.0), f == f, f == g), f.transform_point3(p), f.transform_vector3(p),
                Affine3A::from(f).transform_point3a(p.to_vec3a()), Affine3A::from(f).transform_vector3a(p.to_vec3a()),
                f * g, { let mut h = f; h *= g; h }, Mat4::from(f), Affine3::from(f),
            ]
            composite [
                f.inverse(), f * c, c * f, { let mut h = c; h *= f; h }, [f, g].iter().product::<$f>(),
                $f::from_quat(rotation), $f::from_rotation_translation(rotation, p),
                $f::from_scale_rotation_translation(scale, rotation, p),
                $f::from_scale_rotation_translation(scale, rotation, p).to_scale_rotation_translation(),
            ]
            circular [
                $f::from_axis_angle(p.normalize(), angle), $f::from_rotation_x(angle), $f::from_rotation_y(angle),
                $f::from_rotation_z(angle),
            ]
        }
    )*};
}

space! {
    space: Affine3, Vec3;
    space_aligned: Affine3A, Vec3A;
}
