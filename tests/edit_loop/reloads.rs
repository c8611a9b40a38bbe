//! A running program takes up saved edits.

use std::fs;

use crate::project::Project;
use crate::running::Running;

const RELOADED: &str = "reloaded the shader `kernel`";

/// `CALL` is an expression for its answer.
const HOST: &str = r#"
fn main() -> Result<(), shader_runtime::Error> {
    let gpu = shader_runtime::testing::device();
    let mut out = gpu.buffer(&[0u32])?;
    for _ in std::io::stdin().lines() {
        match (|| { CALL })() {
            Ok::<_, shader_runtime::Error>(answer) => println!("= {answer:?}"),
            Err(error) => println!("= {}", error.to_string().replace('\n', " ")),
        }
    }
    Ok(())
}
"#;

const KERNEL: &str = r#"use shader_runtime::prelude::*;
mod parts;

#[shader]
#[derive(Clone, Copy)]
struct Step { start: u32, size: u32 }

const THREADS: u32 = 1;

#[shader(compute, workgroup_size(THREADS))]
fn kernel(step: Step, out: &mut [u32]) {
    out[0] = parts::helper(step.start) + step.size;
}
"#;

const DISPATCH: &str = "kernel::dispatch(&gpu, 1, Step { start: 1, size: 100 }, &mut out)?; Ok(out.to_vec()?[0])";

const PARTS: &str = "const FACTOR: u32 = 2;

pub fn helper(x: u32) -> u32 {
    x * FACTOR
}
";

/// A body for `helper` that only rustc refuses.
const TWO_BORROWS: &str = "let mut y = x; let (a, b) = (&mut y, &mut y); *a + *b + 5";

fn built(name: &str, shaders: &str, call: &str) -> Project {
    let main = shaders.to_owned() + &HOST.replace("CALL", call);
    let project = Project::new(name, &[("main.rs", &main), ("parts.rs", PARTS)]);
    project.build().unwrap_or_else(|failure| panic!("{failure}"));
    project
}

fn started(name: &str) -> (Project, Running) {
    let project = built(name, KERNEL, DISPATCH);
    let mut running = Running::start(&project);
    assert_eq!(running.ask(), "= 102");
    (project, running)
}

/// The program must say that it has reloaded, and nothing else.
#[track_caller]
fn assert_reloads(running: &mut Running, answer: &str) {
    assert_eq!(running.until(RELOADED).trim_end(), RELOADED);
    assert_eq!(running.ask(), answer);
}

#[test]
fn an_edit_to_anything_that_a_shader_reaches_is_taken_up() {
    let (project, mut running) = started("edits");
    let edits = [
        ("parts.rs", "= 2", "= 3", 103),
        ("parts.rs", "x * FACTOR", "x * FACTOR + 1", 104),
        ("main.rs", "+ step.size", "+ 2 * step.size", 204),
        ("parts.rs", "+ 1", "+ (1..=4).map(|n| n * n).sum::<u32>()", 233),
        ("parts.rs", "(1..=4)", "{ macro_rules! upto { ($n:expr) => { 1..=$n } } upto!(2) }", 208),
    ];
    for (file, old, new, answer) in edits {
        project.edit(file, old, new);
        assert_reloads(&mut running, &format!("= {answer}"));
    }

    project.write("parts.rs", "mod inner; pub use inner::helper;");
    running.refusal("file not found for module `inner`");
    project.write("parts/inner.rs", "pub fn helper(x: u32) -> u32 { x + 50 }");
    assert_reloads(&mut running, "= 251");
    project.edit("parts/inner.rs", "50", "60");
    assert_reloads(&mut running, "= 261");
    project.write("parts.rs", "mod other; pub use other::helper;");
    running.refusal("file not found for module `other`");
    project.write("parts/other.rs", "pub fn helper(x: u32) -> u32 { x + 70 }");
    assert_reloads(&mut running, "= 271");

    // A folder takes another's place, and is watched in its turn.
    project.write("new/other.rs", "pub fn helper(x: u32) -> u32 { x + 80 }");
    fs::rename(project.path("parts"), project.path("old")).unwrap();
    fs::rename(project.path("new"), project.path("parts")).unwrap();
    assert_reloads(&mut running, "= 281");
    project.edit("parts/other.rs", "80", "90");
    assert_reloads(&mut running, "= 291");
    running.finish();
}

#[test]
fn a_new_version_prints_and_panics_at_its_own_lines() {
    let (project, mut running) = started("reports");
    project.edit("parts.rs", "    x *", "\n    println!(\"[{x:*>4}|{:+.1}]\", 0.25f32);\n    x *");
    assert_reloads(&mut running, "[***1|+0.2]\n= 102");
    project.edit("parts.rs", "    x *", "    assert!(x > 7, \"{x} is small\");\n    x *");
    running.until(RELOADED);
    let (said, line) = (running.ask(), project.line_of("parts.rs", "assert!"));
    assert!(said.contains(&format!("parts.rs:{line}:5")) && said.contains("1 is small"), "{said}");
    running.finish();
}

