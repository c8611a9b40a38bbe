use shader_runtime::__private::Arg;
use shader_runtime::ash::vk;
use shader_runtime::prelude::*;
use shader_runtime::{RawDevice, testing};

use crate::support::*;

/// Records with `record`, ends with a barrier to the host, submits and waits.
fn run_commands<R>(raw: &RawDevice, record: impl FnOnce(vk::CommandBuffer) -> R) -> R {
    let (device, all) = (&raw.device, vk::PipelineStageFlags::ALL_COMMANDS);
    // SAFETY: each object is made, used and destroyed in turn, and no other thread has the queue.
    unsafe {
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(raw.queue_family);
        let pool = device.create_command_pool(&pool, None).unwrap();
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = device.allocate_command_buffers(&info).unwrap();
        device.begin_command_buffer(commands[0], &Default::default()).unwrap();
        let recorded = record(commands[0]);
        let barrier = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE);
        let barrier = [barrier.dst_access_mask(vk::AccessFlags::HOST_READ | vk::AccessFlags::MEMORY_READ)];
        device.cmd_pipeline_barrier(
            commands[0],
            all,
            all | vk::PipelineStageFlags::HOST,
            Default::default(),
            &barrier,
            &[],
            &[],
        );
        device.end_command_buffer(commands[0]).unwrap();
        device
            .queue_submit(raw.queue, &[vk::SubmitInfo::default().command_buffers(&commands)], vk::Fence::null())
            .unwrap();
        device.queue_wait_idle(raw.queue).unwrap();
        device.destroy_command_pool(pool, None);
        recorded
    }
}

#[test]
fn a_dispatch_is_recorded_into_the_callers_command_buffer() -> Test {
    for gpu in testing::devices() {
        let mut data = gpu.zeros::<u32>(6)?;
        data.fill(3)?;
        let recorded = run_commands(&gpu.raw(), |commands| {
            // SAFETY: the command buffer is recording, and has run before the buffer is used again.
            unsafe { gpu.record(commands, 7, call(*DOUBLE, &[Arg::slice_mut(&mut data)])) }
        });
        assert_fails(recorded?.finish(), &["shader double", "bad value 6"]);
        assert_eq!(data.to_vec()?, [6; 6]);
    }
    Ok(())
}

#[test]
fn raw_handles_name_the_same_memory() -> Test {
    let gpu = testing::device();
    let (image, mut data) = (gpu.image_from::<R32Uint>([2, 1], &[8, 9])?, gpu.zeros::<u32>(4)?);
    image.to_vec()?;
    let (raw, part, (handle, _, layout)) = (gpu.raw(), data.slice_mut(1..3).raw(), image.raw());
    assert_eq!((part.offset, part.range), (4, 8));
    let level = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
    let region = vk::BufferImageCopy::default().buffer_offset(part.offset).image_subresource(level);
    let region = [region.image_extent(vk::Extent3D { width: 2, height: 1, depth: 1 })];
    // SAFETY: the runtime is idle, and the region fits both.
    run_commands(&raw, |commands| unsafe {
        raw.device.cmd_copy_image_to_buffer(commands, handle, layout, part.buffer, &region)
    });
    assert_eq!(data.to_vec()?, [0, 8, 9, 0]);
    Ok(())
}

#[test]
fn an_adopted_device_has_only_its_own_features_and_is_left_alive() -> Test {
    let host = testing::device();
    let RawDevice { entry, instance, physical_device, queue_family, .. } = host.raw();
    let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
    let doubles = Shader::compute("doubles", [1; 3]).declare("shared double x;").main("x = 1.0lf;");
    // SAFETY: the device is the instance's.
    let offers_doubles = unsafe { instance.get_physical_device_features(physical_device) }.shader_float64 == vk::TRUE;
    for has_doubles in [false, offers_doubles] {
        let features = vk::PhysicalDeviceFeatures::default().shader_float64(has_doubles);
        let mut features = vk::PhysicalDeviceFeatures2::default().features(features);
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
        // SAFETY: the device is made from `info`, and destroyed after all that adopted it.
        unsafe {
            let device = instance.create_device(physical_device, &info, None)?;
            let queue = device.get_device_queue(queue_family, 0);
            let raw = |family| {
                RawDevice::new(entry.clone(), instance.clone(), physical_device, device.clone(), family, queue)
            };
            assert_fails(Device::adopt(raw(99), &info), &["queue family 99"]);
            {
                let gpu = Device::adopt(raw(queue_family), &info)?;
                let (_label, mut y) = (gpu.label("adopted"), gpu.zeros(1)?);
                saxpy(&gpu, 3, &gpu.buffer(&[2])?, &mut y)?;
                assert_eq!(y.to_vec()?, [6]);
                assert_eq!(run(&gpu, doubles, 1, &[]).is_ok(), has_doubles);
            }
            device.destroy_device(None);
        }
    }
    Ok(())
}
