//! State graphs. All states are found first, since any may name any other, and then each is checked in turn.

use std::collections::HashMap;
use std::sync::Arc;

use aicc_runtime::limits::{ACTIVE_LEAVES, DEPTH, STATES, TRANSITIONS};

use super::expression::Term;
use super::fields::{Application, Fields};
use super::form::Filled;
use super::scope::declared_twice;
use super::states::States;
use super::unknown::Wanted;
use super::{Checker, Symbol};
use crate::base::limits::NAME_BYTES;
use crate::base::{Code, Problem, Span};
use crate::model::{Declaration, Graph, Hook, Site, State, StateId, StateKind, Transition, Type};
use crate::syntax::{Value, ValueKind};
use crate::vocabulary::{Kind, Record, Target, Words};

/// A state that is found but not checked yet.
pub struct Draft<'a> {
    span: Span,
    /// `None` if they are not even in brackets.
    fields: Option<Fields<'a>>,
    /// A state inside it is `final`, or may be for all that is known.
    pub may_be_done: bool,
}

#[derive(Default)]
struct Survey<'a> {
    states: States,
    drafts: Vec<Draft<'a>>,
    transitions: usize,
}

impl Draft<'_> {
    /// Whether it has a `tree`, or may have for all that is known.
    pub fn may_have_tree(&self) -> bool {
        self.fields.as_ref().is_none_or(|fields| fields.bound.has_strays || fields.value("tree").is_some())
    }

    fn may_be_final(&self) -> bool {
        let is_set = |fields: &Fields| fields.value("final").is_some_and(|flag| flag.kind != ValueKind::Bool(false));
        self.fields.as_ref().is_none_or(|fields| fields.bound.has_strays || is_set(fields))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn graph(&mut self, fields: Fields<'a>, call: &Application<'a>) -> Option<Graph> {
        let site = Site { source: Arc::clone(self.source), span: call.name.span };
        let declaration = Declaration { name: String::new(), doc: String::new(), site };
        let mut survey = Survey::default();
        let leaves = self.survey(
            &mut survey,
            declaration,
            Draft { span: call.span, fields: Some(fields), may_be_done: false },
            StateId::NONE,
            0,
        );
        survey.states.is_partial |= leaves.is_none();
        let states = Arc::new(survey.states);
        self.scope.states = Some(Arc::clone(&states));
        leaves?;

        let known = self.problems.len();
        let checked = self.each((1..).map(StateId).zip(&survey.drafts), |this, (id, draft)| {
            this.scope.state = Some(id).filter(|&id| id != StateId::ROOT);
            this.checked_state(&states, id, draft)
        });
        self.scope.state = None;
        let (states, are_whole): (Vec<State>, Vec<bool>) = checked?.into_iter().unzip();
        let graph = Graph { states };
        self.refuse_immediate_cycles(&graph);
        (are_whole.iter().all(|&is_whole| is_whole) && self.problems.len() == known).then_some(graph)
    }

    /// Finds a state and those inside it, and gives how many leaves of it can be active at once. It fails on a limit.
    fn survey(
        &mut self,
        survey: &mut Survey<'a>,
        declaration: Declaration,
        draft: Draft<'a>,
        parent: StateId,
        level: usize,
    ) -> Option<usize> {
        let name = declaration.site.span;
        self.limit_state(survey, &declaration, &draft, parent, level)?;
        let (kind, children, is_partial) = self.children(draft.fields.as_ref());
        let (id, position) = (survey.states.add(declaration, parent, kind), survey.drafts.len());
        survey.states.is_partial |= is_partial;
        survey.drafts.push(Draft { may_be_done: is_partial, ..draft });
        if parent != StateId::NONE {
            self.note_member(|| survey.states.symbol(id));
        }
        let mut leaves = usize::from(children.is_empty());
        for (declaration, value) in children {
            let span = declaration.site.span.to(value.span);
            let child = Draft { span, fields: self.record(value, Record::State), may_be_done: false };
            let child_position = survey.drafts.len();
            let inner = self.survey(survey, declaration, child, id, level + 1)?;
            leaves = if kind == StateKind::Layers { leaves + inner } else { leaves.max(inner) };
            let child = &survey.drafts[child_position];
            survey.drafts[position].may_be_done |= child.may_be_done || child.may_be_final();
        }
        if leaves > ACTIVE_LEAVES {
            let message =
                format!("{leaves} leaf states can be active here at once, more than the limit of {ACTIVE_LEAVES}");
            return self.exceed(name, message, "use fewer layers");
        }
        Some(leaves)
    }

    fn limit_state(
        &mut self,
        survey: &mut Survey<'a>,
        declaration: &Declaration,
        draft: &Draft<'a>,
        parent: StateId,
        level: usize,
    ) -> Option<()> {
        for list in ["transitions", "interrupts"] {
            if let Some(ValueKind::List(items)) = draft.fields.as_ref().and_then(|it| it.value(list)).map(|it| &it.kind)
            {
                survey.transitions += items.len();
            }
        }
        let (message, help) = if level > DEPTH {
            (format!("states are nested deeper than the limit of {DEPTH} levels"), "flatten them")
        } else if survey.states.len() > STATES - 1 {
            (
                format!("this graph has more states than the limit of {STATES}, counting itself"),
                "split it, or put trees in its states",
            )
        } else if survey.transitions > TRANSITIONS {
            (
                format!("this graph has more transitions than the limit of {TRANSITIONS}"),
                "write those that states share once, on their parent",
            )
        } else if survey.states.path_in(parent, &declaration.name).len() > NAME_BYTES {
            (format!("the path of this state is longer than the limit of {NAME_BYTES} bytes"), "shorten the names")
        } else {
            return Some(());
        };
        self.exceed(declaration.site.span, message, help)
    }

    /// Also tells whether an error may have cost it some.
    fn children(&mut self, fields: Option<&Fields<'a>>) -> (StateKind, Vec<(Declaration, &'a Value)>, bool) {
        let Some(fields) = fields else { return (StateKind::Leaf, Vec::new(), false) };
        let (mut states, layers) =
            (self.entries(fields.get("states"), "state"), self.entries(fields.get("layers"), "state"));
        let kind = match (states.items.first(), layers.items.first()) {
            (None, None) => StateKind::Leaf,
            (None, Some(_)) => StateKind::Layers,
            (Some(_), None) => StateKind::States,
            (Some((state, _)), Some((layer, _))) => {
                let help = "children either take turns or are all active; put the `states` inside one more layer";
                self.error(
                    Code::InvalidState,
                    state.site.span.max(layer.site.span),
                    "a state cannot have both `states` and `layers`",
                    help,
                );
                StateKind::States
            }
        };
        states.items.extend(layers.items);
        self.all_differ(states.items.iter().map(|(declaration, _)| declaration));
        for (Declaration { name, site, .. }, _) in
            states.items.iter().filter(|(it, _)| Target::find(&it.name).is_some())
        {
            let message = format!("a state cannot be called `{name}`, since `to: {name}` has a meaning of its own");
            self.error(Code::InvalidName, site.span, message, "choose another name");
        }
        (kind, states.items, states.is_partial || layers.is_partial || fields.bound.has_stray_map)
    }

    /// Also tells whether it is whole. It fails only if what the state does at once is unclear.
    fn checked_state(&mut self, states: &States, id: StateId, draft: &Draft<'a>) -> Option<(State, bool)> {
        let (nesting, fields) = (&states[id], draft.fields.as_ref()?);
        let hooks = |this: &mut Self, name| fields.value(name).map_or(Some(Vec::new()), |list| this.hooks(list));
        let [enter, update, exit] = ["enter", "update", "exit"].map(|name| hooks(self, name));
        let phases = fields.get("phases").map_or(Some(Vec::new()), |map| self.phases(map));
        let tree = optional(fields.value("tree"), |root| self.node(root));
        let is_final = fields.get("final").map_or(Some(false), |flag| self.is_final(states, id, flag));
        let is_whole = [&enter, &update, &exit].iter().all(|it| it.is_some())
            && phases.is_some()
            && tree.is_some()
            && is_final.is_some();

        let initial = optional(fields.value("initial"), |name| self.initial(states, id, name));
        let locked = optional(fields.value("locked"), |lock| self.value(lock, &Type::Bool, "locked"));
        let [interrupts, transitions] =
            ["interrupts", "transitions"].map(|name| self.transitions(fields.value(name), id, draft));
        let state = State {
            declaration: Declaration::clone(&nesting.declaration),
            span: draft.span,
            path: Arc::clone(&nesting.path),
            parent: nesting.parent,
            kind: nesting.kind,
            children: nesting.children.clone(),
            initial: initial?,
            enter: enter.unwrap_or_default(),
            update: update.unwrap_or_default(),
            exit: exit.unwrap_or_default(),
            phases: phases.unwrap_or_default(),
            tree: tree.flatten(),
            interrupts: interrupts?,
            transitions: transitions?,
            locked: locked?,
            is_final: is_final.unwrap_or_default(),
        };
        Some((state, is_whole))
    }

    fn transitions(&mut self, list: Option<&'a Value>, source: StateId, draft: &Draft<'a>) -> Option<Vec<Transition>> {
        let items = list.map_or(Some(&[][..]), |list| self.list(list, Kind::Transitions))?;
        self.each(items, |this, item| this.transition(item, source, draft))
    }

    fn phases(&mut self, map: Filled<'a>) -> Option<Vec<(Arc<Declaration>, Vec<Hook>)>> {
        let (entries, mut seen) = (self.map(map)?, HashMap::new());
        self.each(entries, |this, (key, list)| {
            let (name, hooks) = (this.name(key, Kind::Phase), this.hooks(list));
            let name = name?;
            let Symbol::Phase(phase) = this.resolve(name, Wanted::Phase)? else { return None };
            match seen.insert(name.text, name.span) {
                Some(first) => this.refuse(Problem {
                    help: "put all its hooks in one list".into(),
                    ..declared_twice(name.text, first, name.span)
                }),
                None => Some((phase, hooks?)),
            }
        })
    }

    fn is_final(&mut self, states: &States, id: StateId, flag: Filled<'a>) -> Option<bool> {
        let is_final = self.flag(Some(flag))?;
        if is_final && states[states[id].parent].kind == StateKind::Layers {
            let help = "make one of the states inside it `final`; the layer is done when that is entered";
            return self.fail(Code::InvalidState, flag.value.span, "a layer cannot be `final`", help);
        }
        Some(is_final)
    }

    fn initial(&mut self, states: &States, id: StateId, name: &'a Value) -> Option<StateId> {
        let (message, help) = match states[id].kind {
            StateKind::States => return self.state_from(Term::Ron(name), Some(id)),
            _ if states.is_partial => return None,
            StateKind::Layers => {
                ("all layers are entered, so none is `initial`", "give each layer an `initial` of its own")
            }
            StateKind::Leaf => (
                "there are no `states` here for `initial` to choose from",
                "write `initial` beside the `states` that it chooses from",
            ),
        };
        self.fail(Code::InvalidState, name.span, message, help)
    }
}

/// Checks a field that may be left out. The outer `None` is an error, and the inner an absent field.
pub fn optional<'a, T>(value: Option<&'a Value>, check: impl FnOnce(&'a Value) -> Option<T>) -> Option<Option<T>> {
    value.map_or(Some(None), |value| check(value).map(Some))
}
