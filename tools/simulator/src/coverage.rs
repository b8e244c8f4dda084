//! Which nodes, states and transitions the scenarios reached, by their places in the source.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use aicc_compiler::base::{Source, Span};
use aicc_compiler::driver::identity;
use aicc_compiler::model::{Behaviour, Body, Form, Node};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PartKind {
    /// Reached when it is ticked.
    Node,
    /// Reached when it is entered.
    State,
    /// Reached when it is taken.
    Transition,
}

impl PartKind {
    pub fn noun(self) -> &'static str {
        ["node", "state", "transition"][self as usize]
    }
}

/// A subtree's node counts once, however many `Use`s it has.
#[derive(Default)]
pub struct Coverage {
    pub files: BTreeMap<PathBuf, FileCoverage>,
}

pub struct FileCoverage {
    pub source: Arc<Source>,
    pub is_reached: BTreeMap<(Span, PartKind), bool>,
}

impl Coverage {
    /// Makes a behaviour and its subtrees count.
    pub fn include(&mut self, behaviour: &Behaviour) {
        let (mut waiting, mut met) = (vec![behaviour], HashSet::new());
        while let Some(behaviour) = waiting.pop() {
            let file = self.file(&behaviour.source);
            let mut include = |span, part| _ = file.is_reached.entry((span, part)).or_default();
            let mut nodes: Vec<&Node> = Vec::new();
            match &behaviour.body {
                Body::Tree(root) => nodes.push(root),
                Body::Graph(graph) => {
                    graph.states.iter().skip(1).for_each(|state| include(state.span, PartKind::State));
                    let transitions = graph.states.iter().flat_map(|state| state.all_transitions());
                    transitions.for_each(|transition| include(transition.span, PartKind::Transition));
                    nodes.extend(graph.states.iter().filter_map(|state| state.tree.as_ref()));
                }
            }
            while let Some(node) = nodes.pop() {
                include(node.span, PartKind::Node);
                match &node.form {
                    Form::Use(used) => waiting.extend(met.insert(Arc::as_ptr(&used.tree)).then_some(&*used.tree)),
                    _ => nodes.extend(node.contents().children),
                }
            }
        }
    }

    pub(crate) fn reach(&mut self, source: &Arc<Source>, span: Span, part: PartKind) {
        self.file(source).is_reached.entry((span, part)).and_modify(|is_reached| *is_reached = true);
    }

    fn file(&mut self, source: &Arc<Source>) -> &mut FileCoverage {
        let new = || FileCoverage { source: Arc::clone(source), is_reached: BTreeMap::new() };
        self.files.entry(source.path().into()).or_insert_with(new)
    }

    /// Adds another's findings. Here the several paths to a file become one.
    pub fn merge(&mut self, other: Coverage) {
        for (path, FileCoverage { source, is_reached }) in other.files {
            let file =
                self.files.entry(identity(&path)).or_insert(FileCoverage { source, is_reached: BTreeMap::new() });
            is_reached.into_iter().for_each(|(part, reached)| *file.is_reached.entry(part).or_default() |= reached);
        }
    }
}
