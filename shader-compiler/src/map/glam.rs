//! Which glam a shader's vectors belong to. The library stands for every version since 0.29, and asks where those, or
//! glam's features, give different answers.
//!
//! A crate may have two: its own, and the runtime's. A type doesn't say whose it is, so an answer is known only if all
//! the glams that the crate's paths have led to agree.

use std::fs;
use std::path::{Path, PathBuf};

use super::*;
use crate::build::cargo::Library;

pub const TWO_GLAMS: &str = "a shader can't tell whether this is your own glam or the runtime's, and here they differ; \
    take all of this crate's vectors from one of them";

#[derive(Clone, Copy, PartialEq)]
pub enum GlamQuestion {
    /// Whether its version is below `0.minor.patch`.
    Before(u32, u32),
    ScalarMath,
    Cuda,
}

/// What is known of one build of glam.
#[derive(Clone)]
struct Glam {
    /// Its root file.
    root: Option<PathBuf>,
    version: (u32, u32),
    scalar_math: bool,
    cuda: bool,
}

/// What is assumed where the build system doesn't tell.
const LATEST: Glam = Glam { root: None, version: (u32::MAX, 0), scalar_math: false, cuda: false };

#[derive(Default)]
pub(super) struct Glams {
    /// Those that crates depend on themselves. Each is read when it is first asked about.
    named: Vec<(Library, OnceCell<Glam>)>,
    is_runtimes_named: bool,
    /// Whether the runtime's `UVec3` is named, and whether any `UVec3` may be converted to floats.
    has_runtimes_ids: bool,
    converts_to_floats: bool,
    runtimes: OnceCell<Glam>,
    answers: Vec<(GlamQuestion, Option<bool>)>,
}

impl Glam {
    fn read(library: &Library, folder: &Path) -> Self {
        let Ok(mut config) = library.config(folder) else { return LATEST };
        config.root = folder.join(config.root);
        let has = |feature: &str| {
            config.settings.as_ref().is_some_and(|all| all.contains(&("feature".into(), Some(feature.into()))))
        };
        let version = match config.version().as_deref() {
            Some([0, minor, patch]) => (*minor, *patch),
            _ => LATEST.version,
        };
        Self { root: Some(config.root.clone()), version, scalar_math: has("scalar-math"), cuda: has("cuda") }
    }

    /// Whether a type has an inherent member of this name. glam keeps each type in a file that is named after it.
    fn has_member(&self, type_name: &str, name: &str) -> Option<bool> {
        let file = format!("{}.rs", type_name.to_lowercase());
        let folders = fs::read_dir(self.root.as_ref()?.parent()?).ok()?.flatten().map(|entry| entry.path());
        let mut paths = folders.flat_map(|folder| [folder.join(&file), folder.join("scalar").join(&file)]);
        let source = paths.find_map(|path| fs::read_to_string(path).ok())?;
        let mut headers = source.lines().filter_map(|line| line.strip_prefix("    pub "));
        Some(
            headers
                .any(|header| header.split(['(', '<', ':']).next().and_then(|it| it.rsplit(' ').next()) == Some(name)),
        )
    }

    fn answer(&self, question: GlamQuestion) -> bool {
        match question {
            GlamQuestion::Before(minor, patch) => self.version < (minor, patch),
            GlamQuestion::ScalarMath => self.scalar_math,
            GlamQuestion::Cuda => self.cuda,
        }
    }
}

impl Glams {
    pub fn note_own(&mut self, library: Library) {
        if !self.named.iter().any(|(known, _)| *known == library) {
            self.named.push((library, OnceCell::new()));
        }
    }

    /// Notes that a path has led to this name in one of the library's modules. `UVec3`, which nearly every shader
    /// names, is the same in every glam until it is converted to floats.
    pub fn note_member(&mut self, module: &str, name: &str) {
        let stems = ["FloatExt", "Vec", "vec", "Mat", "Quat", "quat", "Affine", "Texture", "StorageImage"];
        let gives_vectors = stems.iter().any(|stem| name.contains(stem)) && !name.ends_with("Swizzles");
        self.is_runtimes_named |= module.starts_with("shader_runtime") && gives_vectors && name != "UVec3";
        self.has_runtimes_ids |= module.starts_with("shader_runtime") && name == "UVec3";
    }
}

impl Map {
    /// `None` if the glams in use disagree.
    pub fn ask_glam(&mut self, question: GlamQuestion) -> Option<bool> {
        let answer = self.glam_answer(question);
        if !self.glams.answers.contains(&(question, answer)) {
            self.glams.answers.push((question, answer));
        }
        answer
    }

    /// Whether the answers since the last call would still be given.
    pub fn glam_answers_hold(&mut self) -> bool {
        std::mem::take(&mut self.glams.answers)
            .into_iter()
            .all(|(question, answer)| self.glam_answer(question) == answer)
    }

    /// Notes that a shader calls this method of an integer vector.
    pub fn note_glam_method(&mut self, name: &str) {
        self.glams.converts_to_floats |= name.starts_with("as_vec") || name.starts_with("as_dvec");
    }

    pub fn has_own_glam(&self) -> bool {
        !self.glams.named.is_empty()
    }

    /// Whether the crate's paths have led to the types of two different glams.
    pub fn has_two_glams(&self) -> bool {
        let names_runtimes = self.glams.is_runtimes_named || self.glams.has_runtimes_ids;
        self.agreed_among(names_runtimes, |glam| glam.root.clone()).is_none()
    }

    /// Whether one of glam's types has an inherent member. `None` if the glams in use disagree, or hide their source.
    pub fn glam_has_member(&self, type_name: &str, name: &str) -> Option<bool> {
        self.agreed(|glam| glam.has_member(type_name, name)).flatten()
    }

    fn glam_answer(&self, question: GlamQuestion) -> Option<bool> {
        self.agreed(|glam| glam.answer(question))
    }

    /// What all the glams in use answer, if they agree.
    fn agreed<T: PartialEq>(&self, ask: impl Fn(&Glam) -> T) -> Option<T> {
        let glams = &self.glams;
        self.agreed_among(glams.is_runtimes_named || glams.has_runtimes_ids && glams.converts_to_floats, ask)
    }

    fn agreed_among<T: PartialEq>(&self, with_runtimes: bool, ask: impl Fn(&Glam) -> T) -> Option<T> {
        let glams = &self.glams;
        let own =
            glams.named.iter().map(|(library, glam)| glam.get_or_init(|| Glam::read(library, &self.rustc.folder)));
        let read_runtimes = || self.runtimes_glam().map_or(LATEST, |library| Glam::read(&library, &self.rustc.folder));
        let runtimes = (with_runtimes || glams.named.is_empty()).then(|| glams.runtimes.get_or_init(read_runtimes));
        let mut answers = own.chain(runtimes).map(ask);
        answers.next().filter(|first| answers.all(|other| other == *first))
    }

    fn runtimes_glam(&self) -> Option<Library> {
        let dependencies = self.runtime_library()?.config(&self.rustc.folder).ok()?.dependencies;
        Library::find(&dependencies.iter().find(|(name, _)| name == "glam")?.1).ok()
    }
}
