//! The built-in functions and values of expressions.

use super::{Field, Kind, Word, Words};
use crate::model::Type;

const fn number(name: &'static str) -> Field {
    Field::required(name, Kind::Number, "A number.")
}

const fn vector(name: &'static str) -> Field {
    Field::required(name, Kind::Vector, "A `Vec2` or a `Vec3`.")
}

const STATE: Field = Field::required("state", Kind::State, "A state of this graph.");
const LIST: Field = Field::required("list", Kind::List, "A query that returns a `List`.");
const ACTION: Field = Field::required("action", Kind::Action, "A lasting action.");

words! {
    /// What an expression can use without declaring it.
    enum Builtin {
        Abs "abs" [number("x")] "The number without its sign.",
        Min "min" [number("a"), number("b")] "The lesser number. If one is NaN, the other.",
        Max "max" [number("a"), number("b")] "The greater number. If one is NaN, the other.",
        Clamp "clamp" [number("x"), number("low"), number("high")] "`x`, raised to `low` and then lowered to `high`.",
        Int "int" [number("x")] "The `Int` nearest to `x` towards zero, or 0 for NaN.",
        Length "length" [vector("v")] "How long a vector is.",
        Distance "distance" [vector("a"), vector("b")] "How far apart two points are.",
        Vec2 "vec2" [number("x"), number("y")] "A `Vec2`.",
        Vec3 "vec3" [number("x"), number("y"), number("z")] "A `Vec3`.",
        Random "random" [number("low"), number("high")] "A new `Float` each time, at least `low` and below `high`.",
        Count "count" [LIST] "How many items a list has.",
        Nobody "none" [] "The `Handle` of nothing.",
        DeltaTime "dt" [] "The seconds since this agent's previous tick; 0 on its first.",
        TimeInState "time_in_state" [] "In a graph: the seconds since the state where this is written was entered.",
        In "in" [STATE] "In a graph: whether the state is active.",
        CameFrom "came_from" [STATE] "In a graph: whether the state was active just before the sibling that is now.",
        Running "running" [ACTION] "In a scenario's `Assert`: whether the action has started and not ended.",
    }
}

impl Builtin {
    /// The type that it gives. `abs`, `min`, `max` and `clamp` widen theirs to `Float` if they are given one.
    pub fn returns(self) -> Type {
        use Builtin::*;
        match self {
            Abs | Min | Max | Clamp | Int | Count => Type::Int,
            Length | Distance | Random | DeltaTime | TimeInState => Type::Float,
            Vec2 => Type::Vec2,
            Vec3 => Type::Vec3,
            Nobody => Type::Handle,
            In | CameFrom | Running => Type::Bool,
        }
    }
}
