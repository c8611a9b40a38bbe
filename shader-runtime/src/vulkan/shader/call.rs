//! A shader with its arguments.

use std::fmt;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use shader_abi::{Quirk, Stage};

use super::module;
use crate::device_copy::Content;
use crate::twin::{GridFit, Param, ParamKind, Portion, Twin};
use crate::vulkan::buffer::Span;
use crate::vulkan::content;
use crate::vulkan::graphics::{AnySampler, Images, Sampled, SamplerList};
use crate::{AccelerationStructure, Binds, Buffer, BufferSlice, Device, DeviceCopy, Error, Grid, each};

/// The content of a value that is copied as it is.
const BYTES: &Content = &<u8 as DeviceCopy>::CONTENT;

/// One argument, without its type.
#[derive(Clone, Copy)]
pub struct Arg<'a>(pub(crate) ArgKind<'a>);

#[derive(Clone, Copy)]
pub(crate) enum ArgKind<'a> {
    Value(Value<'a>),
    Slice {
        span: Span<'a>,
        exclusive: bool,
    },
    /// That of an `Option` which has none.
    NoSlice,
    Images {
        list: Images<'a>,
        exclusive: bool,
        /// Present for combined textures.
        sampler: Option<AnySampler>,
    },
    Sampler(AnySampler),
    Samplers(&'a dyn SamplerList),
    Scene(&'a AccelerationStructure),
    /// A `usize` or an `isize` that doesn't fit in 32 bits. A call that has one fails its check.
    TooLarge(i128),
}

/// A borrowed value of some [`DeviceCopy`] type.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    /// Null stands for zeros.
    start: *const u8,
    pub size: usize,
    content: &'static Content,
    borrow: PhantomData<&'a ()>,
}

impl Value<'_> {
    /// Copies it to the start of `bytes`.
    #[inline]
    pub fn copy_to(self, bytes: &mut content::Bytes) {
        let bytes = &mut bytes[..self.size];
        if self.start.is_null() {
            return bytes.fill(MaybeUninit::new(0));
        }
        // SAFETY: the value is borrowed and has this content, and `bytes` is as long.
        unsafe { content::copy(self.content, self.size, self.start, bytes.as_mut_ptr().cast()) };
    }

    /// The bits of a specialization constant.
    pub fn scalar(self) -> u64 {
        let mut bytes = [MaybeUninit::new(0); 8];
        self.copy_to(&mut bytes);
        // SAFETY: a twin specializes only on scalars, which have no padding.
        u64::from_le_bytes(bytes.map(|byte| unsafe { byte.assume_init() }))
    }

    /// The bits of a number inside it, unless another thread may change them.
    ///
    /// # Safety
    ///
    /// Those bytes must be initialized.
    #[inline]
    pub unsafe fn number(self, offset: usize, size: usize) -> Option<u64> {
        assert!(size <= 8 && offset + size <= self.size, "a number lies inside its value");
        if self.start.is_null() {
            return Some(0);
        }
        let mut bytes = [0; 8];
        (!self.content.atomic).then(|| {
            // SAFETY: the bytes lie inside the borrowed value, which has no atomics, and the caller vouches for them.
            unsafe { bytes.as_mut_ptr().copy_from_nonoverlapping(self.start.add(offset), size) };
            u64::from_le_bytes(bytes)
        })
    }

    /// The invocations along each axis, if it is the last argument of a shader with `#[each]` parameters.
    #[inline]
    pub fn extent(self) -> [u32; 3] {
        // SAFETY: that argument is three `u32`s.
        [0, 4, 8].map(|offset| unsafe { self.number(offset, 4) }.expect("an extent has no atomics") as u32)
    }

    pub fn is_bool(self) -> bool {
        matches!(self.content.form, crate::device_copy::Form::Bool)
    }
}

