//! Types, as messages speak of them.

use crate::base::{a, listed};
use crate::model::{Enum, Type};

/// Such as "`Stand` or `Crouch`".
pub fn variants(enumeration: &Enum) -> String {
    listed(enumeration.variants.iter().map(|variant| &*variant.name), "or")
}

/// Such as "an `Int`".
pub fn a_type(ty: &Type) -> String {
    a(&ty.to_string()).replacen(' ', " `", 1) + "`"
}

/// A type, with what it means where its name may not say so.
pub fn described(ty: &Type) -> String {
    match ty {
        Type::Bool => "true or false (`Bool`)".into(),
        Type::Int => "a whole number (`Int`)".into(),
        Type::Float => "a number (`Float`)".into(),
        Type::Enum(_) => format!("a variant of `{ty}`"),
        _ => a_type(ty),
    }
}

/// A value of the type, as RON.
pub fn example(ty: &Type) -> &str {
    match ty {
        Type::Bool => "true",
        Type::Int => "3",
        Type::Float => "1.5",
        Type::Vec2 => "vec2(1, 0)",
        Type::Vec3 => "vec3(1, 0, 0)",
        Type::Handle => "none",
        Type::Text => "\"Idle\"",
        Type::Enum(enumeration) => enumeration.variants.first().map_or("", |variant| &variant.name),
    }
}
