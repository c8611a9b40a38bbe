//! What only vectors of one width have, and masks.

use shader_runtime::glam::{bvec3a, bvec4a};

use crate::inputs::{awkward_lanes, build, ordinary_lanes, pairs};

compare! {
    two(a, b, c: Vec2) in build(awkward_lanes(120), |lanes| DVec2::from(lanes).as_vec2()), SINGLE, width 4;
    {
        let (x, y, big) = (a.x, b.y, a * 1e9);
    }
    exact [
        Vec2::new(x, y), vec2(x, y), dvec2(x as f64, 1.0), Vec2::from((x, y)), <(f32, f32)>::from(a),
        <[f32; 2]>::from(a), a.extend(y), a.perp(), a.perp_dot(b), a.rotate(b), DVec2::from(a),
        a.as_dvec2().as_vec2(), big.as_ivec2(), big.as_uvec2(), big.as_i64vec2(), big.as_u64vec2(), a.as_i8vec2(),
        a.as_u8vec2(), a.as_i16vec2(), a.as_u16vec2(),
    ]
    elementary [a.to_angle()]
}

compare! {
    three(a, b, c: Vec3) in build(awkward_lanes(120), |lanes| DVec3::from(lanes).as_vec3()), SINGLE, width 6;
    {
        let (x, y, z, pair, big, aligned) = (a.x, b.y, c.z, b.xy(), a * 1e9, a.to_vec3a());
    }
    exact [
        Vec3::new(x, y, z), vec3(x, y, z), vec3a(x, y, z), dvec3(x as f64, 1.0, 2.0), (Vec3::Z, Vec3::NEG_Z),
        Vec3::from((x, y, z)), Vec3::from((pair, z)), Vec3A::from((pair, z)), <(f32, f32, f32)>::from(a),
        Vec3::from(aligned), Vec3A::from(a), aligned.to_vec3(), Vec3A::from_vec4(a.extend(y)), a.extend(y),
        a.truncate(), a.to_homogeneous(), a.cross(b), aligned.cross(b.to_vec3a()), a.any_orthogonal_vector(),
        a.with_z(z), a.with_xy(pair), a.with_xz(pair), a.with_yx(pair), a.with_yz(pair), a.with_zx(pair),
        aligned.with_zy(pair), a.as_dvec3().as_vec3(), a.as_dvec3().as_vec3a(), big.as_ivec3(), big.as_uvec3(),
        big.as_i64vec3(), big.as_u64vec3(), a.as_i8vec3(), a.as_u8vec3(), a.as_i16vec3(), a.as_u16vec3(),
    ]
    rounded [Vec3::from_homogeneous(a.extend(y)), Vec3A::from_homogeneous(a.extend(y))]
}

compare! {
    four(a, b, c: Vec4) in build(awkward_lanes(60), |lanes| DVec4::from(lanes).as_vec4()), SINGLE, width 8;
    {
        let (x, y, z, w, p, t, big) = (a.x, b.y, c.z, c.w, b.xy(), b.xyz(), a * 1e9);
    }
    exact [
        Vec4::new(x, y, z, w), vec4(x, y, z, w), dvec4(x as f64, 1.0, 2.0, 3.0), (Vec4::W, Vec4::NEG_W),
        Vec4::from((x, y, z, w)), Vec4::from((t, w)), Vec4::from((x, t)), Vec4::from((t.to_vec3a(), w)),
        Vec4::from((x, t.to_vec3a())), Vec4::from((p, z, w)), Vec4::from((p, c.zw())), <(f32, f32, f32, f32)>::from(a),
        a.truncate(), a.with_z(z), a.with_w(w),
        a.with_xy(p), a.with_xz(p), a.with_xw(p), a.with_yx(p), a.with_yz(p), a.with_yw(p), a.with_zx(p), a.with_zy(p),
        a.with_zw(p), a.with_wx(p), a.with_wy(p), a.with_wz(p),
        a.with_xyz(t), a.with_xyw(t), a.with_xzy(t), a.with_xzw(t), a.with_xwy(t), a.with_xwz(t), a.with_yxz(t),
        a.with_yxw(t), a.with_yzx(t), a.with_yzw(t), a.with_ywx(t), a.with_ywz(t), a.with_zxy(t), a.with_zxw(t),
        a.with_zyx(t), a.with_zyw(t), a.with_zwx(t), a.with_zwy(t), a.with_wxy(t), a.with_wxz(t), a.with_wyx(t),
        a.with_wyz(t), a.with_wzx(t), a.with_wzy(t),
        a.as_dvec4().as_vec4(), big.as_ivec4(), big.as_uvec4(), big.as_i64vec4(), big.as_u64vec4(), a.as_i8vec4(),
        a.as_u8vec4(), a.as_i16vec4(), a.as_u16vec4(),
    ]
    rounded [a.project()]
}

