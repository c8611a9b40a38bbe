//! Hands a shader and its arguments to the simulator, and turns a failure into a [`Panic`].

use std::collections::{BTreeMap, HashMap};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use shader_simulator::{Cause, Dispatch, Failure, Parameter, Place, Program, Settings};

use super::images::{BoundImages, Picture};
use crate::gpu::RayScene;
use crate::twin::MessageKind;
use crate::twin::{CallSite, Caller, Param, ParamKind, Simulation, Twin};
use crate::vulkan::content::Bytes;
use crate::vulkan::graphics::AnySampler;
use crate::vulkan::lock;
use crate::vulkan::shader::Value;
use crate::{Panic, Stage};

/// What a dispatch works on.
#[derive(Default)]
pub struct Arguments {
    pub buffers: Vec<Vec<u8>>,
    pub pictures: Vec<Picture>,
    /// One for each parameter.
    pub inputs: Vec<Input>,
}

pub enum Input {
    /// Of one of the buffers.
    Bytes(usize, Range<usize>),
    Spec(u64),
    /// Some of the pictures, some samplers, or as many of both.
    Handles {
        pictures: Vec<usize>,
        samplers: Vec<AnySampler>,
    },
    Scene(Arc<RayScene>),
}

impl Input {
    pub fn samplers(samplers: Vec<AnySampler>) -> Self {
        Self::Handles { pictures: Vec::new(), samplers }
    }
}

/// Copies bytes, and gives any padding among them some value.
pub fn freeze(from: &Bytes, to: &mut [u8]) {
    assert_eq!(from.len(), to.len());
    let start = to.as_mut_ptr();
    // SAFETY: the slices are as long, and apart. The assembly might have written any byte that `start` leads to, so
    // the compiler must take them all as initialized.
    unsafe {
        start.copy_from_nonoverlapping(from.as_ptr().cast(), from.len());
        std::arch::asm!("/* {} */", in(reg) start, options(nostack, preserves_flags));
    }
}

/// A shader is translated once, and kept as long as its twin is.
fn program_of(twin: &Twin, simulation: &Simulation) -> &'static Program {
    static PROGRAMS: Mutex<BTreeMap<u128, &'static Program>> = Mutex::new(BTreeMap::new());
    let known = lock(&PROGRAMS).get(&twin.id).copied();
    known.unwrap_or_else(|| {
        let program = Box::new(Program::decode(simulation.program));
        lock(&PROGRAMS).entry(twin.id).or_insert_with(|| Box::leak(program))
    })
}

impl Arguments {
    pub fn add_buffer(&mut self, bytes: Vec<u8>) -> usize {
        self.buffers.push(bytes);
        self.buffers.len() - 1
    }

    pub fn add_picture(&mut self, picture: Picture) -> usize {
        self.pictures.push(picture);
        self.pictures.len() - 1
    }

    pub fn add_bytes(&mut self, bytes: &Bytes) -> Input {
        let mut frozen = vec![0; bytes.len()];
        freeze(bytes, &mut frozen);
        Input::Bytes(self.add_buffer(frozen), 0..bytes.len())
    }

    pub fn add_value(&mut self, param: &Param, value: Value<'_>) -> Input {
        if param.kind == ParamKind::Spec {
            return Input::Spec(value.scalar());
        }
        let mut bytes = vec![MaybeUninit::new(0); value.size];
        value.copy_to(&mut bytes);
        self.add_bytes(&bytes)
    }

    /// Without `reports`, the shader's own panics and prints do nothing.
    pub fn run(
        &mut self,
        twin: &'static Twin,
        (settings, reports): (&Settings, bool),
        workgroups: [u32; 3],
        print: &mut dyn FnMut(MessageKind, &str),
    ) -> Result<(), Box<Panic>> {
        let simulation = twin.simulation.expect("with this feature, each compute shader has its IR");
        let program = program_of(twin, simulation);
        let (mut bindings, mut spec_constants) = (Vec::new(), Vec::new());
        for (memory, bytes) in program.splices.iter().zip(simulation.splices) {
            bindings.push((*memory, self.add_buffer(bytes.to_vec()), 0..bytes.len()));
        }
        let mut images = BoundImages { pictures: &mut self.pictures, handles: HashMap::new(), scenes: HashMap::new() };
        for (parameter, input) in program.parameters.iter().zip(&self.inputs) {
            match (*parameter, input) {
                (Parameter::Spec(id), Input::Spec(bits)) => spec_constants.push((id, *bits)),
                (Parameter::Memory(memory), Input::Bytes(buffer, bytes)) => {
                    bindings.push((memory, *buffer, bytes.clone()))
                }
                (Parameter::Memory(memory), Input::Handles { pictures, samplers }) => {
                    _ = images.handles.insert(memory, (pictures, samplers))
                }
                (Parameter::Memory(memory), Input::Scene(scene)) => _ = images.scenes.insert(memory, scene),
                _ => unreachable!("each argument is of its parameter's kind"),
            }
        }
        let print = &mut |number: u32, values: &[u32]| {
            let message = &simulation.messages[number as usize];
            print(message.kind, &crate::message::text(message, values, simulation.strings));
        };
        let buffers = self.buffers.iter_mut().map(Vec::as_mut_slice).collect();
        let dispatch = Dispatch { workgroups, buffers, bindings, spec_constants, images: &mut images, reports, print };
        let settings =
            Settings { subgroup_size: twin.layout.subgroup_size.unwrap_or(settings.subgroup_size), ..settings.clone() };
        program.run(&settings, dispatch).map_err(|failure| Box::new(as_panic(twin, simulation, *failure)))
    }
}

fn as_panic(twin: &Twin, simulation: &Simulation, failure: Failure<'static>) -> Panic {
    let Failure { place: Place { file, line, column }, invocation, cause } = failure;
    let panic = Panic {
        shader: twin.layout.entry_point,
        stage: Stage::Compute,
        file,
        line,
        column,
        invocation: invocation.into(),
        message: String::new(),
        invocations: 1,
        later_failures: 0,
        parameter: None,
        calls: Vec::new(),
        labels: Vec::new(),
    };
    match cause {
        Cause::Finding(message) => Panic { message, ..panic },
        Cause::Panic { message, values, parameter, calls, invocations } => {
            let message = &simulation.messages[message as usize];
            // The list has their order, so no call need name its caller.
            let call =
                |(callee, Place { file, line, column })| CallSite { callee, file, line, column, caller: Caller::Host };
            Panic {
                file: message.file,
                line: message.line,
                column: message.column,
                message: crate::message::text(message, &values, simulation.strings),
                invocations,
                parameter,
                calls: calls.into_iter().map(call).collect(),
                ..panic
            }
        }
    }
}
