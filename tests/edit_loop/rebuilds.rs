//! A rebuild takes a shader from the cache unless something that it depends on has changed.
//!
//! Each mutation changes what the CPU computes, and the shader must follow. The program has been built just before it,
//! so the cache has the shader as it was.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use crate::dice::Dice;
use crate::project::Project;
use crate::rustc::output;

/// The feature `reload` would mend a stale `dispatch`, so this looks for the CPU's number in the modules that were built.
const MAIN: &str = r#"use shader_runtime::prelude::*;
mod parts;
mod host;
use parts::*;

#[shader(compute, workgroup_size(1))]
fn first(out: &mut [u32]) { out[0] = number(); }

#[shader(compute, workgroup_size(2))]
fn second(#[builtin(local_invocation_index)] i: u32, out: &mut [u32]) { out[i as usize] = 70_000; }

fn number() -> u32 {
    1_000_000 + helper() + LIMIT + Thing.size() + made!() + line() + include!("included.rs") + env!("WORD").len() as u32
        + size_of::<Pair>() as u32 + Kind::Last as u32 + [0; length()].len() as u32 + hidden().next().unwrap()
        + u32::from(cfg!(feature = "extra")) + u32::from(cfg!(debug_assertions)) + library::value()
}

fn main() {
    assert!(first::SPIRV.contains(&number()), "the shader is stale");
    print!("{} {:?} {}", number(), second::WORKGROUP_SIZE, second::SPIRV.contains(&70_000));
}
"#;

const PARTS: &str = r#"pub const LIMIT: u32 = 10;
pub fn helper() -> u32 { 1 }
pub fn line() -> u32 { line!() }
pub const fn length() -> usize { 3 }
pub fn hidden() -> impl Iterator<Item = u32> { 5..9 }
#[repr(C)]
pub struct Pair(pub u8, pub u8);
pub enum Kind { First, Last }
pub struct Thing;
pub trait Measured { fn size(&self) -> u32 { 2 } }
impl Measured for Thing {}
pub mod other { pub fn helper() -> u32 { 300 } }
#[macro_export]
macro_rules! made { () => { 4 } }
"#;

const HOST: &str = r#"pub struct App { frames: u32 }
impl App {
    pub fn size(&self) -> u32 { self.frames }
}
pub fn greet() { println!("hello"); }
"#;

fn project(name: &str) -> Project {
    let files = [
        ("main.rs", MAIN),
        ("parts.rs", PARTS),
        ("host.rs", HOST),
        ("included.rs", "6"),
        ("library.rs", "pub fn value() -> u32 { 7 }"),
    ];
    let mut project = Project::new(name, &files);
    project.variables = vec![("WORD", "one")];
    project.build_library("library");
    project
}

#[track_caller]
fn rebuilt(project: &Project) -> String {
    project.build().and_then(|_| output(&mut project.program())).unwrap_or_else(|failure| panic!("{failure}"))
}

/// A shader that is taken from the cache is not written again.
fn entries(project: &Project) -> BTreeMap<PathBuf, SystemTime> {
    let folders = fs::read_dir(project.path("target/shader-cache")).unwrap().flatten();
    let files = folders.flat_map(|folder| fs::read_dir(folder.path()).unwrap().flatten());
    files.map(|file| (file.path(), file.metadata().unwrap().modified().unwrap())).collect()
}

/// How many shaders a build compiles.
#[track_caller]
fn compiled_by_a_build(project: &Project) -> usize {
    let before = entries(project);
    rebuilt(project);
    entries(project).iter().filter(|(file, written)| before.get(*file) != Some(written)).count()
}

type Mutation = (&'static str, fn(&mut Project));

fn assert_each_shows(name: &str, mutations: &[Mutation]) {
    let mut project = project(name);
    let mut before = rebuilt(&project);
    assert_eq!(entries(&project).len(), 2);
    for (what, mutate) in mutations {
        mutate(&mut project);
        let after = rebuilt(&project);
        assert_ne!(std::mem::replace(&mut before, after), before, "{what} has changed nothing");
    }
}

#[test]
fn rebuilds_follow_each_item_that_a_shader_uses() {
    assert_each_shows(
        "items",
        &[
            ("a helper", |it| it.edit("parts.rs", "{ 1 }", "{ 2 }")),
            ("a constant", |it| it.edit("parts.rs", "= 10", "= 11")),
            ("a trait's default", |it| it.edit("parts.rs", "{ 2 } }", "{ 3 } }")),
            ("a macro", |it| it.edit("parts.rs", "{ 4 }", "{ 5 }")),
            ("a field", |it| it.edit("parts.rs", "pub u8)", "pub u16)")),
            ("a variant", |it| it.edit("parts.rs", "First,", "First, Middle,")),
            ("an array's length", |it| it.edit("parts.rs", "usize { 3 }", "usize { 4 }")),
            ("a hidden type", |it| it.edit("parts.rs", "5..9", "(5..9).rev()")),
            ("a moved line", |it| it.edit("parts.rs", "pub fn line", "// A comment.\npub fn line")),
            ("an included file", |it| it.write("included.rs", "7")),
            ("the entry point", |it| it.edit("main.rs", "= 70_000;", "= 80_000;")),
            ("an option", |it| it.edit("main.rs", "workgroup_size(2)", "workgroup_size(3)")),
        ],
    );
}

/// None of these touches or moves an item that the shader has used.
#[test]
fn rebuilds_follow_what_changes_the_meaning_of_a_name() {
    assert_each_shows(
        "meanings",
        &[
            ("a member of an `impl`", |it| it.edit("parts.rs", "Thing {}", "Thing { fn size(&self) -> u32 { 20 } }")),
            ("an `impl` in a host function", |it| {
                it.edit("host.rs", "println!", "impl crate::Thing { pub fn size(&self) -> u32 { 40 } } println!")
            }),
            ("an `impl` that goes", |it| it.edit("host.rs", "fn size(&self) -> u32 { 40 }", "fn gone() {}")),
            ("an `impl` in a new module", |it| {
                it.write("host/inner.rs", "impl crate::Thing { pub fn size(&self) -> u32 { 60 } }");
                it.edit("host.rs", "pub struct App", "mod inner; pub struct App");
            }),
            ("a module's move to a folder", |it| {
                fs::remove_file(it.path("host/inner.rs")).unwrap();
                it.write("host/inner/mod.rs", "impl crate::Thing { pub fn size(&self) -> u32 { 80 } }");
            }),
            ("an import", |it| it.edit("main.rs", "use parts::*;", "use parts::{other::helper, *};")),
            ("an item that hides a glob's", |it| {
                it.write("main.rs", &(it.read("main.rs") + "const LIMIT: u32 = 500;"))
            }),
            ("a function that does", |it| it.write("main.rs", &(it.read("main.rs") + "fn line() -> u32 { 900 }"))),
        ],
    );
}

#[test]
fn rebuilds_follow_their_settings_and_dependencies() {
    assert_each_shows(
        "settings",
        &[
            ("a feature", |it| it.options.push("--cfg=feature=\"extra\"".into())),
            ("the profile", |it| it.options.push("-Cdebug-assertions=off".into())),
            ("a variable", |it| it.variables = vec![("WORD", "three")]),
            ("a dependency", |it| {
                it.edit("library.rs", "7", "70");
                it.build_library("library");
            }),
        ],
    );
}

/// Cargo builds the runtime anew whenever the compiler beneath it changes.
#[test]
fn rebuilds_take_nothing_from_another_version_of_ours() {
    let mut project = project("version");
    let runtime = project.rustc.with_own_runtime();
    rebuilt(&project);
    assert_eq!(compiled_by_a_build(&project), 0);
    fs::File::options().append(true).open(runtime).unwrap().set_modified(SystemTime::now()).unwrap();
    assert_eq!(compiled_by_a_build(&project), 2);
}

#[test]
fn rebuilds_compile_only_the_shaders_that_an_edit_touches() {
    let project = project("skipping");
    rebuilt(&project);
    let edits = [
        ("main.rs", "is stale", "is out of date", 0),
        ("main.rs", "fn main() {", "/// Checks the shader.\nfn main() {\n    // Both are there.", 0),
        (
            "host.rs",
            "{ self.frames }",
            "{\n        self.frames + 1\n    }\n    pub fn new() -> Self { Self { frames: 0 } }",
            0,
        ),
        ("host.rs", "pub fn greet", "pub struct Unused;\npub const ALSO: u8 = 0;\npub fn greet", 0),
        ("parts.rs", "{ 1 }", "{ 1 } // It is small.", 0),
        ("parts.rs", "{ 1 }", "{ 2 }", 1),
        ("main.rs", "= 70_000;", "= 80_000;", 1),
    ];
    for (file, old, new, count) in edits {
        project.edit(file, old, new);
        assert_eq!(compiled_by_a_build(&project), count, "after `{new}`");
    }
}

#[test]
fn rebuilds_ignore_a_damaged_entry() {
    let project = project("damage");
    let answer = rebuilt(&project);
    let dice = Dice::new(19);
    type Damage = fn(&mut Vec<u8>, usize);
    let damages: [Damage; 4] = [
        |bytes, at| bytes.truncate(at),
        |bytes, at| bytes[at] ^= 1,
        |bytes, at| bytes[at % 400] ^= 0x80,
        |bytes, _| *bytes = b"0\n[]\n&[]".into(),
    ];
    for damage in damages {
        for file in entries(&project).keys() {
            let mut bytes = fs::read(file).unwrap();
            let at = dice.below(bytes.len());
            damage(&mut bytes, at);
            fs::write(file, bytes).unwrap();
        }
        assert_eq!(compiled_by_a_build(&project), 2);
    }
    let [first, second] = &Vec::from_iter(entries(&project).into_keys())[..] else { panic!("there are two shaders") };
    fs::copy(first, second).unwrap();
    assert_eq!(compiled_by_a_build(&project), 1);

    fs::remove_dir_all(project.path("target/shader-cache")).unwrap();
    project.write("target/shader-cache", "no folder can be made here");
    assert_eq!(rebuilt(&project), answer);
}

/// rustc confirms that `f32` has no `half_of`. Only one of the two shaders asks it to, in a build that compiles both.
#[test]
fn rebuilds_keep_what_rustc_must_confirm_and_every_error() {
    let main = r#"use shader_runtime::prelude::*;
        trait Own { fn half_of(self) -> f32; }
        impl Own for f32 { fn half_of(self) -> f32 { self / 2.0 } }
        #[shader(compute, workgroup_size(1))] fn first(x: &mut [f32]) { x[0] = x[1].half_of(); }
        #[shader(compute, workgroup_size(1))] fn second(x: &mut [f32]) { x[1] = x[0].half_of(); }
        fn main() {}"#;
    let mut project = Project::new("confirm", &[("main.rs", main)]);
    project.options.push("--emit=mir".into());
    let probes = |project: &Project| project.read("target/app.mir").matches("fn probe(").count();
    rebuilt(&project);
    assert_eq!(probes(&project), 1);
    project.edit("main.rs", "x[1].half_of()", "x[1]");
    assert_eq!((compiled_by_a_build(&project), probes(&project)), (1, 1));

    project.edit("main.rs", "self / 2.0", "self.half_of()");
    for _ in 0..2 {
        let failure = project.build().unwrap_err();
        assert!(failure.contains("a shader can't recurse"), "{failure}");
    }
}
