//! The lines of the text form that come before the code: the stage, the memories, the parameters and the ports.

use std::fmt::{self, Formatter};

use shader_abi::{ParamKind, Portion, SliceUsage, stage};

use super::ops;
use super::parse::{Parser, Result};
use super::print::quoted;
use crate::interface::*;
use crate::layout::Layout;
use crate::*;

const PARAM_KINDS: [(ParamKind, &str); 18] = [
    (ParamKind::Builtin, "builtin"),
    (ParamKind::Varyings, "varyings"),
    (ParamKind::Workgroup, "workgroup"),
    (ParamKind::Value, "value"),
    (ParamKind::Spec, "spec"),
    (ParamKind::Uniform, "uniform"),
    (ParamKind::Slice(SliceUsage::Read), "slice"),
    (ParamKind::Slice(SliceUsage::Write), "slice_mut"),
    (ParamKind::Slice(SliceUsage::Atomics), "atomics"),
    (ParamKind::Slice(SliceUsage::HoldsAtomics), "holds_atomics"),
    (ParamKind::Slice(SliceUsage::Vertices), "vertices"),
    (ParamKind::Slice(SliceUsage::Instances), "instances"),
    (ParamKind::Texture, "texture"),
    (ParamKind::CombinedTexture, "combined_texture"),
    (ParamKind::RayScene, "ray_scene"),
    (ParamKind::StorageImage { writable: false }, "image"),
    (ParamKind::StorageImage { writable: true }, "image_mut"),
    (ParamKind::Sampler, "sampler"),
];

impl Module {
    pub(super) fn write_interface(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Interface { stage, workgroup_size: [x, y, z], params, inputs, outputs, invariants, payload, mesh_size } =
            &self.interface;
        let payload = payload.map_or(String::new(), |id| format!(" payload m{}", id.0));
        let mesh = mesh_size.map_or(String::new(), |[vertices, triangles]| format!(" makes {vertices} {triangles}"));
        writeln!(f, "stage {} {x} {y} {z}{payload}{mesh}", stage::name(*stage))?;
        for (index, Memory { kind, ty, layout: _, binding }) in self.memories.iter().enumerate() {
            let at = binding.map_or(String::new(), |Binding { set, binding }| format!(" at {set} {binding}"));
            writeln!(f, "memory m{index}: {ty} = {}{at}", self.memory_kind(*kind))?;
        }
        for Param { name, kind, portion, memory, span: _, layout: _ } in params {
            let (_, kind) = PARAM_KINDS.iter().find(|(known, _)| known == kind).expect("each kind has a name");
            let memory = memory.map_or(String::new(), |id| format!(" m{}", id.0));
            let portion = match portion {
                Portion::Whole => String::new(),
                Portion::Only => " only".into(),
                Portion::Element => " element".into(),
                Portion::Share => " share".into(),
                Portion::Chunk(len) => format!(" chunk {len}"),
            };
            writeln!(f, "param {} = {kind}{memory}{portion}", quoted(name))?;
        }
        for (keyword, ports) in [("input", inputs), ("output", outputs)] {
            for (index, Port { ty, kind, span: _ }) in ports.iter().enumerate() {
                let is_invariant = keyword == "output" && invariants.contains(&(index as u32));
                let invariant = if is_invariant { " invariant" } else { "" };
                writeln!(f, "{keyword} {index}: {ty} = {}{invariant}", port_kind(kind))?;
            }
        }
        Ok(())
    }

    fn memory_kind(&self, kind: MemoryKind) -> String {
        match kind {
            MemoryKind::Local => "local".into(),
            MemoryKind::Private(initial) => format!("private {}", self.operand(&initial)),
            MemoryKind::Table(contents) => format!("table {}", self.operand(&contents)),
            MemoryKind::Spliced(constant) => format!("spliced {}", constant.0),
            MemoryKind::Workgroup => "workgroup".into(),
            MemoryKind::Slice { writable: false } => "slice".into(),
            MemoryKind::Slice { writable: true } => "slice_mut".into(),
            MemoryKind::Constant => "uniform".into(),
            MemoryKind::Parameters => "parameters".into(),
            MemoryKind::Packed => "packed".into(),
            MemoryKind::Payload => "payload".into(),
            MemoryKind::RayScene => "ray_scene".into(),
            MemoryKind::Sampler(count) => format!("sampler{}", times(count)),
            MemoryKind::Image(ImageType { dimension, component, class, count, is_combined }) => {
                let class = match class {
                    ImageClass::Sampled => "sampled".into(),
                    ImageClass::Depth => "depth".into(),
                    ImageClass::Storage { format, writable } => format!("storage {format} {writable}"),
                };
                let combined = if is_combined { " combined" } else { "" };
                format!("image {} {component} {class}{}{combined}", dimension.name(), times(count))
            }
        }
    }
}

fn times(count: Option<u32>) -> String {
    count.map_or(String::new(), |count| format!(" times {count}"))
}

fn port_kind(kind: &PortKind) -> String {
    match kind {
        PortKind::Builtin(builtin) => builtin.name().into(),
        PortKind::Varying { location, interpolation: Interpolation { flat, linear, centroid, sample } } => {
            let all = [(flat, " flat"), (linear, " linear"), (centroid, " centroid"), (sample, " sample")];
            let words: String = all.into_iter().filter(|(applies, _)| **applies).map(|(_, word)| word).collect();
            format!("varying {location}{words}")
        }
        PortKind::Attribute { location, param, path, offset, stored, fractions } => {
            let path: Vec<_> = path.iter().map(u32::to_string).collect();
            format!("attribute {location} of {param} ({}) at {offset} {stored}{}", path.join(", "), times(*fractions))
        }
        PortKind::ClipDistance { index, count } => format!("clip_distance {index} of {count}"),
        PortKind::Color { location } => format!("color {location}"),
        PortKind::Spec { id } => format!("spec {id}"),
    }
}

