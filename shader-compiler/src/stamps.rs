//! Shares out the sites of an item that a macro writes in several places, with the same tokens in each.
//!
//! No expansion of `#[shader]` knows which site it is at. So each compiles the site of its turn and publishes it under
//! that site's place, and then takes the one that is published under its own. A place is what `module_path!()` and
//! `line!()` give. Sites that one macro call writes in one module have the same place, and only their order tells
//! them apart: rustc expands attributes in the order of the source, unless it has to put them off.

use rustc_hash::FxHashSet;

use crate::Stamps;
use crate::diagnostic::{Position, Span};
use crate::map::{DefId, Map};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub module_path: String,
    pub line_and_column: (u32, u32),
}

/// The sites that one expansion must compile, all of one place, and how it is to publish the result.
pub fn share(map: &Map, sites: &[DefId], turn: usize) -> (Vec<(DefId, Place)>, Option<Stamps>) {
    let mut all: Vec<_> = sites.iter().map(|id| (*id, place(map, *id))).collect();
    if all.len() < 2 {
        return (all, None);
    }
    let modules: FxHashSet<_> = all.iter().map(|(_, place)| &place.module_path).collect();
    let stamps = Stamps { group: sites[0].number() << 32, share_modules: modules.len() < all.len() };
    let has_twins = all.iter().map(|(_, place)| place).collect::<FxHashSet<_>>().len() < all.len();
    if has_twins && come_in_order(map, &all) {
        // With the turn in the key, an expansion that is at another place after all finds nothing.
        all.sort_by_key(|(id, place)| (map.sources.outermost(attribute(map, *id)).file, place.line_and_column));
        return (Vec::from_iter(all.get(turn).cloned()), Some(Stamps { group: stamps.group + turn as u64, ..stamps }));
    }
    // The sites of one place all go to the turn of the first.
    let own = all.get(turn).map(|(_, place)| place).filter(|own| !all[..turn].iter().any(|(_, place)| place == *own));
    (all.iter().filter(|(_, place)| Some(place) == own).cloned().collect(), Some(stamps))
}

fn attribute(map: &Map, id: DefId) -> Span {
    let def = map.def(id);
    def.attribute("shader").map_or(def.span, |it| it.tokens[0].span)
}

fn place(map: &Map, id: DefId) -> Place {
    let Position { line, column } = map.sources.outermost(attribute(map, id)).at;
    Place { module_path: map.module_path(map.def(id).scope), line_and_column: (line, column + 1) }
}

/// Whether rustc meets the sites of each place in the map's order. They must be rounds of the same repetitions, and
/// nothing may keep the attribute's name waiting.
fn come_in_order(map: &Map, sites: &[(DefId, Place)]) -> bool {
    let route = |id| map.sources.outwards(attribute(map, id)).map(|span| (span.file, span.at)).collect::<Vec<_>>();
    let is_direct = |id| {
        let def = map.def(id);
        def.attribute("shader").is_some_and(|it| map.is_named_at_once(it))
    };
    sites.iter().all(|(id, place)| {
        let first = sites.iter().find(|(_, other)| other == place);
        is_direct(*id) && first.is_some_and(|(first, _)| route(*first) == route(*id))
    })
}
