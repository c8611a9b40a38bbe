//! The reader, on sound modules.

use shader_spirv::*;

use crate::{corpus, functions, text, tools};

/// A compute shader with a helper and a specialization constant.
pub fn doubler() -> Vec<u32> {
    let source = "#version 450
        layout(constant_id = 3) const uint N = 4;
        const uint M = N * 2 + 1;
        layout(set = 1, binding = 2) buffer Data { uint values[]; };
        uint twice(uint x) { return x + x; }
        void main() { values[gl_GlobalInvocationID.x] = twice(M); }";
    tools::glslc(source, &["-fshader-stage=compute"])
}

#[test]
fn every_section_is_indexed() {
    let spirv = Spirv::new(&doubler()).unwrap();
    assert_eq!(spirv.version(), Version::V1_0);
    assert_eq!(spirv.memory_model(), (AddressingModel::Logical, MemoryModel::GLSL450));
    assert!(spirv.iter_capability().eq([SpirVCapability::Shader]));
    assert!(spirv.iter_ext_inst_import().eq([(Id::from(1), "GLSL.std.450")]));
    assert_eq!((spirv.iter_extension().len(), spirv.iter_entry_point().len(), spirv.iter_functions().len()), (0, 1, 2));
    assert!(spirv.iter_name().len() > 5 && spirv.iter_decoration().all(|it| it.opcode.is_annotation()));

    let main = spirv.iter_entry_point().next().unwrap().function;
    assert!(spirv.iter_execution_mode().eq([(main, &ExecutionMode::LocalSize(1, 1, 1))]));
    let &[twice] = spirv.function(main).callees() else { panic!("main calls one function") };
    assert_eq!(spirv.id(twice).names(), ["twice(u1;"]);
    assert_eq!(spirv.type_of(twice).unwrap().to_string(), "fn(ptr<Function, u32>) -> u32");
    assert_eq!(spirv.function(twice).instructions().last().unwrap().opcode, Op::FunctionEnd);

    let data = spirv.iter_global().find(|it| it.opcode == Op::TypeStruct).unwrap();
    let info = spirv.id(data.result_id.unwrap().into());
    assert_eq!((info.definition(), info.decorations()), (data, &[Decoration::BufferBlock][..]));
    assert_eq!(info.members()[0].names(), ["values"]);
    assert_eq!(info.members()[0].decorations(), [Decoration::Offset(0)]);
    assert!(spirv.try_id(9999.into()).is_none() && spirv.try_function(1.into()).is_none());
}

#[test]
fn words_come_back_as_they_were_from_either_byte_order() {
    for sample in corpus::ALL.iter() {
        let big_endian: Vec<u8> = sample.words.iter().flat_map(|word| word.to_be_bytes()).collect();
        for bytes in [tools::bytes(&sample.words), big_endian] {
            assert_eq!(Spirv::from_bytes(&bytes).unwrap().to_words(), sample.words, "{}", sample.name);
        }
    }
}

#[test]
fn decoration_groups_reach_their_targets() {
    let words = tools::library(
        "OpDecorate %group RelaxedPrecision  %group = OpDecorationGroup
         OpGroupDecorate %group %a %b  OpGroupMemberDecorate %group %pair 1",
        "%pair = OpTypeStruct %float %float  %pointer = OpTypePointer Private %float
         %a = OpVariable %pointer Private  %b = OpVariable %pointer Private",
    );
    tools::validate(&words, "spv1.4");
    let spirv = Spirv::new(&words).unwrap();
    let all = |opcode| spirv.iter_global().filter(move |it| it.opcode == opcode);
    let infos = |opcode| all(opcode).map(|it| spirv.id(it.result_id.unwrap().into()));
    assert!(infos(Op::Variable).map(IdInfo::decorations).eq([&[Decoration::RelaxedPrecision]; 2]));
    assert!(infos(Op::TypeStruct).flat_map(IdInfo::members).map(|it| it.decorations().len()).eq([0, 1]));
}

#[test]
fn a_switch_on_64_bits_is_read_and_printed() {
    let words = tools::library(
        "",
        "%long = OpTypeInt 64 1  %signature = OpTypeFunction %long %long
         %f = OpFunction %long None %signature  %x = OpFunctionParameter %long  %entry = OpLabel
         OpSelectionMerge %end None  OpSwitch %x %end -5000000000 %end 1 %end
         %end = OpLabel  OpReturnValue %x  OpFunctionEnd",
    );
    text::assert_says(&Spirv::new(&words).unwrap().emit_text(), &words, "spv1.4");
}

#[test]
fn source_text_need_not_be_utf8() {
    let words = tools::glslc(b"#version 450\n// caf\xE9\nvoid main() {}", &["-g", "-fshader-stage=compute"]);
    let spirv = Spirv::new(&words).unwrap();
    assert!(spirv.emit_text().contains("// caf?"));
    assert_eq!(spirv.to_words(), words);
}

#[test]
fn a_module_newer_than_the_grammar_is_read() {
    let mut module = functions::summing_kernel(Version::V1_3).unwrap();
    module.add_extension("SPV_XYZ_future");
    module.add_capability(SpirVCapability::Int8);
    let mut words = module.to_words();
    let (capability, sum) = (tools::offsets(&words)[1], tools::offset_of(&words, Op::FAdd));
    words[sum] |= 0xFFF0;
    assert_eq!(Spirv::new(&words).unwrap_err().offset, sum, "nothing announces it, so it is damage");

    words[capability + 1] = 60_000;
    let spirv = Spirv::new(&words).unwrap();
    assert_eq!(spirv.reflect(spirv.iter_entry_point().next().unwrap()).unwrap().bindings.len(), 1);
    assert_eq!(spirv.to_words(), words);
    assert!(spirv.emit_text().contains(&format!(" !{:#x} !{:#x} ", words[sum], words[sum + 1])));
}