impl<'a> Arg<'a> {
    /// For `T`, `#[spec] T` and `&T`.
    #[inline]
    pub fn value<T: DeviceCopy>(value: &'a T) -> Self {
        // SAFETY: the content is the type's own.
        unsafe { Self::with_content(value, &T::CONTENT) }
    }

    /// # Safety
    ///
    /// `T` must be [`DeviceCopy`], and have this content.
    #[inline]
    pub(crate) unsafe fn with_content<T>(value: &'a T, content: &'static Content) -> Self {
        let start = (&raw const *value).cast();
        Self(ArgKind::Value(Value { start, size: size_of::<T>(), content, borrow: PhantomData }))
    }

    /// As many zeros as a `T` has bytes.
    pub(crate) fn zeros<T>() -> Self {
        Self(ArgKind::Value(Value {
            start: std::ptr::null(),
            size: size_of::<T>(),
            content: BYTES,
            borrow: PhantomData,
        }))
    }

    /// A value that has already been copied.
    #[cfg(feature = "load")]
    pub(crate) fn bytes(bytes: &'a content::Bytes) -> Self {
        let start = bytes.as_ptr().cast();
        let size = bytes.len();
        Self(ArgKind::Value(Value { start, size, content: BYTES, borrow: PhantomData }))
    }

    /// For `&[T]` and a vertex shader's `#[input]`.
    #[inline]
    pub fn slice<T>(slice: BufferSlice<'a, T>) -> Self {
        Self(ArgKind::Slice { span: slice.span, exclusive: false })
    }

    /// For `&mut [T]` and slices of atomics.
    #[inline]
    pub fn slice_mut<T>(buffer: &'a mut Buffer<T>) -> Self {
        Self(ArgKind::Slice { span: buffer.span(), exclusive: true })
    }

    /// For either kind of sampler.
    pub fn sampler(sampler: impl Into<AnySampler>) -> Self {
        Self(ArgKind::Sampler(sampler.into()))
    }

    /// For a texture, an array of them, or a storage image that is only read.
    pub fn image<I>(image: &'a impl Binds<I>) -> Self {
        Self(ArgKind::Images { list: Images::of(image), exclusive: false, sampler: None })
    }

    /// For a slice of textures.
    pub fn textures<I: Sampled>(images: &'a [impl Binds<I>]) -> Self {
        Self(ArgKind::Images { list: Images::of_slice(images, I::STAND_IN), exclusive: false, sampler: None })
    }

    /// Combines the textures of either of those with a sampler.
    pub fn with_sampler(self, sampler: impl Into<AnySampler>) -> Self {
        let ArgKind::Images { list, exclusive, .. } = self.0 else { unreachable!("only a texture takes a sampler") };
        Self(ArgKind::Images { list, exclusive, sampler: Some(sampler.into()) })
    }

    /// For a reference to a sampler, or to an array of them.
    pub fn samplers(samplers: &'a impl SamplerList) -> Self {
        Self(ArgKind::Samplers(samplers))
    }

    /// For a `&RayScene`.
    pub fn scene(scene: &'a AccelerationStructure) -> Self {
        Self(ArgKind::Scene(scene))
    }

    /// For a storage image that is written.
    pub fn image_mut<I>(image: &'a mut impl Binds<I>) -> Self {
        Self(ArgKind::Images { list: Images::of(image), exclusive: true, sampler: None })
    }
}

/// A twin, and arguments that suit its parameters.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub twin: &'static Twin,
    pub args: &'a [Arg<'a>],
}

/// Names a parameter in an error.
pub(crate) struct Subject(&'static Twin, &'static Param);

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the argument `{}` of shader {}", self.1.name, self.0.layout.entry_point)
    }
}

impl<'a> Call<'a> {
    /// With the twin's latest version, which takes the same arguments.
    #[inline]
    pub fn latest(twin: &'static Twin, args: &'a [Arg<'a>]) -> Self {
        #[cfg(feature = "reload")]
        let twin = shader_reload::latest(twin);
        Self { twin, args }
    }

    pub fn name(self) -> &'static str {
        self.twin.layout.entry_point
    }

