//! A panic on the device has the text and the place that it has on the CPU.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use shader_runtime::prelude::*;

use crate::{Outcome, panic_of, support};

/// A panic's message, and its line and column if it is blamed on this file.
type Report = (String, Option<(u32, u32)>);

fn on_cpu(run: impl FnOnce()) -> Option<Report> {
    thread_local! {
        static EXPECTING: Cell<bool> = const { Cell::new(false) };
        static CAUGHT: Cell<Option<Report>> = const { Cell::new(None) };
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !EXPECTING.get() {
                return usual(info);
            }
            let place = info.location().filter(|at| at.file() == file!()).map(|at| (at.line(), at.column()));
            CAUGHT.set(info.payload_as_str().map(|message| (message.into(), place)));
        }));
    });
    EXPECTING.set(true);
    _ = panic::catch_unwind(AssertUnwindSafe(run));
    EXPECTING.set(false);
    CAUGHT.take()
}

#[shader]
#[derive(Debug, PartialEq)]
enum Fault {
    TooFar { by: f32 },
}

#[shader]
fn inner(data: &[u32], at: u32) -> u32 {
    data[at as usize]
}

#[shader]
fn outer(data: &[u32], at: u32) -> u32 {
    inner(data, 0) + inner(data, at)
}

#[shader]
#[track_caller]
fn tracked(at: u32) -> u32 {
    assert!(at < 3, "the caller's fault");
    at
}