#[test]
fn a_file_may_be_saved_in_any_way() {
    let (project, mut running) = started("saving");
    let (file, aside) = (project.path("parts.rs"), project.path("parts.rs~"));
    let with_factor = |factor: u32| PARTS.replace("= 2", &format!("= {factor}"));
    // A new file takes the old one's place. The second time shows that it is watched too.
    for factor in [3, 4] {
        fs::write(&aside, with_factor(factor)).unwrap();
        fs::rename(&aside, &file).unwrap();
        assert_reloads(&mut running, &format!("= 10{factor}"));
    }
    fs::rename(&file, &aside).unwrap();
    fs::write(&file, with_factor(5)).unwrap();
    assert_reloads(&mut running, "= 105");
    fs::write(&file, format!("\u{FEFF}{}", with_factor(6).replace('\n', "\r\n"))).unwrap();
    assert_reloads(&mut running, "= 106");
    fs::write(&file, with_factor(7).encode_utf16().flat_map(u16::to_le_bytes).chain([0xFF]).collect::<Vec<_>>())
        .unwrap();
    running.refusal("couldn't read `parts.rs`: stream did not contain valid UTF-8");

    #[cfg(unix)]
    {
        project.write("elsewhere/real.rs", &with_factor(8));
        fs::remove_file(&aside).unwrap();
        std::os::unix::fs::symlink("elsewhere/real.rs", &aside).unwrap();
        fs::rename(&aside, &file).unwrap();
        assert_reloads(&mut running, "= 108");
        project.write("elsewhere/real.rs", &with_factor(9));
        assert_reloads(&mut running, "= 109");
    }
    running.finish();
}

#[test]
fn a_broken_edit_is_told_with_its_line_and_the_last_good_shader_stays() {
    let (project, mut running) = started("broken");
    project.edit("parts.rs", "= 2", "= 3");
    assert_reloads(&mut running, "= 103");
    let good = project.read("parts.rs");
    let mistakes = [
        ("x * 1.5", "cannot multiply `u32` by `{float}`"),
        ("x * FACTR", "cannot find value `FACTR`"),
        ("x * ", "expected expression"),
        ("x } * 2", "unexpected closing delimiter"),
        (TWO_BORROWS, "cannot borrow `y` as mutable more than once"),
        ("if x > 9 { helper(x - 1) } else { x }", "a shader can't recurse"),
    ];
    for (mistake, explanation) in mistakes {
        project.write("parts.rs", &good.replace("x * FACTOR", mistake));
        let said = running.refusal(explanation);
        assert!((said.contains("parts.rs:4:") || said.contains("parts.rs:5:")), "{said}");
        // In a rustc that is slow, only the borrows wait to be checked.
        assert!(!said.contains(RELOADED) || mistake == TWO_BORROWS, "{said}");
        assert_eq!(running.ask(), "= 103");
    }
    project.write("parts.rs", &good);
    running.until("the running shaders agree with their source again");
    project.edit("parts.rs", "= 3", "= 4");
    assert_reloads(&mut running, "= 104");
    running.finish();
}

#[test]
fn what_the_host_relies_on_asks_for_a_restart() {
    let (project, mut running) = started("restart");
    let good = project.read("main.rs");
    let changes = [
        ("step: Step, out", "step: Step, more: u32, out", "its signature"),
        ("start: u32, size: u32", "size: u32, start: u32", "the type `Step`"),
        ("size: u32 }", "size: u32, more: f32 }", "the type `Step`"),
        ("THREADS: u32 = 1", "THREADS: u32 = 2", "its workgroup's size"),
        ("(THREADS))", "(THREADS), unsafe(bounds = \"unchecked\"))", "its list of options"),
        ("fn kernel(", "fn renamed(", "`app` no longer has"),
    ];
    for (old, new, reason) in changes {
        project.write("main.rs", &project.edited("main.rs", old, new).replace("+ step.size", "* step.size"));
        let said = running.refusal("restart");
        assert!(said.starts_with(&format!("restart the program to change the shader `kernel`: {reason}")), "{said}");
        assert_eq!(running.ask(), "= 102");
        project.write("main.rs", &good);
        running.until("agree");
    }
    running.finish();
}

#[test]
fn host_code_is_left_alone_even_when_it_is_broken() {
    let (project, mut running) = started("host");
    project.edit("main.rs", "let mut out =", "let mistake: u32 = 1.0; let mut out =");
    project.edit("parts.rs", "= 2", "= 3");
    assert_reloads(&mut running, "= 103");
    running.finish();
}

