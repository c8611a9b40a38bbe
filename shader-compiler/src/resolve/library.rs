//! The index of the shader library. `library/README.md` gives the layout that it relies on.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Program;
use crate::diagnostic::{Error, FileId, Result, Span};
use crate::lang::{Helper, LangItem};
use crate::map::Namespace;
use crate::parse::Parser;
use crate::parse::ast::ItemId;
use crate::source::{Tokens, lex};

macro_rules! files {
    ($($path:literal)*) => { &[$(include_str!(concat!("../../library/", $path, ".rs"))),*] };
}

const FILES: &[&str] = files!(
    "intrinsics"
    "core/traits" "core/cmp" "core/ops" "core/option" "core/range" "core/array" "core/slice" "core/iterator"
    "core/adapters" "core/sources" "core/collect" "core/pieces" "core/sort" "core/bounds" "core/control_flow"
    "core/cell" "core/hash" "core/mem" "core/ptr"
    "num/ascii" "num/bf16" "num/convert" "num/exponential" "num/f16" "num/f64_exponential" "num/f64_trigonometry" "num/float"
    "num/float_bits" "num/float_constants" "num/int" "num/int_bits" "num/int_powers" "num/int_signed"
    "num/int_unsigned" "num/non_zero" "num/quotient" "num/remainder" "num/saturating" "num/series"
    "num/trigonometry" "num/whole_powers" "num/wide" "num/wrapping"
    "glam/affine2" "glam/affine3" "glam/columns" "glam/euler" "glam/float_ext" "glam/lanes" "glam/mask"
    "glam/matrix2" "glam/matrix2_operators" "glam/matrix3" "glam/matrix3_operators" "glam/matrix4"
    "glam/matrix4_operators" "glam/quaternion" "glam/quaternion_operators" "glam/vector" "glam/vector_angles"
    "glam/vector_casts" "glam/vector_float" "glam/vector_geometry" "glam/vector_int" "glam/vector_traits"
    "glam/vector_types" "glam/vector_with"
    "gpu/atomic" "gpu/combined" "gpu/drawing" "gpu/image" "gpu/matrix" "gpu/rays"
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChunkId(usize);

/// Something that has members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner<'n> {
    /// Of a type of this name, which is empty unless it is a struct, an enum or a vector.
    InherentImpl(&'n str),
    Trait,
}

/// An item. That of a trait or an `impl` is only its header.
pub struct Chunk {
    text: &'static str,
    /// The real module of an item that users can name.
    pub module: Option<&'static str>,
    kind: Kind,
    /// For an `impl`, the first word of its type.
    subject: &'static str,
    members: Vec<(&'static str, &'static str)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Value,
    Alias,
    Enum,
    /// Also a value, if it has no named fields.
    Struct,
    Trait,
    InherentImpl,
    TraitImpl,
}

#[derive(Default)]
struct Index {
    chunks: Vec<Chunk>,
    items: FxHashMap<&'static str, Vec<usize>>,
    /// By the trait's name.
    impls: FxHashMap<&'static str, Vec<usize>>,
    /// Traits and inherent `impl`s, by the names of their members.
    owners: FxHashMap<&'static str, Vec<usize>>,
}

/// What has been parsed so far.
#[derive(Default)]
pub(super) struct Parsed {
    items: FxHashMap<ChunkId, ItemId>,
    chunks: FxHashMap<ItemId, ChunkId>,
    lang_items: FxHashMap<LangItem, ItemId>,
    helpers: FxHashMap<Helper, ItemId>,
    members: FxHashMap<(ChunkId, usize), ItemId>,
    /// The only member of each `impl` that the compiler wrote.
    written: FxHashMap<ItemId, ItemId>,
    /// The functions that it wrote, by their text.
    functions: FxHashMap<String, ItemId>,
}

/// Builds the index, for a thread that would otherwise wait.
pub fn prepare() {
    index();
}

fn index() -> &'static Index {
    static INDEX: OnceLock<Index> = OnceLock::new();
    INDEX.get_or_init(|| {
        let mut index = Index::default();
        FILES.iter().for_each(|file| index.add_file(file));
        index
    })
}

