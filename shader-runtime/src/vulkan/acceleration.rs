//! Scenes of triangles for shaders to trace rays through.
//!
//! Vulkan builds from indices on trust, so a kernel first looks the corners up, and the build takes those. One value owns
//! the geometries and the level above them, so that none of them can be stale or gone while another is in use.

use std::fmt;
use std::sync::Arc;

use ash::{khr, vk};
use glam::{Mat4, Vec3};

use super::buffer::Place;
use super::driver::{Context, MemoryUse, Owned, RawBuffer};
use super::error::Limit;
use super::queue::{Domain, ResourceId, Use};
use super::resource::Resource;
use super::shader::Blame;
use super::storage::Storage;
use crate::builtin_shaders::gather_corners;
use crate::gpu::{Placement, RayScene};
use crate::{Buffer, BufferSlice, Device, DeviceCopy, Error};

const SUBJECT: &str = "an acceleration structure";

/// Triangles in a form that the device can search quickly, to find those that a ray hits. The host passes one for a
/// shader's [`RayScene`].
///
/// It holds *geometries*, which are sets of triangles, and the places where copies of them stand. Each change is
/// queued, and work that was queued earlier sees the scene as it was.
///
/// ```
/// use shader_runtime::gpu::{Placement, Ray, RayScene};
/// use shader_runtime::{AccelerationStructure, prelude::*};
///
/// #[shader(compute, workgroup_size(64))]
/// fn shade(scene: &RayScene, #[each] point: &Vec3, #[each] is_shaded: &mut bool) {
///     *is_shaded = scene.is_hit(Ray::new(*point, Vec3::Z));
/// }
///
/// let gpu = Device::new()?;
/// if gpu.has_ray_queries() {
///     let mut scene = AccelerationStructure::new(&gpu)?;
///     let roof = scene.add(&gpu.buffer(&[Vec3::ZERO, Vec3::X, Vec3::Y])?, &gpu.buffer(&[0, 1, 2])?)?;
///     scene.place(&[Placement::new(roof, Affine3A::from_translation(Vec3::Z))])?;
///
///     let points = gpu.buffer(&[vec3(0.25, 0.25, 0.0), vec3(2.0, 2.0, 0.0)])?;
///     let mut shaded = gpu.zeros(2)?;
///     shade::dispatch(&gpu, 2, &scene, &points, &mut shaded)?;
///     assert_eq!(shaded.to_vec()?, [true, false]);
/// }
/// # Ok::<(), shader_runtime::Error>(())
/// ```
pub struct AccelerationStructure {
    levels: Resource<Levels>,
    /// Each geometry's triangles.
    triangles: Vec<Buffer<[u32; 3]>>,
    placements: Vec<Placement>,
    /// Empty except on the simulator.
    pub(super) simulated: Arc<RayScene>,
}

#[derive(Default)]
struct Levels {
    geometries: Vec<Level>,
    top: Option<Level>,
}

/// One of Vulkan's acceleration structures.
struct Level {
    handle: Owned<vk::AccelerationStructureKHR>,
    address: u64,
    buffer: RawBuffer,
}

/// A `VkAccelerationStructureInstanceKHR`.
#[derive(DeviceCopy)]
#[repr(C)]
struct Instance {
    rows: [[f32; 4]; 3],
    /// In the highest byte.
    mask: u32,
    flags: u32,
    geometry: u64,
}

impl Device {
    /// A buffer that a build can read. Its contents are undefined.
    fn build_input<T>(&self, len: usize) -> Result<Buffer<T>, Error> {
        Place::new::<T>(self, len, |gpu, bytes| Storage::new(gpu, bytes, MemoryUse::Rays)).map(Buffer::at)
    }
}

impl AccelerationStructure {
    /// An empty scene.
    pub fn new(gpu: &Device) -> Result<Self, Error> {
        if !gpu.is_simulator() {
            gpu.context().require(gpu.has_ray_queries(), SUBJECT, "ray queries")?;
            gpu.context().require_graphics(SUBJECT)?;
        }
        let levels = Resource::new(gpu, 0, |_| Ok(Levels::default()))?;
        let mut scene = Self { levels, triangles: Vec::new(), placements: Vec::new(), simulated: Arc::default() };
        scene.place(&[]).map(|()| scene)
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        &self.levels.device
    }

