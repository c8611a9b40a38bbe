//! Tables that the twin reads from a buffer.

use shader_runtime::format::R32Uint;
use shader_runtime::prelude::*;

use crate::support;

/// An array whose element `$i` is `$value`.
macro_rules! table {
    ($name:ident: [$ty:ty; $len:expr] = |$i:ident| $value:expr) => {
        #[shader]
        const $name: [$ty; $len] = {
            let mut $i = 0usize;
            let mut table = [$value; $len];
            while $i < $len {
                table[$i] = $value;
                $i += 1;
            }
            table
        };
    };
}

#[shader]
#[derive(Clone, Copy)]
enum Step {
    Stay,
    Turn(i8, ()),
    Move { by: Vec3, far: bool, id: u64 },
}

table!(SQUARES: [u32; 4096] = |i| (i * i) as u32);
table!(BYTES: [i8; 101] = |i| (i * 37) as i8);
table!(FLAGS: [bool; 67] = |i| i % 3 == 1);
table!(WIDE: [f64; 65] = |i| i as f64 * -0.375);
table!(ROWS: [[u16; 3]; 33] = |i| [i as u16, (i * 1999) as u16, 7]);
table!(POINTS: [IVec3; 70] = |i| IVec3::new(i as i32, -(i as i32), 5));
table!(STEPS: [Step; 40] = |i| match i % 3 {
    0 => Step::Stay,
    1 => Step::Turn(-(i as i8), ()),
    _ => Step::Move { by: Vec3::new(i as f32, 0.5, -1.0), far: i > 20, id: (i as u64) << 33 },
});

const fn steps_down() -> [[i16; 5]; 15] {
    let (mut table, mut at) = ([[0; 5]; 15], 0);
    while at < 75 {
        table[at / 5][at % 5] = 100 - 7 * at as i16;
        at += 1;
    }
    table
}

#[shader]
const FROM_RUSTC: [[i16; 5]; 15] = steps_down();

#[shader]
fn every_kind(n: u32) -> u32 {
    let i = n as usize;
    let step = match STEPS[i % 40] {
        Step::Stay => 1,
        Step::Turn(by, ()) => by as u32,
        Step::Move { by, far, id } => by.element_sum() as u32 + far as u32 + (id >> 30) as u32,
    };
    let (row, point) = (ROWS[i % 33], POINTS[i % 70]);
    let parts = [
        BYTES[i % 101] as u32,
        FROM_RUSTC[i % 15][i % 4] as u32,
        FLAGS[i % 67] as u32,
        (WIDE[i % 65].to_bits() >> 32) as u32,
        row.iter().map(|it| u32::from(*it)).sum(),
        (point.y + POINTS[i % 69][i % 3]) as u32,
        SQUARES.get(i % 5000).copied().unwrap_or(3),
        SQUARES[4090..].iter().skip(i % 8).sum(),
    ];
    parts.iter().fold(step, |hash: u32, part| hash.wrapping_mul(31) ^ part)
}

// Lavapipe 22 takes many minutes to compile these tables as constants.
same_as_cpu!(a_table_can_hold_any_type, every_kind, portable: false);

#[shader]
fn copied(n: u32) -> u32 {
    let mut own = FROM_RUSTC;
    own[n as usize % 15][0] = 1;
    (own[n as usize % 7][0] + FROM_RUSTC[n as usize % 5][0]) as u32
}

same_as_cpu!(a_table_can_be_copied_whole, copied);

#[shader(compute, workgroup_size(1))]
fn square(at: u32, out: &mut [u32]) {
    out[0] = SQUARES[at as usize];
}

#[test]
fn only_the_portable_module_has_the_numbers() {
    assert!(square::SPIRV.len() > 4096 && square::__TWIN.words.len() < 4096);
    assert_eq!(square::LAYOUT.bindings.len(), 1);
}

#[test]
fn an_index_past_a_table_is_reported() -> Result<(), shader_runtime::Error> {
    let gpu = support::gpu();
    let mut out = gpu.zeros(1)?;
    square::dispatch(&gpu, 1, 4095, &mut out)?;
    assert_eq!(out.to_vec()?, [4095 * 4095]);
    square::dispatch(&gpu, 1, 1 << 29, &mut out)?;
    let error = out.to_vec().unwrap_err().to_string();
    assert!(error.contains("the len is 4096 but the index is 536870912"), "{error}");
    Ok(())
}

#[shader]
struct Varyings {
    #[builtin(position)]
    clip: Vec4,
    #[flat]
    base: u32,
}

#[shader(vertex)]
fn corner(#[builtin(vertex_index)] index: u32, at: u32) -> Varyings {
    let clip = Vec4::new((index & 1) as f32 * 4.0 - 1.0, (index & 2) as f32 * 2.0 - 1.0, 0.0, 1.0);
    Varyings { clip, base: ROWS[at as usize][1].into() }
}

#[shader(fragment)]
fn shade(#[input] varyings: Varyings) -> u32 {
    varyings.base + SQUARES[varyings.clip.x as usize]
}

#[test]
fn each_stage_has_its_own_tables() -> Result<(), shader_runtime::Error> {
    let gpu = support::gpu();
    [corner::__TWIN, shade::__TWIN]
        .iter()
        .flat_map(|twin| [Some(twin.words), twin.silent_words])
        .flatten()
        .for_each(support::validate);
    let mut target = gpu.image::<R32Uint>([4, 1])?;
    gpu.render(&mut target).draw(0..3, corner::with(2), shade::with())?;
    assert_eq!(target.to_vec()?, [3998, 3999, 4002, 4007]);
    Ok(())
}

const fn ramp() -> [u16; 65_536] {
    let (mut table, mut at) = ([0; 65_536], 0);
    while at < 65_536 {
        table[at] = (at * 40_503) as u16;
        at += 1;
    }
    table
}

#[shader]
static LONGEST_FROM_RUSTC: [u16; 65_536] = ramp();
table!(LONGEST: [u32; 65_536] = |i| (i * 3 + 1) as u32);

#[shader(compute, workgroup_size(1))]
fn from_the_longest(at: u32, out: &mut [u32]) {
    out[0] = LONGEST[at as usize];
    out[1] = LONGEST_FROM_RUSTC[at as usize].into();
}

#[test]
fn a_table_can_have_more_elements_than_one_instruction() -> Result<(), shader_runtime::Error> {
    support::validate(from_the_longest::SPIRV);
    support::validate_twin(from_the_longest::__TWIN);
    let gpu = support::gpu();
    let mut out = gpu.zeros(2)?;
    for at in [0, 1, 32_767, 65_534, 65_535] {
        let mut want = [0; 2];
        from_the_longest::run_on_cpu(1, at, &mut want);
        from_the_longest::dispatch(&gpu, 1, at, &mut out)?;
        assert_eq!(out.to_vec()?, want);
    }
    Ok(())
}

fn count_nothings(n: u32) -> u32 {
    let nothings = [(); 4_000_000_000];
    nothings.get(n as usize).map_or(0, |()| nothings.len() as u32 - n)
}

same_as_cpu!(an_array_of_nothing_can_be_of_any_length, count_nothings);
