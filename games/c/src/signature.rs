//! The types of a schema's variables and functions, read once so that no call has to.

use aicc_runtime::Type;
use aicc_runtime::format::{EntryKind, Interface, Item, Width};

/// The place of one value: a variable, a parameter, a field or an answer.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    /// The index of its entry in the schema, which has its name.
    pub entry: usize,
    pub ty: FieldType,
    pub width: Width,
    /// In the blackboard, or in its action's memory.
    pub offset: usize,
    pub is_out: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum FieldType {
    Nothing,
    Enum { variants: u32 },
    Other(Type<'static>),
}

pub(crate) struct Function {
    /// Its position in the schema.
    pub index: u32,
    pub kind: EntryKind,
    /// Its own entry, which has the type of its answer.
    pub answer: Field,
    pub parameters: Box<[Field]>,
    pub memory: Box<[Field]>,
    pub memory_defaults: Box<[u8]>,
}

impl Field {
    pub fn of(schema: Interface<'_>, item: Item<'_>) -> Field {
        let ty = match item.ty() {
            Some(Type::Enum(name)) => {
                let variants = schema.find(EntryKind::Enum, name).map_or(0, |it| it.members().count());
                FieldType::Enum { variants: variants as u32 }
            }
            Some(Type::Bool) => FieldType::Other(Type::Bool),
            Some(Type::Int) => FieldType::Other(Type::Int),
            Some(Type::Float) => FieldType::Other(Type::Float),
            Some(Type::Vec2) => FieldType::Other(Type::Vec2),
            Some(Type::Vec3) => FieldType::Other(Type::Vec3),
            Some(Type::Handle) => FieldType::Other(Type::Handle),
            Some(Type::Text) => FieldType::Other(Type::Text),
            _ => FieldType::Nothing,
        };
        let is_out = item.kind() == EntryKind::OutParameter;
        Field { entry: item.index, ty, width: item.width(), offset: item.link(), is_out }
    }
}

impl Function {
    pub fn of(schema: Interface<'_>, item: Item<'_>) -> Function {
        let mut memory_defaults = vec![0; item.memory_bytes()];
        item.reset_memory(&mut memory_defaults);
        Function {
            index: item.link() as u32,
            kind: item.kind(),
            answer: Field::of(schema, item),
            parameters: item.parameters().map(|it| Field::of(schema, it)).collect(),
            memory: item.memory_layout().map(|(it, offset)| Field { offset, ..Field::of(schema, it) }).collect(),
            memory_defaults: memory_defaults.into(),
        }
    }
}
