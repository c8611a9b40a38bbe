//! Subgroup operations, at whatever size the device has.

use shader_runtime::prelude::*;

use crate::{Outcome, support};

#[shader]
#[derive(Clone, Copy, Debug)]
struct Member<T> {
    subgroup: u32,
    subgroups: u32,
    size: u32,
    lane: u32,
    result: T,
}

#[shader]
fn number(index: u32) -> i32 {
    (index * 7 % 11) as i32 - 4
}

/// The shader's expression has `x` and `lane`. The host's has `all`, which is the subgroup's `x`s, and `lane`.
macro_rules! operations {
    ($($test:ident: $ty:ty = |$x:ident, $lane:ident| $gpu:expr, |$all:ident| $cpu:expr;)*) => {$(
        #[test]
        fn $test() -> Outcome {
            #[shader(compute, workgroup_size(128))]
            fn kernel(
                #[builtin(local_invocation_index)] index: u32,
                #[builtin(subgroup_id)] subgroup: u32,
                #[builtin(num_subgroups)] subgroups: u32,
                #[builtin(subgroup_size)] size: u32,
                #[builtin(subgroup_invocation_id)] $lane: u32,
                members: &mut [Member<$ty>],
            ) {
                let $x = number(index);
                members[index as usize] = Member { subgroup, subgroups, size, lane: $lane, result: $gpu };
            }

            validate!(kernel);
            let gpu = support::gpu();
            let mut members = gpu.zeros(128)?;
            kernel::dispatch(&gpu, 128, &mut members)?;
            let members = members.to_vec()?;
            for member in &members {
                assert_eq!(member.subgroups * member.size, 128);
                let mut $all = vec![0; member.size as usize];
                for (other, index) in members.iter().zip(0..).filter(|(other, _)| other.subgroup == member.subgroup) {
                    $all[other.lane as usize] = number(index);
                }
                let $lane = member.lane as usize;
                assert_eq!(member.result, $cpu, "lane {} of {:?}", $lane, $all);
            }
            Ok(())
        }
    )*};
}

fn product(values: &[i32]) -> i32 {
    values.iter().fold(1, |product, value| product.wrapping_mul(value | 1))
}

operations! {
    sums: i32 = |x, lane| subgroup_add(x), |all| all.iter().sum::<i32>();
    products: i32 = |x, lane| subgroup_mul(x | 1), |all| product(&all);
    signed_extremes: [i32; 2] = |x, lane| [subgroup_min(x), subgroup_max(x)],
        |all| [*all.iter().min().unwrap(), *all.iter().max().unwrap()];
    unsigned_extremes: u32 = |x, lane| subgroup_max(x as u32), |all| all.iter().map(|x| *x as u32).max().unwrap();
    float_extremes: f32 = |x, lane| subgroup_min(x as f32), |all| *all.iter().min().unwrap() as f32;
    bits: [i32; 3] = |x, lane| [subgroup_and(x | 2), subgroup_or(x & 6), subgroup_xor(x)],
        |all| all.iter().fold([!0, 0, 0], |[and, or, xor], x| [and & (x | 2), or | x & 6, xor ^ x]);
    logic: bool = |x, lane| subgroup_xor(x > 0), |all| all.iter().filter(|x| **x > 0).count() % 2 == 1;
    votes: [bool; 3] = |x, lane| [subgroup_all(x > -4), subgroup_any(x == 6), subgroup_elect()],
        |all| [!all.contains(&-4), all.contains(&6), lane == 0];
    ballots: UVec4 = |x, lane| subgroup_ballot(x > 0),
        |all| (0..all.len()).map(|at| UVec4::AXES[at / 32] * (u32::from(all[at] > 0) << (at % 32))).sum::<UVec4>();
    running_sums: [i32; 2] = |x, lane| [subgroup_inclusive_add(x), subgroup_exclusive_add(x)],
        |all| [all[..=lane].iter().sum::<i32>(), all[..lane].iter().sum()];
    running_products: [i32; 2] = |x, lane| [subgroup_inclusive_mul(x | 1), subgroup_exclusive_mul(x | 1)],
        |all| [product(&all[..=lane]), product(&all[..lane])];
    broadcasts: [i32; 2] = |x, lane| [subgroup_broadcast(x, 2), subgroup_broadcast_first(x)], |all| [all[2], all[0]];
    shuffles: [i32; 2] = |x, lane| [subgroup_shuffle(x, lane / 2), subgroup_shuffle_xor(x, 3)],
        |all| [all[lane / 2], all[lane ^ 3]];
    shifts: i32 = |x, lane| [subgroup_shuffle_down(x, 1), subgroup_shuffle_up(x, 1)][lane as usize % 2],
        |all| all[lane ^ 1];
    vectors: Vec2 = |x, lane| subgroup_add(vec2(x as f32, 1.0)),
        |all| vec2(all.iter().sum::<i32>() as f32, all.len() as f32);
    wide_numbers: i64 = |x, lane| subgroup_add((x as i64) << 32), |all| i64::from(all.iter().sum::<i32>()) << 32;
    narrow_numbers: u8 = |x, lane| subgroup_add(x as u8), |all| all.iter().sum::<i32>() as u8;
    only_active_invocations_count: i32 = |x, lane| if x > 0 { subgroup_add(x) } else { 0 },
        |all| if all[lane] > 0 { all.iter().filter(|x| **x > 0).sum() } else { 0 };
}

#[shader(compute, workgroup_size(32))]
fn neighbours(
    #[builtin(local_invocation_index)] index: u32,
    #[workgroup] posts: &mut [u32; 32],
    pairs: &mut [[u32; 2]],
) {
    posts[index as usize] = index * 3 + 1;
    subgroup_barrier();
    let other = subgroup_shuffle_xor(index, 1);
    pairs[index as usize] = [other, posts[other as usize]];
}

#[test]
fn a_subgroup_barrier_orders_the_subgroups_memory() -> Outcome {
    validate!(neighbours);
    let gpu = support::gpu();
    let mut pairs = gpu.zeros(32)?;
    neighbours::dispatch(&gpu, 32, &mut pairs)?;
    for (index, [other, post]) in (0..).zip(pairs.to_vec()?) {
        assert!(other != index && post == other * 3 + 1, "invocation {index} read {post} from {other}");
    }
    Ok(())
}
