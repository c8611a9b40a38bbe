use shader_runtime::prelude::*;
use shader_runtime::{Kernel, KernelArg, testing};

use crate::support::*;

fn compile(source: &str) -> Vec<u8> {
    glslc("compute", &format!("#version 450\n{source}"), &[])
}

const AFFINE: &str = "
    layout(local_size_x = 4) in;
    layout(set = 2, binding = 5) buffer Out { uint y[]; };
    layout(set = 0, binding = 5) readonly buffer In { uint x[]; };
    layout(set = 1, binding = 0) uniform Bias { uvec2 bias; };
    layout(set = 0, binding = 0) buffer Unused { uint unused; };
    layout(push_constant) uniform Gain { uint gain; };
    void main() {
        uint i = gl_GlobalInvocationID.x;
        if (i < y.length()) y[i] = gain * x[i] + bias.y;
    }";

#[test]
fn a_foreign_module_runs_with_checked_arguments() -> Test {
    let path = folder("kernels").join("affine.spv");
    std::fs::write(&path, compile(AFFINE)).unwrap();
    let kernel = Kernel::load(&path, "main")?;
    assert_eq!(kernel.workgroup_size(), [4, 1, 1]);
    for gpu in testing::devices() {
        let (x, mut y) = (gpu.buffer(&[1u32, 2, 3, 4])?, gpu.zeros::<u32>(4)?);
        let (read, bias, gain) =
            (|| KernelArg::read(&x), || KernelArg::value(&[0u32, 100]), || KernelArg::value(&10u32));
        // SAFETY: glslc made the module, and `x` is as long as `y`.
        let run = |grid: u32, args: &[KernelArg<'_>]| unsafe { kernel.dispatch(&gpu, [4, grid], args) };
        run(1, &[read(), bias(), KernelArg::write(y.slice_mut(..3)), gain()])?;

        assert_fails(run(1, &[read()]), &["1 arguments", "push constants"]);
        assert_fails(run(1, &[read(), bias(), read(), gain()]), &["`Out`", "KernelArg::write"]);
        assert_fails(run(1, &[bias(), bias(), read(), gain()]), &["`In`", "storage buffer"]);
        assert_fails(run(1, &[read(), read(), read(), gain()]), &["`Bias`", "KernelArg::value"]);
        assert_fails(run(1, &[read(), gain(), read(), gain()]), &["4 bytes", "at least 8"]);
        assert_fails(run(1, &[read(), bias(), KernelArg::write(&mut y), KernelArg::value(&Mat4::ZERO)]), &["64 bytes"]);
        assert_fails(run(1, &[read(), bias(), KernelArg::write(y.slice_mut(..0)), gain()]), &["0 bytes"]);
        assert_fails(run(1, &[KernelArg::read(x.slice(1..)), bias(), read(), gain()]), &["byte 4", "multiple"]);
        assert_fails(run(u32::MAX, &[read(), bias(), read(), gain()]), &["maxComputeWorkGroupCount"]);
        assert_eq!(y.to_vec()?, [110, 120, 130, 0]);
    }
    Ok(())
}

#[test]
fn a_module_that_cannot_run_is_refused() -> Test {
    let module = compile(AFFINE);
    assert_fails(Kernel::load("missing.spv", "main"), &["missing.spv"]);
    assert_fails(Kernel::from_bytes(&module[..module.len() - 8], "main"), &["not a sound SPIR-V module"]);
    assert_fails(Kernel::from_bytes(&module, "affine"), &["`affine`", "[\"main\"]"]);
    let image = compile(
        "layout(binding = 0, r32f) uniform image2D picture; void main() { imageStore(picture, ivec2(0), vec4(0)); }",
    );
    assert_fails(Kernel::from_bytes(&image, "main"), &["`picture`", "StorageImage"]);

    let greedy = Kernel::from_bytes(&compile("shared vec4 all[1 << 20]; void main() { all[0] = vec4(0); }"), "main")?;
    // SAFETY: glslc made the module, and it touches no buffer.
    assert_fails(unsafe { greedy.dispatch(&testing::device(), 1, &[]) }, &["16777216", "maxComputeSharedMemorySize"]);
    Ok(())
}
