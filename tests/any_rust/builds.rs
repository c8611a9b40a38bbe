//! However a program is saved and built, it gives the same module.

use std::fs;

use crate::rustc::Rustc;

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
