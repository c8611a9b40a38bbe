//! An object that queued work may use.

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::Arc;

use super::driver::Context;
use super::queue::ResourceId;
use crate::{Device, Error};

/// When this is dropped, its object lives on until the work that uses it is done.
pub struct Resource<T: Send + 'static> {
    pub device: Device,
    pub id: ResourceId,
    object: ManuallyDrop<T>,
    bytes: u64,
}

impl<T: Send + 'static> Resource<T> {
    /// Creates an object of about so many bytes.
    pub fn new(device: &Device, bytes: u64, create: impl Fn(&Arc<Context>) -> Result<T, Error>) -> Result<Self, Error> {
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
        Ok(Self { device: device.clone(), id, object: ManuallyDrop::new(object), bytes })
    }

    /// Waits until no queued work uses it.
    pub fn wait(&self) -> Result<(), Error> {
        self.device.wait_for(|queue| queue.hazards[self.id].batch).map(drop)
    }

    /// Names one of its handles for debuggers.
    pub fn name(&self, handle: impl ash::vk::Handle, name: &str) {
        let _alone = self.device.lock_even_if_lost();
        // SAFETY: the handle is this resource's, and every other use of it takes the lock.
        unsafe { self.device.context().name(handle, name) };
    }
}

impl<T: Send + 'static> Deref for Resource<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T: Send + 'static> Drop for Resource<T> {
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let object = unsafe { ManuallyDrop::take(&mut self.object) };
        let queue = &mut self.device.lock_even_if_lost().queue;
        queue.keep_until(queue.hazards[self.id].batch, object, self.bytes);
        queue.hazards.remove(self.id);
    }
}
