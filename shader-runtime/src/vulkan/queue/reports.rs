//! Gives each dispatch a panic slot and a print log, and reads them once it has run.
//!
//! They lie in the host's memory, so reading them takes no copy and no second wait.

use std::ffi::CString;
use std::sync::Arc;

use ash::vk;
use glam::UVec3;

use super::inbox::{Inbox, ThreadId};
use super::lineage::{Lineage, Spoiled};
use crate::twin::MessageKind;
use crate::twin::{
    CUT_LOOP_MESSAGE, CallSite, Caller, LOG_HEADER_WORDS, PANIC_HEADER_WORDS, PRINT_HEADER_WORDS, Report, STOP_REQUEST,
};
use crate::vulkan::driver::{Context, MemoryUse, RawBuffer};
use crate::{Error, Panic, Stage};

const SLOT_WORDS: u32 = 8 << 10;
/// The words of records that one log holds.
pub const LOG_WORDS: u32 = 256 << 10;

/// A report buffer: panic slots, and then perhaps a print log.
struct Sheet {
    buffer: RawBuffer,
    /// Where the slots end.
    slots_end: u32,
    has_log: bool,
    /// Word 0 is no slot.
    next_slot: u32,
    /// Stages keep to their own sheets, since no barrier lies between their writes.
    stage: Stage,
    /// Threads keep to their own logs, so that none crowds another out.
    printer: Option<ThreadId>,
}

/// A dispatch, or one stage of a draw, that may report.
struct Watch {
    shader: &'static str,
    report: &'static Report,
    sheet: usize,
    slot: u32,
    thread: ThreadId,
    /// Its number in the lineage.
    command: usize,
    is_asked_to_stop: bool,
    labels: Option<Arc<[CString]>>,
}

/// Where a call reports.
pub struct Place {
    pub buffer: vk::DescriptorBufferInfo,
    pub slot: u32,
    pub log: u32,
}

#[derive(Default)]
pub struct Reports {
    sheets: Vec<Sheet>,
    spare: Vec<Sheet>,
    watches: Vec<Watch>,
    pub lineage: Lineage,
    /// The labels that are open, if any are.
    labels: Option<Arc<[CString]>>,
}

impl Sheet {
    fn new(context: &Arc<Context>, slots_end: u32, has_log: bool, stage: Stage) -> Result<Self, Error> {
        let words = slots_end + if has_log { LOG_HEADER_WORDS + LOG_WORDS } else { 0 };
        let buffer = RawBuffer::new(context, u64::from(words) * 4, MemoryUse::Host)?;
        // SAFETY: the buffer is new, mapped and this long.
        unsafe { buffer.host().write_bytes(0, words as usize * 4) };
        let mut sheet = Self { buffer, slots_end, has_log, next_slot: 1, stage, printer: None };
        sheet.words()[0] = 1;
        if has_log {
            sheet.words()[slots_end as usize + 1] = LOG_WORDS;
        }
        Ok(sheet)
    }

    /// Only while no submitted work uses the sheet.
    fn words(&mut self) -> &mut [u32] {
        // SAFETY: the mapping is aligned, initialized and this long, and the device is not using it.
        unsafe { std::slice::from_raw_parts_mut(self.buffer.host().cast(), self.buffer.size as usize / 4) }
    }

    /// Word 0 of a slot, which the device may be writing.
    fn failures(&self, slot: u32) -> u32 {
        // SAFETY: the slot lies in the mapping, which is aligned, and any value will do.
        unsafe { self.buffer.host().cast::<u32>().add(slot as usize).read_volatile() }
    }

    /// Writes only the top byte, so as to lose no failure that the device counts meanwhile.
    fn ask_to_stop(&self, slot: u32) {
        // SAFETY: the slot lies in the mapping, and nothing refers to it while its work may run.
        unsafe { self.buffer.host().add(slot as usize * 4 + 3).write_volatile(STOP_REQUEST.to_le_bytes()[3]) };
    }

