//! Valid modules from other tools, made from the sources in `shaders/`.

use std::path::Path;
use std::sync::LazyLock;

use crate::tools;

pub struct Sample {
    pub name: &'static str,
    /// The name that spirv-tools has for the module's target.
    pub environment: &'static str,
    pub words: Vec<u32>,
}

const SOURCES: [(&str, &str); 16] = [
    ("skin.vert", "vulkan1.0"),
    ("patch.tesc", "vulkan1.0"),
    ("patch.tese", "vulkan1.1"),
    ("fur.geom", "vulkan1.1"),
    ("shade.frag", "vulkan1.2"),
    ("walk.comp", "vulkan1.2"),
    ("cull.task", "vulkan1.3"),
    ("grass.mesh", "vulkan1.2"),
    ("camera.rgen", "vulkan1.2"),
    ("sphere.rint", "vulkan1.2"),
    ("leaf.rahit", "vulkan1.2"),
    ("metal.rchit", "vulkan1.2"),
    ("sky.rmiss", "vulkan1.2"),
    ("noise.rcall", "vulkan1.2"),
    ("dxc.spvasm", "vulkan1.1"),
    ("slang.spvasm", "vulkan1.3"),
];

pub static ALL: LazyLock<[Sample; 16]> = LazyLock::new(|| {
    SOURCES.map(|(name, environment)| Sample { name, environment, words: build(name, environment, &[]) })
});

pub fn words(name: &str) -> &'static [u32] {
    &ALL.iter().find(|sample| sample.name == name).expect("no such sample").words
}

/// Compiles or assembles one source, and validates the result. `options` are for glslc.
pub fn build(name: &str, environment: &str, options: &[&str]) -> Vec<u32> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/spirv/shaders").join(name);
    let words = if name.ends_with(".spvasm") {
        tools::assemble(&std::fs::read_to_string(path).unwrap(), environment)
    } else {
        let target = format!("--target-env={environment}");
        tools::words(&tools::run("glslc", &[options, &[&target, path.to_str().unwrap(), "-o", "-"]].concat(), &[]))
    };
    tools::validate(&words, environment);
    words
}
