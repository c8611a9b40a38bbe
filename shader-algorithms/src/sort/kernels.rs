//! One pass of the sort.
//!
//! A workgroup first sorts its tile by the digit in its own memory, so that it then writes whole runs. That takes two
//! steps of four bits. In each, an invocation counts its own digits in two registers, and a scan over all those counts,
//! by digit and then by invocation, says where each of its runs starts. This needs nothing of subgroups.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use shader_runtime::prelude::*;

use crate::{LANES, elements, workgroup};

const WIDTH: u32 = LANES as u32;
pub const DIGITS: u32 = 256;
/// The keys of one invocation. Their counts must fit in four bits, and an odd number spreads them over memory's banks.
const ITEMS: usize = 15;
pub const TILE: u32 = WIDTH * ITEMS as u32;
/// Each invocation has this many words of counts. Word `n` has those of the nibbles `n` and `n + 8`.
const COUNT_WORDS: u32 = 8;

/// How a key's bits give its order.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Unsigned,
    Signed,
    Float,
}

/// Which byte of a key a pass sorts by, and what makes that byte's order the key's.
#[shader]
#[derive(Clone, Copy)]
pub struct Digit {
    word: u32,
    shift: u32,
    /// The bits to flip if the key's sign is clear, and if it is set.
    flips: [u32; 2],
}

impl Digit {
    pub fn of(encoding: Encoding, key_words: u32, byte: u32) -> Self {
        let sign = if encoding != Encoding::Unsigned && byte == 4 * key_words - 1 { 0x80 } else { 0 };
        let flips = [sign, if encoding == Encoding::Float { 0xFF } else { sign }];
        Self { word: byte / 4, shift: byte % 4 * 8, flips }
    }

    pub fn at(self, keys: &[u32], key_words: u32, index: u32) -> u32 {
        let top = keys[(index * key_words + key_words - 1) as usize];
        let word = if key_words == 1 { top } else { keys[(index * key_words + self.word) as usize] };
        (word >> (self.shift & 31) ^ if top >> 31 == 0 { self.flips[0] } else { self.flips[1] }) & 0xFF
    }
}

/// The index of a tile's first key, and the number of its keys.
fn tile_of(group: UVec3, keys: &[u32], key_words: u32) -> (u32, u32) {
    let first = group.x * TILE;
    (first, TILE.min(keys.len() as u32 / key_words - first))
}

/// `counts` has all the tiles' counts of digit 0, then all those of digit 1, and so on.
#[shader(compute, workgroup_size(LANES))]
pub fn count_digits(
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(num_workgroups)] tiles: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] local: &[AtomicU32; DIGITS as usize],
    #[spec] key_words: u32,
    digit: Digit,
    keys: &[u32],
    counts: &mut [u32],
) {
    let (first, len) = tile_of(group, keys, key_words);
    for item in 0..ITEMS as u32 {
        let index = item * WIDTH + lane;
        if index < len {
            local[digit.at(keys, key_words, first + index) as usize].fetch_add(1, Relaxed);
        }
    }
    workgroup_barrier();
    for digit in [lane, lane + WIDTH] {
        counts[(digit * tiles.x + group.x) as usize] = local[digit as usize].load(Relaxed);
    }
}

/// A workgroup's memory.
pub struct Tile {
    /// For each key, its digit above its index in the tile.
    entries: [u32; TILE as usize],
    counts: [u32; (WIDTH * COUNT_WORDS / 32 * 33) as usize],
    totals: [u32; LANES],
    /// What to add to the position of an entry with each digit, to get its place in the whole.
    bases: [u32; DIGITS as usize],
}

const DIGIT_SHIFT: u32 = 16;

/// A word is left out after every 32, so that runs of 8 start in different banks.
fn padded(index: u32) -> usize {
    (index + index / 32) as usize
}

