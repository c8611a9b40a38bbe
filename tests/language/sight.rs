//! A name means what rustc can see from where it is written.

use shader_runtime::shader;

use crate::digest;

cases!(private_members, traits_out_of_scope, unnamed_imports, other_crate, beside_separate_impls, beside_stand_ins);

#[shader]
mod library {
    pub struct Inner {
        pub n: u32,
    }

    impl Inner {
        pub fn size(&self) -> u32 {
            self.n / 3
        }
    }

    pub struct Outer {
        n: u32,
        inner: Inner,
    }

    impl core::ops::Deref for Outer {
        type Target = Inner;

        fn deref(&self) -> &Inner {
            &self.inner
        }
    }

    impl Outer {
        const STEP: u32 = 5;

        fn size(&self) -> u32 {
            self.n / Self::STEP
        }
    }

    pub trait Stepped {
        const STEP: u32 = 7;
    }

    impl Stepped for Outer {}

    pub fn outer(n: u32) -> (Outer, u32) {
        let outer = Outer { n: !n, inner: Inner { n } };
        let own = outer.size() ^ outer.n;
        (outer, own)
    }

    #[shader_runtime::shader(compute, workgroup_size(1))]
    pub fn inside(n: u32, out: &mut [u32]) {
        let outer = outer(n).0;
        (out[0], out[1]) = (outer.n, outer.size());
    }

    #[derive(Clone, Copy)]
    pub struct Number(pub u32);

    pub trait Public {
        fn get(&mut self) -> u32;
        fn add(&self, other: Number) -> u32;
    }

    trait Private {
        fn get(&self) -> u32;
    }

    pub trait Unused {
        fn get(self) -> u32;
    }

    pub trait Halved {
        fn halved(&self) -> u32;
    }

    impl Public for Number {
        fn get(&mut self) -> u32 {
            Private::get(self) + Unused::get(*self)
        }

        fn add(&self, other: Number) -> u32 {
            self.0 | other.0
        }
    }

    impl Private for Number {
        fn get(&self) -> u32 {
            self.0 / 2
        }
    }

    impl Unused for Number {
        fn get(self) -> u32 {
            self.0 / 4
        }
    }

    impl Halved for Number {
        fn halved(&self) -> u32 {
            self.0 / 2
        }
    }

    impl core::ops::Add for Number {
        type Output = u32;

        fn add(self, other: Self) -> u32 {
            self.0.wrapping_add(other.0)
        }
    }
}

#[shader]
fn private_members(n: u32) -> u32 {
    use library::Stepped;
    let (outer, own) = library::outer(n);
    digest([own, outer.n, outer.size(), library::Outer::STEP])
}

#[test]
fn an_entry_point_in_a_module_sees_its_private_members() {
    let (gpu, mut want) = (crate::support::gpu(), [0; 2]);
    let mut out = gpu.zeros(2).unwrap();
    library::inside::dispatch(&gpu, 1, 1000, &mut out).unwrap();
    library::inside::run_on_cpu(1, 1000, &mut want);
    assert_eq!(out.to_vec().unwrap(), want);
}

#[shader]
mod public_only {
    use super::library::{Number, Public};

    pub fn both(n: u32) -> [u32; 2] {
        let mut number = Number(n);
        [number.get(), number.add(Number(77))]
    }
}

#[shader]
fn traits_out_of_scope(n: u32) -> u32 {
    digest(public_only::both(n))
}

#[shader]
fn unnamed_imports(n: u32) -> u32 {
    use library::{Halved as _, Public as _, Unused as _};
    let number = library::Number(n);
    digest([number.halved(), number.get(), number.add(number)])
}

#[shader]
fn other_crate(n: u32) -> u32 {
    shader_examples::cells::Cells::new(n).len() as u32 ^ n
}

#[shader]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank<T>(T);

impl Rank<u32> {
    fn on_the_host(self) -> String {
        self.0.to_string()
    }
}

#[shader]
fn beside_separate_impls(n: u32) -> u32 {
    Rank(n).max(Rank(100)).0
}

#[test]
fn a_separate_impl_serves_the_host() {
    assert_eq!(Rank(beside_separate_impls(7)).on_the_host(), "100");
}

/// Each of these members has a namesake in the shader library that the real type lacks.
#[shader]
mod namesakes {
    use shader_runtime::glam::{IVec2, UVec2};

    trait Bits {
        fn len(&self) -> usize;
    }

    impl Bits for [u32; 2] {
        fn len(&self) -> usize {
            64
        }
    }

    trait Tile {
        const NEG_X: Self;
        fn perp(self) -> Self;
        fn as_uvec2(&self) -> Self;
    }

    impl Tile for UVec2 {
        const NEG_X: Self = Self::new(7, 0);

        fn perp(self) -> Self {
            Self::new(7 - self.y % 8, self.x)
        }

        fn as_uvec2(&self) -> Self {
            self % 8
        }
    }

    trait Rough {
        const PI: Self;
    }

    impl Rough for f32 {
        const PI: f32 = 3.0;
    }

    pub fn all(n: u32) -> [u32; 10] {
        let (words, tile, signed) = ([n, 1], UVec2::new(n, n / 3), IVec2::new(5, n as i32 / 2));
        let lengths = [words.len(), <[u32; 2]>::len(&words), [n; 3].len()].map(|len| len as u32);
        let (own, real) = ([tile.perp().x, tile.as_uvec2().y, UVec2::NEG_X.x], signed.perp().as_uvec2());
        let constants = [f32::PI, core::f32::consts::PI].map(f32::to_bits);
        [lengths[0], lengths[1], lengths[2], own[0], own[1], own[2], real.x, real.y, constants[0], constants[1]]
    }
}

#[shader]
fn beside_stand_ins(n: u32) -> u32 {
    digest(namesakes::all(n))
}
