//! One session with rust-analyzer, over the fixture. In the texts below, `|` is the cursor.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use shader_compiler::Compiler;
use shader_compiler::input::OWN_ATTRIBUTES;
use shader_ir::interface::Builtin;

use crate::internal_in;
use crate::lsp::Editor;

const FIXTURE: &str = include_str!("fixture.rs");

const MANIFEST: &str = r#"
    [package]
    name = "fixture"
    edition = "2024"
    [workspace]
    [dependencies]
    shader-runtime = { path = 'PROJECT/shader-runtime', default-features = false, features = ["vulkan"] }
"#;

/// A session is slow to start, so it goes on after a check has failed.
struct Session {
    editor: Editor,
    failures: Vec<String>,
}

#[test]
fn rust_analyzer_understands_shaders() {
    let (package, project) = (Path::new(env!("CARGO_TARGET_TMPDIR")).join("editor"), env!("CARGO_MANIFEST_DIR"));
    fs::create_dir_all(package.join("src")).unwrap();
    fs::write(package.join("Cargo.toml"), MANIFEST.replace("PROJECT", project)).unwrap();
    fs::write(package.join("src/lib.rs"), FIXTURE).unwrap();
    fs::copy(Path::new(project).join("Cargo.lock"), package.join("Cargo.lock")).unwrap();

    let mut session = Session { editor: Editor::open(&package), failures: Vec::new() };
    let checks = [
        only_mistakes_are_marked,
        hover_shows_no_internals,
        definitions_are_the_users,
        completion_shows_no_internals,
        every_word_is_offered_and_documented,
        half_typed_code_is_completed_and_spares_the_attribute,
    ];
    for check in checks {
        session.editor.set_text(FIXTURE);
        check(&mut session);
    }
    assert!(session.failures.is_empty(), "{}", session.failures.join("\n\n"));
}

/// The cursor's offset in the fixture.
fn offset_of(place: &str) -> usize {
    let start = FIXTURE.find(&place.replace('|', "")).unwrap_or_else(|| panic!("the fixture lacks `{place}`"));
    start + place.find('|').unwrap()
}

impl Session {
    fn expect(&mut self, holds: bool, failure: String) {
        self.failures.extend((!holds).then_some(failure));
    }

    /// Types over a part of the fixture. Returns the new text, and the cursor's offset in it.
    fn edit(&mut self, old: &str, new: &str) -> (String, usize) {
        let cursor = offset_of(&format!("|{old}")) + new.find('|').unwrap();
        let text = FIXTURE.replacen(old, &new.replacen('|', "", 1), 1);
        self.editor.set_text(&text);
        (text, cursor)
    }

    fn offered(&mut self, old: &str, new: &str) -> BTreeSet<String> {
        let (_, cursor) = self.edit(old, new);
        let completions = self.editor.completions(cursor);
        // The standard library has names of its own with two underscores, which it offers to import.
        let is_ours = |shown: &&String| internal_in(shown).is_some() && !shown.contains("(use std::");
        let internals: Vec<_> = completions.iter().map(|(_, shown)| shown).filter(is_ours).collect();
        self.expect(internals.is_empty(), format!("`{new}` offers {internals:?}"));
        completions.into_iter().map(|(name, _)| name.replace("r#", "")).collect()
    }
}

fn only_mistakes_are_marked(session: &mut Session) {
    let diagnostics = session.editor.diagnostics();
    session.expect(diagnostics.is_empty(), format!("the fixture has {diagnostics:#?}"));
    for (old, new) in [("helper(a)", "helper(|true)"), ("dispatch(gpu, 4, 2.0", "dispatch(gpu, 4, |true")] {
        let (_, cursor) = session.edit(old, new);
        let diagnostics = session.editor.diagnostics();
        let is_marked = matches!(&diagnostics[..], [only] if only.offset == cursor);
        session.expect(is_marked, format!("`{new}` has {diagnostics:#?}"));
    }
}

