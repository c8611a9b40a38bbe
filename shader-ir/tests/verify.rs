//! What the verifier and the parser refuse.

use shader_ir::{text, verify};

const INTERFACE: &str = r#"
    stage compute 1 1 1
    memory m0: u32 = slice at 0 0
    memory m1: (f32, [u32; 4]) = workgroup
    memory m2: u32 = local
    memory m3: () = image D2 f32 sampled at 0 1
    input 0: u32 = local_invocation_index
    message 0 = panic "boom"
    site 0 = "main"
"#;

fn verdict(body: &str) -> Result<(), String> {
    verify(&text::parse(&format!("{INTERFACE} fn \"main\"() -> L1() {{ {body} }}"))?)
}

/// Each instruction is wrong in one respect, which the one beside it has right.
#[test]
fn an_instruction_must_fit_its_row() {
    let pairs = [
        ("v0: u32 = add(1_u32, 1_i32)", "v0: u32 = add(1_u32, 1_u32)"),
        ("v0: i32 = add(1_u32, 1_u32)", "v0: i32 = add(1_i32, 1_i32)"),
        ("v0: u32 = neg(1_u32, 1_u32)", "v0: u32 = neg(1_u32)"),
        ("v0: f32 = xor(1.0_f32, 1.0_f32)", "v0: bool = xor(true, true)"),
        ("v0: u8 = shl(1_u8, 1_u8)", "v0: u8 = shl(1_u8, 1_u32)"),
        ("v0: u32 = sqrt(1_u32)", "v0: f64 = sqrt(1.0_f64)"),
        ("v0: u32 = less(1_u32, 1_u32)", "v0: bool = less(1_u32, 1_u32)"),
        ("v0: u32 = select(1_u32, 1_u32, 2_u32)", "v0: u32 = select(true, 1_u32, 2_u32)"),
        ("v0: f32x2 = convert(1_u32)", "v0: f32 = convert(1_u32)"),
        ("v0: u32 = bitcast(1_u64)", "v0: u32x2 = bitcast(1_u64)"),
        ("v0: u32x2 = construct(1_u32)", "v0: u32x2 = construct(1_u32, 2_u32)"),
        ("v0: u8 = extract.1(const (u8) {1_u8})", "v0: u8 = extract.0(const (u8) {1_u8})"),
        ("v0: u32 = len.m1()", "v0: u32 = len.m0()"),
        ("v0: f32 = input.0()", "v0: u32 = input.0()"),
        ("v0: u32 = load.m0.at(0_u32)", "v0: u32 = load.m0.at(true, 0_u32)"),
        ("v0: u32 = load.m1.0(true)", "v0: f32 = load.m1.0(true)"),
        ("v0: u32 = load.m1.1.at(true, 0_i32)", "v0: u32 = load.m1.1.at(true, 0_u32)"),
        ("store.m0.at(true, 0_u32, 0_u32)", "store.m1.1.at(true, 0_u32, 0_u32)"),
        ("v0: u32 = atomic.load.relaxed.m2(true)", "v0: u32 = atomic.load.relaxed.m1.1.0(true)"),
        ("check.1(true)", "check.0(true)"),
        ("v0: u32 = barrier.all()", "barrier.all()"),
        ("v0: u32 = subgroup.ballot(true)", "v0: u32x4 = subgroup.ballot(true)"),
        ("v0: u32 = image.levels.m0(0_u32)", "v0: u32 = image.levels.m3(0_u32)"),
    ];
    for (wrong, right) in pairs {
        assert_eq!(verdict(&format!("{wrong} jump L1()")), Err(format!("`{wrong}` has the wrong types")));
        assert_eq!(verdict(&format!("{right} jump L1()")), Ok(()));
    }
}

#[test]
fn control_flow_must_be_structured() {
    let cases = [
        ("if true { v0: u32 = input.0() jump L1() } v1: u32 = neg(v0) jump L1()", "v0 is used out of its scope"),
        ("scope L2() { jump L2() } jump L2()", "a jump to L2 has no such label, or the wrong arguments"),
        ("jump L1(1_u32)", "a jump to L1 has no such label, or the wrong arguments"),
        ("loop L2(v0: u32) from (1_u8) { jump L1() }", "the loop L2 starts with the wrong arguments"),
        ("if 1_u32 { jump L1() } jump L1()", "the condition 1_u32 is not a bool"),
        ("v0: () = call.0.0() jump L1()", "`v0: () = call.0.0()` has the wrong types"),
    ];
    for (body, error) in cases {
        assert_eq!(verdict(body), Err(error.into()));
    }
}

#[test]
fn bad_text_is_refused_at_its_line() {
    let error = |text| text::parse(text).err().expect("the text is wrong");
    assert_eq!(error("\nstage geometry 1 1 1"), "line 2: expected a stage, found `geometry`");
    assert_eq!(error("fn \"f\"() -> L1() {\n  spin()\n}"), "line 2: expected an operation, found `spin`");
    assert_eq!(error("fn \"f\"() -> L1() {"), "line 1: expected an operation, and the text ends");
}

#[test]
fn the_example_in_the_manual_is_valid() {
    let (_, rest) = include_str!("../../docs/ir.md").split_once("```text").unwrap();
    let (example, _) = rest.split_once("```").unwrap();
    assert_eq!(verify(&text::parse(example).unwrap()), Ok(()));
}
