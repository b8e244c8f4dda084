//! Finds the states of a graph and how they nest, before any of them is checked.

use std::sync::Arc;

use aicc_runtime::limits::{ACTIVE_LEAVES, DEPTH, STATES, TRANSITIONS};

use crate::base::limits::NAME_BYTES;
use crate::base::{Code, Span};
use crate::check::names::{Endings, States};
use crate::check::read::{CallSite, Fields, Reader};
use crate::check::size::Size;
use crate::check::tree::{Subtrees, UsedFile};
use crate::model::{Declaration, StateId, StateKind};
use crate::syntax::{Value, ValueKind};
use crate::vocabulary::{FileKind, Record, Target, Words};

/// A state of this file that is found but not checked yet.
pub struct Draft<'a> {
    pub id: StateId,
    pub span: Span,
    /// `None` if they are not even in brackets.
    pub fields: Option<Fields<'a>>,
    /// The file that its `use` leads to.
    pub used: Option<UsedFile<'a>>,
    pub endings: Endings,
}

struct StateFinder<'c, 'a> {
    file: &'a Reader<'a>,
    size: &'c mut Size,
    subtrees: &'c Subtrees<'c>,
    states: States,
    drafts: Vec<Draft<'a>>,
}

/// Where a state goes, and where to report that there is no room for it.
#[derive(Clone, Copy)]
struct Placement {
    parent: StateId,
    level: usize,
    span: Span,
    /// It comes from a used graph.
    is_copy: bool,
}

/// The states of a graph, and a draft of each that is written in it unless a limit is passed.
pub fn find_states<'a>(
    file: &'a Reader<'a>,
    size: &mut Size,
    subtrees: &Subtrees,
    fields: Fields<'a>,
    call: &CallSite<'_>,
) -> (States, Option<Vec<Draft<'a>>>) {
    let declaration = Declaration { name: String::new(), doc: String::new(), site: file.site(call.name.span) };
    let mut finder = StateFinder { file, size, subtrees, states: States::default(), drafts: Vec::new() };
    let leaves = finder.visit(declaration, call.span, Some(fields), StateId::NONE, 0);
    finder.states.is_partial |= leaves.is_none();
    finder.states.endings = finder.drafts.first().map_or(Endings::UNKNOWN, |root| root.endings);
    (finder.states, leaves.and(Some(finder.drafts)))
}

impl Draft<'_> {
    fn may_be_final(&self) -> bool {
        let is_set = |fields: &Fields| fields.value("final").is_some_and(|flag| flag.kind != ValueKind::Bool(false));
        self.fields.as_ref().is_none_or(|fields| fields.bound.has_unmatched || is_set(fields))
    }
}

/// How many leaves can be active at once, when one more child is counted.
fn with_child(kind: StateKind, leaves: usize, of_child: usize) -> usize {
    if kind == StateKind::Layers { leaves + of_child } else { leaves.max(of_child) }
}

