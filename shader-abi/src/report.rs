//! The protocol by which a twin reports its panics and its prints.

use crate::Message;

/// The message number in a panic slot which says that the driver cut a loop short.
pub const CUT_LOOP_MESSAGE: u32 = u32::MAX;

/// The bit in a panic slot's word 0 by which the host asks a running dispatch to stop.
pub const STOP_REQUEST: u32 = 1 << 31;

/// The words of a panic slot that come before the message's values.
pub const PANIC_HEADER_WORDS: u32 = 5;

/// The words of a print record that come before the message's values.
pub const PRINT_HEADER_WORDS: u32 = 2;

/// The words of a print log that come before its records.
pub const LOG_HEADER_WORDS: u32 = 3;

/// How a twin reports, through one storage buffer of `u32`s that many dispatches can share. Its word 0 is 1.
///
/// Each dispatch gets a zeroed *panic slot* in it. An invocation that panics adds 1 to the slot's word 0, before any
/// other can notice. The first to do so then writes its index in `panics` (or [`CUT_LOOP_MESSAGE`]), three words that
/// name the invocation, the message's values, and the words of [`Caller::InSlot`]. The three are
/// `global_invocation_id`, or `[vertex_index, instance_index, 0]`, or the pixel and 0.
///
/// A loop that may have no end reads word 0 now and then, and its invocation stops unless that is zero. If the word is
/// exactly [`STOP_REQUEST`], the invocation adds 1 to it too. So a dispatch that leaves just that has run to its end.
///
/// A *print log* is a zeroed cursor word, a word with the log's capacity in words, a zeroed word that counts the
/// records that didn't fit, and then the records. An invocation adds its record's length to the cursor, unless that
/// is already past the capacity. If the record fits, it writes there the index of its dispatch's panic slot (never
/// 0), its index in `messages`, and the values. If not, it adds 1 to the count.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Report {
    /// The buffer's binding.
    pub binding: u32,
    /// Where in the block a `u32` goes with the word index of the panic slot.
    pub slot: u32,
    /// The slot's length, header included.
    pub slot_words: u32,
    /// For a shader that prints: where in the block a `u32` goes with the word index of the print log.
    pub log: Option<u32>,
    /// Whether its loops may run for long. With [`Quirk::CutsLoops`](crate::Quirk::CutsLoops), even a quiet twin then
    /// uses its slot.
    pub loops: bool,
    /// Everything that it can say.
    pub messages: &'static [Message],
    /// Each way in which it can panic.
    pub panics: &'static [Origin],
    /// The calls that lead to those.
    pub calls: &'static [CallSite],
    /// The string literals that values of type `&str` index.
    pub strings: &'static [&'static str],
}

/// A panic's message, and how the shader came to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    /// An index in [`Report::messages`].
    pub message: u32,
    /// The entry point's parameter that a failed index or range is into.
    pub parameter: Option<&'static str>,
    /// Who called the function that panicked.
    pub caller: Caller,
}

/// A call of one of the user's functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallSite {
    /// The function's name.
    pub callee: &'static str,
    /// The file that the call is in.
    pub file: &'static str,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
    /// Who called the function that this call is in.
    pub caller: Caller,
}

/// Who called a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Caller {
    /// The function is the entry point.
    Host,
    /// An index in [`Report::calls`].
    Call(u32),
    /// That index is in the panic slot, so many words after its header.
    InSlot(u32),
}