fn hover_shows_no_internals(session: &mut Session) {
    let cases = [
        ("#[|shader(compute", "global_invocation_id"),
        ("fn |saxpy", "Scales and adds."),
        ("workgroup_size(|WIDTH", "const WIDTH: u32"),
        ("|x: &[f32], y", "x: &[f32]"),
        ("let |i =", "i: usize"),
        ("|saxpy::dispatch", "Scales and adds."),
        ("saxpy::|dispatch", "Buffer<f32>"),
        ("saxpy::|run_on_cpu", "y: &mut [f32]"),
        ("saxpy::|WORKGROUP_SIZE", "along x, y and z"),
        ("pick::|dispatch", "Buffer<f32>>"),
        ("fn |advance", "T: Step"),
        ("advance::<u32>::|dispatch", "Instance<Site>"),
        ("AdvanceSigned::|dispatch", "Instance<Site>"),
        ("struct |Varyings", "clip: Vec4"),
        ("heights::|dispatch", "ray: Ray"),
        ("place::|with", "VertexCall<'a, Varyings>"),
        ("paint::|draw", "Sampler"),
        ("choose::|with", "TaskCall<'a, f32>"),
        ("triangle::|with", "MeshCall<'a, f32, Vec4>"),
    ];
    for (place, wanted) in cases {
        let shown = session.editor.hover(offset_of(place));
        session.expect(shown.contains(wanted) && internal_in(&shown).is_none(), format!("`{place}` shows {shown}"));
    }
    for place in ["fn |saxpy", "|x: &[f32], y", "|y: &mut [f32]"] {
        let shown = session.editor.hover(offset_of(place));
        let has_companions = ["Enqueues", "SliceArgument", "Buffer"].iter().any(|word| shown.contains(word));
        session.expect(!has_companions, format!("`{place}` shows {shown}"));
    }
}

fn definitions_are_the_users(session: &mut Session) {
    let cases = [
        ("|helper(a)", "fn |helper"),
        ("workgroup_size(|WIDTH", "const |WIDTH"),
        ("* |x[i]", "|x: &[f32], y"),
        ("|saxpy::dispatch", "fn |saxpy"),
        ("saxpy::|dispatch", "fn |saxpy"),
        ("saxpy::|run_on_cpu", "fn |saxpy"),
        ("saxpy::|WORKGROUP_SIZE", "fn |saxpy"),
        ("advance::<u32>::|dispatch", "fn |advance"),
        ("AdvanceSigned::|dispatch", "fn |advance"),
        ("= |height(ray)", "fn |height("),
        ("heights::|dispatch", "fn |heights"),
        ("paint::|draw", "fn |paint"),
        ("triangle::|with", "fn |triangle"),
    ];
    for (place, wanted) in cases {
        let found = session.editor.definitions(offset_of(place));
        let texts: Vec<_> = found.iter().map(|offset| FIXTURE[*offset..].lines().next()).collect();
        session.expect(found == [offset_of(wanted)], format!("`{place}` leads to {texts:?}"));
    }
}

fn completion_shows_no_internals(session: &mut Session) {
    let cases = [
        ("|", &["saxpy", "Varyings"][..]),
        ("__shader|", &[]),
        ("crate::|", &["saxpy", "helper"]),
        ("marked::|", &["heights", "Ray"]),
        ("saxpy::|", &["SPIRV", "LAYOUT", "WORKGROUP_SIZE", "dispatch", "with", "run_on_cpu"]),
        ("pick::|", &["dispatch", "run_on_cpu"]),
        ("advance::<u32>::|", &["SPIRV", "dispatch"]),
        ("AdvanceSigned::|", &["SPIRV", "dispatch"]),
        ("place::|", &["with"]),
        ("paint::|", &["draw", "run_on_cpu"]),
        ("triangle::|", &["with"]),
        ("shader_runtime::|", &["Device"]),
        ("Shift::|", &["clone"]),
    ];
    for (typed, wanted) in cases {
        let offered = session.offered("saxpy::dispatch(gpu, 4, 2.0, x, y)?", typed);
        let is_right = wanted.iter().all(|name| offered.contains(*name)) && !offered.contains("vocabulary");
        session.expect(is_right, format!("`{typed}` offers {offered:?}"));
    }
}

/// Those that the compiler lists when it is given another.
fn options_of_compiler() -> Vec<String> {
    let compiled = Compiler::compile_text("#[shader(compute, unheard_of)] fn kernel() {}", &[]).unwrap();
    let (_, list) = compiled[0].diagnostics[0].message.split_once("the options are").unwrap();
    list.split('`').skip(1).step_by(2).map(String::from).collect()
}