    fn has_room(&self, report: &Report) -> bool {
        self.next_slot + report.slot_words <= self.slots_end && (self.has_log || report.log.is_none())
    }
}

impl Reports {
    pub fn is_full(&self) -> bool {
        self.sheets.len() > 4
    }

    /// Gives the labels of the calls to come.
    pub fn set_labels(&mut self, labels: &[CString]) {
        self.labels = (!labels.is_empty()).then(|| labels.into());
    }

    /// Finds room for a call. Its slot is read only if it is `watched`, under the given name. The call must be the
    /// next command in the lineage.
    #[inline]
    pub fn place(
        &mut self,
        context: &Arc<Context>,
        report: &'static Report,
        stage: Stage,
        watched: Option<&'static str>,
    ) -> Result<Place, Error> {
        let thread = ThreadId::current();
        let prints = report.log.is_some();
        let suits = |sheet: &Sheet| {
            sheet.stage == stage
                && sheet.has_room(report)
                && !(prints && sheet.printer.is_some_and(|other| other != thread))
        };
        let index = match self.sheets.iter().rposition(suits) {
            Some(index) => index,
            None => {
                self.sheets.push(match self.spare.iter().position(suits) {
                    Some(index) => self.spare.swap_remove(index),
                    None => Sheet::new(context, SLOT_WORDS.max(report.slot_words + 1), prints, stage)?,
                });
                self.sheets.len() - 1
            }
        };
        let sheet = &mut self.sheets[index];
        let slot = sheet.next_slot;
        if prints {
            sheet.printer = Some(thread);
        }
        if let Some(shader) = watched {
            sheet.next_slot += report.slot_words;
            let labels = self.labels.clone();
            let command = self.lineage.next();
            let is_asked_to_stop = false;
            self.watches.push(Watch { shader, report, sheet: index, slot, thread, command, is_asked_to_stop, labels });
        }
        let buffer = vk::DescriptorBufferInfo { buffer: *sheet.buffer.handle, offset: 0, range: sheet.buffer.size };
        Ok(Place { buffer, slot, log: sheet.slots_end })
    }

    /// Adds what the failures so far have spoiled. Returns whether each command uses any of that, unless there is none.
    fn follow_failures(&self, spoiled: &mut Spoiled) -> Option<Vec<bool>> {
        let has_failed = |watch: &&Watch| self.sheets[watch.sheet].failures(watch.slot) != 0;
        let failed: Vec<_> = self.watches.iter().filter(has_failed).map(|watch| watch.command).collect();
        (!failed.is_empty() || !spoiled.is_empty()).then(|| self.lineage.spread(&failed, spoiled))
    }

    /// While the work runs: asks each call that uses what a failed one has left to stop, since it may never end.
    pub fn stop_affected(&mut self, spoiled: &mut Spoiled) {
        let Some(is_affected) = self.follow_failures(spoiled) else { return };
        for watch in &mut self.watches {
            let sheet = &self.sheets[watch.sheet];
            if is_affected.get(watch.command) == Some(&true) && sheet.failures(watch.slot) == 0 {
                sheet.ask_to_stop(watch.slot);
                watch.is_asked_to_stop = true;
            }
        }
    }

    /// Once the work is done: passes on what it said, and starts afresh.
    pub fn deliver(&mut self, inbox: &mut Inbox) {
        self.deliver_prints(inbox);
        self.follow_failures(&mut inbox.spoiled);
        for watch in self.watches.drain(..) {
            let sheet = &mut self.sheets[watch.sheet];
            let stage = sheet.stage;
            let slot = &mut sheet.words()[watch.slot as usize..][..watch.report.slot_words as usize];
            if slot[0] != 0 {
                if let Some(error) = watch.error(stage, slot) {
                    inbox.fail(watch.thread, &self.lineage.written_by(watch.command).collect::<Vec<_>>(), error);
                }
                slot.fill(0);
            }
        }
        self.lineage.clear();
        self.spare.extend(self.sheets.drain(..).map(|sheet| Sheet { next_slot: 1, printer: None, ..sheet }));
    }

