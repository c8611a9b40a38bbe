//! Assembly text, with spirv-as and spirv-dis as the judges.

use shader_spirv::*;

use crate::{corpus, functions, tools};

/// spirv-as numbers ids by first appearance, so the same instructions assemble alike under any names.
#[track_caller]
pub fn assert_says(text: &str, words: &[u32], environment: &str) {
    let assembled = tools::assemble(text, environment);
    tools::validate(&assembled, environment);
    assert_eq!(assembled.len(), words.len());
    assert!(assembled == tools::assemble(&tools::disassemble(words), environment), "{text}");
}

#[test]
fn a_built_kernel_is_printed() {
    let module = functions::summing_kernel(Version::V1_3).unwrap();
    assert_says(&module.emit_text(), &module.to_words(), "vulkan1.1");
    assert_eq!(Spirv::new(&module.to_words()).unwrap().emit_text(), module.emit_text());
    insta::assert_snapshot!(module.emit_text());
}

#[test]
fn other_compilers_modules_reassemble() {
    for sample in corpus::ALL.iter() {
        assert_says(&Spirv::new(&sample.words).unwrap().emit_text(), &sample.words, sample.environment);
    }
    let with_source = corpus::build("walk.comp", "vulkan1.2", &["-g"]);
    assert_says(&Spirv::new(&with_source).unwrap().emit_text(), &with_source, "vulkan1.2");
}

#[test]
fn every_constant_keeps_its_bits() {
    let mut module = functions::library();
    let mut random = fastrand::Rng::with_seed(1);
    let integers = [8, 16, 32, 64].into_iter().flat_map(|width| [false, true].map(|signed| (width, Some(signed))));
    for (width, signed) in integers.chain([16, 32, 64].map(|width| (width, None))) {
        let ty = signed.map_or(SpirVType::Float { width }, |signed| SpirVType::Int { width, signed });
        let ty = module.type_id(&ty).unwrap();
        // Runs of ones reach both zeros, the denormals, the infinities and NaNs, and the least and greatest values.
        let runs = (0..=width).flat_map(|top| (0..=top).map(move |low| ((1u128 << top) - (1 << low)) as u64));
        for bits in runs.chain(std::iter::repeat_with(|| random.u64(..)).take(300)) {
            module.constant(ty, bits).unwrap();
        }
    }
    let values = |words: &[u32]| -> Vec<_> {
        let spirv = Spirv::new(words).unwrap();
        spirv.iter_global().map(|global| global.operands.clone()).collect()
    };
    let assembled = tools::assemble(&module.emit_text(), "spv1.6");
    tools::validate(&assembled, "spv1.6");
    let (actual, expected) = (values(&assembled), values(&module.to_words()));
    assert_eq!(actual.len(), expected.len());
    assert_eq!(actual.iter().zip(&expected).find(|(actual, expected)| actual != expected), None);
}

#[test]
fn awkward_names_stay_apart() {
    let mut module = functions::library();
    let long = "x".repeat(300);
    let names = ["x", "x_5", "x", "x", "7", "_7", "", "uint", "a \"b\" \\ c\nd ; é", "nul\0rest", "uint_11", &long];
    for (value, name) in (0..).zip(names) {
        let constant = module.constant_u32(value);
        module.set_name(constant.id(), name);
    }
    assert_says(&module.emit_text(), &module.to_words(), "spv1.6");
}

#[test]
fn long_source_text_is_continued() {
    let mut module = functions::library();
    module.add_source(SourceLanguage::GLSL, 450, None, Some(&"é".repeat(150_000)));
    assert_eq!(module.instructions().iter().filter(|it| it.opcode == Op::SourceContinued).count(), 1);
    assert_says(&module.emit_text(), &module.to_words(), "spv1.6");
}
