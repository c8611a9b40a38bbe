//! The order of evaluation, and when a value is copied.

use shader_runtime::prelude::*;

use crate::{digest, digits, note};

cases!(operands, assignments, literals, short_circuits, two_phase_borrows, copies, overloaded_assignment);

#[shader]
fn tick(clock: &mut u32) -> u32 {
    note(clock, 1);
    *clock >> 24
}

#[shader]
fn operands(n: u32) -> u32 {
    let mut clock = n;
    let first = (clock >> 8) + tick(&mut clock) * 3 + (clock >> 8);
    let second = clock ^ tick(&mut clock);
    let third = clock.wrapping_sub(tick(&mut clock));
    digest([first, second, third, u32::from(clock < tick(&mut clock) << 24), clock])
}

#[shader]
fn assignments(n: u32) -> u32 {
    let (mut clock, mut cells) = (n, [[0; 4]; 2]);
    cells[tick(&mut clock) as usize % 2][tick(&mut clock) as usize % 4] = tick(&mut clock);
    cells[0][tick(&mut clock) as usize % 4] += tick(&mut clock);
    clock ^= tick(&mut clock);
    let mut i = n as usize % 3;
    (i, cells[1][i]) = (i + 1, 9);
    digest(cells[0]) ^ digest(cells[1]).rotate_left(i as u32) ^ clock
}

#[shader]
#[allow(clippy::zero_repeat_side_effects, reason = "the item of an empty array is still evaluated")]
fn literals(n: u32) -> u32 {
    struct Three {
        a: u32,
        b: u32,
        c: u32,
    }
    let mut clock = n;
    let three = Three { c: tick(&mut clock), a: clock, b: tick(&mut clock) };
    let other = Three { b: tick(&mut clock), ..Three { a: tick(&mut clock), ..three } };
    let tuple = (clock, tick(&mut clock), clock);
    let repeated = [tick(&mut clock); 3];
    let none = [tick(&mut clock); 0];
    let range = tick(&mut clock)..tick(&mut clock);
    digest([three.a, three.b, other.a, other.b, other.c, tuple.0, tuple.2, repeated[2], range.end, none.len() as u32])
}

#[shader]
fn short_circuits(n: u32) -> u32 {
    let mut clock = n;
    let lazy = n > 9 && tick(&mut clock) > 99 || tick(&mut clock) > 50 && n & 1 == 0;
    let eager = (n > 9) & (tick(&mut clock) > 99) | (tick(&mut clock) > 50);
    let guarded = n != 0 && 100 / n > 3;
    let fallback = n.checked_sub(9).unwrap_or(tick(&mut clock));
    digest([lazy as u32, eager as u32, guarded as u32, fallback, clock])
}

#[shader]
fn two_phase_borrows(n: u32) -> u32 {
    let mut values = digits(n);
    values[values[1] as usize % 8] = values[2] + 1;
    let mut slot = Some(values[3]);
    values[0] = slot.replace(slot.unwrap_or(0) + 1).unwrap_or(9) + slot.unwrap_or(7);
    digest(values)
}

#[shader]
#[allow(clippy::mut_range_bound, reason = "the loop must not see the change")]
fn copies(n: u32) -> u32 {
    fn spoil(mut values: [u32; 8], original: &mut [u32; 8], at: usize) -> u32 {
        original[at] = 77;
        values[7 - at] += 1;
        digest(values)
    }
    let (mut values, at) = (digits(n), n as usize % 8);
    let before = values;
    let mut hash = spoil(values, &mut values, at);
    for (i, value) in values.into_iter().enumerate() {
        values[(i + 1) % 8] += value;
    }
    values = [values[1], values[0], values[at], values[2], 4, 5, values[7], values[6]];
    let mut end = n % 5;
    for i in 0..end {
        end += i;
        note(&mut hash, end);
    }
    digest([hash, before[at], digest(values)])
}

#[shader]
fn overloaded_assignment(n: u32) -> u32 {
    let (mut clock, mut points) = (n, [UVec2::ONE; 4]);
    points[tick(&mut clock) as usize % 4] += UVec2::splat(tick(&mut clock));
    points[tick(&mut clock) as usize % 4].y += tick(&mut clock);
    points[0][tick(&mut clock) as usize % 2] = tick(&mut clock);
    points[tick(&mut clock) as usize % 4] *= tick(&mut clock);
    digest(points.iter().flat_map(|point| point.to_array()))
}
