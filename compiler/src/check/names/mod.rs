//! Declares names, and resolves those that a file uses.

mod binding;
mod scope;
mod states;
mod unknown;
mod used_variables;
mod wanted;

use std::sync::Arc;

pub use self::scope::{SchemaSummary, Scope, Space, SymbolTable};
pub use self::states::{Endings, States};
pub use self::used_variables::UsedVariables;
pub use self::wanted::Wanted;
use crate::base::text::shown;
use crate::base::{Code, Problem, Span, a, quoted};
use crate::check::read::{NameRef, Reader, declared_twice};
use crate::check::{Meaning, Symbol};
use crate::model::Place;

/// Knows what the names mean at the place that is being checked.
pub struct NameResolver<'a> {
    pub file: &'a Reader<'a>,
    pub scope: Scope,
}

impl NameResolver<'_> {
    /// Adds a name that is declared in this file.
    pub fn declare(&mut self, space: Space, symbol: Symbol) {
        self.file.note_declared(&symbol);
        let span = symbol.declaration().site.span;
        self.add(space, symbol, span);
    }

    /// Adds a name that comes into scope at `span`, unless it is taken.
    pub fn add(&mut self, space: Space, symbol: Symbol, span: Span) {
        let Some(conflict) = self.conflict(space, &symbol).cloned() else {
            return self.scope.own_mut().add(space, symbol);
        };
        let (first, second) = (conflict.declaration(), symbol.declaration());
        let problem = if Arc::ptr_eq(&first.site.source, self.file.source) {
            declared_twice(&first.name, first.site.span, span)
        } else {
            let (name, path) = (quoted(&first.name), shown(first.site.source.path()));
            let message = format!("{name} is already {} in `{path}`", a(conflict.noun()));
            let help = if Arc::ptr_eq(&second.site.source, self.file.source) {
                "give this one another name, or remove it and use that one".into()
            } else {
                format!("`{}` declares it too; rename or remove one of them", shown(second.site.source.path()))
            };
            Problem::new(Code::Duplicate, span, message, help)
        };
        self.file.report(problem);
        self.scope.own_mut().mark_broken(space, second);
    }

    /// What else would answer to the same name. A condition or a query that needs no arguments reads like a variable.
    fn conflict(&self, space: Space, symbol: &Symbol) -> Option<&Symbol> {
        let get = |space| self.scope.get(space, symbol.name());
        match space {
            Space::Variant => None,
            Space::Value => get(space).or(get(Space::Function).filter(|other| is_asked_by_name_alone(other))),
            Space::Function if is_asked_by_name_alone(symbol) => get(space).or(get(Space::Value)),
            _ => get(space),
        }
    }

    /// The declared name, if it is of the kind that is wanted. It reports nothing.
    pub fn find(&self, name: NameRef<'_>, wanted: Wanted) -> Option<Symbol> {
        let symbol = self.peek(name.text, wanted)?.clone();
        self.file.refer(name.span, || Meaning::Declared(symbol.clone()));
        Some(symbol)
    }

    pub fn peek(&self, name: &str, wanted: Wanted) -> Option<&Symbol> {
        wanted.spaces().iter().filter_map(|&space| self.scope.get(space, name)).find(|symbol| wanted.accepts(symbol))
    }

    /// The declared name, or else an error that explains why it is not what is wanted.
    pub fn resolve(&mut self, name: NameRef<'_>, wanted: Wanted) -> Option<Symbol> {
        self.find(name, wanted).or_else(|| self.unknown(name, wanted).and(None))
    }

    /// Tells the index that the names now in scope hold for `span`.
    pub fn note_scope(&self, span: Span) {
        let states = self.scope.states.iter().flat_map(|states| states.symbols());
        let used = self.scope.used_variables.iter().flat_map(|used| {
            let unhidden = used.names().filter(|name| self.peek(name, Wanted::Value).is_none());
            unhidden.filter_map(|name| Some(Symbol::Variable(Place::clone(used.find(&[], name).first()?))))
        });
        self.file.note_region(span, self.scope.symbols().map(|(_, symbol)| symbol.clone()).chain(states).chain(used));
    }
}

/// A node parameter counts too, since `args` names it as it does a value.
fn is_asked_by_name_alone(symbol: &Symbol) -> bool {
    let Symbol::Function(function) = symbol else { return matches!(symbol, Symbol::NodeParameter(..)) };
    symbol.ty().is_some() && function.parameters.iter().all(|it| it.passing.is_optional())
}
