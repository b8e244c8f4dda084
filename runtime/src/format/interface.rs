//! A schema in binary: all that a game registers, or as much of that as a blob needs.

use super::{Container, Data, Field, FunctionId, Name, Raw, Section, Strings, U24, Width};
use crate::{Text, Type, Value};

tags! {
    /// What an [`Entry`] declares.
    EntryKind {
        Enum,
        Variable,
        Condition,
        Query,
        Action,
        Instant,
        Event,
        Phase,
        Variant,
        /// Of a function, or a field of an event.
        Parameter,
        OutParameter,
        Memory,
        /// A query that returns a list. Its type is that of an item.
        List,
        /// This and the next two are named with their group, as in `squad.attack`.
        GroupVariable,
        GroupTimer,
        Token,
    }
}

named_tags! {
    TypeKind {
        /// For entries that have no type.
        Nothing = "Nothing",
        Bool = "Bool",
        Int = "Int",
        Float = "Float",
        Vec2 = "Vec2",
        Vec3 = "Vec3",
        Handle = "Handle",
        Enum = "Enum",
        Text = "Text",
    }
}

records! {
    StoredType {
        kind: TypeKind,
        /// The enum's name.
        name: Name,
    }

    /// One name in a schema. Variants, parameters and memory follow the entry that they are members of.
    Entry {
        kind: EntryKind,
        name: Name,
        ty: StoredType,
        /// A variable's offset in the blackboard, a memory field's in the defaults, or else a number that counts
        /// the functions, the events, the phases, the items of groups or one enum's variants. Linking replaces a
        /// blob's by the game's.
        link: Link,
    }

    /// In a schema, a parameter that a call may leave out. In a blob, one that every call leaves at its default.
    ParameterDefault {
        entry: u16,
        value: Raw,
    }

    /// The default of a group's variable, or the number of a token.
    GroupDefault {
        entry: u16,
        value: Raw,
    }
}

/// See [`Entry::link`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link(pub u32);

impl Link {
    /// A variant that the game does not have.
    pub const MISSING: Link = Link(0xff_ffff);
}

impl Field for Link {
    const SIZE: usize = U24::SIZE;

    fn read(bytes: &[u8]) -> Self {
        Link(U24::read(bytes).0)
    }

    fn write(self, bytes: &mut [u8]) {
        U24(self.0).write(bytes);
    }
}

impl EntryKind {
    pub fn is_member(self) -> bool {
        matches!(self, EntryKind::Variant | EntryKind::Parameter | EntryKind::OutParameter | EntryKind::Memory)
    }

    pub fn is_function(self) -> bool {
        use EntryKind::{Action, Condition, Instant, List, Query};
        matches!(self, Condition | Query | List | Action | Instant)
    }

    pub fn is_group_variable(self) -> bool {
        matches!(self, EntryKind::GroupVariable | EntryKind::GroupTimer)
    }

    pub fn is_group_item(self) -> bool {
        self.is_group_variable() || self == EntryKind::Token
    }

    pub fn noun(self) -> &'static str {
        match self {
            EntryKind::Enum => "enum",
            EntryKind::Variable => "variable",
            EntryKind::Condition => "condition",
            EntryKind::Query | EntryKind::List => "query",
            EntryKind::Action => "action",
            EntryKind::Instant => "instant action",
            EntryKind::Event => "event",
            EntryKind::Phase => "phase",
            EntryKind::Variant => "variant",
            EntryKind::Parameter | EntryKind::OutParameter => "parameter",
            EntryKind::Memory => "memory field",
            EntryKind::GroupVariable => "group variable",
            EntryKind::GroupTimer => "group timer",
            EntryKind::Token => "token",
        }
    }
}

impl TypeKind {
    pub fn of(ty: Type<'_>) -> TypeKind {
        match ty {
            Type::Bool => TypeKind::Bool,
            Type::Int => TypeKind::Int,
            Type::Float => TypeKind::Float,
            Type::Vec2 => TypeKind::Vec2,
            Type::Vec3 => TypeKind::Vec3,
            Type::Handle => TypeKind::Handle,
            Type::Enum(_) => TypeKind::Enum,
            Type::Text => TypeKind::Text,
        }
    }

    pub fn width(self) -> Width {
        match self {
            TypeKind::Nothing | TypeKind::Bool => Width::Byte,
            TypeKind::Int | TypeKind::Float | TypeKind::Enum => Width::Word,
            TypeKind::Vec2 | TypeKind::Handle => Width::Pair,
            TypeKind::Vec3 | TypeKind::Text => Width::Triple,
        }
    }
}

impl<'a> Strings<'a> {
    pub fn type_of(self, ty: StoredType) -> Option<Type<'a>> {
        Some(match ty.kind {
            TypeKind::Nothing => return None,
            TypeKind::Bool => Type::Bool,
            TypeKind::Int => Type::Int,
            TypeKind::Float => Type::Float,
            TypeKind::Vec2 => Type::Vec2,
            TypeKind::Vec3 => Type::Vec3,
            TypeKind::Handle => Type::Handle,
            TypeKind::Enum => Type::Enum(self.get(ty.name)),
            TypeKind::Text => Type::Text,
        })
    }

    /// A `Text` is its place in the strings, then its id.
    #[inline(always)]
    pub fn text(self, Raw([name, low, high]): Raw) -> Text<'a> {
        Text { id: u64::from(high) << 32 | u64::from(low), name: Name(name), strings: self }
    }
}

/// The entries of a container, with their names.
#[derive(Clone, Copy)]
pub struct Interface<'a>(pub Container<'a>);

/// An [`Entry`], read.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub index: usize,
    pub entry: Entry,
    interface: Interface<'a>,
}

