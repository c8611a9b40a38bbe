//! The reader, on modules that are cut short, corrupt or built to exhaust it.

use std::collections::HashMap;

use shader_spirv::SpirvErrorKind as Kind;
use shader_spirv::*;

use crate::{corpus, reading, tools};

/// Uses everything that a module offers. Whether it was read.
fn exercise(words: &[u32]) -> bool {
    let mut spirv = match Spirv::new(words) {
        Ok(spirv) => spirv,
        Err(error) => {
            assert!(error.offset <= words.len() && error.to_string().starts_with("at word"), "{error}");
            return false;
        }
    };
    assert_eq!(spirv.to_words(), words);
    assert!(spirv.emit_text().contains("OpMemoryModel"));
    let reflections = spirv.iter_entry_point().map(|entry| spirv.reflect(entry).map(|it| it.to_string()));
    let types = spirv.iter_global().filter_map(|it| it.result_id).map(|id| spirv.type_of(id.into()));
    let errors = reflections.filter_map(Result::err).chain(types.filter_map(Result::err));
    errors.for_each(|error| assert!(error.offset <= words.len(), "{error}"));
    spirv.apply_specialization(&HashMap::from([(0, 0.5f32.into()), (1, (-1).into()), (7, u64::MAX.into())]));
    true
}

fn mutate(words: &mut Vec<u32>, random: &mut fastrand::Rng, starts: &[usize]) {
    let at = random.usize(..words.len());
    let start = starts[random.usize(..starts.len())].min(words.len() - 1);
    let instruction = start..words.len().min(start + (words[start] >> 16) as usize);
    match random.u8(..10) {
        0 => words[at] = random.u32(..),
        1 => words[at] ^= 1 << random.u32(..32),
        2 => words[at] = random.choice([0, 1, 0xFFFF, 1 << 31, u32::MAX]).unwrap(),
        3 => words[start] = words[start] & !0xFFFF | random.u32(..420),
        4 => _ = words.drain(instruction),
        5 => _ = words.splice(start..start, words[instruction].to_vec()),
        // Another id or a small number most often gets past decoding.
        _ => words[at] = random.u32(1..100),
    }
}

