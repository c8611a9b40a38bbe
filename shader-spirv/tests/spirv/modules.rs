//! A module's sections, constants and version.

use shader_spirv::SpirVCapability as C;
use shader_spirv::*;

use crate::{functions, tools};

#[test]
fn declarations_appear_once() {
    let mut module = SpirVModule::new();
    for capability in [C::Geometry, C::Linkage, C::Shader, C::Matrix, C::Geometry] {
        module.add_capability(capability);
        module.add_extension("SPV_KHR_16bit_storage");
        assert_eq!(module.import_ext_inst("GLSL.std.450"), 1);
    }
    assert_eq!((&module.capabilities[..], module.extensions.len()), (&[C::Geometry, C::Linkage][..], 1));
    let words = module.to_words();
    assert_eq!(words[..5], [SpirVModule::MAGIC, 0x0001_0600, 0, 2, 0]);
    assert_eq!(module.to_bytes(), tools::bytes(&words));
    tools::validate(&words, "spv1.6");
}

#[test]
fn constants_are_interned_by_type_and_bits() {
    let mut module = functions::library();
    let byte = module.type_id(&SpirVType::Int { width: 8, signed: true }).unwrap();
    let pair = module.type_id(&SpirVType::vector(SpirVType::F32, 2)).unwrap();
    assert_eq!(module.constant(byte, 0xFF), module.constant(byte, u64::MAX));
    assert_ne!(module.constant_u32(1), module.constant_i32(1));
    assert_eq!(module.constant_f32(f32::NAN), module.constant_f32(f32::NAN));
    let zeros = [module.constant_f32(0.0), module.constant_f32(-0.0)];
    assert_ne!(zeros[0], zeros[1]);
    assert_eq!(module.constant_composite(pair, &zeros).unwrap(), module.constant_composite(pair, &zeros).unwrap());
    assert_eq!(module.constant_null(pair).unwrap(), module.constant_null(pair).unwrap());
    assert_ne!(module.undef(pair), module.constant_null(pair));

    let float = module.type_id(&SpirVType::F32).unwrap();
    let gain = module.spec_constant(float, 4, 0).unwrap();
    module.constant_composite(pair, &[gain, zeros[0]]).unwrap();
    assert_eq!(module.constants.last().unwrap().opcode, Op::SpecConstantComposite);
    tools::validate(&module.to_words(), "spv1.6");
}

#[test]
fn impossible_constants_are_refused() {
    let mut module = functions::library();
    let [void, uint, pair] =
        [SpirVType::Void, SpirVType::U32, SpirVType::vector(SpirVType::U32, 2)].map(|ty| module.type_id(&ty).unwrap());
    let (one, half) = (module.constant_u32(1), module.constant_f32(0.5));
    module.spec_constant(uint, 0, 1).unwrap();
    for (result, rule) in [
        (module.constant(pair, 0), "made from bits"),
        (module.constant(one.id(), 0), "is not a type"),
        (module.constant_composite(pair, &[one]), "one part for each"),
        (module.constant_composite(pair, &[one, half]), "the type declared for it"),
        (module.constant_null(void), "no null value"),
        (module.spec_constant(uint, 0, 2), "SpecId 0 already belongs"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(rule), "{error}");
    }
}

#[test]
fn hand_made_declarations_come_out_after_what_they_use() {
    let mut module = functions::library();
    let [variable, pointer, array, length, uint] = [(); 5].map(|()| module.fresh_id());
    let new = SpirVInstruction::new;
    let private = || Operand::from(StorageClass::Private);
    module.add_global_var(new(Op::Variable, Some(pointer), Some(variable), vec![private()]));
    module.add_type(new(Op::TypePointer, None, Some(pointer), vec![private(), Operand::IdRef(array)]));
    module.add_type(new(Op::TypeArray, None, Some(array), vec![Operand::IdRef(uint), Operand::IdRef(length)]));
    module.add_constant(new(Op::Constant, Some(uint), Some(length), vec![3u32.into()]));
    module.add_type(new(Op::TypeInt, None, Some(uint), vec![32u32.into(), 0u32.into()]));
    assert_eq!(module.constant_u32(3).id(), length);
    assert!(module.instructions().iter().filter_map(|it| it.result_id).eq([uint, length, array, pointer, variable]));
    tools::validate(&module.to_words(), "spv1.6");
}

#[test]
fn a_type_reaches_itself_through_an_announced_pointer() {
    let mut module = functions::library();
    module.add_capability(C::PhysicalStorageBufferAddresses);
    module.set_memory_model(AddressingModel::PhysicalStorageBuffer64, MemoryModel::GLSL450);
    let ([node, children, pointer], two) = ([(); 3].map(|()| module.fresh_id()), module.constant_u32(2));
    let class = || Operand::from(StorageClass::PhysicalStorageBuffer);
    let ty = |opcode, id, operands| SpirVInstruction::new(opcode, None, id, operands);
    module.add_type(ty(Op::TypeStruct, Some(node), vec![Operand::IdRef(children)]));
    module.add_type(ty(Op::TypeArray, Some(children), vec![Operand::IdRef(pointer), two.into()]));
    module.add_type(ty(Op::TypePointer, Some(pointer), vec![class(), Operand::IdRef(node)]));
    module.add_type(ty(Op::TypeForwardPointer, None, vec![Operand::IdRef(pointer), class()]));
    tools::validate(&module.to_words(), "spv1.6");
    let read = Spirv::new(&module.to_words()).unwrap().type_of(node.into()).unwrap();
    assert_eq!(read.to_string(), "struct { [buffer_address; 2] }");
}

#[test]
fn the_version_rises_to_what_the_contents_need() {
    let cases = [
        (C::Int64, None, Version::V1_0),
        (C::GroupNonUniformBallot, None, Version::V1_3),
        (C::RayQueryKHR, Some("SPV_KHR_ray_query"), Version::V1_4),
        (C::StorageBuffer8BitAccess, None, Version::V1_5),
        (C::StorageBuffer8BitAccess, Some("SPV_KHR_8bit_storage"), Version::V1_0),
        (C::DemoteToHelperInvocation, None, Version::V1_6),
    ];
    for (capability, extension, expected) in cases {
        let mut module = functions::shader(Version::V1_0);
        module.add_capability(C::Linkage);
        module.add_capability(capability);
        extension.into_iter().for_each(|name| module.add_extension(name));
        assert_eq!((module.effective_version(), module.to_words()[1]), (expected, expected.to_word()));
        tools::validate(&module.to_words(), &format!("spv{expected}"));
    }
    assert_eq!(functions::summing_kernel(Version::V1_0).unwrap().effective_version(), Version::V1_3);
}

#[test]
fn an_overlong_instruction_is_an_error() {
    let mut module = functions::library();
    module.add_extension("x".repeat(300_000));
    assert!(matches!(module.try_to_words(), Err(BuildError::InstructionTooLong { opcode: Op::Extension, .. })));
}
