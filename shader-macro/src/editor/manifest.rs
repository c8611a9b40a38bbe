//! The crate's name for the runtime. An editor has no command line that would say it, so it comes from `Cargo.toml`.

use std::path::Path;
use std::{env, fs};

const USUAL_PATH: &str = "::shader_runtime";

/// `None` if the crate doesn't depend on the runtime. A new name for it may also come from the workspace's manifest.
pub fn runtime_path() -> Option<String> {
    let Some(package) = env::var_os("CARGO_MANIFEST_DIR") else { return Some(USUAL_PATH.into()) };
    let manifests = Path::new(&package).ancestors().filter_map(|it| fs::read_to_string(it.join("Cargo.toml")).ok());
    let manifests: Vec<_> = manifests.map(|text| text.replace([' ', '\t', '"', '\''], "")).collect();
    let Some(own) = manifests.first() else { return Some(USUAL_PATH.into()) };
    let is_used = |name: &&str| own.lines().any(|line| key_of(line) == Some(name));
    match manifests.iter().filter_map(|text| new_name(text)).find(is_used) {
        Some(name) => Some(format!("::{}", name.replace('-', "_"))),
        None => own.contains("shader-runtime").then(|| USUAL_PATH.into()),
    }
}

/// The name of the dependency that has `package = "shader-runtime"`, in a text without blanks or quotes.
fn new_name(manifest: &str) -> Option<&str> {
    let mut owner = None;
    for line in manifest.lines().filter(|line| !line.starts_with('#')) {
        if line.starts_with('[') || line.contains("={") || line.contains(".package=") {
            owner = key_of(line);
        }
        if line.contains("package=shader-runtime") {
            return owner;
        }
    }
    None
}

/// The `name` of `[dependencies.name]`, of `name=…` and of `name.workspace=…`.
fn key_of(line: &str) -> Option<&str> {
    match line.strip_prefix('[') {
        Some(table) => table.split(']').next()?.rsplit('.').next(),
        None => line.split(['=', '.']).next(),
    }
}

#[test]
fn a_new_name_is_found_in_each_form() {
    for renaming in [
        "[dependencies]\nglam={version=1}\ngpu={package=shader-runtime,version=1}",
        "[dependencies]\ngpu.version=1\ngpu.package=shader-runtime",
        "[target.cfg(unix).dependencies.gpu]\nversion=1\npackage=shader-runtime",
    ] {
        assert_eq!(new_name(renaming), Some("gpu"), "{renaming}");
    }
    assert_eq!(new_name("[dependencies]\n#gpu={package=shader-runtime}\nshader-runtime=1"), None);
}
