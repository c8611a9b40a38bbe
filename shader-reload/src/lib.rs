//! Keeps a running program's shaders in step with their source. This crate serves `shader-runtime`, and its API is not
//! stable.
//!
//! The runtime asks for a twin's [`latest`] version before each use. The first question about a shader hands it to the
//! `reloader`, a thread that has its files watched, and goes through one `round` after each save.

mod complete;
mod reloader;
mod round;
mod watch;

use std::collections::BTreeMap;
use std::sync::{LazyLock, PoisonError, RwLock, mpsc};

use watch::{Event, Newcomer};

/// A twin as the runtime has it.
pub type Twin = shader_abi::Twin<&'static [u32], &'static [u8]>;

/// The version in use of each shader that is being watched, by the id of the one that was built.
static VERSIONS: RwLock<BTreeMap<u128, &Twin>> = RwLock::new(BTreeMap::new());

/// The last good version of a shader. It takes the same arguments as the one that was built.
#[inline]
pub fn latest(built: &'static Twin) -> &'static Twin {
    if built.recipe.is_none() {
        return built;
    }
    version_of(built).unwrap_or_else(|| start_watching(built))
}

fn version_of(built: &Twin) -> Option<&'static Twin> {
    VERSIONS.read().unwrap_or_else(PoisonError::into_inner).get(&built.id).copied()
}

/// Takes pairs of a twin that was built and its new version, and changes them all at once.
fn publish(versions: impl IntoIterator<Item = (&'static Twin, &'static Twin)>) {
    let versions = versions.into_iter().map(|(built, version)| (built.id, version));
    VERSIONS.write().unwrap_or_else(PoisonError::into_inner).extend(versions);
}

/// Returns once any edit since the build has been taken up or refused.
#[cold]
fn start_watching(built: &'static Twin) -> &'static Twin {
    static RELOADER: LazyLock<Option<mpsc::Sender<Event>>> = LazyLock::new(reloader::start);
    if let Some(reloader) = &*RELOADER {
        let (waiting, done) = mpsc::channel();
        _ = reloader.send(Event::Used(Newcomer { built, waiting }));
        _ = done.recv();
    }
    VERSIONS.write().unwrap_or_else(PoisonError::into_inner).entry(built.id).or_insert(built)
}

/// Tells the user. A program whose standard error is closed must go on.
fn say(text: &str) {
    _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{text}\n").as_bytes());
}
