//! Random modules, imports, traits and macros, in which every name means what it does to rustc.
//!
//! Each item takes one line and is written blindly, and then the lines that rustc refuses are dropped. What is left
//! returns a number of its own from each function, so the GPU's answers show which were chosen. `SHADER_RANDOM_SEED`
//! and `SHADER_RANDOM_COUNT` choose the programs. For a rare seed, such as 0, rustc itself takes minutes and many
//! gigabytes to list its errors.

use std::fmt::Write;

use crate::dice::Dice;
use crate::rustc::Rustc;

const PROBES_IN_A_MODULE: usize = 14;
const MODULES: [&str; 6] = ["", "::a", "::a::b", "::a::c", "::b", "::b::a"];

struct Program {
    seed: u64,
    dice: Dice,
    lines: Vec<String>,
}

impl Program {
    fn new(seed: u64) -> Self {
        let mut program = Self { seed, dice: Dice::new(seed), lines: Vec::new() };
        program.lines.push(format!("pub mod p{seed} {{ pub trait Probe<const N: usize> {{ fn value() -> u32; }}"));
        program.module("");
        program.lines.push("}".into());
        program
    }

    fn module(&mut self, path: &str) {
        let is_child = |other: &&&str| other.rsplit_once("::").is_some_and(|(parent, _)| parent == path);
        for child in MODULES.iter().filter(is_child) {
            self.items(5);
            let (attribute, visibility) = (self.dice.pick(&["", "#[macro_use]"]), self.visibility());
            self.lines.push(format!("{attribute} {visibility} mod {} {{", &child[child.len() - 1..]));
            self.module(child);
            self.lines.push("}".into());
        }
        self.items(12);
        for _ in 0..PROBES_IN_A_MODULE {
            let local = if self.dice.percent(30) { self.item("") } else { String::new() };
            let header = format!("impl crate::p{}::Probe<{}> for ()", self.seed, self.lines.len());
            self.lines.push(format!("{header} {{ fn value() -> u32 {{ {local} {} }} }}", self.expression()));
        }
    }

    fn items(&mut self, count: usize) {
        for _ in 0..count {
            self.lines.push(self.item(self.visibility()));
        }
    }

    fn visibility(&self) -> &'static str {
        self.dice.pick(&["pub", "pub", "pub", "pub(crate)", "pub(super)", ""])
    }

    fn module_path(&self) -> String {
        match self.dice.percent(50) {
            true => format!("crate::p{}{}", self.seed, self.dice.pick(&MODULES)),
            false => self.dice.word("super self a b c super::a super::b self::a").into(),
        }
    }

    fn path(&self, names: &str) -> String {
        let name = self.dice.word(names);
        if self.dice.percent(60) { name.into() } else { format!("{}::{name}", self.module_path()) }
    }

    fn item(&self, visibility: &str) -> String {
        let (dice, number) = (&self.dice, self.dice.below(1 << 30));
        let method = format!("fn m({}) -> u32 {{ {number} }}", dice.pick(&["&self", "&mut self", "self"]));
        match dice.below(16) {
            0 | 1 => format!("{visibility} fn {}() -> u32 {{ {number} }}", dice.word("f g")),
            2..=4 => format!("{visibility} use {}::*;", self.module_path()),
            5 => format!("{visibility} use {}::{};", self.module_path(), dice.word("f g S R T U a")),
            6 => format!(
                "{visibility} use {}::{};",
                self.module_path(),
                dice.pick(&["f as g", "T as _", "U as T", "S as R", "a as c"])
            ),
            7 | 8 => {
                format!("{} {visibility} struct {};", dice.pick(&["", "#[derive(Clone, Copy)]"]), dice.word("S R"))
            }
            9 => format!("impl {} {{ {visibility} {method} }}", self.path("S R")),
            10 => format!("{visibility} trait {}: Sized {{ {method} }}", dice.word("T U")),
            11 | 12 => format!("impl {} for {}{} {{}}", self.path("T U"), dice.pick(&["", "", "&"]), self.path("S R")),
            13 => format!("impl<X{}> {} for X {{}}", dice.pick(&["", ": Copy", ": Clone"]), self.path("T U")),
            14 => format!("macro_rules! x {{ () => {{ {number} ^ {} }}; }}", dice.word("1 f() $crate::one()")),
            _ => format!("macro_rules! y {{ () => {{ {visibility} fn g() -> u32 {{ {number} }} }}; }} y!();"),
        }
    }

    fn expression(&self) -> String {
        match self.dice.below(8) {
            0..=2 => format!("{}()", self.path("f g")),
            3..=5 => format!("({}{}).m()", self.dice.pick(&["", "", "&", "&&", "&mut "]), self.path("S R")),
            6 => format!("{0}::m({1}{0})", self.path("S R"), self.dice.pick(&["", "&"])),
            _ => "x!()".into(),
        }
    }
}

