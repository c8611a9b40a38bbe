//! However a program is saved and built, it gives the same module.

use std::fs;

use crate::rustc::{Rustc, output};

const HELPER: &str = "/// Doubles.\npub fn déjà(n: u32) -> u32 {\n    assert!(n < 9, \"too\n large\");\n    n * 2\n}\n";

/// A program that prints its module. `declaration` gives it the module `helper`.
fn program(declaration: &str, runtime: &str) -> String {
    format!(
        "{declaration}
        #[{runtime}::shader(compute, workgroup_size(1))]
        fn kernel(data: &mut [u32]) {{ data[0] = helper::déjà(data[1]); }}
        fn main() {{ print!(\"{{:?}}\", kernel::SPIRV); }}"
    )
}

fn clean_module(rustc: &Rustc) -> String {
    rustc.run(&program(&format!("mod helper {{ {HELPER} }}"), "shader_runtime"), &[]).unwrap()
}

#[test]
fn a_file_may_be_saved_in_any_way() {
    let rustc = Rustc::new("saved");
    fs::create_dir(rustc.folder.join("mes données")).unwrap();
    let as_on_windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    fs::write(rustc.folder.join("mes données/aide.rs"), as_on_windows(&HELPER.replace('é', "e\u{301}"))).unwrap();
    let main = program("#[path = \"mes données/aide.rs\"] mod helper;", "shader_runtime");
    for main in [as_on_windows(&main), format!("#!/usr/bin/env run\n{main}")] {
        assert_eq!(rustc.run(&main, &[]).unwrap(), clean_module(&rustc));
    }
}

#[test]
fn every_edition_is_read() {
    let rustc = Rustc::new("editions");
    let imports = "extern crate shader_runtime; mod helper { pub use inner::déjà; }";
    let imports_2018 = imports.replace("use inner", "use crate::inner");
    for (edition, imports) in [("--edition=2015", imports), ("--edition=2018", &imports_2018)] {
        let main = program(&format!("{imports} mod inner {{ {HELPER} }}"), "shader_runtime");
        assert_eq!(rustc.run(&main, &[edition]).unwrap(), clean_module(&rustc), "{edition}");
    }
}

#[test]
fn the_runtime_may_be_renamed_or_reexported() {
    let (mut rustc, inline) = (Rustc::new("renamed"), format!("mod helper {{ {HELPER} }}"));
    let clean = clean_module(&rustc);
    rustc.build("engine.rs", "pub use shader_runtime as gpu;", &["--crate-type=lib"]).unwrap();
    rustc.runtime_name = Some("shaders");
    assert_eq!(rustc.run(&program(&inline, "shaders"), &[]).unwrap(), clean);
    rustc.runtime_name = None;
    assert_eq!(rustc.run(&program(&inline, "engine::gpu"), &["--extern=engine=libengine.rlib"]).unwrap(), clean);
}

#[test]
fn a_dependency_is_read_from_its_source_or_else_named() {
    let rustc = Rustc::new("dependency");
    let (main, linked) = (program("", "shader_runtime"), ["--extern=helper=libhelper.rlib"]);
    rustc.build("helper.rs", HELPER, &["--crate-type=lib"]).unwrap();
    assert_eq!(rustc.run(&main, &linked).unwrap(), clean_module(&rustc));

    rustc.build("helper.rs", &format!("#[cfg(not(feature = \"lean\"))] {HELPER}"), &["--crate-type=lib"]).unwrap();
    let refusal = rustc.run(&main, &linked).unwrap_err();
    assert!(refusal.contains("the build system hides the features and the `cfg` of `helper`"), "{refusal}");

    fs::remove_file(rustc.folder.join("helper.d")).unwrap();
    let refusal = rustc.run(&main, &linked).unwrap_err();
    assert!(refusal.contains("the build system hides the source of `helper`"), "{refusal}");
}

/// A program whose shader evaluates this expression, after these items.
fn evaluating(items: &str, expression: &str) -> String {
    format!(
        "{items}
        #[shader_runtime::shader(compute, workgroup_size(1))]
        fn kernel(data: &mut [u32]) {{ data[0] = {expression}; }}
        fn main() {{}}"
    )
}

/// rustc takes each of these programs, or would in the end.
#[test]
fn macros_and_modules_have_limits() {
    let rustc = Rustc::new("limits");
    let peel =
        "#![recursion_limit = \"4096\"] macro_rules! peel { () => { 1 }; ($a:tt $($b:tt)*) => { peel!($($b)*) }; }";
    let double = "macro_rules! double { (; $($a:tt)*) => { 1 }; (x $($b:ident)* ; $($a:tt)*) => { double!($($b)* ; $($a)* $($a)*) }; }";
    let nested = format!("{} pub const ONE: u32 = 1; {}", "pub mod m {".repeat(130), "}".repeat(130));
    let cases = [
        (evaluating(peel, &format!("peel!({})", "x ".repeat(1030))), "more than 1024 macro calls inside one another"),
        (evaluating(double, &format!("double!({}; y)", "x ".repeat(21))), "writes more than 2000000 tokens"),
        (evaluating(&nested, &format!("{}ONE", "m::".repeat(130))), "modules nest more than 128 deep"),
    ];
    for (program, phrase) in cases {
        let refusal = rustc.build("main.rs", &program, &[]).unwrap_err();
        assert!(refusal.contains(phrase), "{phrase}: {refusal}");
    }
}

#[test]
fn a_procedural_macro_may_write_marked_items() {
    let rustc = Rustc::new("procedural");
    let stamp = r##"extern crate proc_macro;
        #[proc_macro]
        pub fn double(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
            "#[shader_runtime::shader] pub fn déjà(n: u32) -> u32 { assert!(n < 9); n * 2 }".parse().unwrap()
        }"##;
    rustc.build("stamp.rs", stamp, &["--crate-type=proc-macro"]).unwrap();
    let main = program("mod helper { stamp::double!(); }", "shader_runtime");
    assert_eq!(rustc.run(&main, &["--extern=stamp", "-L."]).unwrap(), clean_module(&rustc));
}

/// The map enters a host function's body only for macros that it knows to write items.
#[test]
fn an_impl_that_a_body_hides_is_refused() {
    let rustc = Rustc::new("hidden-impl");
    let inherent = "{ impl Thing { fn value(&self) -> u32 { 70_000 } } }";
    let program = |statement: &str| {
        format!(
            "mod inner {{
                struct Thing;
                trait Valued {{ fn value(&self) -> u32 {{ 1 }} }}
                impl Valued for Thing {{}}
                fn host() {{ {statement} }}
                #[shader_runtime::shader(compute, workgroup_size(1))]
                pub fn kernel(data: &mut [u32]) {{ data[0] = Thing.value(); }}
            }}
            fn main() {{}}"
        )
    };
    fs::write(rustc.folder.join("included.rs"), inherent).unwrap();
    let library = format!("#[macro_export] macro_rules! hide {{ () => {{ {inherent} }} }}");
    rustc.build("library.rs", &library, &["--crate-type=lib"]).unwrap();
    for statement in ["include!(\"included.rs\");", "let _ = library::hide!();"] {
        let refusal = rustc.run(&program(statement), &["--extern=library=liblibrary.rlib"]).unwrap_err();
        assert!(refusal.contains("this is an inherent `value` that a shader can't see"), "{refusal}");
    }
}

#[test]
fn doctests_of_every_edition_have_their_shaders() {
    let (rustc, inline) = (Rustc::new("doctests"), format!("mod helper {{ {} }}", HELPER.replace("///", "//")));
    let check = format!("assert_eq!(kernel::SPIRV, {});", clean_module(&rustc));
    let test = program(&inline, "shader_runtime").replace("print!(\"{:?}\", kernel::SPIRV);", &check);
    let comment = |edition| {
        let text = format!(
            "```edition{edition}\nextern crate shader_runtime;\n{}\n```",
            test.replace("too\n large", "too large")
        );
        text.lines().map(|line| format!("/// {}\n", line.trim())).collect::<String>()
            + &format!("mod e{edition} {{}}\n")
    };
    let report = rustc.document(&[2015, 2018, 2021, 2024].map(comment).concat(), &["--test"]).unwrap();
    assert_eq!(report.matches("... ok").count(), 4, "{report}");
}

#[test]
fn rustdoc_sees_through_aliases_and_a_new_name_for_the_runtime() {
    let mut rustc = Rustc::new("documented");
    rustc.runtime_name = Some("shaders");
    let library = "pub type Out<'a> = &'a mut [u32];
        #[shaders::shader(compute, workgroup_size(1))] pub fn kernel(data: Out) { data[0] = 1; }";
    rustc.document(library, &[]).unwrap();
    let page = fs::read_to_string(rustc.folder.join("doc/library/struct.kernel.html")).unwrap();
    assert!(page.contains("method.dispatch") && page.contains("Buffer"));
}

#[test]
fn the_ir_is_dumped_after_each_pass_as_text_that_reads_back() {
    let rustc = Rustc::new("dump");
    let main = program(&format!("mod helper {{ {HELPER} }}"), "shader_runtime");
    let check = |folder: std::path::PathBuf| {
        output(rustc.command("RUSTC", "main.rs", &main, &["--emit=metadata"]).env("SHADER_DUMP_IR", folder))
    };
    check(rustc.folder.join("dumps")).unwrap();
    let files: Vec<_> = fs::read_dir(rustc.folder.join("dumps")).unwrap().map(|file| file.unwrap().path()).collect();
    for name in ["main-kernel.00.specialize.ir", ".report.ir"] {
        assert!(files.iter().any(|file| file.to_string_lossy().ends_with(name)), "{files:?}");
    }
    for file in files {
        let text = fs::read_to_string(file).unwrap();
        let module = shader_ir::text::parse(&text).unwrap();
        assert_eq!((shader_ir::verify(&module), module.to_string()), (Ok(()), text));
    }
    check("".into()).unwrap();
    for (folder, phrase) in [("dumps".into(), "an absolute path"), (rustc.folder.join("main.rs"), "can't be written")] {
        let refusal = check(folder).unwrap_err();
        assert!(refusal.contains(phrase), "{refusal}");
    }
}

#[test]
fn an_error_shows_in_the_edition_2015() {
    let main = evaluating("extern crate shader_runtime; static mut COUNT: u32 = 0;", "unsafe { COUNT }");
    let refusal = Rustc::new("old").run(&main, &["--edition=2015"]).unwrap_err();
    assert!(refusal.contains("static mut") && !refusal.contains("`core`"), "{refusal}");
}