    #[inline]
    pub fn params(self) -> impl Iterator<Item = (&'static Param, &'a ArgKind<'a>, Subject)> {
        self.twin.params.iter().zip(self.args).map(move |(param, arg)| (param, &arg.0, Subject(self.twin, param)))
    }

    /// Checks what the arguments' types can't say.
    #[inline]
    pub fn check(self, gpu: &Device) -> Result<(), Error> {
        if self.twin.params.len() != self.args.len() {
            return Err(mismatch(&format_args!("shader {}", self.name())));
        }
        let extent = match self.args.last() {
            Some(Arg(ArgKind::Value(last))) if self.twin.grid_fit != GridFit::RoundedUp => last.extent(),
            _ => [1; 3],
        };
        for (index, (param, arg, subject)) in self.params().enumerate() {
            let is_slice = matches!(param.kind, ParamKind::Slice(_));
            let differs = |size: usize| param.size.is_some_and(|own| own as usize != size);
            match *arg {
                ArgKind::Value(value) if is_slice || differs(value.size) => return Err(mismatch(&subject)),
                ArgKind::Slice { span, .. } if !is_slice || differs(span.stride) => return Err(mismatch(&subject)),
                ArgKind::TooLarge(value) => return Err(too_large(&subject, value)),
                ArgKind::Slice { span, exclusive } => {
                    span.check(gpu, &subject)?;
                    if param.portion != Portion::Whole {
                        each::check(self.twin, param, span.len, extent).map_err(Error::argument)?;
                    }
                    let clashes = |other: &Arg<'_>| matches!(other.0, ArgKind::Slice { span: rival, exclusive: also } if (exclusive || also) && rival.overlaps(&span));
                    if self.args[..index].iter().any(clashes) {
                        let reason = "overlaps another argument, and one of them is `&mut`; pass separate elements";
                        return Err(Error::argument(format_args!("{subject} {reason}")));
                    }
                }
                ArgKind::Images { list, sampler, .. } => self.check_images(gpu, param, (list, sampler), &subject)?,
                ArgKind::Scene(scene) => gpu.check_owns(scene.device(), &subject)?,
                ArgKind::Value(_) | ArgKind::NoSlice | ArgKind::Sampler(_) | ArgKind::Samplers(_) => {}
            }
        }
        Ok(())
    }

    fn check_images(
        self,
        gpu: &Device,
        param: &Param,
        (list, sampler): (Images<'_>, Option<AnySampler>),
        subject: &Subject,
    ) -> Result<(), Error> {
        use ash::vk::{FormatFeatureFlags as Features, ImageUsageFlags as Usage};
        for image in list.iter() {
            gpu.check_owns(&image.device, subject)?;
            // It can do anything with any format.
            if gpu.is_simulator() {
                continue;
            }
            let context = gpu.context();
            let format = image.format.name;
            if let ParamKind::StorageImage { .. } = param.kind {
                let stores = image.usage.contains(Usage::STORAGE);
                context.require(stores, subject, format_args!("storage images of format `{format}`"))?;
                continue;
            }
            context.require(
                image.usage.contains(Usage::SAMPLED),
                subject,
                format_args!("textures of format `{format}`"),
            )?;
            // SwiftShader decodes the blocks only for a draw, and a kernel reads whatever its memory held.
            let is_undecoded = image.is_compressed()
                && self.twin.layout.stage == Stage::Compute
                && context.adapter.has(Quirk::SwiftShader);
            context.require(!is_undecoded, subject, "compressed textures in compute shaders")?;
            let filters = image.features.contains(Features::SAMPLED_IMAGE_FILTER_LINEAR)
                || image.format.kind != crate::NumberKind::Float
                || !(sampler.is_some_and(AnySampler::is_linear) || self.filters_linearly(param.binding));
            context.require(
                filters,
                subject,
                format_args!("linear filtering of `{format}` (`Sampler::NEAREST` works)"),
            )?;
        }
        Ok(())
    }

    /// Whether the texture with this binding may meet a linear sampler that doesn't compare.
    #[cold]
    fn filters_linearly(self, texture: u32) -> bool {
        self.params().any(|(param, arg, _)| {
            let is_linear = match *arg {
                ArgKind::Sampler(sampler) => sampler.is_linear(),
                ArgKind::Samplers(list) => list.all().into_iter().any(AnySampler::is_linear),
                _ => false,
            };
            is_linear && module::may_combine(self.twin.words, texture, param.binding)
        })
    }
}

/// An instance from another crate may have arguments that the generic companion doesn't pass as the shader takes them.
#[cold]
fn mismatch(subject: &dyn fmt::Display) -> Error {
    Error::argument(format_args!(
        "{subject} is not laid out as the shader takes it; list this instance in the shader's own `instances(...)`"
    ))
}

#[cold]
pub(crate) fn too_large(subject: &dyn fmt::Display, value: i128) -> Error {
    Error::argument(format_args!(
        "{subject} is {value}, which doesn't fit in 32 bits with its type's sign; make the parameter a `u64` or an `i64`"
    ))
}

/// A call that keeps its own copy of each value.
pub(crate) struct Saved<'a> {
    twin: &'static Twin,
    /// Their values point into its spare capacity, which saves an allocation for each draw. It never grows.
    args: Vec<Arg<'a>>,
}

