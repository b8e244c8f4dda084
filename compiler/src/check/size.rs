//! Measures a behaviour as if the files that it uses and their arguments were in place, without putting them there.
//!
//! A use adds the totals of its file, and each argument as often as the file mentions it. So what multiplies is refused
//! before anything expands it.

use aicc_runtime::format::Unary;
use aicc_runtime::limits::{DEPTH, NODES};

use super::read::Reader;
use crate::base::limits::{EXPRESSION_BRACKETS, EXPRESSION_LEVELS, NAMES_IN_PLACE, OPERATIONS};
use crate::base::{Code, Span, quoted};
use crate::model::{Declaration, Def, Expression, ExpressionKind, Operation};

const DEFS_ARE_COPIED: &str = "a def is computed anew at each use; `Set` a variable once and read that instead";

#[derive(Clone, Default)]
pub struct Size {
    nodes: usize,
    /// Of nodes.
    levels: usize,
    operations: usize,
    /// The operations that came from defs, counted before they were copied.
    from_defs: usize,
    /// As far as they are used.
    parameters: Vec<Usage>,
    node_parameters: Vec<Usage>,
    /// Variables, renames, phases and triggers, which take room though they are not operations.
    pub names: usize,
    pub transitions: usize,
    /// The longest chain of graphs that use one another.
    pub use_levels: usize,
    /// How deep the checker is in nodes, in terms and in calls.
    pub open_nodes: usize,
    pub open_terms: usize,
    pub open_calls: usize,
    /// A limit is reported, and nothing more is looked at.
    pub is_exceeded: bool,
}

/// What becomes of the argument for one parameter.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// In how many places it stands.
    times: usize,
    /// How deep the deepest of them lies in an expression, or among nodes.
    level: usize,
    /// It is passed to an `Out` parameter of the game's.
    pub goes_to_game: bool,
}

impl Usage {
    /// Adds the places of another, which stands in `times` places below `level`.
    fn add(&mut self, other: Usage, times: usize, level: usize) {
        self.times = self.times.saturating_add(other.times.saturating_mul(times));
        self.level = self.level.max(if other.times > 0 { other.level + level } else { 0 });
        self.goes_to_game |= other.goes_to_game;
    }
}

fn usage_at(usages: &mut Vec<Usage>, position: usize) -> &mut Usage {
    usages.resize(usages.len().max(position + 1), Usage::default());
    &mut usages[position]
}

impl Size {
    /// That of a node without fields.
    pub fn of_leaf() -> Size {
        Size { nodes: 1, levels: 1, ..Size::default() }
    }

    pub fn usage(&self, position: usize) -> Usage {
        self.parameters.get(position).copied().unwrap_or_default()
    }

    pub fn parameter(&mut self, position: usize) -> &mut Usage {
        usage_at(&mut self.parameters, position)
    }

    fn node_usage(&self, position: usize) -> Usage {
        self.node_parameters.get(position).copied().unwrap_or_default()
    }

    /// Adds a branch that was measured apart, and stands in `times` places below `level`.
    fn add_branch(&mut self, branch: &Size, times: usize, level: usize) {
        let add = |total: &mut usize, each: usize| *total = total.saturating_add(each.saturating_mul(times));
        add(&mut self.nodes, branch.nodes);
        add(&mut self.operations, branch.operations);
        add(&mut self.names, branch.names);
        self.from_defs = self.from_defs.max(branch.from_defs);
        self.levels = self.levels.max(level + branch.levels);
        self.is_exceeded |= branch.is_exceeded;
        for (position, &usage) in branch.parameters.iter().enumerate() {
            usage_at(&mut self.parameters, position).add(usage, times, 0);
        }
        for (position, &usage) in branch.node_parameters.iter().enumerate() {
            usage_at(&mut self.node_parameters, position).add(usage, times, level);
        }
    }

    /// The size of a file with the defaults of those node parameters in place that are not given.
    pub fn with_defaults(&self, defaults: &[Size], is_given: impl Fn(usize) -> bool) -> Size {
        let mut size = self.clone();
        // A default can mention the parameters above it.
        for (position, default) in defaults.iter().enumerate().rev().filter(|&(position, _)| !is_given(position)) {
            if let Usage { times: times @ 1.., level, .. } = size.node_usage(position) {
                size.add_branch(default, times, level);
            }
        }
        size
    }

