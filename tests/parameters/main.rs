//! The kinds of parameter that are more than a value or a slice, generic entry points, and the hardware's own operations.
//! All of these also run on the simulator.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod each;
mod generic;
mod hardware;
mod parts;

use shader_runtime::Error;

type Outcome = Result<(), Error>;

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, phrase: &str) {
    let text = result.expect_err("the call went ahead").to_string();
    assert!(text.contains(phrase), "{text}");
}

#[track_caller]
fn assert_panics(run: impl FnOnce(), phrase: &str) {
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).expect_err("the call went ahead");
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    assert!(text.is_some_and(|text| text.contains(phrase)), "{text:?}");
}