#[test]
fn an_edit_since_the_build_is_there_from_the_first_dispatch() {
    let project = built("early", KERNEL, DISPATCH);
    project.edit("parts.rs", "= 2", "= 3");
    let mut running = Running::start(&project);
    assert_eq!(running.ask(), format!("{RELOADED}\n= 103"));
    running.finish();
}

#[test]
fn a_program_runs_without_its_source() {
    let project = built("shipped", KERNEL, DISPATCH);
    let moved = project.rustc.folder.with_extension("moved");
    fs::rename(&project.rustc.folder, &moved).unwrap();
    let answer = std::process::Command::new(moved.join("target/app"))
        .stdin(fs::File::open(moved.join("parts.rs")).unwrap())
        .output();
    fs::rename(&moved, &project.rustc.folder).unwrap();
    let answer = answer.unwrap();
    assert_eq!((answer.stdout, answer.stderr), ("= 102\n".repeat(PARTS.lines().count()).into(), Vec::new()));
}

#[test]
fn draws_instances_and_tables_reload_together() {
    let shaders = r#"use shader_runtime::{format::*, prelude::*};
        mod parts;
        const fn doubles() -> [u32; 100] {
            let (mut all, mut i) = ([0; 100], 0);
            while i < 100 { all[i] = 2 * i as u32; i += 1; }
            all
        }
        #[shader] const TABLE: [u32; 100] = doubles();
        #[shader(compute, workgroup_size(1), instances(u8, u32))]
        fn kernel<T>(at: u32, #[each] out: &mut u32) { *out = parts::helper(size_of::<T>() as u32) + TABLE[at as usize]; }
        #[shader(instance)] type Wide = kernel<u64>;
        #[shader(fragment)]
        fn paint() -> u32 { parts::helper(10) }
    "#;
    let call = r#"let mut all = Vec::new();
        kernel::<u8>::dispatch(&gpu, 1, 50, &mut out)?; all.extend(out.to_vec()?);
        gpu.dispatch(1, kernel::<u32>::with(50, &mut out))?; all.extend(out.to_vec()?);
        Wide::dispatch(&gpu, 1, 50, &mut out)?; all.extend(out.to_vec()?);
        let mut target: Image<R32Uint> = gpu.image([1, 1])?;
        gpu.render(&mut target).cover(paint::with())?; all.extend(target.to_vec()?);
        Ok(all)"#;
    let project = built("kinds", shaders, call);
    let mut running = Running::start(&project);
    assert_eq!(running.ask(), "= [102, 108, 116, 20]");
    project.edit("main.rs", "2 * i", "4 * i");
    running.until("`Wide`");
    assert_eq!(running.ask(), "= [202, 208, 216, 20]");
    project.edit("parts.rs", "= 2", "= 3");
    assert_eq!(
        running.until("`paint`"),
        format!("{RELOADED}\nreloaded the shader `Wide`\nreloaded the shader `paint`\n")
    );
    assert_eq!(running.ask(), "= [203, 212, 224, 30]");
    running.finish();
}

#[test]
fn an_edit_to_a_dependency_is_taken_up_even_if_its_callers_must_change() {
    let main = KERNEL.replace("mod parts;", "") + &HOST.replace("CALL", DISPATCH);
    let mut project = Project::new("dependency", &[("main.rs", &main), ("parts.rs", PARTS)]);
    project.build_library("parts");
    project.build().unwrap();
    let mut running = Running::start(&project);
    assert_eq!(running.ask(), "= 102");
    project.edit("parts.rs", "= 2", "= 3");
    assert_reloads(&mut running, "= 103");
    let good = project.read("parts.rs");
    project.edit("parts.rs", "x * FACTOR", TWO_BORROWS);
    running.refusal("cannot borrow `y` as mutable more than once");
    project.write("parts.rs", &good.replace("x: u32", "x: u32, _: bool"));
    running.refusal("main.rs:12:");
    project.edit("main.rs", "(step.start)", "(step.start + 1, true)");
    assert_reloads(&mut running, "= 106");
    project.edit("main.rs", "out[0] =", "let unset: u32; out[0] = unset +");
    running.refusal("used binding `unset` isn't initialized");
    running.finish();
}

#[test]
fn shaders_of_one_name_keep_their_own_code() {
    let holder = |name: &str, value: u32| {
        format!(
            "fn {name}(gpu: &Device, out: &mut Buffer<u32>) -> Result<u32, shader_runtime::Error> {{
                #[shader(compute, workgroup_size(1))] fn kernel(out: &mut [u32]) {{ out[0] = parts::helper({value}); }}
                kernel::dispatch(gpu, 1, out).and_then(|()| Ok(out.to_vec()?[0]))
            }}"
        )
    };
    let (one, two) = (holder("one", 1), holder("two", 2));
    let shaders = format!("use shader_runtime::prelude::*; mod parts; {one}{two}");
    let project = built("namesakes", &shaders, "Ok([one(&gpu, &mut out)?, two(&gpu, &mut out)?])");
    let mut running = Running::start(&project);
    assert_eq!(running.ask(), "= [2, 4]");
    project.edit("main.rs", &(one.clone() + &two), &(holder("two", 3) + &one));
    assert_reloads(&mut running, "= [2, 6]");
    running.finish();
}

