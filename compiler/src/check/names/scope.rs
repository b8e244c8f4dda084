//! The names that are declared.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::states::States;
use super::used_variables::UsedVariables;
use crate::base::Span;
use crate::check::Symbol;
use crate::model::{Declaration, Place, Rename, Schema, Site, StateId, StateName};

/// Names clash only within a space, so an action and an event may both be called `jump`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// Variables, constants, parameters and defs.
    Value,
    /// Conditions, queries, actions and node parameters.
    Function,
    Event,
    Phase,
    Enum,
    /// Several enums may have a variant of one name.
    Variant,
    /// Their variables are values, with names like `squad.last_seen`.
    Group,
    Token,
}

impl Space {
    pub const ALL: [Space; 8] = [
        Space::Value,
        Space::Function,
        Space::Event,
        Space::Phase,
        Space::Enum,
        Space::Variant,
        Space::Group,
        Space::Token,
    ];
}

/// What one schema or one behaviour declares.
#[derive(Clone, Default)]
pub struct SymbolTable {
    /// In the order of their declaration.
    pub symbols: Vec<(Space, Symbol)>,
    /// For each space, the positions of each name in `symbols`.
    positions: [HashMap<String, Vec<usize>>; Space::ALL.len()],
    /// For each space, whether names may be missing because of an error.
    is_partial: [bool; Space::ALL.len()],
}

impl SymbolTable {
    pub fn named(&self, space: Space, name: &str) -> impl Iterator<Item = &Symbol> + use<'_> {
        self.positions[space as usize].get(name).into_iter().flatten().map(|&position| &self.symbols[position].1)
    }

    pub fn add(&mut self, space: Space, symbol: Symbol) {
        self.positions[space as usize].entry(symbol.name().into()).or_default().push(self.symbols.len());
        self.symbols.push((space, symbol));
    }

    /// Nobody knows which of two declarations was meant, so uses of the name are not checked.
    pub fn mark_broken(&mut self, space: Space, declaration: &Declaration) {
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

/// A schema, as far as it could be made out.
pub struct SchemaSummary {
    /// It lacks whatever has errors.
    pub model: Arc<Schema>,
    pub names: SymbolTable,
    /// It stands in a behaviour.
    pub is_inline: bool,
    /// How deep its includes go.
    pub levels: usize,
}

impl SchemaSummary {
    pub fn new(site: Site, includes: Vec<Arc<Schema>>, names: SymbolTable, renamed: Vec<Rename>) -> Self {
        let (enums, blackboard, functions, events, phases, groups) = Default::default();
        let mut model = Schema { site, includes, enums, blackboard, functions, events, phases, groups, renamed };
        for (_, symbol) in &names.symbols {
            match symbol.clone() {
                Symbol::Enum(enumeration) => model.enums.push(enumeration),
                Symbol::Variable(Place::Blackboard(variable)) => model.blackboard.push(variable),
                Symbol::Function(function) => model.functions.push(function),
                Symbol::Event(event) => model.events.push(event),
                Symbol::Group(group) => model.groups.push(group),
                Symbol::Phase(phase) => model.phases.push(phase),
                _ => {}
            }
        }
        SchemaSummary { model: Arc::new(model), names, is_inline: true, levels: 0 }
    }
}

/// What the names at a place in a file can mean.
#[derive(Clone, Default)]
pub struct Scope {
    pub schema: Option<Arc<SchemaSummary>>,
    /// Those of the schema or the behaviour that is being checked.
    pub own: Arc<SymbolTable>,
    pub states: Option<Arc<States>>,
    /// The state in which the place lies, if it is not just in the graph.
    pub state: Option<StateId>,
    /// It is among a graph's `entries`.
    pub is_entry: bool,
    /// The place is among the steps of a scenario, which can do what only a game can, such as write a handle.
    pub is_scenario: bool,
    /// Those steps can also reach into the files that their subject uses.
    pub used_variables: Option<Arc<UsedVariables>>,
    /// Their subject is a blob, so names that it does not use are lacking.
    pub is_blob: bool,
    /// The behaviour names no schema.
    pub lacks_schema: bool,
    /// Where it first seems to need one.
    pub first_need_of_schema: Option<Span>,
    /// The place lies among the `defs`.
    pub is_in_def: bool,
    /// While constants, defaults or defs are checked: the values that are declared with them or later.
    pub being_declared: HashSet<String>,
}

impl Scope {
    fn layers(&self) -> impl Iterator<Item = &SymbolTable> {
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

    /// The state that `time_in_state` measures at this place. `None` outside a graph.
    pub fn timed_state(&self) -> Option<StateName> {
        let state = self.states.as_ref()?.name(self.state.unwrap_or(StateId::ROOT));
        // An entry belongs to a state of the graph's user, which this file cannot name.
        Some(if self.is_entry { StateName { id: StateId::NONE, ..state } } else { state })
    }

    /// Notes that names of any kind may be missing because of an error, so that unknown ones are not reported.
    pub fn mark_all_partial(&mut self) {
        self.own_mut().mark_partial(&Space::ALL);
    }

    pub fn own_mut(&mut self) -> &mut SymbolTable {
        Arc::make_mut(&mut self.own)
    }
}
