//! Slices are cut, selected from and trimmed.

use shader_runtime::shader;

use crate::{digest, digits, note};

cases!(from_the_back, runs, named, selected, disjoint, cursors, bytes, parted, sorted_by_less);

#[shader]
fn from_the_back(n: u32) -> u32 {
    let (mut all, size, mut hash) = (digits(n), n as usize % 5 + 1, 0);
    all.rchunks_mut(size).for_each(|chunk| chunk[0] += 20);
    all.rchunks_exact_mut(size).rev().take(1).for_each(|chunk| chunk[0] += 40);
    all.rchunks_exact_mut(size).into_remainder().reverse();
    let (parts, rest) = (all.rsplit(|x| x % 4 == 1), all.rchunks_exact(size).remainder());
    for chunk in all.rchunks(size).chain(all.rchunks_exact(size).skip(1)).chain(parts).chain([rest]) {
        note(&mut hash, digest(chunk.iter().copied()));
    }
    hash
}

#[shader]
fn runs(n: u32) -> u32 {
    let mut all = digits(n);
    all[..n as usize % 9].chunk_by_mut(|a, b| a < b).for_each(|run| run[0] = run.len() as u32);
    let rising = || all.chunk_by(|a, b| a <= b).map(|run| digest(run.iter().copied()));
    digest(rising()) ^ digest(rising().rev()).rotate_left(3)
}

#[shader]
fn firsts(
    chunks: core::slice::Chunks<u32>,
    exact: core::slice::ChunksExact<u32>,
    windows: core::slice::Windows<u32>,
) -> u32 {
    digest(chunks.chain(exact).chain(windows).map(|piece| piece[0]))
}

#[shader]
fn named(n: u32) -> u32 {
    let (all, size) = (digits(n), n as usize % 4 + 1);
    firsts(all.chunks(size), all.chunks_exact(size), all.windows(size))
}

#[shader]
fn selected(n: u32) -> u32 {
    let (mut all, mut again, at) = (digits(n), digits(n), n as usize % 8);
    let (before, found, after) = all.select_nth_unstable(at);
    *found += (before.len() * 16 + after.len() * 256) as u32;
    again.select_nth_unstable_by_key(at, |x| x % 4);
    digest(all.into_iter().chain(again))
}

#[shader]
fn disjoint(n: u32) -> u32 {
    let mut all = digits(n);
    let [i, j] = [all[0] as usize % 10, all[1] as usize % 9];
    match all.get_disjoint_mut([i, j]) {
        Ok([a, b]) => (*a, *b) = (*a + *b, 50),
        Err(error) => all[0] = 60 + (error == core::slice::GetDisjointMutError::OverlappingIndices) as u32,
    }
    digest(all)
}

#[shader]
fn cursors(n: u32) -> u32 {
    let mut all = digits(n);
    let mut rest = &mut all[..n as usize % 9];
    while let [first, _, tail @ ..] = core::mem::take(&mut rest) {
        *first += 16;
        rest = tail;
    }
    let mut items = all.iter_mut();
    items.nth(n as usize % 8);
    items.into_slice().reverse();
    let mut cursor = &all[n as usize % 9..];
    let ends = [cursor.split_off_first(), cursor.split_off_last()].map(|end| end.map_or(99, |end| *end));
    digest(ends.into_iter().chain(cursor.iter().copied()))
}

#[shader]
fn bytes(n: u32) -> u32 {
    let mut text = digits(n).map(|digit| b" \tGETget \nPu\xffT  "[digit as usize]);
    let kind = match &text[..n as usize % 3] {
        b"" => 1,
        b"G" | b"e" => 2,
        b"  " | b"ET" => 3,
        _ => 4,
    };
    let tests = [text.is_ascii(), text[..1].eq_ignore_ascii_case(b"g"), matches!(&[text[0]], b"T")];
    text[..3].make_ascii_uppercase();
    text[5..].make_ascii_lowercase();
    let trimmed = [text.trim_ascii(), text.trim_ascii_start(), text.trim_ascii_end()];
    digest(trimmed.map(|text| digest(text.iter().map(|byte| *byte as u32)))) ^ digest(tests.map(u32::from)) ^ kind
}

#[shader]
fn parted(n: u32) -> u32 {
    let (mut all, is_gap) = (digits(n), |x: &u32| x % 4 == 1);
    all.split_mut(is_gap).for_each(|part| part.reverse());
    let from = core::ops::Bound::Excluded(n as usize % 4);
    all.copy_within((from, core::ops::Bound::Included(4)), 2);
    let part = &all[(from, core::ops::Bound::Unbounded)];
    digest(all.splitn(n as usize % 4, is_gap).chain(part.split_inclusive(is_gap)).map(|it| digest(it.iter().copied())))
}

#[shader]
mod contrary {
    #[derive(PartialEq, Eq, PartialOrd)]
    pub struct Key(pub u32);

    #[allow(clippy::derive_ord_xor_partial_ord, reason = "the orders disagree, to show which is used")]
    impl Ord for Key {
        fn cmp(&self, other: &Self) -> core::cmp::Ordering {
            other.0.cmp(&self.0)
        }
    }
}

#[shader]
fn sorted_by_less(n: u32) -> u32 {
    let (mut keys, mut all) = (digits(n).map(contrary::Key), digits(n));
    keys.sort();
    all.sort_by_key(|x| contrary::Key(x % 5));
    digest(keys.map(|key| key.0)) ^ digest(all).rotate_left(1)
}
