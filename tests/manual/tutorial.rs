//! The tutorial's programs draw the pictures and print the text that it shows.

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::process::Command;

use crate::code_blocks;
use crate::rustc::{Rustc, output};

const PAGE: &str = "docs/tutorial.md";

fn program_with(text: &str) -> String {
    code_blocks(PAGE, "rust").into_iter().find(|block| block.contains(text)).expect("the tutorial has this program")
}

/// Builds a program where the reader has it, and gives the command that runs it there.
fn build(rustc: &Rustc, program: &str) -> Command {
    fs::create_dir_all(rustc.folder.join("src")).unwrap();
    rustc.build("src/main.rs", program, &["-Dwarnings"]).unwrap_or_else(|said| panic!("{said}"));
    let mut command = Command::new(rustc.folder.join("main").with_extension(EXE_EXTENSION));
    command.current_dir(&rustc.folder);
    command
}

#[test]
fn the_programs_draw_its_pictures() {
    let rustc = Rustc::new("tutorial-pictures");
    for name in ["rings.png", "mosaic.png", "sunset.png"] {
        output(&mut build(&rustc, &program_with(name))).unwrap();
        let drawn = image::open(rustc.folder.join(name)).unwrap().into_rgba8();
        let shown = image::open(format!("docs/images/tutorial-{name}")).unwrap().into_rgba8();
        assert_eq!(drawn.dimensions(), shown.dimensions(), "{name}");
        let worst = drawn.iter().zip(shown.iter()).map(|(drawn, shown)| drawn.abs_diff(*shown)).max();
        assert!(worst <= Some(3), "a channel of {name} is off by {worst:?}");
    }
}

#[test]
fn the_programs_print_its_text() {
    let rustc = Rustc::new("tutorial-text");
    let shown = code_blocks(PAGE, "text");
    let squares = output(&mut build(&rustc, &program_with("fn square"))).unwrap();
    assert!(shown.contains(&squares), "{squares}");

    let mosaic = program_with("fn mosaic");
    output(build(&rustc, &mosaic).env("SHADER_DEVICE", "simulator")).expect("with its barrier, it has no race");
    let racing = mosaic.replace("    workgroup_barrier();\n", "");
    let said = build(&rustc, &racing).env("SHADER_DEVICE", "simulator").output().unwrap().stderr;
    let race = String::from_utf8(said).unwrap();
    assert!(shown.contains(&race), "{race}");
}
