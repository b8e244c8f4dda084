//! Which nodes, states and transitions the scenarios reached, by their places in the source.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use aicc_compiler::base::{Source, Span};
use aicc_compiler::driver::identity;
use aicc_compiler::expand::{Expansion, default_arguments};
use aicc_compiler::model::{Behaviour, Form};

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

/// What a used file holds counts once, however often it is used.
#[derive(Default)]
pub struct Coverage {
    pub files: BTreeMap<PathBuf, FileCoverage>,
}

pub struct FileCoverage {
    pub source: Arc<Source>,
    pub is_reached: BTreeMap<(Span, PartKind), bool>,
}

impl Coverage {
    /// Makes a behaviour count, with all that it uses of other files.
    pub fn include(&mut self, behaviour: &Behaviour) {
        let arguments = default_arguments(behaviour);
        let expansion = Expansion::new(behaviour, &arguments);
        let nodes = expansion.node_ids().map(|node| &expansion[node]);
        let nodes = nodes.filter(|node| !matches!(node.written.form, Form::Parameter(..)));
        let states = expansion.state_ids().skip(1).map(|state| expansion[state].declared());
        let parts = (nodes.map(|it| (it.scope, it.written.span, PartKind::Node)))
            .chain(states.map(|it| (it.scope, it.written.span, PartKind::State)))
            .chain(expansion.transitions().map(|it| (it.scope, it.written.span, PartKind::Transition)));
        for (scope, span, part) in parts {
            self.file(&expansion[scope].behaviour.source).is_reached.entry((span, part)).or_default();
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
