//! An engine's own buffers, images and command buffers.

use shader_runtime::ash::vk;
use shader_runtime::dimension::D2;
use shader_runtime::{DrawCommand, prelude::*};

use crate::{Outcome, Tagged, assert_fails, over_pixel, show_tag, support};

#[shader(vertex)]
fn place(#[builtin(vertex_index)] index: u32, tags: &[u32]) -> Tagged {
    Tagged { clip: over_pixel(index, index / 3, 4), tag: tags[index as usize / 3] }
}

#[test]
fn a_pass_is_recorded_into_the_callers_command_buffer() -> Outcome {
    validate!(place);
    for gpu in shader_runtime::testing::devices() {
        let (tags, mut target) = (gpu.buffer(&[5, 6, 7])?, gpu.image::<R32Uint>([4, 1])?);
        let later =
            gpu.buffer(&[DrawCommand { vertex_count: 6, instance_count: 1, first_vertex: 6, first_instance: 0 }])?;
        // SAFETY: the command buffer is recording, and has run before the image and the buffers are used again.
        let recorded = support::run_commands(&gpu.raw(), |commands| unsafe {
            gpu.render(&mut target).clear(UVec4::ONE).record(commands, |pass| {
                pass.draw(0..3, place::with(&tags), show_tag::with())?.draw_indirect(
                    &later,
                    place::with(&tags),
                    show_tag::with(),
                )
            })
        })?;
        assert_fails(recorded?.finish(), &["place", "the len is 3 but the index is 3"]);
        assert_eq!(target.to_vec()?[..3], [5, 1, 7]);
    }
    Ok(())
}

#[test]
fn an_engines_buffer_and_image_are_passed_and_left_alive() -> Outcome {
    let gpu = support::gpu();
    let device = gpu.raw().device;
    let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::TRANSFER_DST;
    let info = vk::ImageCreateInfo::default()
        .image_type(vk::ImageType::TYPE_2D)
        .format(vk::Format::R32_UINT)
        .extent(vk::Extent3D { width: 4, height: 1, depth: 1 })
        .mip_levels(1)
        .array_layers(1)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC);
    // SAFETY: each object is made, bound, wrapped as it was made, and destroyed once the device has finished with it.
    unsafe {
        let allocate = |needs: vk::MemoryRequirements| {
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
            device.allocate_memory(&info.memory_type_index(needs.memory_type_bits.trailing_zeros()), None)
        };
        let buffer = device.create_buffer(&vk::BufferCreateInfo::default().size(512).usage(usage), None)?;
        let image = device.create_image(&info, None)?;
        let memories = [
            allocate(device.get_buffer_memory_requirements(buffer))?,
            allocate(device.get_image_memory_requirements(image))?,
        ];
        device.bind_buffer_memory(buffer, memories[0], 0)?;
        device.bind_image_memory(image, memories[1], 0)?;
        {
            let part = vk::DescriptorBufferInfo { buffer, offset: 256, range: 16 };
            assert_fails(Buffer::<u32>::from_raw(&gpu, part.offset(2)), &["byte 2"]);
            assert_fails(Buffer::<Vec3>::from_raw(&gpu, part), &["16 bytes", "12 bytes"]);
            assert_fails(
                Image::<R32Float, D2>::from_raw(&gpu, image, &info, vk::ImageLayout::UNDEFINED),
                &["R32Float"],
            );
            let mut tags = Buffer::from_raw(&gpu, part)?;
            let mut target = Image::<R32Uint, D2>::from_raw(&gpu, image, &info, vk::ImageLayout::UNDEFINED)?;
            tags.write(&[4, 3, 2, 1])?;
            assert_eq!((tags.slice_mut(1..).raw().offset, target.raw().0), (260, image));
            gpu.render(&mut target).draw(3..12, place::with(&tags), show_tag::with())?;
            assert_eq!(target.to_vec()?[1..], [3, 2, 1]);
            assert_fails(target.write(&[0; 4]), &["TRANSFER_DST"]);
        }
        gpu.finish()?;
        device.destroy_buffer(buffer, None);
        device.destroy_image(image, None);
        memories.into_iter().for_each(|memory| device.free_memory(memory, None));
    }
    Ok(())
}
