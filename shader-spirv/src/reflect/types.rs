//! Turning a module's type declarations into trees.

use crate::reader::Located;
use crate::specialize::ARRAY_LENGTH;
use crate::{
    Decoration, DecorationKind, Id, IdInfo, MemberInfo, Op, Operand, SpirVType, Spirv, SpirvError,
    SpirvErrorKind as Kind, StorageClass, StructKind, StructMember,
};

/// The specification's limit on the nesting of structs, and a level for the pointer to them.
const MAX_DEPTH: usize = 256;

/// The types, names and decorations that one request may produce. Declarations share their parts and trees do not, so a
/// few words can describe a tree of any size.
const BUDGET: usize = 1 << 18;

pub(super) struct TypeReader<'a> {
    pub(super) spirv: &'a Spirv,
    budget: usize,
    depth: usize,
}

impl<'a> TypeReader<'a> {
    pub(super) fn new(spirv: &'a Spirv) -> Self {
        Self { spirv, budget: BUDGET, depth: 0 }
    }

    pub(super) fn info(&self, id: u32) -> Result<&'a IdInfo, SpirvError> {
        self.spirv.ids.get(id).ok_or(Kind::UndefinedId(Id(id)).at(self.spirv.words.len()))
    }

    /// Pays for a copy of an id's or a member's names and decorations.
    pub(super) fn charge(&mut self, annotations: &MemberInfo, place: &Located) -> Result<(), SpirvError> {
        let too_large = Kind::TooComplex("a type or an interface has over 262144 parts");
        self.budget = self.budget.checked_sub(1 + annotations.weight).ok_or(too_large.at(place.offset))?;
        Ok(())
    }

    pub(super) fn read(&mut self, id: u32) -> Result<SpirVType, SpirvError> {
        let info = self.info(id)?;
        self.charge(&info.own, &info.definition)?;
        if self.depth == MAX_DEPTH {
            return Err(Kind::TooComplex("a type is nested over 256 deep").at(info.definition.offset));
        }
        self.depth += 1;
        let ty = match info.definition.opcode {
            Op::TypeStruct => self.structure(info),
            Op::TypeArray | Op::TypeRuntimeArray => self.array(info),
            _ => self.other(id, &info.definition),
        };
        self.depth -= 1;
        ty
    }

    fn part(&mut self, id: u32) -> Result<Box<SpirVType>, SpirvError> {
        self.read(id).map(Box::new)
    }

    fn parts(&mut self, operands: &[Operand]) -> Result<Vec<SpirVType>, SpirvError> {
        let mut parts = Vec::new();
        for id in operands.iter().filter_map(Operand::id_ref_any) {
            parts.push(self.read(id)?);
        }
        Ok(parts)
    }

    fn structure(&mut self, info: &IdInfo) -> Result<SpirVType, SpirvError> {
        let types = self.parts(&info.definition.operands)?;
        info.members().iter().try_for_each(|member| self.charge(member, &info.definition))?;
        let offsets: Option<Vec<u32>> = info.members().iter().map(|it| it.number(DecorationKind::Offset)).collect();
        let kind = struct_kind(info);
        let Some(offsets) = offsets.filter(|_| !types.is_empty() || kind != StructKind::Plain) else {
            return Ok(SpirVType::Struct(types));
        };
        let members = types.into_iter().zip(offsets).zip(info.members()).map(|((ty, offset), member)| {
            let others = member.decorations().iter().filter(|it| it.kind() != DecorationKind::Offset);
            StructMember { ty, offset, decorations: others.cloned().collect() }
        });
        Ok(SpirVType::LaidOutStruct { members: members.collect(), kind })
    }

    fn array(&mut self, info: &IdInfo) -> Result<SpirVType, SpirvError> {
        let element = self.part(info.definition.used_ids().next().unwrap_or_default())?;
        self.array_of(info, element)
    }

    /// The array type `info`, with `element` in place of its own.
    pub(super) fn array_of(&mut self, info: &IdInfo, element: Box<SpirVType>) -> Result<SpirVType, SpirvError> {
        use SpirVType as T;
        let stride = info.own.number(DecorationKind::ArrayStride);
        let Some(id) = info.definition.used_ids().nth(1) else {
            return Ok(match stride {
                Some(stride) => T::StridedRuntimeArray { element, stride },
                None => T::RuntimeArray(element),
            });
        };
        let length = self.length(id, &info.definition)?;
        let constant = self.info(id)?;
        self.charge(&constant.own, &info.definition)?;
        let spec_id = self.spirv.spec_id(id);
        Ok(match (constant.definition.is_specialization(), stride) {
            (false, None) => T::Array { element, length },
            (false, Some(stride)) => T::StridedArray { element, length, stride },
            (true, None) => T::SpecArray { element, spec_id, default_length: length },
            (true, Some(stride)) => T::StridedSpecArray { element, spec_id, default_length: length, stride },
        })
    }

    fn length(&self, id: u32, array: &Located) -> Result<u32, SpirvError> {
        let no_length = Kind::WrongKindOfId { id: Id(id), expected: ARRAY_LENGTH };
        self.spirv.defaults.count(id).ok_or(no_length.at(array.offset))
    }

    fn other(&mut self, id: u32, definition: &Located) -> Result<SpirVType, SpirvError> {
        use Operand::{IdRef, LiteralBit32 as Number, StorageClass as Class};
        use SpirVType as T;
        Ok(match (definition.opcode, &definition.operands[..]) {
            (Op::TypeVector, &[IdRef(element), Number(count)]) => T::Vector { element: self.part(element)?, count },
            (Op::TypeMatrix, &[IdRef(column), Number(column_count)]) => {
                T::Matrix { column_type: self.part(column)?, column_count }
            }
            (Op::TypePointer | Op::TypeUntypedPointerKHR, [Class(StorageClass::PhysicalStorageBuffer), ..]) => {
                T::BufferAddress
            }
            (Op::TypePointer, _) if self.spirv.forward_pointers.contains(&id) => T::BufferAddress,
            (Op::TypePointer, &[Class(storage_class), IdRef(pointee)]) => {
                T::Pointer { storage_class, pointee: self.part(pointee)? }
            }
            (Op::TypeFunction, [IdRef(result), parameters @ ..]) => {
                T::Function { return_type: self.part(*result)?, param_types: self.parts(parameters)? }
            }
            (Op::TypeImage, [IdRef(sampled_type), shape @ ..]) => {
                image(self.part(*sampled_type)?, shape).unwrap_or(T::Other { opcode: Op::TypeImage as u32 })
            }
            (Op::TypeSampledImage, &[IdRef(image)]) => T::SampledImage(self.part(image)?),
            _ => return leaf(id, definition),
        })
    }
}

