//! Walks a behaviour in the order in which its blob numbers the nodes.

use std::ops::Range;
use std::sync::Arc;

use aicc_compiler::base::Span;
use aicc_compiler::base::text::{file_name, source_text};
use aicc_compiler::model::{Behaviour, Body, Destination, Form, Graph, Node, Passing, Site, StateId};

use super::reading::Scope;
use super::{Diagram, Part, PartId, Reading, Shape, wording};

pub(super) fn build(behaviour: &Behaviour) -> Diagram {
    let title = file_name(behaviour.source.path());
    let mut diagram = Diagram { title, ..Diagram::default() };
    let defaults = behaviour.parameters.iter().map(|parameter| match &parameter.passing {
        Passing::Optional(value) => Some(value.clone()),
        _ => None,
    });
    let scope = Scope { source: &behaviour.source, arguments: defaults.collect() };
    match &behaviour.body {
        Body::Tree(root) => diagram.add_node(root, None, &scope, None),
        Body::Graph(graph) => {
            diagram.add_state(graph, StateId::ROOT, &scope, None);
            diagram.aim_transitions(graph);
        }
    }
    diagram
}

fn part(shape: Shape, (name, detail): (String, String), scope: &Scope<'_>, span: Span) -> Part {
    let site = Site { source: Arc::clone(scope.source), span };
    Part { parent: None, children: Vec::new(), shape, name, detail, site, reading: Reading::default() }
}

impl Diagram {
    fn add(&mut self, part: Part, parent: Option<PartId>) -> PartId {
        let id = PartId(self.parts.len());
        self.parts.push(Part { parent, ..part });
        if let Some(parent) = parent {
            self.parts[parent.0].children.push(id);
        }
        id
    }

    fn add_node(&mut self, node: &Node, worth: Option<String>, scope: &Scope<'_>, parent: Option<PartId>) {
        let drawn = part(Shape::Node { kind: node.kind(), worth }, wording::node(node, scope.source), scope, node.span);
        let id = self.add(Part { reading: Reading::of_node(node, scope), ..drawn }, parent);
        self.nodes.push(id);

        let inner = if let Form::Use(used) = &node.form { Some(scope.inside(used)) } else { None };
        let worths = match &node.form {
            Form::Random { weights: worths, .. } | Form::Utility { scores: worths, .. } => worths.as_slice(),
            _ => &[],
        };
        for (position, child) in node.children().iter().enumerate() {
            let worth = worths.get(position).map(|worth| source_text(scope.source, worth.span));
            self.add_node(child, worth, inner.as_ref().unwrap_or(scope), Some(id));
        }
    }

    fn add_state(&mut self, graph: &Graph, id: StateId, scope: &Scope<'_>, parent: Option<PartId>) {
        let state = &graph[id];
        let shape = Shape::State { hooks: wording::hooks_of(state, scope.source) };
        let words = if parent.is_some() { wording::state(graph, id) } else { (self.title.clone(), String::new()) };
        let card = self.add(part(shape, words, scope, state.declaration.site.span), parent);
        self.states.push((card, Vec::new()));
        if let Some(tree) = &state.tree {
            self.add_node(tree, None, scope, Some(card));
        }
        // From top to bottom, the picture reads in the order in which transitions are tried.
        let (interrupts, all) = (state.interrupts.len(), state.all_transitions().count());
        self.add_transitions(graph, id, 0..interrupts, "tried first", scope);
        state.children.iter().for_each(|&child| self.add_state(graph, child, scope, Some(card)));
        self.add_transitions(graph, id, interrupts..all, "tried last", scope);
    }

    fn add_transitions(&mut self, graph: &Graph, id: StateId, positions: Range<usize>, when: &str, scope: &Scope<'_>) {
        let (state, mut holder) = (&graph[id], self.state(id));
        if !state.children.is_empty() && !positions.is_empty() {
            let words = ("Any state".into(), when.into());
            holder = self.add(part(Shape::AnyState, words, scope, state.declaration.site.span), Some(holder));
        }
        for transition in state.all_transitions().take(positions.end).skip(positions.start) {
            let words = wording::transition(graph, id, transition, scope.source);
            let drawn = part(Shape::Transition { target: None }, words, scope, transition.span);
            let reading = Reading::of(transition.after.iter().chain(&transition.when), scope);
            let row = self.add(Part { reading, ..drawn }, Some(holder));
            self.states[usize::from(id.0) - 1].1.push(row);
        }
    }

    fn aim_transitions(&mut self, graph: &Graph) {
        for source in graph.ids() {
            for (position, transition) in graph[source].all_transitions().enumerate() {
                if let Some(Destination::State(target)) = transition.to {
                    let row = self.transition(source, position);
                    self.parts[row.0].shape = Shape::Transition { target: Some(self.state(target)) };
                }
            }
        }
    }
}
