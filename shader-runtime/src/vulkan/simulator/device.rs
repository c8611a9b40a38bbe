//! A simulated device's memory and reports. Its work is done as soon as it is queued.

use std::collections::HashMap;
use std::ffi::CString;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Instant;

use shader_simulator::Settings;

use super::images::{Codec, Picture};
use super::limits::Limits;
use super::run::{Arguments, Input, freeze};
use crate::vulkan::compute::written_by;
use crate::vulkan::content::Bytes;
use crate::vulkan::error::Limit;
use crate::vulkan::graphics::Shape;
use crate::vulkan::lock;
use crate::vulkan::queue::{Inbox, ResourceId, ThreadId, time_on_host};
use crate::vulkan::shader::{ArgKind, Blame, Call};
use crate::{DeviceInfo, DeviceKind, Error};

pub struct Simulated {
    pub info: DeviceInfo,
    pub limits: Limits,
    settings: Settings,
    opened: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Of each resource that is alive.
    memories: HashMap<ResourceId, Vec<u8>>,
    resources_made: u64,
    inbox: Inbox,
    labels: Vec<String>,
}

impl State {
    fn memory(&mut self, id: ResourceId) -> &mut Vec<u8> {
        self.memories.get_mut(&id).expect("a resource has memory until it is dropped")
    }
}

impl Simulated {
    pub(super) fn new(settings: Settings, limits: Limits) -> Self {
        let info = DeviceInfo {
            index: 0,
            name: "simulator".into(),
            kind: DeviceKind::Cpu,
            driver: concat!("shader-simulator ", env!("CARGO_PKG_VERSION")).into(),
            memory: limits.max_memory_allocation_size,
            subgroup_size: settings.subgroup_size,
        };
        Self { info, limits, settings, opened: Instant::now(), state: Mutex::default() }
    }

    pub fn allocation_limit(&self) -> Limit {
        Limit::new(
            "maxMemoryAllocationSize",
            self.limits.max_memory_allocation_size,
            "split the data into smaller pieces",
        )
    }

    /// So many zeros.
    pub fn allocate(&self, bytes: u64) -> Result<ResourceId, Error> {
        let mut memory = Vec::new();
        memory.try_reserve_exact(bytes as usize).map_err(|_| Error::OutOfMemory)?;
        memory.resize(bytes as usize, 0);
        let mut state = lock(&self.state);
        state.resources_made += 1;
        let id = ResourceId::numbered(state.resources_made);
        state.memories.insert(id, memory);
        Ok(id)
    }

    pub fn free(&self, id: ResourceId) {
        lock(&self.state).memories.remove(&id);
    }

    pub fn write(&self, id: ResourceId, offset: u64, bytes: &Bytes) {
        freeze(bytes, &mut lock(&self.state).memory(id)[offset as usize..][..bytes.len()]);
    }

    /// Like any read, it first returns a panic that is due.
    pub fn read(&self, id: ResourceId, offset: u64, bytes: &mut Bytes) -> Result<(), Error> {
        self.report(Some(id))?;
        bytes.write_copy_of_slice(&lock(&self.state).memory(id)[offset as usize..][..bytes.len()]);
        Ok(())
    }

    /// All of a buffer of whole words, with no look at panics.
    pub fn words(&self, id: ResourceId) -> Vec<u32> {
        lock(&self.state).memory(id).as_chunks().0.iter().map(|bytes| u32::from_ne_bytes(*bytes)).collect()
    }

    pub fn read_snapshot(&self, id: ResourceId, bytes: &mut Bytes) -> Result<(), Error> {
        let mail = lock(&self.state).inbox.take_about(id);
        mail.open()?;
        bytes.write_copy_of_slice(&lock(&self.state).memory(id)[..bytes.len()]);
        Ok(())
    }

    pub fn copy(&self, (source, from): (ResourceId, u64), (target, to): (ResourceId, u64), size: u64) {
        let mut state = lock(&self.state);
        let copied = state.memory(source)[from as usize..][..size as usize].to_vec();
        state.memory(target)[to as usize..][..size as usize].copy_from_slice(&copied);
    }

    pub fn fill(&self, id: ResourceId, bytes: Range<u64>, word: u32) {
        let mut state = lock(&self.state);
        state.memory(id)[bytes.start as usize..bytes.end as usize].as_chunks_mut().0.fill(word.to_ne_bytes());
    }

    pub fn fill_levels(&self, id: ResourceId, shape: Shape, codec: Codec) {
        let mut state = lock(&self.state);
        let mut picture = Picture::new(shape, codec, std::mem::take(state.memory(id)));
        picture.fill_levels();
        *state.memory(id) = picture.bytes;
    }

