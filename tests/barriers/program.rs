//! Writes kernels in which `u0` to `u2` are the same throughout a workgroup, and `v0` and `v1` are not.

use std::cell::Cell;

use crate::dice::Dice;

const DEPTH: u32 = 3;

/// Stands where a fault could be planted.
const SITE: &str = "/* site */";

/// `V` stands for a condition that varies.
const FAULTS: [&str; 21] = [
    "if V { workgroup_barrier(); }",
    "if V { out[0] = 1; } else { storage_barrier(); }",
    "if V { return; } workgroup_barrier();",
    "for _ in 0..n { if V { break; } workgroup_barrier(); }",
    "for _ in 0..n { workgroup_barrier(); if V { break; } }",
    "for _ in 0..n { if V { continue; } workgroup_barrier(); }",
    "'all: for _ in 0..n { for _ in 0..n { if V { continue 'all; } } workgroup_barrier(); }",
    "let mut count = n; if V { count = given[0]; } for _ in 0..count { workgroup_barrier(); }",
    "let mut count = 0; while count < n { count += 1; if V { break; } } if count == 2 { workgroup_barrier(); }",
    "let mut left = n; while left > 0 { workgroup_barrier(); if V { left /= 2; } else { left -= 1; } }",
    "let mut list = [0; 8]; if V { list[n as usize] = 1; } if list[given[0] as usize] == 1 { workgroup_barrier(); }",
    "if uvec2(n, u32::from(V)).yx().x == 1 { workgroup_barrier(); }",
    "if tile[0] > n { workgroup_barrier(); }",
    "if id.x / 32 > given[1] { workgroup_barrier(); }",
    "for _ in &given[lane as usize..] { workgroup_barrier(); }",
    "for _ in &given[lane as usize..n as usize] { workgroup_barrier(); }",
    "for _ in given[lane as usize..].get(..n as usize).unwrap_or(&[]) { workgroup_barrier(); }",
    "for _ in given.chunks(n as usize).nth(lane as usize).unwrap() { workgroup_barrier(); }",
    "for _ in 0..if V { n } else if lane > n { 0 } else { panic!() } { workgroup_barrier(); }",
    "let mut left = n; while left > 0 { workgroup_barrier(); if V { left /= 2; continue; } out[0] = 1; left /= 3; }",
    "if (if V { assume_uniform(lane / 32) } else { assume_uniform(lane / 32) }) == n { workgroup_barrier(); }",
];

struct Writer {
    dice: Dice,
    /// Whether every branch that the workgroup takes together has a new condition, so that all code can be reached.
    is_opaque: bool,
    inputs: Cell<u32>,
}

/// Where a statement is.
#[derive(Clone, Copy)]
struct Place {
    depth: u32,
    /// Whether the whole workgroup is here.
    is_uniform: bool,
    /// Whether all who are in the innermost loop may leave it from here.
    may_break: bool,
}

pub fn uniform(seed: u64) -> String {
    Writer { dice: Dice::new(seed), is_opaque: false, inputs: Cell::new(2) }.kernel().replace(SITE, "")
}

pub fn divergent(seed: u64) -> String {
    let writer = Writer { dice: Dice::new(seed), is_opaque: true, inputs: Cell::new(2) };
    let mut source = writer.kernel();
    let (site, _) = writer.dice.pick(&source.match_indices(SITE).collect::<Vec<_>>());
    let fault = FAULTS[seed as usize % FAULTS.len()].replace('V', &format!("lane < {}", writer.input()));
    source.insert_str(site, &format!("{{ {fault} }} /* planted */"));
    source.replace(SITE, "")
}

impl Writer {
    fn kernel(&self) -> String {
        let body = self.block(Place { depth: DEPTH, is_uniform: true, may_break: false });
        format!(
            "#[shader(compute, workgroup_size(64))]
fn kernel(
    #[builtin(global_invocation_id)] id: UVec3,
    #[builtin(local_invocation_index)] lane: u32,
    #[builtin(workgroup_id)] group: UVec3,
    #[workgroup] tile: &mut [u32; 64],
    n: u32,
    given: &[u32],
    out: &mut [u32],
) {{
let (mut u0, mut u1, mut u2, mut v0, mut v1) = (n, group.x, 4u32, lane, id.x);
let (flag, other) = (n > 3, given[0] == 1);
{body}workgroup_barrier();
out[lane as usize] = u0 ^ u1 ^ u2 ^ v0 ^ v1;
}}"
        )
    }

    fn input(&self) -> String {
        format!("given[{}]", self.inputs.replace(self.inputs.get() + 1))
    }

    fn uniform_value(&self) -> String {
        let name = self.dice.word("u0 u1 u2 n");
        match self.dice.below(9) {
            _ if self.is_opaque => self.input(),
            0 => self.input(),
            1 => self.dice.word("id.y id.z (id*2).y id.zy().max_element() (id.x/64) (id.x>>7)").into(),
            2 => format!("assume_uniform(tile[{name} as usize])"),
            3 => format!("({name} + {})", self.dice.below(3)),
            4 => format!("{}u32", self.dice.below(3)),
            5 => format!("[4, 8, 15, 16, 23, 42][{name} as usize]"),
            _ => name.into(),
        }
    }

