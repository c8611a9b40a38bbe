//! Makes twins from GLSL, and checks errors.

use std::fmt::{Debug, Write as _};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write as _;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use shader_runtime::__private::*;
use shader_runtime::{Components, Device, Error, Grid, Layout, NumberKind, Stage};

pub type Test = Result<(), Error>;

/// Pipes `input` through a tool, which must succeed.
pub fn tool(program: &str, args: &[&str], input: &[u8]) -> Vec<u8> {
    let command = Command::new(program).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = command.unwrap_or_else(|error| panic!("{program} must be installed: {error}"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{program} failed on:\n{}", String::from_utf8_lossy(input));
    output.stdout
}

pub fn glslc(stage: &str, source: &str, options: &[&str]) -> Vec<u8> {
    let stage = format!("-fshader-stage={stage}");
    tool("glslc", &[&[&stage, "--target-env=vulkan1.1", "-", "-o", "-"], options].concat(), source.as_bytes())
}

/// Runs an ignored test in a process of its own.
pub fn run_alone(test: &str, options: &[&str], environment: &[(&str, &str)]) -> (String, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--ignored", "--exact", test]).args(options).envs(environment.iter().copied());
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(status.success() && stdout.contains("1 passed"), "{stdout}\n{stderr}");
    (stdout, stderr)
}

/// An empty folder of the test's own.
pub fn folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

#[track_caller]
pub fn assert_fails(result: Result<impl Debug, Error>, parts: &[&str]) {
    let message = result.expect_err("this should fail").to_string();
    for part in parts {
        assert!(message.contains(part), "{message:?} lacks {part:?}");
    }
}

pub fn run(gpu: &Device, twin: &'static Twin, grid: impl Grid, args: &[Arg<'_>]) -> Test {
    // SAFETY: these tests' shaders stay inside their slices, and are given the arguments that they declare.
    unsafe { dispatch(gpu, twin, grid, args) }
}

pub fn call<'a>(twin: &'static Twin, args: &[Arg<'a>]) -> shader_runtime::ComputeCall<'a> {
    // SAFETY: as in `run`, and the arguments are borrowed for as long as the call.
    unsafe { compute_call(twin, args) }
}

const MESSAGES: &[Message] = &[
    message(MessageKind::Panic, "bad value {0}"),
    message(MessageKind::Print, "said {0}\n"),
    message(MessageKind::PrintError, "warned {0}\n"),
];

const fn message(kind: MessageKind, format: &'static str) -> Message {
    Message { kind, file: "src/main.rs", line: 12, column: 9, format, slots: &[0], arguments: &[Shape::Unsigned(32)] }
}

/// `fail(message, value)` panics, and `say(message, value)` prints.
const REPORTING: &str = "
    void fail(uint message, uint value) {
        if (atomicAdd(report[slot], 1) != 0) return;
        uvec3 who = WHO;
        report[slot + 1] = message;
        report[slot + 2] = who.x; report[slot + 3] = who.y; report[slot + 4] = who.z;
        report[slot + 5] = value;
    }
    void say(uint message, uint value) {
        uint room = report[log_at + 1];
        uint at = report[log_at] > room ? room : atomicAdd(report[log_at], 3);
        if (at + 3 > room) { atomicAdd(report[log_at + 2], 1); return; }
        at += log_at + 3;
        report[at] = slot; report[at + 1] = message; report[at + 2] = value;
    }";

/// Describes a twin and declares its parameters in GLSL. A slice `x` is read as `x(i)`, up to `x_len`. A compute
/// shader has `id` and `groups`, which allow for a split grid.
pub struct Shader {
    twin: Twin,
    params: Vec<Param>,
    members: String,
    declarations: String,
    next_binding: u32,
    /// The block's first byte among the push constants.
    start: u32,
    assembly: fn(String) -> String,
}

impl Shader {
    fn new(name: &'static str, stage: Stage, targets: &'static [Components]) -> Self {
        let start = stage::push_constants(stage).start;
        let twin = Twin {
            layout: Layout::__new(name, stage, None, &[], &[], &[], &[], targets),
            id: 0,
            words: &[],
            silent_words: None,
            variants: &[],
            workgroup_size: [1; 3],
            grid_fit: GridFit::RoundedUp,
            workgroup_bytes: 0,
            link: Link::NONE,
            nesting: 1,
            params: &[],
            block: Block {
                size: 0,
                place: BlockPlace::Push { offset: start },
                base_workgroup: None,
                total_workgroups: None,
            },
            report: None,
            tables: None,
            proof: None,
            early_tests: EarlyTests::Never,
            simulation: None,
            recipe: None,
        };
        let (members, declarations) = Default::default();
        Self { twin, params: Vec::new(), members, declarations, next_binding: start, start, assembly: |text| text }
    }

    pub fn compute(name: &'static str, size: [u32; 3]) -> Self {
        let mut shader = Self::new(name, Stage::Compute, &[]);
        shader.twin.workgroup_size = size;
        shader.twin.block.base_workgroup = Some(shader.member("uvec3 base", 16));
        shader.twin.block.total_workgroups = Some(shader.member("uvec3 total", 16));
        let [x, y, z] = size;
        shader.declare(&format!(
            "layout(local_size_x = {x}, local_size_y = {y}, local_size_z = {z}) in;
            #define id (gl_GlobalInvocationID + base * gl_WorkGroupSize)
            #define groups (total.x == 0 ? gl_NumWorkGroups : total)
            #define WHO id"
        ))
    }

    pub fn vertex(name: &'static str) -> Self {
        Self::new(name, Stage::Vertex, &[]).declare("#define WHO uvec3(gl_VertexIndex, gl_InstanceIndex, 0)")
    }

    /// Its outputs, of the given GLSL types, are `out0`, `out1` and so on.
    pub fn fragment(name: &'static str, outputs: &[&str]) -> Self {
        let components = |ty: &&str| {
            let kind = if ty.starts_with('u') { NumberKind::Unsigned } else { NumberKind::Float };
            Components::__new(kind, 32, ty[ty.len() - 1..].parse().unwrap_or(1))
        };
        let shader = Self::new(name, Stage::Fragment, outputs.iter().map(components).collect::<Vec<_>>().leak());
        let declare =
            |shader: Self, (index, ty)| shader.declare(&format!("layout(location = {index}) out {ty} out{index};"));
        outputs.iter().enumerate().fold(shader.declare("#define WHO uvec3(gl_FragCoord.xy, 0)"), declare)
    }

    pub fn declare(mut self, glsl: &str) -> Self {
        writeln!(self.declarations, "{glsl}").unwrap();
        self
    }

    fn member(&mut self, declaration: &str, size: u32) -> u32 {
        let offset = self.twin.block.size.next_multiple_of(size.min(16));
        self.twin.block.size = offset + size;
        writeln!(self.members, "layout(offset = {}) {declaration};", self.start + offset).unwrap();
        offset
    }

    fn binding(&mut self) -> u32 {
        self.next_binding += 1;
        self.next_binding - 1
    }

    fn param(mut self, name: &'static str, kind: ParamKind, binding: u32, offset: u32) -> Self {
        self.params.push(Param { name, kind, portion: Portion::Whole, size: None, binding, count: 1, offset });
        self
    }

    pub fn value(mut self, declaration: &'static str, size: u32) -> Self {
        let offset = self.member(declaration, size);
        self.param(declaration, ParamKind::Value, 0, offset)
    }

    pub fn spec(self, ty: &str, name: &'static str) -> Self {
        let id = self.params.len() as u32;
        self.declare(&format!("layout(constant_id = {id}) const {ty} {name} = {ty}(0);")).param(
            name,
            ParamKind::Spec,
            id,
            0,
        )
    }

    pub fn slice(mut self, ty: &str, name: &'static str, usage: SliceUsage) -> Self {
        let (binding, offset) = (self.binding(), self.member(&format!("uint {name}_first"), 4));
        self.member(&format!("uint {name}_len"), 4);
        let access = if usage == SliceUsage::Write { "" } else { "readonly" };
        self.declare(&format!(
            "layout(binding = {binding}) {access} buffer {name}_block {{ {ty} {name}_all[]; }};
            #define {name}(i) {name}_all[{name}_first + (i)]"
        ))
        .param(name, ParamKind::Slice(usage), binding, offset)
    }

    /// `declaration` follows `layout(binding = N`.
    pub fn resource(mut self, name: &'static str, declaration: &str, kind: ParamKind) -> Self {
        let binding = self.binding();
        self.declare(&format!("layout(binding = {binding}{declaration};")).param(name, kind, binding, 0)
    }

    /// Makes the last parameter an array.
    pub fn count(mut self, count: u32) -> Self {
        self.params.last_mut().unwrap().count = count;
        self
    }

    pub fn texture(self, ty: &str, name: &'static str) -> Self {
        self.resource(name, &format!(") uniform {ty} {name}"), ParamKind::Texture)
    }

    pub fn sampler(self, ty: &str) -> Self {
        self.resource("how", &format!(") uniform {ty} how"), ParamKind::Sampler)
    }

    pub fn storage_image(self, name: &'static str) -> Self {
        self.resource(name, &format!(", rgba8) uniform image2D {name}"), ParamKind::StorageImage { writable: true })
    }

    pub fn reporting(mut self, prints: bool) -> Self {
        let (binding, slot, log) = (self.binding(), self.member("uint slot", 4), self.member("uint log_at", 4));
        let (slot_words, log) = (PANIC_HEADER_WORDS + 1, prints.then_some(log));
        let panics = &[Origin { message: 0, parameter: None, caller: Caller::Host }];
        self.twin.report = Some(Report {
            binding,
            slot,
            slot_words,
            log,
            loops: false,
            messages: MESSAGES,
            panics,
            calls: &[],
            strings: &[],
        });
        self.declare(&format!(
            "#ifdef SILENT
            void fail(uint message, uint value) {{}}
            void say(uint message, uint value) {{}}
            #else
            layout(binding = {binding}) coherent buffer report_block {{ uint report[]; }};{REPORTING}
            #endif"
        ))
    }

    pub fn change(mut self, change: impl FnOnce(&mut Twin)) -> Self {
        change(&mut self.twin);
        self
    }

    pub fn assembly(self, assembly: fn(String) -> String) -> Self {
        Self { assembly, ..self }
    }

    /// A compute shader's block goes in a uniform buffer if it is past 128 bytes.
    pub fn main(mut self, body: &str) -> &'static Twin {
        let mut place = "push_constant".to_owned();
        if self.twin.block.size > 128 {
            let binding = self.binding();
            (self.twin.block.place, place) = (BlockPlace::Uniform { binding }, format!("binding = {binding}"));
            self.twin.block.size = self.twin.block.size.next_multiple_of(16);
        }
        let Self { mut twin, params, members, declarations, assembly, .. } = self;
        let block =
            if members.is_empty() { members } else { format!("layout({place}) uniform block {{\n{members}}};") };
        let extension = "#extension GL_EXT_samplerless_texture_functions : enable";
        let source = format!("#version 450\n{extension}\n{block}\n{declarations}\nvoid main() {{\n{body}\n}}\n");
        let stage = stage::name(twin.layout.stage);
        let words = |options: &[&str]| -> &'static [u32] {
            let text = String::from_utf8(glslc(stage, &source, options)).unwrap();
            let text = assembly(text.replace("\"main\"", &format!("{:?}", twin.layout.entry_point)));
            let bytes = tool("spirv-as", &["--target-env", "spv1.3", "-", "-o", "-"], text.as_bytes());
            bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect::<Vec<_>>().leak()
        };
        let silent = twin.report.is_some() && twin.layout.stage != Stage::Compute;
        (twin.words, twin.silent_words) = (words(&["-S"]), silent.then(|| words(&["-S", "-DSILENT"])));
        let mut hasher = DefaultHasher::new();
        format!("{twin:?}").hash(&mut hasher);
        Box::leak(Box::new(Twin { id: hasher.finish().into(), params: params.leak(), ..twin }))
    }
}

