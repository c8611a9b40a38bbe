//! Types and constants.

use shader_ir::{Scalar, Type, Value};
use shader_spirv::{self as spv, SpirVCapability as Capability, SpirVType};

use super::{Emitter, Id, MAX_CONSTITUENTS};
use crate::diagnostic::Error;

pub(super) fn scalar_type(scalar: Scalar) -> SpirVType {
    match scalar {
        Scalar::Bool => SpirVType::Bool,
        Scalar::Matrix(matrix) => super::matrix::matrix_type(matrix),
        _ if scalar.is_float() => SpirVType::Float { width: scalar.bits() },
        _ => SpirVType::Int { width: scalar.bits(), signed: scalar.is_signed() },
    }
}

pub(super) fn spirv_type(ty: &Type) -> SpirVType {
    match ty {
        Type::Scalar(scalar) => scalar_type(*scalar),
        Type::Vector(lane, len) => SpirVType::vector(scalar_type(*lane), *len),
        // SPIR-V has no empty array. Nothing reads the element that this one gets.
        Type::Array(element, len) => SpirVType::array(spirv_type(element), (*len).max(1)),
        Type::Struct(fields) => SpirVType::Struct(fields.iter().map(spirv_type).collect()),
        Type::Pointer => unreachable!("a module has no pointers"),
    }
}

impl Emitter<'_> {
    pub(super) fn type_id(&mut self, ty: &SpirVType) -> u32 {
        let id = self.out.type_id(ty);
        self.built(id).unwrap_or(0)
    }

    pub(super) fn ty(&mut self, ty: &Type) -> u32 {
        if let Some(known) = self.types.get(ty) {
            return *known;
        }
        match ty {
            Type::Scalar(Scalar::Matrix(matrix)) => {
                self.need_matrices();
                self.ty(&Type::Scalar(matrix.component()));
            }
            Type::Scalar(scalar) => {
                let capability = match (scalar.bits(), scalar.is_float()) {
                    (8, _) => Some(Capability::Int8),
                    (16, false) => Some(Capability::Int16),
                    (64, false) => Some(Capability::Int64),
                    (16, true) => Some(Capability::Float16),
                    (64, true) => Some(Capability::Float64),
                    _ => None,
                };
                let instead = if scalar.is_float() {
                    "use `f32`; a float literal that nothing types is an `f64`"
                } else {
                    "use 32-bit integers"
                };
                capability.into_iter().for_each(|capability| self.need(capability, &format!("`{scalar}`"), instead));
            }
            Type::Struct(fields) => fields.iter().for_each(|field| _ = self.ty(field)),
            _ => _ = self.ty(&ty.part(0)),
        }
        let id = self.type_id(&spirv_type(ty));
        self.types.insert(ty.clone(), id);
        id
    }

    pub(super) fn pointer_type(&mut self, class: spv::StorageClass, pointee: u32) -> u32 {
        let id = self.out.pointer_type_id(class, pointee);
        self.built(id).unwrap_or(0)
    }

    pub(super) fn or_nothing(&mut self, result: Result<Id, spv::BuildError>) -> Id {
        self.built(result).unwrap_or(Id::from_id(0))
    }

    pub(super) fn word(&mut self, value: u32) -> Id {
        self.value(Value::u32(value))
    }

    /// A scalar, or a vector with the same bits in every lane.
    pub(super) fn uniform(&mut self, ty: &Type, bits: u64) -> Id {
        let lane = self.value(Value::Const(ty.lane(), bits & ty.lane().mask()));
        let Type::Vector(_, len) = ty else { return lane };
        let id = self.ty(ty);
        let vector = self.out.constant_composite(id, &vec![lane; *len as usize]);
        self.or_nothing(vector)
    }

    pub(super) fn zero(&mut self, ty: &Type) -> Id {
        if ty.is_leaf() {
            return self.uniform(ty, 0);
        }
        let id = self.ty(ty);
        let null = self.out.constant_null(id);
        self.or_nothing(null)
    }

    fn is_zero(&self, value: Value) -> bool {
        value.bits() == Some(0)
            || self.module.constant_parts(value).is_some_and(|parts| parts.iter().all(|part| self.is_zero(*part)))
    }

    pub(super) fn value(&mut self, value: Value) -> Id {
        if let Value::Var(var) = value
            && let Some(id) = self.ids[var.0 as usize]
        {
            return id;
        }
        if let Some(known) = self.constants.get(&value) {
            return *known;
        }
        let module = self.module;
        let ty = self.module.type_of(value);
        let id = self.ty(&ty);
        let constant = match (value, module.constant_parts(value)) {
            (Value::Const(Scalar::Bool, bits), _) => Ok(self.out.constant_bool(bits != 0)),
            (Value::Const(Scalar::Matrix(_), _), _) => self.out.constant_null(id),
            (Value::Const(_, bits), _) => self.out.constant(id, bits),
            (_, Some(_)) if self.is_zero(value) => Ok(self.zero(&ty)),
            (_, Some(parts)) if parts.len() > MAX_CONSTITUENTS as usize => {
                self.fail(Error::shader(
                    self.span,
                    "a shader can index a constant array of this length, but can't copy it; pass it in a buffer",
                ));
                Ok(self.zero(&ty))
            }
            (_, Some(parts)) => {
                let parts: Vec<_> = parts.iter().map(|part| self.value(*part)).collect();
                self.out.constant_composite(id, &parts)
            }
            _ => {
                self.fail(Error::bug(self.span, format!("{value} has no definition")));
                Ok(self.zero(&ty))
            }
        };
        let constant = self.or_nothing(constant);
        self.constants.insert(value, constant);
        constant
    }

    pub(super) fn values(&mut self, values: &[Value]) -> Vec<Id> {
        values.iter().map(|value| self.value(*value)).collect()
    }
}
