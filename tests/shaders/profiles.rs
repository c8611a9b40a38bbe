//! Overflow checks and debug assertions are on for the GPU just where they are for the CPU.

use crate::rustc::Rustc;

/// Prints whether each step panics, on the CPU and on the GPU.
const PROGRAM: &str = r#"
use shader_runtime::{prelude::*, testing};

#[shader(compute, workgroup_size(1))]
fn kernel(step: u32, n: i32, out: &mut [i32]) {
    out[0] = match step {
        0 => n + i32::MAX,
        1 => n.pow(31),
        2 => (i32::MIN / 2 * n).abs(),
        _ => { debug_assert!(n == 0); 0 }
    };
}

fn main() {
    let gpu = testing::device();
    for step in 0..4 {
        let on_cpu = std::panic::catch_unwind(|| kernel::run_on_cpu(1, step, 2, &mut [0])).is_err();
        kernel::dispatch(&gpu, 1, step, 2, &mut gpu.zeros(1).unwrap()).unwrap();
        print!("{}{} ", u8::from(on_cpu), u8::from(gpu.finish().is_err()));
    }
}
"#;

#[test]
fn each_check_follows_its_own_setting() {
    let rustc = Rustc::new("profiles");
    std::fs::write(rustc.folder.join("options"), "-Cdebug-assertions=off\n--codegen\noverflow_checks\n").unwrap();
    for (options, panics) in [
        (&["-C", "overflow-checks=off"][..], "00 00 00 11 "),
        (&["-Copt-level=1", "-Coverflow-checks=no", "-Coverflow-checks=yes"], "11 11 11 00 "),
        (&["@options"], "11 11 11 00 "),
        (&["-O"], "00 00 00 00 "),
    ] {
        assert_eq!(rustc.run(PROGRAM, options).as_deref(), Ok(panics), "with {options:?}");
    }
}
