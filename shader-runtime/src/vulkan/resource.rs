//! An object that queued work may use.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::driver::Context;
use super::queue::{Queue, ResourceId};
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
                device.lock()?.queue.drop_spares();
                drop(device.wait_for(|queue| queue.latest())?);
                create(device.context())
            }
            created => created,
        }?;
        let id = device.lock()?.queue.hazards.add();
        Ok(Self::adopt(device, id, bytes, object))
    }

    /// Takes over an object whose hazards are tracked under `id`.
    pub fn adopt(device: &Device, id: ResourceId, bytes: u64, object: T) -> Self {
        Self { device: device.clone(), id, object: Some(object), bytes }
    }

    /// Gives the queue its object, unless that is gone. Nothing may be done with it afterwards but to drop it.
    pub fn hand_over(&mut self, give: impl FnOnce(&mut Queue, T, ResourceId)) {
        if let Some(object) = self.object.take() {
            give(&mut self.device.lock_even_if_lost().queue, object, self.id);
        }
    }

    /// Starts the queued work, and waits for that which writes it. Returns the first panic that is due.
    pub fn wait_to_read(&self) -> Result<(), Error> {
        self.device.flush()?;
        self.device.wait_and_report(|queue| queue.hazards[self.id].written_in, Some(self.id))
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

    /// The same without waiting, for a copy that has just been queued.
    pub fn pass_coming_failures_to(&self, copy: ResourceId) -> Result<(), Error> {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            simulator.inherit(self.id, copy);
            return Ok(());
        }
        self.device.lock()?.queue.inherit_until_written(self.id, copy);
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

impl<T: Send + 'static> DerefMut for Resource<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.object.as_mut().expect("the simulator has no Vulkan objects")
    }
}

impl<T: Send + 'static> Drop for Resource<T> {
    fn drop(&mut self) {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            return simulator.free(self.id);
        }
        let bytes = self.bytes;
        self.hand_over(|queue, object, id| queue.discard(object, id, bytes));
    }
}
