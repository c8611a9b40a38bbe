//! Runs a kernel's IR on the simulator after each pass, and compares it with what the specializer made.
//!
//! That covers the optimizer and the whole way to `SPIRV`. It ends where the twin is bound to a driver's descriptors.

use std::fs;
use std::path::Path;

use shader_ir::simulation::Simulation;
use shader_ir::{MemoryKind, Module};
use shader_simulator::{Dispatch, ImageId, Images, MemoryId, Program, Sampling, Settings};

struct Stage {
    pass: String,
    module: Module,
    program: Program,
}

/// `folder` has the dumps of one kernel, which runs the programs of these seeds.
pub fn check(folder: &Path, seeds: &[u64]) {
    let stages = stages(folder);
    assert!(stages.len() > 15 && stages[0].pass == "specialize", "the dumps are not what they were");
    let mut answers = 0;
    for (number, seed) in (0..).zip(seeds) {
        for input in crate::compare::pairs() {
            let want = stages[0].run(number, input);
            answers += usize::from(want.is_some());
            // A module that is silent may do anything where the source panics.
            let is_compared = |stage: &&Stage| want.is_some() || stage.pass == "proof";
            if let Some(Stage { pass, .. }) =
                stages.iter().filter(is_compared).find(|stage| stage.run(number, input) != want)
            {
                panic!("after `{pass}`, the program of seed {seed} no longer gives {want:?} for {input:?}");
            }
        }
    }
    assert!(answers > 0, "every program always panics");
}

fn stages(folder: &Path) -> Vec<Stage> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    // The compiler starts again if a `usize` of 32 bits proves too narrow.
    if names.iter().any(|name| name.contains("-wide.")) {
        names.retain(|name| name.contains("-wide."));
    }
    let part = |name: &str, at: usize| name.rsplit('.').nth(at).unwrap().to_owned();
    names.sort_by_key(|name| part(name, 2).parse::<u32>().unwrap());
    let stage = |name: &String| {
        let module = shader_ir::text::parse(&fs::read_to_string(folder.join(name)).unwrap()).unwrap();
        let simulation = Simulation {
            message_numbers: vec![0; module.messages.len()],
            module,
            files: Vec::new(),
            field_names: Vec::new(),
            zeroes_workgroup_memory: true,
            has_exact_floats: false,
        };
        Stage { pass: part(name, 1), program: Program::new(&simulation), module: simulation.module }
    };
    names.iter().take_while(|name| part(name, 1) != "bind").map(stage).collect()
}

impl Stage {
    /// `None` if it panics.
    fn run(&self, number: u32, input: [u32; 2]) -> Option<u32> {
        let (mut number, mut input, mut output) = (number.to_ne_bytes(), input.map(u32::to_ne_bytes), [0; 4]);
        let bindings = self.module.memory_ids().filter_map(|id| match self.module.memory(id).kind {
            MemoryKind::Constant | MemoryKind::Parameters => Some((id, 0, 0..4)),
            MemoryKind::Slice { writable: false } => Some((id, 1, 0..8)),
            MemoryKind::Slice { writable: true } => Some((id, 2, 0..4)),
            _ => None,
        });
        let dispatch = Dispatch {
            workgroups: [1; 3],
            buffers: vec![&mut number, input.as_flattened_mut(), &mut output],
            bindings: bindings.collect(),
            spec_constants: Vec::new(),
            images: &mut NoImages,
            reports: true,
            print: &mut |_, _| {},
        };
        self.program.run(&Settings::default(), dispatch).ok().map(|()| u32::from_ne_bytes(output))
    }
}

struct NoImages;

impl Images for NoImages {
    fn count(&self, _: MemoryId) -> u32 {
        unreachable!()
    }

    fn extent(&self, _: ImageId, _: u32) -> [u32; 3] {
        unreachable!()
    }

    fn levels(&self, _: ImageId) -> u32 {
        unreachable!()
    }

    fn load(&mut self, _: ImageId, _: [u32; 3], _: u32) -> [u32; 4] {
        unreachable!()
    }

    fn store(&mut self, _: ImageId, _: [u32; 3], _: [u32; 4]) {
        unreachable!()
    }

    fn sample(&mut self, _: ImageId, _: ImageId, _: [f32; 4], _: Sampling) -> [f32; 4] {
        unreachable!()
    }

    fn trace(&self, _: MemoryId, _: [u32; 9]) -> [u32; 7] {
        unreachable!()
    }
}
