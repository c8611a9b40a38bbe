//! The accesses that each number of a memory remembers: its last write, and two of the reads since.
//!
//! The two are as far apart as any. So if barriers put both before a write, they put all of the others before it too.

use super::{Accessor, Stamp};

/// Stamps are allocated in pages of so many numbers, when one is first needed.
const PAGE: usize = 1024;

/// The least that a stamp keeps of its workgroup's clock.
const TIME_BITS: u32 = 20;

/// How a dispatch's stamps are packed, in six to eight bytes. All zeros stand for none.
#[derive(Clone, Copy)]
pub struct Packing {
    bytes: usize,
    access_bits: u32,
    invocation_bits: u32,
}

impl Packing {
    /// `None` if they don't fit.
    pub fn new(invocations: u64, accesses: usize) -> Option<Self> {
        let access_bits = usize::BITS - accesses.leading_zeros();
        let invocation_bits = u64::BITS - invocations.saturating_sub(1).leading_zeros();
        let bytes = (access_bits + invocation_bits + TIME_BITS).div_ceil(8).max(6) as usize;
        (bytes <= 8).then_some(Self { bytes, access_bits, invocation_bits })
    }

    /// The first time that doesn't fit.
    pub fn end_of_time(self) -> u64 {
        1 << (8 * self.bytes as u32 - self.access_bits - self.invocation_bits)
    }

    #[inline]
    fn pack(self, Stamp { invocation, time, access }: Stamp) -> u64 {
        (time << self.invocation_bits | invocation) << self.access_bits | (u64::from(access) + 1)
    }

    #[inline]
    fn unpack(self, bits: u64) -> Option<Stamp> {
        let access = (bits & ((1 << self.access_bits) - 1)).checked_sub(1)? as u32;
        let rest = bits >> self.access_bits;
        Some(Stamp { invocation: rest & ((1 << self.invocation_bits) - 1), time: rest >> self.invocation_bits, access })
    }
}

/// One stamp for each number.
struct Stamps {
    packing: Packing,
    pages: Vec<Box<[u8]>>,
    /// The numbers in a page.
    page_len: usize,
}

impl Stamps {
    #[inline]
    fn mask(&self) -> u64 {
        u64::MAX >> (64 - 8 * self.packing.bytes)
    }

    #[inline]
    fn get(&self, number: usize) -> Option<Stamp> {
        let bytes = self.pages[number / PAGE].get(number % PAGE * self.packing.bytes..)?.first_chunk()?;
        self.packing.unpack(u64::from_le_bytes(*bytes) & self.mask())
    }

    #[inline]
    fn set(&mut self, number: usize, stamp: Option<Stamp>) {
        let (mask, packing) = (self.mask(), self.packing);
        let page = &mut self.pages[number / PAGE];
        if page.is_empty() {
            *page = vec![0; self.page_len * packing.bytes + 2].into();
        }
        let bytes = page[number % PAGE * packing.bytes..].first_chunk_mut().expect("a page has bytes to spare");
        *bytes = (u64::from_le_bytes(*bytes) & !mask | stamp.map_or(0, |it| packing.pack(it))).to_le_bytes();
    }
}

pub struct Shadow {
    write: Stamps,
    reads: [Stamps; 2],
}

/// An earlier access that races with the one at hand.
pub struct Conflict {
    pub stamp: Stamp,
    pub is_write: bool,
}

impl Shadow {
    pub fn new(numbers: usize, packing: Packing) -> Self {
        let stamps =
            || Stamps { packing, pages: vec![Box::default(); numbers.div_ceil(PAGE)], page_len: numbers.min(PAGE) };
        Self { write: stamps(), reads: [stamps(), stamps()] }
    }

    #[inline]
    fn check_last_write(&self, number: usize, accessor: &mut Accessor) -> Result<(), Conflict> {
        match self.write.get(number) {
            Some(stamp) if !accessor.follows(stamp) => Err(Conflict { stamp, is_write: true }),
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn read(&mut self, number: usize, accessor: &mut Accessor) -> Result<(), Conflict> {
        self.check_last_write(number, accessor)?;
        // A read that happens before this one is not needed: what races with that races with this.
        let needed = |stamps: &Stamps| stamps.get(number).filter(|read| !accessor.plainly_follows(*read));
        let Some(first) = needed(&self.reads[0]) else {
            self.reads[0].set(number, Some(accessor.stamp));
            return Ok(());
        };
        let distance = |other: Stamp| accessor.distance(first.invocation, other.invocation);
        if needed(&self.reads[1]).is_none_or(|second| distance(accessor.stamp) >= distance(second)) {
            self.reads[1].set(number, Some(accessor.stamp));
        }
        Ok(())
    }

    #[inline]
    pub fn write(&mut self, number: usize, accessor: &mut Accessor) -> Result<(), Conflict> {
        self.check_last_write(number, accessor)?;
        for reads in &mut self.reads {
            match reads.get(number) {
                Some(stamp) if !accessor.follows(stamp) => return Err(Conflict { stamp, is_write: false }),
                Some(_) => reads.set(number, None),
                None => {}
            }
        }
        self.write.set(number, Some(accessor.stamp));
        Ok(())
    }
}