/// Declares twins that are compiled once, when a test first uses them.
macro_rules! twins {
    ($($visibility:vis $name:ident = $twin:expr;)*) => {$(
        $visibility static $name: std::sync::LazyLock<&shader_runtime::__private::Twin> = std::sync::LazyLock::new(|| $twin);
    )*};
}
pub(crate) use twins;

twins! {
    pub SAXPY = Shader::compute("saxpy", [64, 1, 1])
        .value("uint a", 4)
        .slice("uint", "x", SliceUsage::Read)
        .slice("uint", "y", SliceUsage::Write)
        .main("if (id.x < min(x_len, y_len)) y(id.x) += a * x(id.x);");
    pub DOUBLE = Shader::compute("double", [7, 1, 1])
        .slice("uint", "data", SliceUsage::Write)
        .reporting(false)
        .main("if (id.x < data_len) data(id.x) *= 2; else fail(0, data_len);");
}

pub fn saxpy<'a>(
    gpu: &Device,
    a: u32,
    x: impl Into<shader_runtime::BufferSlice<'a, u32>>,
    y: &'a mut shader_runtime::Buffer<u32>,
) -> Test {
    run(gpu, *SAXPY, y.len(), &[Arg::value(&a), Arg::slice(x.into()), Arg::slice_mut(y)])
}
