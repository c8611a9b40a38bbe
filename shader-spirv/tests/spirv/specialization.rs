//! Specialization and folding.

use std::collections::HashMap;

use shader_spirv::SpecializationConstant as Given;
use shader_spirv::*;

use crate::{corpus, functions, reading, tools};

/// The disassembly of a valid module in which nothing is left to specialize.
#[track_caller]
fn plain_text(spirv: &Spirv, environment: &str) -> String {
    tools::validate(&spirv.to_words(), environment);
    let text = tools::disassemble(&spirv.to_words());
    assert!(!text.contains("OpSpecConstant") && !text.contains("SpecId"), "{text}");
    text
}

/// The constant `id`, written out with its parts.
fn spelled(spirv: &Spirv, id: u32) -> String {
    let part = |operand: &Operand| operand.id_ref_any().map_or(operand.to_string(), |id| spelled(spirv, id));
    let definition = spirv.id(id.into()).definition();
    match definition.opcode {
        Op::Constant => part(&definition.operands[0]),
        Op::ConstantComposite => format!("({})", definition.operands.iter().map(part).collect::<Vec<_>>().join(" ")),
        other => format!("{other:?}"),
    }
}

#[test]
fn a_value_or_the_default_flows_through_expressions() {
    for (values, expected) in [(HashMap::from([(3, Given::U32(70))]), 141), (HashMap::new(), 9)] {
        let mut spirv = Spirv::new(&reading::doubler()).unwrap();
        spirv.apply_specialization(&values);
        assert!(plain_text(&spirv, "vulkan1.2").contains(&format!("OpConstant %uint {expected}\n")));
        assert_eq!(spirv.specialization_constants(), []);
    }
}

#[test]
fn every_sample_stays_valid() {
    for sample in corpus::ALL.iter() {
        let mut spirv = Spirv::new(&sample.words).unwrap();
        let had_none = spirv.specialization_constants().is_empty();
        spirv.try_apply_specialization(&HashMap::new()).unwrap();
        plain_text(&spirv, sample.environment);
        assert_eq!(spirv.to_words() == sample.words, had_none, "{}", sample.name);
    }
}

#[test]
fn constants_are_listed_with_their_defaults() {
    let listed = Spirv::new(corpus::words("walk.comp")).unwrap().specialization_constants();
    let listed: Vec<_> = listed.iter().map(|it| (it.spec_id, it.name.as_deref(), it.default)).collect();
    let named = [(1, Some("TAPS"), 3.into()), (2, Some("FAST"), true.into()), (4, Some("GAIN"), (-0.25).into())];
    assert_eq!(listed[..3], named);
    assert_eq!((listed[3].0, listed[3].1), (7, None));
}

/// Folds each operation over edge values and seeded ones, and compares it with Rust's.
macro_rules! integers_fold_as_in_rust {
    ($($name:ident: $signed:ty, $unsigned:ty;)*) => {$(
        #[test]
        fn $name() {
            type Rule = fn($signed, $signed) -> Option<$signed>;
            fn u(value: $signed) -> $unsigned {
                value.cast_unsigned()
            }
            let rules: [(Op, Rule); _] = [
                (Op::IAdd, |a, b| Some(a.wrapping_add(b))),
                (Op::ISub, |a, b| Some(a.wrapping_sub(b))),
                (Op::IMul, |a, b| Some(a.wrapping_mul(b))),
                (Op::SDiv, |a, b| a.checked_div(b)),
                (Op::SRem, |a, b| a.checked_rem(b)),
                (Op::SMod, |a, b| a.checked_rem_euclid(b).map(|r| if b < 0 && r != 0 { r + b } else { r })),
                (Op::UDiv, |a, b| u(a).checked_div(u(b)).map(|r| r.cast_signed())),
                (Op::UMod, |a, b| u(a).checked_rem(u(b)).map(|r| r.cast_signed())),
                (Op::ShiftLeftLogical, |a, b| a.checked_shl(b.try_into().ok()?)),
                (Op::ShiftRightArithmetic, |a, b| a.checked_shr(b.try_into().ok()?)),
                (Op::ShiftRightLogical, |a, b| u(a).checked_shr(b.try_into().ok()?).map(|r| r.cast_signed())),
                (Op::BitwiseAnd, |a, b| Some(a & b)),
                (Op::BitwiseOr, |a, b| Some(a | b)),
                (Op::BitwiseXor, |a, b| Some(a ^ b)),
                (Op::IEqual, |a, b| Some((a == b).into())),
                (Op::INotEqual, |a, b| Some((a != b).into())),
                (Op::SLessThan, |a, b| Some((a < b).into())),
                (Op::SLessThanEqual, |a, b| Some((a <= b).into())),
                (Op::SGreaterThan, |a, b| Some((a > b).into())),
                (Op::SGreaterThanEqual, |a, b| Some((a >= b).into())),
                (Op::ULessThan, |a, b| Some((u(a) < u(b)).into())),
                (Op::ULessThanEqual, |a, b| Some((u(a) <= u(b)).into())),
                (Op::UGreaterThan, |a, b| Some((u(a) > u(b)).into())),
                (Op::UGreaterThanEqual, |a, b| Some((u(a) >= u(b)).into())),
            ];
            let mut random = fastrand::Rng::with_seed(2);
            let mut values = vec![0, 1, -1, 3, -7, <$signed>::MIN, <$signed>::MAX];
            values.extend([random.i64(..) as $signed, random.i64(..) as $signed]);
            let pairs = || values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b)));
            let case = |op, rule: Rule, (a, b)| (op, a as i64, b as i64, rule(a, b).map(|result| result as i64));
            let cases = rules.iter().flat_map(|&(op, rule)| pairs().map(move |pair| case(op, rule, pair)));
            check_folds(<$signed>::BITS, cases);
        }
    )*};
}