/// The lines, with those that rustc refuses left blank.
fn accepted(rustc: &Rustc, mut lines: Vec<String>) -> Vec<String> {
    let options =
        ["--crate-type=lib", "--error-format=short", "-Awarnings", "-Fambiguous_glob_imports", "--emit=metadata"];
    while let Err(errors) = rustc.build("lib.rs", &lines.join("\n"), &options) {
        let number = |error: &str| error.strip_prefix("lib.rs:")?.split(':').next()?.parse::<usize>().ok();
        let refused: Vec<_> = errors.lines().filter_map(number).filter(|line| !lines[line - 1].is_empty()).collect();
        assert!(!refused.is_empty(), "{errors}");
        refused.into_iter().for_each(|line| lines[line - 1].clear());
    }
    lines
}

/// Runs a program, and returns how many answers were compared.
fn compare(rustc: &Rustc, seed: u64) -> usize {
    let programs = Program::new(seed).lines;
    let lines = accepted(rustc, ["fn one() -> u32 { 1 }".into()].into_iter().chain(programs).collect());
    let probes: Vec<_> =
        lines.iter().filter_map(|line| line.strip_prefix("impl crate::")?.split_once(" for () {")).collect();
    let mut source =
        lines.join("\n") + "\n#[shader_runtime::shader(compute, workgroup_size(1))] fn kernel(out: &mut [u32]) {";
    for (index, (probe, _)) in probes.iter().enumerate() {
        writeln!(source, "out[{index}] = <() as {probe}>::value();").unwrap();
    }
    let count = probes.len();
    source += &format!(
        "}} fn main() {{
            let (gpu, mut want) = (shader_runtime::testing::device(), vec![0; {count}]);
            let mut got = gpu.zeros({count}).unwrap();
            kernel::run_on_cpu(1, &mut want);
            kernel::dispatch(&gpu, 1, &mut got).unwrap();
            let got = got.to_vec().unwrap();
            (0..{count}).filter(|at| got[*at] != want[*at]).for_each(|at| println!(\"{{at}}\"));
        }}"
    );
    let wrong = match rustc.run(&source, &["-Awarnings"]) {
        Ok(wrong) => wrong,
        // rustc's own choice then depends on the order in which it resolves imports.
        Err(error) if error.contains("globs import several items") => return 0,
        Err(error) => panic!("{error}\n{source}"),
    };
    let wrong: Vec<_> = wrong.lines().map(|index| probes[index.parse::<usize>().unwrap()]).collect();
    assert!(wrong.is_empty(), "these differ: {wrong:#?}\n{source}");
    count
}

#[test]
fn random_names_mean_what_they_do_to_rustc() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().expect("it is a number"));
    let (first, count): (u64, u64) = (setting("SHADER_RANDOM_SEED", 1), setting("SHADER_RANDOM_COUNT", 4));
    let (rustc, seeds) = (Rustc::new("names"), (first..first + count).collect::<Vec<_>>());
    let answers: usize = seeds.iter().map(|seed| compare(&rustc, *seed)).sum();
    println!("{answers} answers of {count} programs are rustc's");
    assert!(answers >= seeds.len(), "rustc refused nearly all of the programs");
}
