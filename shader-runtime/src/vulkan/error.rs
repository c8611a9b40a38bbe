//! Everything that can go wrong.

use std::fmt;
use std::path::PathBuf;

use ash::vk;
use glam::UVec3;

use shader_abi::ByStage;

use crate::twin::CallSite;
use crate::{GridError, Stage};

const GET_A_DRIVER: &str = "install your GPU's Vulkan driver, or Mesa's, which also runs on the CPU (on Debian and \
                            Ubuntu, `apt install libvulkan1 mesa-vulkan-drivers`; on macOS, MoltenVK)";

/// Why a call failed. Its text names the cause and the remedy. `{:?}` prints the same text, so an error that `main`
/// returns is readable.
///
/// A shader runs after `dispatch` has returned, so its panic comes from a later wait or read. After any error but
/// [`Error::DeviceLost`], the device and its data stay usable.
///
/// ```
/// use shader_runtime::{Error, prelude::*};
///
/// #[shader(compute, workgroup_size(64))]
/// fn share(total: u32, #[each] parts: &mut u32) {
///     *parts = total / *parts;
/// }
///
/// let gpu = Device::new()?;
/// share::dispatch(&gpu, 3, 12, &mut gpu.buffer(&[4, 0, 6])?)?;
/// let Err(Error::Panic(panic)) = gpu.finish() else { panic!("one invocation divides by zero") };
/// assert_eq!((panic.invocation.x, panic.message.as_str()), (1, "attempt to divide by zero"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub enum Error {
    /// The Vulkan loader could not be opened.
    #[non_exhaustive]
    NoLoader {
        /// What the system said.
        reason: String,
    },
    /// No device has Vulkan 1.2.
    #[non_exhaustive]
    NoDevice {
        /// What was found instead.
        reason: String,
    },
    /// The device that was asked for is not there.
    #[non_exhaustive]
    UnknownDevice {
        /// The index or the name that was asked for.
        wanted: String,
        /// The names of those that are there.
        found: Vec<String>,
    },
    /// The device lacks a feature.
    #[non_exhaustive]
    Unsupported {
        /// What needs it.
        subject: String,
        /// What is missing.
        feature: String,
        /// The device's name.
        device: String,
    },
    /// Something is past one of the device's limits.
    #[non_exhaustive]
    Limit {
        /// What is too large.
        subject: String,
        /// The limit, by its Vulkan name if it has one.
        limit: &'static str,
        /// What it would take.
        needed: u64,
        /// What the device allows.
        allowed: u64,
        /// What to do about it.
        remedy: &'static str,
    },
    /// The device or the host has no more memory.
    OutOfMemory,
    /// A buffer, an image or a timestamp belongs to another [`Device`](crate::Device).
    #[non_exhaustive]
    WrongDevice {
        /// Which one.
        subject: String,
    },
    /// The arguments of a call don't fit together.
    #[non_exhaustive]
    InvalidArgument {
        /// What is wrong, and what to pass instead.
        reason: String,
    },
    /// A buffer holds a `bool` or an enum's tag that is no value of its type.
    #[non_exhaustive]
    InvalidValue {
        /// The element's type.
        type_name: &'static str,
        /// The element's index among those that were read.
        index: usize,
    },
    /// A grid can't be run.
    Grid(GridError),
    /// A shader panicked, or the simulator found a fault in it, such as a data race.
    Panic(Box<Panic>),
    /// The driver ended a shader's loop early, so its results are wrong.
    #[non_exhaustive]
    LoopCutShort {
        /// The shader's name.
        shader: &'static str,
    },
    /// A shader was stopped in a loop, since it ran long on what a failed dispatch or draw had left.
    #[non_exhaustive]
    Stopped {
        /// The shader's name.
        shader: &'static str,
    },
    /// A name in a shader means one function to rustc and another to `#[shader]`. Nothing returns this, as both
    /// resolve names alike.
    #[non_exhaustive]
    ShadowedFunction {
        /// The shader's name.
        shader: &'static str,
        /// The name in it.
        function: &'static str,
    },
    /// A file could not be read, understood or written.
    #[non_exhaustive]
    File {
        /// Its path.
        path: PathBuf,
        /// What went wrong.
        reason: String,
    },
    /// A window could not be opened.
    #[non_exhaustive]
    Window {
        /// What the system said.
        reason: String,
    },
    /// The device is gone, with its data, most often because a watchdog reset it. Every later call returns this.
    DeviceLost,
    /// The driver failed in some other way.
    Vulkan(vk::Result),
}

/// Where and why a shader panicked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Panic {
    /// The entry point's name.
    pub shader: &'static str,
    /// Its stage.
    pub stage: Stage,
    /// The source file.
    pub file: &'static str,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
    /// The `global_invocation_id`, or the vertex, the instance and 0, or the pixel and 0.
    pub invocation: UVec3,
    /// What the CPU would have said.
    pub message: String,
    /// How many invocations of that dispatch or draw panicked.
    pub invocations: u32,
    /// How many later dispatches and draws failed before this was returned.
    pub later_failures: u64,
    /// The parameter that a failed index or range is into.
    pub(crate) parameter: Option<&'static str>,
    /// The calls that led there, from the last to the entry point's own.
    pub(crate) calls: Vec<CallSite>,
    /// The labels that were open, outermost first.
    pub(crate) labels: Vec<String>,
}

