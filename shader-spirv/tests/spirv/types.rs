//! Declaring types, and reading them back.

use shader_spirv::SpirVType as T;
use shader_spirv::*;

use crate::{functions, text, tools};

fn strided(element: T, length: u32, stride: u32) -> T {
    T::StridedArray { element: Box::new(element), length, stride }
}

fn laid_out(ty: T, offset: u32, kind: StructKind) -> T {
    T::LaidOutStruct { members: vec![StructMember::new(ty, offset)], kind }
}

fn image(sampled: u32) -> T {
    let (sampled_type, format) = (Box::new(T::F32), ImageFormat::Unknown);
    T::Image { sampled_type, dim: ImageDim::Cube, depth: 0, arrayed: 0, ms: 0, sampled, format }
}

#[test]
fn each_type_has_one_id_of_its_own_and_reads_back() {
    let matrix = T::matrix(T::vector(T::F32, 4), 3);
    let record = T::Struct(vec![T::array(matrix.clone(), 5), T::I32, T::Bool]);
    let by_rows = StructMember::new(matrix, 16).with(Decoration::RowMajor).with(Decoration::MatrixStride(16));
    let element = || Box::new(T::F32);
    let types = [
        T::Function { return_type: Box::new(T::Void), param_types: vec![T::pointer(StorageClass::Function, record)] },
        T::vector(T::Bool, 3),
        T::Struct(vec![T::F32]),
        laid_out(T::F32, 0, StructKind::Plain),
        laid_out(T::F32, 4, StructKind::Plain),
        laid_out(T::F32, 0, StructKind::Block),
        T::LaidOutStruct { members: vec![by_rows], kind: StructKind::Plain },
        T::array(T::F32, 4),
        strided(T::F32, 4, 4),
        strided(T::F32, 4, 16),
        T::RuntimeArray(element()),
        T::StridedRuntimeArray { element: element(), stride: 4 },
        T::SpecArray { element: element(), spec_id: Some(2), default_length: 4 },
        T::StridedSpecArray { element: element(), spec_id: Some(2), default_length: 4, stride: 4 },
        T::SampledImage(Box::new(image(1))),
        T::Sampler,
        T::AccelerationStructure,
        T::RayQuery,
        T::BufferAddress,
    ];
    let mut module = functions::library();
    module.add_capability(SpirVCapability::RayQueryKHR);
    module.add_capability(SpirVCapability::PhysicalStorageBufferAddresses);
    module.add_extension("SPV_KHR_ray_query");
    let ids = types.clone().map(|ty| module.type_id(&ty).unwrap());
    text::assert_says(&module.emit_text(), &module.to_words(), "spv1.6");
    let spirv = Spirv::new(&module.to_words()).unwrap();
    for (ty, id) in types.iter().zip(ids) {
        assert_eq!(module.type_id(ty), Ok(id));
        assert_eq!(spirv.type_of(id.into()).as_ref(), Ok(ty));
    }
    insta::assert_snapshot!(types.map(|ty| format!("{ty}\n")).concat());
}

#[test]
fn an_impossible_type_names_its_rule_and_adds_nothing() {
    let cases = [
        (T::Int { width: 7, signed: false }, "8, 16, 32 or 64 bits"),
        (T::Struct(vec![T::U32, T::Float { width: 24 }]), "`f24`: a float has"),
        (T::vector(T::vector(T::F32, 2), 2), "components are scalars"),
        (T::vector(T::F32, 5), "2, 3 or 4 components"),
        (T::matrix(T::F32, 2), "columns are vectors of floats"),
        (T::array(T::F32, 0), "at least 1"),
        (T::array(T::Void, 1), "cannot be void"),
        (T::Struct(vec![T::RuntimeArray(Box::new(T::F32)), T::F32]), "last member"),
        (T::SampledImage(Box::new(image(2))), "storage image"),
        (laid_out(T::Bool, 0, StructKind::Block), "a bool has no size"),
        (laid_out(T::matrix(T::vector(T::F32, 2), 2), 0, StructKind::Block), "MatrixStride"),
        (strided(T::array(T::F32, 2), 2, 8), "laid out too"),
    ];
    let mut module = SpirVModule::default();
    for (ty, rule) in cases {
        let error = module.type_id(&ty).unwrap_err().to_string();
        assert!(error.contains(rule), "{error}");
    }
    assert_eq!((module.bound, module.types.len()), (1, 0));
}

#[test]
fn a_distinct_struct_shares_only_its_parts() {
    let mut module = functions::library();
    let pair = T::Struct(vec![T::F32, T::F32]);
    let (own, shared) = (module.distinct_type_id(&pair).unwrap(), module.type_id(&pair).unwrap());
    assert_ne!(own, shared);
    assert_eq!(module.distinct_type_id(&T::F32), module.type_id(&T::F32));
    assert_eq!(module.types.len(), 3);
    tools::validate(&module.to_words(), "spv1.6");
}
