//! Vectors of integers.

use crate::inputs::{integers, noise};

/// Triples of `N` awkward integers, and of small ones, on which a whole vector's arithmetic succeeds.
fn lanes<const N: usize>(bits: u32) -> Vec<[[u64; N]; 3]> {
    let values: Vec<u64> = integers(bits).collect();
    let lane = |row: usize, seed: usize| values[noise(seed) as usize % if row < 60 { 6 } else { values.len() }];
    (0..240).map(|row| [0, 1, 2].map(|part| std::array::from_fn(|i| lane(row, (row * 3 + part) * N + i)))).collect()
}

macro_rules! integer_vectors {
    ($($name:ident: $v:ident of $t:ident, $other:ident = $cast:ident, $own:tt)*) => {$(
        integer_vectors!(@one $name $v $t $other $cast $own);
    )*};
    (@one $name:ident $v:ident $t:ident $other:ident $cast:ident [|$a:ident, $b:ident| $($own:expr,)*]) => {
        compare! {
            $name($a, $b, c: $v)
                in crate::inputs::build(lanes($t::BITS), |lanes| $v::from_array(lanes.map(|x| x as $t))),
                SINGLE, width 16;
            {
                let (small, other_small, odd, $other) = ($a % 4, $b % 4, $b | 1, $b.$cast());
            }
            exact [
                ($v::ZERO, $v::ONE, $v::MIN, $v::MAX), $v::AXES, $v::select($a.cmplt($b), $b, c),
                ($a.cmpeq($b).bitmask(), $a.cmpne($b).bitmask(), $a.cmple($b).bitmask(), $a.cmpgt($b).bitmask()),
                $a.min($b), $a.max($b), $a.clamp($b.min(c), $b.max(c)), $a.min_element(), $a.max_element(),
                $a.min_position(), $a.max_position(), small.element_sum(), small.element_product(),
                small.dot(other_small), small.dot_into_vec(other_small), small.length_squared(),
                small.manhattan_distance(other_small), $a.checked_manhattan_distance($b), $a.chebyshev_distance($b),
                $a.wrapping_add($b), $a.wrapping_sub($b), $a.wrapping_mul($b), $a.wrapping_div(odd),
                $a.saturating_add($b), $a.saturating_sub($b), $a.saturating_mul($b), $a.saturating_div(odd),
                $a.checked_add($b), $a.checked_sub($b), $a.checked_mul($b), $a.checked_div($b),
                $v::try_from($other).ok(), [small, other_small].iter().sum::<$v>(), $($own,)*
            ]
        }
    };
}

macro_rules! signed_and_unsigned {
    ($(
        $signed:ident: $iv:ident $i:ident $to_signed:ident, $unsigned:ident: $uv:ident $u:ident $to_unsigned:ident;
    )*) => {
        integer_vectors! {$(
            $signed: $iv of $i, other = $to_unsigned, [|a, b|
                ($iv::NEG_ONE, $iv::NEG_X), (a | 1).abs(), a.signum(), a.is_negative_bitmask(),
                a.is_negative_mask().bitmask(), (a % 3).distance_squared(b % 3), (a | 1).div_euclid(b | 1),
                (a | 1).rem_euclid(b | 1), a.wrapping_add_unsigned(other), a.wrapping_sub_unsigned(other),
                a.saturating_add_unsigned(other), a.saturating_sub_unsigned(other), a.checked_add_unsigned(other),
                a.checked_sub_unsigned(other),
            ]
            $unsigned: $uv of $u, other = $to_signed, [|a, b|
                a.wrapping_add_signed(other), a.saturating_add_signed(other), a.checked_add_signed(other),
            ]
        )*}
    };
}

signed_and_unsigned! {
    of_ivec3: IVec3 i32 as_ivec3, of_uvec3: UVec3 u32 as_uvec3;
    of_i8vec4: I8Vec4 i8 as_i8vec4, of_u8vec4: U8Vec4 u8 as_u8vec4;
    of_i16vec2: I16Vec2 i16 as_i16vec2, of_u16vec2: U16Vec2 u16 as_u16vec2;
    of_i64vec2: I64Vec2 i64 as_i64vec2, of_u64vec2: U64Vec2 u64 as_u64vec2;
}

compare! {
    by_width(a, b, c: IVec3) in crate::inputs::build(lanes(32), |lanes| IVec3::from(lanes.map(|x| x as i32 % 1000))),
        SINGLE, width 9;
    {
        let (x, y) = (a.x, b.y);
    }
    exact [
        a.cross(b), a.xy().perp(), a.xy().perp_dot(b.xy()), a.xy().rotate(b.xy()), a.extend(y), a.truncate(),
        a.as_vec3(), DVec3::from(a), I64Vec3::from(a), U8Vec3::try_from(a).ok(),
        (ivec2(x, y), ivec3(x, y, 3), ivec4(x, y, 3, 4)),
        (uvec2(x as u32, 2), uvec3(x as u32, 2, 3), uvec4(x as u32, 2, 3, 4)),
        (i8vec2(x as i8, 2), i8vec3(x as i8, 2, 3), i8vec4(x as i8, 2, 3, 4)),
        (u8vec2(x as u8, 2), u8vec3(x as u8, 2, 3), u8vec4(x as u8, 2, 3, 4)),
        (i16vec2(x as i16, 2), i16vec3(x as i16, 2, 3), i16vec4(x as i16, 2, 3, 4)),
        (u16vec2(x as u16, 2), u16vec3(x as u16, 2, 3), u16vec4(x as u16, 2, 3, 4)),
        (i64vec2(x as i64, 2), i64vec3(x as i64, 2, 3), i64vec4(x as i64, 2, 3, 4)),
        (u64vec2(x as u64, 2), u64vec3(x as u64, 2, 3), u64vec4(x as u64, 2, 3, 4)),
    ]
}
