//! References whose target is known only at run time.

use shader_runtime::prelude::*;

use crate::{digest, digits};

cases!(chosen, returned, reseated, in_structs, in_arrays, slices_of_different_arrays, to_lanes, to_references);

#[shader]
fn chosen(n: u32) -> u32 {
    let (mut a, mut pair, mut all) = (1, (2, 3), digits(n));
    let target = match n % 4 {
        0 => &mut a,
        1 => &mut pair.1,
        _ => &mut all[n as usize % 7],
    };
    *target += 100;
    let (small, large) = if a < pair.1 { (&mut a, &mut pair.1) } else { (&mut pair.1, &mut a) };
    *large -= *small;
    core::mem::swap(small, large);
    digest([a, pair.0, pair.1, digest(all)])
}

#[shader]
fn returned(n: u32) -> u32 {
    fn first_over<'a>(items: &'a mut [u32], limit: u32, spare: &'a mut u32) -> &'a mut u32 {
        for item in items {
            if *item > limit {
                return item;
            }
        }
        spare
    }
    let (mut all, mut spare) = (digits(n), 5);
    let old = core::mem::replace(first_over(&mut all, 11, &mut spare), 77);
    *all.iter_mut().min().unwrap() += 30;
    digest([old, spare, digest(all)])
}

#[shader]
fn reseated(n: u32) -> u32 {
    let (mut a, mut b) = (digits(n), [1; 8]);
    let (mut from, mut to) = (&mut a, &mut b);
    for _ in 0..n % 4 {
        for i in 0..8 {
            to[i] = from[i] + from[(i + 1) % 8];
        }
        core::mem::swap(&mut from, &mut to);
    }
    from[0] += 1;
    let mut best = &0;
    for item in a.iter().chain(&b) {
        if item > best {
            best = item;
        }
    }
    digest([*best, digest(a), digest(b)])
}

#[shader]
fn in_structs(n: u32) -> u32 {
    struct Reader<'a> {
        rest: &'a [u32],
        count: &'a mut u32,
    }
    impl<'a> Reader<'a> {
        fn read(&mut self) -> Option<&'a [u32]> {
            let (length, rest) = self.rest.split_first()?;
            let (item, rest) = rest.split_at_checked(*length as usize % 3)?;
            self.rest = rest;
            *self.count += 1;
            Some(item)
        }
    }
    let (all, mut count, mut sum) = (digits(n), 0, 0);
    let mut reader = Reader { rest: &all, count: &mut count };
    while let Some(item) = reader.read() {
        sum = sum * 3 + item.iter().sum::<u32>();
    }
    sum * 10 + count
}

#[shader]
fn in_arrays(n: u32) -> u32 {
    let (mut a, mut b, mut c) = (1, 2, 3);
    let targets = [&mut a, &mut b, &mut c];
    *targets[n as usize % 3] += 10;
    for target in targets {
        *target *= 2;
    }
    let mut sources = [&a, &b, &c];
    sources[n as usize % 2] = &n;
    digest(sources.map(|source| *source))
}

#[shader]
fn slices_of_different_arrays(n: u32) -> u32 {
    let (mut short, mut long) = ([1, 2, 3], digits(n));
    let part: &mut [u32] = if n % 3 == 1 { &mut short } else { &mut long[2..] };
    part[n as usize % part.len()] = 50;
    part.reverse();
    let rows: [&[u32]; 3] = [&short, &long[..4], &[]];
    digest(rows[n as usize / 3 % 3].iter().copied()) ^ digest(long)
}

#[shader]
fn to_lanes(n: u32) -> u32 {
    let (mut point, mut matrix) = (vec3(1.0, 2.0, 3.0), Mat2::IDENTITY);
    let lane = if n & 1 == 0 { &mut point[n as usize % 3] } else { &mut matrix.col_mut(n as usize / 2 % 2).y };
    *lane += 8.0;
    (matrix * point.xz()).dot(point.yx()) as u32
}

#[shader]
fn to_references(n: u32) -> u32 {
    fn advance(cursor: &mut &[u32], by: usize) {
        *cursor = &cursor[by..];
    }
    let all = digits(n);
    let (mut a, mut b) = (&all[..], &all[3..]);
    advance(if n > 999 { &mut a } else { &mut b }, n as usize % 4);
    let deep = &&&a[0];
    deep.pow(2) + **deep + b[0] * 1000 + a.len() as u32
}
