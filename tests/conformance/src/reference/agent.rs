//! What an agent remembers, and what trees and graphs share: names, variables, events and hooks.

use std::collections::{HashMap, HashSet};

use super::events::{EventData, Handler};
use super::game::Game;
use super::graph::{GRAPH, PlacedState, Queue, Signal, StateIndex};
use super::time::{self, Nanos};
use super::tree::{NodeIndex, PlacedNode};
use crate::ast::{Behaviour, Body, Call, Declarations, Expr, Hook, Passing, Variable};
use crate::schema;
use crate::value::{Name, Type, Value};

#[derive(Default)]
pub struct Agent<'a> {
    pub game: Game<'a>,
    pub unspecified: bool,
    pub now: Nanos,
    pub dt: Nanos,
    variables: Vec<Stored>,
    /// The names of the behaviour, then those of each `Use`.
    scopes: Vec<HashMap<Name, Binding<'a>>>,
    /// Of the latest of each event, or of the one that is being tried.
    pub event_data: EventData,
    /// For this tick.
    pub sent: Vec<&'a Call>,
    /// In this tick.
    pub raised: HashSet<Name>,
    pub failed_gots: Vec<(NodeIndex, Name)>,
    /// The `Got`s that failed in the last tick, before their events were raised.
    pub reminded: Vec<(NodeIndex, Name)>,
    pub handlers: Vec<Handler>,
    /// The events that a handler is going through.
    pub being_tried: HashSet<Name>,
    /// The root, if the behaviour is a tree.
    root: Option<NodeIndex>,
    pub nodes: Vec<PlacedNode<'a>>,
    /// The running child of a `Selector` that is trying the children before it.
    pub interruptible: Option<NodeIndex>,
    /// In the order of the file.
    pub states: Vec<PlacedState<'a>>,
    pub queue: Queue,
}

/// Where something is written, which decides what its names and `time_in_state` mean.
#[derive(Clone, Copy)]
pub struct Site {
    scope: usize,
    pub state: StateIndex,
    /// The innermost handler around it, which decides what an event's data means.
    pub handler: Option<usize>,
}

impl Site {
    pub const TOP: Site = Site { scope: 0, state: GRAPH, handler: None };

    pub fn in_state(state: StateIndex) -> Site {
        Site { state, ..Site::TOP }
    }

    pub fn in_handler(self, handler: Option<usize>) -> Site {
        Site { handler, ..self }
    }
}

#[derive(Clone, Copy)]
enum Binding<'a> {
    Variable(usize),
    Constant(Value),
    Argument(&'a Expr, Site, Type),
}

struct Stored {
    declared: Variable,
    value: Value,
    set_at: Nanos,
}

