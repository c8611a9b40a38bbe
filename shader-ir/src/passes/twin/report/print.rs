//! Appends a record to the print log.

use shader_abi::report::LOG_HEADER_WORDS;

use super::{Reporter, record};
use crate::*;

impl Reporter<'_> {
    pub(super) fn print(self, writer: &mut Writer, message: u32, values: &[Value]) {
        let alive = self.note.map_or(Value::TRUE, |note| writer.get(note.alive));
        writer.when(alive, |writer| {
            let log = self.twin.word(writer, self.buffer.plan.log.expect("a module that prints has a log"));
            let words = [vec![self.slot(writer)], record(writer, message, values)].concat();
            let len = Value::u32(words.len() as u32);
            let [cursor, capacity, dropped] = [0, 1, 2].map(|word| writer.offset(log, word));
            let capacity = self.buffer.load(writer, capacity);

            // A cursor that is past the end stays put, so that it can't wrap.
            let used = self.buffer.atomic(writer, Atomic::Load, cursor, &[]);
            let is_full = writer.test(Op::Less, capacity, used);
            let taken = writer.select(is_full, Value::u32(0), len);
            let start = self.buffer.atomic(writer, Atomic::Add, cursor, &[taken]);

            let end = writer.arith(Arith::Add, start, len);
            let is_cut = writer.test(Op::Less, capacity, end);
            let fits = writer.not(is_cut);
            writer.when(fits, |writer| {
                let at = writer.arith(Arith::Add, log, start);
                self.buffer.store(writer, at, LOG_HEADER_WORDS, &words);
            });
            writer.when(is_cut, |writer| _ = self.buffer.atomic(writer, Atomic::Add, dropped, &[Value::u32(1)]));
        });
    }
}