impl Error {
    /// An [`Error::InvalidArgument`], for a library of shaders to return. `reason` says what is wrong, and what to pass.
    #[cold]
    pub fn argument(reason: impl fmt::Display) -> Self {
        Self::InvalidArgument { reason: reason.to_string() }
    }
}

/// One of the device's limits.
#[derive(Clone, Copy)]
pub struct Limit {
    pub name: &'static str,
    pub allowed: u64,
    pub remedy: &'static str,
}

impl Limit {
    pub fn new(name: &'static str, allowed: impl Into<u64>, remedy: &'static str) -> Self {
        Self { name, allowed: allowed.into(), remedy }
    }

    pub fn check(self, needed: impl Into<u64>, subject: impl fmt::Display) -> Result<(), Error> {
        let (Self { name, allowed, remedy }, needed) = (self, needed.into());
        if needed <= allowed {
            return Ok(());
        }
        Err(Error::Limit { subject: subject.to_string(), limit: name, needed, allowed, remedy })
    }
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { shader, stage, file, line, column, invocation, message, invocations, later_failures, .. } = self;
        let UVec3 { x, y, z } = invocation;
        write!(f, "shader {shader} panicked at {file}:{line}:{column}, ")?;
        let who = ByStage {
            compute: format_args!("invocation ({x}, {y}, {z})"),
            vertex: format_args!("vertex {x} of instance {y}"),
            fragment: format_args!("pixel ({x}, {y})"),
            task: format_args!("invocation ({x}, {y}, {z})"),
            mesh: format_args!("invocation ({x}, {y}, {z})"),
        };
        write!(f, "{}: {message}", who.of(*stage))?;
        if *invocations > 1 {
            write!(f, " ({invocations} invocations panicked)")?;
        }
        match later_failures {
            0 => Ok(()),
            1 => write!(f, " (a later dispatch or draw failed too)"),
            count => write!(f, " ({count} later dispatches or draws failed too)"),
        }?;
        if let Some(parameter) = self.parameter {
            write!(f, "\n  on the parameter `{parameter}`")?;
        }
        for CallSite { callee, file, line, column, .. } in &self.calls {
            write!(f, "\n  in `{callee}`, called at {file}:{line}:{column}")?;
        }
        self.labels.iter().rev().try_for_each(|label| write!(f, "\n  under the label {label:?}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoLoader { reason } => write!(f, "the Vulkan loader could not be opened ({reason}); {GET_A_DRIVER}"),
            Self::NoDevice { reason } => write!(f, "there is no Vulkan 1.2 device ({reason}); {GET_A_DRIVER}"),
            Self::UnknownDevice { wanted, found } => {
                write!(f, "no device matches `{wanted}`; give an index or part of a name from this list:")?;
                found.iter().enumerate().try_for_each(|(index, name)| write!(f, "\n  {index}: {name}"))
            }
            Self::Unsupported { subject, feature, device } => {
                write!(f, "{subject} needs {feature}, which {device} lacks; do without it, or choose another device")
            }
            Self::Limit { subject, limit, needed, allowed, remedy } => {
                write!(f, "{subject} is past the device's limit: it takes {needed}, and {limit} is {allowed}; {remedy}")
            }
            Self::OutOfMemory => f.write_str("out of memory; drop some buffers or images, or work in smaller pieces"),
            Self::WrongDevice { subject } => {
                write!(f, "{subject} belongs to another `Device`; make it on the device that uses it")
            }
            Self::InvalidArgument { reason } => f.write_str(reason),
            Self::InvalidValue { type_name, index } => write!(
                f,
                "element {index} is not a valid `{type_name}`: a `bool` or an enum's tag in it has no such value; \
                 write it before reading it, since `zeros` is valid only for an enum with a variant 0"
            ),
            Self::Grid(error) => error.fmt(f),
            Self::Panic(panic) => panic.fmt(f),
            Self::LoopCutShort { shader } => write!(
                f,
                "the driver cut a loop of shader {shader} short, so its results are wrong: this version of lavapipe \
                 ends loops after 65,535 iterations in all; use Mesa 26 or later, or a GPU"
            ),
            Self::Stopped { shader } => write!(
                f,
                "shader {shader} was stopped in a loop, so its results are incomplete: it ran long on data that a \
                 failed dispatch or draw had left; fix that failure, which is reported by itself"
            ),
            Self::ShadowedFunction { shader, function } => write!(
                f,
                "in shader {shader}, `{function}` is a plain function that hides a `#[shader]` one of the same name, \
                 so the CPU and the GPU would differ; mark it `#[shader]`, or rename it"
            ),
            Self::File { path, reason } => write!(f, "{}: {reason}", path.display()),
            Self::Window { reason } => {
                write!(f, "a window could not be opened ({reason}); run on a desktop, or render to an image instead")
            }
            Self::DeviceLost => f.write_str(
                "the device was lost, with its data; the usual cause is the system's watchdog, which resets a GPU \
                 whose work runs for more than about two seconds; make a new `Device`, and split long work into \
                 shorter dispatches, with a `flush` after each",
            ),
            Self::Vulkan(result) => {
                write!(f, "the Vulkan driver failed with {result:?}; the validation layers may say why")
            }
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl From<GridError> for Error {
    fn from(error: GridError) -> Self {
        Self::Grid(error)
    }
}

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => Self::OutOfMemory,
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost,
            other => Self::Vulkan(other),
        }
    }
}