impl Parser<'_> {
    pub fn stage(&mut self) -> Result<()> {
        self.module.interface.stage = self.take("a stage", stage::named)?;
        self.module.interface.workgroup_size = [self.number()?, self.number()?, self.number()?];
        if self.eat("payload") {
            self.module.interface.payload = Some(self.take("a memory", ops::memory)?);
        }
        if self.eat("makes") {
            self.module.interface.mesh_size = Some([self.number()?, self.number()?]);
        }
        Ok(())
    }

    pub fn memory(&mut self) -> Result<()> {
        let ty = self.typed(&format!("m{}", self.module.memories.len()))?;
        let kind = match self.take("a kind of memory", Some)? {
            "local" => MemoryKind::Local,
            "private" => MemoryKind::Private(self.value()?),
            "table" => MemoryKind::Table(self.value()?),
            "spliced" => MemoryKind::Spliced(SpliceId(self.number()?)),
            "workgroup" => MemoryKind::Workgroup,
            "slice" => MemoryKind::Slice { writable: false },
            "slice_mut" => MemoryKind::Slice { writable: true },
            "uniform" => MemoryKind::Constant,
            "parameters" => MemoryKind::Parameters,
            "packed" => MemoryKind::Packed,
            "payload" => MemoryKind::Payload,
            "ray_scene" => MemoryKind::RayScene,
            "sampler" => MemoryKind::Sampler(self.times()?),
            "image" => MemoryKind::Image(self.image_type()?),
            other => return Err(format!("`{other}` is no kind of memory")),
        };
        let binding =
            if self.eat("at") { Some(Binding { set: self.number()?, binding: self.number()? }) } else { None };
        let is_the_hosts = matches!(
            kind,
            MemoryKind::Slice { .. } | MemoryKind::Constant | MemoryKind::Parameters | MemoryKind::Packed
        );
        let layout = Layout::packed(&ty).filter(|_| is_the_hosts);
        self.module.add_memory(Memory { kind, ty, layout, binding });
        Ok(())
    }

    fn image_type(&mut self) -> Result<ImageType> {
        let dimension = self.take("a dimension", Dimension::named)?;
        let component = self.take("a scalar", Scalar::named)?;
        let class = match self.take("a class of image", Some)? {
            "sampled" => ImageClass::Sampled,
            "depth" => ImageClass::Depth,
            "storage" => {
                ImageClass::Storage { format: self.number()?, writable: self.take("a bool", |it| it.parse().ok())? }
            }
            other => return Err(format!("`{other}` is no class of image")),
        };
        Ok(ImageType { dimension, component, class, count: self.times()?, is_combined: self.eat("combined") })
    }

    fn times(&mut self) -> Result<Option<u32>> {
        self.eat("times").then(|| self.number()).transpose()
    }

    pub fn param(&mut self) -> Result<()> {
        let name = self.string()?.into();
        self.expect("=")?;
        let &(kind, _) = self.take("a kind of parameter", |word| PARAM_KINDS.iter().find(|(_, it)| *it == word))?;
        let has_memory = !matches!(kind, ParamKind::Builtin | ParamKind::Varyings | ParamKind::Spec);
        let count = self.module.memories.len() as u32;
        let declared = |word| ops::memory(word).filter(|id| id.0 < count);
        let memory = has_memory.then(|| self.take("a memory", declared)).transpose()?;
        let layout = memory.and_then(|id| self.module.memory(id).layout.clone());
        let plain = [("only", Portion::Only), ("element", Portion::Element), ("share", Portion::Share)];
        let portion = match plain.into_iter().find(|(word, _)| self.eat(word)) {
            Some((_, portion)) => portion,
            None if self.eat("chunk") => Portion::Chunk(self.number()?),
            None => Portion::Whole,
        };
        self.module.interface.params.push(Param { name, span: Span::LIBRARY, kind, portion, memory, layout });
        Ok(())
    }

    pub fn port(&mut self, direction: Direction) -> Result<()> {
        let index = self.module.interface.ports_mut(direction).len();
        let ty = self.typed(&index.to_string())?;
        let kind = match self.take("a kind of port", Some)? {
            "varying" => PortKind::Varying {
                location: self.number()?,
                interpolation: Interpolation {
                    flat: self.eat("flat"),
                    linear: self.eat("linear"),
                    centroid: self.eat("centroid"),
                    sample: self.eat("sample"),
                },
            },
            "attribute" => PortKind::Attribute {
                location: self.number()?,
                param: self.expect("of").and_then(|()| self.number())?,
                path: self.in_parentheses(Self::number)?,
                offset: self.expect("at").and_then(|()| self.number())?,
                stored: self.take("a scalar", Scalar::named)?,
                fractions: self.times()?,
            },
            "clip_distance" => {
                PortKind::ClipDistance { index: self.number()?, count: self.expect("of").and_then(|()| self.number())? }
            }
            "color" => PortKind::Color { location: self.number()? },
            "spec" => PortKind::Spec { id: self.number()? },
            other => PortKind::Builtin(Builtin::named(other).ok_or_else(|| format!("`{other}` is no kind of port"))?),
        };
        if self.eat("invariant") {
            self.module.interface.invariants.push(index as u32);
        }
        self.module.interface.ports_mut(direction).push(Port { ty, kind, span: Span::LIBRARY });
        Ok(())
    }

    /// Reads `name: type =`.
    fn typed(&mut self, name: &str) -> Result<Type> {
        self.expect(name)?;
        self.expect(":")?;
        let ty = self.ty()?;
        self.expect("=").map(|()| ty)
    }
}
