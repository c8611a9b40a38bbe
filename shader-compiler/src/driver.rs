//! Takes the marked items of one crate through the stages.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::build::doctest;
use crate::cache::{Cached, Pending, Slot};
use crate::diagnostic::{Diagnostic, Error, Result, Span};
use crate::entry::Instances;
use crate::footprint::{Files, Footprint};
use crate::infer::Session;
use crate::input::{Importer, Marked};
use crate::map::{Attribute, Def, DefId, DefKind, Leaf, Map, leaves_of};
use crate::parse::ast::{self, ItemId};
use crate::resolve::Program;
use crate::source::Token;
use crate::{AbsentMember, Blame, Compiled, Entry, MarkedId, ParamKinds, Site, check, entry, report, stamps};

pub struct Driver {
    pub session: Session,
    importer: Importer,
    marked: Vec<Rc<Registered>>,
    checked: FxHashMap<DefId, Rc<[Error]>>,
    /// Whether any item has had an error. Others may then have been checked for its sake, and are not kept.
    has_errors: bool,
    /// The types and the members that some item's expansion has rustc confirm.
    confirmed: FxHashSet<(String, String)>,
    pub files: Files,
    pending: Option<Pending>,
    #[cfg(feature = "verify")]
    audit: crate::audit::Audit,
}

struct Registered {
    /// The items of the map that it may be.
    sites: Vec<DefId>,
    /// How many with the same sites came before it.
    turn: usize,
    options: Vec<Token>,
    /// Its tokens, as rustc has them.
    leaves: Vec<Leaf>,
    kinds: Vec<ParamKinds>,
}

impl Driver {
    pub fn new(map: Map) -> Self {
        Self {
            session: Session::new(Program::new(map)),
            importer: Importer::default(),
            marked: Vec::new(),
            checked: FxHashMap::default(),
            has_errors: false,
            confirmed: FxHashSet::default(),
            files: Files::default(),
            pending: None,
            #[cfg(feature = "verify")]
            audit: Default::default(),
        }
    }

    pub fn map(&mut self) -> &mut Map {
        &mut self.session.program.map
    }

    pub fn register(&mut self, marked: &Marked) -> MarkedId {
        let map = &mut self.session.program.map;
        if self.marked.is_empty()
            && map.is_doctest()
            && let Some((path, text)) = doctest::source(marked.attribute.at.line)
        {
            map.replace_root(&path, &text);
        }
        let (options, item) = (self.importer.tokens(&marked.options, map), self.importer.tokens(&marked.item, map));
        let attribute = self.importer.span(&marked.attribute, map);
        let sites = map.sites_of(&options, &item, attribute);
        let turn = self.marked.iter().filter(|other| other.sites == sites).count();
        self.add(sites, turn, options, &item)
    }

    /// Registers the marked items of the crate's root, as rustc would hand them over.
    pub fn register_root(&mut self) -> Vec<MarkedId> {
        let root = self.map().root(Map::OWN);
        let mut all = Vec::new();
        for id in self.map().defs_in(root) {
            let def = self.map().def(id);
            if let Some(options) = def.attribute("shader").map(Attribute::arguments) {
                all.push(self.add(vec![id], 0, options.to_vec(), &def.tokens));
            }
        }
        all
    }

    fn add(&mut self, sites: Vec<DefId>, turn: usize, options: Vec<Token>, item: &[Token]) -> MarkedId {
        self.session.program.marked.extend(&sites);
        let is_member = sites.iter().any(|id| self.session.program.map.def(*id).parent.is_some());
        let mut of_sites = sites.iter().filter(|_| !options.is_empty()).map(|id| self.kinds(*id, &options));
        let kinds = of_sites.next().filter(|first| of_sites.all(|other| other == *first)).unwrap_or_default();
        let id = MarkedId { index: self.marked.len(), is_member, kinds: kinds.clone() };
        self.marked.push(Rc::new(Registered { sites, turn, leaves: leaves_of(&options, item), options, kinds }));
        id
    }

    /// The companion can't wait for the crate's other macros. So what is worked out for it here is then forgotten.
    fn kinds(&mut self, id: DefId, options: &[Token]) -> Vec<ParamKinds> {
        if self.map().def(id).kind != DefKind::Fn || !self.map().may_hide_types(id, options) {
            return Vec::new();
        }
        let parsed = self.parse_entry(id, options).ok();
        let kinds = parsed.and_then(|(root, options)| entry::param_kinds(&mut self.session, root, &options));
        let mut program = Program::new(std::mem::replace(self.map(), Map::new(Default::default())));
        program.marked = std::mem::take(&mut self.session.program.marked);
        self.session = Session::new(program);
        kinds.unwrap_or_default()
    }

