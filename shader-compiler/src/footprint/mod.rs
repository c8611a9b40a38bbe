//! The source that one marked item was compiled from. While that is unchanged, so is the result.
//!
//! A file of a dependency counts whole. Of a module of the item's own crate, only this counts:
//!
//! - what may matter without being named: imports, macros and their calls, the headers of modules, traits and `impl`s,
//!   and any body that may hold items;
//! - each item whose name was looked up, in whatever scope, but of a function only its header;
//! - each item that was used, with the places of its tokens.
//!
//! Take a kernel that calls `scale`, in a file that also has `main`. The name `main` was never looked up, so no edit to
//! it counts, unless it moves the kernel or gives `main` an `impl`. A new `fn scale` in another module does count, since
//! a glob may bring it.

mod outline;

use std::path::PathBuf;

use nojson::{DisplayJson, RawJsonValue};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::outline::hash_tokens;
use self::outline::{Outline, Questions};
use crate::diagnostic::{FileId, Position};
use crate::hash;
use crate::infer::Session;
use crate::json::{Members, object};
use crate::map::{DefId, FileRole};
use crate::parse::ast::Name;
use crate::source::{MacroNames, Sources};

/// The source that a shader was compiled from.
#[derive(Clone)]
pub struct Footprint {
    files: Vec<File>,
    /// The names that were looked up, with a space after each.
    names: String,
    item_macros: MacroNames,
}

#[derive(Clone)]
struct File {
    path: PathBuf,
    /// A hash of its text, or of why it can't be read.
    text: u64,
    /// Present unless it counts whole.
    part: Option<Part>,
}

#[derive(Clone)]
struct Part {
    places: Vec<Position>,
    digest: u64,
}

/// What has been worked out about the files as they are now.
#[derive(Default)]
pub(crate) struct Files {
    hashes: FxHashMap<FileId, u64>,
    outlines: FxHashMap<FileId, Option<Outline>>,
}

/// The items that count with their places, for the marked item that has just been compiled.
pub(crate) fn used_items(session: &Session, marked: Option<DefId>) -> Vec<DefId> {
    let program = &session.program;
    let bodies = session.used_bodies.iter().filter_map(|item| program.item(*item).def);
    bodies.chain(program.map.reads.items.iter().copied()).chain(marked).collect()
}

impl Files {
    fn hash(&mut self, file: FileId, sources: &mut Sources) -> u64 {
        *self.hashes.entry(file).or_insert_with(|| hash(sources.read(file)))
    }

    fn outline(&mut self, file: FileId, sources: &mut Sources) -> Option<&Outline> {
        self.outlines.entry(file).or_insert_with(|| sources.tokens(file).ok().as_ref().map(Outline::of)).as_ref()
    }
}

impl Footprint {
    /// That of the marked item that has just been compiled.
    pub(crate) fn of(marked: Option<DefId>, session: &mut Session, known: &mut Files) -> Self {
        let used = used_items(session, marked);
        let map = &mut session.program.map;
        let mut places = FxHashMap::<_, Vec<_>>::default();
        for span in used.into_iter().map(|id| map.sources.outermost(map.def(id).span)) {
            places.entry(span.file).or_default().push(span.at);
        }
        let item_macros = map.item_macros();
        let mut files = Vec::new();
        for (file, role) in &map.reads.files {
            let has_parts = *role == FileRole::OwnModule && !map.reads.shows_source;
            let outline = if has_parts { known.outline(*file, &mut map.sources) } else { None };
            let part = outline.map(|outline| {
                let mut places = places.remove(file).unwrap_or_default();
                places.sort();
                places.dedup();
                let digest = outline.digest(&Questions { names: &map.reads.names, item_macros, places: &places });
                Part { places, digest }
            });
            files.push(File { path: map.sources.path(*file).into(), text: known.hash(*file, &mut map.sources), part });
        }
        let mut names: Vec<_> = map.reads.names.iter().collect();
        names.sort();
        Self { files, names: names.iter().flat_map(|name| [name, " "]).collect(), item_macros }
    }

    fn names(&self) -> FxHashSet<Name> {
        self.names.split_terminator(' ').map(Name::from).collect()
    }

    /// Whether all that counts is as it was.
    pub(crate) fn is_current(&self, sources: &mut Sources, known: &mut Files) -> bool {
        let names = std::cell::LazyCell::new(|| self.names());
        self.files.iter().all(|File { path, text, part }| {
            let file = sources.file(path);
            known.hash(file, sources) == *text
                || part.as_ref().is_some_and(|Part { places, digest }| {
                    let questions = Questions { names: &names, item_macros: self.item_macros, places };
                    known.outline(file, sources).is_some_and(|outline| outline.digest(&questions) == *digest)
                })
        })
    }

    /// The files, as rustc would name them.
    #[cfg(feature = "reload")]
    pub fn paths(&self) -> impl Iterator<Item = &std::path::Path> {
        self.files.iter().map(|file| &*file.path)
    }

    /// The same, in which any change to a file counts.
    #[cfg(feature = "reload")]
    pub(crate) fn whole(mut self) -> Self {
        self.files.iter_mut().for_each(|file| file.part = None);
        self
    }

    /// A hash of all the text of the files.
    #[cfg(feature = "reload")]
    pub fn text(&self) -> u64 {
        hash(Vec::from_iter(self.files.iter().map(|file| file.text)))
    }

    /// The lines that count, for each file.
    #[cfg(feature = "reload")]
    pub(crate) fn lines(
        &self,
        sources: &mut Sources,
        known: &mut Files,
    ) -> Vec<(&PathBuf, Vec<std::ops::RangeInclusive<u32>>)> {
        let names = self.names();
        let mut all = Vec::new();
        for File { path, part, .. } in &self.files {
            let lines = part.as_ref().and_then(|Part { places, .. }| {
                let outline = known.outline(sources.file(path), sources)?;
                Some(outline.lines(&Questions { names: &names, item_macros: self.item_macros, places }))
            });
            all.push((path, lines.unwrap_or(vec![0..=u32::MAX])));
        }
        all
    }

    pub(crate) fn to_json(&self) -> impl DisplayJson {
        let files = || Vec::from_iter(self.files.iter().map(File::to_json));
        object! { files: files(), names: &self.names, item_macros: self.item_macros.0 }
    }

    pub(crate) fn from_json(json: RawJsonValue) -> Option<Self> {
        let files = json.read_each("files", File::from_json)?;
        Some(Self { files, names: json.read("names")?, item_macros: MacroNames(json.read("item_macros")?) })
    }
}

impl File {
    fn to_json(&self) -> impl DisplayJson {
        let places = self.part.iter().flat_map(|part| &part.places).map(|place| [place.line, place.column]);
        let (places, digest) = (Vec::from_iter(places), self.part.as_ref().map(|part| part.digest));
        object! { path: &self.path, text: self.text, places: &places, digest: digest }
    }

    fn from_json(json: RawJsonValue) -> Option<Self> {
        let places = json.read_each("places", |place| {
            place.try_into().ok().map(|[line, column]: [u32; 2]| Position { line, column })
        })?;
        let part = json.read::<Option<u64>>("digest")?.map(|digest| Part { places, digest });
        Some(Self { path: json.read("path")?, text: json.read("text")?, part })
    }
}
