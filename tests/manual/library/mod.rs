//! Generates `docs/library.md`. A name is listed if the shader library has it, and rustc finds it in the real crate.

mod families;
mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use families::Family;
use source::Item;

use crate::probes;
use crate::rustc::Rustc;

/// The library declares this trait only in order to refuse its `impl`s.
const REFUSED_TRAIT: &str = "Drop";

fn in_code(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    names.join(", ")
}

struct Page {
    rustc: Rustc,
    items: Vec<Item>,
    text: String,
}

impl Page {
    /// Adds a heading or a paragraph, in lines of at most 120 columns.
    fn write(&mut self, paragraph: &str) {
        let mut line = String::new();
        self.text.push('\n');
        for word in paragraph.split_inclusive(' ') {
            if line.len() + word.trim_end().len() > 120 {
                self.text += &format!("{}\n", line.trim_end());
                line.clear();
            }
            line.push_str(word);
        }
        self.text += &format!("{line}\n");
    }

    fn lines_that_rustc_refuses(&self, source: &str) -> BTreeSet<usize> {
        let options = ["--crate-type=lib", "--error-format=short", "-Awarnings"];
        let said = self.rustc.build("probes.rs", source, &options).err().unwrap_or_default();
        probes::refused_lines("probes.rs", &said)
    }

    /// The names in the inherent `impl`s of the files whose paths start so.
    fn inherent_names(&self, files: &str) -> BTreeSet<String> {
        let start = format!("shader-compiler/library/{files}");
        let is_in_files = |item: &&Item| item.file.to_string_lossy().replace('\\', "/").starts_with(&start);
        let impls = self.items.iter().filter(is_in_files).filter(|item| item.is_inherent_impl());
        impls.flat_map(|item| item.members.clone()).collect()
    }

    /// For each member, the types of the family that have it.
    fn owners(&self, family: &Family) -> BTreeMap<String, Vec<&'static str>> {
        let (imports, names) = (families::imports(), self.inherent_names(family.files));
        let probes_of = |ty| names.iter().map(move |name| (ty, name.clone()));
        let asked: Vec<_> = family.types().into_iter().flat_map(probes_of).collect();
        let refused = self.lines_that_rustc_refuses(&probes::module(&imports, &asked));
        let real_members: Vec<_> = refused.iter().map(|line| &asked[line - 2]).collect();

        let mut owners: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for ty in family.types() {
            let real = real_members.iter().filter(|(owner, _)| *owner == ty).map(|(_, name)| name.clone()).collect();
            for (_, name) in probes::in_the_library(&imports, ty, &real) {
                owners.entry(name).or_default().push(ty);
            }
        }
        owners
    }

    fn write_family(&mut self, family: &Family) {
        let mut casts = Vec::new();
        let mut by_owners: BTreeMap<Vec<&str>, Vec<String>> = BTreeMap::new();
        for (name, owners) in self.owners(family) {
            if name.starts_with("as_") && name.contains("vec") {
                casts.push(name);
            } else {
                by_owners.entry(owners).or_default().push(name);
            }
        }
        assert!(!by_owners.is_empty(), "{} have no members", family.title);

        self.write(&format!("### {}", family.title));
        let mut groups: Vec<_> = by_owners.into_iter().collect();
        groups.sort_by_key(|(owners, _)| std::cmp::Reverse(owners.len()));
        for (owners, names) in groups {
            self.write(&format!("**On {}:** {}.", in_code(owners), in_code(names)));
        }
        if !casts.is_empty() {
            self.write(&format!("**Casts to another vector of the same length:** {}.", in_code(casts)));
        }
    }

    /// Those of the names that the real module has.
    fn real_names(&self, module: &str, names: BTreeSet<String>) -> Vec<String> {
        let imports: String = names.iter().map(|name| format!("use {module}::{name};\n")).collect();
        let refused = self.lines_that_rustc_refuses(&format!("use shader_runtime::glam;\n{imports}"));
        (2..).zip(names).filter(|(line, _)| !refused.contains(line)).map(|(_, name)| name).collect()
    }

    fn write_module(&mut self, module: &str) {
        let items = self.items.iter().filter(|item| item.module == module);
        let public: BTreeMap<&str, (&str, &Item)> =
            items.filter_map(|item| item.public_name().map(|(keyword, name)| (name, (keyword, item)))).collect();
        let names = public.keys().filter(|name| **name != REFUSED_TRAIT).map(|name| name.to_string()).collect();
        let real = self.real_names(module, names);

        let mut paragraphs = vec![format!("### `{module}`")];
        for (title, keywords) in [("Functions", "fn"), ("Types", "struct enum type"), ("Traits", "trait")] {
            let names: Vec<_> = real.iter().filter(|name| keywords.contains(public[name.as_str()].0)).collect();
            if !names.is_empty() {
                paragraphs.push(format!("**{title}:** {}.", in_code(names)));
            }
        }
        for name in &real {
            // A trait with one method, such as `Add`, can only have that one.
            if let ("trait", Item { members, .. }) = public[name.as_str()]
                && members.len() > 1
            {
                paragraphs.push(format!("**On `{name}`:** {}.", in_code(BTreeSet::from_iter(members))));
            }
        }
        paragraphs.iter().for_each(|paragraph| self.write(paragraph));
    }

    fn write_modules(&mut self) {
        let modules = self.items.iter().map(|item| item.module.clone());
        let modules: BTreeSet<_> = modules.filter(|module| module.starts_with("core::") || module == "glam").collect();
        modules.iter().for_each(|module| self.write_module(module));

        // The library keeps these among the floats' own constants.
        let constants = self.real_names("core::f32::consts", self.inherent_names("num/float_constants"));
        self.write("### `core::f32::consts` and `core::f64::consts`");
        self.write(&format!("**Constants:** {}.", in_code(constants)));
    }
}

#[test]
fn the_page_lists_what_the_library_has() {
    let text = include_str!("introduction.md").into();
    let mut page = Page { rustc: Rustc::new("library-page"), items: source::items(), text };
    page.write("## Methods and constants of `core`");
    page.write(
        "An array also has the methods of a slice. `NonZero`, `Wrapping` and `Saturating` take other integers too, and \
         `Peekable` takes any iterator. The methods of all iterators are under [`core::iter`](#coreiter).",
    );
    families::CORE.iter().for_each(|family| page.write_family(family));
    page.write("## Methods and constants of glam");
    families::GLAM.iter().for_each(|family| page.write_family(family));
    page.write("## Functions, types and traits, by module");
    page.write_modules();
    expect_test::expect_file![Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/library.md")].assert_eq(&page.text);
}
