//! Has rustc confirm that a type of std or glam lacks an inherent member, as the macro's expansion does in a build.

use std::io::Write;
use std::process::Stdio;

use crate::infer::NoMember;
use crate::map::Map;

/// Whether the type has that member after all. `None` if only a build can tell, as for one of the crate's own types.
pub fn is_present(map: &mut Map, NoMember { ty, def, name, .. }: &NoMember) -> Option<bool> {
    if def.is_some() {
        return None;
    }
    // A path prefers an inherent item to a trait's, so this compiles only if the type has no such item.
    let source = format!(
        "#![no_implicit_prelude]
        use {runtime} as rt;
        struct Absent;
        trait Fallback {{ const r#{name}: Absent = Absent; }}
        impl<T: ?::core::marker::Sized> Fallback for T {{}}
        fn probe() -> Absent {{ <{ty}>::r#{name} }}",
        runtime = map.runtime_path()
    );
    let mut command = map.rustc.command();
    command.args(map.rustc.library_options().flat_map(|(name, value)| [name, value]));
    command.args([
        "-",
        "--edition=2024",
        "--crate-type=lib",
        "--emit=metadata=-",
        "--error-format=short",
        "-Awarnings",
    ]);
    let mut rustc = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().ok()?;
    let written = rustc.stdin.take().expect("its input is piped").write_all(source.as_bytes());
    let output = rustc.wait_with_output().ok().filter(|_| written.is_ok())?;
    let has_other_type = String::from_utf8_lossy(&output.stderr).contains("error[E0308]");
    (output.status.success() || has_other_type).then_some(has_other_type)
}
