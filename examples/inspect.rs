//! Prints the interface and the assembly of any SPIR-V module: `cargo run --example inspect FILE.spv`.
//!
//! The interface is written as comments, so the whole output is input for spirv-as.

use std::error::Error;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use shader_spirv::Spirv;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let path = match &arguments[..] {
        [path] if path != "-h" && path != "--help" => Path::new(path),
        _ => {
            eprintln!("usage: inspect FILE.spv");
            return ExitCode::from(2);
        }
    };
    match inspect(path) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("inspect: {}: {error}", path.display());
            ExitCode::FAILURE
        }
    }
}

fn inspect(path: &Path) -> Result<(), Box<dyn Error>> {
    let spirv = Spirv::from_bytes(&std::fs::read(path)?)?;
    match print(&spirv, &mut io::BufWriter::new(io::stdout().lock())) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => Ok(outcome?),
    }
}

fn print(spirv: &Spirv, out: &mut impl Write) -> io::Result<()> {
    for entry_point in spirv.iter_entry_point() {
        writeln!(out, "; {:?} entry point {:?}", entry_point.model, entry_point.name)?;
        // The assembly is most useful just when the interface is broken, so this is not the end.
        let interface = spirv.reflect(entry_point).map_or_else(|error| format!("error {error}"), |it| it.to_string());
        interface.lines().try_for_each(|line| writeln!(out, ";   {line}"))?;
    }
    for constant in spirv.specialization_constants() {
        let name = constant.name.as_deref().unwrap_or("_").escape_debug();
        writeln!(out, "; specialization constant {} {name} = {}", constant.spec_id, constant.default)?;
    }
    write!(out, "\n{}", spirv.emit_text())?;
    out.flush()
}
