//! Plain data seen as other plain data, and unsafe code that has a plain meaning.

use std::mem::{ManuallyDrop, transmute, transmute_copy, zeroed};
use std::ptr;

use shader_runtime::glam::{UVec2, Vec3};

use crate::{digest, spread};

#[derive(Clone, Copy)]
#[repr(C)]
struct Packet {
    tag: u8,
    flags: [i8; 1],
    length: u16,
    weight: f32,
}

#[repr(i8)]
#[allow(dead_code, reason = "`transmute` makes the variants")]
enum Turn {
    Left = -1,
    Straight,
    Right,
}

#[allow(unnecessary_transmutes, clippy::transmute_int_to_bool, reason = "that is what is tested")]
fn transmuting(n: u32) -> u32 {
    let bits = spread(n) & 0x3FFF_FFFF_FFFF_FFFF;
    // SAFETY: each type is plain data without padding, and the `bool` and the `Turn` are made from their own values.
    unsafe {
        let packet: Packet = transmute::<u64, _>(bits);
        let words: UVec2 = transmute::<Packet, _>(Packet { length: !packet.length, ..packet });
        let floats: [u32; 3] = transmute::<Vec3, _>(Vec3::new(n as f32, 1.0, -2.0));
        let wide: u128 = transmute::<[u32; 4], _>([n, 1, 2, floats[0]]);
        let turn: Turn = transmute::<i8, _>((n % 3) as i8 - 1);
        let first: u16 = transmute_copy(&ManuallyDrop::new(n));
        let (flag, blank): (bool, Packet) = (transmute::<u8, bool>(n as u8 & 1), zeroed());
        let small =
            [packet.tag.into(), packet.flags[0] as u64, turn as u64, first.into(), flag.into(), blank.tag.into()];
        digest(small) ^ digest([words.x.into(), words.y.into(), packet.weight.to_bits().into(), (wide >> 40) as u64])
    }
}

fn pointers(n: u32) -> u32 {
    let (mut words, mut own) = ([n, 1, 2, 3, 0, 0], n / 3);
    let (source, at) = ([n / 5, 8, 9], (n % 3) as usize);
    // SAFETY: every pointer stays inside what it was made from.
    unsafe {
        ptr::copy_nonoverlapping(source.as_ptr().add(at), words.as_mut_ptr().add(3), 3 - at);
        let pointer = &raw mut own;
        *pointer ^= *words.get_unchecked(at + 3);
        let tail = std::slice::from_raw_parts(words.as_ptr().add(2), 3);
        ptr::read_volatile(&own) ^ tail[at]
    }
}

fn numbers_among_bytes(n: u32) -> u32 {
    let (mut bytes, at, mut partial) = (spread(n).to_le_bytes(), (n % 4) as usize, u32::MAX);
    // SAFETY: every access stays inside the eight bytes, and none needs alignment.
    unsafe {
        bytes.as_mut_ptr().add(1).cast::<u16>().write_unaligned(n as u16);
        ptr::copy_nonoverlapping(bytes.as_ptr().add(2), &mut partial as *mut u32 as *mut u8, at);
        ptr::read_unaligned(bytes.as_ptr().add(at) as *const u32) ^ partial
    }
}

fn bytes_of_strings(n: u32) -> u32 {
    let word = ["", "één", "twee"][(n % 3) as usize];
    word.bytes().fold(word.len() as u32, |hash, byte| hash * 31 + u32::from(byte))
        + u32::from("abc".as_bytes()[(n % 2) as usize])
}

cases!(bytes_of_strings, transmuting, pointers, numbers_among_bytes);
