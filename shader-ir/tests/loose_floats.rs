//! What `passes::emulation` writes is right on a device whose quotients and roots are as far off as Vulkan allows.

use std::collections::HashMap;

use shader_ir::build::fold;
use shader_ir::passes::emulation::{long, rounding};
use shader_ir::*;

/// A function of two operands, of which the operation may take only the first.
fn module(operation: &str, scalar: Scalar, pass: fn(&mut Module)) -> Module {
    let text = format!(
        "stage compute 1 1 1\nfn \"f\"(v0: {scalar}, v1: {scalar}) -> L1({scalar}) {{\nv2: {scalar} = {operation}\njump L1(v2)\n}}"
    );
    let mut module = text::parse(&text).unwrap();
    pass(&mut module);
    assert_eq!(verify(&module), Ok(()));
    module
}

/// Runs straight code. Each estimate is moved by so many of an `f32`'s units in the last place.
fn run(module: &Module, operands: [u64; 2], error: i64) -> u64 {
    let function = module.entry();
    let mut lanes: HashMap<Value, Vec<Value>> = HashMap::new();
    for (param, bits) in function.params.iter().map(|var| Value::Var(*var)).zip(operands) {
        let words = vec![Value::u32(bits as u32), Value::u32((bits >> 32) as u32)];
        lanes.insert(
            param,
            if let Type::Scalar(it) = module.type_of(param) { vec![Value::Const(it, bits)] } else { words },
        );
    }
    function.body.visit(&mut |inst| {
        let args: Vec<_> = inst.args.iter().flat_map(|arg| lanes.get(arg).cloned().unwrap_or(vec![*arg])).collect();
        let lane = module.result_type(inst).lane();
        let result = match inst.op {
            Op::Construct => args,
            Op::Extract(index) => vec![args[index as usize]],
            _ => {
                let bits = fold::scalar(&inst.op, &args, lane).and_then(Value::bits).unwrap();
                let is_estimate = matches!(inst.op, Op::Arith(Arith::Div) | Op::Math(Math::Sqrt | Math::InverseSqrt));
                let error = (i64::from(is_estimate) * error) << if lane == Scalar::F64 { 29 } else { 0 };
                vec![Value::Const(lane, bits.wrapping_add_signed(error))]
            }
        };
        lanes.insert(Value::Var(inst.result.unwrap()), result);
    });
    let Exit::Jump(_, results) = &function.body.exit else { panic!("the code is straight") };
    lanes[&results[0]].iter().rev().fold(0, |high, word| high << 32 | word.bits().unwrap())
}

/// Pairs of bits, many of which end in a run of zeros or of ones, each with an error.
fn cases(width: u32) -> impl Iterator<Item = ([u64; 2], i64)> {
    let mut state = u64::from(width);
    let mut next = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        state ^ state >> 32
    };
    (0..1500).map(move |case| {
        let operand = |_| {
            let (bits, run) = (next() >> (64 - width), (1 << (next() % u64::from(width))) - 1);
            [bits, bits | run, bits & !run, bits & run][next() as usize % 4]
        };
        ([(); 2].map(operand), [-3, 3, 0][case % 3])
    })
}

macro_rules! floats {
    ($($test:ident: $scalar:ident $float:ident $operation:literal $want:expr,)*) => {$(
        #[test]
        fn $test() {
            let module = module($operation, Scalar::$scalar, rounding::round_correctly);
            let oracle: fn($float, $float) -> $float = $want;
            for (operands, error) in cases(Scalar::$scalar.bits()) {
                let [a, b] = operands.map(|bits| $float::from_bits(bits as _));
                let (got, want) = ($float::from_bits(run(&module, operands, error) as _), oracle(a, b));
                assert!(got.to_bits() == want.to_bits() || got.is_nan() && want.is_nan(), "{got:e} for {a:e} and {b:e}");
            }
        }
    )*};
}

floats! {
    quotients_of_f32: F32 f32 "div(v0, v1)" |a, b| a / b,
    quotients_of_f64: F64 f64 "div(v0, v1)" |a, b| a / b,
    roots_of_f32: F32 f32 "sqrt(v0)" |a, _| a.sqrt(),
    roots_of_f64: F64 f64 "sqrt(v0)" |a, _| a.sqrt(),
}

#[test]
fn quotients_of_u64() {
    let module = module("div(v0, v1)", Scalar::U64, long::split);
    for ([a, b], error) in cases(64).filter(|([_, b], _)| *b != 0) {
        for a in [a, a - a % b, (a - a % b).wrapping_sub(1)] {
            assert_eq!(run(&module, [a, b], error), a / b, "for {a} and {b}");
        }
    }
}
