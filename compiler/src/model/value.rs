//! Types, and the values that are known without running anything.

use std::fmt;
use std::sync::Arc;

use aicc_runtime::format::{Data, Raw, TypeKind, Width};
use aicc_runtime::{Handle, Text, Value, Vec2, Vec3};

use super::Enum;

#[derive(Clone, Debug)]
pub enum Type {
    Bool,
    Int,
    Float,
    Vec2,
    Vec3,
    Handle,
    Text,
    Enum(Arc<Enum>),
}

impl Type {
    pub fn runtime(&self) -> aicc_runtime::Type<'_> {
        use aicc_runtime::Type as Runtime;
        match self {
            Type::Bool => Runtime::Bool,
            Type::Int => Runtime::Int,
            Type::Float => Runtime::Float,
            Type::Vec2 => Runtime::Vec2,
            Type::Vec3 => Runtime::Vec3,
            Type::Handle => Runtime::Handle,
            Type::Text => Runtime::Text,
            Type::Enum(enumeration) => Runtime::Enum(&enumeration.declaration.name),
        }
    }

    pub fn width(&self) -> Width {
        TypeKind::of(self.runtime()).width()
    }

    /// The value of this type that `raw` stands for. No bits stand for a text, so that gives the empty one.
    pub fn decode(&self, raw: Raw) -> Constant {
        match self {
            Type::Bool => Constant::Bool(Data::from_raw(raw)),
            Type::Int => Constant::Int(Data::from_raw(raw)),
            Type::Float => Constant::Float(Data::from_raw(raw)),
            Type::Vec2 => Constant::Vec2(Data::from_raw(raw)),
            Type::Vec3 => Constant::Vec3(Data::from_raw(raw)),
            Type::Handle => Constant::Handle(Data::from_raw(raw)),
            Type::Text => Constant::Text("".into()),
            Type::Enum(enumeration) => Constant::Variant(Arc::clone(enumeration), raw.0[0] as usize),
        }
    }

    /// Zero, false, `none` or the first variant.
    pub fn zero(&self) -> Constant {
        self.decode(Raw::ZERO)
    }
}

/// Enums are told by their names, as they are when a blob is linked.
impl PartialEq for Type {
    fn eq(&self, other: &Type) -> bool {
        self.runtime() == other.runtime()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Enum(enumeration) => f.write_str(&enumeration.declaration.name),
            _ => f.write_str(TypeKind::of(self.runtime()).name()),
        }
    }
}

/// It displays as it does in a trace.
#[derive(Clone, Debug)]
pub enum Constant {
    Bool(bool),
    Int(i32),
    Float(f32),
    Vec2(Vec2),
    Vec3(Vec3),
    Handle(Handle),
    Text(Arc<str>),
    /// By its position in the enum.
    Variant(Arc<Enum>, usize),
}

impl Constant {
    pub fn ty(&self) -> Type {
        match self {
            Constant::Bool(_) => Type::Bool,
            Constant::Int(_) => Type::Int,
            Constant::Float(_) => Type::Float,
            Constant::Vec2(_) => Type::Vec2,
            Constant::Vec3(_) => Type::Vec3,
            Constant::Handle(_) => Type::Handle,
            Constant::Text(_) => Type::Text,
            Constant::Variant(enumeration, _) => Type::Enum(Arc::clone(enumeration)),
        }
    }

    /// Its bits for the operators. Those of a text are good only for comparing it.
    pub fn raw(&self) -> Raw {
        match self {
            Constant::Bool(value) => value.to_raw(),
            Constant::Int(value) => value.to_raw(),
            Constant::Float(value) => value.to_raw(),
            Constant::Vec2(value) => value.to_raw(),
            Constant::Vec3(value) => value.to_raw(),
            Constant::Handle(value) => value.to_raw(),
            Constant::Text(text) => Handle::new(Text::id_of(text)).to_raw(),
            Constant::Variant(_, position) => Raw::word(*position as u32),
        }
    }

    pub fn value(&self) -> Value<'_> {
        match self {
            Constant::Bool(value) => Value::Bool(*value),
            Constant::Int(value) => Value::Int(*value),
            Constant::Float(value) => Value::Float(*value),
            Constant::Vec2(value) => Value::Vec2(*value),
            Constant::Vec3(value) => Value::Vec3(*value),
            Constant::Handle(value) => Value::Handle(*value),
            Constant::Text(text) => Value::Text(text),
            Constant::Variant(enumeration, position) => {
                Value::Variant(enumeration.variants.get(*position).map_or("", |variant| &variant.name))
            }
        }
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().fmt(f)
    }
}
