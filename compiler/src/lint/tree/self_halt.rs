//! A `Sequence` that changes what one of its own tests reads, and so halts itself on the next tick.

use std::collections::{HashMap, HashSet};

use aicc_runtime::format::{Data, NodeId, NodeKind, Raw};

use super::{Trees, VariableKey, out_arguments};
use crate::base::{Code, Problem, quoted};
use crate::expand::Scoped;
use crate::lint::comparison::negated;
use crate::model::{ExpressionKind, Form, HookKind, Place};

/// How many pairs of a test and a `Set` are worked out for one variable in one `Sequence`. It keeps the time linear.
const MOST_PAIRS: usize = 64;

/// A part of a test with no `&&`, `||` or `!` around it.
#[derive(Clone, Copy)]
struct TestTerm<'a> {
    test: NodeId,
    term: Scoped<'a>,
    /// The answer that helps the test to pass.
    wanted: bool,
    reads_nothing_else: bool,
}

/// For each variable, its readers in order and the number of pairs worked out.
type Readers<'a> = HashMap<VariableKey<'a>, (Vec<TestTerm<'a>>, usize)>;

impl<'a> Trees<'a> {
    pub(super) fn self_halts(&self) -> Vec<Problem> {
        let (mut warnings, mut warned, mut readers) = (Vec::new(), HashSet::new(), HashMap::new());
        for (set, place, value) in self.expansion.node_ids().flat_map(|node| self.assignments(node)) {
            let expanded = &self.expansion[set];
            let Some(variable) = self.identify(place, expanded.scope) else { continue };
            let halted = self.still_running_after(set).into_iter().find_map(|sequence| {
                let readers = readers.entry(sequence).or_insert_with(|| self.readers(sequence));
                let (readers, pairs) = readers.get_mut(&variable)?;
                let earlier = readers.iter().take_while(|reader| reader.test.0 < set.0).take(MOST_PAIRS - *pairs);
                let failing = earlier.inspect(|_| *pairs += 1).find(|reader| self.may_fail(reader, value))?;
                Some((sequence, failing.test))
            });
            if let Some((_, test)) = halted.filter(|&(sequence, _)| self.is_own(sequence) && warned.insert(sequence)) {
                let (name, variable) = (self.name(set), quoted(variable.name));
                let message =
                    format!("{name} changes {variable}, so the `Sequence` may fail its own test and halt itself");
                let or_move = if expanded.kind == NodeKind::Set { ", or move the `Set` to the end" } else { "" };
                let help = format!("write `Steps` in place of `Sequence` to test only once{or_move}");
                let problem = Problem::new(Code::SequenceHaltsItself, self.span(set), message, help);
                warnings.push(problem.with_note(self.span(test), "this is checked again on every tick"));
            }
        }
        warnings
    }

    /// The variables that a node sets as it is entered, each with its new value if that is fixed.
    fn assignments(&self, node: NodeId) -> impl Iterator<Item = (NodeId, &'a Place, Option<Raw>)> {
        let expanded = &self.expansion[node];
        let hooks = expanded.written.hooks().filter(|_| matches!(expanded.written.form, Form::Hook(_)));
        let sets = hooks.filter_map(move |hook| match &hook.kind {
            HookKind::Set(place, value) => Some((node, place, self.expansion.constant(expanded.scoped(value)))),
            _ => None,
        });
        sets.chain(expanded.written.item_variable().map(|place| (node, place, None)))
    }

    /// The `Sequence`s around a node in which something can be halted after it, innermost first.
    fn still_running_after(&self, node: NodeId) -> Vec<NodeId> {
        use NodeKind::{Commit, Forever, Sequence, UntilFailure, UntilSuccess};
        let (mut sequences, mut runs_on) = (Vec::new(), self.traits(node).is_interruptible);
        for (child, parent) in self.path_to_root(node) {
            let kind = self.expansion[parent].kind;
            match kind {
                _ if kind.is_steps() => runs_on |= self.traits(child).precedes_interruptible,
                Commit => runs_on = false,
                // A test ahead of a loop is how the loop is meant to end.
                Forever | UntilSuccess | UntilFailure => break,
                _ => {}
            }
            sequences.extend((runs_on && kind == Sequence).then_some(parent));
        }
        sequences
    }

    fn readers(&self, sequence: NodeId) -> Readers<'a> {
        let mut readers = Readers::new();
        let tests = self.expansion[sequence].children.iter().copied().filter(|&child| self.expansion[child].is_test);
        for test in tests.flat_map(|test| self.expansion.within(test)) {
            if let Form::If(value) = &self.expansion[test].written.form {
                let around = self.path_to_root(test).take_while(|&(_, parent)| parent != sequence);
                let nots = around.filter(|&(_, parent)| self.expansion[parent].kind == NodeKind::Not).count();
                self.add_readers(test, self.expansion[test].scoped(value), nots % 2 == 0, &mut readers);
            }
        }
        readers
    }

    fn add_readers(&self, test: NodeId, value: Scoped<'a>, wanted: bool, readers: &mut Readers<'a>) {
        let term = self.expansion.resolve(value);
        if let Some(expression) = negated(term.expression) {
            return self.add_readers(test, term.part(expression), !wanted, readers);
        }
        if let ExpressionKind::All(terms) | ExpressionKind::Any(terms) = &term.expression.kind {
            return terms.iter().for_each(|expression| self.add_readers(test, term.part(expression), wanted, readers));
        }
        let mut in_doubt = term;
        if let ExpressionKind::If(parts) = &term.expression.kind {
            // Its sides stand as terms do. No answer of its test helps, so what that reads is judged by the whole.
            parts[1..].iter().for_each(|side| self.add_readers(test, term.part(side), wanted, readers));
            in_doubt = term.part(&parts[0]);
        }
        let (mut read, mut written) = (HashSet::new(), HashSet::new());
        self.expansion.walk(in_doubt, &mut |part| match &part.expression.kind {
            ExpressionKind::Ask(call) => {
                written.extend(out_arguments(call).map(std::ptr::from_ref));
            }
            _ if written.contains(&std::ptr::from_ref(part.expression)) => {}
            _ => read.extend(self.variable(part)),
        });
        let is_whole = std::ptr::eq(in_doubt.expression, term.expression);
        let reads_nothing_else =
            read.len() == 1 && (is_whole || self.variables_in(term).iter().all(|it| read.contains(it)));
        let reader = TestTerm { test, term, wanted, reads_nothing_else };
        read.into_iter().for_each(|variable| readers.entry(variable).or_default().0.push(reader));
    }

    /// Whether the new value may give the wrong answer. One that latches the test, as `Set(fleeing, true)`, does not.
    fn may_fail(&self, reader: &TestTerm<'a>, value: Option<Raw>) -> bool {
        let answer =
            value.filter(|_| reader.reads_nothing_else).and_then(|_| self.expansion.evaluate(reader.term, value));
        answer.is_none_or(|answer| bool::from_raw(answer) != reader.wanted)
    }
}
