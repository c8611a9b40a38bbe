//! Numbers what the twin can say, and where each panic comes from, for the runtime to look up.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::{CallId, Caller, Format, Message, Module, Span};

#[derive(Default)]
pub struct Origins {
    /// Inlined copies of one message are listed once.
    pub messages: Vec<Message>,
    pub panics: Vec<Origin>,
    /// The calls that lead to some panic, and each one's place in this list.
    pub calls: Vec<CallId>,
    pub call_numbers: FxHashMap<CallId, u32>,
    message_numbers: FxHashMap<(Span, Rc<Format>), Vec<u32>>,
    panic_numbers: FxHashMap<Origin, u32>,
}

/// A panic's message, and how the shader came to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Origin {
    pub message: u32,
    pub parameter: Option<u32>,
    pub caller: Caller,
}

impl Origins {
    pub fn message(&mut self, message: &Message) -> u32 {
        let alike = self.message_numbers.entry((message.span, message.format.clone())).or_default();
        if let Some(known) = alike.iter().find(|it| self.messages[**it as usize].arguments == message.arguments) {
            return *known;
        }
        let number = self.messages.len() as u32;
        alike.push(number);
        self.messages.push(message.clone());
        number
    }

    pub fn panic(&mut self, module: &Module, message: &Message) -> u32 {
        if let Caller::Call(call) = message.caller {
            self.call(module, call);
        }
        let origin = Origin { message: self.message(message), parameter: message.parameter, caller: message.caller };
        *self.panic_numbers.entry(origin).or_insert_with(|| {
            self.panics.push(origin);
            self.panics.len() as u32 - 1
        })
    }

    pub fn call(&mut self, module: &Module, id: CallId) -> u32 {
        if let Some(known) = self.call_numbers.get(&id) {
            return *known;
        }
        if let Caller::Call(outer) = module.call(id).caller {
            self.call(module, outer);
        }
        let number = self.calls.len() as u32;
        self.calls.push(id);
        self.call_numbers.insert(id, number);
        number
    }
}
