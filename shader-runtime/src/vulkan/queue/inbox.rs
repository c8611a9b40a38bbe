//! Holds what shaders said until the right thread waits.
//!
//! Nobody may ever wait, so what is kept is bounded by the threads and the resources that are alive. The threads that
//! have exited count as one, whose text and errors are left for a read or for the device's end.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::ResourceId;
use super::lineage::Spoiled;
use crate::Error;
use crate::twin::MessageKind;
use crate::vulkan::lock;

/// The text that waits for one thread.
const MAX_TEXT_BYTES: usize = 16 << 20;
/// The errors that wait for one thread. A later one is only counted, unless a read of what it wrote needs it.
const MAX_FAILURES: usize = 64;

/// Cheaper to get than std's, and it tells whether its thread has exited.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThreadId(u64);

static RUNNING_THREADS: Mutex<BTreeSet<ThreadId>> = Mutex::new(BTreeSet::new());

/// Keeps a thread among those that run, until its locals are dropped.
struct Running(ThreadId);

impl Drop for Running {
    fn drop(&mut self) {
        lock(&RUNNING_THREADS).remove(&self.0);
    }
}

impl ThreadId {
    /// Stands for all the threads that have exited.
    const EXITED: Self = Self(0);

    #[inline]
    pub fn current() -> Self {
        // This has no destructor, so those of other locals can still use a device.
        thread_local!(static ID: ThreadId = ThreadId::register());
        ID.with(|id| *id)
    }

    fn register() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        thread_local!(static RUNNING: Running = Running(ThreadId(NEXT.fetch_add(1, Ordering::Relaxed))));
        let id = RUNNING.with(|running| running.0);
        lock(&RUNNING_THREADS).insert(id);
        id
    }

    fn is_running(self) -> bool {
        lock(&RUNNING_THREADS).contains(&self)
    }

    /// Whose share of the inbox it uses.
    fn account(self) -> Self {
        if self.is_running() { self } else { Self::EXITED }
    }

    /// Whether the current thread is due the text that was kept for this one. A thread that waits in a local's
    /// destructor may already count as exited, and then takes all that was left by those that do.
    fn is_current(self) -> bool {
        let current = Self::current();
        self == current || self == Self::EXITED && !current.is_running()
    }
}

struct Failure {
    thread: ThreadId,
    written: Vec<ResourceId>,
    error: Error,
    /// The later failures that it stands for.
    repeats: u64,
}

struct Output {
    thread: ThreadId,
    text: Vec<(MessageKind, String)>,
    bytes: usize,
    dropped: u64,
}

impl Output {
    fn push(&mut self, kind: MessageKind, text: &str) {
        if self.bytes >= MAX_TEXT_BYTES {
            self.dropped += 1;
            return;
        }
        self.bytes += text.len();
        match self.text.last_mut() {
            Some((last, run)) if *last == kind => run.push_str(text),
            _ => {
                self.bytes += size_of::<(MessageKind, String)>();
                self.text.push((kind, text.into()));
            }
        }
    }
}

#[derive(Default)]
pub struct Inbox {
    failures: Vec<Failure>,
    outputs: Vec<Output>,
    /// By those failures.
    pub spoiled: Spoiled,
}

/// What has been taken from an [`Inbox`], to be opened outside the device's lock.
#[must_use]
pub struct Mail(Inbox);

impl Inbox {
    pub fn fail(&mut self, thread: ThreadId, written: &[ResourceId], error: Error) {
        match self.failures.iter_mut().rfind(|failure| failure.thread == thread && failure.written == written) {
            Some(earlier) => earlier.repeats += 1,
            None => self.failures.push(Failure { thread, written: written.to_vec(), error, repeats: 0 }),
        }
    }

    /// Makes the failures that wrote one resource fail a read of another, too.
    pub fn inherit(&mut self, from: ResourceId, to: ResourceId) {
        self.spoiled.extend(self.spoiled.contains(&from).then_some(to));
        for failure in &mut self.failures {
            if failure.written.contains(&from) && !failure.written.contains(&to) {
                failure.written.push(to);
            }
        }
    }

    /// Brings what is kept back within its bounds, after a batch has added to it.
    pub fn trim(&mut self, is_alive: impl Fn(ResourceId) -> bool) {
        self.spoiled.retain(|id| is_alive(*id));
        self.trim_failures(is_alive);
        let has_exited = |output: &mut Output| output.thread.account() != output.thread;
        for left in self.outputs.extract_if(.., has_exited).collect::<Vec<_>>() {
            let shared = self.output(ThreadId::EXITED);
            left.text.iter().for_each(|(kind, text)| shared.push(*kind, text));
            shared.dropped += left.dropped;
        }
    }

