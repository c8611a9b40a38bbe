//! A driver that loses its device, and whose waits go on succeeding, as Vulkan allows.

use std::cell::Cell;
use std::ffi::{CStr, c_void};

use shader_runtime::ash::{self, vk};
use shader_runtime::prelude::*;
use shader_runtime::{Error, RawDevice, testing};

use crate::support::*;

#[derive(Clone, Copy, Debug)]
enum Health {
    Sound,
    /// Work is thrown away, its fence is signalled, and no call fails.
    DropsWork,
    /// Work runs to its end, and so many submissions succeed before the first that fails.
    FailsAfter(u32),
}

thread_local! {
    static HEALTH: Cell<Health> = const { Cell::new(Health::Sound) };
    static REAL_SUBMIT: Cell<Option<vk::PFN_vkQueueSubmit>> = const { Cell::new(None) };
}

unsafe extern "system" fn submit(
    queue: vk::Queue,
    count: u32,
    submissions: *const vk::SubmitInfo<'_>,
    fence: vk::Fence,
) -> vk::Result {
    let count = match HEALTH.get() {
        Health::Sound => count,
        Health::DropsWork => 0,
        Health::FailsAfter(0) => return vk::Result::ERROR_DEVICE_LOST,
        Health::FailsAfter(left) => {
            HEALTH.set(Health::FailsAfter(left - 1));
            count
        }
    };
    // SAFETY: these are the caller's arguments, or fewer of its submissions.
    unsafe { REAL_SUBMIT.get().unwrap()(queue, count, submissions, fence) }
}

/// Runs `call` on a buffer with a dispatch queued, on a device whose health has just changed. It must tell of the loss.
fn assert_lost(health: Health, call: impl FnOnce(&Device, &mut Buffer<u32>) -> Test) -> Test {
    let host = testing::device();
    let raw = host.raw();
    REAL_SUBMIT.set(Some(raw.device.fp_v1_0().queue_submit));
    HEALTH.set(Health::Sound);
    // SAFETY: each function is the device's own, or has its signature. `host` outlives the adopted device, and is idle.
    let gpu = unsafe {
        let find = |name: &CStr| match raw.instance.get_device_proc_addr(raw.device.handle(), name.as_ptr()) {
            _ if name == c"vkQueueSubmit" => submit as *const c_void,
            found => found.map_or(std::ptr::null(), |function| function as *const c_void),
        };
        let device = ash::Device::load_with(find, raw.device.handle());
        let raw = RawDevice::new(raw.entry, raw.instance, raw.physical_device, device, raw.queue_family, raw.queue);
        Device::adopt(raw, &vk::DeviceCreateInfo::default())?
    };
    let (x, mut y) = (gpu.buffer(&[1])?, gpu.zeros(1)?);
    // The batch that is lost has then been used before.
    saxpy(&gpu, 1, &x, &mut y)?;
    assert_eq!(y.to_vec()?, [1]);
    saxpy(&gpu, 1, &x, &mut y)?;
    HEALTH.set(health);
    assert_fails(call(&gpu, &mut y), &["device was lost", "watchdog", "two seconds"]);
    HEALTH.set(Health::Sound);
    assert!(matches!(y.to_vec(), Err(Error::DeviceLost)), "the loss is remembered, with {health:?}");
    Ok(())
}

#[test]
fn no_wait_trusts_a_fence_alone() -> Test {
    for health in [Health::DropsWork, Health::FailsAfter(1)] {
        assert_lost(health, |gpu, _| gpu.finish())?;
        assert_lost(health, |_, y| y.to_vec().map(drop))?;
        assert_lost(health, |_, y| y.read(&mut [0]))?;
        assert_lost(health, |gpu, _| gpu.image::<R8Unorm>([1, 1])?.to_vec().map(drop))?;
        assert_lost(health, |gpu, _| gpu.timestamp()?.since(&gpu.timestamp()?).map(drop))?;
    }
    Ok(())
}

#[test]
fn a_loss_is_found_by_a_call_that_only_polls() -> Test {
    assert_lost(Health::DropsWork, |gpu, y| {
        gpu.flush()?;
        // SAFETY: no other thread has the queue.
        unsafe { gpu.raw().device.device_wait_idle() }?;
        y.write(&[5])
    })
}

#[test]
fn a_loss_between_the_wait_and_the_copy_fails_the_read() -> Test {
    assert_lost(Health::FailsAfter(2), |_, y| y.to_vec().map(drop))
}
