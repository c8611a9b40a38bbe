//! Matrices.

use crate::inputs::{awkward_lanes, build, ordinary_lanes};

macro_rules! square_matrices {
    ($($module:ident: $m:ident of $t:ident, $precision:ident, $n:tt, $vector:ident, [$($method:ident)*];)*) => {$(
        square_matrices!(@one $module $m $t $precision $n $vector $($method)*);
    )*};
    (
        @one $module:ident $m:ident $t:ident $precision:ident $n:tt $vector:ident
        $add:ident $sub:ident $mul:ident $apply:ident $transposed:ident $old_name:ident $cast:ident
    ) => {
        mod $module {
            use super::*;

            compare! {
                elements(a, b, c: $m) in build(awkward_lanes(45), |all| $m::from_cols_array(&all.map(|x| x as $t))),
                    $precision, width 16;
                {
                    let (column, index) = (c.x_axis, (b.x_axis.x.abs() * 100.0).min(1000.0) as usize % $n);
                    let elements = a.to_cols_array();
                }
                exact [
                    $m::ZERO, $m::IDENTITY, $m::NAN, $m::default(), $m::from_diagonal($vector::from(column)), elements,
                    $m::from_cols_array(&elements), $m::from_cols_slice(&elements), $m::from_rows_array(&elements),
                    $m::from_rows_slice(&elements), a.to_cols_array_2d(), $m::from_cols_array_2d(&a.to_cols_array_2d()),
                    a.to_rows_array(), { let mut copy = elements; b.write_cols_to_slice(&mut copy); copy }, a.$cast(),
                    a.col(index), a.row(index), { let mut m = a; *m.col_mut(1) = column; m },
                    { let mut m = a; m.set_row(index, column); m }, a.diagonal(), a.transpose(), a.is_finite(),
                    a.is_nan(), a.abs_diff_eq(b, 5.0), a.abs(), (a == a, a == b),
                ]
            }

            compare! {
                algebra(a, b, c: $m) in build(awkward_lanes(45), |all| $m::from_cols_array(&all.map(|x| x as $t))),
                    $precision, width 17;
                {
                    let (v, s) = ($vector::from(c.x_axis), c.y_axis.x);
                }
                exact [
                    -a, a + b, a - b, a * b, a * s, s * a, a * v, a.$add(&b), a.$sub(&b), a.$mul(&b), a.$apply(v),
                    a.$transposed(v), a.$old_name(v), a.mul_scalar(s), a.mul_diagonal_scale(v), a.determinant(),
                    { let mut m = a; m += b; m *= c; m -= a; m *= s; m },
                ]
                rounded [
                    a / s, s / a, a.div_scalar(s), a.recip(), { let mut m = a; m /= s; m }, a.inverse(),
                    a.try_inverse(), a.inverse_or_zero(),
                ]
                composite [[a, b].iter().sum::<$m>(), [a, b].into_iter().sum::<$m>()]
            }
        }
    };
}

square_matrices! {
    of_mat2: Mat2 of f32, SINGLE, 2, Vec2,
        [add_mat2 sub_mat2 mul_mat2 mul_vec2 transpose_mul_vec2 mul_transpose_vec2 as_dmat2];
    of_mat3: Mat3 of f32, SINGLE, 3, Vec3,
        [add_mat3 sub_mat3 mul_mat3 mul_vec3 transpose_mul_vec3 mul_transpose_vec3 as_dmat3];
    of_mat3a: Mat3A of f32, SINGLE, 3, Vec3,
        [add_mat3 sub_mat3 mul_mat3 mul_vec3 transpose_mul_vec3 mul_transpose_vec3 as_dmat3];
    of_mat4: Mat4 of f32, SINGLE, 4, Vec4,
        [add_mat4 sub_mat4 mul_mat4 mul_vec4 transpose_mul_vec4 mul_transpose_vec4 as_dmat4];
    of_dmat2: DMat2 of f64, DOUBLE, 2, DVec2,
        [add_mat2 sub_mat2 mul_mat2 mul_vec2 transpose_mul_vec2 mul_transpose_vec2 as_mat2];
    of_dmat3: DMat3 of f64, DOUBLE, 3, DVec3,
        [add_mat3 sub_mat3 mul_mat3 mul_vec3 transpose_mul_vec3 mul_transpose_vec3 as_mat3];
    of_dmat4: DMat4 of f64, DOUBLE, 4, DVec4,
        [add_mat4 sub_mat4 mul_mat4 mul_vec4 transpose_mul_vec4 mul_transpose_vec4 as_mat4];
}

fn ordinary_matrices() -> Vec<[shader_runtime::glam::Mat4; 3]> {
    build(ordinary_lanes(64), |all| shader_runtime::glam::DMat4::from_cols_array(&all).as_mat4())
}

