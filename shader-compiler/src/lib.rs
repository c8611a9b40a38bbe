//! Compiles the `#[shader]` items of a crate to SPIR-V. This crate serves `shader-macro`, and its API is not stable.
//!
//! `build`, `source`, `expand` and `map` find the crate's items and those of its dependencies. The stages are then
//! `parse`, `resolve`, `infer`, `check`, `lower`, `specialize` and `emit`, and `entry` drives the last three for an entry
//! point. `docs/architecture.md` in the repository says why they are as they are.

#[cfg(feature = "verify")]
mod audit;
mod build;
mod cache;
mod check;
mod diagnostic;
mod driver;
mod emit;
mod entry;
mod expand;
mod footprint;
mod infer;
pub mod input;
mod json;
mod lang;
mod lower;
mod map;
mod output;
mod parse;
#[cfg(feature = "reload")]
pub mod reload;
mod report;
mod resolve;
mod source;
mod specialize;
mod stamps;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, mpsc};

use build::Profile;
use build::rustc::Invocation;
pub use diagnostic::{Blame, Diagnostic, Position};
use driver::Driver;
use map::Map;
pub use output::*;

/// Address space, of which only the part that is used takes memory. The stated limits on nesting fit in it.
const STACK_BYTES: usize = if usize::BITS > 32 { 1 << 30 } else { 1 << 27 };

type Task = Box<dyn FnOnce(&mut Driver) + Send>;

/// The compiler for one crate. It keeps all that it has read, on a thread of its own, which it needs for the stack.
pub struct Compiler {
    tasks: mpsc::Sender<Task>,
}

/// A `#[shader]` item that the compiler has found in its crate.
#[derive(Clone, Debug)]
pub struct MarkedId {
    /// What [`Compiler::finish`] takes.
    pub index: usize,
    /// Whether it is in a trait or an `impl`.
    pub is_member: bool,
    /// For each instance of an entry point whose tokens may not show them, if they can be known yet.
    pub kinds: Vec<ParamKinds>,
}

/// A failure of the compiler itself.
pub type Failure = String;

/// A hash that is the same in every process of one build of this compiler.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Compiler {
    /// The compiler for the crate that this process is reading. There is none in an editor.
    pub fn for_this_process() -> Result<Option<Self>, Failure> {
        let rustc = Invocation::current();
        rustc.has_input().then(|| Self::start(move || Map::new(rustc))).transpose()
    }

    /// Whether this process needs shaders compiled. rustdoc needs only their companions' signatures.
    pub fn is_building() -> bool {
        Invocation::is_building()
    }

    /// Whether this process is rustdoc.
    pub fn is_documenting() -> bool {
        static IS_RUSTDOC: LazyLock<bool> = LazyLock::new(Invocation::is_rustdoc);
        *IS_RUSTDOC
    }

    /// Whether rustc has an error of its own for the crate. To find out, it is run once more, and compiles no shader.
    pub fn rustc_objects() -> bool {
        static OBJECTS: LazyLock<bool> = LazyLock::new(|| Invocation::current().finds_errors());
        *OBJECTS
    }

    /// Compiles each marked item at the top of a crate that has only this text. `options` are rustc's.
    pub fn compile_text(text: &str, options: &[&str]) -> Result<Vec<Compiled>, Failure> {
        let arguments = ["--edition=2024", "lib.rs"].iter().chain(options).map(|it| it.to_string());
        let text = text.to_owned();
        let rustc = Invocation::parse(arguments);
        Self::start(move || Map::new(rustc))?.run(move |driver| {
            driver.map().replace_root("lib.rs".as_ref(), &text);
            driver.register_root().into_iter().map(|id| driver.finish(id.index)).collect()
        })
    }

    fn start(map: impl FnOnce() -> Map + Send + 'static) -> Result<Self, Failure> {
        let (tasks, queue) = mpsc::channel::<Task>();
        let serve = move || {
            resolve::library::prepare();
            // Making the map uses syn, which works here only while `run` waits.
            let Ok(first) = queue.recv() else { return };
            let mut driver = Driver::new(map());
            for task in std::iter::once(first).chain(queue) {
                // A task that panics sends no answer, which is how its caller learns of it.
                _ = catch_unwind(AssertUnwindSafe(|| task(&mut driver)));
            }
        };
        let started = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(serve);
        started.map(|_| Self { tasks }).map_err(|error| format!("the shader compiler can't start a thread: {error}"))
    }

    fn run<T: Send + 'static>(&self, task: impl FnOnce(&mut Driver) -> T + Send + 'static) -> Result<T, Failure> {
        let (sender, answer) = mpsc::channel();
        // rustc's tokens belong to this thread. While it waits, syn is given proc-macro2's own.
        proc_macro2::fallback::force();
        _ = self.tasks.send(Box::new(move |driver| _ = sender.send(task(driver))));
        let answer = answer.recv();
        proc_macro2::fallback::unforce();
        answer.map_err(|_| "internal error in the shader compiler; please report it".into())
    }

    /// The path by which the crate can name `shader_runtime`.
    pub fn runtime_path(&self) -> Result<String, Failure> {
        self.run(|driver| driver.map().runtime_path())
    }

    /// Finds an item in the crate, and adds it if it is not on disk.
    pub fn register(&self, marked: input::Marked) -> Result<MarkedId, Failure> {
        self.run(move |driver| driver.register(&marked))
    }

    /// Checks an item, and compiles it if it is an entry point. It sees the items that have been registered so far.
    pub fn finish(&self, index: usize) -> Result<Compiled, Failure> {
        self.run(move |driver| driver.finish(index))
    }

    /// Keeps the description of the item that was last finished, for the next build.
    pub fn keep(&self, description: String) -> Result<(), Failure> {
        self.run(move |driver| driver.keep(&description))
    }
}
