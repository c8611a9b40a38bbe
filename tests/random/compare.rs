//! Runs one program on both sides and compares them. This is the heart of each batch's executable.

use std::cell::RefCell;
use std::panic;

use shader_runtime::{Buffer, Device, Error};

/// A kernel's `dispatch`, with one program chosen.
pub type Dispatch<'a> = &'a dyn Fn(&Device, &Buffer<[u32; 2]>, &mut Buffer<u32>) -> Result<(), Error>;

/// A dispatch reports one panic, so each input that panics costs a dispatch of its own.
const PANICS_CHECKED: usize = 6;

#[derive(Debug, PartialEq)]
struct Panic {
    message: String,
    line: Option<u32>,
}

thread_local! {
    static LAST_PANIC: RefCell<Option<Panic>> = const { RefCell::new(None) };
}

fn on_cpu(program: fn(u32, u32) -> u32, [a, b]: [u32; 2]) -> Result<u32, Panic> {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(|info| {
        // Some panics are placed inside `core`, where the GPU names the program's call.
        let line = info.location().filter(|at| at.file().contains("seed_")).map(|at| at.line());
        LAST_PANIC.set(Some(Panic { message: info.payload_as_str().unwrap_or_default().into(), line }));
    }));
    let result = panic::catch_unwind(|| program(a, b));
    panic::set_hook(usual);
    result.map_err(|_| LAST_PANIC.take().unwrap())
}

fn on_gpu(gpu: &Device, dispatch: Dispatch, inputs: &[[u32; 2]]) -> Result<Vec<u32>, Error> {
    let mut output = gpu.zeros(inputs.len())?;
    dispatch(gpu, &gpu.buffer(inputs)?, &mut output)?;
    output.to_vec()
}

pub fn pairs() -> Vec<[u32; 2]> {
    let values = crate::support::inputs();
    (0..64).map(|i| [values[i], values[(i * 7 + 3) % 41]]).collect()
}

/// What each device does that the CPU doesn't. A fault on the simulator too lies before the optimizer.
pub fn difference_on_any(devices: &[Device], program: fn(u32, u32) -> u32, dispatch: Dispatch) -> Option<String> {
    let on = |gpu: &Device| Some(format!("{}: {}", gpu.name(), difference(gpu, program, dispatch)?));
    devices.iter().filter_map(on).reduce(|all, next| format!("{all}; {next}"))
}

/// The first difference between the two sides, if there is one.
fn difference(gpu: &Device, program: fn(u32, u32) -> u32, dispatch: Dispatch) -> Option<String> {
    let (mut inputs, mut wanted, mut panics) = (Vec::new(), Vec::new(), Vec::new());
    for input in pairs() {
        match on_cpu(program, input) {
            Ok(want) => {
                inputs.push(input);
                wanted.push(want);
            }
            Err(panic) => panics.push((input, panic)),
        }
    }
    let results = match on_gpu(gpu, dispatch, &inputs) {
        Ok(results) => results,
        Err(Error::Panic(panic)) => {
            return Some(format!("only the GPU panics on {:?}: {panic:?}", inputs[panic.invocation.x as usize]));
        }
        // Some programs use `f64`, which SwiftShader lacks.
        Err(ref error @ Error::Unsupported { .. }) if !crate::support::ran::<()>(gpu, Err(error.clone())) => {
            return None;
        }
        Err(error) => return Some(error.to_string()),
    };
    if let Some(at) = (0..inputs.len()).find(|&at| results[at] != wanted[at]) {
        return Some(format!("on {:?} the CPU gives {}, and the GPU {}", inputs[at], wanted[at], results[at]));
    }
    let step = panics.len().div_ceil(PANICS_CHECKED).max(1);
    panics.iter().step_by(step).find_map(|(input, want)| match on_gpu(gpu, dispatch, &[*input]) {
        Err(Error::Panic(got)) => {
            let got = Panic { message: got.message, line: want.line.and(Some(got.line)) };
            (got != *want).then(|| format!("on {input:?} the CPU has {want:?}, and the GPU {got:?}"))
        }
        other => Some(format!("on {input:?} the CPU has {want:?}, but the GPU gives {other:?}")),
    })
}
