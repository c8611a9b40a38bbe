//! Faults that lavapipe hides, looked for in the instructions.

use std::collections::HashMap;

use shader_runtime::prelude::*;

use crate::{count, declared, support};

/// Each instruction's words, by the id of its result.
fn definitions(text: &str) -> HashMap<&str, Vec<&str>> {
    let defined = text.lines().filter_map(|line| line.trim().split_once(" = "));
    defined.map(|(id, rest)| (id, rest.split_whitespace().collect())).collect()
}

#[shader(compute, workgroup_size(1))]
fn remainders(ints: &mut [i32], longs: &mut [i64], bytes: &mut [i8], vectors: &mut [IVec3], floats: &mut [f32]) {
    ints[0] = ints[1] % ints[2] + ints[3] % 7 + ints[4].rem_euclid(ints[5]) + ints[6].wrapping_rem(ints[7]);
    longs[0] %= longs[1];
    bytes[0] %= bytes[1];
    vectors[0] = vectors[1] % vectors[2] + vectors[3] % 3;
    floats[0] %= floats[1];
}

#[test]
fn remainders_avoid_the_instructions_that_drivers_disagree_on() {
    validate!(remainders);
    for words in [remainders::SPIRV, remainders::__TWIN.words] {
        assert_eq!(["OpSRem", "OpSMod", "OpFRem", "OpFMod"].map(|opcode| count(words, opcode)), [0; 4]);
        assert!(count(words, "OpSDiv") >= 7);
    }
}

#[shader(compute, workgroup_size(1))]
fn arithmetic(view: Mat4, points: &mut [Vec4], floats: &mut [f32], doubles: &mut [f64]) {
    points[0] = view * points[1] * floats[0] - points[2].lerp(points[3], 0.25);
    floats[1] = points[0].dot(points[1]) + points[2].xyz().cross(Vec3::ONE).length() / floats[2];
    doubles[0] = doubles[1] * doubles[2] + doubles[3];
}

#[test]
fn no_float_arithmetic_may_be_fused() {
    validate!(arithmetic);
    let fusable = ["OpFAdd", "OpFSub", "OpFMul", "OpDot", "OpVectorTimesScalar", "OpMatrixTimesVector"];
    for words in [arithmetic::SPIRV, arithmetic::__TWIN.words] {
        let text = support::disassemble(words);
        let results: Vec<_> = definitions(&text).into_iter().filter(|(_, it)| fusable.contains(&it[0])).collect();
        assert!(results.len() > 10);
        for (id, instruction) in results {
            assert!(text.contains(&format!("OpDecorate {id} NoContraction")), "{instruction:?}");
        }
    }
}

#[shader(compute, workgroup_size(4))]
fn pushed(#[builtin(local_invocation_index)] lane: u32, table: [u32; 4], tint: Vec4, view: Mat4, out: &mut [f32]) {
    let lane = lane as usize;
    out[lane] = table[lane] as f32 + tint[lane] + view.col(lane).x + table[lane..].iter().sum::<u32>() as f32;
}

#[test]
fn push_constants_are_indexed_only_by_constants() {
    validate!(pushed);
    for words in [pushed::SPIRV, pushed::__TWIN.words] {
        let text = support::disassemble(words);
        let all = definitions(&text);
        let is_pushed = |it: &&Vec<&str>| it[0].ends_with("AccessChain") && all[it[1]][1] == "PushConstant";
        let chains: Vec<_> = all.values().filter(is_pushed).collect();
        assert!(!chains.is_empty(), "{text}");
        for chain in chains {
            assert!(chain[3..].iter().all(|index| all[index][0].starts_with("OpConstant")), "{chain:?}");
        }
    }
}

#[shader]
fn sign_class(x: i32) -> Option<u32> {
    if x < 0 {
        return None;
    }
    let class = 'class: {
        if x == 0 {
            break 'class 0;
        }
        (x as u32).checked_sub(5)?
    };
    Some(class)
}

#[shader(compute, workgroup_size(1))]
fn straight(input: &[i32], out: &mut [u32]) {
    let Some(class) = sign_class(input[0]) else { return };
    out[0] = class;
}

#[shader(compute, workgroup_size(1))]
fn two_loops(input: &[i32], out: &mut [u32]) {
    'rows: for (row, slot) in out.iter_mut().enumerate() {
        for &value in input {
            match sign_class(value) {
                None => continue 'rows,
                Some(0) => return,
                Some(class) => *slot += class * row as u32,
            }
        }
    }
}

#[shader(compute, workgroup_size(1))]
fn one_chain(input: &[u32], out: &mut [u32]) {
    out[0] = input.iter().zip(input).map(|(a, b)| a ^ b >> 1).filter(|x| x & 1 == 0).sum();
}

