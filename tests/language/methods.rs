//! The methods of `core` that everyday code seldom calls.

use core::cmp::Ordering;
use core::num::Wrapping;

use shader_runtime::shader;

use crate::{digest, digits, note};

cases!(orderings, options, ends, chunks_as_arrays, searches, separated, hints, wrapping_operators);

#[shader]
fn orderings(n: u32) -> u32 {
    let all = digits(n);
    let order = (all[0] / 4).cmp(&(all[1] / 4)).then_with(|| (all[2] / 8).cmp(&(all[3] / 8)));
    let tests = [order.is_eq(), order.is_ne(), order.is_lt(), order.is_le(), order.is_gt(), order.is_ge()];
    let (a, b) = (|| all[..2].iter().map(|x| x / 8), || all[2..3 + n as usize % 2].iter().map(|x| x / 8));
    let items = [a().ne(b()), a().lt(b()), a().le(b()), a().gt(b()), a().ge(b())];
    let sorted = [
        all[..3].is_sorted_by(|a, b| a > b),
        all[..3].is_sorted_by_key(|x| x % 4),
        all.iter().take(3).is_sorted_by(|a, b| a != b),
        all.iter().take(3).is_sorted_by_key(|x| *x / 8),
    ];
    digest(tests.into_iter().chain(items).chain(sorted).map(u32::from))
}

#[shader]
fn options(n: u32) -> u32 {
    let (mut maybe, mut seen) = (n.checked_sub(100), 0);
    let result = maybe.ok_or_else(|| n.count_ones()).inspect_err(|ones| note(&mut seen, *ones));
    *maybe.get_or_insert_default() ^= 1;
    let error = if result.is_err() { result.expect_err("it is one") } else { 9 };
    // SAFETY: it has just been filled.
    let filled = unsafe { maybe.unwrap_unchecked() };
    let mut copy = [0; 8];
    copy.clone_from(&digits(n));
    let mut items = copy.into_iter().peekable();
    items.peek_mut().into_iter().for_each(|first| *first /= 4);
    let matched = items.next_if_eq(&0).map_or(7, core::convert::identity);
    let (low, high) = items.size_hint();
    let chosen = core::hint::select_unpredictable(core::hint::black_box(n) > 7, low, high.unwrap_or(0) + 1);
    digest([seen, error, filled, result.is_err_and(|ones| ones > 1) as u32, matched, chosen as u32])
}

#[shader]
fn ends(n: u32) -> u32 {
    let (mut all, len) = (digits(n), n as usize % 9);
    all.each_mut().into_iter().for_each(|digit| *digit += 1);
    let part = &mut all.as_mut_slice()[..len];
    part.first_mut().into_iter().for_each(|first| *first += 20);
    if let Some((last, rest)) = part.split_last_mut() {
        *last += rest.len() as u32;
    }
    if let Some((front, back)) = part.split_at_mut_checked(4) {
        front[..back.len()].clone_from_slice(back);
    }
    part.chunks_exact_mut(3).into_remainder().fill(77);
    // SAFETY: the indices are inside the array.
    unsafe { *all.get_unchecked_mut(len % 8) ^= digest(all.get_unchecked(2..len.max(2)).iter().copied()) };
    digest(all)
}

#[shader]
fn chunks_as_arrays(n: u32) -> u32 {
    let (mut all, mut hash) = (digits(n), 0);
    let part = &mut all[n as usize % 9..];
    part.first_chunk_mut::<2>().into_iter().for_each(|pair| pair.swap(0, 1));
    part.last_chunk_mut::<3>().into_iter().for_each(|three| three[0] += 30);
    part.as_mut_array::<4>().into_iter().for_each(|four| four[3] += 40);
    if let Some(([a, b], rest)) = part.split_first_chunk_mut() {
        rest.fill(*a * 16 + *b);
    }
    if let Some((rest, [last])) = part.split_last_chunk_mut() {
        *last += rest.len() as u32;
    }
    note(&mut hash, part.last_chunk::<2>().map_or(1, |pair| digest(*pair)));
    note(&mut hash, part.as_array::<3>().map_or(2, |three| digest(*three)));
    note(&mut hash, part.split_first_chunk::<3>().map_or(3, |(three, rest)| three[1] + rest.len() as u32));
    note(&mut hash, part.split_last_chunk::<3>().map_or(4, |(rest, three)| three[1] + rest.len() as u32));
    note(&mut hash, digest(part.array_windows().map(|[a, b]| a * 3 + b)));
    note(&mut hash, digest(part.array_windows().rev().enumerate().map(|(i, [a, _, c])| a + c * i as u32)));
    hash ^ digest(all)
}

#[shader]
fn searches(n: u32) -> u32 {
    // Distinct keys leave an unstable sort and a search one answer.
    let mut all: [u32; 8] = core::array::from_fn(|i| digits(n)[i] * 8 + i as u32);
    let place = |found: Result<usize, usize>| found.map_or_else(|at| at + 100, |at| at * 2) as u32;
    let wanted = all[3] + n % 2;
    all.sort_unstable_by(|a, b| b.cmp(a));
    let falling = place(all.binary_search_by(|x| wanted.cmp(x).then(Ordering::Equal)));
    all.sort_unstable_by_key(|x| x ^ 5);
    digest([falling, place(all.binary_search_by_key(&wanted, |x| x ^ 5)), digest(all)])
}

#[shader]
fn separated(n: u32) -> u32 {
    let all = digits(n).map(|digit| digit % 3);
    let (part, of) = (&all[..n as usize % 9], |part: &[u32]| digest(part.iter().copied()));
    let stripped = [part.strip_prefix(&[1]), part.strip_suffix(&all[6..])].map(|rest| rest.map_or(0, of));
    digest(part.split(|x| *x == 0).map(of)) ^ digest(part.split(|x| *x == 1).rev().map(of)) ^ digest(stripped)
}

#[shader]
fn hints(n: u32) -> u32 {
    let (all, k) = (digits(n), n as usize % 11);
    let hints = [
        all.iter().filter(|x| **x > 1).skip(k).size_hint(),
        all.iter().zip(0..k).chain(all.iter().zip(3..)).size_hint(),
        all.into_iter().enumerate().step_by(k + 1).take(3).size_hint(),
        all.chunks(k + 1).rev().fuse().size_hint(),
        (0..=k).map(|i| i + 1).skip(2).size_hint(),
        core::iter::repeat(1).skip(1).take(k).size_hint(),
    ];
    digest(hints.map(|(low, high)| (low * 100 + high.unwrap_or(99)) as u32))
}

#[shader]
fn wrapping_operators(n: u32) -> u32 {
    let (a, b) = (Wrapping(n), Wrapping(n.rotate_left(9) | 1));
    let mut all = [a; 10];
    all[0] += b;
    all[1] -= b;
    all[2] *= b;
    all[3] /= b;
    all[4] %= b;
    all[5] &= b;
    all[6] |= b;
    all[7] ^= b;
    all[8] <<= n as usize;
    all[9] >>= n as usize;
    digest(all.into_iter().chain([a / b, a % b, a & b, a | b, a ^ b, a << 33, a >> 33]).map(|it| it.0))
}