impl<'a> Agent<'a> {
    pub fn new(behaviour: &'a Behaviour) -> Agent<'a> {
        let mut agent = Agent::default();
        schema::variables().for_each(|variable| _ = agent.add_variable(*variable));
        agent.add_scope(&behaviour.declarations, &[], Site::TOP);
        match &behaviour.body {
            Body::Tree(root) => agent.root = Some(agent.place_node(root, Site::TOP)),
            Body::Graph(graph) => _ = agent.place_state(graph, None),
        }
        agent
    }

    pub fn tick(&mut self, now: Nanos, sent: Vec<&'a Call>) {
        self.dt = now - self.now;
        self.now = now;
        (self.sent, self.raised) = (sent.clone(), HashSet::new());
        sent.iter().for_each(|&event| self.keep_event(event.name, Some(event)));
        let result = match self.root {
            Some(root) => {
                sent.iter().for_each(|event| self.receive_data(event));
                self.drop_old_events();
                self.tick_node(root)
            }
            None => self.tick_graph(&sent),
        };
        self.remind();
        self.drop_surplus_events();
        self.game.log(format_args!("result {result:?}"));
    }

    pub fn stop(&mut self) {
        match self.root {
            Some(root) => self.halt(root),
            None => self.stop_graph(),
        }
        self.reminded.clear();
        for placed in &mut self.nodes {
            (placed.halted_at, placed.kept) = Default::default();
        }
    }

    pub fn run_hooks(&mut self, hooks: &[Hook], site: Site) {
        for hook in hooks {
            self.interrupt();
            match hook {
                Hook::Instant(call) => {
                    let call = self.spell_call(call, site);
                    self.game.log(format_args!("call {call}"));
                }
                Hook::Set(variable, value) => {
                    let value = self.evaluate(value, site);
                    self.set(variable, value, site);
                }
                Hook::When(test, then, otherwise) => {
                    let side = if self.evaluate(test, site).bool() { then } else { otherwise };
                    self.run_hooks(side, site);
                }
                Hook::Raise(event) => {
                    self.game.log(format_args!("raise {event}"));
                    self.raised.insert(event);
                    self.keep_event(event, None);
                    if self.root.is_none() {
                        self.queue.push(Signal::Raised(event));
                    }
                }
            }
        }
    }

    /// Gives a file its own names and variables, with its parameters bound to the arguments written at `user`.
    pub fn add_scope(&mut self, declarations: &Declarations, args: &'a [(Name, Expr)], user: Site) -> Site {
        let shared = schema::variables().enumerate();
        let mut scope: HashMap<_, _> = shared.map(|(i, variable)| (variable.name(), Binding::Variable(i))).collect();
        scope.extend(declarations.consts.iter().map(|&(name, value)| (name, Binding::Constant(value))));
        scope.extend(declarations.vars.iter().map(|variable| (variable.name(), self.add_variable(*variable))));
        for param in &declarations.params {
            let binding = match (param.passing, args.iter().find(|(name, _)| *name == param.name)) {
                (Passing::Out, Some((_, Expr::Name(variable)))) => self.scopes[user.scope][variable],
                (_, Some((_, arg))) => Binding::Argument(arg, user, param.ty),
                (Passing::Optional(default), None) => Binding::Constant(default.widened_to(param.ty)),
                (_, None) => panic!("no argument for `{}`", param.name),
            };
            scope.insert(param.name, binding);
        }
        self.scopes.push(scope);
        Site { scope: self.scopes.len() - 1, ..user }
    }

    fn add_variable(&mut self, declared: Variable) -> Binding<'a> {
        let value = match declared {
            Variable::Plain(_, ty, default) => default.unwrap_or(ty.zero()).widened_to(ty),
            Variable::Timer(_) => Value::Float(f32::INFINITY),
        };
        self.variables.push(Stored { declared, value, set_at: 0 });
        Binding::Variable(self.variables.len() - 1)
    }

    pub fn read(&mut self, name: Name, site: Site) -> Value {
        match self.scopes[site.scope][name] {
            Binding::Constant(value) => value,
            Binding::Argument(arg, user, ty) => self.evaluate(arg, user.in_handler(site.handler)).widened_to(ty),
            Binding::Variable(index) => match &mut self.variables[index] {
                Stored { declared: Variable::Plain(..), value, .. } => *value,
                Stored { declared: Variable::Timer(_), value, set_at } => {
                    Value::Float(value.float() + time::seconds(time::elapsed(set_at, self.now)))
                }
            },
        }
    }

    /// Whether a name stands for a constant or a parameter, and for nothing that changes by itself.
    pub fn is_fixed_name(&self, name: Name, site: Site) -> bool {
        match self.scopes[site.scope][name] {
            Binding::Constant(_) => true,
            Binding::Argument(arg, user, _) => self.is_fixed(arg, user),
            Binding::Variable(_) => false,
        }
    }

    /// Gives one of the behaviour's own parameters a value.
    pub fn bind(&mut self, param: Name, value: Value) {
        self.scopes[Site::TOP.scope].insert(param, Binding::Constant(value));
    }

    /// Assigns, with a line in the trace.
    pub fn set(&mut self, name: Name, value: Value, site: Site) {
        let value = self.assign(name, value, site);
        self.game.log(format_args!("set {} = {value}", self.declared_name(name, site)));
    }

    /// Returns the value as it was stored.
    pub fn assign(&mut self, name: Name, value: Value, site: Site) -> Value {
        let index = self.variable_index(name, site);
        let stored = &mut self.variables[index];
        stored.value = value.widened_to(stored.declared.ty());
        stored.set_at = self.now;
        stored.value
    }

    /// A variable's own name, even when it is reached through an `Out` parameter.
    pub fn declared_name(&self, name: Name, site: Site) -> Name {
        self.variables[self.variable_index(name, site)].declared.name()
    }

    fn variable_index(&self, name: Name, site: Site) -> usize {
        let Binding::Variable(index) = self.scopes[site.scope][name] else { panic!("`{name}` is not a variable") };
        index
    }
}
