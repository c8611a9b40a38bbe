//! The lint `unsafe_code` sees the user's `unsafe`, and none of the expansion's.

use crate::rustc::Rustc;

const FIXTURE: &str = include_str!("fixture.rs");
const UNSAFE_OPTION: &str = r#"unsafe(bounds = "unchecked", workgroup_memory = "uninitialized")"#;

fn check(rustc: &Rustc, library: &str) -> Result<String, String> {
    crate::rustc::output(&mut rustc.command("RUSTC", "library.rs", library, &["--crate-type=lib", "--emit=metadata"]))
}

#[test]
fn forbidding_unsafe_code_refuses_only_the_unsafe_option() {
    let rustc = Rustc::new("forbidden");
    let library = format!("#![forbid(unsafe_code)] #![deny(warnings)] {FIXTURE}");
    check(&rustc, &library.replace(UNSAFE_OPTION, "")).unwrap();

    let complaint = check(&rustc, &library).unwrap_err();
    assert!(complaint.contains("`unsafe`") && complaint.contains("due to 1 previous error"), "{complaint}");
    assert!(complaint.contains(&format!(" {}\n", "^".repeat(UNSAFE_OPTION.len()))), "{complaint}");
}

#[test]
fn a_function_may_allow_its_unsafe_option() {
    let library = format!(
        "#![deny(unsafe_code, warnings)]
        #[allow(unsafe_code)]
        #[shader_runtime::shader(compute, workgroup_size(1), {UNSAFE_OPTION})]
        fn above(data: &mut [u32]) {{ data[0] = 1; }}
        #[shader_runtime::shader(compute, workgroup_size(1), {UNSAFE_OPTION})]
        #[expect(unsafe_code)]
        fn below(data: &mut [u32]) {{ data[0] = 1; }}"
    );
    assert_eq!(check(&Rustc::new("allowed"), &library), Ok(String::new()));
}