integers_fold_as_in_rust! {
    bytes_fold_as_in_rust: i8, u8;
    shorts_fold_as_in_rust: i16, u16;
    ints_fold_as_in_rust: i32, u32;
    longs_fold_as_in_rust: i64, u64;
}

/// A case has an operation, its arguments, and its result unless that is undefined.
fn check_folds(width: u32, cases: impl Iterator<Item = (Op, i64, i64, Option<i64>)>) {
    let mut module = functions::library();
    let int = module.type_id(&SpirVType::Int { width, signed: true }).unwrap();
    let boolean = module.type_id(&SpirVType::Bool).unwrap();
    let mut expectations = Vec::new();
    for (op, a, b, result) in cases {
        let ty = if (Op::IEqual as u32..=Op::SLessThanEqual as u32).contains(&(op as u32)) { boolean } else { int };
        let operands = [a, b].map(|value| module.constant(int, value as u64).unwrap().into());
        let folded = module.spec_constant_op(ty, op, operands.to_vec()).unwrap();
        expectations.extend(result.map(|bits| (op, a, b, folded, module.constant(ty, bits as u64).unwrap())));
    }
    let mut spirv = Spirv::new(&module.to_words()).unwrap();
    spirv.try_apply_specialization(&HashMap::new()).unwrap();
    plain_text(&spirv, "spv1.6");
    for (op, a, b, folded, expected) in expectations {
        assert_eq!(spelled(&spirv, folded.id()), spelled(&spirv, expected.id()), "{op:?} {a} {b}");
    }
}