/// The name after the keywords that start an item or a member.
fn declared_name(text: &str) -> &str {
    let rest = text.strip_prefix("const fn ").or_else(|| Some(text.split_once(' ')?.1)).unwrap_or(text);
    leading_word(rest)
}

fn leading_word(text: &str) -> &str {
    let bytes = text.as_bytes();
    let mut end = 0;
    while end < bytes.len() && matches!(bytes[end], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_') {
        end += 1;
    }
    &text[..end]
}

/// The first word of a header after its generics, which is the trait or the type.
fn after_generics(header: &str) -> &str {
    let bytes = header.as_bytes();
    let mut depth = 0;
    let mut at = 1;
    while at < bytes.len() && (depth > 0 || bytes[at] != b' ') {
        depth += i32::from(bytes[at] == b'<') - i32::from(bytes[at] == b'>' && bytes[at - 1] != b'-');
        at += 1;
    }
    leading_word(header.get(at + 1..).unwrap_or_default())
}

impl Index {
    fn add_file(&mut self, file: &'static str) {
        let mut module = "";
        let mut offset = 0;
        // The start of the item or the member that the current line continues.
        let mut start = 0;
        let mut derive = None;
        let mut in_owner = false;
        for line in file.split_inclusive('\n') {
            let line_start = offset;
            let end = offset + line.len();
            offset = end;
            match line.as_bytes() {
                [b'/', ..] => module = line.strip_prefix("// module: ").map_or(module, str::trim_end),
                [b'#', ..] => derive = Some(line_start),
                [b'}', ..] if in_owner => in_owner = false,
                [b'a'..=b'z', ..] => {
                    let bare = line.strip_prefix("pub ");
                    start = derive.take().unwrap_or(end - bare.unwrap_or(line).len());
                    in_owner = self.add_item(bare.unwrap_or(line), &file[start..end], bare.map(|_| module));
                }
                [b' ', b' ', b' ', b' ', b'f' | b'c' | b't', ..] if in_owner => {
                    start = line_start + 4;
                    self.add_member(&file[start..end]);
                }
                _ => match self.chunks.last_mut() {
                    Some(chunk) if in_owner => {
                        chunk.members.last_mut().into_iter().for_each(|it| it.1 = &file[start..end])
                    }
                    Some(chunk) if matches!(line.as_bytes(), [b' ' | b'}' | b')' | b']', ..]) => {
                        chunk.text = &file[start..end]
                    }
                    _ => {}
                },
            }
        }
    }

    /// Returns whether members follow.
    fn add_item(&mut self, line: &'static str, text: &'static str, module: Option<&'static str>) -> bool {
        let mut subject = "";
        let (kind, name) = match leading_word(line) {
            "impl" if let Some((_, ty)) = line.split_once(" for ") => {
                subject = leading_word(ty);
                (Kind::TraitImpl, after_generics(line))
            }
            "impl" => {
                subject = after_generics(line);
                (Kind::InherentImpl, "")
            }
            "trait" => (Kind::Trait, declared_name(line)),
            "struct" => (Kind::Struct, declared_name(line)),
            "enum" => (Kind::Enum, declared_name(line)),
            "type" => (Kind::Alias, declared_name(line)),
            _ => (Kind::Value, declared_name(line)),
        };
        let names = if kind == Kind::TraitImpl { &mut self.impls } else { &mut self.items };
        names.entry(name).or_default().push(self.chunks.len());
        self.chunks.push(Chunk { text, module, kind, subject, members: Vec::new() });
        matches!(kind, Kind::Trait | Kind::InherentImpl | Kind::TraitImpl) && line.ends_with("{\n")
    }

