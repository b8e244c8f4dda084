//! A test that is asked again and overwrites what a `Finally` hands to the game, which then releases the wrong thing.

use std::collections::HashMap;

use aicc_runtime::format::{NodeId, NodeKind};

use super::shared_out::Write;
use super::{Trees, VariableKey};
use crate::base::{Code, Problem, quoted};
use crate::model::{Form, HookKind};

/// The first test that keeps writing a variable, by its `Sequence` and by each `Finally` around that.
type Rewrites<'a> = HashMap<(NodeId, VariableKey<'a>), (NodeId, Write<'a>)>;

impl<'a> Trees<'a> {
    pub(super) fn overwritten_before_finally(&self) -> Vec<Problem> {
        let rewrites = self.rewrites();
        let finallys = self.expansion.node_ids().filter(|&node| self.expansion[node].kind == NodeKind::Finally);
        finallys.filter_map(|finally| self.overwritten(finally, &rewrites)).collect()
    }

    fn rewrites(&self) -> Rewrites<'a> {
        let mut rewrites = Rewrites::new();
        for test in self.expansion.node_ids() {
            let Form::If(value) = &self.expansion[test].written.form else { continue };
            let Some((_, sequence)) = self.path_to_root(test).find(|&(child, up)| self.is_checked_again(child, up))
            else {
                continue;
            };
            let mut writes = Vec::new();
            self.asks(test, self.expansion[test].scoped(value), true, &mut writes);
            for write in writes {
                let around = self.path_to_root(sequence).map(|(_, parent)| parent);
                for holder in around.filter(|&it| self.expansion[it].kind == NodeKind::Finally).chain([sequence]) {
                    rewrites.entry((holder, write.variable)).or_insert((test, write));
                }
            }
        }
        rewrites
    }

    fn overwritten(&self, finally: NodeId, rewrites: &Rewrites<'a>) -> Option<Problem> {
        let expanded = &self.expansion[finally];
        // A `Set` only copies, and is likely to want the latest value.
        let calls = expanded.written.hooks().filter(|hook| matches!(hook.kind, HookKind::Call(_)));
        let mut reads = calls.flat_map(|hook| {
            let variables = hook.expressions().iter().flat_map(|value| self.variables_in(expanded.scoped(value)));
            variables.map(move |variable| (hook, variable))
        });
        let (hook, holder, write) = reads.find_map(|(hook, variable)| {
            let inside = rewrites.get(&(finally, variable)).map(|&(_, write)| (hook, finally, write));
            let mut around = self.path_to_root(finally).take_while(|&(child, _)| self.traits(child).is_interruptible);
            inside.or_else(|| {
                around.find_map(|(child, parent)| {
                    let &(test, write) = rewrites.get(&(parent, variable))?;
                    let is_ahead = self.expansion[parent].kind == NodeKind::Sequence && test.0 < child.0;
                    is_ahead.then_some((hook, parent, write))
                })
            })
        })?;
        let (condition, variable, action) = (quoted(write.asked?), quoted(write.variable.name), quoted(hook.name()));
        let message = format!(
            "{condition} overwrites {variable} on every tick, so {action} may get a different value than the branch began with"
        );
        let help = format!(
            "write `Steps` in place of `Sequence` to ask only once, or `Set` another variable to {variable} after the \
             test and use that from there on"
        );
        let reader = if self.is_own(finally) { hook.span } else { self.span(finally) };
        let problem = Problem::new(Code::OverwrittenBeforeFinally, write.span, message, help);
        self.is_own(holder).then(|| problem.with_note(reader, format!("a `Finally` reads {variable} here")))
    }
}
