//! Reads the names in the shader library, by the layout that its README gives.

use std::path::PathBuf;

use crate::{files, read};

/// An item that starts in column 0.
pub struct Item {
    pub file: PathBuf,
    /// The real module, which counts only if the item is public.
    pub module: String,
    /// Its first line.
    pub header: String,
    /// The names of the functions and constants in it that a shader may use.
    pub members: Vec<String>,
}

impl Item {
    pub fn is_inherent_impl(&self) -> bool {
        self.header.starts_with("impl") && !self.header.contains(" for ")
    }

    /// The keyword and the name of an item that users can name.
    pub fn public_name(&self) -> Option<(&str, &str)> {
        let (keyword, rest) = self.header.strip_prefix("pub ")?.split_once(' ')?;
        Some((keyword, leading_name(rest)))
    }
}

fn leading_name(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or(text)
}

/// Whether the item on this line is there only to give an error. Its body starts on the same line or on the next.
fn is_refusal(line: &str, next: &str) -> bool {
    let body = if line.ends_with('{') { next } else { line.split_once('{').map_or("", |(_, body)| body) };
    ["compile_error!", "address_of("].iter().any(|refusal| body.trim_start().starts_with(refusal))
}

fn member_name(line: &str) -> Option<&str> {
    let rest = ["    fn ", "    const fn ", "    const "].iter().find_map(|start| line.strip_prefix(start))?;
    Some(leading_name(rest)).filter(|name| !name.starts_with("__"))
}

pub fn items() -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    for file in files("shader-compiler/library", "rs") {
        let text = read(&file);
        let mut module = "";
        for (line, next) in text.lines().zip(text.lines().skip(1).chain([""])) {
            if is_refusal(line, next) {
                continue;
            }
            if let Some(path) = line.strip_prefix("// module: ") {
                module = path;
            } else if line.starts_with(char::is_alphabetic) {
                items.push(Item { file: file.clone(), module: module.into(), header: line.into(), members: vec![] });
            } else if let (Some(name), Some(owner)) = (member_name(line), items.last_mut()) {
                owner.members.push(name.into());
            }
        }
    }
    items
}