pub(super) fn struct_kind(info: &IdInfo) -> StructKind {
    if info.own.has(&Decoration::BufferBlock) {
        StructKind::BufferBlock
    } else if info.own.has(&Decoration::Block) {
        StructKind::Block
    } else {
        StructKind::Plain
    }
}

fn image(sampled_type: Box<SpirVType>, shape: &[Operand]) -> Option<SpirVType> {
    use Operand::{Dim, ImageFormat, LiteralBit32 as N};
    let &[Dim(dim), N(depth), N(arrayed), N(ms), N(sampled), ImageFormat(format), ..] = shape else { return None };
    Some(SpirVType::Image { sampled_type, dim: dim.into(), depth, arrayed, ms, sampled, format })
}

/// A type that is read without parts.
fn leaf(id: u32, definition: &Located) -> Result<SpirVType, SpirvError> {
    use Operand::LiteralBit32 as Number;
    Ok(match (definition.opcode, &definition.operands[..]) {
        (Op::TypeVoid, _) => SpirVType::Void,
        (Op::TypeBool, _) => SpirVType::Bool,
        (Op::TypeInt, &[Number(width), Number(sign)]) => SpirVType::Int { width, signed: sign != 0 },
        (Op::TypeFloat, &[Number(width)]) => SpirVType::Float { width },
        (Op::TypeSampler, _) => SpirVType::Sampler,
        (Op::TypeAccelerationStructureKHR, _) => SpirVType::AccelerationStructure,
        (Op::TypeRayQueryKHR, _) => SpirVType::RayQuery,
        (Op::Nop, [Number(first), ..]) => SpirVType::Other { opcode: first & 0xFFFF },
        (op, _) if op.is_type() => SpirVType::Other { opcode: op as u32 },
        _ => return Err(Kind::WrongKindOfId { id: Id(id), expected: "a type" }.at(definition.offset)),
    })
}