    /// An empty size in which to measure the argument for a node parameter of `used`, as deep as that will lie.
    pub fn for_node_argument(&self, used: &Size, position: usize) -> Size {
        let open_nodes = self.open_nodes + used.node_usage(position).level;
        Size { open_nodes, from_defs: self.from_defs, is_exceeded: self.is_exceeded, ..Size::default() }
    }

    /// Counts what was measured [`for_node_argument`](Self::for_node_argument). One that is not used still takes room.
    pub fn add_node_argument(&mut self, argument: &Size, used: &Size, position: usize) {
        self.add_branch(argument, used.node_usage(position).times.max(1), 0);
    }

    /// Counts a mention of a node parameter. It is no node itself, but following it takes a step.
    pub fn count_mention(&mut self, file: &Reader, position: usize, span: Span) -> Option<()> {
        usage_at(&mut self.node_parameters, position).add(Usage { times: 1, ..Usage::default() }, 1, self.open_nodes);
        self.count_operations(file, 1, span)
    }

    /// Counts an expression that stands in `times` places below `level`, and gives the level of its deepest part.
    fn add(&mut self, expression: &Expression, times: usize, level: usize) -> usize {
        if let ExpressionKind::Def(def) = &expression.kind {
            self.operations = self.operations.saturating_add(def.operations.saturating_mul(times));
            return level + def.levels;
        }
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
        self.nodes = self.nodes.saturating_add(nodes);
        self.levels = self.levels.max(self.open_nodes + levels);
        if self.levels > DEPTH {
            let message = format!("with subtrees in place, nodes are nested deeper than the limit of {DEPTH} levels");
            self.exceed(file, span, message, "flatten the tree; a list can have any number of children")
        } else if self.nodes > NODES {
            let message = format!("with subtrees in place, this behaviour has more nodes than the limit of {NODES}");
            let help = "each use of a file and each mention of a node parameter is a copy; have fewer of them, or split the \
                        behaviour";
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

    /// Refuses a def that no behaviour could hold. It takes room only where it is read.
    pub fn measure_def(&mut self, file: &Reader, declaration: &Declaration, value: Expression) -> Option<Def> {
        let mut alone = Size::default();
        // A def that only renames another is a level too, or such a chain would have no bound.
        let levels = alone.add(&value, 1, usize::from(matches!(value.kind, ExpressionKind::Def(_))));
        let excess = if alone.operations > OPERATIONS {
            format!("has more operands and operators than the limit of {OPERATIONS}")
        } else if levels > EXPRESSION_LEVELS {
            format!("is nested deeper than the limit of {EXPRESSION_LEVELS} levels")
        } else {
            return Some(Def { declaration: declaration.clone(), value, operations: alone.operations, levels });
        };
        let message = format!("with the defs that it reads in place, {} {excess}", quoted(&declaration.name));
        self.exceed(file, declaration.site.span, message, DEFS_ARE_COPIED)
    }

    /// Makes sure that there is room for one more copy of a def.
    pub fn count_def(&mut self, file: &Reader, def: &Def, span: Span) -> Option<()> {
        self.from_defs += def.operations;
        if self.from_defs <= OPERATIONS {
            return Some(());
        }
        let message =
            format!("with defs in place, there are more operands and operators than the limit of {OPERATIONS}");
        self.exceed(file, span, message, DEFS_ARE_COPIED)
    }

    /// Counts a file that is used at the place being checked, and the values that it is given.
    pub fn count_use(&mut self, file: &Reader, used: &Size, arguments: &[Expression], span: Span) -> Option<()> {
        self.count_nodes(file, used.nodes, used.levels, span)?;
        self.count_operations(file, used.operations, span)?;
        self.names = self.names.saturating_add(used.names);
        if self.names > NAMES_IN_PLACE {
            let message = format!(
                "with used files in place, this behaviour has more variables, renames, phases and triggers than the limit \
                 of {NAMES_IN_PLACE}"
            );
            return self.exceed(
                file,
                span,
                message,
                "each use of a file is a copy of it; use large ones in fewer places",
            );
        }
        // An argument that is not used still takes room here.
        let usage = |position| Usage { times: used.usage(position).times.max(1), ..used.usage(position) };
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
            "with arguments and defs in place, operators and calls are nested deeper than the limit of {EXPRESSION_LEVELS} levels"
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
