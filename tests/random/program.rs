//! One program: its functions, and what is in scope while they are written.
//!
//! Every type is `Copy`, and a variable is hidden while it is borrowed, so the borrow checker accepts every program.
//! Each function keeps a hash `h` of the values that it has seen, and the program returns it.

use crate::dice::Dice;
use crate::types::{Type, U32};

#[derive(Clone)]
pub struct Variable {
    /// A name, or `(*name)` for a reference.
    pub text: String,
    pub ty: Type,
    pub mutable: bool,
    /// It began as a bare literal, so rustc may not know its type yet.
    pub vague: bool,
}

#[derive(Clone)]
pub struct Label {
    pub name: String,
    pub is_loop: bool,
    pub value: Option<Type>,
}

/// `fn name(x: takes, r: &mut changes, h: &mut u32) -> gives`
#[derive(Clone)]
pub struct Helper {
    pub name: String,
    pub takes: Type,
    pub changes: Type,
    pub gives: Type,
}

#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    pub labels: Vec<Label>,
    /// What `return` takes, if it can be used here.
    pub returns: Option<Type>,
    /// Nothing may be changed here, because something is borrowed.
    pub read_only: bool,
    /// The place that holds the hash.
    pub hash: &'static str,
    pub nesting: usize,
}

pub struct Writer {
    pub dice: Dice,
    pub scope: Scope,
    pub helpers: Vec<Helper>,
    /// A few types, so that variables often have the type that is wanted.
    pub palette: Vec<Type>,
    /// How many more statements the function may have.
    pub fuel: usize,
    /// The chance, in percent, of choosing an operation that may panic.
    risk: usize,
    names: usize,
}

/// The module `seed_N`, with `pub fn run(a: u32, b: u32) -> u32`.
pub fn source(seed: u64) -> String {
    let dice = Dice::new(seed);
    let mut palette = vec![U32, Type::random_int(&dice), Type::random_scalar(&dice)];
    for _ in 0..3 {
        palette.push(Type::random_compound(&dice, &palette));
    }
    let risk = dice.pick(&[0, 0, 10, 30]);
    let mut writer = Writer { dice, scope: Scope::default(), helpers: Vec::new(), palette, fuel: 0, risk, names: 0 };
    let helpers: String = (0..writer.dice.pick(&[0, 0, 1, 1, 2])).map(|_| writer.helper()).collect();
    let run = writer.run();
    let imports = "use crate::common::items::{Choice, Pair, mix};";
    indent(&format!("#[shader_runtime::shader]\npub mod seed_{seed} {{\n{imports}\n{helpers}{run}}}"))
}

fn indent(text: &str) -> String {
    let mut depth = 0;
    let lines = text.lines().map(|line| {
        let level = depth - usize::from(line.starts_with('}'));
        depth = depth + line.matches('{').count() - line.matches('}').count();
        format!("{}{line}\n", "    ".repeat(level))
    });
    lines.collect()
}

impl Writer {
    fn helper(&mut self) -> String {
        let (name, takes, changes, gives) = (self.name("f"), self.any_type(), self.any_type(), self.any_type());
        self.scope = Scope { returns: Some(gives.clone()), hash: "*h", ..Scope::default() };
        self.declare("x", &takes, true);
        self.declare("(*r)", &changes, true);
        self.fuel = 3;
        let (body, result) = (self.statements(2) + &self.observe(2), self.expression(&gives, 2));
        let header = format!("fn {name}(mut x: {takes}, r: &mut {changes}, h: &mut u32) -> {gives}");
        self.helpers.push(Helper { name, takes, changes, gives });
        format!("{header} {{\n{body}{result}\n}}\n")
    }

    fn run(&mut self) -> String {
        self.scope = Scope { returns: Some(U32), hash: "h", ..Scope::default() };
        self.declare("a", &U32, true);
        self.declare("b", &U32, true);
        self.fuel = 8 - self.helpers.len();
        let mut wanted: Vec<Type> = self.helpers.iter().map(|helper| helper.changes.clone()).collect();
        wanted.extend([self.dice.pick(&self.palette[1..3]), self.dice.pick(&self.palette[3..])]);
        let variables: String = wanted.iter().map(|ty| self.let_statement(ty)).collect();
        let (body, seen) = (self.statements(5), self.observe(0));
        format!("pub fn run(mut a: u32, mut b: u32) -> u32 {{\nlet mut h = 1u32;\n{variables}{body}{seen}h\n}}\n")
    }