fn every_word_is_offered_and_documented(session: &mut Session) {
    let options = options_of_compiler();
    let stages = shader_abi::stage::ALL.map(shader_abi::stage::name);
    let options = options.iter().map(String::as_str).chain(stages).chain(["instance"]).collect();
    let builtins = Builtin::ALL.iter().map(|builtin| builtin.name()).collect();
    let cases: [(&str, &str, Vec<&str>); 8] = [
        ("compute, workgroup_size(WIDTH)", "|", options),
        ("#[builtin(global_invocation_id)]", "#[|]", OWN_ATTRIBUTES.into()),
        ("builtin(global_invocation_id)", "builtin(|)", builtins),
        ("workgroup_size(WIDTH)", "unsafe(|)", vec!["bounds", "workgroup_memory"]),
        ("builtin(global_invocation_id)", "each(|)", vec!["chunks"]),
        ("builtin(global_invocation_id)", "input(|)", vec!["instance"]),
        ("builtin(global_invocation_id)", "spec(|)", vec!["id", "default"]),
        ("builtin(global_invocation_id)", "binding(|)", vec!["set", "binding"]),
    ];
    for (old, new, words) in cases {
        let mut offered = session.offered(old, new);
        offered.retain(|word| !["self", "super::"].contains(&&**word));
        let is_right = offered == words.iter().map(|word| word.to_string()).collect();
        session.expect(is_right, format!("`{new}` offers {offered:?}, and the compiler takes {words:?}"));

        let (_, start) = session.edit(old, &new.replace('|', &format!("|{}", separated(new, &words))));
        let mut offset = start;
        for word in &words {
            let shown = session.editor.hover(offset);
            let is_documented = shown.replace("r#", "").contains(&format!("mod {word}\n")) && shown.ends_with('.');
            session.expect(is_documented, format!("`{word}` in `{new}` shows {shown}"));
            offset += separated(new, &[word, ""]).len();
        }
    }
    session.editor.set_text(FIXTURE);
    let elsewhere = [
        ("#[shader(|instance)]", "type alias"),
        ("#[builtin(|position)] #[invariant]", "clip space"),
        ("#[|flat]", "without interpolating"),
        ("ray: Ray, #[|each]", "its own part"),
    ];
    for (place, wanted) in elsewhere {
        let shown = session.editor.hover(offset_of(place));
        session.expect(shown.contains(wanted), format!("`{place}` shows {shown}"));
    }
}

/// Words as they follow one another at this place.
fn separated(place: &str, words: &[&str]) -> String {
    words.join(if place == "#[|]" { "] #[" } else { ", " })
}

