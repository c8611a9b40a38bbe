//! Khronos's command-line tools, as the reference.

use std::io::Write;
use std::process::{Command, Stdio};

/// Pipes `input` through `program`. `Err` holds its complaint.
pub fn try_run(program: &str, args: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let mut command = Command::new(program);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("{program} must be installed: {error}"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}

#[track_caller]
pub fn run(program: &str, args: &[&str], input: &[u8]) -> Vec<u8> {
    match try_run(program, args, input) {
        Ok(output) => output,
        Err(complaint) => panic!("{program}: {complaint}"),
    }
}

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The module passes spirv-val for `environment`, such as `vulkan1.2` or `spv1.6`.
#[track_caller]
pub fn validate(words: &[u32], environment: &str) {
    run("spirv-val", &["--target-env", environment, "-"], &bytes(words));
}

pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

#[track_caller]
pub fn assemble(text: &str, environment: &str) -> Vec<u32> {
    words(&run("spirv-as", &["--target-env", environment, "-", "-o", "-"], text.as_bytes()))
}

#[track_caller]
pub fn disassemble(words: &[u32]) -> String {
    String::from_utf8_lossy(&run("spirv-dis", &["-"], &bytes(words))).into_owned()
}

/// Compiles GLSL. `options` include the stage.
#[track_caller]
pub fn glslc(source: impl AsRef<[u8]>, options: &[&str]) -> Vec<u32> {
    words(&run("glslc", &[options, &["-", "-o", "-"]].concat(), source.as_ref()))
}

/// Assembles a library for SPIR-V 1.4 from its decorations and declarations, with the usual scalar types declared.
#[track_caller]
pub fn library(decorations: &str, declarations: &str) -> Vec<u32> {
    let capabilities = ["Shader", "Linkage", "Int8", "Int16", "Int64", "Float16", "Float64"];
    let capabilities = capabilities.map(|name| format!("OpCapability {name}\n")).concat();
    let types = "%bool = OpTypeBool  %int = OpTypeInt 32 1  %uint = OpTypeInt 32 0  %float = OpTypeFloat 32";
    assemble(
        &format!("{capabilities}OpMemoryModel Logical GLSL450\n{decorations}\n{types}\n{declarations}\n"),
        "spv1.4",
    )
}

/// The offset of each instruction.
pub fn offsets(words: &[u32]) -> Vec<usize> {
    let next = |&at: &usize| Some(at + (words[at] >> 16) as usize).filter(|&next| next < words.len());
    std::iter::successors(Some(5), next).collect()
}

/// The offset of the first instruction with `opcode`.
#[track_caller]
pub fn offset_of(words: &[u32], opcode: shader_spirv::Op) -> usize {
    offsets(words).into_iter().find(|&at| words[at] & 0xFFFF == opcode as u32).expect("the module has no such opcode")
}
