//! Makes a part of each node, state and transition of an expanded behaviour.

use std::sync::Arc;

use aicc_compiler::base::text::{file_name, source_text};
use aicc_compiler::base::{Source, Span};
use aicc_compiler::expand::{ExpandedTransition, Expansion, ScopeId, default_arguments};
use aicc_compiler::model::{Behaviour, Constant, Site, StateId};
use aicc_runtime::format::NodeId;

use super::reading::fixed_arguments;
use super::{Diagram, Part, PartId, Reading, Shape, wording};

pub(super) fn build(behaviour: &Behaviour) -> Diagram {
    let defaults = default_arguments(behaviour);
    let expansion = &Expansion::new(behaviour, &defaults);
    let arguments = expansion.scope_ids().map(|scope| fixed_arguments(expansion, scope)).collect();
    let diagram = Diagram { title: file_name(behaviour.source.path()), ..Diagram::default() };
    let mut builder = Builder { expansion, arguments, diagram };
    if expansion.is_graph() {
        builder.add_state(StateId::ROOT, None)
    } else {
        builder.add_node(NodeId::ROOT, None, None)
    }
    let mut diagram = builder.diagram;
    for transition in expansion.transitions() {
        let (row, target) = (diagram.transition(transition.id), transition.target().map(|it| diagram.state(it)));
        diagram.parts[row.0].shape = Shape::Transition { target };
    }
    diagram
}

struct Builder<'a> {
    expansion: &'a Expansion<'a>,
    /// The [`fixed_arguments`] of each scope.
    arguments: Vec<Vec<Option<Constant>>>,
    diagram: Diagram,
}

impl<'a> Builder<'a> {
    fn source(&self, scope: ScopeId) -> &'a Arc<Source> {
        &self.expansion[scope].behaviour.source
    }

    fn add(
        &mut self,
        shape: Shape,
        words: wording::Words,
        scope: ScopeId,
        span: Span,
        parent: Option<PartId>,
    ) -> PartId {
        let ((name, detail), site) = (words, Site { source: Arc::clone(self.source(scope)), span });
        let (id, parts) = (PartId(self.diagram.parts.len()), &mut self.diagram.parts);
        parts.push(Part { parent, children: Vec::new(), shape, name, detail, site, reading: Reading::default() });
        if let Some(parent) = parent {
            parts[parent.0].children.push(id);
        }
        id
    }

    fn add_node(&mut self, id: NodeId, worth: Option<String>, parent: Option<PartId>) {
        let node = self.expansion[id];
        let (written, source) = (node.written, self.source(node.scope));
        let shape = Shape::Node { kind: node.kind, family: node.properties.family, worth };
        let part = self.add(shape, wording::node(written, source), node.scope, written.span, parent);
        self.diagram.parts[part.0].reading = Reading::of_node(written, &self.arguments[node.scope.0]);
        self.diagram.nodes.push(part);
        for (position, child) in self.expansion.children(id).into_iter().enumerate() {
            let worth = written.contents().scores.get(position).map(|score| source_text(source, score.span));
            self.add_node(child, worth, Some(part));
        }
    }

    fn add_state(&mut self, id: StateId, parent: Option<PartId>) {
        let (state, title) = (&self.expansion[id], &self.diagram.title);
        let shape = Shape::State { hooks: wording::hooks_of(state.written, self.source(state.scope)) };
        let words = if parent.is_some() { wording::state(self.expansion, id) } else { (title.clone(), String::new()) };
        let card = self.add(shape, words, state.scope, state.written.declaration.site.span, parent);
        self.diagram.states.push(card);
        if let Some(tree) = state.tree {
            self.add_node(tree, None, Some(card));
        }
        // From top to bottom, the picture reads in the order in which transitions are tried.
        self.add_transitions(id, &state.interrupts, "tried first");
        state.children.iter().for_each(|&child| self.add_state(child, Some(card)));
        self.add_transitions(id, &state.transitions, "tried last");
    }

    fn add_transitions(&mut self, id: StateId, list: &[ExpandedTransition<'_>], when: &str) {
        let (state, mut holder) = (&self.expansion[id], self.diagram.state(id));
        if !state.children.is_empty() && !list.is_empty() {
            let (words, span) = (("Any state".into(), when.into()), state.written.declaration.site.span);
            holder = self.add(Shape::AnyState, words, state.scope, span, Some(holder));
        }
        for transition @ &ExpandedTransition { written, scope, .. } in list {
            let words = wording::transition(self.expansion, transition, self.source(scope));
            let row = self.add(Shape::Transition { target: None }, words, scope, written.span, Some(holder));
            let guards = written.after.iter().chain(&written.when);
            self.diagram.parts[row.0].reading = Reading::of(guards, &self.arguments[scope.0]);
            self.diagram.transitions.insert(transition.id, row);
        }
    }
}
