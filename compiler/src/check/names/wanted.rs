//! The kinds of name that a place in a file can take.

use super::scope::Space;
use crate::base::Code;
use crate::check::Symbol;
use crate::model::FunctionKind;
use crate::vocabulary::{Builtin, NodeKind, TriggerWord, TypeWord, Word, Words};

/// What a name is expected to be.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Wanted {
    Node,
    Hook,
    Value,
    /// What has brackets after it in an expression.
    Function,
    /// What has a dot after it in an expression.
    Owner,
    Variable,
    Event,
    Trigger,
    Phase,
    Type,
    Action,
    Question,
    /// A query that returns a list.
    List,
    Token,
    /// One of the `params` of the behaviour that a scenario runs.
    Parameter,
}

impl Wanted {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Wanted::Node => "node",
            Wanted::Hook => "hook",
            Wanted::Value | Wanted::Owner => "value",
            Wanted::Function => "function",
            Wanted::Variable => "variable",
            Wanted::Event | Wanted::Trigger => "event",
            Wanted::Phase => "phase",
            Wanted::Token => "token",
            Wanted::Type => "type",
            Wanted::Action => "lasting action",
            Wanted::Question => "condition or query",
            Wanted::List => "list",
            Wanted::Parameter => "parameter",
        }
    }

    pub(super) fn code(self) -> Code {
        match self {
            Wanted::Node => Code::UnknownNode,
            Wanted::Event | Wanted::Trigger => Code::UnknownEvent,
            Wanted::Phase => Code::UnknownPhase,
            Wanted::Type => Code::UnknownType,
            _ => Code::UnknownName,
        }
    }

    /// The one that is looked in first comes first.
    pub(super) fn spaces(self) -> &'static [Space] {
        match self {
            Wanted::Node | Wanted::Hook | Wanted::Function | Wanted::Action | Wanted::Question | Wanted::List => {
                &[Space::Function]
            }
            Wanted::Value => &[Space::Value, Space::Function, Space::Variant],
            Wanted::Owner => &[Space::Value, Space::Function, Space::Event, Space::Enum, Space::Group],
            Wanted::Variable | Wanted::Parameter => &[Space::Value],
            Wanted::Event | Wanted::Trigger => &[Space::Event],
            Wanted::Phase => &[Space::Phase],
            Wanted::Token => &[Space::Token],
            Wanted::Type => &[Space::Enum],
        }
    }

    pub(super) fn accepts(self, symbol: &Symbol) -> bool {
        use FunctionKind::{Action, Instant, List, Query};
        match (self, symbol) {
            (_, Symbol::Broken(_)) => true,
            (_, Symbol::NodeParameter(..)) => self == Wanted::Node,
            (Wanted::Node, Symbol::Function(function)) => !matches!(function.kind, Query { .. } | List { .. }),
            (Wanted::Hook, Symbol::Function(function)) => matches!(function.kind, Instant),
            (Wanted::Action, Symbol::Function(function)) => matches!(function.kind, Action { .. }),
            (Wanted::List | Wanted::Question, Symbol::Function(function)) if function.item_type().is_some() => true,
            (Wanted::List, _) => false,
            (_, Symbol::Function(_)) => symbol.ty().is_some(),
            (Wanted::Parameter, _) => matches!(symbol, Symbol::Parameter(..)),
            (Wanted::Variable, _) => matches!(symbol, Symbol::Variable(_)),
            _ => true,
        }
    }

    /// Whether a declared name can stand here. For editors, which have symbols without their spaces.
    pub fn admits(self, symbol: &Symbol) -> bool {
        let space = match symbol {
            Symbol::Variable(_) | Symbol::Const(_) | Symbol::Def(_) | Symbol::Parameter(..) => Space::Value,
            Symbol::Function(_) | Symbol::NodeParameter(..) => Space::Function,
            Symbol::Event(_) => Space::Event,
            Symbol::Phase(_) => Space::Phase,
            Symbol::Group(_) => Space::Group,
            Symbol::Token(_) => Space::Token,
            Symbol::Enum(_) => Space::Enum,
            Symbol::Variant(..) => Space::Variant,
            Symbol::EventField(..) | Symbol::State(..) | Symbol::Broken(_) => return false,
        };
        self.spaces().contains(&space) && self.accepts(symbol)
    }

    /// The words of the language that can stand here.
    pub fn vocabulary(self) -> impl Iterator<Item = &'static Word> {
        let words: &[Word] = match self {
            Wanted::Node | Wanted::Hook => NodeKind::WORDS,
            Wanted::Value | Wanted::Function => Builtin::WORDS,
            Wanted::Trigger => TriggerWord::WORDS,
            Wanted::Type => TypeWord::WORDS,
            _ => &[],
        };
        words.iter().filter(move |word| self != Wanted::Hook || ["Set", "Raise", "When"].contains(&word.name))
    }

    pub(super) fn words(self) -> impl Iterator<Item = &'static str> {
        let truths: &[&str] = if self == Wanted::Value { &["true", "false"] } else { &[] };
        // A name without brackets is no slip for a function that needs them.
        let words = self.vocabulary().filter(move |word| self != Wanted::Value || word.fields.is_empty());
        words.map(|word| word.name).chain(truths.iter().copied())
    }

    /// What to do when no name is near.
    pub(super) fn advice(self) -> &'static str {
        match self {
            Wanted::Node => "declare it under `actions` or `conditions` in the schema",
            Wanted::Hook => {
                "a hook is a `Set`, a `Raise`, a `When`, or an action that the schema declares with `instant: true`"
            }
            Wanted::Value | Wanted::Owner => "declare it under `vars` or `consts`, or under `blackboard` in the schema",
            Wanted::Function | Wanted::Question => "declare it under `conditions` or `queries` in the schema",
            Wanted::Variable => "declare it under `vars`, or under `blackboard` in the schema",
            Wanted::Event | Wanted::Trigger => "declare it under `events` in the schema",
            Wanted::Token => "declare it under `tokens` in one of the schema's `groups`",
            Wanted::Phase => "declare it under `phases` in the schema",
            Wanted::Type => "use a built-in type, or declare it under `enums` in the schema",
            Wanted::Action => "declare it under `actions` in the schema",
            Wanted::Parameter => "declare it under `params` in the outermost behaviour, with a default",
            Wanted::List => "declare a query in the schema that has `returns: List(..)`",
        }
    }
}