#[test]
fn seeded_mutations_never_panic() {
    let rounds = std::env::var("MUTATION_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap());
    for sample in corpus::ALL.iter() {
        let starts = tools::offsets(&sample.words);
        let survives = |&seed: &u64| {
            let (mut words, mut random) = (sample.words.clone(), fastrand::Rng::with_seed(seed));
            (0..random.u8(1..3)).for_each(|_| mutate(&mut words, &mut random, &starts));
            std::panic::catch_unwind(|| exercise(&words)).unwrap_or_else(|_| panic!("{}, seed {seed}", sample.name))
        };
        let read = (0..rounds).filter(survives).count() as u64;
        assert!(rounds / 20 < read && read < rounds / 2, "{}: {read} of {rounds} were read", sample.name);
    }
}

#[test]
fn no_opcode_panics_on_the_wrong_number_of_operands() {
    let mut base =
        tools::assemble("OpCapability Linkage  OpMemoryModel Logical GLSL450  %1 = OpTypeInt 32 0", "spv1.4");
    base[3] = 3;
    let mut read = 0;
    for opcode in (0..=0xFFFF).filter(|&opcode| Op::from_u32(opcode).is_some()) {
        for count in 0..7 {
            let operands = &[1, 2, 1, 1, 1, 1][..count];
            let folded = [&[1, 2, opcode], &[1; 6][..count]].concat();
            for (opcode, operands) in [(opcode, operands), (Op::SpecConstantOp as u32, &folded)] {
                read += usize::from(exercise(
                    &[&base, &[(operands.len() as u32 + 1) << 16 | opcode][..], operands].concat(),
                ));
            }
        }
    }
    assert!(read > 500, "only {read} got past the reader");
}

#[test]
fn most_overwritten_words_are_refused() {
    let words = reading::doubler();
    let is_refused = |(at, value): &(usize, u32)| !exercise(&[&words[..*at], &[*value], &words[at + 1..]].concat());
    let refused = (0..words.len()).flat_map(|at| [0, 1, !0].map(|value| (at, value))).filter(is_refused).count();
    assert!(refused > 2 * words.len(), "{refused} of {}", 3 * words.len());
}

#[test]
fn every_truncation_is_refused() {
    let bytes = tools::bytes(&reading::doubler());
    for length in 0..bytes.len() {
        assert!(Spirv::from_bytes(&bytes[..length]).is_err(), "{length} bytes");
    }
    assert_eq!(Spirv::from_bytes(&[&bytes[..], &[0]].concat()).unwrap_err().kind, Kind::Truncated);
}

#[test]
fn errors_name_the_cause_and_the_word() {
    let words = reading::doubler();
    let at = |opcode| tools::offset_of(&words, opcode);
    let cases = [
        (0, 0x7265_7623, 0, "not a SPIR-V binary"),
        (1, 0x0002_0000, 1, "not a SPIR-V version"),
        (3, u32::MAX, 3, "the id bound is 4294967295"),
        (3, 1, at(Op::ExtInstImport), "id 1 is zero or not below"),
        (6, 60_000, 5, "OpCapability has the unknown value 60000 for operand kind Capability"),
        (at(Op::Name), Op::Name as u32, at(Op::Name), "word count is at least 1"),
        (at(Op::Name), 0xFFFF_0005, at(Op::Name), "cut short"),
        (at(Op::Name) + 3, 0x6161_6161, at(Op::Name), "unterminated string"),
        (at(Op::TypeVoid) + 1, 1, at(Op::TypeVoid), "%1 is defined twice"),
        (at(Op::MemberName) + 2, u32::MAX, at(Op::MemberName), "a member at that index"),
        (at(Op::SpecConstantOp) + 3, Op::Constant as u32, at(Op::SpecConstantOp), "computes no value"),
        (at(Op::FunctionCall) + 3, 1, at(Op::FunctionCall), "%1 is not a function"),
        (at(Op::Return), 1 << 16, at(Op::FunctionEnd), "ends in a terminator"),
    ];
    for (index, value, offset, cause) in cases {
        let mut damaged = words.clone();
        damaged[index] = value;
        let error = Spirv::new(&damaged).unwrap_err();
        assert!(error.offset == offset && error.to_string().contains(cause), "wanted {cause} at {offset}: {error}");
    }
}

#[test]
fn a_type_cannot_contain_itself() {
    for declarations in [
        "%s = OpTypeStruct %s",
        "%a = OpTypeRuntimeArray %s  %s = OpTypeStruct %a",
        "OpTypeForwardPointer %p Private  %s = OpTypeStruct %p  %p = OpTypePointer Private %s",
        "%c = OpSpecConstantOp %int IAdd %c %c",
    ] {
        let error = Spirv::new(&tools::library("", declarations)).unwrap_err();
        assert!(matches!(error.kind, Kind::ForwardReference(_)), "{declarations}: {error}");
    }
    let disguised = tools::library("", "OpTypeForwardPointer %s PhysicalStorageBuffer  %s = OpTypeStruct %s");
    assert!(matches!(Spirv::new(&disguised).unwrap_err().kind, Kind::WrongKindOfId { .. }));
}

#[test]
fn huge_trees_of_types_are_refused() {
    for (levels, members) in [(60, 2), (5000, 1)] {
        let level = |n: usize| format!("%t{} = OpTypeStruct {}\n", n + 1, format!("%t{n} ").repeat(members));
        let declarations = format!("%t0 = OpTypeStruct %int\n{}", (0..levels).map(level).collect::<String>());
        let spirv = Spirv::new(&tools::library("", &declarations)).unwrap();
        let outermost = spirv.iter_global().last().unwrap().result_id.unwrap();
        assert!(matches!(spirv.type_of(outermost.into()).unwrap_err().kind, Kind::TooComplex(_)));
    }
}

#[test]
fn huge_expansions_are_refused() {
    let (decorations, targets) = ("OpDecorate %g Restrict\n".repeat(2000), "%int ".repeat(2000));
    let groups = tools::library(&format!("{decorations} %g = OpDecorationGroup  OpGroupDecorate %g {targets}"), "");
    assert!(matches!(Spirv::new(&groups).unwrap_err().kind, Kind::TooComplex(_)));

    let insertion = "%length = OpConstant %uint 4000000000  %array = OpTypeArray %uint %length
        %null = OpConstantNull %array  %huge = OpSpecConstantOp %array CompositeInsert %length %null 7";
    let error = Spirv::new(&tools::library("", insertion)).unwrap().try_apply_specialization(&HashMap::new());
    assert!(matches!(error.unwrap_err().kind, Kind::Unfoldable(_)));
}
