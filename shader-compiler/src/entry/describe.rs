//! Writes the constant that tells the runtime about an entry point. In it, `rt` is the runtime and `p` its private module.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;
use shader_ir::printed::{Printed, Variant};
use shader_ir::{CallId, Caller, MemoryKind, Message, Module, Scalar, SpliceId, Type};

use super::interface::*;
use super::twin::{PANIC_HEADER_WORDS, Report, Twin, workgroup_bytes};
use crate::emit::{Emitted, Job, Origin, Origins};
use crate::parse::ast::{Name, Usage};

pub struct Facts<'f> {
    pub job: Job<'f>,
    pub plan: &'f Twin,
    /// The twin's.
    pub module: &'f Module,
    pub strings: &'f [Name],
    pub runs_on_cpu: bool,
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("&[{}]", items.into_iter().collect::<Vec<_>>().join(","))
}

fn option(value: Option<impl ToString>) -> String {
    value.map_or(" ::core::option::Option::None".into(), |value| {
        format!(" ::core::option::Option::Some({})", value.to_string())
    })
}

/// One literal costs rustc far less than one for each word.
fn byte_string(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut escaped = Vec::with_capacity(bytes.len() * 4);
    for &byte in bytes {
        match byte {
            0 => escaped.extend_from_slice(b"\\0"),
            _ => escaped.extend_from_slice(&[
                b'\\',
                b'x',
                DIGITS[usize::from(byte >> 4)],
                DIGITS[usize::from(byte & 15)],
            ]),
        }
    }
    format!("b\"{}\"", String::from_utf8_lossy(&escaped))
}

fn components(lane: Scalar, ty: &Type) -> String {
    let kind = if lane.is_float() {
        "Float"
    } else if lane.is_signed() {
        "Signed"
    } else {
        "Unsigned"
    };
    format!("rt::Components::__new(rt::NumberKind::{kind},{},{})", lane.bytes() * 8, ty.parts().max(1))
}

