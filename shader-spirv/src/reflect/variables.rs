//! Inputs, outputs, and the other variables that stages share.

use super::types::{TypeReader, struct_kind};
use super::{Global, resources};
use crate::{
    BuiltIn, Decoration, DecorationKind, ExecutionModel, Id, IdInfo, MemberInfo, Op, SpirVType, SpirvError,
    StorageClass, StructKind,
};

/// An input, an output, or another variable of an entry point's interface.
///
/// An input or output block, such as `gl_PerVertex`, gives one of these for each member.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InterfaceVariable {
    /// The variable.
    pub variable: Id,
    /// The member's index, if this is a member of a block.
    pub member: Option<u32>,
    /// The debug name.
    pub name: Option<String>,
    /// The variable's storage class.
    pub storage_class: StorageClass,
    /// The type. In a stage that sees several vertices or primitives, it is an array with an element for each.
    pub ty: SpirVType,
    /// The first location, unless this is a built-in.
    pub location: Option<u32>,
    /// The first component within the location.
    pub component: u32,
    /// Which built-in this is, if any.
    pub built_in: Option<BuiltIn>,
    /// The other decorations, such as `Flat`, `Patch`, `Index` or an HLSL semantic. A member has its variable's too.
    pub decorations: Vec<Decoration>,
}

impl InterfaceVariable {
    /// Takes on the decorations of the variable or of the member.
    fn decorated(mut self, annotations: &MemberInfo) -> Self {
        for decoration in annotations.decorations() {
            match *decoration {
                Decoration::Location(location) => self.location = Some(location),
                Decoration::Component(component) => self.component = component,
                Decoration::BuiltIn(built_in) => self.built_in = Some(built_in),
                _ => self.decorations.push(decoration.clone()),
            }
        }
        self
    }
}

pub(super) fn describe(
    reader: &mut TypeReader<'_>,
    model: ExecutionModel,
    global: Global<'_>,
) -> Result<Vec<InterfaceVariable>, SpirvError> {
    let whole = InterfaceVariable {
        variable: global.id,
        member: None,
        name: None,
        storage_class: global.storage_class,
        ty: SpirVType::Void,
        location: None,
        component: 0,
        built_in: None,
        decorations: Vec::new(),
    }
    .decorated(&global.info.own);
    let Some(Block { info, vertices }) = block(reader, model, global)? else {
        let ty = reader.read(global.pointee)?;
        return Ok(vec![InterfaceVariable { ty, name: resources::name(reader, global)?, ..whole }]);
    };
    let mut members = Vec::new();
    let mut location = whole.location;
    for ((index, ty), annotations) in (0..).zip(info.definition.used_ids()).zip(info.members()) {
        for copied in [&global.info.own, annotations] {
            reader.charge(copied, &info.definition)?;
        }
        let ty = reader.read(ty)?;
        let name = annotations.name();
        let mut member =
            InterfaceVariable { member: Some(index), name, ty, location, ..whole.clone() }.decorated(annotations);
        location = member.location.map(|first| first.saturating_add(location_count(&member.ty)));
        if let Some(array) = vertices {
            reader.charge(&array.own, &array.definition)?;
            member.ty = reader.array_of(array, Box::new(member.ty))?;
        }
        members.push(member);
    }
    Ok(members)
}

/// An input or output struct whose members are matched one by one.
struct Block<'a> {
    info: &'a IdInfo,
    /// The array around it that has an element for each vertex or primitive.
    vertices: Option<&'a IdInfo>,
}

fn block<'a>(
    reader: &mut TypeReader<'a>,
    model: ExecutionModel,
    global: Global<'_>,
) -> Result<Option<Block<'a>>, SpirvError> {
    if !matches!(global.storage_class, StorageClass::Input | StorageClass::Output) {
        return Ok(None);
    }
    let outer = reader.info(global.pointee)?;
    let vertices = Some(outer).filter(|it| matches!(it.definition.opcode, Op::TypeArray | Op::TypeRuntimeArray));
    let info = vertices.and_then(|array| array.definition.used_ids().next()).map_or(Ok(outer), |id| reader.info(id))?;
    if info.definition.opcode != Op::TypeStruct {
        return Ok(None);
    }
    info.members().iter().chain([&info.own]).try_for_each(|it| reader.charge(it, &info.definition))?;
    let any_member = |kind| info.members().iter().flat_map(MemberInfo::decorations).any(|it| it.kind() == kind);
    let has = |kind| any_member(kind) || global.info.decorations().iter().any(|it| it.kind() == kind);
    let is_block = struct_kind(info) == StructKind::Block
        || any_member(DecorationKind::BuiltIn)
        || any_member(DecorationKind::Location);
    use ExecutionModel as M;
    let is_per_vertex = match (model, global.storage_class) {
        (M::TessellationControl, _) | (M::TessellationEvaluation, StorageClass::Input) => !has(DecorationKind::Patch),
        (M::Geometry, StorageClass::Input) | (M::MeshEXT | M::MeshNV, StorageClass::Output) => true,
        (M::Fragment, StorageClass::Input) => has(DecorationKind::PerVertexKHR),
        _ => false,
    };
    // The members of any other array of blocks have interleaved locations, so that stays whole.
    Ok((is_block && (vertices.is_none() || is_per_vertex)).then_some(Block { info, vertices }))
}

/// The locations that `ty` takes, by Vulkan's "Location Assignment".
fn location_count(ty: &SpirVType) -> u32 {
    use SpirVType as T;
    match ty {
        T::Vector { element, count: 3.. } if element.byte_size() == Some(8) => 2,
        T::Matrix { column_type, column_count } => location_count(column_type).saturating_mul(*column_count),
        T::Struct(members) => members.iter().map(location_count).fold(0, u32::saturating_add),
        T::LaidOutStruct { members, .. } => {
            members.iter().map(|it| location_count(&it.ty)).fold(0, u32::saturating_add)
        }
        _ => ty.array_element().map_or(1, location_count).saturating_mul(ty.array_length().unwrap_or(1)),
    }
}
