//! Runs a fragment shader over an image, in 2×2 quads.
//!
//! A derivative needs a value from the other pixels of the quad. A pixel that reaches a new one records its argument
//! and unwinds. Once its neighbours have done the same, it runs again from the start, and the call has its answer.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};

use glam::{UVec2, Vec4};

/// The built-ins of one fragment invocation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fragment {
    /// The pixel's centre, at depth 0.
    pub position: Vec4,
    /// Always `true`.
    pub front_facing: bool,
    /// Always 0.
    pub sample_index: u32,
    /// Always 1.
    pub sample_mask: u32,
}

#[derive(Default)]
struct Quad {
    /// For each derivative so far, the argument of each pixel that reached it.
    known: Vec<[Option<Vec4>; 4]>,
    lane: usize,
    calls: usize,
}

/// The payload that unwinds a pixel's run.
enum Interruption {
    Derivative(Vec4),
    Discard,
}

thread_local! {
    static QUAD: RefCell<Option<Quad>> = const { RefCell::new(None) };
}

/// Puts back what was running before, also when the shader panics.
struct Running(Option<Quad>);

impl Drop for Running {
    fn drop(&mut self) {
        QUAD.set(self.0.take());
    }
}

/// The change of `value` to the right and downwards.
pub fn derivatives(value: Vec4) -> [Vec4; 2] {
    let answer = QUAD.with_borrow_mut(|quad| {
        let Some(quad) = quad else { return Some([Vec4::ZERO; 2]) };
        let values = quad.known.get(quad.calls)?;
        quad.calls += 1;
        // Where a neighbour has left, the quad's other row or column stands in.
        Some([1, 2].map(|step| {
            let difference = |lane: usize| Some(values[lane | step]? - values[lane & !step]?);
            difference(quad.lane).or(difference(quad.lane ^ 3)).unwrap_or_default()
        }))
    });
    answer.unwrap_or_else(|| panic::resume_unwind(Box::new(Interruption::Derivative(value))))
}

pub fn discard_if_running() {
    if QUAD.with_borrow(Option::is_some) {
        panic::resume_unwind(Box::new(Interruption::Discard));
    }
}

fn with_quad(change: impl FnOnce(&mut Quad)) {
    QUAD.with_borrow_mut(|quad| change(quad.get_or_insert_default()));
}

/// Runs `shader` for each pixel, and returns the results row by row, with `None` for those that it discarded.
pub fn shade<O>(size: impl Into<UVec2>, mut shader: impl FnMut(Fragment) -> O) -> Vec<Option<O>> {
    let size = size.into();
    let _running = Running(QUAD.take());
    let mut image: Vec<Option<O>> = (0..size.x as usize * size.y as usize).map(|_| None).collect();
    for y in (0..size.y).step_by(2) {
        for x in (0..size.x).step_by(2) {
            let pixels = [0, 1, 2, 3].map(|lane| UVec2::new(x + lane % 2, y + lane / 2));
            let inside = pixels.map(|pixel| pixel.cmplt(size).all());
            let results = shade_quad(pixels, inside, &mut shader);
            for (lane, result) in results.into_iter().enumerate().filter(|(lane, _)| inside[*lane]) {
                image[pixels[lane].y as usize * size.x as usize + pixels[lane].x as usize] = result;
            }
        }
    }
    image
}

fn shade_quad<O>(pixels: [UVec2; 4], inside: [bool; 4], shader: &mut impl FnMut(Fragment) -> O) -> [Option<O>; 4] {
    with_quad(|quad| quad.known.clear());
    let mut results = [const { None }; 4];
    let mut finished = [false; 4];
    // Pixels outside the image come last, and run only to give the others their derivatives.
    let mut lanes = [0, 1, 2, 3];
    lanes.sort_by_key(|&lane| !inside[lane]);
    loop {
        let mut arguments = [None; 4];
        for lane in lanes {
            if finished[lane] || (!inside[lane] && arguments == [None; 4]) {
                continue;
            }
            with_quad(|quad| (quad.lane, quad.calls) = (lane, 0));
            let position = Vec4::from((pixels[lane].as_vec2() + 0.5, 0.0, 1.0));
            let fragment = Fragment { position, front_facing: true, sample_index: 0, sample_mask: 1 };
            match panic::catch_unwind(AssertUnwindSafe(|| shader(fragment))).map_err(|payload| payload.downcast()) {
                Ok(output) => results[lane] = Some(output),
                Err(Ok(interruption)) => {
                    if let Interruption::Derivative(value) = *interruption {
                        arguments[lane] = Some(value);
                    }
                }
                Err(Err(payload)) => panic::resume_unwind(payload),
            }
            finished[lane] = arguments[lane].is_none();
        }
        if arguments == [None; 4] {
            return results;
        }
        with_quad(|quad| quad.known.push(arguments));
    }
}
