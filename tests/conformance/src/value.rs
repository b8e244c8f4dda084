//! Types, values and results, and how a trace spells them.

use std::fmt;

use crate::schema::STANCES;

pub type Name = &'static str;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    Int,
    Float,
    Vec2,
    Vec3,
    Handle,
    Stance,
    Text,
}

impl Type {
    pub const OF_VARIABLES: [Type; 7] =
        [Type::Bool, Type::Int, Type::Float, Type::Vec2, Type::Vec3, Type::Handle, Type::Stance];

    pub fn zero(self) -> Value {
        match self {
            Type::Bool => Value::Bool(false),
            Type::Int => Value::Int(0),
            Type::Float => Value::Float(0.0),
            Type::Vec2 => Value::Vec2([0.0; 2]),
            Type::Vec3 => Value::Vec3([0.0; 3]),
            Type::Handle => Value::Handle(None),
            Type::Stance => Value::Stance(STANCES[0]),
            Type::Text => Value::Text(""),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i32),
    Float(f32),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    Handle(Option<u64>),
    Stance(Name),
    Text(&'static str),
}

impl Value {
    pub fn vector(components: impl IntoIterator<Item = f32>) -> Value {
        match components.into_iter().collect::<Vec<_>>()[..] {
            [x, y] => Value::Vec2([x, y]),
            [x, y, z] => Value::Vec3([x, y, z]),
            ref other => panic!("no vector has the components {other:?}"),
        }
    }

    pub fn ty(self) -> Type {
        match self {
            Value::Bool(_) => Type::Bool,
            Value::Int(_) => Type::Int,
            Value::Float(_) => Type::Float,
            Value::Vec2(_) => Type::Vec2,
            Value::Vec3(_) => Type::Vec3,
            Value::Handle(_) => Type::Handle,
            Value::Stance(_) => Type::Stance,
            Value::Text(_) => Type::Text,
        }
    }

    pub fn widened_to(self, ty: Type) -> Value {
        let widened = if ty == Type::Float { Value::Float(self.float()) } else { self };
        assert_eq!(widened.ty(), ty, "{self} has the wrong type");
        widened
    }

    pub fn bool(self) -> bool {
        let Value::Bool(truth) = self else { panic!("{self} is not a Bool") };
        truth
    }

    pub fn int(self) -> i32 {
        let Value::Int(number) = self else { panic!("{self} is not an Int") };
        number
    }

    pub fn float(self) -> f32 {
        match self {
            Value::Float(number) => number,
            Value::Int(number) => number as f32,
            _ => panic!("{self} is not a number"),
        }
    }

    pub fn components(&self) -> Option<&[f32]> {
        match self {
            Value::Vec2(components) => Some(components),
            Value::Vec3(components) => Some(components),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Value::Bool(truth) => write!(f, "{truth}"),
            Value::Int(number) => write!(f, "{number}"),
            Value::Float(whole) if whole.fract() == 0.0 => write!(f, "{whole}.0"),
            Value::Float(number) => write!(f, "{number}"),
            Value::Vec2([x, y]) => write!(f, "vec2({}, {})", Value::Float(x), Value::Float(y)),
            Value::Vec3([x, y, z]) => write!(f, "vec3({}, {}, {})", Value::Float(x), Value::Float(y), Value::Float(z)),
            Value::Handle(Some(id)) => write!(f, "{id}"),
            Value::Handle(None) => write!(f, "none"),
            Value::Stance(variant) => write!(f, "{variant}"),
            Value::Text(text) => write!(f, "\"{text}\""),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    Failure,
    Running,
}

impl From<bool> for Status {
    fn from(succeeded: bool) -> Status {
        if succeeded { Status::Success } else { Status::Failure }
    }
}

#[cfg(test)]
mod tests {
    use super::Value::Float;

    #[test]
    fn floats_have_a_decimal_and_no_exponent() {
        let printed = [1.0, -0.0, 0.1, 1e10, 1e-7, f32::NAN, f32::NEG_INFINITY].map(|x| Float(x).to_string());
        assert_eq!(printed, ["1.0", "-0.0", "0.1", "10000000000.0", "0.0000001", "NaN", "-inf"]);
    }
}
