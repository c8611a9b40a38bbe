//! Integers of 8, 16 and 64 bits, on a device that has only those of 32.

use core::sync::atomic::{AtomicU64, Ordering};

use shader_runtime::glam::{I8Vec3, I16Vec2, I64Vec3, U8Vec4, U64Vec2};
use shader_runtime::prelude::*;
use shader_runtime::testing;

use crate::dice::Dice;
use crate::varyings::covering;
use crate::{Outcome, declared, missing_feature, panic_of};

fn gpu() -> Device {
    testing::Options::default().no_integer_features().open()
}

/// Every pair of edge values, and then random pairs of all sizes.
fn operands() -> Vec<[u64; 2]> {
    let powers = [0, 1, 7, 8, 15, 16, 24, 31, 32, 53, 63].map(|bit| 1u64 << bit);
    let edges: Vec<_> =
        powers.into_iter().flat_map(|power| [power, power - 1, power + 1, power.wrapping_neg()]).collect();
    let dice = Dice::new(64);
    let random = || dice.bits() >> dice.below(64) ^ dice.pick(&[0, 0, u64::MAX]);
    let pairs = edges.iter().flat_map(|&a| edges.iter().map(move |&b| [a, b]));
    pairs.chain((0..2000).map(|_| [random(), random()])).collect()
}

macro_rules! arithmetic {
    ($($test:ident: $t:ty,)*) => {$(
        #[test]
        fn $test() -> Outcome {
            #[shader(compute, workgroup_size(32))]
            fn kernel(#[builtin(global_invocation_id)] id: UVec3, operands: &[[$t; 2]], results: &mut [[$t; 20]]) {
                let Some(&[a, b]) = operands.get(id.x as usize) else { return };
                let overflows = [a.overflowing_add(b).1, a.overflowing_sub(b).1, a.overflowing_mul(b).1];
                let flags = overflows.into_iter().chain([a < b, a == b, a >= b]).fold(0, |all, it| all * 2 + it as $t);
                results[id.x as usize] = [
                    a.wrapping_add(b),
                    a.wrapping_sub(b),
                    a.wrapping_mul(b),
                    a.checked_div(b).unwrap_or(7),
                    a.checked_rem(b).unwrap_or(7),
                    a % 10 + a / 100,
                    a.wrapping_shl(b as u32),
                    a.wrapping_shr(b as u32),
                    a.wrapping_neg(),
                    !a ^ (a & b | 5),
                    a.min(b),
                    a.max(b),
                    a.abs_diff(b) as $t,
                    flags,
                    (a.count_ones() + a.leading_zeros() / 2) as $t,
                    a.swap_bytes().rotate_left(3),
                    (a as i8 as $t) ^ (b as u16 as $t) ^ (a as i32 as $t),
                    (a as f32).to_bits() as $t,
                    (a as f32 * -0.75) as $t,
                    (a as f32 * 1.25) as $t,
                ];
            }
            validate!(kernel);
            let operands: Vec<_> = operands().into_iter().map(|pair| pair.map(|it| it as $t)).collect();
            let mut want = vec![[0; 20]; operands.len()];
            kernel::run_on_cpu(operands.len(), &operands, &mut want);
            let gpu = gpu();
            let mut results = gpu.zeros(operands.len())?;
            kernel::dispatch(&gpu, operands.len(), &gpu.buffer(&operands)?, &mut results)?;
            for ((got, want), operands) in results.to_vec()?.iter().zip(&want).zip(&operands) {
                assert_eq!(got, want, "for {operands:?}");
            }
            Ok(())
        }
    )*};
}

arithmetic! {
    of_u8: u8,
    of_i8: i8,
    of_u16: u16,
    of_i16: i16,
    of_u64: u64,
    of_i64: i64,
}

#[shader(compute, workgroup_size(32))]
fn doubles(#[builtin(global_invocation_id)] id: UVec3, operands: &[[u64; 2]], results: &mut [[u64; 4]]) {
    let Some(&[a, b]) = operands.get(id.x as usize) else { return };
    let (unsigned, signed) = (a as f64, b as i64 as f64);
    results[id.x as usize] =
        [unsigned.to_bits(), signed.to_bits(), (unsigned * 0.75) as u64, (signed * 1.5) as i64 as u64];
}

