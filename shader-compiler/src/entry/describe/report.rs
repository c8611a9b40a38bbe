//! What the runtime needs to turn a twin's reports into text.

use shader_abi::report::{CallSite, Caller, Origin, PANIC_HEADER_WORDS, Report};
use shader_abi::{Message, Shape, Variant};
use shader_ir::passes::twin::ReportPlan;
use shader_ir::printed::{self, Printed};
use shader_ir::{self as ir, FuncId, Scalar};

use super::{Describer, list, text};
use crate::lower::Lowering;

impl Describer<'_> {
    pub(super) fn report(&self, plan: &ReportPlan) -> Report {
        let panics = self.origins.panics.iter().map(|panic| Origin {
            message: panic.message,
            parameter: panic.parameter.map(|index| text(&self.module.interface.params[index as usize].name)),
            caller: self.caller(panic.caller, plan),
        });
        let calls = self.origins.calls.iter().map(|id| {
            let call = self.module.call(*id);
            let (file, line, column) = self.cx.session.program.locate(call.span).expect("a call is in the user's code");
            CallSite {
                callee: text(&call.callee),
                file: text(file),
                line,
                column,
                caller: self.caller(call.caller, plan),
            }
        });
        Report {
            binding: plan.binding,
            slot: self.plan.offset(plan.slot),
            slot_words: PANIC_HEADER_WORDS + plan.words(),
            log: plan.log.map(|log| self.plan.offset(log)),
            loops: plan.loops,
            messages: list(self.origins.messages.iter().map(|message| describe_message(self.cx, message))),
            panics: list(panics),
            calls: list(calls),
            strings: list(self.cx.strings.iter().map(|string| text(string))),
        }
    }

    fn caller(&self, caller: ir::Caller, plan: &ReportPlan) -> Caller {
        match caller {
            ir::Caller::Host => Caller::Host,
            ir::Caller::Call(call) => Caller::Call(self.origins.call_numbers[&call]),
            ir::Caller::Outlined(label) => {
                let function = self.module.functions.iter().position(|function| function.label == label);
                let word = function.and_then(|index| plan.caller_word(FuncId(index as u32)));
                Caller::InSlot(word.expect("a function that panics has a word"))
            }
        }
    }
}

pub(super) fn describe_message(cx: &Lowering, message: &ir::Message) -> Message {
    let (file, line, column) = cx.session.program.locate(message.span).expect("a message is at the user's call");
    Message {
        kind: message.format.kind,
        file: text(file),
        line,
        column,
        format: text(&message.format.text),
        slots: list(message.format.slots.iter().map(|(argument, _)| *argument as u32)),
        arguments: list(message.arguments.iter().map(shape)),
    }
}

fn shape(printed: &Printed) -> Shape {
    let inner = |printed: &Printed| &*Box::leak(Box::new(shape(printed)));
    match printed {
        Printed::Ref(_, referent) => shape(referent),
        Printed::Scalar(Scalar::Bool) => Shape::Bool,
        Printed::Scalar(Scalar::Char) => Shape::Char,
        Printed::Scalar(Scalar::Str) => Shape::Str,
        Printed::Scalar(number) if number.is_float() => Shape::Float(number.bits()),
        Printed::Scalar(number) | Printed::Halves(number) if number.is_signed() => Shape::Signed(number.bits()),
        Printed::Scalar(number) | Printed::Halves(number) => Shape::Unsigned(number.bits()),
        Printed::Vector(name, lane, len) => Shape::Vector(text(name), inner(&Printed::Scalar(*lane)), *len),
        Printed::Quaternion(name, lane) => Shape::Vector(text(name), inner(&Printed::Scalar(*lane)), 4),
        Printed::Matrix(name, column, len) => Shape::Matrix(text(name), inner(column), *len),
        Printed::Array(element, len) => Shape::Array(inner(element), *len),
        Printed::Tuple(parts) => Shape::Tuple(list(parts.iter().map(shape))),
        Printed::Struct(only) => Shape::Struct(variant(only)),
        Printed::Enum(variants) => Shape::Enum(list(variants.iter().map(|(tag, it)| (*tag, variant(it))))),
        Printed::Hidden(name) => Shape::Struct(Variant { name: text(&format!("<{name}>")), fields: &[] }),
    }
}

fn variant(printed::Variant { name, fields }: &printed::Variant) -> Variant {
    Variant {
        name: text(name),
        fields: list(fields.iter().map(|(name, field)| (name.as_deref().map(text), shape(field)))),
    }
}
