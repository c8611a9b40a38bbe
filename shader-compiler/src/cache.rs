//! Keeps what each marked item came to in the target folder, for the crate's next build.
//!
//! An item has one file, of three parts: a key, a line of JSON, and the item's description as the macro wrote it. The
//! JSON has the item's [`Footprint`], and says which variables and dependencies it read. The key is a hash of those as
//! they are now, of rustc's command line, and of the other two parts. So a file that is damaged, or that was written by
//! another build or another version of ours, has the wrong key.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use nojson::{RawJson, RawJsonValue};

use crate::build::cargo::Library;
use crate::build::rustc::Invocation;
use crate::footprint::{Files, Footprint, hash_tokens};
use crate::json::{Members, object};
use crate::map::{DefId, Leaf, Map};
use crate::{AbsentMember, Blame, Diagnostic, Position, hash};

/// With any of these set, compiling has effects besides its result.
const BYPASSES: [&str; 2] = ["SHADER_DUMP_IR", "SHADER_AUDIT"];

/// One item's place in the cache.
pub struct Slot {
    file: PathBuf,
    /// A hash of its tokens and their places, as rustc has them.
    tokens: u64,
}

/// What the macro needs of an item that had no errors.
pub struct Cached {
    pub absent_members: Vec<AbsentMember>,
    pub splice: Option<u64>,
    pub description: String,
}

/// All of a file but its description, which the macro has yet to write.
pub struct Pending {
    file: PathBuf,
    key: DefaultHasher,
    record: String,
}

/// The names of what an item has read besides files.
struct Outside {
    variables: Vec<String>,
    dependencies: Vec<String>,
}

/// There is a folder only in Cargo's builds, each of which has a `-C metadata` of its own.
fn folder(rustc: &Invocation) -> Option<PathBuf> {
    let is_bypassed = BYPASSES.iter().any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    let output = rustc.values("--out-dir").next().filter(|_| !is_bypassed)?;
    let name = format!("{}-{:016x}", rustc.values("--crate-name").next()?, hash(rustc.codegen("metadata")?));
    Some([output, "shader-cache", &name].iter().collect())
}

impl Slot {
    /// `turn` tells apart the marked items that have one path.
    pub fn of(map: &Map, item: DefId, turn: usize, leaves: &[Leaf]) -> Option<Self> {
        let def = map.def(item);
        let name = format!("{:016x}", hash((map.module_path(def.scope), &def.name, turn)));
        let mut tokens = DefaultHasher::new();
        leaves.iter().for_each(|(text, span)| (text, span.at).hash(&mut tokens));
        Some(Self { file: folder(&map.rustc)?.join(name), tokens: tokens.finish() })
    }

    fn key(&self, map: &Map, Outside { variables, dependencies }: &Outside, record: &str) -> DefaultHasher {
        let mut key = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), &map.rustc, std::env::current_dir().ok(), self.tokens, record).hash(&mut key);
        variables.iter().for_each(|name| std::env::var_os(name).hash(&mut key));
        // Cargo writes a library anew when anything beneath it changes. The runtime has this compiler beneath it.
        for (name, file) in map.rustc.externs() {
            let is_ours = matches!(Library::name_in(&file), Some("shader_runtime" | "shader_macro"));
            if is_ours || dependencies.iter().any(|read| read == name) {
                fs::metadata(file).map(|it| (it.len(), it.modified().ok())).ok().hash(&mut key);
            }
        }
        for def in map.off_disk_items().iter().map(|id| map.def(*id)) {
            map.module_path(def.scope).hash(&mut key);
            def.attributes.iter().for_each(|attribute| hash_tokens(&attribute.tokens, true, &mut key));
            hash_tokens(&def.tokens, true, &mut key);
        }
        key
    }

    pub fn read(&self, map: &mut Map, known: &mut Files) -> Option<Cached> {
        let text = fs::read_to_string(&self.file).ok()?;
        let (key, rest) = text.split_once('\n')?;
        let (record, description) = rest.split_once('\n')?;
        let json = RawJson::parse(record).ok()?;
        let json = json.value();
        let outside = Outside { variables: json.read("variables")?, dependencies: json.read("dependencies")? };
        if key != finished(self.key(map, &outside, record), description)
            || !Footprint::from_json(json.member("footprint")?)?.is_current(&mut map.sources, known)
        {
            return None;
        }
        let absent_members = json.read_each("absent_members", absent_member)?;
        Some(Cached { absent_members, splice: json.read("splice")?, description: description.into() })
    }

    pub fn prepare(self, map: &Map, footprint: &Footprint, absent: &[AbsentMember], splice: Option<u64>) -> Pending {
        let outside = &Outside {
            variables: map.reads.variables.iter().cloned().collect(),
            dependencies: map.opened_dependencies().map(|name| name.to_string()).collect(),
        };
        let absent_members = absent.iter().map(|AbsentMember { ty, name, otherwise }| {
            object! { ty: ty, name: name, message: &otherwise.message, at: otherwise.at.map(|at| [at.line, at.column]) }
        });
        let absent_members = &Vec::from_iter(absent_members);
        let record = object! {
            footprint: footprint.to_json(),
            variables: &outside.variables,
            dependencies: &outside.dependencies,
            absent_members: absent_members,
            splice: splice,
        }
        .to_string();
        Pending { key: self.key(map, outside, &record), file: self.file, record }
    }
}

fn absent_member(json: RawJsonValue) -> Option<AbsentMember> {
    let at = json.read::<Option<[u32; 2]>>("at")?.map(|[line, column]| Position { line, column });
    let otherwise = Diagnostic { at, message: json.read("message")?, blame: Blame::Shader };
    Some(AbsentMember { ty: json.read("ty")?, name: json.read("name")?, otherwise })
}

impl Pending {
    /// A build goes on without its cache, so a failure to write is no error.
    pub fn write(self, description: &str) {
        let text = [&finished(self.key, description), "\n", &self.record, "\n", description].concat();
        _ = fs::create_dir_all(self.file.with_file_name("")).and_then(|()| fs::write(&self.file, text));
    }
}

fn finished(mut key: DefaultHasher, description: &str) -> String {
    description.hash(&mut key);
    format!("{:016x}", key.finish())
}
