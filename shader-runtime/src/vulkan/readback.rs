//! Reads that don't wait.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use super::buffer::receive;
use super::driver::MemoryUse;
use super::lock;
use super::resource::Resource;
use super::storage::Storage;
use crate::{DeviceCopy, Error};

/// The contents of a buffer or an image, on their way to the host. `read_later` returns one, so that the host can go on
/// working while the device finishes and copies them.
///
/// The contents are as the work before `read_later` leaves them, whatever you queue afterwards. Get them with
/// [`wait`](Self::wait), or with `.await` on any executor, since a `Readback` is also a `Future`.
///
/// ```
/// # let gpu = shader_runtime::Device::new()?;
/// let mut numbers = gpu.buffer(&[1u32, 2])?;
/// let before = numbers.read_later()?;
/// numbers.fill(0)?;
/// assert_eq!(before.wait()?, [1, 2]);
/// assert!(before.is_ready());
/// # Ok::<(), shader_runtime::Error>(())
/// ```
#[must_use = "the elements come from `wait` or `.await`"]
pub struct Readback<T> {
    staging: Arc<Storage>,
    len: usize,
    /// Present once a thread waits to wake the task.
    waker: Option<Arc<Mutex<Waker>>>,
    element: PhantomData<fn() -> T>,
}

impl<T: DeviceCopy> Readback<T> {
    /// `copy` queues the copy of `len` elements from the source.
    pub(super) fn start<O: Send>(
        source: &Resource<O>,
        len: usize,
        copy: impl FnOnce(&Storage) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let staging = Storage::new(&source.device, (len as u64 * size_of::<T>() as u64).max(4), MemoryUse::Host)?;
        copy(&staging)?;
        source.pass_coming_failures_to(staging.id)?;
        source.device.flush()?;
        Ok(Self { staging: Arc::new(staging), len, waker: None, element: PhantomData })
    }

    /// Whether [`wait`](Self::wait) would return without waiting for the device.
    pub fn is_ready(&self) -> bool {
        let gpu = &self.staging.device;
        if gpu.is_simulator() {
            return true;
        }
        // The error of a device that is lost is ready too.
        let queue = &mut gpu.lock_even_if_lost().queue;
        queue.lost || queue.poll().is_err() || queue.is_written(self.staging.id)
    }

    /// Waits for the copy, and gives the elements. It can be called again.
    ///
    /// It returns the panic of a shader that wrote them, once. Later work can't make it fail.
    pub fn wait(&self) -> Result<Vec<T>, Error> {
        // SAFETY: a download that succeeds fills its argument.
        unsafe { receive(self.len, |bytes| self.staging.download_snapshot(bytes)) }
    }

    /// The same, but it returns panics as [`Buffer::to_vec`](crate::Buffer::to_vec) does.
    pub(super) fn read_now(self) -> Result<Vec<T>, Error> {
        // SAFETY: as above.
        unsafe { receive(self.len, |bytes| self.staging.download(0, bytes)) }
    }
}

impl<T: DeviceCopy> Future for Readback<T> {
    type Output = Result<Vec<T>, Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        // This comes first, so that the thread can't wake an earlier task after this one has been told to wait.
        self.waker.iter().for_each(|waker| lock(waker).clone_from(context.waker()));
        if self.is_ready() {
            return Poll::Ready(self.wait());
        }
        if self.waker.is_none() {
            let waker = Arc::new(Mutex::new(context.waker().clone()));
            let (staging, latest) = (self.staging.clone(), waker.clone());
            let wait_and_wake = move || {
                // The task meets any error itself.
                _ = staging.wait();
                drop(staging);
                let waker = lock(&latest).clone();
                waker.wake();
            };
            match std::thread::Builder::new().name("shader readback".into()).spawn(wait_and_wake) {
                Ok(_) => self.waker = Some(waker),
                Err(_) => return Poll::Ready(self.wait()),
            }
        }
        Poll::Pending
    }
}

impl<T> fmt::Debug for Readback<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Readback<[{}; {}]>", type_name::<T>(), self.len)
    }
}
