//! Spreads a behaviour over files as it is printed: states become used graphs, and nodes subtrees or arguments.
//!
//! The reference interpreter runs the behaviour in one piece, so it shows what those files must mean.

use std::collections::HashSet;
use std::fmt::Debug;
use std::mem;

use fastrand::Rng;

use super::graph::{Portion, Surroundings};
use super::ron::{Fields, Ron, Whim};
use super::{Printer, schema};
use crate::ast::{Behaviour, Declarations, Expr, Node, State, Style, Target, Transition, Trigger};
use crate::value::{Name, Type};

pub struct Split<'a> {
    rng: Rng,
    behaviour: &'a Behaviour,
    /// The files that are being printed, each used by the one before it.
    open: Vec<OpenFile<'a>>,
    /// The variables that some used file declares in place of the behaviour.
    moved: Vec<Name>,
}

struct OpenFile<'a> {
    is_graph: bool,
    /// Those of its user, or its own while an argument is printed.
    other_surroundings: Option<Surroundings<'a>>,
    params: Vec<(String, Ron)>,
    args: Vec<(String, Ron)>,
}

impl<'a> Split<'a> {
    pub fn new(style: Style, behaviour: &'a Behaviour) -> Option<Self> {
        let Style::Split(seed) = style else { return None };
        Some(Split { rng: Rng::with_seed(seed), behaviour, open: Vec::new(), moved: Vec::new() })
    }

    /// What is left for the behaviour's own file to declare.
    pub fn remaining(self) -> Declarations {
        let mut declarations = self.behaviour.declarations.clone();
        declarations.vars.retain(|variable| !self.moved.contains(&variable.name()));
        declarations
    }

