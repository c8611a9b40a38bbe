//! The function builder.

use shader_spirv::*;

use crate::tools;

pub fn shader(version: Version) -> SpirVModule {
    let mut module = SpirVModule::with_version(version);
    module.add_capability(SpirVCapability::Shader);
    module
}

/// A module that needs no entry point, and can declare every scalar type.
pub fn library() -> SpirVModule {
    use SpirVCapability as C;
    let mut module = shader(Version::V1_6);
    [C::Linkage, C::Int8, C::Int16, C::Int64, C::Float16, C::Float64]
        .into_iter()
        .for_each(|c| module.add_capability(c));
    module
}

/// Makes `function` the compute entry point `main`.
pub fn add_main(module: &mut SpirVModule, function: FunctionBuilder) -> u32 {
    let function = function.finish(module).unwrap();
    let main = module.add_function(function);
    module.add_entry_point(ExecutionModel::GLCompute, main, "main", module.interface_of(main));
    module.add_execution_mode(main, ExecutionMode::LocalSize(64, 1, 1));
    main
}

pub fn void_function(module: &mut SpirVModule) -> (FunctionBuilder, Block) {
    let void = module.type_id(&SpirVType::Void).unwrap();
    let mut function = FunctionBuilder::new(module, void);
    let entry = function.block(module);
    (function, entry)
}

/// `fn root(x: f32) -> f32`, with a switch.
fn add_root(m: &mut SpirVModule) -> Result<u32, BuildError> {
    let (float, int) = (m.type_id(&SpirVType::F32)?, m.type_id(&SpirVType::I32)?);
    let mut f = FunctionBuilder::new(m, float);
    let x = f.parameter(m, float);
    let mut entry = f.block(m);
    let [negative, other, merge] = [(); 3].map(|()| f.label(m));
    let whole = entry.op(m, Op::ConvertFToS, int, &[x]);
    entry.selection_merge(merge, SelectionControl::NONE);
    f.switch(m, entry, int, whole, other, &[(-1i64 as u64, negative), (0, negative)]);

    let (negative, mut other) = (f.open(negative), f.open(other));
    let root = other.glsl(m, GlslOp::Sqrt, float, &[x]);
    f.return_value(other, root);
    f.return_value(negative, m.constant_f32(-0.5));
    let merge = f.open(merge);
    f.unreachable(merge);
    let function = f.finish(m)?;
    m.set_name(function.id(), "root");
    Ok(m.add_function(function))
}

/// Sums the roots of a buffer's first ten floats into the invocation's own element.
pub fn summing_kernel(version: Version) -> Result<SpirVModule, BuildError> {
    let mut module = shader(version);
    let m = &mut module;
    let (float, uint, boolean) =
        (m.type_id(&SpirVType::F32)?, m.type_id(&SpirVType::U32)?, m.type_id(&SpirVType::Bool)?);
    let floats = SpirVType::StridedRuntimeArray { element: Box::new(SpirVType::F32), stride: 4 };
    let block = SpirVType::LaidOutStruct { members: vec![StructMember::new(floats, 0)], kind: StructKind::Block };
    let block = m.type_id(&block)?;
    m.set_name(block, "Data");
    m.set_member_name(block, 0, "values");
    let data = m.global_variable(StorageClass::StorageBuffer, block, None)?;
    m.set_name(data.id(), "data");
    m.decorate(data.id(), Decoration::DescriptorSet(0));
    m.decorate(data.id(), Decoration::Binding(3));
    let index = m.global_variable(StorageClass::Input, uint, None)?;
    m.decorate(index.id(), Decoration::BuiltIn(BuiltIn::LocalInvocationIndex));
    m.global_variable(StorageClass::Private, uint, None)?;
    let element = m.pointer_type_id(StorageClass::StorageBuffer, float)?;
    let file = m.source_file("sum.rs");
    m.add_source(SourceLanguage::Unknown, 0, Some(file), None);
    let root = add_root(m)?;

    let (mut f, entry) = void_function(m);
    let [header, body, merge] = [(); 3].map(|()| f.label(m));
    let (zero, one, ten) = (m.constant_u32(0), m.constant_u32(1), m.constant_u32(10));
    let i = f.phi(m, header, uint);
    f.add_incoming(i, zero, entry.label());
    f.branch(entry, header);

    let mut test = f.open(header);
    test.loop_merge(merge, body, LoopControl::NONE);
    let more = test.op(m, Op::ULessThan, boolean, &[i.value(), ten]);
    f.branch_conditional(test, more, body, merge);

    let mut step = f.open(body);
    let nothing = m.constant_null(float)?;
    let sum = f.variable(m, float, Some(nothing));
    step.line(file, 7, 9);
    let place = step.access_chain(m, element, data, &[zero, i.value()]);
    step.line(file, 7, 9);
    let x = step.load(m, float, place);
    let (x, so_far) = (step.call(m, float, root, &[x]), step.load(m, float, sum));
    let total = step.op(m, Op::FAdd, float, &[so_far, x]);
    m.decorate(total.id(), Decoration::NoContraction);
    step.store(sum, total);
    step.no_line();
    let next = step.op(m, Op::IAdd, uint, &[i.value(), one]);
    f.add_incoming(i, next, body);
    f.branch(step, header);

    let mut end = f.open(merge);
    let (index, total) = (end.load(m, uint, index), end.load(m, float, sum));
    let place = end.access_chain(m, element, data, &[zero, index]);
    end.store(place, total);
    f.return_void(end);
    add_main(m, f);
    Ok(module)
}

