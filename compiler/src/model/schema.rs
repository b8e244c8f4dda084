//! What a game registers.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Constant, Declaration, Site, Type};

/// Each list holds what the included schemas declare, once, and then the schema's own.
#[derive(Debug)]
pub struct Schema {
    pub site: Site,
    /// Those that it names itself.
    pub includes: Vec<Arc<Schema>>,
    pub enums: Vec<Arc<Enum>>,
    pub blackboard: Vec<Arc<Variable>>,
    pub functions: Vec<Arc<Function>>,
    pub events: Vec<Arc<Event>>,
    pub phases: Vec<Arc<Declaration>>,
    pub groups: Vec<Arc<Group>>,
    /// Only its own.
    pub renamed: Vec<Rename>,
}

/// An entry of a `renamed`. Either side is a name, or names joined by dots.
#[derive(Debug)]
pub struct Rename {
    pub old: String,
    pub new: String,
}

/// What several agents share. Its variables and tokens are named with it, as in `squad.attack`.
#[derive(Debug)]
pub struct Group {
    pub declaration: Declaration,
    pub vars: Vec<Arc<Variable>>,
    pub tokens: Vec<Arc<Token>>,
}

#[derive(Debug)]
pub struct Token {
    pub declaration: Declaration,
    /// How many may hold it at once; at least 1.
    pub number: u16,
    /// The seconds after which a lease that was not renewed lapses.
    pub lease: f32,
}

#[derive(Debug)]
pub struct Enum {
    pub declaration: Declaration,
    /// At least one.
    pub variants: Vec<Declaration>,
}

/// A variable, a field of an action's memory, or a field of an event.
#[derive(Debug)]
pub struct Variable {
    pub declaration: Declaration,
    pub ty: Type,
    pub default: Constant,
    /// It is a `Float` that grows with time.
    pub is_timer: bool,
}

#[derive(Debug)]
pub struct Function {
    pub declaration: Declaration,
    pub kind: FunctionKind,
    pub parameters: Vec<Arc<Parameter>>,
}

#[derive(Debug)]
pub enum FunctionKind {
    Condition,
    Query {
        returns: Type,
    },
    /// A query that returns a `List`.
    List {
        item: Type,
    },
    Action {
        memory: Vec<Variable>,
    },
    Instant,
}

/// Of a function or of a subtree.
#[derive(Debug)]
pub struct Parameter {
    pub declaration: Declaration,
    pub ty: Type,
    pub passing: Passing,
}

#[derive(Debug)]
pub enum Passing {
    Required,
    Optional(Constant),
    /// `Float(dt)`: a parameter of the game's function, which a call that leaves it out gives the agent's `dt`.
    DeltaTime,
    Out,
}

impl Passing {
    /// Whether a call may leave it out.
    pub fn is_optional(&self) -> bool {
        matches!(self, Passing::Optional(_) | Passing::DeltaTime)
    }
}

#[derive(Debug)]
pub struct Event {
    pub declaration: Declaration,
    pub fields: Vec<Variable>,
}

impl Schema {
    /// Itself and every schema that it includes, at any depth, each once.
    pub(crate) fn with_includes(&self) -> impl Iterator<Item = &Schema> {
        let (mut waiting, mut seen) = (vec![self], HashSet::new());
        std::iter::from_fn(move || {
            let schema = waiting.pop()?;
            waiting.extend(schema.includes.iter().filter(|it| seen.insert(Arc::as_ptr(it))).map(Arc::as_ref));
            Some(schema)
        })
    }
}

impl Parameter {
    /// The default, if the game can override it for one agent when this is a parameter of the outermost behaviour.
    /// A `Text` lies in the blob, so no agent can hold another.
    pub fn tunable_default(&self) -> Option<&Constant> {
        if let Passing::Optional(default) = &self.passing {
            Some(default).filter(|_| self.ty != Type::Text)
        } else {
            None
        }
    }
}

impl Function {
    /// Only conditions and queries have one, and not those that return a list.
    pub fn answer_type(&self) -> Option<Type> {
        match &self.kind {
            FunctionKind::Condition => Some(Type::Bool),
            FunctionKind::Query { returns } => Some(returns.clone()),
            FunctionKind::List { .. } | FunctionKind::Action { .. } | FunctionKind::Instant => None,
        }
    }

    /// Only a query that returns a list has one.
    pub fn item_type(&self) -> Option<&Type> {
        if let FunctionKind::List { item } = &self.kind { Some(item) } else { None }
    }

    /// The fields that a lasting action keeps in the agent.
    pub fn memory(&self) -> &[Variable] {
        if let FunctionKind::Action { memory } = &self.kind { memory } else { &[] }
    }

    /// What its memory takes in an agent. Lowering reserves so much, and generated code relies on that.
    pub(crate) fn memory_bytes(&self) -> usize {
        self.memory().iter().map(|field| field.ty.width().bytes()).sum()
    }
}
