//! How the states of a graph nest, and which of them a name means.

use std::collections::HashMap;
use std::ops::Index;
use std::sync::Arc;

use super::NameResolver;
use crate::base::{Code, Problem, a, listed, quoted};
use crate::check::read::{NameRef, Term};
use crate::check::{Meaning, Symbol};
use crate::model::{Declaration, StateId, StateKind, StateName};
use crate::syntax::expression::{Expression, ExpressionKind};
use crate::vocabulary::{Kind, Target, Words};

/// In the order of the file, from the graph itself, with those of used graphs in place.
#[derive(Default)]
pub struct States {
    all: Vec<StateEntry>,
    by_path: HashMap<Arc<str>, StateId>,
    by_name: HashMap<String, Vec<StateId>>,
    /// Some states may be missing because of an error.
    pub is_partial: bool,
    /// What a state that uses the graph can wait for.
    pub endings: Endings,
}

/// How a state can end, or may for all that is known.
#[derive(Clone, Copy, Default)]
pub struct Endings {
    /// It has a `tree`.
    pub by_result: bool,
    /// A state inside it is `final`.
    pub by_done: bool,
}

impl Endings {
    pub const UNKNOWN: Endings = Endings { by_result: true, by_done: true };
}

/// One state's place among the others.
pub struct StateEntry {
    pub declaration: Arc<Declaration>,
    pub path: Arc<str>,
    pub parent: StateId,
    pub kind: StateKind,
    pub children: Vec<StateId>,
}

impl Index<StateId> for States {
    type Output = StateEntry;

    fn index(&self, state: StateId) -> &StateEntry {
        &self.all[usize::from(state.0) - 1]
    }
}

impl States {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Its parent is already there, or is [`StateId::NONE`].
    pub fn add(&mut self, declaration: Arc<Declaration>, parent: StateId, kind: StateKind) -> StateId {
        let id = StateId(self.all.len() as u16 + 1);
        let path: Arc<str> = self.path_in(parent, &declaration.name).into();
        if parent != StateId::NONE {
            self.all[usize::from(parent.0) - 1].children.push(id);
            // A state that is declared twice must not make its name ambiguous too.
            if *self.by_path.entry(Arc::clone(&path)).or_insert(id) == id {
                self.by_name.entry(declaration.name.clone()).or_default().push(id);
            }
        }
        self.all.push(StateEntry { declaration, path, parent, kind, children: Vec::new() });
        id
    }

    pub fn path_in(&self, parent: StateId, name: &str) -> String {
        if parent.0 <= StateId::ROOT.0 { name.into() } else { format!("{}.{name}", self[parent].path) }
    }

    pub fn name(&self, state: StateId) -> StateName {
        StateName { id: state, path: Arc::clone(&self[state].path) }
    }

    pub fn symbol(&self, state: StateId) -> Symbol {
        Symbol::State(Arc::clone(&self[state].declaration), Arc::clone(&self[state].path))
    }

    /// Without the graph itself.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        (2..=self.all.len() as u16).map(|id| self.symbol(StateId(id)))
    }

    pub fn any_named(&self, name: &str) -> Option<Symbol> {
        Some(self.symbol(*self.by_name.get(name)?.first()?))
    }

    pub fn is_inside(&self, inner: StateId, outer: StateId) -> bool {
        let parent = |state: &StateId| Some(self[*state].parent).filter(|&parent| parent != StateId::NONE);
        std::iter::successors(parent(&inner), parent).any(|state| self[state].path == self[outer].path)
    }

    /// The states that `path` can mean: a child of `near`, else the whole path, else those whose paths end so.
    fn find(&self, path: &str, near: Option<StateId>, is_allowed: impl Fn(StateId) -> bool) -> Vec<StateId> {
        let whole = |path: &str| self.by_path.get(path).copied().filter(|&state| is_allowed(state));
        if let Some(from_top) = path.strip_prefix('.') {
            return whole(from_top).into_iter().collect();
        }
        if let Some(state) = near.and_then(|near| whole(&self.path_in(near, path))).or_else(|| whole(path)) {
            return vec![state];
        }
        let namesakes = self.by_name.get(path.rsplit('.').next().unwrap_or(path)).into_iter().flatten().copied();
        let ends_so = |state: &StateId| self[*state].path.strip_suffix(path).is_some_and(|rest| rest.ends_with('.'));
        namesakes.filter(ends_so).filter(|&state| is_allowed(state)).take(32).collect()
    }
}

