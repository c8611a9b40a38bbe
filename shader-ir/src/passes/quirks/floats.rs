//! Keeps drivers from folding floats wrongly, by hiding what they are. That takes a value which only the twin has.

use rustc_hash::FxHashMap;
use shader_abi::Quirk;

use crate::passes::twin::Twin;
use crate::*;

/// Makes values that a driver can't see through.
pub struct Hider<'p> {
    twin: Twin<'p>,
    /// Each value has a test of its own, or a choice between two could be moved inside it.
    numbers: FxHashMap<Value, u32>,
}

impl<'p> Hider<'p> {
    pub fn new(twin: Twin<'p>) -> Self {
        Self { twin, numbers: FxHashMap::default() }
    }

    /// Drivers fold `x * 0.0` and `0.0 / x` to zero even when they are told to keep NaNs.
    pub fn hide_zero_factors(&mut self, module: &mut Module) {
        module.rewrite(|writer, mut inst| {
            if matches!(inst.op, Op::Arith(Arith::Mul | Arith::Div) | Op::Scale | Op::Math(Math::Fma)) {
                for arg in &mut inst.args {
                    if has_float_zero(writer.module, *arg) {
                        let almost_two = u64::MAX >> (66 - writer.module.type_of(*arg).lane().bits());
                        *arg = self.or_decoy(writer, *arg, almost_two);
                    }
                }
            }
            writer.keep(inst);
        });
    }

    /// Lavapipe 22 drops the sign of every zero that it can work out, and takes a product with one for zero. So each
    /// float is hidden from it where it starts: as a constant, in an array, or as an integer.
    pub fn hide_known_floats(&mut self, module: &mut Module) {
        module.rewrite(|writer, mut inst| {
            let starts_a_float = match &inst.op {
                Op::Select | Op::Construct | Op::Call(..) => {
                    self.hide_constants(writer, &mut inst.args);
                    false
                }
                Op::Arith(Arith::Add | Arith::Sub) => {
                    for arg in &mut inst.args {
                        if has_float_zero(writer.module, *arg) {
                            *arg = self.of_unknown_range(writer, *arg);
                        }
                    }
                    false
                }
                // Its term is a float's bits.
                Op::Atomic(Atomic::FloatAdd, ..) => {
                    if let Some(term @ Value::Const(..)) = inst.args.last_mut() {
                        *term = self.of_unknown_range(writer, *term);
                    }
                    false
                }
                Op::Convert | Op::Bitcast => !is_float(&writer.module.type_of(inst.args[0])),
                Op::Load(access) => matches!(
                    writer.module.memory(access.memory).kind,
                    MemoryKind::Local | MemoryKind::Table(_) | MemoryKind::Spliced(_)
                ),
                _ => false,
            };
            if starts_a_float && is_float(&writer.module.result_type(&inst)) {
                self.hide_result(writer, &inst);
            } else {
                writer.keep(inst);
            }
        });
        module.edit_blocks(|module, block| self.hide_ahead_of_branches(module, block));
        module.rewrite_exits(|writer, exit| self.hide_constants(writer, exit.arguments_mut()));
    }

    /// A side of a branch that is only a jump stays so. The emitter then gives it no block.
    fn hide_ahead_of_branches(&mut self, module: &mut Module, block: &mut Block) {
        let count = block.stmts.len();
        for (at, mut stmt) in std::mem::take(&mut block.stmts).into_iter().enumerate() {
            if let Stmt::If { body, .. } = &mut stmt {
                let sides = [(body.stmts.is_empty(), &mut body.exit), (at + 1 == count, &mut block.exit)];
                for (_, exit) in sides.into_iter().filter(|(is_only_a_jump, _)| *is_only_a_jump) {
                    block.stmts.extend(module.write(|writer| self.hide_constants(writer, exit.arguments_mut())));
                }
            }
            block.stmts.push(stmt);
        }
    }

    /// The same driver concludes that `abs` of the least integer is positive.
    pub fn hide_absolute_values(&mut self, module: &mut Module) {
        if !module.any(|inst| inst.op == Op::Math(Math::Abs)) {
            return;
        }
        module.rewrite(|writer, inst| {
            if inst.op == Op::Math(Math::Abs) && writer.module.result_type(&inst).lane().is_signed() {
                self.hide_result(writer, &inst);
            } else {
                writer.keep(inst);
            }
        });
    }

    fn hide_result(&mut self, writer: &mut Writer, inst: &Inst) {
        let plain = writer.copy(inst);
        let hidden = self.of_unknown_range(writer, plain);
        writer.finish(inst, hidden);
    }

    fn hide_constants(&mut self, writer: &mut Writer, values: &mut [Value]) {
        for value in values {
            if writer.module.is_constant(*value) && is_float(&writer.module.type_of(*value)) {
                *value = self.of_unknown_range(writer, *value);
            }
        }
    }

    /// A number that may be negative or a NaN, for all that lavapipe 22 knows.
    fn of_unknown_range(&mut self, writer: &mut Writer, value: Value) -> Value {
        let is_old = writer.has(Quirk::OldLavapipe);
        let hidden = self.or_decoy(writer, value, u64::MAX);
        writer.select(is_old, hidden, value)
    }

    /// The same value, which for all that a driver knows may have the decoy's bits instead.
    fn or_decoy(&mut self, writer: &mut Writer, value: Value, decoy: u64) -> Value {
        let next = self.numbers.len() as u32 + 1;
        let number = *self.numbers.entry(value).or_insert(next);
        let zero = self.twin.hidden_zero(writer);
        let never = writer.test(Op::Equal, zero, Value::u32(number));
        let decoy = writer.splat(&writer.module.type_of(value), decoy);
        writer.select(never, decoy, value)
    }
}

fn is_float(ty: &Type) -> bool {
    ty.is_leaf() && ty.lane().is_float()
}

fn has_float_zero(module: &Module, value: Value) -> bool {
    match value {
        Value::Const(scalar, bits) => scalar.is_float() && bits << (65 - scalar.bits()) == 0,
        _ => module.constant_parts(value).is_some_and(|parts| parts.iter().any(|part| has_float_zero(module, *part))),
    }
}