    fn trim_failures(&mut self, is_alive: impl Fn(ResourceId) -> bool) {
        // Indices of the failures that are kept: each account's, and its first to have written each resource.
        let mut kept = HashMap::<ThreadId, Vec<usize>>::new();
        let mut writers = HashMap::<(ThreadId, ResourceId), usize>::new();
        for mut failure in std::mem::take(&mut self.failures) {
            let account = failure.thread.account();
            failure.written.retain(|&id| is_alive(id));
            let own = kept.entry(account).or_default();
            if own.len() >= MAX_FAILURES && failure.written.iter().all(|&id| writers.contains_key(&(account, id))) {
                let earlier = failure.written.first().map_or(own[MAX_FAILURES - 1], |&id| writers[&(account, id)]);
                self.failures[earlier].repeats += failure.repeats + 1;
                continue;
            }
            own.push(self.failures.len());
            for &id in &failure.written {
                writers.entry((account, id)).or_insert(self.failures.len());
            }
            self.failures.push(failure);
        }
    }

    fn output(&mut self, thread: ThreadId) -> &mut Output {
        let index = self.outputs.iter().position(|output| output.thread == thread).unwrap_or_else(|| {
            self.outputs.push(Output { thread, text: Vec::new(), bytes: 0, dropped: 0 });
            self.outputs.len() - 1
        });
        &mut self.outputs[index]
    }

    pub fn print(&mut self, thread: ThreadId, kind: MessageKind, text: &str) {
        self.output(thread).push(kind, text);
    }

    /// What is due to this thread, when it waits or reads a resource.
    pub fn take(&mut self, read: Option<ResourceId>) -> Mail {
        let thread = ThreadId::current();
        self.take_if(|failure| failure.thread == thread || read.is_some_and(|id| failure.written.contains(&id)))
    }

    /// The same for a snapshot, which no failure concerns but those that it has inherited.
    pub fn take_about(&mut self, snapshot: ResourceId) -> Mail {
        self.take_if(|failure| failure.written.contains(&snapshot))
    }

    fn take_if(&mut self, due: impl Fn(&mut Failure) -> bool) -> Mail {
        let failures: Vec<_> = self.failures.extract_if(.., due).collect();
        if !failures.is_empty() || self.failures.is_empty() {
            self.spoiled = self.failures.iter().flat_map(|failure| &failure.written).copied().collect();
        }
        let outputs = self.outputs.extract_if(.., |output| output.thread.is_current()).collect();
        Mail(Self { failures, outputs, spoiled: Spoiled::new() })
    }

    pub fn take_all(&mut self) -> Mail {
        Mail(std::mem::take(self))
    }
}

impl Mail {
    fn print(&self) {
        for output in &self.0.outputs {
            for (kind, text) in &output.text {
                // These macros, unlike `io::stdout`, are captured by `cargo test`.
                if *kind == MessageKind::Print { print!("{text}") } else { eprint!("{text}") }
            }
            if output.dropped > 0 {
                eprintln!("[shader output was cut: {} more messages came after 16 MiB with no wait]", output.dropped);
            }
        }
    }

    /// Prints the text, and returns the first error. Any others are counted in it, and logged.
    pub fn open(self) -> Result<(), Error> {
        self.print();
        let mut failures = self.0.failures.into_iter();
        let Some(Failure { mut error, mut repeats, .. }) = failures.next() else { return Ok(()) };
        for later in failures {
            log::error!("{}", later.error);
            repeats += later.repeats + 1;
        }
        if let Error::Panic(panic) = &mut error {
            panic.later_failures = repeats;
        }
        Err(error)
    }

    /// Prints the text, and logs the errors that nobody waited for. With no logger they go to standard error.
    pub fn abandon(self) {
        self.print();
        for Failure { mut error, repeats, .. } in self.0.failures {
            if let Error::Panic(panic) = &mut error {
                panic.later_failures = repeats;
            }
            if log::log_enabled!(log::Level::Error) {
                log::error!("nobody waited for this error: {error}");
            } else {
                eprintln!("nobody waited for this error: {error}");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exited_threads_share_one_allowance_of_text() {
        let mut inbox = Inbox::default();
        let mebibyte = "x".repeat(1 << 20);
        inbox.print(ThreadId::current(), MessageKind::Print, "mine");
        for _ in 0..40 {
            let exited = std::thread::spawn(ThreadId::current).join().unwrap();
            inbox.print(exited, MessageKind::Print, &mebibyte);
            inbox.trim(|_| true);
        }
        let Mail(own) = inbox.take(None);
        assert!(matches!(&own.outputs[..], [only] if only.text[0].1 == "mine"));
        assert!(matches!(&inbox.outputs[..], [shared] if shared.text[0].1.len() == 16 << 20 && shared.dropped == 24));
    }
}
