//! Dependencies as Cargo really builds them. One workspace goes through each way to build, since a build is slow.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::rustc::output;

const MANIFEST: &str = r#"
    [package]
    name = "app"
    edition = "2024"
    [dependencies]
    shader-runtime = { path = 'PROJECT/shader-runtime', default-features = false }
    near = { package = "near-by", path = "../près d'ici", features = ["triple"] }
"#;

/// It prints the constant that the shader stores, as the CPU has it and as the module does.
const MAIN: &str = r#"
    #[shader_runtime::shader(compute, workgroup_size(1))]
    fn kernel(data: &mut [u32]) { data[0] = near::number(); }
    fn main() { print!("{} {}", near::number(), kernel::SPIRV.contains(&near::number())); }
"#;

const WITHOUT_SIMULATOR: &str = r#"
    use shader_runtime::prelude::*;
    #[shader(compute, workgroup_size(64))]
    fn barrier(out: &mut [u32]) { storage_barrier(); out[0] = 1; }
    #[shader(compute, workgroup_size(64))]
    fn subgroup(out: &mut [u32]) { out[0] = subgroup_add(1); }
    #[shader(compute, workgroup_size(64))]
    fn memory(#[workgroup] tile: &mut [u32; 64], out: &mut [u32]) { out[0] = tile[0]; }
    fn main() { barrier::run_on_cpu(64, &mut [0]); subgroup::run_on_cpu(64, &mut [0]); memory::run_on_cpu(64, &mut [0]); }
"#;

const NEAR_MANIFEST: &str = r#"
    [package]
    name = "near-by"
    edition = "2021"
    [features]
    triple = ["far/large"]
    [dependencies]
    far = { git = "file://REPOSITORY" }
"#;

const NEAR: &str = r#"
    include!(concat!(env!("OUT_DIR"), "/written.rs"));
    pub fn number() -> u32 { far::base() * if cfg!(all(feature = "triple", probed)) { 3 } else { 1 } + WRITTEN + 0 }
"#;

const BUILD_SCRIPT: &str = r#"fn main() {
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/written.rs", "const WRITTEN: u32 = 50;").unwrap();
    println!("cargo::rustc-cfg=probed");
}"#;

const FAR: &str = r#"pub fn base() -> u32 { if cfg!(feature = "large") { 1_000_000 } else { 1 } }"#;

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Returns its address.
fn repository(folder: &Path) -> String {
    write(&folder.join("Cargo.toml"), "[package]\nname = 'far'\n[features]\nlarge = []");
    write(&folder.join("src/lib.rs"), FAR);
    for command in ["init", "add .", "-c user.name=test -c user.email=test@example.org commit --allow-empty -m far"] {
        output(Command::new("git").current_dir(folder).args(command.split(' '))).unwrap();
    }
    folder.display().to_string()
}

#[test]
fn with_cargo_a_shader_follows_its_dependencies() {
    let (root, project) = (Path::new(env!("CARGO_TARGET_TMPDIR")).join("with-cargo"), env!("CARGO_MANIFEST_DIR"));
    let (near, target, moved) = (root.join("près d'ici"), root.join("target"), root.join("moved target"));
    write(&root.join("Cargo.toml"), "[workspace]\nmembers = ['app']\nexclude = ['far']\nresolver = '3'");
    write(&root.join("app/Cargo.toml"), &MANIFEST.replace("PROJECT", project));
    write(&root.join("app/src/main.rs"), MAIN);
    write(&near.join("Cargo.toml"), &NEAR_MANIFEST.replace("REPOSITORY", &repository(&root.join("far"))));
    write(&near.join("build.rs"), BUILD_SCRIPT);
    fs::copy(Path::new(project).join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    _ = fs::remove_dir_all(&moved);

    // Each step edits the dependency, so that each must build the shader anew.
    let run = |added: u32, target: &Path, configure: &dyn Fn(&mut Command) -> &mut Command| {
        write(&near.join("src/lib.rs"), &NEAR.replace("+ 0", &format!("+ {added}")));
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .current_dir(&root)
            .args(["run", "--quiet", "--target-dir"])
            .arg(target)
            .env("CARGO_PROFILE_DEV_DEBUG", "0");
        assert_eq!(output(configure(&mut cargo)), Ok(format!("{} true", 3_000_050 + added)));
    };
    run(1, &target, &|cargo| cargo);
    run(2, &target, &|cargo| cargo.args(["--target", "host-tuple"]));
    // A wrapper such as sccache starts rustc with the same arguments.
    run(3, &target, &|cargo| cargo.env("RUSTC_WRAPPER", "env"));
    fs::rename(&target, &moved).unwrap();
    run(4, &moved, &|cargo| cargo);
    fs::rename(&moved, &target).unwrap();

    // The other tests have the feature `simulator`, and this workspace doesn't.
    write(&root.join("app/src/main.rs"), WITHOUT_SIMULATOR);
    let cargo_run = |features: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(&root).args(["run", "--quiet", "--features", features, "--target-dir"]).arg(&target);
        output(cargo.env("CARGO_PROFILE_DEV_DEBUG", "0").env("SHADER_DEVICE", "simulator")).unwrap_err()
    };
    let complaint = cargo_run("");
    for part in ["error[E0277]: this shader can't run on the CPU", "note: turn on the feature `simulator`"] {
        assert_eq!(complaint.matches(part).count(), 3, "{complaint}");
    }
    write(&root.join("app/src/main.rs"), "fn main() { shader_runtime::Device::new().unwrap(); }");
    let complaint = cargo_run("shader-runtime/vulkan");
    assert!(complaint.contains("turn on the feature `simulator` of `shader-runtime`"), "{complaint}");
}
