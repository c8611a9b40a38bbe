//! The driver's compiled pipelines, kept on disk between runs.
//!
//! Drivers trust what they are given, and crash on damage. So a file starts with a checksum of its data and of the
//! driver's identity, and one that doesn't match is ignored.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs, io};

use ash::vk;

use super::{Context, Owned};
use crate::Error;

/// Past this size the cache starts afresh, so that the pipelines of old builds don't pile up.
const MAX_BYTES: u64 = 32 << 20;

pub struct PipelineCache {
    pub handle: Owned<vk::PipelineCache>,
    path: Option<PathBuf>,
    loaded: Option<u64>,
}

/// Where pipelines are kept: `SHADER_CACHE_DIR`, unless that is empty, or else the user's cache folder.
pub fn default_cache_folder() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if env::var_os("SHADER_CACHE_DIR").is_some() {
        return variable("SHADER_CACHE_DIR");
    }
    let caches = if cfg!(windows) {
        variable("LOCALAPPDATA")?
    } else if cfg!(target_os = "macos") {
        variable("HOME")?.join("Library/Caches")
    } else {
        variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")))?
    };
    Some(caches.join("shader-runtime"))
}

fn checksum(context: &Context, data: &[u8]) -> u64 {
    let core = &context.adapter.core;
    let mut hasher = DefaultHasher::new();
    (core.vendor_id, core.device_id, core.driver_version, core.pipeline_cache_uuid, usize::BITS, data)
        .hash(&mut hasher);
    hasher.finish()
}

/// One file for each program and device. Cargo's hash is cut from the name of a test.
fn file_name(context: &Context) -> String {
    let program = env::current_exe().unwrap_or_default();
    let program = program.file_stem().unwrap_or_default().to_string_lossy();
    let program = program.rsplit_once('-').filter(|(_, hash)| hash.len() == 16).map_or(&*program, |(name, _)| name);
    format!("{program}-{:04x}-{:04x}.pipelines", context.adapter.core.vendor_id, context.adapter.core.device_id)
}

fn read(context: &Context, path: &Path) -> Option<(u64, Vec<u8>)> {
    fs::metadata(path).ok().filter(|found| found.is_file() && found.len() <= MAX_BYTES)?;
    let file = fs::read(path).ok()?;
    let (sum, data) = file.split_first_chunk()?;
    let sum = u64::from_le_bytes(*sum);
    (sum == checksum(context, data)).then(|| (sum, data.to_vec()))
}

/// Another process sees the old file or the new one, never a part.
fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    static WRITES: AtomicU32 = AtomicU32::new(0);
    let draft = path.with_extension(format!("{}-{}", std::process::id(), WRITES.fetch_add(1, Ordering::Relaxed)));
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(&draft, contents).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))
}

impl PipelineCache {
    pub fn open(context: &Arc<Context>) -> Result<Self, Error> {
        let path = context.settings.cache_folder.as_ref().map(|folder| folder.join(file_name(context)));
        let (loaded, data) = path.as_ref().and_then(|path| read(context, path)).unzip();
        let info = match &data {
            Some(data) => vk::PipelineCacheCreateInfo::default().initial_data(data),
            None => vk::PipelineCacheCreateInfo::default(),
        };
        // SAFETY: the checksum shows that this driver wrote the data.
        let handle = Owned::new(context, unsafe { context.device.create_pipeline_cache(&info, None) })?;
        Ok(Self { handle, path, loaded })
    }

    pub fn was_loaded(&self) -> bool {
        self.loaded.is_some()
    }

    pub fn save(&self) {
        let (Some(path), context) = (&self.path, self.handle.context()) else { return };
        // SAFETY: the cache is this device's.
        let Ok(data) = (unsafe { context.device.get_pipeline_cache_data(*self.handle) }) else { return };
        let sum = checksum(context, &data);
        if self.loaded != Some(sum)
            && let Err(error) = replace(path, &[&sum.to_le_bytes()[..], &data].concat())
        {
            log::debug!("the pipeline cache could not be written to {}: {error}", path.display());
        }
    }
}
