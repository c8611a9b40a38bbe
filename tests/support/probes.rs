//! Finds out which members a type has, in the shader library or under rustc.
//!
//! Each probe asks a type for a constant of a trait, which is an error exactly if the type has a member of that name.

use std::collections::BTreeSet;

use shader_compiler::Compiler;

/// A module with `imports` on its first line, and the probe at index `i` on line `i + 2`.
pub fn module(imports: &str, probes: &[(&str, String)]) -> String {
    let names: BTreeSet<_> = probes.iter().map(|(_, name)| name).collect();
    let constants: String = names.iter().map(|name| format!("const {name}: Own = Own; ")).collect();
    let probe = |(index, (ty, name)): (usize, &(_, _))| format!("fn probe_{index}() -> Own {{ <{ty}>::{name} }}\n");
    format!(
        "mod probes {{ {imports} struct Own; trait Probe {{ {constants} }} impl<T: ?Sized> Probe for T {{}}\n{}}}",
        probes.iter().enumerate().map(probe).collect::<String>(),
    )
}

/// The probes for those of `names` that the library gives the type.
pub fn in_the_library<'t>(imports: &str, ty: &'t str, names: &BTreeSet<String>) -> Vec<(&'t str, String)> {
    let probes: Vec<_> = names.iter().map(|name| (ty, name.clone())).collect();
    let compiled = Compiler::compile_text(&format!("#[shader] {}", module(imports, &probes)), &[]).unwrap().remove(0);
    let index = |it: &shader_compiler::Diagnostic| it.at.and_then(|at| at.line.checked_sub(2)).expect(&it.message);
    let hidden = compiled.diagnostics.iter().filter(|it| !it.message.starts_with("several traits"));
    let found: Vec<_> = hidden.map(|it| probes[index(it) as usize].clone()).collect();
    assert!(!found.is_empty(), "{ty} has no members");
    found
}

/// The lines of `file` that have an error, given what rustc said with `--error-format=short`.
pub fn refused_lines(file: &str, said: &str) -> BTreeSet<usize> {
    let line = |message: &str| message.split_once(file)?.1.split(':').nth(1)?.parse().ok();
    let refused: BTreeSet<usize> = said.lines().filter_map(line).collect();
    assert!(!refused.contains(&1), "{said}");
    refused
}