#[test]
fn with_f64() -> Outcome {
    validate!(doubles);
    let (gpu, operands) = (gpu(), operands());
    let mut want = vec![[0; 4]; operands.len()];
    doubles::run_on_cpu(operands.len(), &operands, &mut want);
    let mut results = gpu.zeros(operands.len())?;
    let result = doubles::dispatch(&gpu, operands.len(), &gpu.buffer(&operands)?, &mut results);
    if !crate::support::ran(&gpu, result) {
        return Ok(());
    }
    assert_eq!(results.to_vec()?, want);
    Ok(())
}

#[shader]
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u64)]
enum Reading {
    Absent,
    Small(i8, u16),
    Large(i64),
}

#[shader]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Record {
    byte: i8,
    colour: U8Vec4,
    offset: I8Vec3,
    point: I16Vec2,
    counts: U64Vec2,
    position: I64Vec3,
    reading: Reading,
}

#[shader]
const STEPS: [i8; 5] = {
    let mut steps = [0; 5];
    steps[size_of::<u16>()] = -100;
    steps
};

#[shader]
const KEYS: [u64; 6] = [1, u64::MAX, 1 << 40, 0x1234_5678_9ABC_DEF0, 7, u64::MAX.isqrt()];

#[shader(compute, workgroup_size(4))]
fn shuffle(
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] shared: &mut [Record; 4],
    #[spec] bias: i8,
    #[spec] salt: u64,
    scale: I16Vec2,
    first: &Record,
    records: &mut [Record],
) {
    shared[lane as usize] = if lane == 0 { *first } else { records[lane as usize] };
    workgroup_barrier();
    records[lane as usize] = changed(shared[3 - lane as usize], lane as usize, (bias, salt, scale));
}

fn changed(old: Record, lane: usize, (bias, salt, scale): (i8, u64, I16Vec2)) -> Record {
    let mut history = [salt; 9];
    history[lane * 2] = KEYS[lane + 1];
    let mut position = old.position.zxy().wrapping_mul(I64Vec3::new(-3, 1 << 33, 5)).max(I64Vec3::splat(-1 << 50));
    position[lane % 3] >>= 3;
    Record {
        byte: old.byte.wrapping_add(bias).wrapping_add(STEPS[lane]),
        colour: U8Vec4::from_array((u32::from_le_bytes(old.colour.to_array()) >> 3).to_be_bytes()),
        offset: old.offset.wrapping_sub(I8Vec3::splat(99)).abs(),
        point: old.point.wrapping_mul(scale),
        counts: U64Vec2::select(old.counts.cmplt(U64Vec2::splat(1 << 35)), old.counts << 9, old.counts / 7)
            ^ history[(old.byte & 7) as usize],
        position,
        reading: match old.reading {
            Reading::Absent => Reading::Small(bias, 65_000),
            Reading::Small(a, b) => Reading::Large(i64::from(a) * i64::from(b) * 1_000_000),
            Reading::Large(_) => Reading::Absent,
        },
    }
}

#[test]
fn in_every_kind_of_memory() -> Outcome {
    validate!(shuffle);
    let [variant] = shuffle::__TWIN.variants else { panic!("it has one variant") };
    assert_eq!(declared(variant.words, "OpCapability"), ["Shader", "SignedZeroInfNanPreserve"]);
    assert!(declared(shuffle::__TWIN.words, "OpCapability").contains(&"Int64".into()));
    let dice = Dice::new(8);
    let record = |reading| Record {
        byte: dice.bits() as i8,
        colour: U8Vec4::from_array((dice.bits() as u32).to_le_bytes()),
        offset: I8Vec3::new(dice.bits() as i8, -128, 100),
        point: I16Vec2::new(dice.bits() as i16, -7),
        counts: U64Vec2::new(dice.bits(), dice.bits() >> 30),
        position: I64Vec3::new(dice.bits() as i64, -5, dice.bits() as i64 >> 20),
        reading,
    };
    let records = [Reading::Small(-9, 60_000), Reading::Absent, Reading::Large(-1), Reading::Small(5, 1)].map(record);
    let (gpu, constants @ (bias, salt, scale)) = (gpu(), (-77, 0xFEED_0000_0000_BEEF, I16Vec2::new(-300, 9000)));
    let mut buffer = gpu.buffer(&records)?;
    shuffle::dispatch(&gpu, 4, bias, salt, scale, &records[0], &mut buffer)?;
    assert_eq!(buffer.to_vec()?, [0, 1, 2, 3].map(|lane| changed(records[3 - lane], lane, constants)));
    Ok(())
}