    fn add_member(&mut self, text: &'static str) {
        let owner = self.chunks.len() - 1;
        let name = declared_name(text);
        self.chunks[owner].members.push((name, text));
        if self.chunks[owner].kind != Kind::TraitImpl {
            self.owners.entry(name).or_default().push(owner);
        }
    }
}

impl Chunk {
    /// Whether it can be for a type of the given name. This spares parsing the `impl`s of other structs.
    fn may_be_for(&self, type_name: &str) -> bool {
        let is_struct =
            || self.subject == "Vector" || find(self.subject, Namespace::Type, |it| it.kind == Kind::Struct).is_some();
        self.subject == type_name || !is_struct()
    }

    fn is_in(&self, space: Namespace) -> bool {
        match self.kind {
            _ if space == Namespace::Macro => false,
            Kind::Struct => true,
            Kind::Value => space == Namespace::Value,
            _ => space == Namespace::Type,
        }
    }
}

/// The first item of that name which `accept` takes.
pub fn find(name: &str, space: Namespace, accept: impl Fn(&Chunk) -> bool) -> Option<ChunkId> {
    let mut named = index().items.get(name)?.iter().map(|at| ChunkId(*at));
    named.find(|id| chunk(*id).is_in(space) && accept(chunk(*id)))
}

fn chunk(id: ChunkId) -> &'static Chunk {
    &index().chunks[id.0]
}

pub fn is_enum(id: ChunkId) -> bool {
    chunk(id).kind == Kind::Enum
}

pub fn is_trait(id: ChunkId) -> bool {
    chunk(id).kind == Kind::Trait
}

pub fn tokens(id: ChunkId) -> Tokens {
    lex(&chunk(id).text.into(), FileId::LIBRARY)
}

/// The names of the traits that users can name.
pub fn public_traits() -> impl Iterator<Item = &'static str> {
    let is_public_trait = |chunk: &&Chunk| chunk.kind == Kind::Trait && chunk.module.is_some();
    index().chunks.iter().filter(is_public_trait).map(|chunk| declared_name(chunk.text))
}

impl Program {
    fn parse_library(&mut self, text: &str, parse: impl FnOnce(&mut Parser) -> Result<ItemId>) -> Result<ItemId> {
        let checked = parse(&mut self.parser()).and_then(|id| {
            let refusal = self.item(id).function().and_then(|function| function.refusals.first().cloned());
            refusal.map_or(Ok(id), |error| Err(Box::new(error)))
        });
        checked.map_err(|error| Error::bug(Span::LIBRARY, format!("{} in `{}`", error.message, text.trim())))
    }

    pub(super) fn library_chunk(&mut self, at: ChunkId) -> Result<ItemId> {
        if let Some(id) = self.library.items.get(&at) {
            return Ok(*id);
        }
        let text = chunk(at).text;
        let text = if text.ends_with("{\n") { format!("{text}}}") } else { text.to_owned() };
        let id = self.parse_library(&text, |parser| parser.library_item(&text, None))?;
        self.library.items.insert(at, id);
        self.library.chunks.insert(id, at);
        Ok(id)
    }

    pub(super) fn chunk_of(&self, id: ItemId) -> Option<ChunkId> {
        self.library.chunks.get(&id).copied()
    }

    pub fn lang_item(&mut self, item: LangItem) -> Result<ItemId> {
        if let Some(id) = self.library.lang_items.get(&item) {
            return Ok(*id);
        }
        let id = self.library_item(item.name(), Namespace::Type)?;
        Ok(*self.library.lang_items.entry(item).or_insert(id))
    }

    pub fn helper(&mut self, helper: Helper) -> Result<ItemId> {
        if let Some(id) = self.library.helpers.get(&helper) {
            return Ok(*id);
        }
        let id = self.library_item(&helper.name(), Namespace::Value)?;
        Ok(*self.library.helpers.entry(helper).or_insert(id))
    }

