//! The one schema that every generated behaviour uses.

use crate::ast::{Param, Passing, Variable};
use crate::value::{Name, Type, Value};

pub const NAME: Name = "conformance";
pub const STANCES: [Name; 3] = ["Stand", "Crouch", "Prone"];
pub const PHASES: [Name; 2] = ["physics", "late"];

/// One variable of every type, and one that shares its name with a built-in function.
pub const BLACKBOARD: &[Variable] = &[
    Variable::Plain("health", Type::Float, Some(Value::Float(100.0))),
    Variable::Plain("ammo", Type::Int, Some(Value::Int(2))),
    Variable::Plain("busy", Type::Bool, None),
    Variable::Plain("stance", Type::Stance, None),
    Variable::Plain("target", Type::Handle, None),
    Variable::Plain("heading", Type::Vec2, None),
    Variable::Plain("position", Type::Vec3, None),
    Variable::Plain("distance", Type::Float, Some(Value::Float(0.5))),
];

pub const GROUP: Name = "squad";

/// One variable of every type and a timer, each named as a behaviour names it.
pub const GROUP_VARIABLES: &[Variable] = &[
    Variable::Plain("squad.morale", Type::Float, Some(Value::Float(0.25))),
    Variable::Plain("squad.kills", Type::Int, Some(Value::Int(1))),
    Variable::Plain("squad.alarmed", Type::Bool, None),
    Variable::Plain("squad.order", Type::Stance, Some(Value::Stance("Crouch"))),
    Variable::Plain("squad.prey", Type::Handle, None),
    Variable::Plain("squad.front", Type::Vec2, None),
    Variable::Plain("squad.rally", Type::Vec3, None),
    Variable::Timer("squad.since_seen"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub name: Name,
    pub number: usize,
}

/// So few that one agent can use them up.
pub const TOKENS: [Token; 2] = [Token { name: "squad.melee", number: 1 }, Token { name: "squad.flank", number: 2 }];

/// The variables that every file can name.
pub fn variables() -> impl Iterator<Item = &'static Variable> {
    BLACKBOARD.iter().chain(GROUP_VARIABLES)
}

/// A condition, a query, an action or an event.
pub struct Signature {
    pub name: Name,
    pub params: &'static [Param],
    pub returns: Option<Type>,
}

impl Signature {
    pub fn writes(&self) -> bool {
        self.params.iter().any(|param| param.passing == Passing::Out)
    }
}

pub const CONDITIONS: &[Signature] = &[
    asks("near", &[], Type::Bool),
    asks("sees", &[], Type::Bool),
    asks("hears", &[], Type::Bool),
    asks("in_range", &[optional("range", Type::Float, Value::Float(2.0))], Type::Bool),
    asks("find_enemy", &[out("found", Type::Handle)], Type::Bool),
    asks("count_allies", &[required("posture", Type::Stance), out("allies", Type::Int)], Type::Bool),
];

pub const QUERIES: &[Signature] = &[
    asks("clip_length", &[required("clip", Type::Text)], Type::Float),
    asks("threats", &[], Type::Int),
    asks("leader", &[], Type::Handle),
    asks("position_of", &[required("who", Type::Handle)], Type::Vec3),
    asks("best_stance", &[], Type::Stance),
];

/// The queries that return a list, each with the type of its items.
pub const LISTS: &[Signature] = &[
    asks("covers", &[optional("radius", Type::Float, Value::Float(2.0))], Type::Handle),
    asks("ranks", &[], Type::Int),
    asks("gaps", &[required("rank", Type::Int)], Type::Float),
    asks("route", &[], Type::Vec3),
    asks("stances", &[], Type::Stance),
];

pub const ACTIONS: &[Signature] = &[
    does("flee", &[]),
    does("attack", &[]),
    does("chase", &[]),
    does("patrol", &[]),
    does("taunt", &[]),
    does("aim", &[]),
    does("逃跑", &[]),
    does("move_to", &[optional("speed", Type::Float, Value::Float(3.0))]),
    does("follow", &[required("who", Type::Handle)]),
    does("shoot", &[optional("rounds", Type::Int, Value::Int(1)), optional("aimed", Type::Bool, Value::Bool(true))]),
    does("search", &[out("found", Type::Handle)]),
];

pub const INSTANT_ACTIONS: &[Signature] = &[
    does("ping", &[]),
    does("play", &[required("clip", Type::Text)]),
    does("note", &[required("number", Type::Float), optional("flag", Type::Bool, Value::Bool(false))]),
    does("pose", &[required("posture", Type::Stance), required("facing", Type::Vec2)]),
    does("mark", &[required("at", Type::Vec3)]),
];

pub const EVENTS: &[Signature] = &[
    does("jump", &[]),
    does("land", &[]),
    does("stun", &[]),
    does("hit", &[required("amount", Type::Int)]),
    does("noise", &[required("volume", Type::Float), required("source", Type::Handle)]),
];

pub fn signature(name: Name) -> &'static Signature {
    let mut all = [CONDITIONS, QUERIES, LISTS, ACTIONS, INSTANT_ACTIONS, EVENTS].into_iter().flatten();
    all.find(|signature| signature.name == name).unwrap_or_else(|| panic!("the schema has no `{name}`"))
}

const fn asks(name: Name, params: &'static [Param], returns: Type) -> Signature {
    Signature { name, params, returns: Some(returns) }
}

const fn does(name: Name, params: &'static [Param]) -> Signature {
    Signature { name, params, returns: None }
}

const fn required(name: Name, ty: Type) -> Param {
    Param { name, ty, passing: Passing::Required }
}

const fn optional(name: Name, ty: Type, default: Value) -> Param {
    Param { name, ty, passing: Passing::Optional(default) }
}

const fn out(name: Name, ty: Type) -> Param {
    Param { name, ty, passing: Passing::Out }
}