impl Tile {
    /// Sorts the entries by the four bits from `shift` on.
    fn sort_by_nibble(&mut self, lane: u32, shift: u32) {
        let mut own = [0; ITEMS];
        // Four bits for each nibble count how often it has come so far.
        let (mut low, mut high) = (0u32, 0u32);
        for (item, own) in own.iter_mut().enumerate() {
            let entry = self.entries[lane as usize * ITEMS + item];
            let (is_high, place) = (entry >> shift & 8 != 0, (entry >> shift & 7) * 4);
            *own = entry | (if is_high { high } else { low }) >> place << 28;
            high = high.wrapping_add(u32::from(is_high) << place);
            low = low.wrapping_add(u32::from(!is_high) << place);
        }
        for word in 0..COUNT_WORDS {
            self.counts[padded(word * WIDTH + lane)] = low >> (4 * word) & 15 | (high >> (4 * word) & 15) << 16;
        }
        workgroup_barrier();
        self.scan_counts(lane);
        for entry in own {
            let starts = self.counts[padded((entry >> shift & 7) * WIDTH + lane)];
            let start = starts >> ((entry >> shift & 8) * 2) & 0xFFFF;
            self.entries[(start + (entry >> 28)) as usize] = entry & 0x0FFF_FFFF;
        }
        workgroup_barrier();
    }

    /// Both halves of the words are scanned at once. The upper ones then go on from where the lower ones end.
    fn scan_counts(&mut self, lane: u32) {
        let first = padded(lane * COUNT_WORDS);
        let own: [u32; COUNT_WORDS as usize] = core::array::from_fn(|word| self.counts[first + word]);
        let total = own.into_iter().fold(0, u32::wrapping_add);
        let (before, all) = workgroup::exclusive_scan(&mut self.totals, lane, total, 0, u32::wrapping_add);
        let mut running = before.wrapping_add(all << 16);
        for (word, counts) in own.into_iter().enumerate() {
            self.counts[first + word] = running;
            running = running.wrapping_add(counts);
        }
        workgroup_barrier();
    }
}

/// `places` has the scanned counts. A key is `key_words` words, and a value `value_units` units.
///
/// # Safety
///
/// The grid must have a workgroup for each tile, `places` an element for each digit of each tile, and both buffers of a
/// pair the same length, with room for a value for each key.
#[shader(
    compute,
    workgroup_size(LANES),
    instances(u32, u8),
    unsafe(bounds = "unchecked", workgroup_memory = "uninitialized")
)]
pub fn move_by_digit<U: Copy>(
    #[builtin(workgroup_id)] group: UVec3,
    #[builtin(num_workgroups)] tiles: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[workgroup] tile: &mut Tile,
    #[spec] key_words: u32,
    #[spec] value_units: u32,
    digit: Digit,
    places: &[u32],
    (keys, moved_keys): (&[u32], &mut [u32]),
    (values, moved_values): (Option<&[U]>, Option<&mut [U]>),
) {
    let (first, len) = tile_of(group, keys, key_words);
    for item in 0..ITEMS as u32 {
        let index = item * WIDTH + lane;
        // What fills the last tile stays at its end.
        let digit = if index < len { digit.at(keys, key_words, first + index) } else { DIGITS - 1 };
        tile.entries[index as usize] = digit << DIGIT_SHIFT | index;
    }
    workgroup_barrier();
    tile.sort_by_nibble(lane, DIGIT_SHIFT);
    tile.sort_by_nibble(lane, DIGIT_SHIFT + 4);

    let mut own = [0; ITEMS];
    for (item, own) in own.iter_mut().enumerate() {
        let position = item as u32 * WIDTH + lane;
        *own = tile.entries[position as usize];
        let digit = *own >> DIGIT_SHIFT;
        if position == 0 || tile.entries[position as usize - 1] >> DIGIT_SHIFT != digit {
            tile.bases[digit as usize] = places[(digit * tiles.x + group.x) as usize].wrapping_sub(position);
        }
    }
    workgroup_barrier();

    let (values, moved_values) = (values.unwrap_or_default(), moved_values.unwrap_or_default());
    for (item, entry) in own.into_iter().enumerate() {
        let position = item as u32 * WIDTH + lane;
        let (source, target) =
            (first + (entry & 0xFFFF), tile.bases[(entry >> DIGIT_SHIFT) as usize].wrapping_add(position));
        // The places are wrong if an earlier panic has stopped the scan.
        if position < len && target < keys.len() as u32 / key_words {
            elements::copy(key_words, (keys, source), (moved_keys, target));
            elements::copy(value_units, (values, source), (moved_values, target));
        }
    }
}