#[test]
fn a_kernel_with_a_loop_a_switch_and_a_call_is_valid() {
    for (version, environment, listed) in [(Version::V1_3, "vulkan1.1", 1), (Version::V1_6, "vulkan1.3", 2)] {
        let module = summing_kernel(version).unwrap();
        let words = module.to_words();
        tools::validate(&words, environment);
        assert_eq!(words[1], version.to_word());
        assert_eq!(module.entry_points[0].3.len(), listed, "only used variables, and before 1.4 only inputs");
        assert_eq!(module.estimate_word_count() as usize, words.len());
        assert_eq!(summing_kernel(version).unwrap().to_words(), words);
    }
}

#[test]
fn a_function_that_would_be_malformed_cannot_be_finished() {
    type Mistake = fn(&mut SpirVModule, &mut FunctionBuilder, Block);
    let cases: [(Mistake, &str); _] = [
        (|_, _, entry| drop(entry), "never terminated"),
        (
            |m, f, entry| {
                let nowhere = f.label(m);
                f.branch(entry, nowhere);
            },
            "never opened",
        ),
        (|_, f, entry| drop(f.open(entry.label())), "opened twice"),
        (|m, f, entry| f.branch(entry, void_function(m).1.label()), "another function"),
        (
            |_, f, mut entry| {
                entry.effect(Op::Return, &[]);
                f.return_void(entry);
            },
            "misplaced OpReturn",
        ),
        (
            |m, f, entry| {
                let (next, uint) = (f.block(m), m.type_id(&SpirVType::U32).unwrap());
                f.phi(m, next.label(), uint);
                f.branch(entry, next.label());
                f.return_void(next);
            },
            "one value for each predecessor",
        ),
    ];
    for (mistake, cause) in cases {
        let mut module = library();
        let (mut function, entry) = void_function(&mut module);
        mistake(&mut module, &mut function, entry);
        let error = function.finish(&mut module).unwrap_err().to_string();
        assert!(error.contains(cause), "wanted {cause}: {error}");
    }
}

#[test]
fn an_imported_function_precedes_its_caller() {
    let m = &mut library();
    let (void, imported) = (m.type_id(&SpirVType::Void).unwrap(), m.fresh_id());
    let (mut caller, mut entry) = void_function(m);
    entry.call(m, void, imported, &[]);
    caller.kill(entry);
    m.decorate(imported, Decoration::LinkageAttributes("elsewhere".into(), LinkageType::Import));
    for function in [caller.finish(m), FunctionBuilder::with_id(imported, void).finish_declaration(m)] {
        m.add_function(function.unwrap());
    }
    tools::validate(&m.to_words(), "spv1.6");
    assert_eq!(Spirv::new(&m.to_words()).unwrap().iter_functions().next().unwrap().id(), imported.into());
}
