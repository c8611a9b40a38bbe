//! Cooperative matrices. Each lane holds all of one, row by row.

use shader_ir::*;

use super::control::Translator;
use super::{Collective, Operand, Step};
use crate::kernels::Operation;

impl Translator<'_> {
    pub(super) fn matrix(&mut self, inst: &Inst, op: &Matrix) {
        let operands = self.all_scalars(&inst.args);
        self.push(Step::Cooperate(operands.clone(), self.site));
        match op {
            Matrix::Splat => {
                self.name(inst, vec![operands[0]; self.matrix_type(inst.result.map(Value::Var)).numbers()])
            }
            Matrix::MulAdd => self.mul_add(inst),
            Matrix::Load(major, access) => {
                let ty = self.matrix_type(inst.result.map(Value::Var));
                let numbers = self.indices(ty, *major, operands[1], operands[2]).into_iter().map(|index| {
                    let slot = Operand::Slot(self.allocate(1));
                    let mut transfer = self.transfer(access, &inst.args, vec![slot]);
                    transfer.indices[0].operand = index;
                    self.push(Step::Load(transfer));
                    slot
                });
                let numbers = numbers.collect();
                self.name(inst, numbers);
            }
            Matrix::Store(major, access) => {
                // One lane stands for whichever would write each number.
                let result = self.allocate(1);
                let elect =
                    Collective { op: Subgroup::Elect, operands: Vec::new(), combines: None, result, site: self.site };
                self.push(Step::Subgroup(elect));
                let guard = self.compute(
                    Operation::Arith(Arith::And),
                    (Scalar::Bool, Scalar::Bool),
                    &[operands[0], Operand::Slot(result)],
                );
                let ty = self.matrix_type(Some(inst.args[3]));
                for (index, number) in
                    self.indices(ty, *major, operands[1], operands[2]).into_iter().zip(&operands[3..])
                {
                    let mut transfer = self.transfer(access, &inst.args, vec![*number]);
                    (transfer.guard, transfer.indices[0].operand) = (guard, index);
                    self.push(Step::Store(transfer));
                }
            }
        }
    }

    fn matrix_type(&self, value: Option<Value>) -> MatrixType {
        let Some(Type::Scalar(Scalar::Matrix(ty))) = value.map(|value| self.module.type_of(value)) else {
            unreachable!("this value is a matrix")
        };
        ty
    }

    /// Where each number lies in its array.
    fn indices(&mut self, ty: MatrixType, major: Major, start: Operand, stride: Operand) -> Vec<Operand> {
        let places = (0..ty.rows).flat_map(|row| (0..ty.columns).map(move |column| [row, column]));
        let index = |[row, column]: [u8; 2]| {
            let [line, within] = if major == Major::Row { [row, column] } else { [column, row] };
            let [line, within] = [line, within].map(|number| self.constant(number.into()));
            let skipped = self.arith(Arith::Mul, Scalar::U32, line, stride);
            let first = self.arith(Arith::Add, Scalar::U32, start, skipped);
            self.arith(Arith::Add, Scalar::U32, first, within)
        };
        places.map(index).collect()
    }

    fn mul_add(&mut self, inst: &Inst) {
        let [a_type, _, sum_type] = [0, 1, 2].map(|at| self.matrix_type(Some(inst.args[at])));
        let (lane, depth, width) = (sum_type.component(), usize::from(a_type.columns), usize::from(sum_type.columns));
        let [a, b] = [0, 1].map(|at| {
            let factor = self.scalars(inst.args[at]);
            factor.into_iter().map(|number| self.convert(number, a_type.component(), lane)).collect::<Vec<_>>()
        });
        let mut sums = self.scalars(inst.args[2]);
        for (at, sum) in sums.iter_mut().enumerate() {
            for step in 0..depth {
                let product = self.arith(Arith::Mul, lane, a[at / width * depth + step], b[step * width + at % width]);
                *sum = self.arith(Arith::Add, lane, *sum, product);
            }
        }
        self.name(inst, sums);
    }

    fn arith(&mut self, op: Arith, lane: Scalar, a: Operand, b: Operand) -> Operand {
        self.compute(Operation::Arith(op), (lane, lane), &[a, b])
    }
}
