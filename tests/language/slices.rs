//! The methods of slices and arrays.

use shader_runtime::shader;

use crate::{digest, digits, note};

cases!(parts, ends, pieces, mutable_pieces, rearranged, sorted, compared, converted);

#[shader]
fn hash(items: &[u32]) -> u32 {
    digest(items.iter().copied())
}

#[shader]
fn parts(n: u32) -> u32 {
    let (all, a, b) = (digits(n), n as usize % 4, n as usize % 11);
    let (left, right) = all[1..].split_at(a);
    digest([
        hash(&all[a..][1..=3][..2]),
        hash(&all[..=a]),
        hash(left) ^ hash(right),
        all.get(a..b).map_or(1, hash),
        all.get(b..).map_or(2, hash),
        *all[a..].get(b).unwrap_or(&99),
        all.split_at_checked(b).map_or(3, |(_, rest)| hash(rest)),
    ])
}

#[shader]
fn ends(n: u32) -> u32 {
    let mut all = digits(n);
    let part = &mut all[2..2 + n as usize % 4];
    if let Some((first, rest)) = part.split_first_mut() {
        *first += rest.last().copied().unwrap_or(50);
    }
    if let Some(last) = part.last_mut() {
        *last *= 3;
    }
    let first = part.first().map_or(7, |x| x + 1);
    let init = part.split_last().map_or(8, |(last, init)| last ^ hash(init));
    let pair = part.first_chunk::<2>().map_or(9, |&[a, b]| a * b);
    digest([first, init, pair, part.is_empty() as u32, hash(&all)])
}

#[shader]
fn pieces(n: u32) -> u32 {
    let (all, size) = (digits(n), n as usize % 9 + 1);
    let exact = all.chunks_exact(size);
    digest([
        hash(exact.remainder()),
        digest(exact.rev().map(hash)),
        digest(all.chunks(size).map(hash)),
        digest(all.chunks(size).rev().map(hash)),
        digest(all.windows(size).map(|window| window[0] * window[size - 1])),
    ])
}

#[shader]
fn mutable_pieces(n: u32) -> u32 {
    let (mut all, size) = (digits(n), n as usize % 3 + 1);
    for (i, chunk) in all.chunks_mut(size).enumerate() {
        chunk[0] += i as u32;
    }
    all.chunks_exact_mut(size + 1).for_each(|chunk| chunk.reverse());
    let (left, right) = all.split_at_mut(size);
    for (a, b) in left.iter_mut().zip(right.iter_mut().rev()) {
        core::mem::swap(a, b);
    }
    left.swap_with_slice(&mut right[..size]);
    for item in &mut all {
        *item += 1;
    }
    hash(&all)
}

#[shader]
fn rearranged(n: u32) -> u32 {
    let (mut all, k, mut state) = (digits(n), n as usize % 5, n);
    all.copy_within(1..5, k);
    note(&mut state, hash(&all));
    all[1..].rotate_right(k);
    all[..k].copy_from_slice(&digits(state)[2..2 + k]);
    note(&mut state, hash(&all));
    all[k..k + 2].fill(n % 3);
    all[7 - k / 2..].fill_with(|| {
        note(&mut state, 1);
        state
    });
    hash(&all)
}

#[shader]
fn sorted(n: u32) -> u32 {
    let (mut all, mut stable, mut falling) = (digits(n), digits(n), digits(n));
    all.sort_unstable();
    stable.sort_by_key(|x| core::cmp::Reverse(x / 4));
    falling[1..6].sort_by(|a, b| (b % 3).cmp(&(a % 3)).then(a.cmp(b)));
    let (Ok(at) | Err(at)) = [1, 3, 4, 8, 12].binary_search(&(n % 14));
    digest([hash(&all), hash(&stable), hash(&falling), at as u32, all.partition_point(|&x| x < 7) as u32])
}

#[shader]
fn compared(n: u32) -> u32 {
    let (a, b, k) = (digits(n), digits(n & 0xFF0F), n as usize % 4);
    let flags =
        [a == b, a[..k] == b[..k], a[k..] < b[1..], a.contains(&7), a.starts_with(&b[..k]), a.ends_with(&[0, 0])];
    digest(flags.map(u32::from))
}

#[shader]
fn converted(n: u32) -> u32 {
    let (bytes, k) = (digits(n).map(|digit| digit as u8 * 17), n as usize % 5);
    let word = u32::from_le_bytes(bytes[k..k + 4].try_into().unwrap());
    let short = <[u8; 2]>::try_from(&bytes[..k]).map_or(1, u16::from_be_bytes);
    let (a, b) = [word, short as u32].into();
    a ^ b ^ bytes.each_ref().map(|byte| *byte as u32)[k]
}
