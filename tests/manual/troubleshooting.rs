//! The errors that the troubleshooting page quotes are the product's.

use crate::{code_blocks, files, read};

/// The sources that hold messages, and the recorded output of rustc.
const MESSAGES: [(&str, &str); 7] = [
    ("shader-abi/src", "rs"),
    ("shader-compiler/src", "rs"),
    ("shader-ir/src", "rs"),
    ("shader-runtime/src", "rs"),
    ("shader-simulator/src", "rs"),
    ("tests/errors/cases", "stderr"),
    ("tests/errors/phrases", "rs"),
];

/// Joins each line that ends in a backslash to the next, as rustc does in a string.
fn join_continued_lines(source: &str) -> String {
    source.split("\\\n").map(str::trim_start).collect()
}

/// Whether a line has the parts of a quote in order. A `…` in the quote stands for any text.
fn has_quote(line: &str, quote: &str) -> bool {
    quote.split('…').map(str::trim).try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

#[test]
fn every_quoted_error_is_a_real_message() {
    let sources = MESSAGES.into_iter().flat_map(|(folder, extension)| files(folder, extension));
    let messages: String = sources.map(|file| join_continued_lines(&read(file))).collect();
    let is_real = |quote: &str| messages.lines().any(|line| has_quote(line, quote));
    assert!(!is_real("a shader has no heap, so … a message that nobody wrote"));

    let blocks = code_blocks("docs/troubleshooting.md", "text");
    assert!(!blocks.is_empty());
    let invented: Vec<_> = blocks.iter().flat_map(|block| block.lines()).filter(|quote| !is_real(quote)).collect();
    assert!(invented.is_empty(), "no message says {invented:#?}");
}
