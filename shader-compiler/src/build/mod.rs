//! What the build system knows: where each crate's source is, and how it is configured.

pub mod cargo;
pub mod doctest;
pub mod rustc;

use std::collections::BTreeMap;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

/// The settings of a crate that change what its code does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// Whether `debug_assert!` tests anything.
    pub debug_assertions: bool,
    /// Whether integers panic when they overflow.
    pub overflow_checks: bool,
}

/// A name that is set for `cfg`, with its value if it has one.
pub type Setting = (String, Option<String>);

/// Environment variables and their values.
pub type Variables = BTreeMap<String, String>;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edition {
    #[default]
    E2015,
    E2018,
    E2021,
    E2024,
}

impl Edition {
    const ALL: [Self; 4] = [Self::E2015, Self::E2018, Self::E2021, Self::E2024];

    pub fn year(self) -> &'static str {
        match self {
            Self::E2015 => "2015",
            Self::E2018 => "2018",
            Self::E2021 => "2021",
            Self::E2024 => "2024",
        }
    }

    /// The edition whose year is in the text.
    pub fn named_in(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|edition| text.contains(edition.year()))
    }
}

/// How one crate is compiled.
#[derive(Clone, Default)]
pub struct Config {
    pub name: String,
    pub root: PathBuf,
    pub edition: Edition,
    /// What is set besides the target's names. `None` if that is not known.
    pub settings: Option<FxHashSet<Setting>>,
    /// The crates that it can name.
    pub dependencies: Vec<(String, Dependency)>,
    /// The variables that its `env!` reads. `None` for those of this process.
    pub environment: Option<Variables>,
}

impl Config {
    /// The numbers of the version in the nearest manifest, as Cargo writes it for a published crate.
    pub fn version(&self) -> Option<Vec<u32>> {
        let manifest =
            self.root.ancestors().find_map(|folder| std::fs::read_to_string(folder.join("Cargo.toml")).ok())?;
        let version = manifest.lines().find_map(|line| line.strip_prefix("version = "))?;
        version.trim().trim_matches('"').split(['.', '-', '+']).take(3).map(|number| number.parse().ok()).collect()
    }
}

#[derive(Clone)]
pub enum Dependency {
    /// A library that rustc is given.
    File(PathBuf),
    /// One that Cargo recorded, with the folder of all fingerprints.
    Fingerprint { folder: PathBuf, name: String, hash: u64 },
}

/// Reads `name` or `name="value"`.
pub fn setting(text: &str) -> Setting {
    match text.split_once('=') {
        Some((name, value)) => {
            let value = syn::parse_str::<syn::LitStr>(value).map_or_else(|_| value.to_owned(), |it| it.value());
            (name.trim().to_owned(), Some(value))
        }
        None => (text.trim().to_owned(), None),
    }
}
