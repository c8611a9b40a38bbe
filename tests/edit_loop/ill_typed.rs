//! What the compiler makes of an edit that rustc would refuse, when rustc has yet to say so.
//!
//! Each line of the two text files is the body of a kernel.

use std::process::Command;

use shader_compiler::reload::{Reading, Recipe, Refusal};

use crate::dice::Dice;
use crate::project::Project;
use crate::rustc::output;

const ILL_TYPED: &str = include_str!("ill_typed.txt");
/// Borrows, privacy and the like.
const LEFT_TO_RUSTC: &str = include_str!("left_to_rustc.txt");

const MAIN: &str = r#"use shader_runtime::prelude::*;
#[derive(Clone, Copy)]
struct Point { x: f32, y: f32 }
impl Point { fn shift(&mut self) { self.x += self.y; } }
const ORIGIN: Point = Point { x: 0.0, y: 0.0 };
const LIMIT: u32 = 4;
enum Shape { Dot, Circle(f32) }
fn shape(n: u32) -> Shape { if n > 0 { Shape::Circle(1.0) } else { Shape::Dot } }
trait Area { fn area(&self) -> f32; }
fn area(it: impl Area) -> f32 { it.area() }
fn larger<T: PartialOrd>(a: T, b: T) -> T { if a > b { a } else { b } }
fn double(x: u32) -> u32 { 2 * x }
fn bump(x: &mut u32) { *x += 1; }
struct Token(u32);
fn spend(token: Token) -> u32 { token.0 }
unsafe fn risky() {}
mod hidden {
    fn secret() {}
    pub struct Sealed { inside: u32 }
    impl Sealed { pub fn new() -> Self { Self { inside: 1 } } fn private(&self) {} }
}
#[shader(compute, workgroup_size(1))]
fn kernel(#[builtin(global_invocation_id)] id: UVec3, n: u32, a: f32, input: &[u32], out: &mut [u32]) {
    BODY
}
fn main() { print!("{}", kernel::__TWIN.recipe.unwrap()); }
"#;

/// It has much of the language, for mutations to break.
const VALID: &str = "let mut p = Point { x : a , .. ORIGIN } ; p . shift ( ) ; let mut all = [ 0u32 ; LIMIT as usize ] ; \
    for ( i , x ) in input . iter ( ) . take ( 4 ) . enumerate ( ) { all [ i ] = double ( * x ) ; bump ( & mut all [ i ] ) ; } \
    let r = match shape ( n ) { Shape :: Circle ( r ) if r > 0.5 => r , _ => larger ( p . x , 2.0 ) } ; \
    let v = vec3 ( r , 1.0 , a ) . normalize ( ) * id . as_vec3 ( ) ; let [ first , .. , last ] = all ; \
    let f = | k : u32 | k . checked_sub ( first ) . map_or ( last , | d | d << 1 ) ; \
    'outer : while let Some ( k ) = out . first ( ) . copied ( ) { if k > 9 { break 'outer ; } out [ 0 ] += f ( k ) ; } \
    assert ! ( v . x >= 0.0 , \"{n} {:?}\" , v ) ; out [ 1 ] = spend ( Token ( v . length ( ) as u32 ) ) ;";

struct Kernel {
    project: Project,
    recipe: Recipe,
}

impl Kernel {
    fn new(name: &str) -> Self {
        let project = Project::new(name, &[("main.rs", &MAIN.replace("BODY", VALID))]);
        project.build().unwrap_or_else(|failure| panic!("{failure}"));
        let recipe = Recipe::parse(&output(&mut project.program()).unwrap());
        Self { project, recipe }
    }

    /// The compiler's errors, if it has any. It must not panic.
    #[track_caller]
    fn errors(&self, body: &str) -> Option<String> {
        self.project.write("main.rs", &MAIN.replace("BODY", body));
        let attempt = Reading::of(&self.recipe.build).and_then(|reading| reading.compile(self.recipe.clone()));
        match attempt.unwrap_or_else(|failure| panic!("{failure}: {body}")).twin {
            Ok(_) => None,
            Err(Refusal::Errors(errors)) => Some(errors.join("\n")),
            Err(Refusal::Restart(reason)) => Some(reason),
        }
    }
}

#[test]
fn ill_typed_code_is_refused_at_a_line() {
    let kernel = Kernel::new("ill-typed");
    assert_eq!(kernel.errors(VALID), None);
    let is_told = |errors: &String| errors.contains("\nat main.rs:") && !errors.contains("internal error");
    let untold =
        ILL_TYPED.lines().map(|body| (body, kernel.errors(body))).filter(|(_, it)| !it.as_ref().is_some_and(is_told));
    assert_eq!(Vec::from_iter(untold), []);
    LEFT_TO_RUSTC.lines().for_each(|body| drop(kernel.errors(body)));
}

/// rustc goes on after an error in one function, unless that is in the syntax or in a name.
#[test]
fn rustc_refuses_the_same() {
    let project = Project::new("ill-typed-by-rustc", &[]);
    let (before, _) = MAIN.split_once("#[shader").unwrap();
    let mut left: Vec<_> = ILL_TYPED.lines().chain(LEFT_TO_RUSTC.lines()).collect();
    while !left.is_empty() {
        let function = |(index, body)| {
            format!("fn f{index}(id: UVec3, n: u32, a: f32, input: &[u32], out: &mut [u32]) {{ {body} }}\n")
        };
        let source = before.to_owned() + &left.iter().enumerate().map(function).collect::<String>();
        let options = ["--crate-type=lib", "--emit=metadata", "--error-format=short", "-Awarnings"];
        let mut rustc: Command = project.rustc.command("RUSTC", "all.rs", &source, &options);
        let errors = output(&mut rustc).expect_err(&format!("rustc accepts {left:#?}"));
        let mut lines = before.lines().count() + 1..;
        let count = left.len();
        left.retain(|_| !errors.contains(&format!("all.rs:{}:", lines.next().unwrap())));
        assert!(left.len() < count, "{errors}");
    }
}

/// `SHADER_RANDOM_COUNT` asks for more.
#[test]
fn no_mutation_makes_the_compiler_panic() {
    let kernel = Kernel::new("mutations");
    let count = std::env::var("SHADER_RANDOM_COUNT").map_or(150, |count| count.parse().unwrap());
    let mut refused = 0;
    for seed in 0..count {
        let (dice, mut words) = (Dice::new(seed), Vec::from_iter(VALID.split(' ')));
        for _ in 0..=dice.below(2) {
            let (at, other) = (dice.below(words.len()), words[dice.below(words.len())]);
            match dice.below(3) {
                0 => drop(words.remove(at)),
                1 => words.insert(at, other),
                _ => words[at] = other,
            }
        }
        refused += u64::from(kernel.errors(&words.join(" ")).is_some());
    }
    assert!(refused > count / 2, "only {refused} were refused");
}
