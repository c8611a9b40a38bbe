//! Finds a dependency's source and configuration, from what Cargo leaves in its target folder. That layout is a
//! convention, so all that relies on it is here, and whatever is not as expected counts as unknown.
//!
//! | File | Has |
//! |---|---|
//! | `deps/NAME-HASH.d`, beside the library | its source files, the root first, and the variables that it reads |
//! | `.fingerprint/PACKAGE-HASH/lib-NAME.json` | its features and flags, and the fingerprints of its dependencies |
//! | `.fingerprint/PACKAGE-HASH/lib-NAME` | its own fingerprint, once it is built |
//! | `build/PACKAGE-HASH/output` | the `cfg` that its build script set |

use std::env::consts::DLL_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use nojson::{Json, RawJsonOwned, RawJsonValue};
use rustc_hash::FxHashSet;

use super::{Config, Dependency, Edition, Setting, Variables, setting};
use crate::json::Members;

/// Cargo starts a crate while its dependencies are still generating code, and records those only when they are done.
const MAX_WAIT: Duration = Duration::from_secs(300);

type Dependencies = Vec<(String, Dependency)>;

/// One compiled crate.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Library {
    /// Its own name, whatever the crate that uses it calls it.
    pub name: String,
    /// The `.d` file that rustc wrote for it.
    pub dep_info: PathBuf,
    /// The folder of its fingerprint.
    fingerprint: Option<PathBuf>,
}

/// Why a dependency has no source for a shader.
pub enum Missing {
    ProcMacro,
    NotFound,
}

impl Library {
    pub fn find(dependency: &Dependency) -> Result<Self, Missing> {
        match dependency {
            Dependency::File(file) if file.extension().is_some_and(|it| it == DLL_EXTENSION) => Err(Missing::ProcMacro),
            Dependency::File(file) => Self::of_file(file).ok_or(Missing::NotFound),
            Dependency::Fingerprint { folder, name, hash } => {
                let Some(file) = library_with(folder, name, *hash) else { return Err(Missing::NotFound) };
                if file.exists() { Self::of_file(&file).ok_or(Missing::NotFound) } else { Err(Missing::ProcMacro) }
            }
        }
    }

    /// The name of the crate in a library's file.
    pub fn name_in(file: &Path) -> Option<&str> {
        let stem = file.file_stem()?.to_str()?;
        stem.strip_prefix("lib").unwrap_or(stem).split('-').next()
    }

    fn of_file(file: &Path) -> Option<Self> {
        let stem = file.file_stem()?.to_str()?.strip_prefix("lib")?;
        let all = file.parent()?.with_file_name(".fingerprint");
        let fingerprint = match stem.rsplit_once('-') {
            Some((_, hash)) => children(&all).find(|folder| folder.to_string_lossy().ends_with(hash)),
            // A crate that is a `cdylib` too has no hash, so it is known only if it was built in one way.
            None => {
                let mut built = children(&all).filter(|folder| folder.join(format!("lib-{stem}")).exists());
                built.next().filter(|_| built.next().is_none())
            }
        };
        let library =
            Self { name: Self::name_in(file)?.into(), dep_info: file.with_file_name(format!("{stem}.d")), fingerprint };
        matches!(file.extension()?.to_str()?, "rlib" | "rmeta").then_some(library)
    }

    /// `folder` is the one that rustc runs in. The error says what is missing.
    pub fn config(&self, folder: &Path) -> Result<Config, String> {
        let hidden = |what: String| format!("the build system hides the source of `{}`: {what}", self.name);
        let dep_info = fs::read_to_string(&self.dep_info)
            .map_err(|_| hidden(format!("rustc's `--emit=dep-info` has left no {}", self.dep_info.display())))?;
        let first = dep_info.lines().find_map(|line| line.split_once(": ")).map_or("", |(_, files)| files);
        let listed = first.replace("\\ ", "\0").split(' ').next().unwrap_or_default().replace('\0', " ");
        // A member of the workspace has paths from the workspace's root, which is where the target folder usually is.
        let mut places = [Path::new("")].into_iter().chain(self.dep_info.ancestors()).map(|base| base.join(&listed));
        let root =
            places.find(|root| folder.join(root).is_file()).ok_or_else(|| hidden(format!("{listed} is not there")))?;
        let (settings, dependencies) = self.recorded().unzip();
        Ok(Config {
            name: self.name.clone(),
            edition: edition(&folder.join(&root)),
            root,
            settings,
            dependencies: dependencies.unwrap_or_default(),
            environment: Some(variables(&dep_info)),
        })
    }

