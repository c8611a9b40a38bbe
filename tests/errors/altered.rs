//! Another attribute macro may stand below `#[shader]`, unless it alters the type.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::Path;

use super::rustc;

/// `#[swap(a b)]` replaces one word of an item by another.
const MACRO: &str = r#"
    extern crate proc_macro;
    use proc_macro::TokenStream;

    #[proc_macro_attribute]
    pub fn swap(words: TokenStream, item: TokenStream) -> TokenStream {
        let words: Vec<_> = words.into_iter().map(|word| word.to_string()).collect();
        item.to_string().replace(&words[0], &words[1]).parse().unwrap()
    }
"#;

#[test]
fn a_type_that_is_altered_below_the_attribute_is_refused() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (source, library) = (folder.join("swapper.rs"), folder.join(format!("{DLL_PREFIX}swapper{DLL_SUFFIX}")));
    fs::write(&source, MACRO).unwrap();
    assert!(rustc().args(["--crate-type=proc-macro", "--emit=link"]).arg(&source).status().unwrap().success());

    let complaints = |words: &str, item: &str| {
        let program = folder.join("altered.rs");
        let main = "fn main() { let _ = shader_runtime::Device::zeros::<It>; }";
        fs::write(&program, format!("#[shader_runtime::shader] #[swapper::swap({words})] {item} {main}")).unwrap();
        let output = rustc().arg(format!("--extern=swapper={}", library.display())).arg(program).output().unwrap();
        (!output.status.success()).then(|| String::from_utf8(output.stderr).unwrap())
    };
    let (choice, record) = ("#[repr(u16)] enum It { A(u8) = 77, B }", "struct It { #[doc = \"old\"] flag: u8 }");
    assert_eq!([complaints("old new", choice), complaints("old new", record)], [None, None]);
    for (words, item) in [("77 78", choice), ("u16 u32", choice), ("u8 bool", choice), ("u8 bool", record)] {
        let said = complaints(words, item).unwrap_or_default();
        assert!(said.contains("an attribute below `#[shader]` alters `It`"), "with {words}: {said}");
    }
}