impl<'a> Interface<'a> {
    pub fn item(self, index: usize) -> Option<Item<'a>> {
        self.0.entries().get(index).map(|entry| Item { index, entry, interface: self })
    }

    fn items_from(self, start: usize) -> impl Iterator<Item = Item<'a>> + Clone {
        (start..).map_while(move |index| self.item(index))
    }

    /// Every entry that is not a member of another.
    pub fn items(self) -> impl Iterator<Item = Item<'a>> + Clone {
        self.items_from(0).filter(|item| !item.kind().is_member())
    }

    pub fn of_kind(self, kind: EntryKind) -> impl Iterator<Item = Item<'a>> {
        self.items().filter(move |item| item.kind() == kind)
    }

    pub fn find(self, kind: EntryKind, name: &str) -> Option<Item<'a>> {
        self.of_kind(kind).find(|item| item.name() == name)
    }

    pub fn function(self, function: FunctionId) -> Option<Item<'a>> {
        self.items().find(|item| item.kind().is_function() && item.link() == usize::from(function.0))
    }

    /// The defaults of all variables.
    pub fn blackboard(self) -> &'a [u8] {
        self.0.section(Section::Blackboard)
    }

    /// The value of type `ty` that `raw` stands for. Texts are not an interface's to read.
    #[inline(always)]
    pub fn decode(self, ty: Type<'_>, raw: Raw) -> Option<Value<'a>> {
        Some(match ty {
            Type::Bool => Value::Bool(Data::from_raw(raw)),
            Type::Int => Value::Int(Data::from_raw(raw)),
            Type::Float => Value::Float(Data::from_raw(raw)),
            Type::Vec2 => Value::Vec2(Data::from_raw(raw)),
            Type::Vec3 => Value::Vec3(Data::from_raw(raw)),
            Type::Handle => Value::Handle(Data::from_raw(raw)),
            Type::Enum(name) => {
                Value::Variant(self.find(EntryKind::Enum, name)?.members().nth(raw.0[0] as usize)?.name())
            }
            Type::Text => return None,
        })
    }

    /// The bits of `value`, if it is of type `ty` or widens to it.
    #[inline(always)]
    pub fn encode(self, ty: Type<'_>, value: Value<'_>) -> Option<Raw> {
        Some(match (ty, value) {
            (Type::Bool, Value::Bool(value)) => value.to_raw(),
            (Type::Int, Value::Int(value)) => value.to_raw(),
            (Type::Float, Value::Int(value)) => (value as f32).to_raw(),
            (Type::Float, Value::Float(value)) => value.to_raw(),
            (Type::Vec2, Value::Vec2(value)) => value.to_raw(),
            (Type::Vec3, Value::Vec3(value)) => value.to_raw(),
            (Type::Handle, Value::Handle(value)) => value.to_raw(),
            (Type::Enum(name), Value::Variant(variant)) => {
                Raw::word(self.find(EntryKind::Enum, name)?.member(variant)?.entry.link.0)
            }
            _ => return None,
        })
    }
}

impl<'a> Item<'a> {
    pub fn kind(&self) -> EntryKind {
        self.entry.kind
    }

    pub fn name(&self) -> &'a str {
        self.interface.0.strings().get(self.entry.name)
    }

    /// For an item of a group, the group's name and its own.
    pub fn split_name(&self) -> (&'a str, &'a str) {
        self.name().split_once('.').unwrap_or(("", self.name()))
    }

    pub fn ty(&self) -> Option<Type<'a>> {
        self.interface.0.strings().type_of(self.entry.ty)
    }

    pub fn width(&self) -> Width {
        self.entry.ty.kind.width()
    }

    pub fn link(&self) -> usize {
        self.entry.link.0 as usize
    }

    pub fn members(&self) -> impl Iterator<Item = Item<'a>> + Clone + use<'a> {
        self.interface.items_from(self.index + 1).take_while(|item| item.kind().is_member())
    }

    pub fn member(&self, name: &str) -> Option<Item<'a>> {
        self.members().find(|member| member.name() == name)
    }

    /// The members that are not memory.
    pub fn parameters(&self) -> impl Iterator<Item = Item<'a>> + Clone + use<'a> {
        self.members().filter(|member| member.kind() != EntryKind::Memory)
    }

    pub fn memory(&self) -> impl Iterator<Item = Item<'a>> + Clone + use<'a> {
        self.members().filter(|member| member.kind() == EntryKind::Memory)
    }

    /// Each field of the memory, with its offset in that.
    pub fn memory_layout(&self) -> impl Iterator<Item = (Item<'a>, usize)> + use<'a> {
        self.memory().scan(0, |end, field| Some((field, core::mem::replace(end, *end + field.width().bytes()))))
    }

    /// Fills `memory` with the defaults of its fields.
    pub fn reset_memory(&self, memory: &mut [u8]) {
        self.memory_layout().for_each(|(field, offset)| field.default().store(memory, offset, field.width()));
    }

    pub fn memory_bytes(&self) -> usize {
        self.memory().map(|field| field.width().bytes()).sum()
    }

    /// What a parameter is if it is not given. See [`ParameterDefault`].
    pub fn parameter_default(&self) -> Option<Raw> {
        let row = self.interface.0.parameter_defaults().find_sorted(|row| usize::from(row.entry).cmp(&self.index));
        row.map(|row| row.value)
    }

    /// The default of a variable or a memory field, or the number of a token.
    pub fn default(&self) -> Raw {
        if self.kind().is_group_item() {
            let row = self.interface.0.group_defaults().find_sorted(|row| usize::from(row.entry).cmp(&self.index));
            return row.map_or(Raw::ZERO, |row| row.value);
        }
        let section = if self.kind() == EntryKind::Memory { Section::Memories } else { Section::Blackboard };
        Raw::load(self.interface.0.section(section), self.link(), self.width())
    }
}
