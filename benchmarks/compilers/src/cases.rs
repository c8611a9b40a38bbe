//! Each workload with arguments that it doesn't panic on, as a user would dispatch it.

use shader_runtime::KernelArg;
use shader_runtime::prelude::*;
use shader_workloads::compare::{agree, noise};
use shader_workloads::glsl::{self, Floats};
use shader_workloads::idioms::{self, Particle, Shape};
use shader_workloads::raw::Raw;
use shader_workloads::{Result, drawing, kernels, raymarch};

#[derive(Clone, Copy, Debug)]
pub enum Version {
    Glsl,
    PreciseGlsl,
    Unchecked,
    Spirv,
    Twin,
    OrderedSpirv,
    OrderedTwin,
}

impl Version {
    pub const ALL: [Self; 7] = [
        Self::Glsl,
        Self::PreciseGlsl,
        Self::Unchecked,
        Self::Spirv,
        Self::Twin,
        Self::OrderedSpirv,
        Self::OrderedTwin,
    ];

    /// Its module and its entry point, unless it is a twin. `ours` are the unchecked, the fast and the ordered module.
    fn module(self, name: &'static str, peer: &str, ours: [&[u32]; 3]) -> Result<Option<(Vec<u32>, &'static str)>> {
        Ok(Some(match self {
            Self::Glsl => (glsl::compile(peer, Floats::Free)?, "main"),
            Self::PreciseGlsl => (glsl::compile(peer, Floats::Precise)?, "main"),
            Self::Unchecked => (ours[0].to_vec(), name),
            Self::Spirv => (ours[1].to_vec(), name),
            Self::OrderedSpirv => (ours[2].to_vec(), name),
            Self::Twin | Self::OrderedTwin => return Ok(None),
        }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    Kernels,
    Idioms,
    /// Kernels with `#[each]` parameters.
    Portions,
}

pub struct Case {
    pub name: &'static str,
    pub group: Group,
    /// Builds one version's pipeline. Given none, it runs them all, and fails unless their outputs agree.
    pub run: fn(&Device, Option<Version>) -> Result,
}

/// A kernel takes perhaps a value, then the buffers that it reads, and last the one that it writes.
macro_rules! case {
    ($group:ident $module:ident::$name:ident in $folder:literal, $grid:expr, $($value:expr)?; $($read:ident = $source:expr,)* => $target:expr) => {
        Case {
            name: stringify!($name),
            group: Group::$group,
            run: |gpu, only| {
                let name = stringify!($name);
                $(let $read = gpu.buffer(&$source)?;)*
                let ours = [$module::unchecked::$name::SPIRV, $module::fast::$name::SPIRV, $module::ordered::$name::SPIRV];
                let mut outputs = Vec::new();
                for version in only.map_or(Version::ALL.to_vec(), |only| vec![only]) {
                    let mut target = gpu.buffer(&$target)?;
                    match (version.module(name, &format!("{}{name}.comp", $folder), ours)?, version) {
                        (Some((words, entry)), _) => {
                            // A kernel takes only the bindings that it uses.
                            let args = [$((!$read.is_empty()).then(|| KernelArg::read(&$read)),)* Some(KernelArg::write(&mut target)), $(Some(KernelArg::value(&$value)))?];
                            let args: Vec<_> = args.into_iter().flatten().collect();
                            // SAFETY: the modules are valid, and stay inside these buffers.
                            unsafe { glsl::kernel(&words, entry)?.dispatch(gpu, $grid, &args) }
                        }
                        (None, Version::Twin) => $module::fast::$name::dispatch(gpu, $grid, $($value,)? $(&$read,)* &mut target),
                        (None, _) => $module::ordered::$name::dispatch(gpu, $grid, $($value,)? $(&$read,)* &mut target),
                    }?;
                    if only.is_some() {
                        return Ok(());
                    }
                    outputs.push(target.to_vec()?);
                }
                agree(name, &outputs)
            },
        }
    };
}

macro_rules! kernel {
    ($name:ident, $($rest:tt)*) => { case!(Kernels kernels::$name in "", $($rest)*) };
}

macro_rules! idiom {
    ($name:ident, $($rest:tt)*) => { case!(Idioms idioms::$name in "idioms/", LEN, $($rest)*) };
}

const LEN: usize = 1024;

pub const CASES: &[Case] = &[
    kernel!(saxpy, 1000, 1000u32; source = noise::<f32>(1000), => noise::<f32>(1000)),
    kernel!(reduction, 1000, 1000u32; source = noise::<u32>(1000), => [0u32; 8]),
    kernel!(prefix_sum, 1000, 1000u32; source = noise::<u32>(1000), => [0u32; 1000]),
    kernel!(histogram, 1000, 1000u32; source = noise::<u32>(1000), => [0u32; 256]),
    kernel!(matmul, [32, 32], 32u32; source = noise::<f32>(2 * LEN), => [0.0f32; LEN]),
    kernel!(nbody, 1000, 1000u32; source = noise::<Vec4>(1000), => [Vec4::ZERO; 1000]),
    kernel!(mandelbrot, [128, 128], 128u32; source = noise::<f32>(0), => vec![0.0f32; 128 * 128]),
    kernel!(sha256, 100, 100u32; source = noise::<u32>(1600), => [0u32; 800]),
    kernel!(blur, [32, 32], 32u32; source = noise::<Vec4>(LEN), => [Vec4::ZERO; LEN]),
    Case { name: "raymarch", group: Group::Kernels, run: march },
    Case { name: "each", group: Group::Portions, run: each },
    idiom!(iter_dot, 16u32; a = noise::<f32>(16 * LEN), b = noise::<f32>(16), => [0.0f32; LEN]),
    idiom!(index_dot, 16u32; a = noise::<f32>(16 * LEN), b = noise::<f32>(16), => [0.0f32; LEN]),
    idiom!(chunks4, 16u32; a = noise::<u32>(16 * LEN), => [0u32; LEN]),
    idiom!(particles, 0.25f32; => noise::<Particle>(LEN)),
    idiom!(vec3_normals, ; points = noise::<Vec3>(LEN + 2), faces = faces(), => [Vec3::ZERO; LEN]),
    idiom!(mat4_transform, ; models = matrices(), points = noise::<Vec4>(LEN), => [Vec4::ZERO; LEN]),
    idiom!(enum_sdf, ; shapes = shapes(), points = noise::<Vec4>(LEN), => [0.0f32; LEN]),
    idiom!(option_hit, ; balls = noise::<Vec4>(8), rays = noise::<Vec4>(LEN), => [0.0f32; LEN]),
    idiom!(small_table, ; => noise::<u32>(LEN)),
    idiom!(crc_table, 16u32; a = noise::<u32>(16 * LEN), => [0u32; LEN]),
    idiom!(local_bins, 16u32; a = noise::<u32>(16 * LEN), => [0u32; LEN]),
    idiom!(local_stack, ; nodes = tree(), => [0u32; LEN]),
    idiom!(median9, ; a = noise::<u32>(LEN + 8), => [0u32; LEN]),
    idiom!(poly, ; => noise::<f32>(LEN)),
    idiom!(casts, 7u32; a = noise::<Vec4>(LEN), => [0u32; LEN]),
];

fn faces() -> Vec<UVec3> {
    (0..LEN as u32).map(|first| uvec3(first, first + 2, first + 1)).collect()
}

fn matrices() -> Vec<Mat4> {
    noise::<Vec4>(4 * LEN).as_chunks().0.iter().map(|[x, y, z, w]| Mat4::from_cols(*x, *y, *z, *w)).collect()
}

fn shapes() -> [Shape; 3] {
    [Shape::Ball { center: Vec3::ONE, radius: 0.5 }, Shape::Empty, Shape::Plane { normal: Vec3::Y, offset: 0.1 }]
}

/// Each node has its children, the invocations that descend to them, and its weight.
fn tree() -> Vec<UVec4> {
    (0..63).map(|at| uvec4(2 * at + 1, 2 * at + 2, if at < 31 { 1000 - 30 * at } else { 0 }, at)).collect()
}

/// The suite `kernels` compares this one's outputs.
fn march(gpu: &Device, only: Option<Version>) -> Result {
    let Some(version) = only else { return Ok(()) };
    let (fast, ordered) = (raymarch::fast::raymarch::SPIRV, raymarch::ordered::raymarch::SPIRV);
    let image = || gpu.image::<R32Float>([raymarch::SIZE; 2]);
    match (version.module("raymarch", "raymarch.frag", [fast, fast, ordered])?, version) {
        (Some((words, entry)), _) => {
            let raw = Raw::new(gpu)?;
            let pass = drawing::render_pass(&raw, shader_runtime::ash::vk::ImageLayout::GENERAL)?;
            drawing::pipeline(&raw, pass, &words, entry).map(drop)
        }
        (None, Version::Twin) => Ok(raymarch::fast::raymarch::draw(gpu, &mut image()?)?),
        (None, _) => Ok(raymarch::ordered::raymarch::draw(gpu, &mut image()?)?),
    }
}

/// saxpy with `#[each]` parameters. Its peer takes a length where it takes a grid.
fn each(gpu: &Device, only: Option<Version>) -> Result {
    use idioms::{fast, ordered, unchecked};
    let (source, mut outputs) = (gpu.buffer(&noise::<f32>(1000))?, Vec::new());
    for version in only.map_or(Version::ALL.to_vec(), |only| vec![only]) {
        let mut target = gpu.buffer(&noise::<f32>(1000))?;
        match (
            version.module("each", "saxpy.comp", [unchecked::each::SPIRV, fast::each::SPIRV, ordered::each::SPIRV])?,
            version,
        ) {
            (Some((words, entry)), _) => {
                let args =
                    [KernelArg::read(&source), KernelArg::write(&mut target), KernelArg::value(&[1000u32, 1, 1])];
                // SAFETY: the modules are valid, and stay inside these buffers.
                unsafe { glsl::kernel(&words, entry)?.dispatch(gpu, 1000, &args) }
            }
            (None, Version::Twin) => fast::each::dispatch(gpu, 1000, &source, &mut target),
            (None, _) => ordered::each::dispatch(gpu, 1000, &source, &mut target),
        }?;
        if only.is_some() {
            return Ok(());
        }
        outputs.push(target.to_vec()?);
    }
    agree("each", &outputs)
}
