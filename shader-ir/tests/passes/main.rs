//! Runs each pass on `NAME.ir`, and compares what it makes with `NAME.after.ir`. `UPDATE_EXPECT=1` rewrites those.

use std::path::Path;

use shader_ir::passes::guards::FailedLoad;
use shader_ir::passes::quirks::floats::Hider;
use shader_ir::passes::quirks::{Drivers, lavapipe, mesa, swiftshader, wgpu};
use shader_ir::passes::twin::{Plan, Reporting, Twin, report};
use shader_ir::passes::uniformity::Uniformity;
use shader_ir::passes::*;
use shader_ir::{Module, text, verify};

fn check(name: &str, pass: fn(&mut Module)) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes").join(name);
    let mut module = text::parse(&std::fs::read_to_string(path.with_extension("ir")).unwrap()).unwrap();
    assert_eq!(verify(&module), Ok(()), "before the pass");
    let before = module.to_string();
    pass(&mut module);
    let after = module.to_string();
    assert_eq!(verify(&module), Ok(()), "{after}");
    assert_ne!(before, after, "the pass does nothing");
    assert_eq!(text::parse(&after).unwrap().to_string(), after, "the text doesn't read back");
    expect_test::expect_file![path.with_extension("after.ir")].assert_eq(&after);
}

/// Binds the module as a twin, and then runs a pass on that.
fn as_twin(module: &mut Module, pass: fn(&mut Module, Twin, &Uniformity)) {
    let workgroup = variation::in_workgroup(module);
    let plan = Plan::new(module, Reporting::Reports);
    let twin = twin::bind(module, &plan, Reporting::Reports);
    let bound = module.to_string();
    pass(module, twin, &workgroup);
    assert_ne!(module.to_string(), bound, "the pass does nothing");
}

fn instrument(module: &mut Module, twin: Twin, workgroup: &Uniformity) {
    report::instrument(module, twin, workgroup);
}

macro_rules! passes {
    ($($name:ident: $pass:expr,)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name), $pass);
        }
    )*};
}

passes! {
    dead_code: dead_code::eliminate,
    if_conversion: if_conversion::convert,
    counters: counters::merge,
    loop_tests: loop_tests::put_first,
    copies: arrays::forward_copies,
    overwritten: arrays::drop_overwritten,
    fills: arrays::fill_by_loops,
    branches: branches::share,
    float_atomics: |ir| _ = float_atomics::make_native(ir),
    exchange_bits: float_atomics::exchange_bits,
    widen_narrow: emulation::narrow::widen,
    split_longs: emulation::long::split,
    proof: |ir| _ = twin::proof::prove(ir, Reporting::Reports),
    silence: silence::drop_reports,
    guards: |ir| guards::speculate_loads(ir, FailedLoad::Zero),
    long_tables: |ir| long_tables::split(ir, 4),
    zeroing: |ir| zeroing::zero(ir, &ir.workgroup_memories()),
    portions: portions::guard,
    packed_dots: packed_dots::spell_out,
    one_row: twin::grid::offer_one_row,
    flip_y: outputs::flip_y,
    clamp_depth: outputs::clamp_depth,
    check_outputs: outputs::check,
    confine_layer: outputs::confine_layer,
    launch: meshes::launch,
    hand_over: |ir| meshes::hand_over(ir, ir.workgroup_memories()[0], ir.interface.outputs[0].span),
    parameters: |ir| _ = parameters::gather(ir, &ir.interface.value_fields().0, None),
    helpers: helpers::skip_atomic_loops,
    unwinding: |ir| unwinding::unwind(ir, None),
    quads: |ir| quads::keep_whole(ir, false),

    report: |ir| as_twin(ir, instrument),
    print: |ir| as_twin(ir, instrument),
    slices: |ir| as_twin(ir, |ir, twin, _| twin::slices::offset(ir, twin)),
    grid: |ir| as_twin(ir, |ir, twin, _| twin::grid::join(ir, twin)),
    vertices: |ir| as_twin(ir, |ir, _, _| twin::vertices::pull(ir)),

    widen_loop_tests: |ir| mesa::widen_loop_tests(ir, Drivers::Faulty),
    round_doubles: |ir| lavapipe::round_doubles(ir, Drivers::Faulty),
    ask_each_texture: swiftshader::ask_each_texture,
    convert_by_halves: swiftshader::convert_by_halves,
    keep_nans: swiftshader::keep_nans,
    drop_fences: lavapipe::drop_fences,
    stop_padding: |ir| as_twin(ir, |ir, twin, _| lavapipe::stop_padding(ir, twin)),
    keep_loop_results: |ir| as_twin(ir, lavapipe::keep_loop_results),
    hide_zero_factors: |ir| as_twin(ir, |ir, twin, _| Hider::new(twin).hide_zero_factors(ir)),
    hide_known_floats: |ir| as_twin(ir, |ir, twin, _| Hider::new(twin).hide_known_floats(ir)),
    hide_absolute_values: |ir| as_twin(ir, |ir, twin, _| Hider::new(twin).hide_absolute_values(ir)),
    special_floats: wgpu::spell_special_floats,
}
