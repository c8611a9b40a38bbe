//! Makes a module's words at compile time, and puts the constants that rustc evaluates into them.

/// The words of a module that is written as little-endian bytes.
pub const fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    assert!(bytes.len() == size_of::<[u32; N]>());
    // SAFETY: the bytes fill the array exactly, any bits are a `u32`, and the read needs no alignment.
    let mut words = unsafe { bytes.as_ptr().cast::<[u32; N]>().read_unaligned() };
    let mut index = 0;
    while cfg!(target_endian = "big") && index < N {
        words[index] = words[index].swap_bytes();
        index += 1;
    }
    words
}

/// Publishes a `#[shader] const`, to code that can't name it.
pub trait Constant<Here> {
    /// Its first byte.
    const START: *const u8;
}

/// A run of `OpConstant`s that take the numbers of one constant.
pub struct Splice {
    /// The first number.
    pub from: *const u8,
    /// The word that holds the first instruction's value.
    pub to: usize,
    /// How many numbers there are.
    pub count: usize,
    /// The size of each.
    pub bytes: usize,
    /// Whether a narrow one is sign-extended.
    pub signed: bool,
}

/// The module with its constants filled in.
///
/// # Safety
///
/// Each `from` must point at `count` initialized numbers of `bytes` bytes, which is 1, 2, 4 or 8.
pub const unsafe fn spliced<const N: usize>(mut words: [u32; N], mut splices: &[Splice]) -> [u32; N] {
    while let [splice, rest @ ..] = splices {
        let mut index = 0;
        while index < splice.count {
            // SAFETY: the caller vouches for `count` numbers of this size, and no read needs alignment.
            let number = unsafe {
                let at = splice.from.add(index * splice.bytes);
                match splice.bytes {
                    1 => at.read() as u64,
                    2 => at.cast::<u16>().read_unaligned() as u64,
                    4 => at.cast::<u32>().read_unaligned() as u64,
                    _ => at.cast::<u64>().read_unaligned(),
                }
            };
            // An instruction has its opcode, its type and its id, and then one word of value or two.
            let to = splice.to + index * (3 + splice.bytes.div_ceil(4));
            let unused = 64 - 8 * splice.bytes;
            words[to] = if splice.signed { ((number << unused) as i64 >> unused) as u32 } else { number as u32 };
            if splice.bytes == 8 {
                words[to + 1] = (number >> 32) as u32;
            }
            index += 1;
        }
        splices = rest;
    }
    words
}
