//! The built-in functions and values of expressions.

use super::{Field, Kind, Word, Words};
use crate::model::Type;

const fn number(name: &'static str) -> Field {
    Field::required(name, Kind::Number, "A number.")
}

const fn vector(name: &'static str) -> Field {
    Field::required(name, Kind::Vector, "A `Vec2` or a `Vec3`.")
}

const fn either(name: &'static str) -> Field {
    Field::required(name, Kind::NumberOrVector, "A number, a `Vec2` or a `Vec3`.")
}

const TEST: Field = Field::required("test", Kind::Truth, "What decides.");
const IF_TRUE: Field = Field::required("a", Kind::Value, "The value if the test is true.");
const IF_FALSE: Field = Field::required("b", Kind::Value, "The value if it is false.");
const STATE: Field = Field::required("state", Kind::State, "A state of this graph.");
const LIST: Field = Field::required("list", Kind::List, "A query that returns a `List`.");
const ACTION: Field = Field::required("action", Kind::Action, "A lasting action.");

words! {
    /// What an expression can use without declaring it.
    enum Builtin {
        Abs "abs" [number("x")] "The number without its sign.",
        Sign "sign" [number("x")] "The `Int` 1 for a number above 0, -1 for one below, and otherwise 0.",
        SquareRoot "sqrt" [number("x")] "The square root, or 0 unless `x` is above 0.",
        Min "min" [number("a"), number("b")] "The lesser number. If one is NaN, the other.",
        Max "max" [number("a"), number("b")] "The greater number. If one is NaN, the other.",
        Clamp "clamp" [number("x"), number("low"), number("high")] "`x`, raised to `low` and then lowered to `high`.",
        Int "int" [number("x")] "The `Int` nearest to `x` towards zero, or 0 for NaN.",
        Lerp "lerp" [either("from"), either("to"), number("t")]
            "`from` when `t` is 0 and `to` when it is 1, on a straight line that goes on beyond both.",
        MoveTowards "move_towards" [either("from"), either("to"), number("step")]
            "`from`, moved by `step` towards `to` and never past it. A negative step does not move it.",
        Length "length" [vector("v")] "How long a vector is.",
        Distance "distance" [vector("a"), vector("b")] "How far apart two points are.",
        Dot "dot" [vector("a"), vector("b")]
            "The dot product. For two directions it is 1 if they agree, 0 at a right angle and -1 if they are opposed.",
        Normalize "normalize" [vector("v")] "The vector of length 1 that points the same way, or zero for zero.",
        Vec2 "vec2" [number("x"), number("y")] "A `Vec2`.",
        Vec3 "vec3" [number("x"), number("y"), number("z")] "A `Vec3`.",
        Random "random" [number("low"), number("high")] "A new `Float` each time, at least `low` and below `high`.",
        Count "count" [LIST] "How many items a list has.",
        If "if" [TEST, IF_TRUE, IF_FALSE] "`a` if the test is true, and otherwise `b`. The other is not computed.",
        Nobody "none" [] "The `Handle` of nothing.",
        DeltaTime "dt" [] "The seconds since this agent's previous tick; 0 on its first.",
        TimeInState "time_in_state" [] "In a graph: the seconds since the state where this is written was entered.",
        In "in" [STATE] "In a graph: whether the state is active.",
        CameFrom "came_from" [STATE] "In a graph: whether the state was active just before the sibling that is now.",
        Running "running" [ACTION] "In a scenario's `Assert`: whether the action has started and not ended.",
    }
}

impl Builtin {
    /// The type that it gives, unless its arguments decide that. `abs`, `min`, `max` and `clamp` widen theirs to
    /// `Float` if they are given one.
    pub fn returns(self) -> Option<Type> {
        use Builtin::*;
        Some(match self {
            Abs | Sign | Min | Max | Clamp | Int | Count => Type::Int,
            SquareRoot | Length | Distance | Dot | Random | DeltaTime | TimeInState => Type::Float,
            Vec2 => Type::Vec2,
            Vec3 => Type::Vec3,
            Nobody => Type::Handle,
            In | CameFrom | Running => Type::Bool,
            Lerp | MoveTowards | Normalize | If => return None,
        })
    }

    /// Whether some arguments make it give this type.
    pub fn can_give(self, ty: &Type) -> bool {
        match self {
            Builtin::If => true,
            Builtin::Lerp | Builtin::MoveTowards => matches!(ty, Type::Float | Type::Vec2 | Type::Vec3),
            Builtin::Normalize => matches!(ty, Type::Vec2 | Type::Vec3),
            _ => self.returns().is_some_and(|own| own == *ty || (own, ty) == (Type::Int, &Type::Float)),
        }
    }
}