#[test]
fn a_shader_that_first_runs_while_the_source_is_broken_says_that_it_lags() {
    let shaders = KERNEL.to_owned()
        + "#[shader(compute, workgroup_size(1))] fn late(out: &mut [u32]) { out[0] = parts::helper(1); }";
    let call =
        format!("if std::path::Path::new(\"late\").exists() {{ late::dispatch(&gpu, 1, &mut out)?; }} {DISPATCH}");
    let mut project =
        Project::new("lagging", &[("main.rs", &(shaders + &HOST.replace("CALL", &call))), ("parts.rs", PARTS)]);
    // Then no version is provisional, however slow rustc is.
    project.options.push("-Cpanic=abort".into());
    project.build().unwrap();
    let mut running = Running::start(&project);
    running.ask();
    project.edit("parts.rs", "= 2", "= 3");
    assert_reloads(&mut running, "= 103");
    project.edit("parts.rs", "x * FACTOR", "x * FACTR");
    running.refusal("cannot find value `FACTR`");
    project.write("target/late", "");
    assert_eq!(running.ask(), "the shader `late` starts as it was built, without the edits that others have\n= 103");
}

/// The compiler doesn't know all of std's own methods, which rustc would prefer to a trait's.
#[test]
fn a_new_call_of_a_traits_method_is_taken_up_unless_std_hides_it() {
    let (project, mut running) = started("hidden");
    let source = "trait Own { fn NAME(&self) -> u32 { 5 } } impl<T> Own for T {} pub fn helper(x: u32) -> u32 { CALL }";
    let save = |name, call| project.write("parts.rs", &source.replace("NAME", name).replace("CALL", call));
    save("novel", "x.novel() + shader_runtime::glam::Vec3::ONE.novel()");
    assert_reloads(&mut running, "= 110");
    save("wrapping_neg", "let _ = core::num::NonZeroI32::MIN.wrapping_neg(); x");
    running.refusal("this is an inherent `wrapping_neg` that a shader can't see");
    assert_eq!(running.ask(), "= 110");
    running.finish();
}

/// While the file `hold` is there, a macro keeps rustc waiting.
fn with_a_slow_rustc(name: &str, options: &[&str]) -> (Project, Running) {
    let slow = r#"extern crate proc_macro;
        #[proc_macro]
        pub fn wait(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
            while std::path::Path::new("hold").exists() { std::thread::sleep(std::time::Duration::from_millis(10)); }
            input
        }"#;
    let main = KERNEL.to_owned() + &HOST.replace("CALL", &format!("slow::wait!(); {DISPATCH}"));
    let mut project = Project::new(name, &[("main.rs", &main), ("parts.rs", PARTS)]);
    project.rustc.build("slow.rs", slow, &["--crate-type=proc-macro"]).unwrap();
    project.options.extend(["--extern=slow", "-L."].iter().chain(options).map(|it| it.to_string()));
    project.build().unwrap();
    let mut running = Running::start(&project);
    assert_eq!(running.ask(), "= 102");
    project.write("hold", "");
    (project, running)
}

#[test]
fn a_version_that_ran_before_rustc_was_done_gives_way_if_rustc_objects() {
    let (project, mut running) = with_a_slow_rustc("provisional", &[]);
    project.edit("parts.rs", "= 2", "= 3");
    assert_reloads(&mut running, "= 103");
    project.edit("parts.rs", "x * FACTOR", "x = 1; x");
    running.refusal("`x` is changed, and is not declared `mut`");
    assert_eq!(running.ask(), "= 102");
    project.edit("parts.rs", "x = 1; x", TWO_BORROWS);
    assert_reloads(&mut running, "= 107");
    fs::remove_file(project.path("hold")).unwrap();
    running.refusal("cannot borrow `y` as mutable more than once");
    assert_eq!(running.ask(), "= 102");
    running.finish();
}

#[test]
fn a_program_that_a_panic_would_end_compiles_only_what_rustc_accepts() {
    let (project, mut running) = with_a_slow_rustc("abort", &["-Cpanic=abort"]);
    project.edit("parts.rs", "x * FACTOR", TWO_BORROWS);
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(running.ask(), "= 102");
    fs::remove_file(project.path("hold")).unwrap();
    assert!(!running.refusal("cannot borrow `y`").contains(RELOADED));
    project.write("parts.rs", &PARTS.replace("= 2", "= 3"));
    assert_reloads(&mut running, "= 103");
    running.finish();
}