#[test]
fn composites_and_conversions_fold() {
    let declarations = "
        %v2 = OpTypeVector %uint 2  %v3 = OpTypeVector %uint 3  %v2bool = OpTypeVector %bool 2
        %char = OpTypeInt 8 1  %half = OpTypeFloat 16  %double = OpTypeFloat 64
        %two = OpConstant %uint 2  %n = OpSpecConstant %uint 1  %minus_two = OpConstant %char -2
        %third = OpSpecConstant %float 0.33333334  %tiny = OpConstant %float -1e-6  %yes = OpSpecConstantTrue %bool
        %rows = OpTypeArray %v2 %two  %record = OpTypeStruct %uint %rows
        %a = OpSpecConstantComposite %v2 %n %two  %b = OpSpecConstantComposite %v2 %two %n
        %zeros = OpConstantNull %v2  %blank = OpConstantNull %record
        %less = OpSpecConstantOp %v2bool ULessThan %a %b
        %filled = OpSpecConstantOp %record CompositeInsert %n %blank 1 1 0";
    let cases = [
        ("%v2 IMul %a %a", "(25 4)"),
        ("%v2 ISub %a %zeros", "(5 2)"),
        ("%v2 Select %less %a %b", "(2 2)"),
        ("%v2 Select %yes %a %b", "(2 5)"),
        ("%v3 VectorShuffle %a %zeros 1 3 0", "(2 0 5)"),
        ("%v3 VectorShuffle %a %b 3 0xFFFFFFFF 1", "(5 0 2)"),
        ("%record CompositeInsert %b %filled 1 0", "(0 ((2 5) (5 0)))"),
        ("%uint CompositeExtract %filled 1 1 0", "5"),
        ("%uint CompositeExtract %filled 1 0 1", "0"),
        ("%rows CompositeExtract %blank 1", "ConstantNull"),
        ("%v2bool LogicalNot %less", "(ConstantTrue ConstantFalse)"),
        ("%bool LogicalOr %yes %yes", "ConstantFalse"),
        ("%uint SConvert %minus_two", "4294967294"),
        ("%uint UConvert %minus_two", "254"),
        ("%uint SNegate %n", "4294967291"),
        ("%uint Not %n", "4294967290"),
        ("%half FConvert %third", &0x3555.to_string()),
        ("%double FConvert %third", &f64::from(1f32 / 3.0).to_bits().to_string()),
        ("%float QuantizeToF16 %third", &(1365f32 / 4096.0).to_bits().to_string()),
        ("%float QuantizeToF16 %tiny", &(-0f32).to_bits().to_string()),
    ];
    let lines = cases.iter().enumerate().map(|(index, (case, _))| format!("\n%r{index} = OpSpecConstantOp {case}"));
    let decorations = "OpDecorate %n SpecId 0  OpDecorate %yes SpecId 1";
    let words = tools::library(decorations, &(declarations.to_owned() + &lines.collect::<String>()));
    let mut spirv = Spirv::new(&words).unwrap();
    let ids: Vec<u32> = spirv.iter_global().filter_map(|global| global.result_id).collect();
    spirv.try_apply_specialization(&HashMap::from([(0, 5u32.into()), (1, false.into())])).unwrap();
    plain_text(&spirv, "spv1.4");
    for (id, (case, expected)) in ids[ids.len() - cases.len()..].iter().zip(cases) {
        assert_eq!(spelled(&spirv, *id), expected, "{case}");
    }
}

#[test]
fn a_kernels_float_operations_fold() {
    let text = "OpCapability Kernel  OpCapability Addresses  OpCapability Linkage  OpMemoryModel Physical32 OpenCL
        %uint = OpTypeInt 32 0  %float = OpTypeFloat 32  %x = OpSpecConstant %float -7.5  %y = OpConstant %float 2
        %rem = OpSpecConstantOp %float FRem %x %y  %mod = OpSpecConstantOp %float FMod %x %y
        %div = OpSpecConstantOp %float FDiv %x %y  %whole = OpSpecConstantOp %uint ConvertFToS %div
        %back = OpSpecConstantOp %float ConvertSToF %whole";
    let mut spirv = Spirv::new(&tools::assemble(text, "spv1.2")).unwrap();
    spirv.apply_specialization(&HashMap::new());
    let text = plain_text(&spirv, "spv1.2");
    let values: Vec<_> = text.lines().filter_map(|line| line.split("OpConstant %float ").nth(1)).collect();
    assert_eq!(values, ["-7.5", "2", "-1.5", "0.5", "-3.75", "-3"]);
}

#[test]
fn the_strict_form_names_each_mistake_and_changes_nothing() {
    let words = corpus::words("walk.comp");
    let mut spirv = Spirv::new(words).unwrap();
    for (spec_id, value, cause) in [
        (99, Given::U32(1), "no specialization constant has SpecId 99"),
        (1, Given::F32(2.5), "SpecId 1 has the type i32, and was given F32(2.5)"),
        (1, Given::I32(-4), "is not an array's length"),
    ] {
        let error = spirv.try_apply_specialization(&HashMap::from([(spec_id, value)])).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(spirv.to_words(), words);
    }
}

#[test]
fn the_lenient_form_converts_values() {
    let mut spirv = Spirv::new(corpus::words("walk.comp")).unwrap();
    let ids = spirv.specialization_constants();
    spirv.apply_specialization(&HashMap::from([(1, 2.9.into()), (2, 0.into()), (4, (-3i8).into()), (99, 1.into())]));
    plain_text(&spirv, "vulkan1.2");
    let values: Vec<_> = ids[..3].iter().map(|constant| spelled(&spirv, constant.id.into())).collect();
    assert_eq!(values, ["2", "ConstantFalse", &(-3f64).to_bits().to_string()]);
}
