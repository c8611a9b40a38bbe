//! Every kind of pattern, wherever one can stand.

use shader_runtime::prelude::*;

use crate::{digest, digits, note};

cases!(ranges, alternatives_with_guards, arrays_and_slices, binding_modes, conditions, destructuring, named_constants);

#[shader]
fn ranges(n: u32) -> u32 {
    let signed = match n as i8 {
        i8::MIN..-100 => 1,
        -100..=-1 => 2,
        0 => 3,
        small @ (1 | 3 | 5..10) => small as u32 * 10,
        100.. => 4,
        _ => 5,
    };
    let letter = match n as u8 as char {
        'a'..='z' | 'A'..='Z' => 1,
        ' ' | '\n' => 2,
        _ => 3,
    };
    let float = match n as f32 - 3.0 {
        ..0.0 => 1,
        0.0 => 2,
        1.0..=30.0 => 3,
        _ => 4,
    };
    let wide = match u64::from(n) << 31 {
        0 => 1,
        0x1_0000_0000 => 2,
        0x8000_0000 | 0x1_8000_0000 => 3,
        _ => 4,
    };
    digest([signed, letter, float, wide])
}

#[shader]
fn alternatives_with_guards(n: u32) -> u32 {
    let mut tries = 0;
    let mut attempt = |x: u32| {
        note(&mut tries, x);
        x > 7
    };
    let [a, b, c, ..] = digits(n);
    let picked = match (a, b, c > 7) {
        (x, _, _) | (_, x, true) if attempt(x) => x,
        (0 | 1, y @ (2..=5 | 7), _) | (y, 0, false) => y + 20,
        (.., true) => 40,
        _ => 50,
    };
    picked ^ tries
}

#[shader]
fn arrays_and_slices(n: u32) -> u32 {
    let mut all = digits(n);
    let [first, middle @ .., _, last] = all;
    let picked = match &all[..n as usize % 6] {
        [] => 1,
        [only] => *only,
        [0, rest @ ..] => rest.len() as u32,
        [a, b] | [a, _, b] => a * 16 + b,
        [head @ .., tail] => head.iter().sum::<u32>() * tail,
    };
    let mut rest = &mut all[n as usize % 3..];
    while let [a, b, tail @ ..] = rest {
        *a += *b;
        rest = tail;
    }
    digest([first, digest(middle), last, picked, digest(all)])
}

#[shader]
fn binding_modes(n: u32) -> u32 {
    let mut state = (n % 9, Some((n % 5, [1, 2])), 3);
    if let (count, Some((x, [_, y])), _) = &mut state {
        *count += *x;
        *y += *count;
    }
    let (ref mut count, ref inner, mut copy) = state;
    copy += 1;
    *count += inner.map_or(0, |(_, [a, b])| a + b);
    let &(total, whole @ Some((part, _)), _) = &state else { return 0 };
    digest([total, part, copy, state.2, whole.unwrap().1[1]])
}

#[shader]
fn conditions(n: u32) -> u32 {
    let Some(less) = n.checked_sub(2) else { return 99 };
    let mut hash = u32::from(matches!(less % 10, 1 | 4..=6 if n > 50));
    if let Some(half) = less.checked_div(n % 3)
        && half > 4
        && let [low, 0, ..] | [_, low, 1..=99, _] = half.to_le_bytes()
    {
        note(&mut hash, low.into());
    } else if let Ok(byte) = u8::try_from(less) {
        note(&mut hash, byte as u32 + 1000);
    }
    let mut rest = n;
    while let Some(log) = rest.checked_ilog2()
        && log > 20
    {
        rest -= 1 << log;
    }
    hash ^ rest
}

#[shader]
fn destructuring(n: u32) -> u32 {
    struct Meters(u32, u32);
    struct Span {
        from: u32,
        to: Meters,
    }
    fn length(&Span { from, to: Meters(to, _) }: &Span, (scale, [bias, ..]): (u32, [u32; 2])) -> u32 {
        from.abs_diff(to) * scale + bias
    }
    let span = Span { from: n % 50, to: Meters(n % 31, 4) };
    let (mut a, mut b, mut pair);
    Span { from: a, to: Meters(_, b) } = span;
    [a, b] = [b + 1, a];
    pair = (a, b);
    (pair.1, .., a) = (a, 0, 0, pair.1 + 2);
    _ = a;
    let UVec3 { x, z: depth, .. } = uvec3(a, b, pair.1);
    digest([length(&span, (3, [x, 0])), depth, b, pair.0])
}

#[shader]
const ORIGIN: (u32, bool) = (0, false);

#[shader]
fn named_constants(n: u32) -> u32 {
    const LOW: u32 = 2;
    const HIGH: u32 = LOW * 16;
    const NOTHING: Option<u32> = None;
    match ((n, n > 5), n.checked_mul(9)) {
        (ORIGIN, _) => 1,
        ((LOW..HIGH, _), _) => 2,
        ((u32::MAX | HIGH, _), _) => 3,
        (_, NOTHING) => 4,
        _ => 5,
    }
}