    /// Hashes the variables from this one on. That also settles the types of the vague ones.
    pub fn observe(&self, first: usize) -> String {
        let (hash, variables) = (self.scope.hash, &self.scope.variables[first..]);
        let mixed = variables.iter().fold(hash.to_string(), |inner, Variable { text, ty, vague, .. }| {
            if *vague { format!("mix::<{ty}>({text}, {inner})") } else { format!("mix({text}, {inner})") }
        });
        if variables.is_empty() { String::new() } else { format!("{hash} = {mixed};\n") }
    }

    pub fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn declare(&mut self, text: &str, ty: &Type, mutable: bool) {
        self.scope.variables.push(Variable { text: text.into(), ty: ty.clone(), mutable, vague: false });
    }

    /// Declares an immutable variable with a new name.
    pub fn bind(&mut self, ty: &Type) -> String {
        let name = self.name("p");
        self.declare(&name, ty, false);
        name
    }

    pub fn hide(&mut self, text: &str) {
        self.scope.variables.retain(|variable| variable.text != text);
    }

    /// Undoes whatever `write` does to the scope.
    pub fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let written = write(self);
        self.scope = outer;
        written
    }

    /// Like `scoped`, for code that changes nothing and jumps nowhere.
    pub fn read_only<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|writer| {
            writer.scope.read_only = true;
            write(writer)
        })
    }

    pub fn risky(&self) -> bool {
        self.dice.percent(self.risk)
    }

    pub fn any_type(&self) -> Type {
        self.dice.pick(&self.palette)
    }

    pub fn int_type(&self) -> Type {
        self.dice.pick(&self.palette.iter().filter(|ty| ty.is_int()).cloned().collect::<Vec<_>>())
    }

    /// A variable, or a part of one, whose type is `wanted`.
    pub fn place(&mut self, mutable: bool, wanted: impl Fn(&Type) -> bool) -> Option<Place> {
        let mut found = Vec::new();
        for variable in self.scope.variables.iter().filter(|v| !v.vague && (v.mutable || !mutable)) {
            let mut open = vec![(variable.ty.clone(), Vec::new())];
            while let Some((ty, path)) = open.pop() {
                let mut enter = |part: &Type, step| open.push((part.clone(), [&path[..], &[step]].concat()));
                match &ty {
                    Type::Array(item, len) => enter(item, Step::Index(*len)),
                    Type::Tuple(a, b) => _ = (enter(a, Step::Field("0")), enter(b, Step::Field("1"))),
                    Type::Pair(a, b) => _ = (enter(a, Step::Field("a")), enter(b, Step::Field("b"))),
                    _ => {}
                }
                if wanted(&ty) {
                    found.push((variable.text.clone(), ty, path));
                }
            }
        }
        let (root, ty, path) = (!found.is_empty()).then(|| self.dice.pick(&found))?;
        let text = path.into_iter().fold(root.clone(), |text, step| match step {
            Step::Field(name) => format!("{text}.{name}"),
            Step::Index(len) => format!("{text}[{}]", self.index(len)),
        });
        Some(Place { text, root, ty })
    }

    /// A `usize` that is below `len`, unless it takes a risk.
    pub fn index(&mut self, len: usize) -> String {
        let limit = len + usize::from(self.risky());
        let integers: Vec<_> = self.scope.variables.iter().filter(|v| v.ty.is_int() && !v.vague).collect();
        if integers.is_empty() || self.dice.percent(25) {
            return self.dice.below(len).to_string();
        }
        format!("({} as u32 as usize % {limit})", self.dice.pick(&integers).text)
    }
}

pub struct Place {
    pub text: String,
    /// The variable that it is a part of.
    pub root: String,
    pub ty: Type,
}

#[derive(Clone, Copy)]
enum Step {
    Field(&'static str),
    Index(usize),
}
