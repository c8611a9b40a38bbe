//! Draws that the device decides on.

use shader_runtime::{DrawCommand, DrawIndexedCommand, prelude::*};

use crate::{Outcome, Tagged, assert_fails, over_pixel, show_tag, support};

/// Three vertices for each of the four pixels.
const PIXELS: [u32; 12] = [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3];

#[shader(vertex)]
fn place(#[builtin(vertex_index)] index: u32, #[input] pixel: u32, #[input(instance)] tag: u32) -> Tagged {
    Tagged { clip: over_pixel(index, pixel, 4), tag }
}

fn command(first_vertex: u32, first_instance: u32) -> DrawCommand {
    DrawCommand { vertex_count: 3, instance_count: 1, first_vertex, first_instance }
}

fn indexed(first_index: u32, base_vertex: i32, first_instance: u32) -> DrawIndexedCommand {
    DrawIndexedCommand { index_count: 3, instance_count: 1, first_index, base_vertex, first_instance }
}

#[test]
fn a_kernel_writes_the_commands_and_their_count() -> Outcome {
    #[shader(compute, workgroup_size(1))]
    fn choose(wanted: u32, commands: &mut [DrawCommand], count: &mut u32) {
        *count = 0;
        for pixel in (0..4).filter(|pixel| wanted >> pixel & 1 == 1) {
            commands[*count as usize] =
                DrawCommand { vertex_count: 3, instance_count: 1, first_vertex: 3 * pixel, first_instance: 0 };
            *count += 1;
        }
    }
    validate!(choose, place, show_tag);
    for gpu in shader_runtime::testing::devices() {
        let (pixels, tags) = (gpu.buffer(&PIXELS)?, gpu.buffer(&[7])?);
        let (mut commands, mut count, mut target) = (gpu.zeros(4)?, gpu.zeros(1)?, gpu.image::<R32Uint>([4, 1])?);
        for (wanted, want) in [(0b1111, [7; 4]), (0b0101, [7, 0, 7, 0]), (0, [0; 4])] {
            choose::dispatch(&gpu, 1, wanted, &mut commands, &mut count)?;
            let pass = gpu.render(&mut target).clear(UVec4::ZERO);
            pass.draw_indirect_count(&commands, &count, place::with(&pixels, &tags), show_tag::with())?;
            assert_eq!(target.to_vec()?, want);
        }
    }
    Ok(())
}

#[test]
fn indexed_draws_take_a_base_vertex() -> Outcome {
    let gpu = support::gpu();
    let (pixels, tags, indices) = (gpu.buffer(&PIXELS)?, gpu.buffer(&[7, 8])?, gpu.buffer(&[9u16, 0, 1, 2, 6, 7, 8])?);
    let (commands, count) = (gpu.buffer(&[indexed(0, 3, 1), indexed(3, -6, 0), indexed(3, 3, 1)])?, gpu.buffer(&[2])?);
    let (indices, mut target) = (indices.slice(1..), gpu.image::<R32Uint>([4, 1])?);
    let vertex = || place::with(&pixels, &tags);

    gpu.render(&mut target).base_vertex(3).draw_indexed(indices, vertex(), show_tag::with())?;
    assert_eq!(target.to_vec()?, [0, 7, 0, 7]);
    gpu.render(&mut target).clear(UVec4::ZERO).draw_indexed_indirect(indices, &commands, vertex(), show_tag::with())?;
    assert_eq!(target.to_vec()?, [7, 8, 0, 8]);
    let pass = gpu.render(&mut target).clear(UVec4::ZERO);
    pass.draw_indexed_indirect_count(indices, &commands, &count, vertex(), show_tag::with())?;
    assert_eq!(target.to_vec()?, [7, 8, 0, 0]);
    Ok(())
}

#[test]
fn a_command_that_breaks_a_rule_is_skipped_and_reported() -> Outcome {
    let gpu = support::gpu();
    let (pixels, tags, indices) = (gpu.buffer(&PIXELS)?, gpu.buffer(&[7])?, gpu.buffer(&[0u32, 1, 2])?);
    let (vertex, mut target) = (|| place::with(&pixels, &tags), gpu.image::<R32Uint>([4, 1])?);
    for (bad, reason) in [
        (command(10, 0), "3 vertices from 10 on reach past the 12"),
        (command(u32::MAX, 0), "reach past the 12"),
        (DrawCommand { vertex_count: u32::MAX, ..command(3, 0) }, "reach past the 12"),
        (command(3, 1), "1 instances from 1 on reach past the 1"),
    ] {
        let commands = gpu.buffer(&[command(0, 0), bad, command(6, 0)])?;
        gpu.render(&mut target).clear(UVec4::ZERO).draw_indirect(&commands, vertex(), show_tag::with())?;
        assert_fails(target.to_vec(), &["place", "command 1 was skipped", reason]);
        assert_eq!(target.to_vec()?, [7, 0, 7, 0]);
    }
    let commands = gpu.buffer(&[indexed(1, 0, 0)])?;
    gpu.render(&mut target).draw_indexed_indirect(&indices, &commands, vertex(), show_tag::with())?;
    assert_fails(gpu.finish(), &["3 indices from 1 on reach past the 3"]);

    let (commands, count) = (gpu.buffer(&[command(9, 0)])?, gpu.buffer(&[2])?);
    gpu.render(&mut target).clear(UVec4::ZERO).draw_indirect_count(&commands, &count, vertex(), show_tag::with())?;
    assert_fails(gpu.finish(), &["count is 2", "only 1"]);
    assert_eq!(target.to_vec()?, [0, 0, 0, 7]);
    let drawn = gpu.render(&mut target).draw_indirect_count(&commands, count.slice(..0), vertex(), show_tag::with());
    assert_fails(drawn, &["count is empty"]);
    gpu.render(&mut target).clear(UVec4::ONE).draw_indirect(commands.slice(..0), vertex(), show_tag::with())?;
    assert_eq!(target.to_vec()?, [1; 4]);
    Ok(())
}
