//! This package holds the examples and the end-to-end tests, and tests the manual's snippets.

macro_rules! manual {
    ($($name:ident: $page:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($page)]
        mod $name {}
    )*};
}

manual! {
    readme: "../README.md",
    guide: "../docs/guide.md",
    language: "../docs/language.md",
    runtime: "../docs/runtime.md",
    graphics: "../docs/graphics.md",
    debugging: "../docs/debugging.md",
}
