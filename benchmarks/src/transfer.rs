//! An upload and a read-back of 128 MiB, between buffers that already exist.

use shader_runtime::ash::vk::{self, MemoryPropertyFlags as Flags};
use shader_runtime::{Device, DeviceKind, testing};
use shader_workloads::compare::noise;
use shader_workloads::raw::Raw;

use crate::Result;
use crate::timing::{Table, best_of, seconds};

const BYTES: usize = 128 << 20;

pub fn run(gpu: &Device) -> Result {
    let mut table = Table::new("Upload and read-back of 128 MiB", ["Ours / ash"]);
    let host = Flags::HOST_VISIBLE | Flags::HOST_COHERENT | Flags::HOST_CACHED;
    let raw = Raw::new(gpu)?;
    let shared = raw.buffer(BYTES, host | Flags::DEVICE_LOCAL)?.filter(|_| gpu.info().kind != DeviceKind::Discrete);
    if let Some((_, mapped)) = shared {
        table.row("in memory that both share", [ratio(gpu, mapped, || Ok(()))?]);
    }

    // Such a device can take a discrete GPU's path too, though only under the validation layers.
    let gpu = if shared.is_some() { testing::Options::default().always_stage().open() } else { gpu.clone() };
    let raw = Raw::new(&gpu)?;
    let (staging, mapped) = raw.buffer(BYTES, host)?.ok_or("the host has no cached memory")?;
    let (local, _) = raw.buffer(BYTES, Flags::DEVICE_LOCAL)?.ok_or("the device has no memory")?;
    let whole = [vk::BufferCopy::default().size(BYTES as u64)];
    // SAFETY: both buffers are this long.
    let copy = |from, to| unsafe { raw.run(|device, commands| device.cmd_copy_buffer(commands, from, to, &whole)) };
    table.row("through staging", [ratio(&gpu, mapped, || copy(staging, local).and_then(|()| copy(local, staging)))?]);
    Ok(())
}

/// The peer writes to `mapped`, which is a mapping of all the bytes, calls `round_trip`, and reads them back.
fn ratio(gpu: &Device, mapped: *mut u8, round_trip: impl Fn() -> Result) -> Result<f64> {
    let data = noise::<u32>(BYTES / 4);
    let (mut buffer, mut back) = (gpu.zeros::<u32>(data.len())?, vec![0; data.len()]);
    let [ours, ash] = best_of(9, |version| {
        back.fill(0);
        let taken = seconds(|| {
            if version == 0 {
                return Ok(buffer.write(&data).and_then(|()| buffer.read(&mut back))?);
            }
            // SAFETY: all three are this long and apart, and no work is using the mapping.
            unsafe {
                mapped.copy_from_nonoverlapping(data.as_ptr().cast(), BYTES);
                round_trip()?;
                mapped.copy_to_nonoverlapping(back.as_mut_ptr().cast(), BYTES);
            }
            Ok(())
        })?;
        if back == data { Ok(taken) } else { Err("the data came back changed".into()) }
    })?;
    Ok(ours / ash)
}
