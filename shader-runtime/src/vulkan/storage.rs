//! A buffer's bytes, and how they get to and from the host.

use std::ops::Deref;
use std::sync::RwLock;

use ash::vk;

use super::content::Bytes;
use super::driver::{MemoryUse, RawBuffer};
use super::queue::{Domain, Use};
use super::resource::Resource;
use crate::{Device, Error};

/// Large transfers take turns with a few staging buffers, so that the host copies one while the device copies another.
const STAGING_BYTES: usize = 8 << 20;
const STAGING_BUFFERS: usize = 3;

pub struct Storage {
    resource: Resource<RawBuffer>,
    /// Guards the mapping. Borrows don't, since a buffer and its parts share this.
    host: RwLock<()>,
    /// Whether the queue keeps it for the next of its kind, once it is dropped.
    is_scratch: bool,
    /// The byte at which element 0 lies. Only a part of an engine's buffer has another than 0.
    pub base: u64,
}

impl Drop for Storage {
    fn drop(&mut self) {
        if self.is_scratch {
            self.resource.hand_over(|queue, buffer, id| queue.keep_spare(buffer, id));
        }
    }
}

impl Deref for Storage {
    type Target = Resource<RawBuffer>;

    fn deref(&self) -> &Self::Target {
        &self.resource
    }
}

/// Every range that is given to these methods lies inside the buffer.
impl Storage {
    pub fn new(device: &Device, size: u64, usage: MemoryUse) -> Result<Self, Error> {
        let resource = Resource::new(device, size, |context| RawBuffer::new(context, size, usage))?;
        Ok(Self { resource, host: RwLock::new(()), is_scratch: false, base: 0 })
    }

    pub fn for_data(device: &Device, size: u64) -> Result<Self, Error> {
        Self::new(device, size, MemoryUse::Data)
    }

    pub fn borrowed(device: &Device, part: vk::DescriptorBufferInfo) -> Result<Self, Error> {
        let borrow = |context: &_| Ok(RawBuffer::borrowed(context, part.buffer, part.offset + part.range));
        Ok(Self {
            resource: Resource::new(device, 0, borrow)?,
            host: RwLock::new(()),
            is_scratch: false,
            base: part.offset,
        })
    }

    /// It may be larger than `size`, and still be in use by queued work.
    pub fn for_scratch(device: &Device, size: u64) -> Result<Self, Error> {
        if device.is_simulator() {
            // Zeros would hide that a shader counts on them.
            let storage = Self::for_data(device, size)?;
            return storage.fill(0, size, 0xCDCD_CDCD).map(|()| storage);
        }
        let spare = device.lock()?.queue.take_spare(size);
        let resource = match spare {
            Some((buffer, id)) => Resource::adopt(device, id, buffer.size, buffer),
            None => Resource::new(device, size, |context| RawBuffer::new(context, size, MemoryUse::Data))?,
        };
        Ok(Self { resource, host: RwLock::new(()), is_scratch: true, base: 0 })
    }

    /// The first byte, if the host may write there now.
    fn idle_mapping(&self) -> Result<Option<*mut u8>, Error> {
        let queue = &mut self.device.lock()?.queue;
        let Some(mapped) = self.mapped() else { return Ok(None) };
        if !queue.is_idle(self.id) {
            queue.poll()?;
        }
        Ok(queue.is_idle(self.id).then_some(mapped.as_ptr()))
    }

    /// Writes to a mapped buffer that no work uses.
    pub fn store(&self, offset: u64, bytes: &Bytes) {
        assert!(offset + bytes.len() as u64 <= self.size);
        let _alone = self.host.write();
        // SAFETY: the range is inside the mapping, which `bytes` can't borrow, and the lock keeps other threads out.
        unsafe { self.host().add(offset as usize).copy_from_nonoverlapping(bytes.as_ptr().cast(), bytes.len()) };
    }

    /// Reads from a mapped buffer whose work is done, and fails if the device was lost before the last byte.
    pub fn load(&self, offset: u64, bytes: &mut Bytes) -> Result<(), Error> {
        assert!(offset + bytes.len() as u64 <= self.size);
        let shared = self.host.read();
        // SAFETY: the range is inside the mapping, which `bytes` can't borrow, and the lock keeps writers out.
        unsafe { self.host().add(offset as usize).copy_to_nonoverlapping(bytes.as_mut_ptr().cast(), bytes.len()) };
        drop(shared);
        self.device.lock()?.queue.confirm()
    }

    /// All of them are made first, so that running out of memory leaves the data as it was.
    fn staging(&self, bytes: usize) -> Result<Vec<Self>, Error> {
        let count = bytes.div_ceil(STAGING_BYTES).min(STAGING_BUFFERS);
        (0..count).map(|_| Self::new(&self.device, bytes.min(STAGING_BYTES) as u64, MemoryUse::Host)).collect()
    }