#[shader(compute, workgroup_size(32))]
fn together(
    #[builtin(global_invocation_id)] id: UVec3,
    #[builtin(subgroup_id)] subgroup: u32,
    #[builtin(subgroup_invocation_id)] lane: u32,
    values: &[i64],
    results: &mut [[i64; 9]],
) {
    let value = values[id.x as usize];
    if lane % 4 != 1 {
        results[id.x as usize] = [
            i64::from(subgroup * 256 + lane + 1),
            subgroup_add(value),
            subgroup_exclusive_add(value),
            subgroup_inclusive_mul(value),
            subgroup_min(value),
            subgroup_max(value as u64) as i64,
            subgroup_xor(value),
            subgroup_broadcast_first(value),
            subgroup_add(value as i8).into(),
        ];
    }
}

#[test]
fn across_a_subgroup() -> Outcome {
    validate!(together);
    let (gpu, dice) = (gpu(), Dice::new(3));
    let values: Vec<_> = (0..32).map(|_| dice.bits() as i64 >> dice.pick(&[0, 0, 31]) | 1).collect();
    let mut results = gpu.zeros(32)?;
    together::dispatch(&gpu, 32, &gpu.buffer(&values)?, &mut results)?;
    let mut lanes: Vec<_> = results.to_vec()?.into_iter().zip(values).filter(|(got, _)| got[0] != 0).collect();
    lanes.sort();
    assert_eq!(lanes.len(), 24);
    for subgroup in lanes.chunk_by(|a, b| a.0[0] / 256 == b.0[0] / 256) {
        let values = subgroup.iter().map(|(_, value)| *value);
        let sum = values.clone().fold(0, i64::wrapping_add);
        for (at, (got, _)) in subgroup.iter().enumerate() {
            let want = [
                sum,
                values.clone().take(at).fold(0, i64::wrapping_add),
                values.clone().take(at + 1).fold(1, i64::wrapping_mul),
                values.clone().min().unwrap(),
                values.clone().max_by_key(|value| *value as u64).unwrap(),
                values.clone().fold(0, |all, value| all ^ value),
                subgroup[0].1,
                (sum as i8).into(),
            ];
            assert_eq!(got[1..], want);
        }
    }
    Ok(())
}

#[shader]
struct Tagged {
    #[builtin(position)]
    position: Vec4,
    #[flat]
    tag: i8,
}

#[shader(vertex)]
fn tag(#[builtin(vertex_index)] index: u32, seed: u64) -> Tagged {
    Tagged { position: covering(index), tag: (seed >> 36) as i8 }
}

#[shader(fragment)]
fn show(#[input] from: Tagged, limit: i64) -> i32 {
    assert!(i64::from(from.tag) > limit, "{} is not above {limit}", from.tag);
    from.tag.into()
}

#[test]
fn in_a_draw_and_in_its_panic() -> Outcome {
    validate!(tag, show);
    let gpu = gpu();
    let mut target = gpu.image::<R32Sint>([1, 1])?;
    gpu.render(&mut target).draw(0..3, tag::with(0xF0 << 36), show::with(-1 << 40))?;
    assert_eq!(target.to_vec()?, [-16]);
    gpu.render(&mut target).draw(0..3, tag::with(0xF0 << 36), show::with(1 << 40))?;
    assert_eq!(panic_of(gpu.finish()).message, "-16 is not above 1099511627776");
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn count(total: &[AtomicU64]) {
    total[0].fetch_add(1, Ordering::Relaxed);
}

#[test]
fn an_atomic_of_64_bits_names_its_feature() -> Outcome {
    let gpu = gpu();
    assert!(missing_feature(count::dispatch(&gpu, 1, &mut gpu.zeros(1)?)).contains("Int64"));
    Ok(())
}