    fn library_item(&mut self, name: &str, space: Namespace) -> Result<ItemId> {
        let missing = || Error::bug(Span::LIBRARY, format!("the library has no `{name}`"));
        self.library_chunk(find(name, space, |_| true).ok_or_else(missing)?)
    }

    /// The real module of a library item that users can name.
    pub fn real_module(&self, id: ItemId) -> Option<&'static str> {
        chunk(self.chunk_of(id)?).module
    }

    /// Parses an `impl` that the compiler wrote, and its method. `Subject` names the given item.
    pub fn written_impl(&mut self, header: &str, method: &str, subject: ItemId) -> Result<ItemId> {
        let id = self.parse_library(header, |parser| parser.library_item(&format!("{header} {{}}"), Some(subject)))?;
        let method = self.parse_library(method, |parser| parser.library_member(method, Some(id)))?;
        self.library.written.insert(id, method);
        Ok(id)
    }

    /// Parses a function that the compiler wrote.
    pub fn written_function(&mut self, text: &str) -> Result<ItemId> {
        if let Some(id) = self.library.functions.get(text) {
            return Ok(*id);
        }
        let id = self.parse_library(text, |parser| parser.library_item(text, None))?;
        self.library.functions.insert(text.to_owned(), id);
        Ok(id)
    }

    pub(super) fn library_member(&mut self, parent: ItemId, name: &str) -> Result<Option<ItemId>> {
        let Some(at) = self.chunk_of(parent) else {
            return Ok(self.library.written.get(&parent).copied().filter(|method| *self.item(*method).name == *name));
        };
        let members = &chunk(at).members;
        let Some(position) = members.iter().position(|(known, _)| *known == name) else { return Ok(None) };
        if let Some(id) = self.library.members.get(&(at, position)) {
            return Ok(Some(*id));
        }
        let text = members[position].1;
        let id = self.parse_library(text, |parser| parser.library_member(text, Some(parent)))?;
        self.library.members.insert((at, position), id);
        Ok(Some(id))
    }

    /// The library's traits, or its inherent `impl`s, that have a member of this name.
    pub fn library_owners(&mut self, name: &str, owner: Owner) -> Result<Vec<ItemId>> {
        let kind = if owner == Owner::Trait { Kind::Trait } else { Kind::InherentImpl };
        let fits =
            |chunk: &Chunk| chunk.kind == kind && !matches!(owner, Owner::InherentImpl(ty) if !chunk.may_be_for(ty));
        let owners = index().owners.get(name).into_iter().flatten().map(|at| ChunkId(*at));
        owners.filter(|at| fits(chunk(*at))).map(|at| self.library_chunk(at)).collect()
    }

    /// The library's `impl`s of one of its traits that can be for a type of the given name.
    pub(super) fn library_impls(&mut self, trait_name: &str, type_name: &str) -> Result<Vec<ItemId>> {
        let impls = index().impls.get(trait_name).into_iter().flatten().map(|at| ChunkId(*at));
        impls.filter(|at| chunk(*at).may_be_for(type_name)).map(|at| self.library_chunk(at)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lang_item_is_declared_and_recognized() -> Result<()> {
        let mut program = Program::new(crate::map::Map::new(Default::default()));
        for item in LangItem::DECLARED {
            let id = program.lang_item(*item)?;
            assert_eq!(program.lang(id), Some(*item));
        }
        Ok(())
    }

    #[test]
    fn every_item_and_member_parses() -> Result<()> {
        let mut program = Program::new(crate::map::Map::new(Default::default()));
        for (at, chunk) in index().chunks.iter().enumerate() {
            let id = program.library_chunk(ChunkId(at))?;
            for (name, _) in &chunk.members {
                let member = program.library_member(id, name)?;
                assert_eq!(member.map(|member| program.item(member).name.clone()).as_deref(), Some(*name));
            }
        }
        Ok(())
    }
}
