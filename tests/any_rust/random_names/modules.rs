//! A random tree of modules with definitions, imports and globs, and a rough idea of what each name means in it.
//!
//! That idea only keeps the programs valid. rustc alone says what they compute.

use std::collections::{BTreeMap, BTreeSet};

use crate::dice::Dice;

/// Each module's path from the program's root, after those of the modules around it.
pub const PATHS: [&str; 5] = ["", "::a", "::a::b", "::b", "::b::a"];

/// Functions, structs and traits. An import can rename one of a pair to the other.
pub const FUNCTIONS: [&str; 2] = ["f", "g"];
pub const STRUCTS: [&str; 2] = ["S", "R"];
pub const TRAITS: [&str; 2] = ["T", "U"];

/// A module's path and a name in it.
pub type Place = (&'static str, &'static str);

#[derive(Clone, Copy)]
pub struct Binding {
    /// The module in which it is visible.
    pub reach: &'static str,
    /// What it imports, unless it is a definition.
    pub source: Option<Place>,
}

pub struct Glob {
    pub module: &'static str,
    pub source: &'static str,
    pub reach: &'static str,
}

#[derive(Default)]
pub struct Modules {
    pub bindings: BTreeMap<Place, Binding>,
    pub globs: Vec<Glob>,
}

pub fn parent(module: &'static str) -> Option<&'static str> {
    module.rsplit_once("::").map(|(parent, _)| parent)
}

pub fn random_reach(dice: &Dice, module: &'static str) -> &'static str {
    dice.pick(&["", "", "", module, parent(module).unwrap_or(module)])
}

impl Modules {
    pub fn new(dice: &Dice) -> Self {
        let mut modules = Self::default();
        for module in PATHS {
            for source in (0..dice.below(3)).map(|_| dice.pick(&PATHS)).filter(|source| *source != module) {
                modules.globs.push(Glob { module, source, reach: random_reach(dice, module) });
            }
            for pair in [FUNCTIONS, STRUCTS, TRAITS] {
                for name in pair.into_iter().filter(|_| dice.percent(45)) {
                    let source = dice.percent(45).then(|| (dice.pick(&PATHS), dice.pick(&pair)));
                    modules.bindings.insert((module, name), Binding { reach: random_reach(dice, module), source });
                }
            }
        }
        while modules.drop_a_bad_import() || modules.hide_an_ambiguous_trait() {}
        modules
    }

    fn drop_a_bad_import(&mut self) -> bool {
        let is_bad = |binding: &Binding| binding.source.is_some_and(|it| self.meaning(it, binding.reach).is_none());
        let bad = self.bindings.iter().find(|(_, binding)| is_bad(binding)).map(|(place, _)| *place);
        bad.and_then(|place| self.bindings.remove(&place)).is_some()
    }

    /// A shader refuses these, since rustc's choice depends on the order in which it resolves imports.
    fn hide_an_ambiguous_trait(&mut self) -> bool {
        let mut places = PATHS.into_iter().flat_map(|module| TRAITS.map(|name| (module, name)));
        let ambiguous = places.find(|place| self.meanings(*place, &[place.0], &[]).len() > 1);
        self.bindings.extend(ambiguous.map(|place| (place, Binding { reach: "", source: None })));
        ambiguous.is_some()
    }

    /// The definition that a name means, if it has one meaning and `user` can see it.
    pub fn meaning(&self, place: Place, user: &'static str) -> Option<Place> {
        let is_unambiguous = self.meanings(place, &[place.0], &[]).len() == 1;
        self.meanings(place, &[user], &[]).pop_first().filter(|_| is_unambiguous)
    }

    /// The definitions that all of `users` get through a name. `route` has the names that led here.
    fn meanings(&self, place: Place, users: &[&'static str], route: &[Place]) -> BTreeSet<Place> {
        let is_visible = |reach: &str| users.iter().all(|user| user.starts_with(reach));
        if route.contains(&place) {
            return BTreeSet::new();
        }
        let (route, inner_users) = ([route, &[place]].concat(), [users, &[place.0]].concat());
        match self.bindings.get(&place) {
            Some(binding) if !is_visible(binding.reach) => BTreeSet::new(),
            Some(Binding { source: None, .. }) => BTreeSet::from([place]),
            Some(Binding { source: Some(source), .. }) => self.meanings(*source, &[place.0], &route),
            None => {
                let globs = self.globs.iter().filter(|glob| glob.module == place.0 && is_visible(glob.reach));
                globs.flat_map(|glob| self.meanings((glob.source, place.1), &inner_users, &route)).collect()
            }
        }
    }
}
