//! Derivatives among the running pixels of a quad, as `run_on_cpu` takes them: from the pixel's own row if both of its
//! pixels run, or else from the other row, or else zero. Columns are alike.
//!
//! Derivatives are the only means by which every device lets pixels see each other. They are exact here, because
//! whatever must not count is first made zero.

use super::predication::Predication;
use crate::*;

const FLOAT: Type = Type::Scalar(Scalar::F32);
const ZERO: Value = Value::Const(Scalar::F32, 0);

/// The derivative along an axis, and the one across it.
const AXES: [(Derivative, Derivative); 2] = [(Derivative::X, Derivative::Y), (Derivative::Y, Derivative::X)];

impl Predication<'_> {
    /// Writes the part of an instruction that takes all four pixels. Returns the rest, for those that run.
    pub fn among_running(&mut self, inst: Inst) -> Option<Inst> {
        self.span = inst.span;
        let result = inst.result.expect("a derivative and a sample have results");
        match inst.op {
            Op::Derivative(kind) => {
                let value = inst.args[0];
                let ty = self.module.type_of(inst.args[0]);
                match kind {
                    Derivative::X => self.define_derivative(result, value, AXES[0]),
                    Derivative::Y => self.define_derivative(result, value, AXES[1]),
                    Derivative::Width => {
                        let sizes = self.gradients(value).map(|it| self.op(Op::Math(Math::Abs), &[it], &ty));
                        self.define(result, Op::Arith(Arith::Add), &sizes);
                    }
                }
                None
            }
            Op::Image(kind @ (Image::Sample | Image::SampleBias), texture, sampler) => {
                let (index, at) = (inst.args[0], inst.args[1]);
                let MemoryKind::Image(image) = self.module.memory(texture).kind else {
                    unreachable!("this is no image")
                };
                let point = match image.dimension {
                    Dimension::D2Array => self.op(Op::Shuffle([0, 1].into()), &[at], &Type::Vector(Scalar::F32, 2)),
                    Dimension::CubeArray => {
                        self.op(Op::Shuffle([0, 1, 2].into()), &[at], &Type::Vector(Scalar::F32, 3))
                    }
                    _ => at,
                };
                let mut gradients = self.gradients(point);
                if kind == Image::SampleBias {
                    let factor = self.op(Op::Math(Math::Exp2), &inst.args[2..], &FLOAT);
                    gradients = gradients.map(|gradient| self.scaled(gradient, factor));
                }
                let [across, down] = gradients;
                let op = Op::Image(Image::SampleGrad, texture, sampler);
                Some(Inst { op, args: vec![index, at, across, down], ..inst })
            }
            _ => unreachable!("`{}` needs no quad", inst.op),
        }
    }

    /// The same for all four pixels.
    pub fn is_any_running(&mut self) -> Value {
        let mut any = self.is_running();
        for (along, _) in AXES {
            let step = self.step(any, along);
            let is_alike = self.op(Op::Equal, &[step, ZERO], &Type::BOOL);
            let differs = self.op(Op::Not, &[is_alike], &Type::BOOL);
            any = self.op(Op::Arith(Arith::Or), &[any, differs], &Type::BOOL);
        }
        any
    }

    fn gradients(&mut self, value: Value) -> [Value; 2] {
        AXES.map(|axes| {
            let result = self.module.add_var(self.module.type_of(value));
            self.define_derivative(result, value, axes);
            Value::Var(result)
        })
    }

    fn define_derivative(&mut self, result: Var, value: Value, (along, across): (Derivative, Derivative)) {
        let ty = self.module.type_of(value);
        let is_running = self.is_running();
        let zero = self.module.zero(&ty);
        let step = self.step(is_running, along);
        let is_alike = self.op(Op::Equal, &[step, ZERO], &Type::BOOL);
        let is_whole = self.op(Op::Arith(Arith::And), &[is_running, is_alike], &Type::BOOL);

        let value = self.op(Op::Select, &[is_running, value, zero], &ty);
        let difference = self.op(Op::Derivative(along), &[value], &ty);
        let own = self.op(Op::Select, &[is_whole, difference, zero], &ty);

        // Where this line has zero, the change to the other line is that line's own, up to its sign.
        let change = self.op(Op::Derivative(across), &[own], &ty);
        let sign = self.step(is_whole, across);
        let other = self.scaled(change, sign);
        self.define(result, Op::Select, &[is_whole, own, other]);
    }

    /// How a condition changes along an axis: 1, -1 or 0.
    fn step(&mut self, condition: Value, axis: Derivative) -> Value {
        let one = Value::Const(Scalar::F32, 1f32.to_bits().into());
        let number = self.op(Op::Select, &[condition, one, ZERO], &FLOAT);
        self.op(Op::Derivative(axis), &[number], &FLOAT)
    }

    fn scaled(&mut self, value: Value, factor: Value) -> Value {
        let ty = self.module.type_of(value);
        self.op(if ty == FLOAT { Op::Arith(Arith::Mul) } else { Op::Scale }, &[value, factor], &ty)
    }
}
