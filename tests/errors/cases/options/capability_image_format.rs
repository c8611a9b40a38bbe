use shader_runtime::prelude::*;

#[shader(compute, workgroup_size(64), capabilities(ImageQuery))]
fn kernel(image: &mut StorageImage2d<R8Unorm>) {
    image.store(UVec2::ZERO, Vec4::ONE);
}

fn main() {}