    pub fn upload(&self, offset: u64, bytes: &Bytes) -> Result<(), Error> {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            simulator.write(self.id, offset, bytes);
            return Ok(());
        }
        if self.idle_mapping()?.is_some() {
            self.store(offset, bytes);
            return Ok(());
        }
        let staging = self.staging(bytes.len())?;
        for (index, (chunk, stage)) in bytes.chunks(STAGING_BYTES).zip(staging.iter().cycle()).enumerate() {
            stage.wait()?;
            stage.store(0, chunk);
            self.copy_from(offset + (index * STAGING_BYTES) as u64, stage, 0, chunk.len() as u64)?;
            if staging.len() > 1 {
                self.device.flush()?;
            }
        }
        Ok(())
    }

    /// Waits for the work that writes it, and fills `bytes`.
    pub fn download(&self, offset: u64, bytes: &mut Bytes) -> Result<(), Error> {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            return simulator.read(self.id, offset, bytes);
        }
        if self.mapped().is_some() {
            self.wait_to_read()?;
            return self.load(offset, bytes);
        }
        // An engine's buffer may belong to the main queue's family alone.
        let may_go_aside = self.device.context().side_queue.is_some() && !self.handle.is_borrowed();
        if may_go_aside && self.device.lock()?.queue.has_work_after_write(self.id) {
            self.wait_to_read()?;
            return self.download_aside(offset, bytes);
        }
        let total = bytes.len();
        let staging = self.staging(bytes.len())?;
        let fetch = |index: usize| {
            let Some(left) = total.checked_sub(index * STAGING_BYTES).filter(|&left| left > 0) else { return Ok(()) };
            let from = offset + (index * STAGING_BYTES) as u64;
            staging[index % staging.len()].copy_from(0, self, from, left.min(STAGING_BYTES) as u64)?;
            self.device.flush()
        };
        fetch(0)?;
        self.wait_to_read()?;
        (1..staging.len()).try_for_each(fetch)?;
        for (index, (chunk, stage)) in bytes.chunks_mut(STAGING_BYTES).zip(staging.iter().cycle()).enumerate() {
            stage.wait()?;
            stage.load(0, chunk)?;
            fetch(index + staging.len())?;
        }
        Ok(())
    }

    /// The same for a mapped copy that has been submitted. It returns only the panics that spoiled the original.
    pub fn download_snapshot(&self, bytes: &mut Bytes) -> Result<(), Error> {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            return simulator.read_snapshot(self.id, bytes);
        }
        let mail = self.device.wait_for(|queue| queue.hazards[self.id].written_in)?.queue.inbox.take_about(self.id);
        mail.open()?;
        self.load(0, bytes)
    }

    /// Copies on the side queue, past the work that fills the main one. The work that writes it is done.
    fn download_aside(&self, offset: u64, bytes: &mut Bytes) -> Result<(), Error> {
        let staging = Self::new(&self.device, bytes.len().clamp(4, STAGING_BYTES) as u64, MemoryUse::Host)?;
        for (src_offset, chunk) in (offset..).step_by(STAGING_BYTES).zip(bytes.chunks_mut(STAGING_BYTES)) {
            let region = vk::BufferCopy { src_offset, dst_offset: 0, size: chunk.len() as u64 };
            // SAFETY: the region lies inside both buffers. The caller borrows the source's, and the target is ours alone.
            unsafe { self.device.copy_aside(*self.handle, *staging.handle, region) }?;
            staging.load(0, chunk)?;
        }
        Ok(())
    }

    /// The ranges don't overlap.
    pub fn copy_from(&self, offset: u64, source: &Self, source_offset: u64, size: u64) -> Result<(), Error> {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            simulator.copy((source.id, source_offset), (self.id, offset), size);
            return Ok(());
        }
        let queue = &mut self.device.lock()?.queue;
        if size == 0 {
            return Ok(());
        }
        let uses = [Use::read(source.id, Domain::Transfer), Use::write(self.id, Domain::Transfer)];
        let region = vk::BufferCopy { src_offset: source_offset, dst_offset: offset, size };
        // SAFETY: both buffers are this device's, and the ranges are inside them, apart and not empty.
        queue.transfer(&uses, size, |device, commands| unsafe {
            device.cmd_copy_buffer(commands, *source.handle, *self.handle, &[region]);
        })
    }

    /// `offset` and `size` are multiples of 4, and `size` is not 0.
    pub fn fill(&self, offset: u64, size: u64, word: u32) -> Result<(), Error> {
        #[cfg(feature = "simulator")]
        if let Some(simulator) = self.device.simulator() {
            simulator.fill(self.id, offset..offset + size, word);
            return Ok(());
        }
        // SAFETY: the range is aligned, inside the buffer and not empty.
        self.device.lock()?.queue.transfer(&[Use::write(self.id, Domain::Transfer)], size, |device, commands| unsafe {
            device.cmd_fill_buffer(commands, *self.handle, offset, size, word);
        })
    }

    /// Zeroes a new buffer from the word that holds `offset` to its end.
    pub fn zero_from(&self, offset: u64) -> Result<(), Error> {
        // Its memory starts as zeros.
        if self.device.is_simulator() {
            return Ok(());
        }
        let offset = offset & !3;
        match self.idle_mapping()? {
            // SAFETY: the range is inside the mapping, and nobody else has the buffer yet.
            Some(start) => unsafe { start.add(offset as usize).write_bytes(0, (self.size - offset) as usize) },
            None => self.fill(offset, self.size - offset, 0)?,
        }
        Ok(())
    }
}