    /// Takes some of the first items, as far as they fit.
    fn take_first<T>(&mut self, items: &mut &'a [T], fits: impl Fn(&T) -> bool) -> &'a [T] {
        let most = items.iter().take_while(|item| fits(item)).count();
        let (first, rest) = items.split_at(if self.rng.bool() { most } else { self.rng.usize(..=most) });
        *items = rest;
        first
    }

    fn take_last<T>(&mut self, items: &mut &'a [T]) -> &'a [T] {
        let first = self.take_first(items, |_| true);
        mem::replace(items, first)
    }

    fn take_or_leave<T: Default>(&mut self, field: &mut T) -> T {
        if self.rng.bool() { mem::take(field) } else { T::default() }
    }

    /// Takes from a state's fields those that go to the graph that it uses.
    fn take_portion(&mut self, state: &State, user: &mut Portion<'a>) -> Portion<'a> {
        let stays_inside = |transition: &Transition| transition.to.is_none() || leads_into(transition, state);
        Portion {
            children: mem::take(&mut user.children),
            tree: user.tree.take(),
            initial: self.take_or_leave(&mut user.initial),
            locked: self.take_or_leave(&mut user.locked),
            enter: self.take_last(&mut user.enter),
            update: self.take_last(&mut user.update),
            exit: self.take_first(&mut user.exit, |_| true),
            phases: self.take_or_leave(&mut user.phases),
            transitions: self.take_first(&mut user.transitions, stays_inside),
            interrupts: self.take_first(&mut user.interrupts, stays_inside),
        }
    }
}

fn leads_into(transition: &Transition, state: &State) -> bool {
    state.descendants().iter().any(|(_, inner)| transition.to == Some(Target::State(inner.id)))
}

/// Whether the states inside a state lead only to one another.
fn is_self_contained(state: &State) -> bool {
    let stays = |it: &Transition| !matches!(it.to, Some(Target::State(_))) || leads_into(it, state);
    state.descendants().iter().all(|(_, inner)| inner.all_transitions().all(stays))
}

/// How often a word stands in a part of a behaviour. Going by its debug text misses no kind of node or hook.
fn mentions(part: &impl Debug, word: &str) -> usize {
    words(&format!("{part:?}")).filter(|it| *it == word).count()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

fn words_in<'r>(values: impl Iterator<Item = &'r Ron>) -> HashSet<String> {
    let text: String = values.map(|value| value.to_text(&mut Whim::new(Style::Plain))).collect();
    words(&text).map(String::from).collect()
}

impl<'a> Printer<'a> {
    fn splits_one_in(&mut self, odds: u32) -> bool {
        self.split.as_mut().is_some_and(|split| split.rng.u32(..odds) == 0)
    }

    fn splitting(&mut self) -> &mut Split<'a> {
        self.split.as_mut().expect("the style is split")
    }

    fn open_file(&self) -> Option<&OpenFile<'a>> {
        self.split.as_ref()?.open.last()
    }

    /// Takes some of the first interrupts that lead into a state, to be written as `entries`.
    pub fn take_entries(&mut self, state: &State, interrupts: &mut &'a [Transition]) -> &'a [Transition] {
        let fits = |it: &Transition| leads_into(it, state) && !matches!(it.on, Trigger::TreeResult(_) | Trigger::Done);
        self.split.as_mut().map_or(&[], |split| split.take_first(interrupts, fits))
    }

    /// Now and then moves most of a state to a file, and gives the fields that use it.
    pub fn graph_elsewhere(
        &mut self,
        state: &'a State,
        own: &mut Portion<'a>,
        ways_in: &mut &'a [Transition],
    ) -> Fields {
        if !self.splits_one_in(if state.children.is_empty() { 6 } else { 2 }) || !is_self_contained(state) {
            return Fields::new();
        }
        let used = self.splitting().take_portion(state, own);
        let taken = self.take_entries(state, ways_in);
        let (path, args) = self.in_new_file(Some(state), &(used, taken), |this| {
            let mut entries = taken;
            let mut fields = this.state(state, used, &[], &mut entries);
            fields.extend(this.transitions("entries", entries));
            fields
        });
        vec![("use", path), ("args", args)]
    }

    /// Now and then makes a node a subtree, an argument or a default, and gives what stands in its place.
    pub fn node_elsewhere(&mut self, node: &'a Node) -> Option<Ron> {
        if self.open_file().is_some() && self.splits_one_in(5) {
            let asks_of_states = ["In", "CameFrom", "TimeInState"].iter().any(|word| mentions(node, word) > 0);
            if !asks_of_states && self.splits_one_in(4) {
                let default = self.node(node);
                return Some(Ron::atom(self.add_parameter(Ron::positional("Node", [default]), None)));
            } else if self.can_be_passed(node) {
                let argument = self.in_user(|this| this.node(node));
                let ty = Ron::atom(if self.splits_one_in(2) { "Node" } else { "Node(Hold)" });
                return Some(Ron::atom(self.add_parameter(ty, Some(argument))));
            }
        }
        // A `Use` around a `Got` would hide it from the `Sequence` that handles its event.
        (self.splits_one_in(8) && !matches!(node, Node::Got(..))).then(|| {
            let (path, args) = self.in_new_file(None, node, |this| vec![("root", this.node(node))]);
            Ron::positional("Use", [path, args])
        })
    }

    /// A value, or now and then a parameter that is given it.
    pub fn value_or_parameter(&mut self, value: &Expr, ty: Type) -> Ron {
        if self.open_file().is_none() || !self.splits_one_in(4) || !self.can_be_passed(value) {
            return self.value(value);
        }
        let argument = self.in_user(|this| this.value_or_parameter(value, ty));
        Ron::atom(self.add_parameter(Ron::variant(ty), Some(argument)))
    }

    /// A parameter for a question about a state that the file at hand does not have.
    pub fn out_of_sight(&mut self, value: &Expr) -> Option<String> {
        let is_graph = self.open_file()?.is_graph;
        let ty = match *value {
            Expr::TimeInState if !is_graph => Type::Float,
            Expr::In(id) | Expr::CameFrom(id) if !self.surroundings.as_ref().is_some_and(|it| it.has(id)) => Type::Bool,
            _ => return None,
        };
        let argument = self.in_user(|this| this.value(value));
        Some(self.add_parameter(Ron::variant(ty), Some(argument)))
    }

    /// In a graph's arguments, `time_in_state` would be that of another state.
    fn can_be_passed(&self, part: &impl Debug) -> bool {
        self.open_file().is_some_and(|file| !file.is_graph || mentions(part, "TimeInState") == 0)
    }

    /// Arguments that read alike share a parameter, so that some are mentioned twice.
    fn add_parameter(&mut self, ty: Ron, argument: Option<Ron>) -> String {
        let text = |value: &Ron| value.to_text(&mut Whim::new(Style::Plain));
        let depth = self.splitting().open.len();
        let file = self.splitting().open.last_mut().expect("a used file is being printed");
        let is_alike = |(name, other): &&(String, Ron)| {
            argument.as_ref().is_some_and(|it| text(it) == text(other))
                && file.params.iter().any(|(param, of)| param == name && text(of) == text(&ty))
        };
        if let Some((name, _)) = file.args.iter().find(is_alike) {
            return name.clone();
        }
        let name = format!("given_{depth}_{}", file.params.len());
        file.params.push((name.clone(), ty));
        file.args.extend(argument.map(|argument| (name.clone(), argument)));
        name
    }

    /// Prints something for the file that uses the one at hand.
    fn in_user(&mut self, print: impl FnOnce(&mut Self) -> Ron) -> Ron {
        let mut file = self.splitting().open.pop().expect("a used file is being printed");
        mem::swap(&mut self.surroundings, &mut file.other_surroundings);
        let printed = print(self);
        mem::swap(&mut self.surroundings, &mut file.other_surroundings);
        self.splitting().open.push(file);
        printed
    }

    /// Prints `contents` as a graph for a state, or else as a tree, and gives its path and its arguments.
    fn in_new_file(
        &mut self,
        state: Option<&'a State>,
        contents: &impl Debug,
        print: impl FnOnce(&mut Self) -> Fields,
    ) -> (Ron, Ron) {
        let other_surroundings = mem::replace(&mut self.surroundings, state.map(Surroundings::of));
        let file = OpenFile { is_graph: state.is_some(), other_surroundings, params: Vec::new(), args: Vec::new() };
        self.splitting().open.push(file);
        let body = print(self);
        let mut file = self.splitting().open.pop().expect("it was pushed above");
        self.surroundings = file.other_surroundings.take();

        let own = self.splitting().share_names(&mut file, &body, contents);
        let mut fields = vec![("schema", Ron::quoted(crate::schema::NAME))];
        let (names, values): (Vec<_>, Vec<_>) = file.params.into_iter().unzip();
        fields.push(("params", Ron::map(names.iter().map(String::as_str).zip(values))));
        fields.extend(schema::declarations(&own).into_iter().chain(body));
        let path = self.add_file("shared", &Ron::named(if file.is_graph { "Graph" } else { "Tree" }, fields));
        let (names, values): (Vec<_>, Vec<_>) = file.args.into_iter().unzip();
        (Ron::quoted(&path), Ron::named("", names.iter().map(String::as_str).zip(values)))
    }
}

impl Split<'_> {
    /// Gives a file the behaviour's parameters, constants and variables that it names: as parameters, or in what it returns.
    fn share_names(&mut self, file: &mut OpenFile, body: &Fields, contents: &impl Debug) -> Declarations {
        let named = words_in(body.iter().map(|(_, value)| value).chain(file.params.iter().map(|(_, value)| value)));
        let named_by_users = words_in(self.open.iter().chain([&*file]).flat_map(|it| &it.args).map(|(_, value)| value));
        let Behaviour { declarations, body: whole } = self.behaviour;
        let mut own = Declarations::default();
        let mut pass = |name: Name, ty: Ron| {
            file.params.push((name.into(), ty));
            file.args.push((name.into(), Ron::atom(name)));
        };
        for param in declarations.params.iter().filter(|param| named.contains(param.name)) {
            pass(param.name, Ron::variant(param.ty));
        }
        for &(name, value) in declarations.consts.iter().filter(|(name, _)| named.contains(*name)) {
            if self.rng.bool() { own.consts.push((name, value)) } else { pass(name, Ron::variant(value.ty())) }
        }
        for &variable in declarations.vars.iter().filter(|variable| named.contains(variable.name())) {
            let name = variable.name();
            if mentions(contents, name) == mentions(whole, name) && !named_by_users.contains(name) {
                own.vars.push(variable);
                self.moved.push(name);
            } else {
                pass(name, Ron::positional("Out", [Ron::variant(variable.ty())]));
            }
        }
        own
    }
}
