//! Infers the functions of `fixtures.rs` in this process. rustc compiles them too, and both must find the same type
//! behind each `impl Sized`.

mod fixtures;

use super::Session;
use super::ty::Args;
use crate::build::rustc::Invocation;
use crate::map::Map;
use crate::resolve::Program;

fn inferred(name: &str) -> String {
    let mut map = Map::new(Invocation::parse(["--edition=2024", "lib.rs"].into_iter().map(String::from)));
    map.replace_root("lib.rs".as_ref(), include_str!("fixtures.rs"));
    let all = map.defs_in(map.root(Map::OWN));
    let def = all.into_iter().find(|id| &*map.def(*id).name == name).expect("the fixture is in the root");
    let mut session = Session::new(Program::new(map));
    let item = session.program.parsed_def(def).unwrap();
    let body = session.body(item, &Args::default()).unwrap();
    session.show(&body.table.resolve(&body.opaques[0]))
}

/// `core::option::Option<u8>` becomes `Option<u8>`.
fn without_paths(ty: &str) -> String {
    let words = ty.split_inclusive(['<', '(', '[', '&', ' ']);
    words.map(|word| word.rsplit_once("::").map_or(word, |(_, last)| last)).collect()
}

macro_rules! fixtures {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(inferred(stringify!($name)), without_paths(std::any::type_name_of_val(&fixtures::$name())));
        }
    )*};
}

fixtures! {
    literals_have_defaults a_later_use_types_a_literal shifts_and_casts_leave_literals_alone operators_choose_by_both_sides
    methods_are_tried_by_value_first deref_is_followed branches_coerce patterns_bind_references
    closures_take_their_bounds adapters_have_items one_impl_settles_a_parameter const_parameters question_marks_convert
}