compare! {
    two_by_two(a, b, c: Mat4) in ordinary_matrices(), SINGLE, width 4;
    {
        let (x, y, angle, m) = (a.x_axis.xy(), a.y_axis.xy(), c.x_axis.x * 0.75, Mat3::from_mat4(b));
        let (i, j) = ((c.y_axis.x.abs() * 100.0) as usize % 3, (c.y_axis.y.abs() * 100.0) as usize % 3);
        let (p, q) = (mat2(x, y), Mat2::from_mat3(m));
    }
    exact [
        p, q, dmat2(x.as_dvec2(), y.as_dvec2()).as_mat2(), Mat2::from_cols(x, y), Mat2::from_rows(x, y),
        Mat2::from_mat3a(Mat3A::from(m)), Mat2::from_mat3_minor(m, i, j), Mat2::from_mat3a_minor(Mat3A::from(m), i, j),
    ]
    composite [[p, q].iter().product::<Mat2>(), [p, q].into_iter().product::<Mat2>()]
    circular [Mat2::from_angle(angle), Mat2::from_scale_angle(x, angle)]
}

macro_rules! three_by_three {
    ($($name:ident: $m:ident, $v:ident, $function:ident;)*) => {$(
        compare! {
            $name(a, b, c: Mat4) in ordinary_matrices(), SINGLE, width 9;
            {
                let (m, n, p, angle) = ($m::from_mat4(a), $m::from_mat4(b), b.w_axis.xy(), c.x_axis.x * 0.75);
                let (x, y, z) = ($v::from(b.x_axis.xyz()), $v::from(b.y_axis.xyz()), $v::from(b.z_axis.xyz()));
                let (i, j) = ((c.y_axis.x.abs() * 100.0) as usize % 4, (c.y_axis.y.abs() * 100.0) as usize % 4);
                let (v, rotation) = (Vec3A::from_vec4(c.z_axis), Quat::from_vec4(c.w_axis * 0.25));
            }
            exact [
                m, $function(x, y, z), $m::from_cols(x, y, z), $m::from_rows(x, y, z), $m::from_mat4_minor(a, i, j),
                Mat3::from(m), Mat3A::from(m), m.as_dmat3().as_mat3(), m * v, m.mul_vec3a(v), $m::from_quat(rotation),
                $m::from_mat2(mat2(p, p.perp())), $m::from_scale(p), $m::from_translation(p), m.transform_point2(p),
                m.transform_vector2(p), Mat3A::from(m).transpose_mul_vec3a(v), Mat3A::from(m).mul_transpose_vec3a(v),
                dmat3(x.as_dvec3(), y.as_dvec3(), z.as_dvec3()),
            ]
            composite [[m, n].iter().product::<$m>(), [m, n].into_iter().product::<$m>()]
            circular [
                $m::from_axis_angle(v.to_vec3().normalize(), angle), $m::from_rotation_x(angle),
                $m::from_rotation_y(angle), $m::from_rotation_z(angle), $m::from_angle(angle),
                $m::from_scale_angle_translation(p, angle, p.perp()),
            ]
        }
    )*};
}

three_by_three! {
    three_by_three: Mat3, Vec3, mat3;
    three_by_three_aligned: Mat3A, Vec3A, mat3a;
}

compare! {
    four_by_four(a, b, c: Mat4) in ordinary_matrices(), SINGLE, width 16;
    {
        let (x, y, z, w, m) = (b.x_axis, b.y_axis, b.z_axis, b.w_axis, Mat3::from_mat4(a));
        let (p, scale, angle) = (c.x_axis.xyz(), c.y_axis.xyz(), c.x_axis.w * 0.75);
        let (rotation, aligned) = (Quat::from_vec4(c.w_axis.normalize()), p.to_vec3a());
    }
    exact [
        mat4(x, y, z, w), Mat4::from_cols(x, y, z, w), Mat4::from_rows(x, y, z, w), Mat4::from_mat3(m),
        dmat4(x.as_dvec4(), y.as_dvec4(), z.as_dvec4(), w.as_dvec4()), Mat4::from_mat3a(Mat3A::from(m)),
        Mat4::from_mat3_translation(m, p), Mat4::from_scale(scale), Mat4::from_translation(p), a.transform_point3(p),
        a.transform_vector3(p), a.transform_point3a(aligned), a.transform_vector3a(aligned),
    ]
    rounded [a.project_point3(p), a.project_point3a(aligned)]
    composite [
        Mat4::from_quat(rotation), Mat4::from_rotation_translation(rotation, p),
        Mat4::from_scale_rotation_translation(scale, rotation, p),
        Mat4::from_scale_rotation_translation(scale, rotation, p).to_scale_rotation_translation(),
        [a, b].iter().product::<Mat4>(), [a, b].into_iter().product::<Mat4>(),
    ]
    circular [
        Mat4::from_axis_angle(p.normalize(), angle), Mat4::from_rotation_x(angle), Mat4::from_rotation_y(angle),
        Mat4::from_rotation_z(angle),
    ]
}
