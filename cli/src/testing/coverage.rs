//! Which nodes, states and transitions the scenarios reached, by their places in the source.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use aicc_compiler::base::{Source, Span};
use aicc_compiler::model::{Behaviour, Body, Form, Node};

use crate::console::{BAD, BOLD, Console, GOOD, Stream};
use crate::project::identity;
use crate::report::OutputFormat;
use crate::text::{count, excerpt, shown};

/// How many columns of a part's text are shown.
const EXCERPT: usize = 70;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// Reached when it is ticked.
    Node,
    /// Reached when it is entered.
    State,
    /// Reached when it is taken.
    Transition,
}

impl Part {
    fn noun(self) -> &'static str {
        ["node", "state", "transition"][self as usize]
    }
}

/// A subtree's node counts once, however many `Use`s it has.
#[derive(Default)]
pub struct Coverage {
    files: BTreeMap<PathBuf, File>,
}

struct File {
    source: Arc<Source>,
    is_reached: BTreeMap<(Span, Part), bool>,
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
                    graph.states.iter().skip(1).for_each(|state| include(state.span, Part::State));
                    let transitions = graph.states.iter().flat_map(|state| state.all_transitions());
                    transitions.for_each(|transition| include(transition.span, Part::Transition));
                    nodes.extend(graph.states.iter().filter_map(|state| state.tree.as_ref()));
                }
            }
            while let Some(node) = nodes.pop() {
                include(node.span, Part::Node);
                match &node.form {
                    Form::Use(used) => waiting.extend(met.insert(Arc::as_ptr(&used.tree)).then_some(&*used.tree)),
                    _ => nodes.extend(node.children()),
                }
            }
        }
    }

    pub(super) fn reach(&mut self, source: &Arc<Source>, span: Span, part: Part) {
        self.file(source).is_reached.entry((span, part)).and_modify(|is_reached| *is_reached = true);
    }

    fn file(&mut self, source: &Arc<Source>) -> &mut File {
        let new = || File { source: Arc::clone(source), is_reached: BTreeMap::new() };
        self.files.entry(source.path().into()).or_insert_with(new)
    }

    /// Adds another's findings. Here the several paths to a file become one.
    pub fn merge(&mut self, other: Coverage) {
        for (path, File { source, is_reached }) in other.files {
            let file = self.files.entry(identity(&path)).or_insert(File { source, is_reached: BTreeMap::new() });
            is_reached.into_iter().for_each(|(part, reached)| *file.is_reached.entry(part).or_default() |= reached);
        }
    }

    pub fn print(&self, console: &mut Console, format: OutputFormat) {
        for file in self.files.values() {
            if format == OutputFormat::Json { file.print_json(console) } else { file.print(console) }
        }
        if !self.files.is_empty() {
            console.note(format_args!("Reached {}", shares(self.files.values())));
        }
    }
}

impl File {
    fn missed(&self) -> impl Iterator<Item = (Span, Part)> {
        self.is_reached.iter().filter(|&(_, reached)| !reached).map(|(&part, _)| part)
    }

    fn print(&self, console: &mut Console) {
        let path = shown(self.source.path());
        let style = if self.missed().next().is_none() { GOOD } else { BAD };
        let shares = console.paint(Stream::Out, style, shares(std::iter::once(self)));
        console.print(format_args!("{}: {shares}", console.paint(Stream::Out, BOLD, &path)));
        let mut last_listed = (0, 0);
        for (span, part) in self.missed() {
            let start = self.source.position(span.start);
            // What lies inside something on the same line is plain from that.
            if start.line != last_listed.0 || span.start >= last_listed.1 {
                last_listed = (start.line, span.end);
                let (noun, text) = (part.noun(), excerpt(&self.source, span, EXCERPT));
                console.print(format_args!("  {path}:{}:{}: {noun} not reached: {text}", start.line, start.column));
            }
        }
    }

    fn print_json(&self, console: &mut Console) {
        for (span, part) in self.missed() {
            let [start, end] = [span.start, span.end].map(|offset| self.source.position(offset));
            console.print(serde_json::json!({
                "type": "not_reached",
                "path": self.source.path().to_string_lossy(),
                "line": start.line,
                "column": start.column,
                "end_line": end.line,
                "end_column": end.column,
                "part": part.noun(),
            }));
        }
    }
}

/// Such as `7 of 9 nodes, 2 of 2 states`.
fn shares<'a>(files: impl Iterator<Item = &'a File>) -> String {
    let mut counts = BTreeMap::<Part, (usize, usize)>::new();
    for (&(_, part), &is_reached) in files.flat_map(|file| &file.is_reached) {
        let (reached, all) = counts.entry(part).or_default();
        (*reached, *all) = (*reached + usize::from(is_reached), *all + 1);
    }
    let share = |(part, (reached, all)): (Part, _)| format!("{reached} of {}", count(all, part.noun()));
    if counts.is_empty() { "nothing".into() } else { counts.into_iter().map(share).collect::<Vec<_>>().join(", ") }
}
