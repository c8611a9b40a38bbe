//! Holds what shaders said until the right thread waits.

use std::sync::atomic::{AtomicU64, Ordering};

use super::ResourceId;
use crate::Error;
use crate::message::MessageKind;

/// The text that waits for one thread.
const MAX_TEXT_BYTES: usize = 16 << 20;
/// The errors that wait for one thread. Later ones are only counted.
const MAX_FAILURES: usize = 64;

/// Cheaper to get than std's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ThreadId(u64);

impl ThreadId {
    #[inline]
    pub fn current() -> Self {
        static THREADS: AtomicU64 = AtomicU64::new(0);
        thread_local!(static ID: ThreadId = ThreadId(THREADS.fetch_add(1, Ordering::Relaxed)));
        ID.with(|id| *id)
    }
}

struct Failure {
    thread: ThreadId,
    written: Vec<ResourceId>,
    error: Error,
    repeats: u64,
}

struct Output {
    thread: ThreadId,
    text: Vec<(MessageKind, String)>,
    bytes: usize,
    dropped: u64,
}

#[derive(Default)]
pub struct Inbox {
    failures: Vec<Failure>,
    outputs: Vec<Output>,
}

/// What has been taken from an [`Inbox`], to be opened outside the device's lock.
#[must_use]
pub struct Mail(Inbox);

impl Inbox {
    pub fn fail(&mut self, thread: ThreadId, written: &[ResourceId], error: Error) {
        let own = self.failures.iter_mut().filter(|failure| failure.thread == thread);
        let Some(earlier) =
            own.enumerate().find(|(count, failure)| failure.written == written || count + 1 == MAX_FAILURES)
        else {
            return self.failures.push(Failure { thread, written: written.to_vec(), error, repeats: 0 });
        };
        let (_, earlier) = earlier;
        earlier.repeats += 1;
        for id in written {
            if !earlier.written.contains(id) {
                earlier.written.push(*id);
            }
        }
    }

    /// Makes the failures that wrote one resource fail a read of another, too.
    pub fn inherit(&mut self, from: ResourceId, to: ResourceId) {
        for failure in &mut self.failures {
            if failure.written.contains(&from) && !failure.written.contains(&to) {
                failure.written.push(to);
            }
        }
    }

    /// Stops watching for reads of a resource that is gone.
    pub fn forget(&mut self, gone: impl Fn(ResourceId) -> bool) {
        self.failures.iter_mut().for_each(|failure| failure.written.retain(|&id| !gone(id)));
    }

    pub fn print(&mut self, thread: ThreadId, kind: MessageKind, text: &str) {
        let index = self.outputs.iter().position(|output| output.thread == thread).unwrap_or_else(|| {
            self.outputs.push(Output { thread, text: Vec::new(), bytes: 0, dropped: 0 });
            self.outputs.len() - 1
        });
        let output = &mut self.outputs[index];
        if output.bytes >= MAX_TEXT_BYTES {
            output.dropped += 1;
            return;
        }
        output.bytes += text.len();
        match output.text.last_mut() {
            Some((last, run)) if *last == kind => run.push_str(text),
            _ => output.text.push((kind, text.into())),
        }
    }

    /// What is due to this thread, when it waits or reads a resource.
    pub fn take(&mut self, read: Option<ResourceId>) -> Mail {
        let thread = ThreadId::current();
        let due =
            |failure: &mut Failure| failure.thread == thread || read.is_some_and(|id| failure.written.contains(&id));
        Mail(Self {
            failures: self.failures.extract_if(.., due).collect(),
            outputs: self.outputs.extract_if(.., |output| output.thread == thread).collect(),
        })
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
        for Failure { error, .. } in self.0.failures {
            if log::log_enabled!(log::Level::Error) {
                log::error!("nobody waited for this error: {error}");
            } else {
                eprintln!("nobody waited for this error: {error}");
            }
        }
    }
}