    /// Adds a geometry with a triangle for each three indices, and returns its number. No ray meets it until it is placed.
    ///
    /// A triangle with an index past the positions, or with a corner that isn't finite, is left out, and the next wait
    /// returns an [`Error::Panic`].
    pub fn add<'a>(
        &mut self,
        positions: impl Into<BufferSlice<'a, Vec3>>,
        indices: impl Into<BufferSlice<'a, u32>>,
    ) -> Result<usize, Error> {
        let (gpu, indices) = (self.device().clone(), indices.into());
        if !indices.len().is_multiple_of(3) {
            return Err(Error::argument(format_args!(
                "{} indices don't make whole triangles; pass three for each",
                indices.len()
            )));
        }
        indices.span.check(&gpu, "the buffer of a geometry's indices")?;
        let mut triangles = gpu.zeros::<[u32; 3]>(indices.len() / 3)?;
        triangles.cast_mut().copy_from(indices)?;
        let corners = self.corners(positions.into(), &triangles)?;
        if let Some(corners) = simulated(&corners) {
            Arc::make_mut(&mut self.simulated).geometries.push(corners);
        } else {
            let most = gpu.context().adapter.acceleration.max_primitive_count;
            Limit::new("maxPrimitiveCount", most, "split the geometry").check(triangles.len() as u64, "a geometry")?;
            let level = self.build(Input::Triangles, &corners, None)?;
            self.levels.geometries.extend(level);
        }
        self.triangles.push(triangles);
        Ok(self.triangles.len() - 1)
    }

    /// Moves a geometry's corners to new positions, and keeps its triangles. That is quicker than adding it again, but rays
    /// get slower if its shape changes much.
    pub fn refit<'a>(&mut self, geometry: usize, positions: impl Into<BufferSlice<'a, Vec3>>) -> Result<(), Error> {
        let Some(triangles) = self.triangles.get(geometry) else {
            return Err(Error::argument(format_args!(
                "the scene has no geometry {geometry}; pass a number that `add` returned"
            )));
        };
        let corners = self.corners(positions.into(), triangles)?;
        if let Some(corners) = simulated(&corners) {
            Arc::make_mut(&mut self.simulated).geometries[geometry] = corners;
            return Ok(());
        }
        // The old top level is no longer valid after the refit, so all that can fail for the new one comes first.
        let instances = self.instances(&self.placements)?;
        let top = self.prepare(Input::Instances, &instances, None)?;
        self.build(Input::Triangles, &corners, Some(&self.levels.geometries[geometry]))?;
        self.replace_top(top, &instances)
    }

    /// Replaces what stands in the scene.
    pub fn place(&mut self, placements: &[Placement]) -> Result<(), Error> {
        for (index, placement) in placements.iter().enumerate() {
            if let Some(fault) = placement.fault(self.triangles.len()) {
                return Err(Error::argument(format_args!("placement {index} {fault}")));
            }
        }
        if self.device().is_simulator() {
            Arc::make_mut(&mut self.simulated).place(placements);
            return Ok(());
        }
        let most = self.device().context().adapter.acceleration.max_instance_count;
        Limit::new("maxInstanceCount", most, "join geometries")
            .check(placements.len() as u64, "the number of placements")?;
        let instances = self.instances(placements)?;
        let top = self.prepare(Input::Instances, &instances, None)?;
        self.placements = placements.to_vec();
        self.replace_top(top, &instances)
    }

    pub(crate) fn id(&self) -> ResourceId {
        self.levels.id
    }

    pub(crate) fn handle(&self) -> vk::AccelerationStructureKHR {
        *self.levels.top.as_ref().expect("a scene is built when it is made").handle
    }

    fn corners(
        &self,
        positions: BufferSlice<'_, Vec3>,
        triangles: &Buffer<[u32; 3]>,
    ) -> Result<Buffer<[Vec3; 3]>, Error> {
        let gpu = self.device();
        positions.span.check(gpu, "the buffer of a geometry's positions")?;
        // Lavapipe 26 crashes on a ray that reaches a geometry without triangles, so that gets one of zeros.
        let mut corners = gpu.build_input(triangles.len().max(1))?;
        corners.fill([Vec3::ZERO; 3])?;
        let blame = Blame { shader: Some("AccelerationStructure"), written: &[self.id()] };
        gather_corners::with(positions, triangles, corners.slice_mut(..triangles.len()))
            .0
            .over(triangles.len(), |call, groups| gpu.run(call, groups, blame))?;
        Ok(corners)
    }

    fn instances(&self, placements: &[Placement]) -> Result<Buffer<Instance>, Error> {
        let instance = |placement: &Placement| {
            let [rows @ .., _] = Mat4::from(placement.transform).transpose().to_cols_array_2d();
            let geometry = self.levels.geometries[placement.geometry].address;
            Instance { rows, mask: u32::from(placement.mask) << 24, flags: 0, geometry }
        };
        let mut buffer = self.device().build_input(placements.len())?;
        buffer.write(&Vec::from_iter(placements.iter().map(instance)))?;
        Ok(buffer)
    }

    fn replace_top(&mut self, top: Build, instances: &Buffer<Instance>) -> Result<(), Error> {
        let gpu = self.device().clone();
        let queued = self.queue(&top, instances);
        if let Some(old) = std::mem::replace(&mut self.levels.top, top.new) {
            let (queue, bytes) = (&mut gpu.lock_even_if_lost().queue, old.buffer.size);
            queue.keep_until(queue.latest(), old, bytes);
        }
        // Only a lost device fails here, unless the host has no memory to record a command. The level is then unbuilt.
        queued.inspect_err(|_| gpu.lock_even_if_lost().queue.lost = true)
    }

    /// Builds a new level and returns it, or else refits an old one.
    fn build<T>(&self, kind: Input, input: &Buffer<T>, old: Option<&Level>) -> Result<Option<Level>, Error> {
        let build = self.prepare(kind, input, old)?;
        self.queue(&build, input).map(|()| build.new)
    }

    /// Allocates what a build needs.
    fn prepare<T>(&self, kind: Input, input: &Buffer<T>, old: Option<&Level>) -> Result<Build, Error> {
        let context = self.device().context();
        let geometry = [kind.geometry(address(context, input.span().storage), input.len() as u32)];
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        // SAFETY: the description is valid, and its count is within the device's limit.
        unsafe {
            let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
            functions(context).get_acceleration_structure_build_sizes(
                on_device,
                &kind.info(&geometry),
                &[input.len() as u32],
                &mut sizes,
            );
        }
        let scratch_bytes = if old.is_some() { sizes.update_scratch_size } else { sizes.build_scratch_size };
        let scratch = Storage::new(self.device(), scratch_bytes.max(4), MemoryUse::Rays)?;
        let new = old.is_none().then(|| Level::new(context, kind, sizes.acceleration_structure_size)).transpose()?;
        let target = *old.or(new.as_ref()).expect("there is one or the other").handle;
        Ok(Build { kind, geometry, scratch, target, new })
    }

    fn queue<T>(&self, build: &Build, input: &Buffer<T>) -> Result<(), Error> {
        let (context, storage) = (self.device().context(), input.span().storage);
        let scratch = vk::DeviceOrHostAddressKHR { device_address: address(context, &build.scratch) };
        let mut info = build.kind.info(&build.geometry).dst_acceleration_structure(build.target).scratch_data(scratch);
        if build.new.is_none() {
            info = info.mode(vk::BuildAccelerationStructureModeKHR::UPDATE).src_acceleration_structure(build.target);
        }
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(input.len() as u32);
        let uses = [
            Use::read(storage.id, Domain::Build),
            Use::write(build.scratch.id, Domain::Build),
            Use::write(self.id(), Domain::Build),
        ];
        // SAFETY: the target and the scratch have the sizes that the device asked for, and a refit has as many triangles as
        // its build had. Every corner is finite, and every instance has an inverse and a geometry that has been built.
        self.device().lock()?.queue.transfer(&uses, build.scratch.size, |_, commands| unsafe {
            functions(context).cmd_build_acceleration_structures(commands, &[info], &[&[range]]);
        })
    }
}