    /// Writes the nanoseconds since the device was opened.
    pub fn read_clock(&self, ticks: ResourceId) {
        lock(&self.state).memory(ticks).copy_from_slice(&(self.opened.elapsed().as_nanos() as u64).to_ne_bytes());
    }

    /// Starts a label, or ends the last.
    pub fn label(&self, name: Option<CString>) {
        let labels = &mut lock(&self.state).labels;
        match name {
            Some(name) => labels.push(name.to_string_lossy().into()),
            None => drop(labels.pop()),
        }
    }

    pub fn inherit(&self, from: ResourceId, to: ResourceId) {
        lock(&self.state).inbox.inherit(from, to);
    }

    /// Prints what this thread's shaders printed, and returns the first panic that is due.
    pub fn report(&self, read: Option<ResourceId>) -> Result<(), Error> {
        let mail = lock(&self.state).inbox.take(read);
        mail.open()
    }

    /// `counts` starts with three, which are within the limits.
    pub fn dispatch_indirect(&self, call: Call<'_>, counts: ResourceId) -> Result<(), Error> {
        let words: [[u8; 4]; 3] =
            *lock(&self.state).memory(counts).as_chunks().0.first_chunk().expect("there are three");
        self.dispatch(call, words.map(u32::from_ne_bytes), Blame::default())
    }

    /// The call has been checked.
    pub fn dispatch(&self, call: Call<'_>, groups: [u32; 3], blame: Blame<'_>) -> Result<(), Error> {
        self.limits.check(call)?;
        let state = &mut *lock(&self.state);
        let mut lent = Lent::default();
        for (param, arg, _) in call.params() {
            let input = match *arg {
                ArgKind::Value(value) => lent.arguments.add_value(param, value),
                ArgKind::Slice { span, .. } => {
                    let start = span.offset() as usize;
                    Input::Bytes(lent.buffer(state, span.storage.id), start..start + span.bytes() as usize)
                }
                ArgKind::Images { list, sampler, .. } => {
                    let pictures: Vec<_> =
                        list.iter().map(|it| lent.picture(state, it.id, (it.shape, it.codec()))).collect();
                    let samplers = sampler.map_or(Vec::new(), |sampler| vec![sampler; pictures.len()]);
                    Input::Handles { pictures, samplers }
                }
                ArgKind::Samplers(list) => Input::samplers(list.all()),
                ArgKind::Scene(scene) => Input::Scene(scene.simulated.clone()),
                ArgKind::NoSlice => lent.arguments.add_bytes(&[]),
                ArgKind::TooLarge(_) => unreachable!("the call has been checked"),
                ArgKind::Sampler(sampler) => Input::samplers(vec![sampler]),
            };
            lent.arguments.inputs.push(input);
        }

        let thread = ThreadId::current();
        let reports = call.twin.simulation.is_some_and(|simulation| simulation.reports);
        let print = &mut |kind, text: &str| state.inbox.print(thread, kind, text);
        let outcome = time_on_host(call, || lent.arguments.run(call.twin, (&self.settings, reports), groups, print));
        lent.give_back(state);
        if let Err(mut panic) = outcome {
            panic.shader = blame.shader.unwrap_or(panic.shader);
            panic.labels = state.labels.clone();
            state.inbox.fail(thread, &[&written_by(call), blame.written].concat(), Error::Panic(panic));
        }
        state.inbox.trim(|id| state.memories.contains_key(&id));
        Ok(())
    }
}

impl Drop for Simulated {
    fn drop(&mut self) {
        lock(&self.state).inbox.take_all().abandon();
    }
}

/// The memories that a dispatch has taken from the device, each once, with their places among its arguments.
#[derive(Default)]
struct Lent {
    arguments: Arguments,
    buffers: HashMap<ResourceId, usize>,
    pictures: HashMap<ResourceId, usize>,
}

impl Lent {
    fn buffer(&mut self, state: &mut State, id: ResourceId) -> usize {
        *self.buffers.entry(id).or_insert_with(|| self.arguments.add_buffer(std::mem::take(state.memory(id))))
    }

    fn picture(&mut self, state: &mut State, id: ResourceId, (shape, codec): (Shape, Codec)) -> usize {
        let take = || self.arguments.add_picture(Picture::new(shape, codec, std::mem::take(state.memory(id))));
        *self.pictures.entry(id).or_insert_with(take)
    }

    fn give_back(mut self, state: &mut State) {
        for (id, index) in self.buffers {
            *state.memory(id) = std::mem::take(&mut self.arguments.buffers[index]);
        }
        for (id, index) in self.pictures {
            *state.memory(id) = std::mem::take(&mut self.arguments.pictures[index].bytes);
        }
    }
}