    fn recorded(&self) -> Option<(FxHashSet<Setting>, Dependencies)> {
        let own = self.fingerprint.as_ref()?;
        let start = Instant::now();
        let folder = own.parent()?;
        let file = loop {
            match children(own).find(|file| is_fingerprint(file, "lib-") && is_filled(file)) {
                Some(file) if let Some(record) = json(&file.with_extension("json")) => break record,
                _ if start.elapsed() > MAX_WAIT => return None,
                _ => std::thread::sleep(Duration::from_millis(20)),
            }
        };
        let file = file.value();
        let Json::<Vec<String>>(features) = file.read::<String>("features")?.parse().ok()?;
        let mut settings: FxHashSet<_> = features.into_iter().map(|name| ("feature".into(), Some(name))).collect();
        let flags = file.read::<Vec<String>>("rustflags")?.into_iter();
        settings.extend(super::rustc::Invocation::parse(flags).config().settings?);
        let mut dependencies = Vec::new();
        for dependency in file.read::<Vec<Vec<RawJsonValue>>>("deps")? {
            let (name, hash) = (String::try_from(*dependency.get(1)?).ok()?, u64::try_from(*dependency.get(3)?).ok()?);
            if name.starts_with("build_script_") {
                let run = fingerprint_with(folder, &self.name, hash, "run-build-script-")?;
                let output = folder.with_file_name("build").join(run.parent()?.file_name()?).join("output");
                let output = fs::read_to_string(output).ok()?;
                let instructions = output.lines().filter_map(|line| line.strip_prefix("cargo:"));
                settings.extend(
                    instructions.filter_map(|it| it.trim_start_matches(':').strip_prefix("rustc-cfg=")).map(setting),
                );
            } else {
                let dependency = Dependency::Fingerprint { folder: folder.into(), name: name.clone(), hash };
                dependencies.push((name, dependency));
            }
        }
        Some((settings, dependencies))
    }
}

impl Dependency {
    /// The file by which rustc can take it.
    #[cfg(feature = "reload")]
    pub fn file(&self) -> Option<PathBuf> {
        let metadata = match self {
            Self::File(file) => return Some(file.clone()),
            Self::Fingerprint { folder, name, hash } => library_with(folder, name, *hash)?,
        };
        let stem = metadata.file_stem()?.to_str()?.strip_prefix("lib")?;
        let of_macros = metadata.with_file_name(format!("{}{stem}.{DLL_EXTENSION}", std::env::consts::DLL_PREFIX));
        [metadata, of_macros].into_iter().find(|file| file.exists())
    }
}

/// The variables that a crate has read, from the text of its `.d` file.
pub fn variables(dep_info: &str) -> Variables {
    let pairs = dep_info.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split_once('='));
    pairs.map(|(name, value)| (name.into(), value.replace("\\\\", "\\"))).collect()
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn json(file: &Path) -> Option<RawJsonOwned> {
    RawJsonOwned::parse(fs::read_to_string(file).ok()?).ok()
}

fn is_filled(file: &Path) -> bool {
    file.metadata().is_ok_and(|it| it.len() > 0)
}

fn is_fingerprint(file: &Path, prefix: &str) -> bool {
    file.extension().is_none() && file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix))
}

/// Where the metadata is of the crate with this fingerprint. With `--target`, a procedural macro's fingerprint is
/// among the host's, and it has no metadata here.
fn library_with(folder: &Path, name: &str, hash: u64) -> Option<PathBuf> {
    let file = fingerprint_with(folder, name, hash, "lib-")?;
    let name = file.file_name()?.to_str()?.strip_prefix("lib-")?.replace('-', "_");
    let (_, hash) = file.parent()?.file_name()?.to_str()?.rsplit_once('-')?;
    let deps = folder.with_file_name("deps");
    let (hashed, bare) = (deps.join(format!("lib{name}-{hash}.rmeta")), deps.join(format!("lib{name}.rlib")));
    Some(if bare.exists() && !hashed.exists() { bare } else { hashed })
}

/// The file that holds a fingerprint. `name` is likely to be its package's, and only orders the search.
fn fingerprint_with(folder: &Path, name: &str, hash: u64, prefix: &str) -> Option<PathBuf> {
    let wanted = format!("{:016x}", hash.swap_bytes());
    let start = Instant::now();
    let profile = folder.parent()?;
    let of_host = profile.parent()?.with_file_name(profile.file_name()?).join(".fingerprint");
    loop {
        let is_likely = |package: &PathBuf| {
            package.file_name().unwrap_or_default().to_string_lossy().replace('-', "_").starts_with(name)
        };
        let (likely, others): (Vec<_>, Vec<_>) = children(folder).chain(children(&of_host)).partition(is_likely);
        let is_built = |package: &PathBuf| {
            children(package)
                .any(|file| file.extension().is_some_and(|it| it == "json") && is_filled(&file.with_extension("")))
        };
        let may_yet_come = likely.is_empty() || !likely.iter().all(is_built);
        let files = likely.iter().chain(&others).flat_map(|package| children(package));
        let holds_it =
            |file: &PathBuf| is_fingerprint(file, prefix) && fs::read_to_string(file).is_ok_and(|it| it == wanted);
        match files.into_iter().find(holds_it) {
            None if may_yet_come && start.elapsed() < MAX_WAIT => std::thread::sleep(Duration::from_millis(50)),
            found => return found,
        }
    }
}

/// A manifest that names no edition means 2015, and one that names no year takes its workspace's. A crate without a
/// manifest is taken to have the latest.
fn edition(root: &Path) -> Edition {
    let root = std::path::absolute(root).unwrap_or_else(|_| root.into());
    for manifest in root.ancestors().filter_map(|folder| fs::read_to_string(folder.join("Cargo.toml")).ok()) {
        let mut lines = manifest.lines().filter_map(|line| line.split('#').next());
        let Some(line) = lines.find(|line| line.trim_start().trim_start_matches("package.").starts_with("edition"))
        else {
            return Edition::E2015;
        };
        if let Some(edition) = Edition::named_in(line) {
            return edition;
        }
    }
    Edition::E2024
}