compare! {
    turns_in_the_plane(a, b, c: Vec2) in build(ordinary_lanes(100), |lanes| DVec2::from(lanes).as_vec2()),
        SINGLE, width 2;
    {
        let angle = c.x * 0.75;
    }
    circular [Vec2::from_angle(angle), a.angle_to(b), a.rotate_angle(angle), a.rotate_towards(b, angle)]
}

macro_rules! turns_in_space {
    ($($name:ident: $v:ident, $t:ident, $precision:ident;)*) => {$(
        compare! {
            $name(a, b, c: $v) in build(ordinary_lanes(100), |lanes| $v::from_array(lanes.map(|x| x as $t))),
                $precision, width 6;
            {
                let (angle, axis, share) = (c.x * 0.75, c.normalize(), c.y.abs() * 0.25);
                let on_axis = $v::new(a.x, 0.0, 0.0);
            }
            composite [axis.any_orthonormal_vector(), axis.any_orthonormal_pair()]
            circular [
                a.angle_between(b), a.angle_to(b, axis), a.rotate_x(angle), a.rotate_y(angle), a.rotate_z(angle),
                a.rotate_axis(axis, angle), a.rotate_towards(b, angle), on_axis.rotate_towards(-on_axis, angle),
                a.slerp(b, share), on_axis.slerp(on_axis * 2.0, share), on_axis.slerp(on_axis * -2.0, share),
            ]
        }
    )*};
}

turns_in_space! {
    turns_of_vec3: Vec3, f32, SINGLE;
    turns_of_vec3a: Vec3A, f32, SINGLE;
    turns_of_dvec3: DVec3, f64, DOUBLE;
}

compare! {
    masks(a, b, c: u32) in pairs(0..16), SINGLE, width 4;
    {
        let (x, y, z, w, index) = (a & 1 != 0, a & 2 != 0, a & 4 != 0, a & 8 != 0, b as usize % 4);
        let (mask, other) = (BVec4::new(x, y, z, w), BVec4::from_array([b & 1 != 0, b & 2 != 0, b & 4 != 0, b > 7]));
    }
    exact [
        (BVec2::FALSE.bitmask(), BVec3::TRUE.bitmask(), BVec4::splat(x).bitmask()), mask.bitmask(), mask.any(),
        mask.all(), mask.test(index), { let mut changed = mask; changed.set(index, c > 7); changed.bitmask() },
        ((mask & other).bitmask(), (mask | other).bitmask(), (mask ^ other).bitmask(), (!mask).bitmask()),
        mask == other, <[bool; 4]>::from(mask), <[u32; 4]>::from(mask), BVec3::from([x, y, z]).bitmask(),
        (bvec2(x, y).bitmask(), bvec3(x, y, z).bitmask(), bvec4(x, y, z, w).bitmask()),
        (bvec3a(x, y, z).all(), bvec4a(x, y, z, w).bitmask()), UVec4::from(mask),
    ]
}