    fn uniform_condition(&self) -> String {
        match self.dice.below(4) {
            0 | 1 if !self.is_opaque => self.dice.word("flag !flag other").into(),
            _ => format!("{} {} 2", self.uniform_value(), self.dice.word("< > == !=")),
        }
    }

    fn varying_condition(&self) -> String {
        let test = format!("{} {} {}", self.dice.word("lane v0 v1"), self.dice.word("< >= =="), self.uniform_value());
        match self.dice.below(4) {
            0 => format!("{test} {} {}", self.dice.word("&& ||"), self.uniform_condition()),
            1 => format!("{} {} {test}", self.uniform_condition(), self.dice.word("&& ||")),
            _ => test,
        }
    }

    /// So many items, from a start that varies or beside a panic that does.
    fn row(&self, len: &str) -> String {
        match self.dice.below(5) {
            0 => format!("&given[v0 as usize..][..{len} as usize]"),
            1 => format!("given[v0 as usize..].split_at({len} as usize).0"),
            2 => format!("given[v1 as usize..].get(..{len} as usize).unwrap()"),
            3 => format!("given.chunks_exact({len} as usize).nth(v1 as usize).unwrap()"),
            _ => format!("{{ let len = {len}; 0..if {} {{ len }} else {{ panic!() }} }}", self.varying_condition()),
        }
    }

    fn block(&self, place: Place) -> String {
        let site = if place.is_uniform { SITE } else { "" };
        (0..1 + self.dice.below(4)).map(|_| format!("{site}{}\n", self.statement(place))).collect()
    }

    fn statement(&self, place: Place) -> String {
        if place.depth == 0 || self.dice.percent(40) {
            return self.simple(place);
        }
        let together = Place { depth: place.depth - 1, ..place };
        // Leaving a loop from a varying branch is harmless only if the loop has no barrier.
        let apart = Place { is_uniform: false, may_break: place.may_break && !place.is_uniform, ..together };
        let [uniform_loop, varying_loop] = [together, apart].map(|place| Place { may_break: true, ..place });
        let (value, block) = (self.uniform_value(), |place| self.block(place));
        match self.dice.below(14) {
            0 => format!("if {} {{\n{}}}", self.uniform_condition(), block(together)),
            1 => format!("if {} {{\n{}}} else {{\n{}}}", self.uniform_condition(), block(together), block(together)),
            2 => format!(
                "match {value} {{ 0 => {{\n{}}} 1 | 5 => {{\n{}}} _ => {{}} }}",
                block(together),
                block(together)
            ),
            3 | 4 => format!("if {} {{\n{}}}", self.varying_condition(), block(apart)),
            5 => format!("if {} {{\n{}}} else {{\n{}}}", self.varying_condition(), block(apart), block(apart)),
            6 => format!("if let Some(slot) = out.get_mut(v0 as usize) {{ *slot = 1;\n{}}}", block(apart)),
            7 => format!("for _ in (lane..{value}).step_by(64) {{\n{}}}", block(varying_loop)),
            8 => format!("for step in 0..{value} {{ v0 ^= step;\n{}}}", block(uniform_loop)),
            9 => format!("for step in [32, 16, 8, 4, 2, 1] {{ v1 ^= step;\n{}}}", block(uniform_loop)),
            10 => format!("{{ let mut left = {value}; while left > 0 {{ left /= 2;\n{}}} }}", block(uniform_loop)),
            11 => format!("for item in {} {{ v0 ^= item;\n{}}}", self.row(&value), block(uniform_loop)),
            12 => {
                let (skips, body) = (self.varying_condition(), block(Place { may_break: false, ..together }));
                let end = format!("if {skips} {{ left /= 2; continue; }} tile[lane as usize] = 1; left /= 2;");
                format!("{{ let mut left = {value}; while left > 0 {{\n{body}{end} }} }}")
            }
            _ => format!("loop {{\n{}if {} == 2 {{ break; }} }}", block(uniform_loop), self.input()),
        }
    }

    fn simple(&self, place: Place) -> String {
        let varying = self.dice.word("v0 v1");
        match self.dice.below(10) {
            0..3 if place.is_uniform => self.dice.word("workgroup_barrier(); storage_barrier();").into(),
            3 if place.is_uniform => format!("{} = {};", self.dice.word("u0 u1 u2"), self.uniform_value()),
            4 if place.is_uniform => format!("if {} {{ return; }}", self.uniform_condition()),
            5 if place.may_break => {
                let condition = if place.is_uniform { self.uniform_condition() } else { self.varying_condition() };
                format!("if {condition} {{ {}; }}", self.dice.word("break continue"))
            }
            6 => format!("{varying} = if {} {{ 1 }} else {{ 2 }};", self.varying_condition()),
            7 => format!("assert!({});", self.varying_condition()),
            8 => format!("{varying} += tile[{varying} as usize];"),
            _ => format!("tile[lane as usize] = {varying};"),
        }
    }
}
