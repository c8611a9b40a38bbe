//! The bytes of string literals. A `str` is the number of its literal.

use std::rc::Rc;

use shader_ir::{Op, Scalar, Step, Type, Value};

use super::Specializer;
use super::val::{Root, Val};

/// Held constants are numbered from 1, and these tables from here.
const FIRST_KEY: u32 = 1 << 31;

impl Specializer<'_, '_> {
    /// A slice into a table of the literals that `text` may be.
    pub(super) fn text_bytes(&mut self, text: Value) -> Val {
        let count = self.cx.strings.len() as u32;
        let (numbers, key) = match text.bits() {
            Some(number) => (number as u32..count.min(number as u32 + 1), 2 * number as u32),
            None => (0..count, 2 * count + 1),
        };
        let mut bytes = Vec::new();
        let mut start = Value::u32(0);
        let mut len = Value::u32(0);
        for number in numbers {
            let literal = self.cx.strings[number as usize].clone();
            let is_it = self.ir.test(Op::Equal, text, Value::u32(number));
            start = self.ir.select(is_it, Value::u32(bytes.len() as u32), start);
            len = self.ir.select(is_it, Value::u32(literal.len() as u32), len);
            bytes.extend(literal.bytes().map(|byte| Val::Leaf(Value::Const(Scalar::U8, byte.into()))));
        }
        let ty = Type::Array(Rc::new(Type::Scalar(Scalar::U8)), bytes.len() as u32);
        self.held.insert(FIRST_KEY + key, (Val::parts(bytes), ty));
        let first = Val::pointer(Root::Held(FIRST_KEY + key)).moved(|pointee| pointee.step(Step::Index));
        Val::parts(vec![self.offset(first, start, Value::TRUE), Val::Leaf(len)])
    }
}
