//! How the time and the memory of a check grow, when a shader of some shape has ten times the source.

use std::fs;
use std::process::Command;

use shader_runtime::Device;

use super::Checker;
use crate::Result;
use crate::timing::Table;

/// A name, the larger size, and the body of a kernel of some size.
type Shape = (&'static str, u64, fn(u64) -> String);

fn repeated(count: u64, text: impl Fn(u64) -> String) -> String {
    (0..count).map(text).collect()
}

const SHAPES: [Shape; 8] = [
    ("`map`s in a chain", 40, |count| {
        let maps = repeated(count, |n| format!(".map(|x| x ^ {n})\n"));
        format!("x = input.iter().copied(){maps}.fold(x, |a, b| a ^ b);")
    }),
    ("arms of a `match`", 1000, |count| {
        format!("x = match x {{ {} _ => 0 }};", repeated(count, |n| format!("{n} => x ^ {},\n", 7 * n + 1)))
    }),
    ("numbers of a table on one line", 16_000, |count| {
        let numbers = repeated(count, |n| format!("{}, ", 7 * n));
        format!("const TABLE: [u32; {count}] = [{numbers}]; x = TABLE[x as usize];")
    }),
    ("checked statements", 3000, |count| repeated(count, |n| format!("x = x * 3 + input[i + {n}];\n"))),
    ("branches", 1000, |count| {
        repeated(count, |n| format!("if x & 3 == {} {{ output[{n}] = x; x ^= input[{n}]; }}\n", n % 4))
    }),
    ("early returns", 2000, |count| repeated(count, |n| format!("if input[{n}] == x {{ return; }} x ^= {n};\n"))),
    ("loops", 300, |count| repeated(count, |n| format!("for k in 0..x {{ output[k as usize] ^= {n}; x ^= k; }}\n"))),
    ("elements of a `[(); N]`", 4_000_000_000, |count| format!("x ^= [(); {count}].len() as u32;")),
];

fn kernel(body: &str) -> String {
    format!(
        "#[shader_runtime::shader(compute, workgroup_size(64))]
        pub fn kernel(#[builtin(local_invocation_index)] i: u32, input: &[u32], output: &mut [u32]) {{
            let i = i as usize;
            let mut x = input[i];
            {body}
            output[i] = x;
        }}"
    )
}

/// Runs a command, and gives its CPU seconds and its most megabytes.
fn cost(mut command: Command) -> Result<[f64; 2]> {
    let child = command.spawn()?.id().try_into()?;
    let mut status = 0;
    // SAFETY: zeros are a valid `rusage`, and the call only writes one and a status.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child, &mut status, 0, &mut usage), usage)
    };
    if waited != child || status != 0 {
        return Err(format!("{command:?} failed").into());
    }
    Ok([super::cpu_seconds(&usage), usage.ru_maxrss as f64 / 1024.0])
}

pub fn run(_: &Device) -> Result {
    let checker = Checker::new()?;
    let source = checker.folder.join("growth.rs");
    let columns = ["Time / a tenth's", "Memory / a tenth's", "CPU seconds", "MB"];
    let mut table = Table::new("Growth", columns);
    for (name, size, body) in SHAPES {
        let measure = |size| {
            fs::write(&source, kernel(&body(size)))?;
            cost(checker.command(&source, "--emit=metadata"))
        };
        let ([few_seconds, few_megabytes], [seconds, megabytes]) = (measure(size / 10)?, measure(size)?);
        table.row(&format!("{size} {name}"), [seconds / few_seconds, megabytes / few_megabytes, seconds, megabytes]);
    }
    Ok(())
}