    /// Text comes in the order of the calls, and within a call as the device wrote it.
    fn deliver_prints(&mut self, inbox: &mut Inbox) {
        let mut lines = Vec::new();
        let mut cuts = Vec::new();
        for (index, sheet) in self.sheets.iter_mut().enumerate() {
            let (Some(thread), start) = (sheet.printer, sheet.slots_end as usize) else { continue };
            let (header, records) = sheet.words()[start..].split_at_mut(LOG_HEADER_WORDS as usize);
            let used = header[0].min(LOG_WORDS) as usize;
            let dropped = header[2];
            (header[0], header[2]) = (0, 0);
            let mut rest = &records[..used];
            let mut call = 0;
            while let [slot, message, ..] = *rest {
                let wrote = |watch: &Watch| watch.sheet == index && watch.slot == slot;
                // Most records follow one from the same call.
                let Some(found) = (call..self.watches.len()).chain(0..call).find(|&call| wrote(&self.watches[call]))
                else {
                    break;
                };
                call = found;
                let report = self.watches[call].report;
                let Some(message) = report.messages.get(message as usize) else { break };
                let Some((values, after)) = rest[PRINT_HEADER_WORDS as usize..].split_at_checked(message.words())
                else {
                    break;
                };
                lines.push((call, thread, message.kind, crate::message::text(message, values, report.strings)));
                rest = after;
            }
            records[..used].fill(0);
            if dropped > 0 {
                cuts.push((thread, dropped));
            }
        }
        lines.sort_by_key(|(call, ..)| *call);
        for (_, thread, kind, text) in lines {
            inbox.print(thread, kind, &text);
        }
        for (thread, dropped) in cuts {
            let notice = format!("[shader output was cut: {dropped} more messages did not fit in the log of 1 MiB]\n");
            inbox.print(thread, MessageKind::PrintError, &notice);
        }
    }
}

impl Watch {
    fn error(&self, stage: Stage, slot: &[u32]) -> Option<Error> {
        let shader = self.shader;
        if self.is_asked_to_stop && slot[0] >= STOP_REQUEST {
            return (slot[0] > STOP_REQUEST).then_some(Error::Stopped { shader });
        }
        if slot[1] == CUT_LOOP_MESSAGE {
            return Some(Error::LoopCutShort { shader });
        }
        let origin = self.report.panics.get(slot[1] as usize);
        let message = origin.map(|origin| &self.report.messages[origin.message as usize]);
        let (file, line, column) = message.map_or(("<unknown>", 0, 0), |found| (found.file, found.line, found.column));
        let values = &slot[PANIC_HEADER_WORDS as usize..];
        Some(Error::Panic(Box::new(Panic {
            shader,
            stage,
            file,
            line,
            column,
            invocation: UVec3::from_slice(&slot[2..]),
            message: message.map_or_else(
                || "its report is damaged".into(),
                |found| crate::message::text(found, values, self.report.strings),
            ),
            invocations: slot[0],
            later_failures: 0,
            parameter: origin.and_then(|origin| origin.parameter),
            calls: origin.map_or_else(Vec::new, |origin| self.calls(origin.caller, values)),
            labels: self.labels.iter().flat_map(|all| all.iter()).map(|it| it.to_string_lossy().into()).collect(),
        })))
    }

    /// Follows callers back to the entry point. `words` are those after the slot's header.
    fn calls(&self, last: Caller, words: &[u32]) -> Vec<CallSite> {
        let calls = self.report.calls;
        let site = |caller| match caller {
            Caller::Host => None,
            Caller::Call(index) => calls.get(index as usize),
            Caller::InSlot(word) => calls.get(words[word as usize] as usize),
        };
        // A damaged slot could lead in a circle.
        std::iter::successors(site(last), |call| site(call.caller)).take(calls.len()).copied().collect()
    }
}
