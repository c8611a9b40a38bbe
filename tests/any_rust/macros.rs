//! `macro_rules!`, in every place where one can be called.
#![allow(clippy::precedence, reason = "a macro keeps its expression in one piece, which is what is tested")]

macro_rules! stir {
    ($state:ident <- $($word:expr),+ $(,)?) => { $($state = ($state ^ $word).wrapping_mul(0x0100_0193);)+ };
}

macro_rules! sum_of {
    () => { 0 };
    ($first:expr $(, $rest:expr)*) => { $first * 2 + sum_of!($($rest),*) };
}

macro_rules! pair {
    ($part:ty) => {
        ($part, [$part; 2])
    };
}

macro_rules! getters {
    ($ty:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty = $value:expr),* }) => {
        struct $ty { $($(#[$attribute])* $field: $kind),* }
        impl $ty {
            const NEW: Self = Self { $($(#[$attribute])* $field: $value),* };
            $($(#[$attribute])* fn $field(&self) -> $kind { self.$field + $crate::macros::BIAS })*
        }
    };
}

const BIAS: u32 = 5;

getters!(Settings {
    low: u32 = 1,
    #[cfg(any())]
    gone: u32 = 2,
    high: u32 = 1 + 2
});

macro_rules! documented {
    (#[doc = $text:literal] $value:expr) => {
        10 * $value
    };
    ($value:expr) => {
        $value
    };
}

fn a_doc_comment_is_an_attribute(n: u32) -> u32 {
    documented!(
        /// It counts.
        n % 7
    ) + documented!(/* It doesn't. */ n % 5)
}

fn statements_and_expressions(n: u32) -> u32 {
    let mut state = 1u32;
    stir!(state <- n, n >> 7 | 1, state & 3,);
    state ^ sum_of!(n % 7 + 1, 3 - n % 2, 4)
}

fn types_patterns_and_items(n: u32) -> u32 {
    macro_rules! tiny {
        () => {
            0..=3 | 7
        };
    }
    let both: pair!(u32) = (n, [Settings::NEW.low(), Settings::NEW.high()]);
    both.1[(both.0 % 2) as usize] + if matches!(n % 9, tiny!()) { 100 } else { 0 }
}

fn variables_are_hygienic(n: u32) -> u32 {
    let x = n % 100;
    macro_rules! outer_x {
        () => {
            x
        };
    }
    macro_rules! with_own_x {
        ($body:expr) => {{
            let x = 1000;
            $body + x
        }};
    }
    macro_rules! declare {
        ($name:ident) => {
            let x = 3;
            let $name = x * 2;
        };
    }
    let x = x * 7;
    declare!(y);
    with_own_x!(x + outer_x!()) + y + x
}

fn labels_are_hygienic(n: u32) -> u32 {
    macro_rules! thrice {
        ($body:block) => {
            'a: for round in 0..9 {
                if round == 3 {
                    break 'a;
                }
                $body
            }
        };
    }
    let mut count = 0;
    'a: for _ in 0..4 {
        thrice!({
            count += 1;
            if count > n % 20 {
                break 'a;
            }
        });
        count += 2;
    }
    count
}

fn a_later_macro_hides_an_earlier_one(n: u32) -> u32 {
    macro_rules! debug_assert {
        ($value:expr) => {
            $value / 2
        };
    }
    let first = debug_assert!(n);
    macro_rules! debug_assert {
        ($value:expr) => {
            $value / 5
        };
    }
    first ^ debug_assert!(n) ^ line!() ^ column!()
}

cfg_select! {
    any() => { const CHOSEN: u32 = 1; }
    _ => { const CHOSEN: u32 = 2; }
}

fn fragments_are_rustcs(n: u32) -> u32 {
    macro_rules! old {
        ($value:expr_2021) => {
            1
        };
        (_) => {
            2
        };
    }
    macro_rules! count {
        ($($token:tt)*) => { 0 $(+ first!($token))* };
    }
    macro_rules! first {
        ($token:tt) => {
            1
        };
    }
    macro_rules! forward {
        ($visibility:vis) => { count!($visibility <- x) };
    }
    macro_rules! after {
        ($statement:stmt, $value:expr) => {{
            #[allow(redundant_semicolons, reason = "a `let` needs it")]
            {
                $statement;
                1 + $value
            }
        }};
    }
    macro_rules! matches {
        ($($token:tt)*) => {
            7
        };
    }
    let own = old!(_) + 10 * forward!(pub) + 100 * concat!(0x10, 1u8, 'a').len() as u32 + 1000 * matches!();
    own + core::matches!(n, 1) as u32 + after!(let half = n / 2, if half > 9 { half } else { 9 }) + CHOSEN
}

struct Late(u32);

trait Early {
    fn value(&self) -> u32 {
        1
    }
}

impl Early for Late {}

macro_rules! implement {
    () => {
        #[allow(non_local_definitions, reason = "that is what is tested")]
        impl Late {
            fn value(&self) -> u32 {
                self.0 / 3
            }
        }
    };
}

fn _elsewhere() {
    implement!();
}

fn a_macro_in_a_body_writes_an_impl(n: u32) -> u32 {
    Late(n).value() + Early::value(&Late(n))
}

struct Renamed<T>(T);
struct Passed<T>(T);

impl<T> Early for Renamed<T> {}
impl<T> Early for Passed<T> {}

macro_rules! give_value {
    ($ty:ident) => {
        #[allow(non_local_definitions, reason = "that is what is tested")]
        impl $ty<u32> {
            fn value(&self) -> u32 {
                self.0 / 5
            }
        }
    };
}
use give_value as by_another_name;

macro_rules! call_on_passed {
    ($name:ident) => {
        $name!(Passed);
    };
}

fn _by_a_new_name() {
    by_another_name!(Renamed);
}

fn _by_an_argument() {
    call_on_passed!(give_value);
}

fn a_macro_that_writes_an_impl_is_called_by_another_name(n: u32) -> u32 {
    Renamed(n).value() + Passed(n).value() + Early::value(&Renamed(n)) + Early::value(&Passed(n))
}

macro_rules! define_with {
    ($name:ident, $body:block) => {
        macro_rules! $name {
            () => {
                $body
            };
        }
    };
}
define_with!(own_line, { line!() });

fn a_fragment_in_a_written_macro_has_the_line_of_its_call(n: u32) -> u32 {
    n ^ own_line!()
}

cases!(
    fragments_are_rustcs,
    a_macro_that_writes_an_impl_is_called_by_another_name,
    a_fragment_in_a_written_macro_has_the_line_of_its_call,
    a_macro_in_a_body_writes_an_impl,
    a_doc_comment_is_an_attribute,
    statements_and_expressions,
    types_patterns_and_items,
    variables_are_hygienic,
    labels_are_hygienic,
    a_later_macro_hides_an_earlier_one,
);
