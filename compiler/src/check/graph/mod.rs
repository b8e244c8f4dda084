//! State graphs. All states are found first, since any may name any other, and then each is checked in turn.

mod cycle;
mod nesting;
mod transition;

use std::collections::HashMap;
use std::sync::Arc;

pub use self::cycle::refuse_immediate_cycles;
use self::nesting::{Draft, find_states};
use crate::base::{Code, Problem, Span};
use crate::check::Symbol;
use crate::check::expression::ExpressionChecker;
use crate::check::names::{Endings, States, Wanted};
use crate::check::read::{CallSite, FieldValue, Fields, Reader, Term, declared_twice, each, optional};
use crate::check::tree::{Subtrees, check_hooks, check_tree};
use crate::model::{Declaration, Graph, Hook, State, StateId, StateKind, Transition, Type, Use};
use crate::syntax::Value;
use crate::vocabulary::Kind;

/// Checks a graph, with the names and the size of its behaviour. Its states stay in scope.
///
/// Also tells whether it is whole. If not, it lacks only hooks and trees, so its transitions can still be looked at.
pub fn check_graph<'a>(
    values: &mut ExpressionChecker<'a>,
    subtrees: &mut Subtrees,
    fields: Fields<'a>,
    call: &CallSite<'_>,
) -> Option<(Graph, bool)> {
    let file = values.file;
    let defs = fields.get("defs");
    let (states, drafts) = find_states(file, &mut values.size, subtrees, fields, call);
    let states = Arc::new(states);
    values.names.scope.states = Some(Arc::clone(&states));
    values.declare_defs(defs);

    let mut checker = GraphChecker { file, values, states: &states };
    let checked = each(&drafts?, |draft| checker.state(subtrees, draft));
    values.names.scope.state = None;
    let (states, are_whole): (Vec<State>, Vec<bool>) = checked?.into_iter().unzip();
    Some((Graph { states }, are_whole.iter().all(|&is_whole| is_whole)))
}

struct GraphChecker<'c, 'a> {
    file: &'a Reader<'a>,
    values: &'c mut ExpressionChecker<'a>,
    states: &'c States,
}

impl<'a> GraphChecker<'_, 'a> {
    /// Also tells whether it is whole. It fails only if what the state does at once is unclear.
    fn state(&mut self, subtrees: &mut Subtrees, draft: &Draft<'a>) -> Option<(State, bool)> {
        let id = draft.id;
        self.values.names.scope.state = Some(id).filter(|&id| id != StateId::ROOT);
        let (entry, fields) = (&self.states[id], draft.fields.as_ref()?);
        let hook_list = |name| fields.value(name).map_or(Some(Vec::new()), |list| check_hooks(self.values, list));
        let [enter, update, exit] = ["enter", "update", "exit"].map(hook_list);
        let phases = fields.get("phases").map_or(Some(Vec::new()), |map| self.phases(map));
        let tree = optional(fields.value("tree"), |root| check_tree(self.values, subtrees, root));
        let used = self.used_graph(subtrees, draft, fields);
        let is_final = fields.value("final").map_or(Some(false), |flag| self.is_final(id, flag));
        let is_whole = [&enter, &update, &exit].iter().all(|it| it.is_some())
            && phases.is_some()
            && tree.is_some()
            && is_final.is_some();

        let initial = optional(fields.value("initial"), |name| self.initial(id, name));
        let locked = optional(fields.value("locked"), |lock| self.values.value(lock, &Type::Bool, "locked"));
        let [interrupts, transitions] =
            ["interrupts", "transitions"].map(|name| self.transitions(fields.value(name), id, draft.endings));
        let entries = self.entries(fields.value("entries"));
        let state = State {
            id,
            declaration: Declaration::clone(&entry.declaration),
            span: draft.span,
            kind: entry.kind,
            children: if draft.used.is_some() { Vec::new() } else { entry.children.clone() },
            used: used?,
            initial: initial?,
            enter: enter.unwrap_or_default(),
            update: update.unwrap_or_default(),
            exit: exit.unwrap_or_default(),
            phases: phases.unwrap_or_default(),
            tree: tree.flatten(),
            entries: entries?,
            interrupts: interrupts?,
            transitions: transitions?,
            locked: locked?,
            is_final: is_final.unwrap_or_default(),
        };
        Some((state, is_whole))
    }

    /// The outer `None` is an error, and the inner a state without `use`.
    fn used_graph(&mut self, subtrees: &mut Subtrees, draft: &Draft<'a>, fields: &Fields<'a>) -> Option<Option<Use>> {
        if let Some(path) = fields.value("use") {
            self.values.size.count_operations(self.file, 1, path.span)?;
            return subtrees.check_use(self.values, draft.used.as_ref()?, fields, path.span).map(Some);
        }
        match fields.value("args").filter(|args| args.span != Span::default() && !fields.bound.has_unmatched) {
            Some(args) => {
                let message = "`args` are for a used graph, but there is no `use` here";
                let help = "add `use: \"file.ron\"`; a subtree's arguments go in its `Use(path, (name: value))`";
                self.file.fail(Code::InvalidState, args.span, message, help)
            }
            None => Some(None),
        }
    }

    fn entries(&mut self, list: Option<&'a Value>) -> Option<Vec<Transition>> {
        self.values.names.scope.is_entry = true;
        let entries = self.transitions(list, StateId::ROOT, Endings::default());
        self.values.names.scope.is_entry = false;
        entries
    }

    fn transitions(&mut self, list: Option<&'a Value>, source: StateId, endings: Endings) -> Option<Vec<Transition>> {
        let items = list.map_or(Some(&[][..]), |list| self.file.list(list, Kind::Transitions))?;
        each(items, |item| self.transition(item, source, endings))
    }

    fn phases(&mut self, map: FieldValue<'a>) -> Option<Vec<(Arc<Declaration>, Vec<Hook>)>> {
        let (entries, mut seen) = (self.file.map(map)?, HashMap::new());
        self.values.size.names += entries.len();
        each(entries, |(key, list)| {
            let (name, hooks) = (self.file.name(key, Kind::Phase), check_hooks(self.values, list));
            let name = name?;
            let Symbol::Phase(phase) = self.values.names.resolve(name, Wanted::Phase)? else { return None };
            match seen.insert(name.text, name.span) {
                Some(first) => self.file.refuse(Problem {
                    help: "put all its hooks in one list".into(),
                    ..declared_twice(name.text, first, name.span)
                }),
                None => Some((phase, hooks?)),
            }
        })
    }

    fn is_final(&mut self, id: StateId, flag: &Value) -> Option<bool> {
        let is_final = self.file.flag(flag)?;
        if is_final && self.states[self.states[id].parent].kind == StateKind::Layers {
            let help = "make one of the states inside it `final`; the layer is done when that is entered";
            return self.file.fail(Code::InvalidState, flag.span, "a layer cannot be `final`", help);
        }
        Some(is_final)
    }

    fn initial(&mut self, id: StateId, name: &'a Value) -> Option<StateId> {
        let (message, help) = match self.states[id].kind {
            StateKind::States => return self.values.names.state(Term::Ron(name), Some(id)),
            _ if self.states.is_partial => return None,
            StateKind::Layers => {
                ("all layers are entered, so none is `initial`", "give each layer an `initial` of its own")
            }
            StateKind::Leaf => (
                "there are no `states` here for `initial` to choose from",
                "write `initial` beside the `states` that it chooses from",
            ),
        };
        self.file.fail(Code::InvalidState, name.span, message, help)
    }
}