/// What a level is built from.
#[derive(Clone, Copy, PartialEq)]
enum Input {
    Triangles,
    Instances,
}

/// A build that is ready to be queued.
struct Build {
    kind: Input,
    geometry: [vk::AccelerationStructureGeometryKHR<'static>; 1],
    scratch: Storage,
    target: vk::AccelerationStructureKHR,
    /// Absent in a refit.
    new: Option<Level>,
}

/// What the buffer holds, if it is on the simulator. A read would return the panic that a device leaves for the next wait.
#[cfg(feature = "simulator")]
fn simulated(corners: &Buffer<[Vec3; 3]>) -> Option<Vec<[Vec3; 3]>> {
    let words = corners.device().simulator()?.words(corners.span().storage.id);
    let corners = words.as_chunks::<3>().0.iter().map(|bits| bits.map(f32::from_bits).into()).collect::<Vec<Vec3>>();
    Some(corners.as_chunks().0.to_vec())
}

#[cfg(not(feature = "simulator"))]
fn simulated(_: &Buffer<[Vec3; 3]>) -> Option<Vec<[Vec3; 3]>> {
    None
}

fn functions(context: &Context) -> &khr::acceleration_structure::Device {
    context.acceleration.as_ref().expect("a scene is made only where the device has them")
}

fn address(context: &Context, buffer: &RawBuffer) -> u64 {
    // SAFETY: each buffer here has been made for rays, and so has an address.
    unsafe { context.device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(*buffer.handle)) }
}