    pub fn finish(&mut self, index: usize) -> Compiled {
        let marked = self.marked[index].clone();
        let slot = self.slot(index);
        let cached = slot.as_ref().and_then(|slot| slot.read(&mut self.session.program.map, &mut self.files));
        let mut compiled = match cached {
            Some(Cached { absent_members, splice, description }) => {
                Compiled { absent_members, splice, kept: Some(description), ..Compiled::default() }
            }
            None => self.compile_sites(&marked),
        };
        self.pending = slot.filter(|_| compiled.kept.is_none() && !self.has_errors).map(|slot| {
            let footprint = Footprint::of(Some(marked.sites[0]), &mut self.session, &mut self.files);
            slot.prepare(&self.session.program.map, &footprint, &compiled.absent_members, compiled.splice)
        });
        compiled.can_keep = self.pending.is_some();
        compiled.early_kinds = marked.kinds.clone();
        compiled.absent_members.retain(|it| self.confirmed.insert((it.ty.clone(), it.name.clone())));
        compiled
    }

    /// An item that a macro writes in several places has none.
    fn slot(&self, index: usize) -> Option<Slot> {
        let (map, marked) = (&self.session.program.map, &self.marked[index]);
        let [site] = marked.sites[..] else { return None };
        let def = map.def(site);
        let has_its_path =
            |other: &Def| other.name == def.name && map.module_path(other.scope) == map.module_path(def.scope);
        let earlier = self.marked[..index].iter().filter_map(|other| other.sites.first());
        Slot::of(map, site, earlier.filter(|other| has_its_path(&map.def(**other))).count(), &marked.leaves)
    }

    pub fn keep(&mut self, description: &str) {
        self.pending.take().expect("the item can be kept").write(description);
    }

    fn compile_sites(&mut self, marked: &Registered) -> Compiled {
        let mut compiled = Compiled::default();
        if marked.sites.is_empty() {
            let message =
                "`#[shader]` goes on a `fn`, `struct`, `enum`, `const`, `static`, `type`, `trait`, `impl` or `mod`";
            compiled.diagnostics.push(Diagnostic { at: None, message: message.into(), blame: Blame::Shader });
        }
        let ((own, stamps), mut sites) = (stamps::share(self.map(), &marked.sites, marked.turn), Vec::new());
        compiled.stamps = stamps;
        #[cfg(feature = "reload")]
        let last = own.last().map(|(id, _)| *id);
        self.session.used_bodies.clear();
        self.session.program.used_tables.clear();
        for (id, place) in own {
            let mut errors = self.check(id).to_vec();
            let mut entries = Vec::new();
            if errors.is_empty() && !marked.options.is_empty() {
                match self.compile(id, &marked.options, Instances::Listed) {
                    Ok(compiled) => entries = compiled,
                    Err(found) => errors = found,
                }
            }
            #[cfg(feature = "verify")]
            errors.extend(self.audit.differences(&mut self.session));
            // rustc has accepted the tests' shaders, so this shows that the rules refuse no valid Rust.
            #[cfg(all(feature = "verify", feature = "reload"))]
            if errors.is_empty() {
                errors = crate::reload::rules::errors(&mut self.session, |_| true);
            }
            self.has_errors |= !errors.is_empty();
            sites.push(Site { module_path: place.module_path, place: place.line_and_column, entries });
            // The check of another item may follow, whose assumptions are its own to confirm.
            compiled.absent_members.extend(self.absent_members(id, marked));
            for error in &errors {
                if self.own_leaves(id, marked).contains(&error.span) || !self.is_reported_elsewhere(error, id) {
                    let new = self.diagnostics(error, id, marked).into_iter();
                    compiled.diagnostics.extend(Vec::from_iter(new.filter(|it| !compiled.diagnostics.contains(it))));
                }
            }
            if matches!(self.map().def(id).kind, DefKind::Const | DefKind::Static) {
                let program = &mut self.session.program;
                compiled.splice = program.parsed_def(id).ok().and_then(|item| program.splice_id(item)).map(|it| it.0);
            }
        }
        compiled.diagnostics.extend(ambiguity(&sites));
        compiled.site = sites.pop();
        #[cfg(feature = "reload")]
        if let Some((id, site)) = last.zip(compiled.site.as_mut()) {
            crate::reload::add_recipes(self, id, &mut site.entries);
        }
        compiled
    }

