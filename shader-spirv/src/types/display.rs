//! Types on one line, in a notation close to Rust's and WGSL's.

use std::fmt::{self, Display, Formatter};

use super::{SpirVType, StructKind, StructMember};
use crate::{ImageFormat, Op};

impl Display for SpirVType {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Bool => f.write_str("bool"),
            Self::Int { width, signed } => write!(f, "{}{width}", if *signed { 'i' } else { 'u' }),
            Self::Float { width } => write!(f, "f{width}"),
            Self::Vector { element, count } => write!(f, "vec{count}<{element}>"),
            Self::Matrix { column_type, column_count } => match &**column_type {
                Self::Vector { element, count } => write!(f, "mat{column_count}x{count}<{element}>"),
                other => write!(f, "mat{column_count}<{other}>"),
            },
            Self::Array { element, length } => write!(f, "[{element}; {length}]"),
            Self::RuntimeArray(element) => write!(f, "[{element}]"),
            Self::Struct(members) => write!(f, "struct {{ {} }}", Commas(members)),
            Self::Pointer { storage_class, pointee } => write!(f, "ptr<{storage_class:?}, {pointee}>"),
            Self::Function { return_type, param_types } => write!(f, "fn({}) -> {return_type}", Commas(param_types)),
            Self::Image { sampled_type, dim, depth, arrayed, ms, sampled, format } => {
                write!(f, "image<{sampled_type}, {dim:?}")?;
                let traits =
                    [(*depth == 1, "depth"), (*arrayed == 1, "arrayed"), (*ms == 1, "ms"), (*sampled == 2, "storage")];
                traits.iter().filter(|(present, _)| *present).try_for_each(|(_, name)| write!(f, ", {name}"))?;
                if *format != ImageFormat::Unknown {
                    write!(f, ", {format:?}")?;
                }
                f.write_str(">")
            }
            Self::Sampler => f.write_str("sampler"),
            Self::SampledImage(image) => write!(f, "sampled<{image}>"),
            Self::LaidOutStruct { members, kind } => {
                let keyword = match kind {
                    StructKind::Plain => "struct",
                    StructKind::Block => "block",
                    StructKind::BufferBlock => "buffer_block",
                };
                write!(f, "{keyword} {{ {} }}", Commas(members))
            }
            Self::StridedArray { element, length, stride } => write!(f, "[{element}; {length}, stride {stride}]"),
            Self::StridedRuntimeArray { element, stride } => write!(f, "[{element}, stride {stride}]"),
            Self::SpecArray { element, spec_id, default_length } => {
                write!(f, "[{element}; {} = {default_length}]", spec(*spec_id))
            }
            Self::StridedSpecArray { element, spec_id, default_length, stride } => {
                write!(f, "[{element}; {} = {default_length}, stride {stride}]", spec(*spec_id))
            }
            Self::AccelerationStructure => f.write_str("acceleration_structure"),
            Self::RayQuery => f.write_str("ray_query"),
            Self::BufferAddress => f.write_str("buffer_address"),
            Self::CooperativeMatrix { component, rows, columns, usage } => {
                write!(f, "cooperative_matrix<{component}, {rows}, {columns}, {usage}>")
            }
            Self::Other { opcode } => match Op::from_u32(*opcode) {
                Some(op) => write!(f, "Op{op:?}"),
                None => write!(f, "OpUnknown({opcode})"),
            },
        }
    }
}

impl Display for StructMember {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.ty, self.offset)?;
        self.decorations.iter().try_for_each(|decoration| write!(f, " {decoration}"))
    }
}

fn spec(id: Option<u32>) -> String {
    id.map_or_else(|| "spec".to_owned(), |id| format!("spec {id}"))
}

struct Commas<'a, T>(&'a [T]);

impl<T: Display> Display for Commas<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(i, item)| write!(f, "{}{item}", if i == 0 { "" } else { ", " }))
    }
}
