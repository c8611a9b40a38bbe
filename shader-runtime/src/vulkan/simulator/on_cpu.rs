//! `run_on_cpu` for a shader whose invocations need each other. The simulator works on copies of the arguments, which
//! are copied back if it finds no fault.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicU32, Ordering};

use super::Simulator;
use super::images::{Codec, Picture};
use super::run::{Arguments, Input};
use crate::device_copy::Content;
use crate::dimension::Dimension;
use crate::format::{Component, Rgba32Uint, StorageFormat};
use crate::gpu::{CombinedDepthTexture, CombinedTexture, DepthTexture, RayScene, StorageImage, Texture};
use crate::linking::{RunsOnCpu, Shader};
use crate::twin::MessageKind;
use crate::twin::{GridFit, Twin};
use crate::vulkan::content;
use crate::vulkan::graphics::{AnySampler, SamplerList, Shape};
use crate::vulkan::shader::parts::{Args, Passes, Side, passes};
use crate::vulkan::shader::{Arg, ArgKind, too_large};
use crate::{DeviceCopy, Error, Grid, each};

#[diagnostic::do_not_recommend]
impl RunsOnCpu for Shader<false> {}

/// A shader that the CPU calls takes any type. One that is simulated must have its bytes.
pub trait Copies<T> {
    /// Present for the second kind.
    const CONTENT: Option<&'static Content>;
}

impl<T> Copies<T> for Shader<true> {
    const CONTENT: Option<&'static Content> = None;
}

impl<T: DeviceCopy> Copies<T> for Shader<false> {
    const CONTENT: Option<&'static Content> = Some(&T::CONTENT);
}

/// The same for a parameter that is taken apart.
pub trait CopiesParts<P> {
    /// Adds its parts. Any `&mut` among them is the simulator's to write to, for as long as they live.
    fn pass<'a>(value: &'a P, args: &mut Vec<CpuArg<'a>>);
}

impl<P> CopiesParts<P> for Shader<true> {
    fn pass<'a>(_: &'a P, _: &mut Vec<CpuArg<'a>>) {
        unreachable!("only a shader that is simulated comes here")
    }
}

impl<P: Passes<P, OnCpu>> CopiesParts<P> for Shader<false> {
    fn pass<'a>(value: &'a P, args: &mut Vec<CpuArg<'a>>) {
        P::pass(Some(value), args);
    }
}

/// A shader's slices are the host's.
pub enum OnCpu {}

impl Side for OnCpu {
    type Arg<'a> = CpuArg<'a>;
}

passes! {
    [T: DeviceCopy] &[T] as &[T], OnCpu: |this, args| args.push(CpuArg::shared(this.copied().unwrap_or_default()));
    [T: DeviceCopy] &mut [T] as &mut [T], OnCpu: |this, args| {
        // SAFETY: a `&mut [T]` is laid out as this pointer is. Only `simulate` writes through it, by its own contract.
        let all = this.map(|slice| unsafe { std::ptr::from_ref(slice).cast::<*mut [T]>().read() });
        let all = all.unwrap_or(&mut []);
        args.push(CpuArg::elements(all.cast::<T>(), all.len(), &T::CONTENT, true));
    };
}

impl<'a> From<Arg<'a>> for CpuArg<'a> {
    fn from(arg: Arg<'a>) -> Self {
        Self(Kind::Plain(arg))
    }
}

/// One argument of `run_on_cpu`, without its type.
pub struct CpuArg<'a>(Kind<'a>);