impl Facts<'_> {
    pub fn compiled(&self, portable: &Emitted, twin: &Emitted, silent: Option<&Emitted>) -> String {
        let (interface, plan) = (self.job.interface, self.plan);
        let workgroup_bytes =
            workgroup_bytes(self.module).saturating_add(twin.more_workgroup_bytes).min(u32::MAX.into());
        let varyings = interface
            .inputs
            .iter()
            .chain(&interface.outputs)
            .filter(|port| matches!(port.kind, PortKind::Varying { .. }));
        let place = match plan.block_binding {
            Some(binding) => format!("Uniform{{binding:{binding}}}"),
            None => format!("Push{{offset:{}}}", self.job.options.stage.push_range().0),
        };
        let [base, total] =
            [plan.base_workgroup, plan.total_workgroups].map(|field| option(field.map(|field| plan.offset(field))));
        let fields = format!(
            "layout:{},words:{},silent_words:{},workgroup_size:{:?},workgroup_bytes:{workgroup_bytes},varying_locations:{},\
             nesting:{},params:{},report:{},tables:{},block:p::Block{{size:{},place:p::BlockPlace::{place},base_workgroup:{base},\
             total_workgroups:{total}}}",
            self.layout(),
            self.words(twin),
            option(silent.map(|silent| self.words(silent))),
            self.job.options.workgroup_size,
            varyings.count(),
            twin.nesting,
            list(interface.params.iter().zip(&plan.params).filter_map(|(param, place)| self.param(param, *place))),
            option(self.report(&twin.origins)),
            option(self.tables()),
            plan.size,
        );
        let id = [0u8, 1].into_iter().fold(0u128, |id, seed| {
            let mut hasher = DefaultHasher::new();
            (seed, &fields).hash(&mut hasher);
            id << 64 | u128::from(hasher.finish())
        });
        let (spirv, runs_on_cpu) = (self.words(portable), self.runs_on_cpu);
        let layouts = self.job.interface.params.iter().map(|param| param.layout.as_ref());
        let layouts = list(layouts.map(|it| option(it.map(|layout| format!("({},{})", layout.size, layout.align)))));
        format!(
            "p::Compiled{{spirv:{spirv},layouts:{layouts},runs_on_cpu:{runs_on_cpu},twin:p::Twin{{id:{id},{fields}}}}}"
        )
    }

    fn words(&self, module: &Emitted) -> String {
        let bytes: Vec<_> = module.words.iter().map(|word| word.to_le_bytes()).collect();
        let words = format!("p::words::<{}>({})", bytes.len(), byte_string(bytes.as_flattened()));
        if module.splices.is_empty() {
            return format!("const{{&{words}}}");
        }
        let splices = list(module.splices.iter().map(|it| {
            let (from, bytes, signed) = (self.start_of(it.constant), it.scalar.bytes(), it.scalar.is_signed());
            format!("p::Splice{{from:{from},to:{},count:{},bytes:{bytes},signed:{signed}}}", it.first, it.count)
        }));
        // Each constant's written type is its count of numbers of that width.
        format!("const{{&unsafe{{p::spliced({words},{splices})}}}}")
    }

    /// The address of a constant that rustc evaluates.
    fn start_of(&self, constant: SpliceId) -> String {
        format!("<p::Id<{}> as p::Constant<_>>::START", constant.0)
    }

    fn tables(&self) -> Option<String> {
        let tables = self.plan.tables.as_ref()?;
        let contents = tables.list.iter().filter_map(|table| match self.module.memory(table.memory).kind {
            MemoryKind::Table(contents) => Some(byte_string(&table.bytes(self.module, contents))),
            // The constant's written type is arrays of numbers, which have this size and no padding.
            MemoryKind::Spliced(constant) => Some(format!(
                "unsafe{{::core::slice::from_raw_parts({},{})}}",
                self.start_of(constant),
                table.layout.size
            )),
            _ => None,
        });
        Some(format!("p::Tables{{binding:{},contents:const{{{}}}}}", tables.binding, list(contents)))
    }

    fn layout(&self) -> String {
        let (interface, stage) = (self.job.interface, self.job.options.stage);
        let binding = |name: &str, at: Binding, kind: &str, count: u32| {
            format!("rt::Binding::__new({name:?},{},{},rt::BindingKind::{kind},{count})", at.set, at.binding)
        };
        let (mut bindings, mut specs, mut buffers) = (Vec::new(), Vec::new(), Vec::new());
        for (index, param) in interface.params.iter().enumerate() {
            let (name, size) = (&*param.name, param.layout.as_ref().map_or(0, |layout| layout.size));
            let mut bind = |kind: &str, count| bindings.extend(param.binding.map(|at| binding(name, at, kind, count)));
            match param.kind {
                ParamKind::Slice { writable } => {
                    bind(&format!("StorageBuffer{{stride:{size},writable:{writable}}}"), 1)
                }
                ParamKind::Uniform => bind(&format!("UniformBuffer{{size:{}}}", size.next_multiple_of(16)), 1),
                ParamKind::Image(Image { class: ImageClass::Storage { .. }, .. }) => bind("StorageImage", 1),
                ParamKind::Image(image) => bind("Texture", image.count.unwrap_or(1)),
                ParamKind::Sampler => bind("Sampler", 1),
                ParamKind::Spec { id } => {
                    let is_bool = param
                        .layout
                        .as_ref()
                        .is_some_and(|it| it.kind == shader_ir::layout::Kind::Scalar(Scalar::Bool));
                    specs.push(format!("rt::SpecConstant::__new({name:?},{id},{})", if is_bool { 4 } else { size }));
                }
                ParamKind::Vertices { per_instance } => {
                    let attributes = list(interface.inputs.iter().filter_map(|input| match input.kind {
                        PortKind::Attribute { location, param, offset, stored, .. } if param == index => {
                            Some(format!("rt::Attribute::__new({location},{offset},{})", components(stored, &input.ty)))
                        }
                        _ => None,
                    }));
                    buffers
                        .push(format!("rt::VertexBuffer::__new({name:?},{size},{per_instance},const{{{attributes}}})"));
                }
                ParamKind::Ports | ParamKind::Workgroup | ParamKind::Value => {}
            }
        }
        let (values, end) = interface.values();
        bindings.extend(
            interface
                .values_binding
                .map(|at| binding("parameters", at, &format!("Parameters{{size:{}}}", end.next_multiple_of(16)), 1)),
        );
        let start = if interface.values_binding.is_some() { 0 } else { stage.push_range().0 };
        let value = |(index, field): &(usize, shader_ir::layout::Field)| {
            format!(
                "rt::Value::__new({:?},{},{})",
                interface.params[*index].name,
                start + field.offset,
                field.layout.size
            )
        };
        let targets = interface.outputs.iter().filter(|port| matches!(port.kind, PortKind::Color { .. }));
        let lists = [
            list(bindings),
            list(values.iter().map(value)),
            list(specs),
            list(buffers),
            list(targets.map(|it| components(it.ty.lane(), &it.ty))),
        ];
        let name = self.module.functions.last().map_or("", |entry| &entry.name);
        let lists: Vec<_> = lists.iter().map(|list| format!("const{{{list}}}")).collect();
        format!("rt::Layout::__new({name:?},rt::Stage::{stage:?},{})", lists.join(","))
    }

    fn param(&self, param: &Param, (binding, field): (u32, u32)) -> Option<String> {
        let slice = |usage| {
            format!("Slice{{binding:{binding},offset:{},usage:p::SliceUsage::{usage}}}", self.plan.offset(field))
        };
        let kind = match param.kind {
            ParamKind::Ports | ParamKind::Workgroup => return None,
            ParamKind::Value => format!("Value{{offset:{}}}", self.plan.offset(field)),
            ParamKind::Slice { writable } => slice(if writable { "Write" } else { "Read" }),
            ParamKind::Vertices { per_instance } => slice(if per_instance { "Instances" } else { "Vertices" }),
            ParamKind::Uniform => format!("Uniform{{binding:{binding}}}"),
            ParamKind::Spec { id } => format!("Spec{{id:{id}}}"),
            ParamKind::Image(Image { class: ImageClass::Storage { .. }, .. }) => {
                format!("StorageImage{{binding:{binding}}}")
            }
            ParamKind::Image(image) => format!("Texture{{binding:{binding},count:{}}}", image.count.unwrap_or(1)),
            ParamKind::Sampler => format!("Sampler{{binding:{binding}}}"),
        };
        Some(format!("p::Param{{name:{:?},kind:p::ParamKind::{kind}}}", param.name))
    }

    fn report(&self, origins: &Origins) -> Option<String> {
        let report = self.plan.report.as_ref()?;
        let panic = |Origin { message, parameter, caller: by }: &Origin| {
            let name = parameter.map(|index| format!("{:?}", self.job.interface.params[index as usize].name));
            format!("p::Origin{{message:{message},parameter:{},caller:{}}}", option(name), caller(*by, origins, report))
        };
        let call = |id: &CallId| {
            let call = self.module.call(*id);
            let (file, line, column) = self.job.program.locate(call.span).expect("a call is in the user's code");
            let (callee, by) = (&call.callee, caller(call.caller, origins, report));
            format!("p::CallSite{{callee:{callee:?},file:{file:?},line:{line},column:{column},caller:{by}}}")
        };
        Some(format!(
            "p::Report{{binding:{},slot:{},slot_words:{},log:{},only_loops:{},messages:{},panics:{},calls:{},strings:{}}}",
            report.binding,
            self.plan.offset(report.slot),
            PANIC_HEADER_WORDS + report.words(),
            option(report.log.map(|log| self.plan.offset(log))),
            !report.panics && report.log.is_none(),
            self.messages(&origins.messages),
            list(origins.panics.iter().map(panic)),
            list(origins.calls.iter().map(call)),
            list(self.strings.iter().map(|text| format!("{text:?}"))),
        ))
    }

    /// Those that differ only in their line share a constant, since each closure costs rustc a millisecond.
    fn messages(&self, messages: &[Message]) -> String {
        let (mut numbers, mut constants, mut all) = (FxHashMap::default(), String::new(), Vec::new());
        for message in messages {
            let (file, line, column) = self.job.program.locate(message.span).unwrap_or(("", 0, 0));
            let next = numbers.len();
            let number = numbers.entry(unplaced(message, file)).or_insert_with_key(|text| {
                constants += &format!("const M{next}:p::Message={text};");
                next
            });
            all.push(format!("p::Message{{line:{line},column:{column},..M{number}}}"));
        }
        format!("const{{{constants}{}}}", list(all))
    }
}

