//! The simulator: what it finds, what it must not find, and the devices that it can be.

mod device;
mod findings;
mod on_cpu;
mod options;
mod ordering;
mod races;

use shader_runtime::{Device, Error, Simulator};

fn simulator() -> Device {
    Simulator::new().device().unwrap()
}

/// Simulators with every size of subgroup, each on several schedules.
fn simulators() -> impl Iterator<Item = Device> {
    let choices = [4, 8, 16, 32, 64, 128].into_iter().flat_map(|size| (0..3).map(move |seed| (size, seed)));
    choices.map(|(size, seed)| Simulator::new().subgroup_size(size).seed(seed).device().unwrap())
}

/// The next wait fails, with a message that has each of the parts.
#[track_caller]
fn finds(gpu: &Device, parts: &[&str]) -> String {
    let error = gpu.finish().expect_err("nothing was found");
    let message = error.to_string();
    assert!(
        matches!(error, Error::Panic(_)) && parts.iter().all(|part| message.contains(part)),
        "{parts:?} in {message}"
    );
    message
}