impl<'a> StateFinder<'_, 'a> {
    /// Finds a state and those inside it, and gives how many leaves of it can be active at once. It fails on a limit.
    fn visit(
        &mut self,
        declaration: Declaration,
        span: Span,
        fields: Option<Fields<'a>>,
        parent: StateId,
        level: usize,
    ) -> Option<usize> {
        let at = Placement { parent, level, span: declaration.site.span, is_copy: false };
        for list in ["entries", "interrupts", "transitions"] {
            if let Some(ValueKind::List(items)) = fields.as_ref().and_then(|it| it.value(list)).map(|it| &it.kind) {
                self.size.transitions += items.len();
            }
        }
        if let Some(path) = fields.as_ref().and_then(|fields| fields.value("use")) {
            return self.visit_user(declaration, span, fields?, path, at);
        }
        self.limit_state(&declaration.name, at)?;
        let (kind, children, is_partial) = self.children(fields.as_ref());
        let by_result = fields.as_ref().is_none_or(|it| it.bound.has_unmatched || it.value("tree").is_some());
        let (id, position) = (self.declare(declaration, parent, kind), self.drafts.len());
        self.states.is_partial |= is_partial;
        self.drafts.push(Draft { id, span, fields, used: None, endings: Endings { by_result, by_done: is_partial } });
        let mut leaves = usize::from(children.is_empty());
        for (declaration, value) in children {
            let (span, child_position) = (declaration.site.span.to(value.span), self.drafts.len());
            let inner = self.visit(declaration, span, self.file.record(value, Record::State), id, level + 1)?;
            leaves = with_child(kind, leaves, inner);
            let child = &self.drafts[child_position];
            self.drafts[position].endings.by_done |= child.endings.by_done || child.may_be_final();
        }
        if leaves > ACTIVE_LEAVES {
            let message =
                format!("{leaves} leaf states can be active here at once, more than the limit of {ACTIVE_LEAVES}");
            return self.size.exceed(self.file, at.span, message, "use fewer layers");
        }
        Some(leaves)
    }

    /// Finds a state with `use`, and inside it the states of the graph at `path`.
    fn visit_user(
        &mut self,
        declaration: Declaration,
        span: Span,
        fields: Fields<'a>,
        path: &'a Value,
        at: Placement,
    ) -> Option<usize> {
        self.limit_state(&declaration.name, at)?;
        let is_alone = self.refuse_contents_beside_use(&fields).is_some();
        let used = self.subtrees.find(path, FileKind::Graph).filter(|_| is_alone);
        // The states of a graph with errors may be wrong, or too many.
        let sound = used.as_ref().map(|used| Arc::clone(&used.summary)).filter(|summary| summary.model.is_some());
        let inner = sound.as_ref().and_then(|summary| summary.scope.states.as_deref());
        let id = self.declare(declaration, at.parent, inner.map_or(StateKind::Leaf, |it| it[StateId::ROOT].kind));
        let endings = inner.map_or(Endings::UNKNOWN, |inner| inner.endings);
        self.drafts.push(Draft { id, span, fields: Some(fields), used: used.clone(), endings });
        let (Some(summary), Some(inner)) = (&sound, inner) else {
            self.states.is_partial = true;
            return Some(1);
        };
        self.size.transitions += summary.size.transitions;
        self.size.use_levels = self.size.use_levels.max(summary.size.use_levels + 1);
        let inside = Placement { parent: id, level: at.level + 1, span: path.span, is_copy: true };
        self.limit_totals(inside)?;
        self.copy_children(inner, StateId::ROOT, inside)
    }

    fn refuse_contents_beside_use(&self, fields: &Fields<'a>) -> Option<()> {
        let written = ["states", "layers", "tree"].into_iter().find_map(|name| Some((name, fields.value(name)?)));
        let Some((name, value)) = written else { return Some(()) };
        let help = match name {
            "tree" => "pass the tree in `args` to a `Node` parameter, or move it to a state around this one",
            _ => "move the `use` to a state of its own among these",
        };
        let message = format!("there cannot be `{name}` beside `use`, since the used graph fills this state");
        self.file.fail(Code::InvalidState, value.span, message, help)
    }

    /// Adds the states inside one of a used graph, and gives how many leaves of it can be active at once.
    fn copy_children(&mut self, used: &States, original: StateId, at: Placement) -> Option<usize> {
        let mut leaves = usize::from(used[original].children.is_empty());
        for &child in &used[original].children {
            self.limit_state(&used[child].declaration.name, at)?;
            let parent = self.states.add(Arc::clone(&used[child].declaration), at.parent, used[child].kind);
            let inner = self.copy_children(used, child, Placement { parent, level: at.level + 1, ..at })?;
            leaves = with_child(used[original].kind, leaves, inner);
        }
        Some(leaves)
    }

    fn declare(&mut self, declaration: Declaration, parent: StateId, kind: StateKind) -> StateId {
        let id = self.states.add(Arc::new(declaration), parent, kind);
        if parent != StateId::NONE {
            self.file.note_declared(&self.states.symbol(id));
        }
        id
    }

    /// Reports a limit that one more state would pass.
    fn limit_state(&mut self, name: &str, at: Placement) -> Option<()> {
        let (message, help) = if at.level > DEPTH {
            (format!("states are nested deeper than the limit of {DEPTH} levels"), "flatten them")
        } else if self.states.len() > STATES - 1 {
            let help = match at.is_copy {
                true => "each `use` is a copy of its graph; use large graphs in fewer places",
                false => "split it, or put trees in its states",
            };
            (format!("this graph has more states than the limit of {STATES}, counting itself"), help)
        } else if self.states.path_in(at.parent, name).len() > NAME_BYTES {
            let state = if at.is_copy { "a state" } else { "this state" };
            (format!("the path of {state} is longer than the limit of {NAME_BYTES} bytes"), "shorten the names")
        } else {
            return self.limit_totals(at);
        };
        self.exceed(at, message, help)
    }

    fn limit_totals(&mut self, at: Placement) -> Option<()> {
        if self.size.transitions > TRANSITIONS {
            let message = format!("this graph has more transitions than the limit of {TRANSITIONS}");
            self.exceed(at, message, "write those that states share once, on their parent")
        } else if self.size.use_levels > DEPTH {
            let message = format!("graphs use one another deeper than the limit of {DEPTH} levels");
            self.size.exceed(self.file, at.span, message, "use the innermost graph directly")
        } else {
            Some(())
        }
    }

    fn exceed(&mut self, at: Placement, message: String, help: &str) -> Option<()> {
        let message = if at.is_copy { format!("with used graphs in place, {message}") } else { message };
        self.size.exceed(self.file, at.span, message, help)
    }

    /// A state's kind, its children, and whether an error may have hidden some children.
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