#[test]
fn the_only_loops_are_those_of_the_source() {
    validate!(straight, two_loops, one_chain);
    let loops = |words| count(words, "OpLoopMerge");
    assert_eq!([straight::SPIRV, two_loops::SPIRV, one_chain::SPIRV].map(loops), [0, 2, 1]);
    // A twin with loops ends with one more, which shows whether the driver still runs them.
    assert_eq!([straight::__TWIN, two_loops::__TWIN, one_chain::__TWIN].map(|twin| loops(twin.words)), [0, 3, 2]);
}

#[shader(compute, workgroup_size(1))]
fn strided(input: &[u32], out: &mut [u32]) {
    out[0] = input.iter().enumerate().skip(1).step_by(2).take(9).fold(0, |hash, (i, x)| hash ^ x >> (i & 7));
}

#[shader(compute, workgroup_size(1))]
fn tiny(input: &[f32], out: &mut [f32]) {
    out[0] = [input[0], input[1]].into_iter().find(|root| *root > 0.0).unwrap_or(0.0);
}

#[shader(compute, workgroup_size(1))]
fn bounded(input: &[u32], out: &mut [u32]) {
    let mut gap = 1;
    while gap < 128 {
        for i in (0..20).rev() {
            out[i] ^= input[i + gap];
        }
        gap *= 2;
    }
}

#[test]
fn loops_cost_what_their_counters_allow() {
    validate!(strided, tiny, bounded);
    let loops = |words| count(words, "OpLoopMerge");
    assert_eq!([strided::SPIRV, tiny::SPIRV, bounded::SPIRV].map(loops), [1, 0, 2]);
    // So few iterations are never cut short.
    assert_eq!(loops(bounded::__TWIN.words), 2);
}

#[shader]
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

#[shader(compute, workgroup_size(1), capabilities())]
fn modest(flag: bool, floats: &mut [f32], out: &mut [u32]) {
    let side = if flag { Side::Left } else { Side::Right };
    let order = out[1].cmp(&out[2]).then(floats[0].total_cmp(&floats[1]));
    out[0] = out[3].checked_mul(out[4]).unwrap_or(order as u32) + (side == Side::Left) as u32;
    out[1] = out[5].saturating_mul(out[6]) + out[7].isqrt() + out[8].pow(3) + floats[2] as u32;
    floats[0] = floats[1] % floats[2] + floats[3].round() + floats[4].powf(2.5) + floats[5].hypot(0.1);
    assert!(out[9] > 0, "{order:?} {}", floats[0]);
}

#[test]
fn plain_code_needs_no_optional_feature() {
    validate!(modest);
    assert_eq!(declared(modest::SPIRV, "OpCapability"), ["Shader"]);
    assert_eq!(count(modest::SPIRV, "OpExtension"), 0);
    let mut twin = declared(modest::__TWIN.words, "OpCapability");
    twin.retain(|name| name != "SignedZeroInfNanPreserve");
    assert_eq!(twin, ["Shader"]);
}

#[shader(compute, workgroup_size(1))]
fn noisy(out: &mut [u32]) {
    println!("{}", out[1]);
    assert_eq!(out[2], 3);
    debug_assert!(out[3] > 0);
    out[0] = dbg!(out[4] + 1);
}

#[shader(compute, workgroup_size(1))]
fn quiet(out: &mut [u32]) {
    out[0] = out[4].wrapping_add(1);
}

#[test]
fn the_portable_module_pays_nothing_for_reports() {
    assert_eq!(declared(noisy::SPIRV, "Binding"), ["0"]);
    assert_eq!(noisy::SPIRV.len(), quiet::SPIRV.len(), "{}", support::disassemble(noisy::SPIRV));
}

mod elsewhere {
    #[shader_runtime::shader(compute, workgroup_size(1))]
    pub fn quiet(out: &mut [u32]) {
        out[0] = out[4].wrapping_add(1);
    }
}

#[test]
fn the_same_source_gives_the_same_words() {
    assert_eq!(quiet::SPIRV, elsewhere::quiet::SPIRV);
}

#[shader(compute, workgroup_size(2))]
fn reread(#[builtin(local_invocation_index)] lane: u32, #[workgroup] slot: &mut u32, out: &mut [u32]) {
    let before = *slot;
    workgroup_barrier();
    if lane == 0 {
        *slot = 5;
    }
    workgroup_barrier();
    out[lane as usize] = *slot - before;
}

#[test]
fn no_load_is_carried_across_a_barrier() {
    validate!(reread);
    let text = support::disassemble(reread::SPIRV);
    let all = definitions(&text);
    let last = text.rsplit("OpControlBarrier").next().unwrap();
    let is_shared_load = |it: &Vec<&str>| it[0] == "OpLoad" && all[all[it[2]][1]][1] == "Workgroup";
    assert!(definitions(last).values().any(is_shared_load), "{text}");
}