    fn absent_members(&mut self, id: DefId, marked: &Registered) -> Vec<AbsentMember> {
        let mut all = Vec::<AbsentMember>::new();
        // Otherwise the expansion may stand in another module than the site.
        let is_placed = marked.sites.len() == 1 && !self.map().off_disk_items().contains(&id);
        let from = if is_placed { self.map().def(id).scope } else { self.map().root(Map::OWN) };
        for assumed in self.session.assumptions() {
            let map = &self.session.program.map;
            if assumed.def.is_none_or(|def| map.can_name(from, def))
                && !all.iter().any(|known| known.ty == assumed.ty && known.name == assumed.name)
            {
                let otherwise = self.diagnostics(&assumed.error(), id, marked).remove(0);
                all.push(AbsentMember { ty: assumed.ty, name: assumed.name, otherwise });
            }
        }
        all
    }

    pub fn check(&mut self, id: DefId) -> Rc<[Error]> {
        self.checked.entry(id).or_insert_with(|| check::marked(&mut self.session, id).into()).clone()
    }

    /// Those of the instances that an entry point lists, or the one that an alias names.
    pub fn compile(&mut self, id: DefId, options: &[Token], listed: Instances) -> Result<Vec<Entry>, Vec<Error>> {
        let one = |error: Box<Error>| vec![*error];
        let is_alias = self.map().def(id).kind == DefKind::Alias;
        let (id, which) = match options {
            [only] if only.is("instance") && is_alias => {
                let alias = self.session.program.parsed_def(id).map_err(one)?;
                let (function, args) = entry::named_by(&mut self.session, alias).map_err(one)?;
                (function, Instances::Given(args))
            }
            [first, ..] if first.is("instance") => {
                let message =
                    "`#[shader(instance)]` has no other options, and goes on an alias: `type Name = kernel<f32>;`";
                return Err(one(Error::shader(first.span, message)));
            }
            _ => (id, listed),
        };
        let (root, options) = self.parse_entry(id, options).map_err(one)?;
        entry::compile(&mut self.session, root, &options, which)
    }

    /// An entry point, and its options.
    fn parse_entry(&mut self, id: DefId, options: &[Token]) -> Result<(ItemId, Vec<ast::Attribute>)> {
        let program = &mut self.session.program;
        let def = program.map.def(id);
        let options = def.attribute("shader").map_or(options, Attribute::arguments);
        if def.parent.is_some() || def.kind != DefKind::Fn {
            let message = "only a free function can be an entry point; write a bare `#[shader]`";
            return Err(Error::shader(options[0].span, message));
        }
        let root = program.parsed_def(id)?;
        Ok((root, program.parser().shader_options(id, root, options)?))
    }

    fn diagnostics(&mut self, error: &Error, id: DefId, marked: &Registered) -> Vec<Diagnostic> {
        let own = self.own_leaves(id, marked);
        let def = self.map().def(id);
        let in_attribute = |span: Span| {
            let mut leaves = def.attributes.iter().flat_map(|attribute| leaves_of(&attribute.tokens, &[]));
            leaves.any(|(_, known)| known == span).then_some(span.at)
        };
        let place = |span| own.iter().position(|known| *known == span).map(|at| marked.leaves[at].1.at);
        report::diagnostics(error, &self.session.program.map.sources, |span| place(span).or_else(|| in_attribute(span)))
    }

    /// The spans that the map has for a marked item's leaves.
    fn own_leaves(&mut self, id: DefId, marked: &Registered) -> Vec<Span> {
        let def = self.map().def(id);
        let options = def.attribute("shader").map_or(&marked.options[..], Attribute::arguments);
        leaves_of(options, &def.tokens).into_iter().map(|(_, span)| span).collect()
    }

    /// Whether the error is in another marked item, whose own check finds it.
    fn is_reported_elsewhere(&mut self, error: &Error, own: DefId) -> bool {
        let is_same = |other: &Error| other.span == error.span && other.message == error.message;
        self.marked.clone().iter().any(|marked| {
            let mut others = marked.sites.iter().skip(marked.turn).take(1).filter(|id| **id != own);
            others.any(|id| self.check(*id).iter().any(is_same) && self.own_leaves(*id, marked).contains(&error.span))
        })
    }
}

/// Sites of one place can't be told apart.
fn ambiguity(sites: &[Site]) -> Option<Diagnostic> {
    let message = "one macro call writes this entry point several times, and a shader can't tell which is which; give \
                   each a name or a module of its own";
    let has_clash = sites.iter().any(|site| site.entries != sites[0].entries);
    has_clash.then(|| Diagnostic { at: None, message: message.into(), blame: Blame::Shader })
}