impl NameResolver<'_> {
    /// The state that a term names, seen from the one in which it is written. With `within`, only that state's
    /// descendants count.
    pub fn state(&self, term: Term<'_>, within: Option<StateId>) -> Option<StateId> {
        let states = self.scope.states.clone()?;
        let dotted = if let Term::Inner(inner) = term { dotted_path(inner) } else { None };
        let name = match &dotted {
            Some(text) => NameRef { text, span: term.span() },
            None => self.file.term_name(term, Kind::State)?,
        };
        let parent = self.scope.state.map(|state| states[state].parent).filter(|_| !name.text.contains('.'));
        let is_allowed = |state| within.is_none_or(|outer| states.is_inside(state, outer));
        let problem = match states.find(name.text, within.or(parent), is_allowed)[..] {
            [state] => {
                self.file.refer(name.span, || Meaning::Declared(states.symbol(state)));
                return Some(state);
            }
            [] if states.is_partial => return None,
            [] => self.unknown_state(&states, name, within, term.ron().is_some()),
            ref several => {
                let paths = listed(several.iter().map(|&state| &*states[state].path), "or");
                let message = format!("more than one state is called {}", quoted(name.text));
                let quotes = if term.ron().is_some() { ", in quotes" } else { "" };
                Problem::new(Code::AmbiguousState, name.span, message, format!("write the whole path{quotes}: {paths}"))
            }
        };
        self.file.refuse(problem)
    }

    fn unknown_state(&self, states: &States, name: NameRef<'_>, within: Option<StateId>, is_ron: bool) -> Problem {
        let place = match within.filter(|&outer| outer != StateId::ROOT) {
            Some(outer) => format!(" inside `{}`", states[outer].path),
            None => String::new(),
        };
        let mut message = format!("there is no state {}{place}", quoted(name.text));
        if let Some(other) = self.scope.any(name.text) {
            message = format!("{} is {}, not a state", quoted(name.text), a(other.noun()));
        }
        let ids = (2..=states.len() as u16).map(StateId);
        let may_guess = self.file.speller.spend(20 * states.len()).is_some();
        let ids = ids.take_while(|_| may_guess).filter(|&id| within.is_none_or(|outer| states.is_inside(id, outer)));
        let allowed: Vec<&StateEntry> = ids.map(|id| &states[id]).collect();
        let (names, paths) = (allowed.iter().map(|it| &*it.declaration.name), allowed.iter().map(|it| &*it.path));
        let previous = (is_ron && within.is_none()).then_some(Target::Previous.word().name);
        let last = name.text.rsplit('.').next().unwrap_or(name.text);
        let meant = if last == name.text {
            self.file.speller.nearest(last, names.chain(previous))
        } else {
            let namesake = || allowed.iter().find(|it| it.declaration.name == last).map(|it| &*it.path);
            self.file.speller.nearest(name.text, paths.clone()).or_else(namesake)
        };
        match meant.filter(|&meant| meant != name.text) {
            Some(meant) if is_ron => self.file.suggest_path(name, Code::UnknownState, message, meant),
            Some(meant) => name.suggest(Code::UnknownState, message, meant),
            None if allowed.is_empty() => {
                let help = "declare it under `states`; those of a graph that this one uses cannot be named from here";
                Problem::new(Code::UnknownState, name.span, message, help)
            }
            None => {
                let help = format!("write {}, or declare it under `states`", listed(paths, "or"));
                Problem::new(Code::UnknownState, name.span, message, help)
            }
        }
    }
}

/// `Combat.Melee`, `.Idle` or `'Combat.Melee'` in an expression.
fn dotted_path(inner: &Expression) -> Option<String> {
    let (first, names) = match &inner.kind {
        ExpressionKind::Text(text) => return Some(text.clone()),
        ExpressionKind::Members(None, names) => ("", names),
        ExpressionKind::Members(Some(base), names) => (Term::Inner(base).name()?.text, names),
        _ => return None,
    };
    Some(names.iter().fold(first.to_owned(), |path, name| path + "." + &name.text))
}