fn unplaced(Message { format, arguments, .. }: &Message, file: &str) -> String {
    let slot = |(index, usage): &(usize, Usage)| {
        format!(",a[{index}]{}", if *usage == Usage::Count { ".count()" } else { "" })
    };
    let (kind, text, slots) = (format.kind, &format.text, format.slots.iter().map(slot).collect::<String>());
    let write = format!("|f,a|{{let _=a; ::core::write!(f,{text:?}{slots})}}");
    let shapes = list(arguments.iter().map(shape));
    format!(
        "p::Message{{kind:p::MessageKind::{kind:?},file:{file:?},line:0,column:0,arguments:{shapes},write:{write}}}"
    )
}

fn caller(caller: Caller, origins: &Origins, report: &Report) -> String {
    match caller {
        Caller::Host => "p::Caller::Host".into(),
        Caller::Call(call) => format!("p::Caller::Call({})", origins.call_numbers[&call]),
        Caller::Outlined(function) => {
            format!("p::Caller::InSlot({})", report.caller_word(function).expect("a function that panics has a word"))
        }
    }
}

fn shape(printed: &Printed) -> String {
    let variant = |Variant { name, fields }: &Variant| {
        let field = |(name, field): &(Option<Name>, Printed)| {
            format!("({},{})", option(name.as_ref().map(|it| format!("{it:?}"))), shape(field))
        };
        format!("p::Variant{{name:{name:?},fields:{}}}", list(fields.iter().map(field)))
    };
    let text = match printed {
        Printed::Ref(_, inner) => return shape(inner),
        Printed::Scalar(Scalar::Bool) => "Bool".into(),
        Printed::Scalar(Scalar::Char) => "Char".into(),
        Printed::Scalar(Scalar::Str) => "Str".into(),
        Printed::Scalar(it) | Printed::Halves(it) => format!(
            "{}({})",
            if it.is_float() {
                "Float"
            } else if it.is_signed() {
                "Signed"
            } else {
                "Unsigned"
            },
            it.bits()
        ),
        Printed::Vector(name, lane, len) => format!("Vector({name:?},&{},{len})", shape(&Printed::Scalar(*lane))),
        Printed::Quaternion(name, lane) => format!("Vector({name:?},&{},4)", shape(&Printed::Scalar(*lane))),
        Printed::Matrix(name, column, len) => format!("Matrix({name:?},&{},{len})", shape(column)),
        Printed::Array(element, len) => format!("Array(&{},{len})", shape(element)),
        Printed::Tuple(parts) => format!("Tuple({})", list(parts.iter().map(shape))),
        Printed::Struct(only) => format!("Struct({})", variant(only)),
        Printed::Enum(variants) => {
            format!("Enum({})", list(variants.iter().map(|(tag, it)| format!("({tag},{})", variant(it)))))
        }
        Printed::Hidden(name) => {
            format!("Struct({})", variant(&Variant { name: format!("<{name}>").into(), fields: Vec::new() }))
        }
    };
    format!("p::Shape::{text}")
}