impl Input {
    fn level(self) -> vk::AccelerationStructureTypeKHR {
        match self {
            Self::Triangles => vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL,
            Self::Instances => vk::AccelerationStructureTypeKHR::TOP_LEVEL,
        }
    }

    fn geometry(self, device_address: u64, count: u32) -> vk::AccelerationStructureGeometryKHR<'static> {
        let data = vk::DeviceOrHostAddressConstKHR { device_address };
        let (geometry_type, geometry) = match self {
            Self::Triangles => {
                let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                    .vertex_format(vk::Format::R32G32B32_SFLOAT)
                    .vertex_data(data)
                    .vertex_stride(size_of::<Vec3>() as u64)
                    .max_vertex((3 * count).saturating_sub(1))
                    .index_type(vk::IndexType::NONE_KHR);
                (vk::GeometryTypeKHR::TRIANGLES, vk::AccelerationStructureGeometryDataKHR { triangles })
            }
            Self::Instances => {
                let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(data);
                (vk::GeometryTypeKHR::INSTANCES, vk::AccelerationStructureGeometryDataKHR { instances })
            }
        };
        vk::AccelerationStructureGeometryKHR {
            geometry_type,
            geometry,
            flags: vk::GeometryFlagsKHR::OPAQUE,
            ..Default::default()
        }
    }

    fn info<'a>(
        self,
        geometry: &'a [vk::AccelerationStructureGeometryKHR<'a>],
    ) -> vk::AccelerationStructureBuildGeometryInfoKHR<'a> {
        use vk::BuildAccelerationStructureFlagsKHR as Flags;
        let flags = if self == Self::Triangles {
            Flags::PREFER_FAST_TRACE | Flags::ALLOW_UPDATE
        } else {
            Flags::PREFER_FAST_TRACE
        };
        vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(self.level()).flags(flags).geometries(geometry)
    }
}

impl Level {
    fn new(context: &Arc<Context>, kind: Input, size: u64) -> Result<Self, Error> {
        context.allocation_limit().check(size, SUBJECT)?;
        let buffer = RawBuffer::new(context, size, MemoryUse::Rays)?;
        let info = vk::AccelerationStructureCreateInfoKHR::default().buffer(*buffer.handle).size(size).ty(kind.level());
        // SAFETY: the buffer has been made for this, with the size that the device asked for.
        unsafe {
            let handle = Owned::new(context, functions(context).create_acceleration_structure(&info, None))?;
            let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(*handle);
            Ok(Self { address: functions(context).get_acceleration_structure_device_address(&info), handle, buffer })
        }
    }
}

impl fmt::Debug for AccelerationStructure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AccelerationStructure").field("geometries", &self.triangles.len()).finish_non_exhaustive()
    }
}
