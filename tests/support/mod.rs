//! What the end-to-end tests share.
#![allow(dead_code, reason = "each test program uses a part")]

use std::io::Write;
use std::process::{Command, Stdio};

use shader_runtime::__private::Twin;
use shader_runtime::ash::vk;
use shader_runtime::{Device, Error, Kernel, KernelArg, RawDevice, testing};

/// A device under the validation layers, or the simulator if `SHADER_DEVICE` names that. The test fails when it is dropped, if they have said anything.
pub fn gpu() -> Device {
    testing::device()
}

/// Whether a dispatch or a draw went ahead. It may be refused only for a type of float that the device does lack.
#[track_caller]
pub fn ran<T>(gpu: &Device, result: Result<T, Error>) -> bool {
    ran_unless(result, &lacked(gpu)[..2])
}

/// Likewise, for a module that also takes the device's own integers: the portable one, or one with 64-bit atomics.
#[track_caller]
pub fn ran_with_own_integers<T>(gpu: &Device, result: Result<T, Error>) -> bool {
    ran_unless(result, &lacked(gpu))
}

#[track_caller]
fn ran_unless<T>(result: Result<T, Error>, lacked: &[Option<&str>]) -> bool {
    match result {
        Ok(_) => true,
        Err(Error::Unsupported { feature, .. }) if lacked.contains(&Some(feature.trim_matches('`'))) => false,
        Err(error) => panic!("{error}"),
    }
}

/// For each type of number, floats first, its feature if the driver says that it lacks that.
fn lacked(gpu: &Device) -> [Option<&'static str>; 6] {
    if testing::is_simulator(gpu) {
        return [None; 6];
    }
    let raw = gpu.raw();
    let (mut v11, mut v12) =
        (vk::PhysicalDeviceVulkan11Features::default(), vk::PhysicalDeviceVulkan12Features::default());
    let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut v11).push_next(&mut v12);
    // SAFETY: the device is the instance's, and has Vulkan 1.2.
    unsafe { raw.instance.get_physical_device_features2(raw.physical_device, &mut all) };
    let core = all.features;
    [
        (v12.shader_float16, "shaderFloat16"),
        (core.shader_float64, "shaderFloat64"),
        (v12.shader_int8, "shaderInt8"),
        (core.shader_int16, "shaderInt16"),
        (core.shader_int64, "shaderInt64"),
        (v11.storage_buffer16_bit_access, "storageBuffer16BitAccess"),
    ]
    .map(|(flag, name)| (flag == vk::FALSE).then_some(name))
}

/// Submits what `record` records, and waits for it.
pub fn run_commands<R>(raw: &RawDevice, record: impl FnOnce(vk::CommandBuffer) -> R) -> Result<R, vk::Result> {
    let device = &raw.device;
    // SAFETY: each object is made, used and destroyed in turn, and no other thread has the queue.
    unsafe {
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(raw.queue_family);
        let pool = device.create_command_pool(&pool, None)?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = device.allocate_command_buffers(&info)?;
        device.begin_command_buffer(commands[0], &Default::default())?;
        let recorded = record(commands[0]);
        device.end_command_buffer(commands[0])?;
        device.queue_submit(raw.queue, &[vk::SubmitInfo::default().command_buffers(&commands)], vk::Fence::null())?;
        device.queue_wait_idle(raw.queue)?;
        device.destroy_command_pool(pool, None);
        Ok(recorded)
    }
}

