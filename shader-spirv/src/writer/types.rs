//! Declaring and interning types.

use rustc_hash::FxHashMap;

use super::{BuildError, SpirVModule};
use crate::{Decoration, Op, Operand, Scope, SpirVCapability, SpirVInstruction, SpirVType, StorageClass, StructKind};

/// One level of a type, over the ids of its parts. Two types merge exactly when these are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Declaration {
    opcode: Op,
    operands: Vec<Operand>,
    /// Decorations of the type itself, or of the member with that index.
    layout: Vec<(Option<u32>, Decoration)>,
}

impl Declaration {
    fn new(opcode: Op, operands: Vec<Operand>) -> Self {
        Self { opcode, operands, layout: Vec::new() }
    }

    fn pointer(storage_class: StorageClass, pointee: u32) -> Self {
        Self::new(Op::TypePointer, vec![storage_class.into(), Operand::IdRef(pointee)])
    }

    fn strided(mut self, stride: u32) -> Self {
        self.layout.push((None, Decoration::ArrayStride(stride)));
        self
    }

    fn is_aggregate(&self) -> bool {
        matches!(self.opcode, Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct KnownTypes {
    /// Answers a repeated request with one hash, without checking or walking the type again.
    requested: FxHashMap<SpirVType, u32>,
    declared: FxHashMap<Declaration, u32>,
    /// Where each type is in `SpirVModule::types`.
    positions: FxHashMap<u32, usize>,
}

impl SpirVModule {
    /// The id of `ty`, which is declared on first use, with its parts and its layout decorations.
    ///
    /// # Errors
    ///
    /// [`BuildError::ImpossibleType`] names the rule that `ty` breaks; the module is then unchanged.
    /// [`BuildError::SpecIdTaken`] if a [`SpirVType::SpecArray`] contradicts an earlier specialization constant.
    pub fn type_id(&mut self, ty: &SpirVType) -> Result<u32, BuildError> {
        if let Some(&id) = self.known_types.requested.get(ty) {
            return Ok(id);
        }
        let declaration = self.checked_declaration(ty)?;
        let id = self.intern_type(declaration);
        self.known_types.requested.insert(ty.clone(), id);
        Ok(id)
    }

    /// Like [`type_id`](Self::type_id), but a struct or an array gets an id that nothing else shares, so that it can
    /// have names and decorations of its own. Its parts are interned, as are the types that SPIR-V allows only once.
    ///
    /// # Errors
    ///
    /// As for `type_id`.
    pub fn distinct_type_id(&mut self, ty: &SpirVType) -> Result<u32, BuildError> {
        let declaration = self.checked_declaration(ty)?;
        Ok(if declaration.is_aggregate() { self.declare_type(declaration) } else { self.intern_type(declaration) })
    }

    /// The id of the pointer type to the type `pointee`.
    ///
    /// # Errors
    ///
    /// If `pointee` is not a type.
    pub fn pointer_type_id(&mut self, storage_class: StorageClass, pointee: u32) -> Result<u32, BuildError> {
        self.type_definition(pointee)?;
        Ok(self.intern_type(Declaration::pointer(storage_class, pointee)))
    }

    /// Adds a type declaration as it is. [`type_id`](Self::type_id) reuses it from then on, unless it is a struct or
    /// an array, which may have a layout of its own.
    pub fn add_type(&mut self, instruction: SpirVInstruction) {
        self.claim_id(&instruction);
        if let Some(id) = instruction.result_id {
            let declaration = Declaration::new(instruction.opcode, instruction.operands.clone());
            if !declaration.is_aggregate() {
                self.known_types.declared.entry(declaration).or_insert(id);
            }
            self.known_types.positions.insert(id, self.types.len());
        }
        self.types.push(instruction);
    }

    /// The function type over `signature`: the ids of the return type and then of the parameters' types.
    pub(super) fn function_type_id(&mut self, signature: &[u32]) -> Result<u32, BuildError> {
        signature.iter().try_for_each(|&id| self.type_definition(id).map(drop))?;
        Ok(self
            .intern_type(Declaration::new(Op::TypeFunction, signature.iter().copied().map(Operand::IdRef).collect())))
    }

    /// The instruction that declares the type `id`.
    pub(super) fn type_definition(&self, id: u32) -> Result<&SpirVInstruction, BuildError> {
        let defines = |instruction: &&SpirVInstruction| instruction.result_id == Some(id);
        let indexed = self.known_types.positions.get(&id).and_then(|&at| self.types.get(at)).filter(defines);
        // The search finds what was pushed onto `types` directly.
        indexed.or_else(|| self.types.iter().find(defines)).ok_or(BuildError::NotAType(id))
    }

    /// The id of a type that has no parts and is known to be possible.
    pub(super) fn scalar_type_id(&mut self, ty: &SpirVType) -> u32 {
        self.type_id(ty).expect("bool and the 32-bit scalars are possible types")
    }

    fn checked_declaration(&mut self, ty: &SpirVType) -> Result<Declaration, BuildError> {
        ty.check(self.capabilities.contains(&SpirVCapability::Vector16))?;
        self.declaration(ty)
    }

    fn intern_type(&mut self, declaration: Declaration) -> u32 {
        if let Some(&id) = self.known_types.declared.get(&declaration) {
            return id;
        }
        let id = self.declare_type(declaration.clone());
        self.known_types.declared.insert(declaration, id);
        id
    }

    fn declare_type(&mut self, Declaration { opcode, operands, layout }: Declaration) -> u32 {
        let id = self.fresh_id();
        self.known_types.positions.insert(id, self.types.len());
        self.types.push(SpirVInstruction::new(opcode, None, Some(id), operands));
        for (member, decoration) in layout {
            match member {
                Some(member) => self.decorate_member(id, member, decoration),
                None => self.decorate(id, decoration),
            }
        }
        id
    }

    fn part(&mut self, ty: &SpirVType) -> Result<Operand, BuildError> {
        let declaration = self.declaration(ty)?;
        Ok(Operand::IdRef(self.intern_type(declaration)))
    }

    fn parts<'a>(&mut self, types: impl IntoIterator<Item = &'a SpirVType>) -> Result<Vec<Operand>, BuildError> {
        types.into_iter().map(|ty| self.part(ty)).collect()
    }

    fn array(&mut self, element: &SpirVType, length: u32) -> Result<Declaration, BuildError> {
        Ok(Declaration::new(Op::TypeArray, vec![self.part(element)?, self.constant_u32(length).into()]))
    }

    fn spec_array(&mut self, element: &SpirVType, spec_id: u32, default: u32) -> Result<Declaration, BuildError> {
        Ok(Declaration::new(Op::TypeArray, vec![self.part(element)?, self.spec_length(spec_id, default)?.into()]))
    }

    /// Interns the parts of `ty`, which has passed its checks, and describes its outermost level.
    fn declaration(&mut self, ty: &SpirVType) -> Result<Declaration, BuildError> {
        use SpirVType as T;
        let literal = |number: &u32| Operand::LiteralBit32(*number);
        let (opcode, operands) = match ty {
            T::Void => (Op::TypeVoid, vec![]),
            T::Bool => (Op::TypeBool, vec![]),
            T::Int { width, signed } => (Op::TypeInt, vec![literal(width), u32::from(*signed).into()]),
            T::Float { width } => (Op::TypeFloat, vec![literal(width)]),
            T::Vector { element, count } => (Op::TypeVector, vec![self.part(element)?, literal(count)]),
            T::Matrix { column_type, column_count } => {
                (Op::TypeMatrix, vec![self.part(column_type)?, literal(column_count)])
            }
            T::Array { element, length } => return self.array(element, *length),
            T::StridedArray { element, length, stride } => return Ok(self.array(element, *length)?.strided(*stride)),
            T::SpecArray { element, spec_id: Some(spec_id), default_length } => {
                return self.spec_array(element, *spec_id, *default_length);
            }
            T::StridedSpecArray { element, spec_id: Some(spec_id), default_length, stride } => {
                return Ok(self.spec_array(element, *spec_id, *default_length)?.strided(*stride));
            }
            T::RuntimeArray(element) => (Op::TypeRuntimeArray, vec![self.part(element)?]),
            T::StridedRuntimeArray { element, stride } => {
                return Ok(Declaration::new(Op::TypeRuntimeArray, vec![self.part(element)?]).strided(*stride));
            }
            T::Struct(members) => (Op::TypeStruct, self.parts(members)?),
            T::LaidOutStruct { members, kind } => {
                let operands = self.parts(members.iter().map(|member| &member.ty))?;
                let mut layout = match kind {
                    StructKind::Plain => vec![],
                    StructKind::Block => vec![(None, Decoration::Block)],
                    StructKind::BufferBlock => vec![(None, Decoration::BufferBlock)],
                };
                for (index, member) in (0..).zip(members) {
                    layout.push((Some(index), Decoration::Offset(member.offset)));
                    layout.extend(member.decorations.iter().map(|decoration| (Some(index), decoration.clone())));
                }
                return Ok(Declaration { opcode: Op::TypeStruct, operands, layout });
            }
            T::Pointer { storage_class, pointee } => {
                (Op::TypePointer, vec![(*storage_class).into(), self.part(pointee)?])
            }
            T::BufferAddress => {
                return Ok(Declaration::pointer(StorageClass::PhysicalStorageBuffer, self.scalar_type_id(&T::U32)));
            }
            T::Function { return_type, param_types } => {
                (Op::TypeFunction, self.parts([&**return_type].into_iter().chain(param_types))?)
            }
            T::Image { sampled_type, dim, depth, arrayed, ms, sampled, format } => {
                let mut operands = vec![self.part(sampled_type)?, Operand::Dim((*dim).into())];
                operands.extend([depth, arrayed, ms, sampled].map(literal));
                operands.push((*format).into());
                (Op::TypeImage, operands)
            }
            T::Sampler => (Op::TypeSampler, vec![]),
            T::SampledImage(image) => (Op::TypeSampledImage, vec![self.part(image)?]),
            T::AccelerationStructure => (Op::TypeAccelerationStructureKHR, vec![]),
            T::CooperativeMatrix { component, rows, columns, usage } => {
                let mut operands =
                    vec![self.part(component)?, Operand::IdScope(self.constant_u32(Scope::Subgroup as u32).id())];
                operands.extend([rows, columns, usage].map(|number| Operand::IdRef(self.constant_u32(*number).id())));
                (Op::TypeCooperativeMatrixKHR, operands)
            }
            T::RayQuery => (Op::TypeRayQueryKHR, vec![]),
            T::SpecArray { spec_id: None, .. } | T::StridedSpecArray { spec_id: None, .. } | T::Other { .. } => {
                unreachable!("`check` refuses `{ty}`")
            }
        };
        Ok(Declaration::new(opcode, operands))
    }
}
