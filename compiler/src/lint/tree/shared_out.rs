//! A condition that overwrites a variable which another branch is working with.

use std::collections::{HashMap, HashSet};

use aicc_runtime::format::{NodeId, NodeKind};

use super::{Trees, VariableKey, out_arguments};
use crate::base::{Code, Problem, Span, quoted};
use crate::expand::{ScopeId, Scoped};
use crate::model::{Call, Expression, ExpressionKind, Form, HookKind};

#[derive(Clone, Copy)]
pub(super) struct Write<'a> {
    pub variable: VariableKey<'a>,
    /// In the file that is being checked.
    pub span: Span,
    /// The condition that does it merely by being asked.
    pub asked: Option<&'a str>,
}

impl<'a> Trees<'a> {
    pub(super) fn shared_out_variables(&self, parent: NodeId) -> Vec<Problem> {
        let (scores, noun) = match &self.expansion[parent].written.form {
            Form::Utility { scores, .. } => (&scores[..], "another option"),
            _ if self.expansion[parent].kind == NodeKind::Selector => (&[][..], "a later branch"),
            _ => return Vec::new(),
        };
        let children = &self.expansion[parent].children;
        let writes = children.iter().enumerate().map(|(at, &child)| self.writes(parent, child, scores.get(at)));
        let writes: Vec<Vec<Write>> = writes.collect();

        let mut writers: HashMap<VariableKey, Vec<(usize, Write)>> = HashMap::new();
        for (position, writes) in
            writes.iter().enumerate().filter(|(at, _)| self.traits(children[*at]).is_interruptible)
        {
            writes.iter().for_each(|write| writers.entry(write.variable).or_default().push((position, *write)));
        }
        let (mut warnings, mut warned) = (Vec::new(), HashSet::new());
        for (position, write) in
            writes.iter().enumerate().flat_map(|(at, writes)| writes.iter().map(move |it| (at, it)))
        {
            let (Some(condition), Some(writers)) = (write.asked, writers.get(&write.variable)) else { continue };
            let later = writers.get(writers.partition_point(|(other, _)| *other <= position));
            let earlier = writers.first().filter(|(other, _)| !scores.is_empty() && *other < position);
            let Some((_, other_write)) = later.or(earlier).filter(|_| warned.insert(write.variable)) else { continue };
            let (condition, variable) = (quoted(condition), quoted(write.variable.name));
            let message =
                format!("{condition} is asked on every tick, and overwrites {variable} while {noun} is using it");
            let help = if other_write.asked == write.asked {
                format!(
                    "ask {condition} once, ahead of the `{}`, or give each its own variable in `vars`",
                    self.expansion[parent].kind.name()
                )
            } else {
                "give each its own variable in `vars`".into()
            };
            let problem = Problem::new(Code::SharedOutVariable, write.span, message, help);
            warnings.push(problem.with_note(other_write.span, format!("this writes {variable} too")));
        }
        warnings
    }

    fn writes(&self, parent: NodeId, child: NodeId, score: Option<&'a Expression>) -> Vec<Write<'a>> {
        let mut writes = Vec::new();
        score.into_iter().for_each(|score| self.asks(parent, self.expansion[parent].scoped(score), true, &mut writes));
        // Once a branch has started something, the others are halted, and what it asks harms none.
        let mut started_until = 0;
        for node in self.expansion.within(child) {
            let expanded = &self.expansion[node];
            if self.expansion[expanded.parent].kind.is_steps() && self.traits(node).follows_start {
                started_until = started_until.max(expanded.ids.end());
            }
            let is_tried = node.0 >= started_until && expanded.kind == NodeKind::If;
            if expanded.kind != NodeKind::Use {
                let values = expanded.written.expressions().map(|it| expanded.scoped(it));
                values.for_each(|value| self.asks(node, value, is_tried, &mut writes));
            }
            if let Form::Action(call) = &expanded.written.form {
                writes.extend(self.out_writes(node, call, expanded.scope, None));
            }
            let item = expanded.written.item_variable().and_then(|place| self.identify(place, expanded.scope));
            writes.extend(item.map(|variable| Write { variable, span: self.span(node), asked: None }));
            for hook in expanded.written.hooks() {
                match &hook.kind {
                    HookKind::Call(call) => writes.extend(self.out_writes(node, call, expanded.scope, None)),
                    HookKind::Set(place, _) => {
                        let variable = self.identify(place, expanded.scope);
                        writes.extend(variable.map(|variable| Write { variable, span: self.span(node), asked: None }));
                    }
                    HookKind::Raise(_) | HookKind::When { .. } => {}
                }
            }
        }
        writes
    }

    /// Adds what the conditions in a value write.
    pub(super) fn asks(&self, node: NodeId, value: Scoped<'a>, is_tried: bool, writes: &mut Vec<Write<'a>>) {
        self.expansion.walk(value, &mut |part| {
            if let ExpressionKind::Ask(call) = &part.expression.kind {
                writes.extend(self.out_writes(
                    node,
                    call,
                    part.scope,
                    is_tried.then_some(&call.function.declaration.name),
                ));
            }
        });
    }

    /// The `Out` arguments of a call.
    fn out_writes(
        &self,
        node: NodeId,
        call: &'a Call,
        scope: ScopeId,
        asked: Option<&'a str>,
    ) -> impl Iterator<Item = Write<'a>> {
        out_arguments(call).filter_map(move |expression| {
            let span = if scope == ScopeId::TOP { expression.span } else { self.span(node) };
            Some(Write { variable: self.variable(Scoped { expression, scope })?, span, asked })
        })
    }
}