/// What is replaced, what is typed there, and a name that must be offered.
const HALF_TYPED: &[(&str, &[(&str, &str)])] = &[
    (
        "y[i] += helper(a) * x[i];",
        &[
            ("id.|", "z"),
            ("id.|\n y[i] = a;", "z"),
            ("id.|\n let b = a;", "z"),
            ("let b = he|", "helper"),
            ("let b = he|\n y[i] = a;", "helper"),
            ("he|\n y[i] = a;", "helper"),
            ("let b = |;", "a"),
            ("let b: | = a;", "Vec3"),
            ("let |", ""),
            ("y[i] = Vec3::|;", "splat"),
            ("y[i] = a * |", "helper"),
            ("y[id.|] = a;", "z"),
            ("y[i] = a as |;", "f32"),
            ("helper(a.|", "abs"),
            ("helper(&|);", "a"),
            ("if id.| { y[i] = a; }", "z"),
            ("if i < |", "y"),
            ("if i < 4 {} else |", ""),
            ("for j in 0..|", "i"),
            ("for |", ""),
            ("match i { 0 => id.|, 1 }", "z"),
            ("let b = Shift { offset: |, };", "a"),
            ("let b = Shift { of| };", "offset"),
            ("let b = x.iter().map(f32::).; id.|", "z"),
            ("let b = ; @ ; id.|", "z"),
            ("fn |", ""),
            ("let b = 1e|;", ""),
            ("if a > 0.0 { let inner = a; let b = |; }", "inner"),
            ("let v = Vec3::X; let b = v.|;", "dot"),
            ("let b = (a, |", "a"),
            ("let b = [a; |];", "WIDTH"),
            ("let b = helper(|", "a"),
            ("let b = x.get(i).|", "unwrap"),
            ("let b = x.iter().sum::<|", "f32"),
            ("let b = if a > 0.0 { id.| } else { 0 };", "z"),
            ("while |", "a"),
            ("match |", "a"),
            ("if let Some(b) = |", "a"),
            ("if let |", ""),
            ("for j in |", "x"),
            ("assert!(id.|);", "z"),
            ("y[i] += |", "a"),
            ("y[|", "i"),
            ("const N: | ", "u32"),
            ("let mut |", ""),
            ("'|", ""),
            ("let b = a; \\ id.|", "z"),
            ("use |", ""),
            ("#[|] let b = a;", ""),
            ("let b = |\n let c = a;", "a"),
            ("let b = a + |\n let c = a;", "a"),
            ("let b = helper(|\n let c = a;", "a"),
            ("if |\n let c = a;", "a"),
            ("let b: |\n let c = a;", "Vec3"),
            ("let |\n let c = a;", ""),
            ("for j in 0..=|\n let c = a;", "a"),
            ("else|", ""),
            ("let b: &dyn |", ""),
            ("let b = a.0x|;", ""),
            ("let b = i.crate|;", ""),
            ("let b|\n let c = a;", ""),
            ("let b = i < 4 && |\n let c = a;", "a"),
            ("let b = &x[i..]|\n let c = a;", ""),
        ],
    ),
    (
        "y: &mut [f32]",
        &[
            ("y: &mut [f32], b|", ""),
            ("y: &mut [f32], b: |", "Vec3"),
            ("y: &mut [f32], b: &mut |", "Vec3"),
            ("y: &mut [f32], b: &[Ve|]", "Vec3"),
            ("y: &mut [f32], b: Option<|", "Vec3"),
            ("y: &mut [f32], #[ea|]", "each"),
            ("y: &mut [f32], #[builtin(wo|)]", "workgroup_id"),
            ("y: &mut [f32], #|", ""),
            ("y: &mut [f32], #[builtin(local_invocation_i|)] lane: u32", "local_invocation_index"),
            ("y: &mut [f32], #[each(chunks(WI|))] b: &[f32]", "WIDTH"),
            ("y: &mut [f32], #[builtin(|", ""),
            ("y: &mut [f32], mut |", ""),
            ("y: &mut [f32], b: &'|", ""),
            ("b: Ve| y: &mut [f32]", "Vec3"),
            ("b: | y: &mut [f32]", ""),
            ("b| y: &mut [f32]", ""),
        ],
    ),
    (
        "compute, workgroup_size(WIDTH)",
        &[
            ("comp|", "compute"),
            ("compute, workgroup_size(8|", ""),
            ("compute, , =|", ""),
            ("compute, push_constants(0.|)", ""),
            ("compute, work|", "workgroup_size"),
            ("compute, workgroup_size(|)", ""),
            ("compute, workgroup_size(WI|)", "WIDTH"),
            ("compute, workgroup_size(WIDTH * |)", ""),
            ("compute, workgroup_size(8), bounds = |", ""),
            ("compute, workgroup_size(8), unsafe|", "unsafe"),
        ],
    ),
    ("instances(u32)", &[("instances(u32, Ve|)", ""), ("instances(<u32, |)", "")]),
    ("<T: Step>(", &[("<T: |>(", "Step"), ("<T: Step, const |>(", "")]),
    ("-> Varyings", &[("-> |", "Varyings")]),
    ("value.step()", &[("value.|", "step")]),
    ("self + 1", &[("self.|", "pow")]),
    ("pixel.xy()", &[("pixel.|", "xy")]),
    ("*size = 4.0;", &[("size.|;", "abs")]),
    ("corners.set_vertex(0, Vec4::splat(*size));", &[("corners.|", "set_vertex")]),
    ("ray.origin.y", &[("ray.|", "origin")]),
    ("*found = height(ray);", &[("*found = ray.|", "origin")]),
    (
        "pub tint: f32,",
        &[("pub tint: f32, pub more: |,", "Vec3"), ("pub tint: f32, more|", ""), ("pub tint: f32, pub |", "")],
    ),
    ("pub offset: Vec2,", &[("pub offset: Vec2, pub more: |", "Vec3")]),
    ("= advance<i32>", &[("= adv|", "advance"), ("= |", "advance")]),
];

fn half_typed_code_is_completed_and_spares_the_attribute(session: &mut Session) {
    for (old, cases) in HALF_TYPED {
        for (new, wanted) in *cases {
            let offered = session.offered(old, new);
            session.expect(wanted.is_empty() || offered.contains(*wanted), format!("`{new}` doesn't offer `{wanted}`"));
            let (text, _) = session.edit(old, new);
            for diagnostic in session.editor.diagnostics() {
                let start = text[..diagnostic.offset].rfind('\n').map_or(0, |end| end + 1);
                let line = text[start..].lines().next().unwrap_or_default().trim_start();
                // The editor's own parser may object to the attribute itself.
                let is_of_parser = diagnostic.message.contains("Syntax Error:");
                let is_on_attribute = !is_of_parser && (line.starts_with("#[shader") || line.starts_with("#[derive"));
                let is_ours = internal_in(&diagnostic.message).is_some();
                session.expect(!is_on_attribute && !is_ours, format!("`{new}` has, at `{line}`, {diagnostic:?}"));
            }
        }
    }
}
