//! Every link within the repository leads to a file, and to a heading if it names one.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::{files, read};

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut heading = None;
    for event in Parser::new(&read(page)) {
        match (event, &mut heading) {
            (Event::Start(Tag::Heading { .. }), _) => heading = Some(String::new()),
            (Event::Text(text) | Event::Code(text), Some(heading)) => heading.push_str(&text),
            (Event::End(TagEnd::Heading(_)), Some(title)) => {
                title.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
                anchors.push(title.to_lowercase().replace(' ', "-"));
                heading = None;
            }
            _ => {}
        }
    }
    anchors
}

fn relative_links(page: &Path) -> Vec<String> {
    let text = read(page);
    let links = Parser::new_ext(&text, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    links.filter(|link| !link.contains("://")).collect()
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|own| own == anchor))
}

#[test]
fn every_relative_link_resolves() {
    let mut broken = Vec::new();
    for page in files("docs", "md").into_iter().chain([PathBuf::from("README.md")]) {
        let links = relative_links(&page).into_iter().filter(|link| !resolves(&page, link));
        broken.extend(links.map(|link| format!("{}: {link}", page.display())));
    }
    assert!(broken.is_empty(), "these lead nowhere: {broken:#?}");
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let readme = Path::new("README.md");
    assert!(resolves(readme, "docs/language.md#what-it-cant-see"));
    assert!(!resolves(readme, "docs/language.md#no-such-heading"));
    assert!(!resolves(readme, "docs/no-such-page.md"));
}

#[test]
fn the_readme_lists_every_page() {
    let listed: Vec<PathBuf> = relative_links(Path::new("README.md")).into_iter().map(PathBuf::from).collect();
    let missing: Vec<_> = files("docs", "md").into_iter().filter(|page| !listed.contains(page)).collect();
    assert!(missing.is_empty(), "the README lacks {missing:?}");
}