enum Kind<'a> {
    /// A value or a sampler.
    Plain(Arg<'a>),
    Slice(Elements<'a>),
    Images(&'a dyn Pictures),
    StorageImage(&'a mut dyn Stored),
    Scene(&'a RayScene),
}

struct Elements<'a> {
    start: *mut u8,
    len: usize,
    size: usize,
    content: &'static Content,
    is_exclusive: bool,
    borrow: PhantomData<&'a ()>,
}

fn known(content: Option<&'static Content>) -> &'static Content {
    content.expect("only a shader that is simulated comes here")
}

impl<'a> CpuArg<'a> {
    /// For `T`, `#[spec] T` and `&T`.
    ///
    /// # Safety
    ///
    /// The content must be from [`Copies<T>`].
    pub unsafe fn value<T>(value: &'a T, content: Option<&'static Content>) -> Self {
        // SAFETY: the caller vouches for the content.
        Self(Kind::Plain(unsafe { Arg::with_content(value, known(content)) }))
    }

    /// For a value that the companion has made.
    pub fn plain<T: DeviceCopy>(value: &'a T) -> Self {
        Arg::value(value).into()
    }

    /// For `&[T]`.
    ///
    /// # Safety
    ///
    /// As for [`Self::value`].
    pub unsafe fn slice<T>(slice: &'a [T], content: Option<&'static Content>) -> Self {
        Self::elements(slice.as_ptr().cast_mut(), slice.len(), known(content), false)
    }

    /// For `&mut [T]`.
    ///
    /// # Safety
    ///
    /// As for [`Self::value`].
    pub unsafe fn slice_mut<T>(slice: &'a mut [T], content: Option<&'static Content>) -> Self {
        Self::elements(slice.as_mut_ptr(), slice.len(), known(content), true)
    }

    /// For a slice that is known to be `DeviceCopy`, such as one of atomics.
    pub fn shared<A: DeviceCopy>(slice: &'a [A]) -> Self {
        Self::elements(slice.as_ptr().cast_mut(), slice.len(), &A::CONTENT, false)
    }

    fn elements<T>(start: *mut T, len: usize, content: &'static Content, is_exclusive: bool) -> Self {
        let (start, size) = (start.cast(), size_of::<T>());
        Self(Kind::Slice(Elements { start, len, size, content, is_exclusive, borrow: PhantomData }))
    }

    /// For either kind of sampler.
    pub fn sampler(sampler: impl Into<AnySampler>) -> Self {
        Self(Kind::Plain(Arg::sampler(sampler)))
    }

    /// For a reference to a sampler, or to an array of them.
    pub fn samplers(samplers: &'a impl SamplerList) -> Self {
        Self(Kind::Plain(Arg::samplers(samplers)))
    }

    /// For a `&RayScene`.
    pub fn scene(scene: &'a RayScene) -> Self {
        Self(Kind::Scene(scene))
    }

    /// For a texture, an array of them, or a storage image that is only read.
    pub fn image(image: &'a impl Pictures) -> Self {
        Self(Kind::Images(image))
    }

    /// For a storage image that is written.
    pub fn image_mut(image: &'a mut impl Stored) -> Self {
        Self(Kind::StorageImage(image))
    }
}

/// Runs a compute shader on the simulator.
///
/// # Safety
///
/// The arguments must be of the types of the twin's parameters, and nothing else may use a `&mut` that is among them.
///
/// # Panics
///
/// If the shader does, or the simulator finds a fault in it.
#[track_caller]
pub unsafe fn simulate(twin: &'static Twin, grid: impl Grid, args: &mut [CpuArg<'_>]) {
    let groups = grid.workgroups(twin.workgroup_size).map_err(Error::from);
    if let Err(error) = groups.and_then(|groups| run(twin, groups, args)) {
        panic!("{error}");
    }
}

fn run(twin: &'static Twin, groups: [u32; 3], args: &mut [CpuArg<'_>]) -> Result<(), Error> {
    let settings = Simulator::new().with_variable()?.settings()?;
    check_atomics_are_apart(twin, args)?;
    let extent = match args.last() {
        Some(CpuArg(Kind::Plain(Arg(ArgKind::Value(last))))) if twin.grid_fit != GridFit::RoundedUp => last.extent(),
        _ => [1; 3],
    };
    let mut arguments = Arguments::default();
    for (param, CpuArg(kind)) in twin.params.iter().zip(&*args) {
        let mut add = |images: &dyn Pictures| Input::Handles {
            pictures: images.pictures().into_iter().map(|it| arguments.add_picture(it)).collect(),
            samplers: images.samplers(),
        };
        let input = match kind {
            Kind::Images(images) => add(*images),
            Kind::StorageImage(image) => add(&**image),
            Kind::Scene(scene) => Input::Scene((*scene).clone().into()),
            Kind::Plain(Arg(ArgKind::Samplers(list))) => Input::samplers(list.all()),
            Kind::Plain(Arg(ArgKind::Value(value))) => arguments.add_value(param, *value),
            Kind::Plain(Arg(ArgKind::Sampler(sampler))) => Input::samplers(vec![*sampler]),
            Kind::Plain(Arg(ArgKind::TooLarge(value))) => {
                let subject = format_args!("the argument `{}` of shader {}", param.name, twin.layout.entry_point);
                return Err(too_large(&subject, *value));
            }
            Kind::Plain(_) => unreachable!("the CPU passes no buffer and no image of a device"),
            Kind::Slice(elements) => {
                each::check(twin, param, elements.len, extent).map_err(Error::argument)?;
                arguments.add_bytes(&elements.snapshot())
            }
        };
        arguments.inputs.push(input);
    }
    let has_atomics = args.iter().any(|arg| arg.shared_atomics().is_some());
    let before = if has_atomics { arguments.buffers.clone() } else { Vec::new() };

    // These macros, unlike `io::stdout`, are captured by `cargo test`.
    let print = &mut |kind, text: &str| if kind == MessageKind::Print { print!("{text}") } else { eprint!("{text}") };
    arguments.run(twin, (&settings, true), groups, print).map_err(Error::Panic)?;

    for (CpuArg(kind), input) in args.iter_mut().zip(&arguments.inputs) {
        match (kind, input) {
            (Kind::Slice(elements), Input::Bytes(buffer, _)) if elements.is_exclusive => {
                elements.replace(&arguments.buffers[*buffer]);
            }
            (Kind::Slice(elements), Input::Bytes(buffer, _)) if elements.content.atomic => {
                elements.update_atomics(&before[*buffer], &arguments.buffers[*buffer])?;
            }
            (Kind::StorageImage(image), Input::Handles { pictures, .. }) => {
                image.replace(&arguments.pictures[pictures[0]].bytes)
            }
            _ => {}
        }
    }
    Ok(())
}

impl CpuArg<'_> {
    /// The addresses of its bytes, if it is a `&[T]` that the shader can change.
    fn shared_atomics(&self) -> Option<std::ops::Range<usize>> {
        let Kind::Slice(Elements { start, len, size, content, is_exclusive: false, .. }) = self.0 else { return None };
        content.atomic.then(|| start.addr()..start.addr() + len * size)
    }
}

/// Each argument is copied by itself, so what a shader did through one wouldn't show in the other.
fn check_atomics_are_apart(twin: &Twin, args: &[CpuArg<'_>]) -> Result<(), Error> {
    for (index, own) in args.iter().enumerate().filter_map(|(index, arg)| Some((index, arg.shared_atomics()?))) {
        if args[..index]
            .iter()
            .filter_map(CpuArg::shared_atomics)
            .any(|it| it.start.max(own.start) < it.end.min(own.end))
        {
            let (name, shader) = (twin.params[index].name, twin.layout.entry_point);
            let reason = "has the same atomics as another argument; pass separate elements";
            return Err(Error::argument(format_args!("the argument `{name}` of shader {shader} {reason}")));
        }
    }
    Ok(())
}

impl Elements<'_> {
    fn offsets(&self) -> impl Iterator<Item = usize> {
        (0..self.len).map(|index| index * self.size)
    }

    fn snapshot(&self) -> Vec<MaybeUninit<u8>> {
        let mut bytes = vec![MaybeUninit::new(0u8); self.len * self.size];
        for offset in self.offsets() {
            // SAFETY: both places are an element's, and the first holds one with this content.
            unsafe {
                content::copy(self.content, self.size, self.start.add(offset), bytes.as_mut_ptr().add(offset).cast())
            };
        }
        bytes
    }

    fn replace(&mut self, bytes: &[u8]) {
        assert!(self.is_exclusive && bytes.len() == self.len * self.size);
        // SAFETY: the bytes are initialized, and each offset is an element's.
        let is_valid = |offset| unsafe { content::is_valid(self.content, bytes.as_ptr().add(offset)) };
        assert!(self.offsets().all(is_valid), "a shader without races leaves valid values");
        // SAFETY: nothing else borrows the elements, and the bytes are as many valid ones.
        unsafe { self.start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }

    /// Fails if another thread has changed an atomic that the shader changed too.
    fn update_atomics(&self, before: &[u8], after: &[u8]) -> Result<(), Error> {
        let mut has_clashed = false;
        let mut update = |offset: usize, size: usize| {
            let [old, new] = [before, after].map(|bytes| &bytes[offset..offset + size]);
            // SAFETY: an atomic of this size lies there.
            has_clashed |= old != new && !unsafe { exchange(self.start.add(offset), old, new) };
        };
        for offset in self.offsets() {
            // SAFETY: an element with this content lies there.
            unsafe { content::visit_atomics(self.content, self.start, (offset, self.size), &mut update) };
        }
        if has_clashed {
            return Err(Error::argument(
                "another thread changed an atomic while `run_on_cpu` simulated a shader on it",
            ));
        }
        Ok(())
    }
}

/// Returns whether the atomic still had the old bytes.
///
/// # Safety
///
/// `atomic` must point at one that is as long as both.
unsafe fn exchange(atomic: *mut u8, old: &[u8], new: &[u8]) -> bool {
    macro_rules! exchange_as {
        ($atomic:ty, $number:ty) => {
            if let (Ok(old), Ok(new)) = (old.try_into(), new.try_into()) {
                let [old, new] = [old, new].map(<$number>::from_ne_bytes);
                // SAFETY: the caller vouches for the atomic.
                let atomic = unsafe { <$atomic>::from_ptr(atomic.cast()) };
                return atomic.compare_exchange(old, new, Ordering::SeqCst, Ordering::SeqCst).is_ok();
            }
        };
    }
    exchange_as!(AtomicU32, u32);
    #[cfg(target_has_atomic = "64")]
    exchange_as!(std::sync::atomic::AtomicU64, u64);
    unreachable!("an atomic has 4 bytes or 8")
}

/// One of the CPU's images, or an array of them.
pub trait Pictures {
    fn pictures(&self) -> Vec<Picture>;

    /// Those that they are combined with.
    fn samplers(&self) -> Vec<AnySampler> {
        Vec::new()
    }
}

/// One that a shader stores to.
pub trait Stored: Pictures {
    fn replace(&mut self, bytes: &[u8]);
}

impl<D: Dimension, T: Component> Pictures for Texture<D, T> {
    fn pictures(&self) -> Vec<Picture> {
        let shape = Shape { kind: D::KIND, volume: self.levels[0].size, levels: self.levels() };
        let channels = self.levels.iter().flat_map(|level| &level.items).flat_map(|color| Into::<[T; 4]>::into(*color));
        // This format keeps the bits of any channel.
        vec![Picture::new(shape, Codec::of::<Rgba32Uint>(), channels.flat_map(|it| it.bits().to_ne_bytes()).collect())]
    }
}

impl<D: Dimension> Pictures for DepthTexture<D> {
    fn pictures(&self) -> Vec<Picture> {
        self.0.pictures()
    }
}

macro_rules! pictures {
    ($([$($generics:tt)*] $ty:ty: |$this:ident| $pictures:expr, $samplers:expr;)*) => {$(
        impl<$($generics)*> Pictures for $ty {
            fn pictures(&self) -> Vec<Picture> {
                let $this = self;
                $pictures
            }

            fn samplers(&self) -> Vec<AnySampler> {
                let $this = self;
                $samplers
            }
        }
    )*};
}

pictures! {
    [D: Dimension, T: Component] CombinedTexture<D, T>: |this| this.texture().pictures(), this.sampler.all();
    [D: Dimension] CombinedDepthTexture<D>: |this| this.texture().pictures(), this.sampler.all();
    [I: Pictures] &[I]: |all| all.iter().flat_map(I::pictures).collect(), all.iter().flat_map(I::samplers).collect();
    [I: Pictures, const N: usize] [I; N]: |all| all.as_slice().pictures(), all.as_slice().samplers();
}

impl<D: Dimension, F: StorageFormat> Pictures for StorageImage<D, F> {
    fn pictures(&self) -> Vec<Picture> {
        let texels = self.texels();
        // SAFETY: each format's texel is plain numbers, without padding.
        let bytes = unsafe { std::slice::from_raw_parts(texels.as_ptr().cast::<u8>(), size_of_val(texels)) };
        vec![Picture::new(
            Shape { kind: D::KIND, volume: self.texels.size, levels: 1 },
            Codec::of::<F>(),
            bytes.to_vec(),
        )]
    }
}

impl<D: Dimension, F: StorageFormat> Stored for StorageImage<D, F> {
    fn replace(&mut self, bytes: &[u8]) {
        // SAFETY: any bytes are a valid texel.
        unsafe { crate::vulkan::buffer::bytes_of(&mut self.texels.items) }.write_copy_of_slice(bytes);
    }
}
