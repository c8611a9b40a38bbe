//! An object that queued work may use.

use std::ops::Deref;
use std::sync::Arc;

use super::driver::Context;
use super::queue::ResourceId;
use crate::{Device, Error};

/// When this is dropped, its object lives on until the work that uses it is done.
pub struct Resource<T: Send + 'static> {
    pub device: Device,
    pub id: ResourceId,
    /// Absent on the simulator, which keeps bytes under the id instead.
    object: Option<T>,
    bytes: u64,
}

impl<T: Send + 'static> Resource<T> {
    /// Creates an object of about so many bytes.
    pub fn new(device: &Device, bytes: u64, create: impl Fn(&Arc<Context>) -> Result<T, Error>) -> Result<Self, Error> {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = device.simulator() {
            return Ok(Self { device: device.clone(), id: simulator.allocate(bytes)?, object: None, bytes });
        }
        device.lock()?.queue.limit_garbage()?;
        let object = match create(device.context()) {
            // What has been dropped may make room, once its work is done.
            Err(Error::OutOfMemory) => {
                drop(device.wait_for(|queue| queue.latest())?);
                create(device.context())
            }
            created => created,
        }?;
        let id = device.lock()?.queue.hazards.add();
        Ok(Self { device: device.clone(), id, object: Some(object), bytes })
    }

    /// Waits until no queued work uses it.
    pub fn wait(&self) -> Result<(), Error> {
        self.device.wait_for(|queue| queue.hazards[self.id].batch).map(drop)
    }

    /// Waits for the work on it, and makes the panics that spoiled it fail a read of its copy, too.
    pub fn pass_failures_to(&self, copy: &Self) -> Result<(), Error> {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            simulator.inherit(self.id, copy.id);
            return Ok(());
        }
        self.wait()?;
        self.device.lock()?.queue.inherit(self.id, copy.id);
        Ok(())
    }

    /// Names one of its handles for debuggers.
    pub fn name<H: ash::vk::Handle>(&self, handle: impl FnOnce(&T) -> H, name: &str) {
        let Some(handle) = self.object.as_ref().map(handle) else { return };
        let _alone = self.device.lock_even_if_lost();
        // SAFETY: the handle is this resource's, and every other use of it takes the lock.
        unsafe { self.device.context().name(handle, name) };
    }
}

impl<T: Send + 'static> Deref for Resource<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.object.as_ref().expect("the simulator has no Vulkan objects")
    }
}

impl<T: Send + 'static> Drop for Resource<T> {
    fn drop(&mut self) {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            return simulator.free(self.id);
        }
        let object = self.object.take();
        let queue = &mut self.device.lock_even_if_lost().queue;
        queue.keep_until(queue.hazards[self.id].batch, object, self.bytes);
        queue.hazards.remove(self.id);
    }
}
