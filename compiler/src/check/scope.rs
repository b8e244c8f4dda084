//! The names that are declared, and how one is added to them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::schema::SchemaOutline;
use super::states::States;
use super::{Checker, Meaning, Symbol};
use crate::base::{Code, Problem, Span, a, quoted};
use crate::model::{Declaration, Expression, Passing, StateId};

/// Names clash only within a space, so an action and an event may both be called `jump`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// Variables, constants and parameters.
    Value,
    Function,
    Event,
    Phase,
    Enum,
    /// Several enums may have a variant of one name.
    Variant,
}

impl Space {
    pub const ALL: [Space; 6] =
        [Space::Value, Space::Function, Space::Event, Space::Phase, Space::Enum, Space::Variant];
}

/// What one schema or one behaviour declares.
#[derive(Clone, Default)]
pub struct Names {
    /// In the order of their declaration.
    pub symbols: Vec<(Space, Symbol)>,
    /// For each space, the positions of each name in `symbols`.
    positions: [HashMap<String, Vec<usize>>; Space::ALL.len()],
    /// For each space, whether an error may have cost it names.
    is_partial: [bool; Space::ALL.len()],
}

impl Names {
    pub fn named(&self, space: Space, name: &str) -> impl Iterator<Item = &Symbol> + use<'_> {
        self.positions[space as usize].get(name).into_iter().flatten().map(|&position| &self.symbols[position].1)
    }

    pub fn add(&mut self, space: Space, symbol: Symbol) {
        self.positions[space as usize].entry(symbol.name().into()).or_default().push(self.symbols.len());
        self.symbols.push((space, symbol));
    }

    /// Nobody knows which of two declarations was meant, so uses of the name are not checked.
    fn poison(&mut self, space: Space, declaration: &Declaration) {
        let broken = Symbol::Broken(Arc::new(declaration.clone()));
        match self.positions[space as usize].get(&declaration.name) {
            Some(positions) => self.symbols[positions[0]].1 = broken,
            None => self.add(space, broken),
        }
    }

    pub fn is_partial(&self, space: Space) -> bool {
        self.is_partial[space as usize]
    }

    pub fn mark_partial(&mut self, spaces: &[Space]) {
        spaces.iter().for_each(|&space| self.is_partial[space as usize] = true);
    }
}

/// What the names at a place in a file can mean.
#[derive(Clone, Default)]
pub struct Scope {
    pub schema: Option<Arc<SchemaOutline>>,
    /// Those of the schema or the behaviour that is being checked.
    pub own: Arc<Names>,
    pub states: Option<Arc<States>>,
    /// The state in which the place lies, if it is not just in the graph.
    pub state: Option<StateId>,
    /// It is among the steps of a scenario, which speak for the game.
    pub is_game: bool,
    /// Their subject is a blob, so names that it does not use are lacking.
    pub is_blob: bool,
    /// The behaviour names no schema.
    pub lacks_schema: bool,
    /// Where it first seems to need one.
    pub first_need_of_schema: Option<Span>,
    /// While constants and defaults are worked out: the values that are declared with them.
    pub being_declared: HashSet<String>,
    /// The expressions that were worked out for those.
    pub folded: Vec<Expression>,
}

impl Scope {
    fn layers(&self) -> impl Iterator<Item = &Names> {
        std::iter::once(&*self.own).chain(self.schema.iter().map(|schema| &schema.names))
    }

    pub fn named(&self, space: Space, name: &str) -> impl Iterator<Item = &Symbol> {
        self.layers().flat_map(move |names| names.named(space, name))
    }

    pub fn get(&self, space: Space, name: &str) -> Option<&Symbol> {
        self.named(space, name).next()
    }

    /// Whatever has this name.
    pub fn any(&self, name: &str) -> Option<&Symbol> {
        Space::ALL.into_iter().find_map(|space| self.get(space, name))
    }

    pub fn symbols(&self) -> impl Iterator<Item = &(Space, Symbol)> {
        self.layers().flat_map(|names| &names.symbols)
    }

    pub fn count(&self) -> usize {
        self.layers().map(|names| names.symbols.len()).sum()
    }

    pub fn is_partial(&self, space: Space) -> bool {
        self.layers().any(|names| names.is_partial(space))
    }

    pub fn own_mut(&mut self) -> &mut Names {
        Arc::make_mut(&mut self.own)
    }
}

impl Checker<'_> {
    /// Adds a name that is declared in this file.
    pub(super) fn declare(&mut self, space: Space, symbol: Symbol) {
        let span = symbol.declaration().site.span;
        self.refer(span, || Meaning::Declared(symbol.clone()));
        self.bring_in(space, symbol, span);
    }

    /// Adds a name that comes into scope at `span`, unless it is taken.
    pub(super) fn bring_in(&mut self, space: Space, symbol: Symbol, span: Span) {
        let Some(rival) = self.rival(space, &symbol).cloned() else { return self.scope.own_mut().add(space, symbol) };
        let (first, second) = (rival.declaration(), symbol.declaration());
        let problem = if Arc::ptr_eq(&first.site.source, self.source) {
            declared_twice(&first.name, first.site.span, span)
        } else {
            let (name, path) = (quoted(&first.name), first.site.source.path().display());
            let message = format!("{name} is already {} in `{path}`", a(rival.noun()));
            let help = if Arc::ptr_eq(&second.site.source, self.source) {
                "give this one another name, or remove it and use that one".into()
            } else {
                format!("`{}` declares it too; rename or remove one of them", second.site.source.path().display())
            };
            Problem::new(Code::Duplicate, span, message, help)
        };
        self.report(problem);
        self.scope.own_mut().poison(space, second);
    }

    /// What else would answer to the same name. A condition or a query that needs no arguments reads like a variable.
    fn rival(&self, space: Space, symbol: &Symbol) -> Option<&Symbol> {
        let get = |space| self.scope.get(space, symbol.name());
        match space {
            Space::Variant => None,
            Space::Value => get(space).or(get(Space::Function).filter(|other| is_asked_by_name_alone(other))),
            Space::Function if is_asked_by_name_alone(symbol) => get(space).or(get(Space::Value)),
            _ => get(space),
        }
    }
}

fn is_asked_by_name_alone(symbol: &Symbol) -> bool {
    let Symbol::Function(function) = symbol else { return false };
    symbol.ty().is_some() && function.parameters.iter().all(|it| matches!(it.passing, Passing::Optional(_)))
}

/// Marks the later of two places.
pub fn declared_twice(name: &str, one: Span, other: Span) -> Problem {
    let message = format!("{} is declared twice", quoted(name));
    Problem::new(Code::Duplicate, one.max(other), message, "give one of them another name, or remove it")
        .with_note(one.min(other), "first declared here")
}
