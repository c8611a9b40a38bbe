//! A name means what rustc takes it to mean.
#![allow(nonstandard_style, unused_imports, reason = "the names are meant to mislead")]

mod near {
    pub fn scaled(n: u32) -> u32 {
        n / 2
    }

    pub fn shifted(n: u32) -> u32 {
        n >> 3
    }

    pub const limit: u32 = 7;
}

mod far {
    pub use super::near::*;

    pub fn scaled(n: u32) -> u32 {
        n / 3
    }
}

mod private {
    #[allow(dead_code, reason = "a glob must not bring it")]
    fn shifted(n: u32) -> u32 {
        n >> 1
    }
}

mod glam {
    pub fn vec2(a: f32, b: f32) -> shader_runtime::glam::Vec2 {
        shader_runtime::glam::vec2(b, a)
    }
}

mod f32 {
    pub const EPSILON: f32 = 0.5;
}

fn an_item_hides_a_glob(n: u32) -> u32 {
    use far::*;
    use private::*;
    scaled(n) ^ shifted(n) ^ crate::names::near::scaled(n)
}

fn a_glob_hides_a_variable(n: u32) -> u32 {
    let scaled = |n| n % 5;
    scaled(n) + {
        use far::*;
        scaled(n)
    }
}

fn a_constant_is_a_pattern_however_it_is_spelled(n: u32) -> u32 {
    use near::limit;
    match n {
        limit => 100,
        Other => Other % 9,
    }
}

fn modules_named_like_the_standard_ones(n: u32) -> u32 {
    (glam::vec2(1.0, (n % 50) as f32).x + f32::EPSILON * 100.0 + f32::from_bits(0x4000_0000)) as u32
}

fn own_items_named_like_the_prelude(n: u32) -> u32 {
    enum Option {
        Some(u32),
        None,
    }
    use Option::*;
    fn drop(n: u32) -> Option {
        if n % 3 == 1 { None } else { Some(n / 2) }
    }
    if let Some(half) = drop(n) { half } else { 9 }
}

fn an_impl_in_a_body(n: u32) -> u32 {
    struct Counter(u32);
    fn _elsewhere() {
        #[allow(non_local_definitions, reason = "that is what is tested")]
        impl Counter {
            fn clone(&self) -> u32 {
                self.0 / 7
            }
        }
    }
    Counter(n).clone()
}

mod circle {
    pub use self::inner::scaled;
    pub use super::near::*;

    pub mod inner {
        use super::*;
        pub use crate::names::far::*;
    }
}

fn an_import_hides_a_glob_from_a_cycle(n: u32) -> u32 {
    circle::scaled(n) ^ circle::inner::scaled(n / 2)
}

mod refined {
    pub mod plain {
        pub const SCALE: u32 = 3;
        #[expect(dead_code, reason = "it is hidden")]
        pub struct Unit;
    }

    pub use self::plain::*;

    #[derive(Clone, Copy)]
    pub struct Unit(pub u32);
}

fn a_derived_item_hides_a_glob_from_another(n: u32) -> u32 {
    use refined::*;
    Unit(n / SCALE).0
}

cases!(
    a_derived_item_hides_a_glob_from_another,
    an_import_hides_a_glob_from_a_cycle,
    an_item_hides_a_glob,
    a_glob_hides_a_variable,
    a_constant_is_a_pattern_however_it_is_spelled,
    modules_named_like_the_standard_ones,
    own_items_named_like_the_prelude,
    an_impl_in_a_body,
);