/// Pipes `input` through a program, which must succeed.
#[track_caller]
pub fn tool(program: &str, args: &[&str], input: &[u8]) -> Vec<u8> {
    let mut command = Command::new(program);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("{program} must be installed: {error}"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// A module as a file's bytes.
pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The module is valid for Vulkan 1.2, with no relaxed layout.
#[track_caller]
pub fn validate(words: &[u32]) {
    tool("spirv-val", &["--target-env", "vulkan1.2", "-"], &to_bytes(words));
}

/// So is each of a twin's modules.
#[track_caller]
pub fn validate_twin(twin: &Twin) {
    let variants = twin.variants.iter().map(|variant| (variant.words, variant.silent_words));
    for (words, silent_words) in variants.chain([(twin.words, twin.silent_words)]) {
        validate(words);
        silent_words.into_iter().for_each(validate);
    }
}

/// Runs spirv-val on all the modules of each entry point.
#[allow(unused_macros)]
macro_rules! validate {
    ($($shader:ty),+) => {$(
        crate::support::validate(<$shader>::SPIRV);
        crate::support::validate_twin(<$shader>::__TWIN);
    )+};
}

/// The module as spirv-dis shows it.
pub fn disassemble(words: &[u32]) -> String {
    String::from_utf8(tool("spirv-dis", &["-"], &to_bytes(words))).unwrap()
}

/// Edge values, and then a spread of ordinary ones.
pub fn inputs() -> Vec<u32> {
    let edges = [0, 1, 2, 3, 7, 31, 32, 33, 255, 256, 65_535, 1 << 31, (1 << 31) - 1, !6, !0];
    edges.into_iter().chain((1..200u32).map(|i| i.wrapping_mul(0x9E37_79B9) >> (i % 32))).collect()
}

/// Runs the portable module of [`same_as_cpu`]'s kernel, as an engine of the user's own would, if the device can.
pub fn run_portable(gpu: &Device, words: &[u32], input: &[u32]) -> Option<Vec<u32>> {
    if testing::is_simulator(gpu) {
        return None;
    }
    let kernel = Kernel::from_bytes(&to_bytes(words), "kernel").unwrap();
    let mut output = gpu.zeros(input.len()).unwrap();
    let given = gpu.buffer(input).unwrap();
    // SAFETY: the caller has validated the module, which checks its own indices.
    let result =
        unsafe { kernel.dispatch(gpu, input.len(), &[KernelArg::read(&given), KernelArg::write(&mut output)]) };
    ran_with_own_integers(gpu, result).then(|| output.to_vec().unwrap())
}

#[track_caller]
pub fn compare(module: &str, input: &[u32], got: &[u32], want: &[u32]) {
    for ((got, want), input) in got.iter().zip(want).zip(input) {
        assert_eq!(got, want, "from {module}, for the input {input}");
    }
}

/// Declares a test that runs a `fn(u32) -> u32` on the CPU, and on the GPU in both modules, and compares them.
#[allow(unused_macros)]
macro_rules! same_as_cpu {
    ($test:ident, $function:path) => {
        same_as_cpu!($test, $function, portable: true);
    };
    ($test:ident, $function:path, portable: $portable:literal) => {
        #[test]
        fn $test() {
            #[shader_runtime::shader(compute, workgroup_size(32))]
            fn kernel(
                #[builtin(global_invocation_id)] id: shader_runtime::glam::UVec3,
                input: &[u32],
                output: &mut [u32],
            ) {
                if let Some(&n) = input.get(id.x as usize) {
                    output[id.x as usize] = $function(n);
                }
            }
            crate::support::validate(kernel::SPIRV);
            crate::support::validate_twin(kernel::__TWIN);
            let input = crate::support::inputs();
            let mut want = vec![0; input.len()];
            kernel::run_on_cpu(input.len(), &input, &mut want);
            assert!(want.iter().any(|value| *value != want[0]), "the function computes nothing");

            let gpu = crate::support::gpu();
            let mut output = gpu.zeros(input.len()).unwrap();
            let result = kernel::dispatch(&gpu, input.len(), &gpu.buffer(&input).unwrap(), &mut output);
            if crate::support::ran(&gpu, result) {
                crate::support::compare("`dispatch`", &input, &output.to_vec().unwrap(), &want);
            }
            if $portable && let Some(got) = crate::support::run_portable(&gpu, kernel::SPIRV, &input) {
                crate::support::compare("`SPIRV`", &input, &got, &want);
            }
        }
    };
}
