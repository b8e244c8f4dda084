//! Finds the states of a graph and how they nest, before any of them is checked.

use aicc_runtime::limits::{ACTIVE_LEAVES, DEPTH, STATES, TRANSITIONS};

use crate::base::limits::NAME_BYTES;
use crate::base::{Code, Span};
use crate::check::names::States;
use crate::check::read::{CallSite, Fields, Reader};
use crate::check::size::Size;
use crate::model::{Declaration, StateId, StateKind};
use crate::syntax::{Value, ValueKind};
use crate::vocabulary::{Record, Target, Words};

/// A state that is found but not checked yet.
pub struct Draft<'a> {
    pub span: Span,
    /// `None` if they are not even in brackets.
    pub fields: Option<Fields<'a>>,
    /// A state inside it is `final`, or may be for all that is known.
    pub may_be_done: bool,
}

struct StateFinder<'c, 'a> {
    file: &'a Reader<'a>,
    size: &'c mut Size,
    states: States,
    drafts: Vec<Draft<'a>>,
    transitions: usize,
}

/// The states of a graph, and a draft of each unless a limit is passed.
pub fn find_states<'a>(
    file: &'a Reader<'a>,
    size: &mut Size,
    fields: Fields<'a>,
    call: &CallSite<'_>,
) -> (States, Option<Vec<Draft<'a>>>) {
    let declaration = Declaration { name: String::new(), doc: String::new(), site: file.site(call.name.span) };
    let root = Draft { span: call.span, fields: Some(fields), may_be_done: false };
    let mut finder = StateFinder { file, size, states: States::default(), drafts: Vec::new(), transitions: 0 };
    let leaves = finder.visit(declaration, root, StateId::NONE, 0);
    finder.states.is_partial |= leaves.is_none();
    (finder.states, leaves.and(Some(finder.drafts)))
}

impl Draft<'_> {
    /// Whether it has a `tree`, or may have for all that is known.
    pub fn may_have_tree(&self) -> bool {
        self.fields.as_ref().is_none_or(|fields| fields.bound.has_unmatched || fields.value("tree").is_some())
    }

    fn may_be_final(&self) -> bool {
        let is_set = |fields: &Fields| fields.value("final").is_some_and(|flag| flag.kind != ValueKind::Bool(false));
        self.fields.as_ref().is_none_or(|fields| fields.bound.has_unmatched || is_set(fields))
    }
}

impl<'a> StateFinder<'_, 'a> {
    /// Finds a state and those inside it, and gives how many leaves of it can be active at once. It fails on a limit.
    fn visit(&mut self, declaration: Declaration, draft: Draft<'a>, parent: StateId, level: usize) -> Option<usize> {
        let name = declaration.site.span;
        self.limit_state(&declaration, &draft, parent, level)?;
        let (kind, children, is_partial) = self.children(draft.fields.as_ref());
        let (id, position) = (self.states.add(declaration, parent, kind), self.drafts.len());
        self.states.is_partial |= is_partial;
        self.drafts.push(Draft { may_be_done: is_partial, ..draft });
        if parent != StateId::NONE {
            self.file.note_declared(&self.states.symbol(id));
        }
        let mut leaves = usize::from(children.is_empty());
        for (declaration, value) in children {
            let span = declaration.site.span.to(value.span);
            let child = Draft { span, fields: self.file.record(value, Record::State), may_be_done: false };
            let child_position = self.drafts.len();
            let inner = self.visit(declaration, child, id, level + 1)?;
            leaves = if kind == StateKind::Layers { leaves + inner } else { leaves.max(inner) };
            let child = &self.drafts[child_position];
            self.drafts[position].may_be_done |= child.may_be_done || child.may_be_final();
        }
        if leaves > ACTIVE_LEAVES {
            let message =
                format!("{leaves} leaf states can be active here at once, more than the limit of {ACTIVE_LEAVES}");
            return self.size.exceed(self.file, name, message, "use fewer layers");
        }
        Some(leaves)
    }

    fn limit_state(
        &mut self,
        declaration: &Declaration,
        draft: &Draft<'a>,
        parent: StateId,
        level: usize,
    ) -> Option<()> {
        for list in ["transitions", "interrupts"] {
            if let Some(ValueKind::List(items)) = draft.fields.as_ref().and_then(|it| it.value(list)).map(|it| &it.kind)
            {
                self.transitions += items.len();
            }
        }
        let (message, help) = if level > DEPTH {
            (format!("states are nested deeper than the limit of {DEPTH} levels"), "flatten them")
        } else if self.states.len() > STATES - 1 {
            (
                format!("this graph has more states than the limit of {STATES}, counting itself"),
                "split it, or put trees in its states",
            )
        } else if self.transitions > TRANSITIONS {
            (
                format!("this graph has more transitions than the limit of {TRANSITIONS}"),
                "write those that states share once, on their parent",
            )
        } else if self.states.path_in(parent, &declaration.name).len() > NAME_BYTES {
            (format!("the path of this state is longer than the limit of {NAME_BYTES} bytes"), "shorten the names")
        } else {
            return Some(());
        };
        self.size.exceed(self.file, declaration.site.span, message, help)
    }

    /// Also tells whether an error may have cost it some.
    fn children(&mut self, fields: Option<&Fields<'a>>) -> (StateKind, Vec<(Declaration, &'a Value)>, bool) {
        let Some(fields) = fields else { return (StateKind::Leaf, Vec::new(), false) };
        let (mut states, layers) =
            (self.file.entries(fields.get("states"), "state"), self.file.entries(fields.get("layers"), "state"));
        let kind = match (states.items.first(), layers.items.first()) {
            (None, None) => StateKind::Leaf,
            (None, Some(_)) => StateKind::Layers,
            (Some(_), None) => StateKind::States,
            (Some((state, _)), Some((layer, _))) => {
                let help = "children either take turns or are all active; put the `states` inside one more layer";
                let message = "a state cannot have both `states` and `layers`";
                self.file.error(Code::InvalidState, state.site.span.max(layer.site.span), message, help);
                StateKind::States
            }
        };
        states.items.extend(layers.items);
        self.file.check_distinct(states.items.iter().map(|(declaration, _)| declaration));
        for (Declaration { name, site, .. }, _) in
            states.items.iter().filter(|(it, _)| Target::find(&it.name).is_some())
        {
            let message = format!("a state cannot be called `{name}`, since `to: {name}` has a meaning of its own");
            self.file.error(Code::InvalidName, site.span, message, "choose another name");
        }
        (kind, states.items, states.is_partial || layers.is_partial || fields.bound.has_unmatched_map)
    }
}
