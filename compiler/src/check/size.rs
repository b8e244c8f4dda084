//! Measures a behaviour as if its subtrees and arguments were in place, without putting them there.
//!
//! A `Use` adds the totals of its file, so subtrees that multiply are refused before anything expands them.

use aicc_runtime::format::Unary;
use aicc_runtime::limits::{DEPTH, NODES};

use super::read::Reader;
use crate::base::limits::{EXPRESSION_BRACKETS, EXPRESSION_LEVELS, OPERATIONS};
use crate::base::{Code, Span};
use crate::model::{Expression, ExpressionKind, Operation};

#[derive(Clone, Default)]
pub struct Size {
    nodes: usize,
    /// Of nodes.
    levels: usize,
    operations: usize,
    /// As far as they are used.
    parameters: Vec<Usage>,
    /// How deep the checker is in nodes, in terms and in calls.
    pub open_nodes: usize,
    pub open_terms: usize,
    pub open_calls: usize,
    /// A limit is reported, and nothing more is looked at.
    pub is_exceeded: bool,
}

/// What becomes of the argument for one parameter of a tree.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// In how many places it is computed.
    times: usize,
    /// How deep the deepest of them lies in an expression.
    level: usize,
    /// It is passed to an `Out` parameter of the game's.
    pub goes_to_game: bool,
}

impl Size {
    pub fn usage(&self, position: usize) -> Usage {
        self.parameters.get(position).copied().unwrap_or_default()
    }

    pub fn parameter(&mut self, position: usize) -> &mut Usage {
        self.parameters.resize(self.parameters.len().max(position + 1), Usage::default());
        &mut self.parameters[position]
    }

    /// Counts an expression that stands in `times` places below `level`, and gives the level of its deepest part.
    fn add(&mut self, expression: &Expression, times: usize, level: usize) -> usize {
        let level = level + 1;
        let (mut own, mut deepest) = (1, level);
        expression.for_each_part(|part| deepest = deepest.max(self.add(part, times, level)));
        match &expression.kind {
            ExpressionKind::Apply(_, operations) => {
                own = operations.iter().filter(|it| !matches!(it, Operation::Unary(Unary::Widen))).count();
            }
            ExpressionKind::Parameter(position, _) => {
                let usage = self.parameter(*position);
                (usage.times, usage.level) = (usage.times.saturating_add(times), usage.level.max(level));
            }
            _ => {}
        }
        self.operations = self.operations.saturating_add(own.saturating_mul(times));
        deepest
    }

    /// Counts nodes that reach `levels` below the one being checked.
    pub fn count_nodes(&mut self, file: &Reader, nodes: usize, levels: usize, span: Span) -> Option<()> {
        self.nodes += nodes;
        self.levels = self.levels.max(self.open_nodes + levels);
        if self.levels > DEPTH {
            let message = format!("with subtrees in place, nodes are nested deeper than the limit of {DEPTH} levels");
            self.exceed(file, span, message, "flatten the tree; a list can have any number of children")
        } else if self.nodes > NODES {
            let message = format!("with subtrees in place, this behaviour has more nodes than the limit of {NODES}");
            let help = "each `Use` is a copy of its tree; use large trees in fewer places, or split the behaviour";
            self.exceed(file, span, message, help)
        } else {
            (!self.is_exceeded).then_some(())
        }
    }

    pub fn count_values<'e>(&mut self, file: &Reader, values: impl IntoIterator<Item = &'e Expression>) -> Option<()> {
        values
            .into_iter()
            .try_for_each(|value| self.count_argument(file, value, Usage { times: 1, ..Usage::default() }))
    }

    /// Counts the tree of a `Use` that is being checked, and its arguments.
    pub fn count_subtree(&mut self, file: &Reader, tree: &Size, arguments: &[Expression], span: Span) -> Option<()> {
        self.count_nodes(file, tree.nodes, tree.levels, span)?;
        self.count_operations(file, tree.operations, span)?;
        // An argument that is not used still takes room here.
        let usage = |position| Usage { times: tree.usage(position).times.max(1), ..tree.usage(position) };
        arguments
            .iter()
            .enumerate()
            .try_for_each(|(position, argument)| self.count_argument(file, argument, usage(position)))
    }

    fn count_argument(&mut self, file: &Reader, argument: &Expression, usage: Usage) -> Option<()> {
        if self.add(argument, usage.times, usage.level) > EXPRESSION_LEVELS {
            return self.too_deep(file, argument.span);
        }
        self.count_operations(file, 0, argument.span)
    }

    pub fn count_operations(&mut self, file: &Reader, operations: usize, span: Span) -> Option<()> {
        self.operations = self.operations.saturating_add(operations);
        if self.operations <= OPERATIONS {
            return (!self.is_exceeded).then_some(());
        }
        let message = format!(
            "with subtrees and arguments in place, this behaviour has more operands and operators than the limit of {OPERATIONS}"
        );
        let help = "an argument is computed at each use; `Set` a variable once and pass that instead";
        self.exceed(file, span, message, help)
    }

    pub fn too_deep<T>(&mut self, file: &Reader, span: Span) -> Option<T> {
        let message = format!(
            "with arguments in place, operators and calls are nested deeper than the limit of {EXPRESSION_LEVELS} levels"
        );
        self.exceed(file, span, message, "compute a part of it with `Set`")
    }

    pub fn too_many_brackets<T>(&mut self, file: &Reader, span: Span) -> Option<T> {
        let message = format!("calls are nested deeper than the limit of {EXPRESSION_BRACKETS} levels");
        self.exceed(file, span, message, "compute a part of it with `Set`")
    }

    /// Reports the first limit that a behaviour passes.
    pub fn exceed<T>(&mut self, file: &Reader, span: Span, message: String, help: &str) -> Option<T> {
        let is_first = !std::mem::replace(&mut self.is_exceeded, true);
        if is_first { file.fail(Code::LimitExceeded, span, message, help) } else { None }
    }
}
