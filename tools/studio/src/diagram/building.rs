//! Makes a part of each node, state and transition of an expanded behaviour.

use std::sync::Arc;

use aicc_compiler::base::text::{file_name, source_text};
use aicc_compiler::base::{Source, Span};
use aicc_compiler::expand::{ExpandedNode, ExpandedTransition, Expansion, tunable_arguments};
use aicc_compiler::model::{Behaviour, Site, StateId};
use aicc_runtime::format::NodeId;

use super::{Diagram, Part, PartId, Reading, Shape, wording};

impl Diagram {
    pub fn new(behaviour: &Behaviour) -> Diagram {
        let arguments = tunable_arguments(behaviour);
        let expansion = &Expansion::new(behaviour, &arguments);
        let mut diagram = Diagram { title: file_name(behaviour.source.path()), ..Diagram::default() };
        match expansion.is_graph() {
            true => diagram.add_state(expansion, StateId::ROOT, None),
            false => diagram.add_node(expansion, NodeId::ROOT, None, None),
        }
        for transition in expansion.transitions() {
            let (row, target) = (diagram.transition(transition.id), transition.target().map(|it| diagram.state(it)));
            diagram.parts[row.0].shape = Shape::Transition { target };
        }
        diagram
    }

    fn add(&mut self, part: Part, parent: Option<PartId>) -> PartId {
        let id = PartId(self.parts.len());
        self.parts.push(Part { parent, ..part });
        if let Some(parent) = parent {
            self.parts[parent.0].children.push(id);
        }
        id
    }

    fn add_node(&mut self, expansion: &Expansion<'_>, id: NodeId, worth: Option<String>, parent: Option<PartId>) {
        let node @ &ExpandedNode { written, kind, scope, .. } = &expansion[id];
        let (source, scores) = (&expansion[scope].behaviour.source, written.contents().scores);
        let shape = Shape::Node { kind, family: node.properties.family, worth };
        let reading = Reading::of(expansion, scope, written.expressions(), scores);
        let drawn =
            self.add(Part { reading, ..part(shape, wording::node(written, source), source, written.span) }, parent);
        self.nodes.push(drawn);
        for (position, &child) in node.children.iter().enumerate() {
            let worth = scores.get(position).map(|score| source_text(source, score.span));
            self.add_node(expansion, child, worth, Some(drawn));
        }
    }

    fn add_state(&mut self, expansion: &Expansion<'_>, id: StateId, parent: Option<PartId>) {
        let (state, Site { source, span }) = (&expansion[id], &expansion[id].declaration.site);
        let shape = Shape::State { hooks: wording::hooks_of(expansion, state) };
        let words = if parent.is_some() { wording::state(expansion, id) } else { (self.title.clone(), String::new()) };
        let card = self.add(part(shape, words, source, *span), parent);
        self.states.push(card);
        if let Some(tree) = state.tree {
            self.add_node(expansion, tree, None, Some(card));
        }
        // From top to bottom, the picture reads in the order in which transitions are tried.
        self.add_transitions(expansion, &state.interrupts, "tried first");
        state.children.iter().for_each(|&child| self.add_state(expansion, child, Some(card)));
        self.add_transitions(expansion, &state.transitions, "tried last");
    }

    /// Adds the interrupts, or the transitions, of one state.
    fn add_transitions(&mut self, expansion: &Expansion<'_>, list: &[ExpandedTransition<'_>], when: &str) {
        let Some(first) = list.first() else { return };
        let (state, mut holder) = (&expansion[first.source], self.state(first.source));
        if !state.children.is_empty() {
            let Site { source, span } = &state.declaration.site;
            holder = self.add(part(Shape::AnyState, ("Any state".into(), when.into()), source, *span), Some(holder));
        }
        for transition @ &ExpandedTransition { written, scope, .. } in list {
            let source = &expansion[scope].behaviour.source;
            let words = wording::transition(expansion, transition, source);
            let reading = Reading::of(expansion, scope, written.guards(), &[]);
            let row = Part { reading, ..part(Shape::Transition { target: None }, words, source, written.span) };
            let row = self.add(row, Some(holder));
            self.transitions.insert(transition.id, row);
        }
    }
}

fn part(shape: Shape, (name, detail): wording::Words, source: &Arc<Source>, span: Span) -> Part {
    let site = Site { source: Arc::clone(source), span };
    Part { parent: None, children: Vec::new(), shape, name, detail, site, reading: Reading::default() }
}
