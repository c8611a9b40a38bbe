//! Takes the marked items of one crate through the stages.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::build::doctest;
use crate::diagnostic::{Diagnostic, Error, Result, Span};
use crate::infer::Session;
use crate::input::{Importer, Marked};
use crate::map::{Attribute, DefId, DefKind, Leaf, Map, leaves_of};
use crate::parse::ast::{self, ItemId};
use crate::resolve::Program;
use crate::source::Token;
use crate::{AbsentMember, Blame, Compiled, Entry, MarkedId, ParamKinds, Site, check, entry, report, stamps};

pub struct Driver {
    session: Session,
    importer: Importer,
    marked: Vec<Rc<Registered>>,
    checked: FxHashMap<DefId, Rc<[Error]>>,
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
        let mut compiled = Compiled::default();
        if marked.sites.is_empty() {
            let message =
                "`#[shader]` goes on a `fn`, `struct`, `enum`, `const`, `static`, `type`, `trait`, `impl` or `mod`";
            compiled.diagnostics.push(Diagnostic { at: None, message: message.into(), blame: Blame::Shader });
        }
        let ((own, stamps), mut sites) = (stamps::share(self.map(), &marked.sites, marked.turn), Vec::new());
        compiled.stamps = stamps;
        compiled.early_kinds = marked.kinds.clone();
        for (id, place) in own {
            let mut errors = self.check(id).to_vec();
            let mut entries = Vec::new();
            if errors.is_empty() && !marked.options.is_empty() {
                match self.compile(id, &marked.options) {
                    Ok(compiled) => entries = compiled,
                    Err(found) => errors = found,
                }
            }
            #[cfg(feature = "verify")]
            errors.extend(self.audit.differences(&mut self.session));
            sites.push(Site { module_path: place.module_path, place: place.line_and_column, entries });
            for diagnostic in errors.iter().flat_map(|error| self.diagnostics(error, id, &marked)) {
                if !compiled.diagnostics.contains(&diagnostic) {
                    compiled.diagnostics.push(diagnostic);
                }
            }
            for assumed in std::mem::take(&mut self.session.unconfirmed) {
                let message = format!(
                    "this is an inherent `{0}` that a shader can't see; write `Trait::{0}(value)` for the trait's, or a \
                     function that does its work",
                    assumed.name
                );
                let otherwise = self.diagnostics(&Error::shader(assumed.span, message), id, &marked).pop();
                compiled.absent_members.extend(otherwise.map(|otherwise| AbsentMember {
                    ty: assumed.ty,
                    name: assumed.name,
                    otherwise,
                }));
            }
            if matches!(self.map().def(id).kind, DefKind::Const | DefKind::Static) {
                let program = &mut self.session.program;
                compiled.splice = program.parsed_def(id).ok().and_then(|item| program.splice_id(item)).map(|it| it.0);
            }
        }
        compiled.diagnostics.extend(ambiguity(&sites));
        compiled.site = sites.pop();
        compiled
    }

    fn check(&mut self, id: DefId) -> Rc<[Error]> {
        self.checked.entry(id).or_insert_with(|| check::marked(&mut self.session, id).into()).clone()
    }

    /// The instances that an entry point lists, or the one that an alias names.
    fn compile(&mut self, id: DefId, options: &[Token]) -> Result<Vec<Entry>, Vec<Error>> {
        let one = |error: Box<Error>| vec![*error];
        let is_alias = self.map().def(id).kind == DefKind::Alias;
        let (id, args) = match options {
            [only] if only.is("instance") && is_alias => {
                let alias = self.session.program.parsed_def(id).map_err(one)?;
                let (function, args) = entry::named_by(&mut self.session, alias).map_err(one)?;
                (function, Some(args))
            }
            [first, ..] if first.is("instance") => {
                let message =
                    "`#[shader(instance)]` has no other options, and goes on an alias: `type Name = kernel<f32>;`";
                return Err(one(Error::shader(first.span, message)));
            }
            _ => (id, None),
        };
        let (root, options) = self.parse_entry(id, options).map_err(one)?;
        entry::compile(&mut self.session, root, &options, args)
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
        if !own.contains(&error.span) && self.is_reported_elsewhere(error, id) {
            return Vec::new();
        }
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
