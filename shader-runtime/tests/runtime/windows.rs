use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use shader_runtime::prelude::*;
use shader_runtime::{Error, testing, window};

use crate::drawing::flat;
use crate::support::*;

/// An X server of the test's own.
struct Display(Child);

impl Drop for Display {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn a_window_shows_its_frames_and_follows_the_user() {
    let options = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "320x240x24"];
    let mut server =
        Display(Command::new("Xvfb").args(options).stdout(Stdio::piped()).spawn().expect("Xvfb must be installed"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb starts").unwrap();
    let environment = [("DISPLAY", &*format!(":{number}")), ("WAYLAND_DISPLAY", ""), ("WINIT_X11_SCALE_FACTOR", "1")];
    run_alone("windows::is_driven_by_xdotool", &[], &environment);
}

fn xdotool(action: &[&str]) {
    tool("xdotool", &[&["search", "--name", "^Runtime test$"], action].concat(), &[]);
}

/// The screen's pixels in the first row, from `x` on.
fn screen(x: u32) -> Vec<u8> {
    tool("import", &["-silent", "-window", "root", "-crop", &format!("2x1+{x}+0"), "-depth", "8", "rgb:-"], &[])
}

#[test]
#[ignore = "run by a_window_shows_its_frames_and_follows_the_user"]
fn is_driven_by_xdotool() -> Test {
    const ORANGE_AND_BLUE: [u8; 6] = [255, 137, 0, 0, 0, 255];
    let (gpu, mut step) = (testing::device(), 0);
    window::run(&gpu, "Runtime test", [64, 48], |frame| {
        assert!(frame.index < 2000, "step {step} never ended");
        let left_half = frame.size.as_uvec2() / uvec2(2, 1);
        gpu.render(frame.target).clear(Vec4::Z).scissor([0, 0], left_half).cover(flat(&vec4(1.0, 0.25, 0.0, 1.0)))?;
        let shows = |x| screen(x).iter().zip(ORANGE_AND_BLUE).all(|(got, want)| got.abs_diff(want) <= 1);
        match step {
            0 if frame.size == vec2(64.0, 48.0) && shows(31) => xdotool(&["windowsize", "200", "100"]),
            1 if frame.size == vec2(200.0, 100.0) && shows(99) => xdotool(&["windowunmap", "--sync"]),
            2..6 => {}
            6 => xdotool(&["windowmap", "--sync"]),
            7 if shows(99) => xdotool(&["mousemove", "30", "20", "mousedown", "1"]),
            8 if frame.pressed && frame.mouse == vec2(30.0, 20.0) => frame.close(),
            _ => return Ok(()),
        }
        step += 1;
        Ok(())
    })?;
    assert_eq!(step, 9);
    Ok(())
}

#[test]
#[ignore = "run by without_a_display_there_is_an_error"]
fn finds_no_display() {
    let gpu = testing::device();
    assert_fails(window::run(&gpu, "", [0, 1], |_| Ok(())), &["size [0, 1]"]);
    let result = window::run(&gpu, "", [1, 1], |_| Ok(()));
    assert!(matches!(result, Err(Error::Window { .. })));
    assert_fails(result, &["DISPLAY", "render to an image"]);
}

#[test]
fn without_a_display_there_is_an_error() {
    run_alone("windows::finds_no_display", &[], &[("DISPLAY", ""), ("WAYLAND_DISPLAY", ""), ("WAYLAND_SOCKET", "")]);
}
