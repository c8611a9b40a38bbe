//! The manual is true to the product. Its snippets are doctests, which `src/lib.rs` registers, and these test the rest.

mod library;
mod links;
#[path = "../support/probes.rs"]
mod probes;
#[path = "../support/rustc.rs"]
mod rustc;
mod troubleshooting;
mod tutorial;

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
}

/// The files with this extension in a folder and below it, in order.
fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// The text of each of a page's code blocks in this language.
fn code_blocks(page: &str, language: &str) -> Vec<String> {
    let text = read(page);
    let mut events = Parser::new(&text);
    let mut blocks = Vec::new();
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) = event
            && label.split(',').next() == Some(language)
        {
            let mut block = String::new();
            while let Some(Event::Text(part)) = events.next() {
                block.push_str(&part);
            }
            blocks.push(block);
        }
    }
    blocks
}
