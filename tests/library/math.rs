//! `shader_runtime::math`: its answers on the CPU, and that the GPU's are the same.

use shader_runtime::math::*;
use shader_runtime::prelude::*;

use crate::inputs::{awkward_lanes, build, noise, singles};

#[test]
fn blending_means_what_it_does_in_wgsl() {
    assert_eq!(saturate(vec4(-1.0, 0.25, 2.0, f32::NAN)), vec4(0.0, 0.25, 1.0, 0.0));
    assert_eq!(step(1.0, vec3(0.5, 1.0, 1.5)), vec3(0.0, 1.0, 1.0));
    assert_eq!(smoothstep(2.0, 6.0, vec4(1.0, 3.0, 4.0, 7.0)), vec4(0.0, 0.15625, 0.5, 1.0));
    assert_eq!(smoothstep(6.0, 2.0, 5.0), 0.15625);
    assert_eq!(mix(Vec2::splat(2.0), Vec2::splat(6.0), vec2(0.25, 2.0)), vec2(3.0, 10.0));
}

#[test]
fn packing_rounds_clamps_and_puts_x_lowest() {
    assert_eq!(pack4x8unorm(vec4(0.5, -1.0, 2.0, f32::NAN)), 0x00FF_0080);
    assert_eq!(pack4x8snorm(vec4(0.25, -0.25, -2.0, f32::NAN)), 0x0081_E020);
    assert_eq!(pack2x16unorm(vec2(0.25, 1.0)), 0xFFFF_4000);
    assert_eq!(pack2x16snorm(vec2(-1.0, 1.0)), 0x7FFF_8001);
    assert_eq!(unpack4x8snorm(0x007F_8180), vec4(-1.0, -1.0, 1.0, 0.0));
}

#[test]
fn unpacking_loses_nothing() {
    for low in (0..=0xFFFF).filter(|low| *low != 0x8000) {
        let packed = low | 0x1234_0000;
        assert_eq!(pack4x8unorm(unpack4x8unorm(packed)), packed);
        assert_eq!(pack2x16unorm(unpack2x16unorm(packed)), packed);
        assert_eq!(pack2x16snorm(unpack2x16snorm(packed)), packed);
        if !packed.to_le_bytes().contains(&0x80) {
            assert_eq!(pack4x8snorm(unpack4x8snorm(packed)), packed);
        }
    }
}

#[test]
fn packed_floats_are_halfs() {
    for bits in 0..=0x7C00 {
        let x = f16::from_bits(bits).to_f32();
        assert_eq!(unpack2x16float(u32::from(bits) * 0x1_0001 + 0x8000_0000), vec2(x, -x));
        let tie = x.midpoint(f16::from_bits((bits + 1).min(0x7C00)).to_f32().min(65_536.0));
        for y in [x, tie.next_down(), tie, tie.next_up()] {
            let [low, high] = [y, -y].map(|lane| u32::from(f16::from_f32(lane).to_bits()));
            assert_eq!(pack2x16float(vec2(y, -y)), low | (high << 16), "{y}");
        }
    }
    assert!(unpack2x16float(pack2x16float(Vec2::NAN)).is_nan_mask().all());
}

compare! {
    blending(a, b, c: Vec4) in build(awkward_lanes(200), |lanes| DVec4::from(lanes).as_vec4()), SINGLE, width 4;
    {
        let (p, q) = (Vec3A::from_vec4(a), Vec3A::from_vec4(b));
    }
    exact [
        saturate(a.x), saturate(a), step(b.x, a.x), step(b.x, a.xy()), step(b.xyz(), a.xyz()), mix(a.x, b.x, c.x),
        mix(a, b, c), mix(p, q, 0.25), mix(p, q, q), pack4x8unorm(a), pack4x8snorm(a), pack2x16unorm(a.xy()),
        pack2x16snorm(a.xy()), pack2x16float(a.xy()), pack2x16float(a.xy() * 1e-5), pack2x16float(a.xy() * 3e4),
    ]
    composite [smoothstep(b.x, c.x, a.x), smoothstep(-1.0, 2.0, a.xyz()), smoothstep(b.xy(), c.xy(), a.xy())]
}

compare! {
    unpacking(a, b, c: u32) in singles((0..300).map(|i| noise(i) as u32).chain([0, !0, 0x8000_8080, 0x7C00_0001])),
        SINGLE, width 4;
    {}
    exact [unpack2x16float(a)]
    rounded [unpack4x8unorm(a), unpack4x8snorm(a), unpack2x16unorm(a), unpack2x16snorm(a)]
}