// SAFETY: the raw pointers lead to bytes that it owns and never changes, and all that it borrows is `Sync`.
unsafe impl Send for Saved<'_> {}
// SAFETY: as above.
unsafe impl Sync for Saved<'_> {}

impl Saved<'_> {
    /// # Safety
    ///
    /// The buffers and images of `args` must be borrowed for as long as the result.
    #[inline]
    pub(super) unsafe fn new(twin: &'static Twin, args: &[Arg<'_>]) -> Self {
        let size = |arg: &Arg<'_>| if let ArgKind::Value(value) = arg.0 { value.size } else { 0 };
        let bytes: usize = args.iter().map(size).sum();
        let mut saved = Vec::<Arg<'_>>::with_capacity(args.len() + bytes.div_ceil(size_of::<Arg<'_>>()));
        // SAFETY: the capacity has so many bytes after the arguments, and a push within it leaves them alone.
        let mut rest = unsafe { std::slice::from_raw_parts_mut(saved.as_mut_ptr().add(args.len()).cast(), bytes) };
        for mut arg in args.iter().copied() {
            if let ArgKind::Value(value) = &mut arg.0 {
                let own;
                (own, rest) = rest.split_at_mut(value.size);
                value.copy_to(own);
                value.start = own.as_ptr().cast();
                // The copy is not aligned, and nothing changes it.
                if value.content.atomic {
                    value.content = BYTES;
                }
            }
            saved.push(arg);
        }
        // SAFETY: the values now live as long as the result, and the caller vouches for the rest.
        Self { twin, args: unsafe { std::mem::transmute::<Vec<Arg<'_>>, Vec<Arg<'_>>>(saved) } }
    }

    pub fn call(&self) -> Call<'_> {
        Call::latest(self.twin, &self.args)
    }

    /// Lends a compute shader's whole call, and the workgroups of its grid.
    pub fn over<R>(
        &self,
        grid: impl Grid,
        run: impl FnOnce(Call<'_>, [u32; 3]) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let twin = self.twin;
        if twin.grid_fit == GridFit::RoundedUp {
            return run(self.call(), grid.workgroups(twin.workgroup_size)?);
        }
        let extent = each::extent(twin, grid)?;
        let args = [&self.args[..], &[Arg::value(&extent)]].concat();
        run(Call::latest(twin, &args), extent.workgroups(twin.workgroup_size)?)
    }
}

impl fmt::Debug for Saved<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.twin.layout.entry_point)
    }
}