/// Each statement runs with `n` as 5, `zero` as 0 and `data` as `[1, 2, 3]`, none of which the compiler knows.
macro_rules! panics {
    ([$n:ident, $zero:ident, $data:ident] $($(#[$only:meta])? $test:ident: $body:expr;)*) => {$(
        #[test]
        fn $test() -> Outcome {
            #[shader(compute, workgroup_size(1))]
            #[allow(unused_variables, reason = "each case takes what it needs")]
            fn kernel($n: u32, $zero: i32, $data: &mut [u32]) {
                $body;
            }
            validate!(kernel);
            let want = on_cpu(|| kernel(5, 0, &mut [1, 2, 3]));
            assert_eq!(want.is_some(), true $(&& cfg!($only))?);
            let gpu = support::gpu();
            let result = kernel::dispatch(&gpu, 1, 5, 0, &mut gpu.buffer(&[1, 2, 3])?);
            if !support::ran(&gpu, result) {
                return Ok(());
            }
            let Some((message, place)) = want else { return gpu.finish() };
            let got = panic_of(gpu.finish());
            assert_eq!((got.shader, got.file, &got.message), ("kernel", file!(), &message));
            assert!(place.is_none_or(|(line, _)| line == got.line), "{got}, but on the CPU at {place:?}");
            Ok(())
        }
    )*};
}

panics! {
    [n, zero, data]
    reading_past_a_slice: data[0] = data[n as usize];
    writing_past_a_slice: data[n as usize] = 1;
    an_unused_read: _ = &data[n as usize];
    indexing_past_an_array: data[0] = [1, 2][n as usize];
    indexing_past_a_part: data[0] = data[1..][2];
    a_range_that_ends_too_late: data[..n as usize].fill(0);
    a_range_that_starts_too_late: data[n as usize..].fill(0);
    a_range_that_is_backwards: data[2..zero as usize].fill(0);
    an_inclusive_range: data[1..=n as usize].fill(0);
    swapping_past_the_end: data.swap(0, n as usize);
    splitting_past_the_end: data.split_at_mut(n as usize).0.fill(0);
    copying_another_length: data.copy_from_slice(&[n, n]);
    chunks_of_nothing: data[0] = data.chunks_exact(zero as usize).count() as u32;
    windows_of_nothing: data[0] = data.windows(zero as usize).count() as u32;
    steps_of_nothing: data[0] = (0..n).step_by(zero as usize).sum();
    dividing_by_zero: data[0] = n / zero as u32;
    a_remainder_by_zero: data[0] = (7 % zero) as u32;
    dividing_a_vector_by_zero: data[0] = (ivec2(1, 2) / ivec2(1, zero)).x as u32;
    dividing_the_minimum: data[0] = (i32::MIN / (zero - 1)) as u32;
    a_remainder_of_the_minimum: data[0] = (i64::MIN % (zero as i64 - 1)) as u32;
    a_logarithm_of_zero: data[0] = zero.ilog2();
    a_negative_root: data[0] = (zero - 1).isqrt() as u32;
    clamping_integers_backwards: data[0] = data[1].clamp(n, 2);
    clamping_floats_backwards: data[0] = 1f32.clamp(n as f32, 0.5) as u32;
    unwrapping_none: data[0] = *data.get(n as usize).unwrap();
    expecting_some: data[0] = n.checked_sub(9).expect("nine or more");
    unwrapping_an_error: data[0] = data.get(9).copied().ok_or(Fault::TooFar { by: n as f32 }).unwrap();
    expecting_no_error: data[0] = data.get(9).copied().ok_or(n).expect("a tenth");
    a_failed_conversion: data[0] = u32::try_from(zero - 1).unwrap();
    an_assertion: assert!(n < 3 && data[0] == 1);
    an_assertion_of_calls: assert!(!(0..n).any(|i| data.get(i as usize).is_none()));
    an_assertion_with_values: assert!(n < 3, "{n} is over {:.1}", 2.96);
    unequal_numbers: assert_eq!(n + 1, data[2]);
    unequal_vectors: assert_eq!(Vec2::splat(n as f32), Vec2::X, "at {zero}");
    unequal_options: assert_eq!(data.first(), None);
    equal_arrays: assert_ne!([n, 1], [5, data[0]]);
    a_bare_panic: panic!();
    a_panic_with_text: panic!("{{braces}}, \"quotes\"\nand ünïcode");
    a_panic_with_wide_values: panic!("{} {:#x} {:?}", n as i64 - (1 << 40), n as u8, n as f64 / 3.0);
    bare_unreachable: unreachable!();
    unreachable_with_text: unreachable!("state {n}");
    bare_todo: todo!();
    todo_with_text: todo!("case {}", n);
    bare_unimplemented: unimplemented!();
    in_a_helper: data[0] = outer(data, n);
    in_a_helper_that_blames_its_caller: data[0] = tracked(n);
    the_first_of_two: data[n as usize] = n / zero as u32;
    #[debug_assertions] a_debug_assertion: debug_assert_eq!(n, 4);
    #[debug_assertions] adding_too_much: data[0] = n + (u32::MAX - 4);
    #[debug_assertions] subtracting_too_much: data[0] -= n;
    #[debug_assertions] multiplying_bytes: data[0] = (n as i8 * 26) as u32;
    #[debug_assertions] multiplying_longs: data[0] = (n as u64 * (1 << 62)) as u32;
    #[debug_assertions] negating_the_minimum: data[0] = -(i32::MIN + zero) as u32;
    #[debug_assertions] shifting_left_too_far: data[0] <<= n + 27;
    #[debug_assertions] shifting_right_by_a_negative: data[0] >>= zero - 1;
    #[debug_assertions] too_high_a_power: data[0] = n.pow(20);
    #[debug_assertions] too_large_a_sum: data[0] = [n, u32::MAX].iter().sum();
    #[debug_assertions] overflow_in_a_vector: data[0] = (uvec2(9, 1) - n).x;
}

#[shader(compute, workgroup_size(1))]
fn placed(case: u32, data: &mut [u32]) {
    data[0] = match case {
        0 => 1 + data[7],
        1 => 1 + data[0] / (case - 1),
        2 => data
            .get(9) // The method has a line of its own.
            .copied()
            .unwrap(),
        3 => data.split_at(9).0.len() as u32,
        4 => outer(data, 9),
        5 => (0..9).map(|i| data[i]).sum(),
        _ => panic!("case {case}"),
    };
}

#[test]
fn lines_and_columns_are_those_of_rustc() -> Outcome {
    let gpu = support::gpu();
    let (mut got, mut want) = (Vec::new(), Vec::new());
    for case in 0..7 {
        placed::dispatch(&gpu, 1, case, &mut gpu.zeros(1)?)?;
        let panic = panic_of(gpu.finish());
        got.push((panic.message, Some((panic.line, panic.column))));
        want.extend(on_cpu(|| placed(case, &mut [0])));
    }
    assert_eq!(got, want);
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn borrowed_trouble(side: u32, data: &mut [u32]) {
    data[0] = shader_examples::per_cell(data[1], side);
}

#[test]
fn a_helper_in_another_crate_has_its_own_place() -> Outcome {
    let gpu = support::gpu();
    borrowed_trouble::dispatch(&gpu, 1, 0, &mut gpu.zeros(2)?)?;
    let (file, line) = shader_examples::PER_CELL;
    let want =
        format!("shader borrowed_trouble panicked at {file}:{line}:5, invocation (0, 0, 0): attempt to divide by zero");
    let report = panic_of(gpu.finish()).to_string();
    assert_eq!(report.lines().next(), Some(&*want));
    assert!(report.contains(concat!("\n  in `per_cell`, called at ", file!())), "{report}");
    Ok(())
}

#[shader(compute, workgroup_size(1))]
fn lane_of(vector: UVec3, data: &mut [u32]) {
    data[0] = vector[data.len()];
}

#[test]
fn an_index_past_a_vector_has_the_values_that_glam_leaves_out() -> Outcome {
    let gpu = support::gpu();
    lane_of::dispatch(&gpu, 1, UVec3::ONE, &mut gpu.zeros(5)?)?;
    let (want, _) = on_cpu(|| lane_of(UVec3::ONE, &mut [0; 5])).unwrap();
    assert_eq!(panic_of(gpu.finish()).message, format!("{want}: the len is 3 but the index is 5"));
    Ok(())
}
