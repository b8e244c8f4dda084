//! Prints nodes and hooks.

use super::Printer;
use super::ron::{Fields, Ron};
use crate::ast::{CooldownStart, Decorator, Expr, Hook, Items, Node};

impl<'a> Printer<'a> {
    pub fn node(&mut self, node: &'a Node) -> Ron {
        if let Some(mention) = self.node_elsewhere(node) {
            return mention;
        }
        let (name, fields) = match node {
            Node::Composite(kind, nodes) => {
                let nodes = Ron::list(nodes.iter().map(|node| self.node(node)));
                return self.with_fields(&format!("{kind:?}"), vec![("nodes", nodes)]);
            }
            Node::Random(options) => ("Random", vec![("options", self.options(options))]),
            Node::Utility { options, inertia } => {
                let mut fields = vec![("options", self.options(options))];
                fields.extend(inertia.iter().map(|inertia| ("inertia", self.value(inertia))));
                ("Utility", fields)
            }
            Node::Decorated(decorator, node) => return self.decorated(decorator, node),
            Node::Use(subtree, args) => {
                let mut fields = vec![("path", Ron::quoted(&self.subtree_path(subtree)))];
                if !args.is_empty() || self.whim.one_in(2) {
                    fields.push(("args", Ron::named("", self.arguments(args, &subtree.declarations.params))));
                }
                ("Use", fields)
            }
            Node::If(value) => ("If", vec![("value", self.value(value))]),
            Node::Got(event, None) => ("Got", vec![("event", Ron::atom(event))]),
            Node::Got(event, Some(within)) => {
                ("Got", vec![("event", Ron::atom(event)), ("within", self.value(within))])
            }
            Node::Chance(probability) => ("Chance", vec![("probability", self.value(probability))]),
            Node::Wait(seconds) => ("Wait", vec![("seconds", self.value(seconds))]),
            Node::WaitUntil(value) => ("WaitUntil", vec![("value", self.value(value))]),
            Node::Condition(call) | Node::Action(call) => return self.call(call),
            Node::Hook(hook) => return self.hook(hook),
            Node::Best { items, score, filter } => {
                let mut fields = self.items(items);
                fields.push(("score", self.value(score)));
                fields.extend(filter.iter().map(|filter| ("where", self.value(filter))));
                ("Best", fields)
            }
            Node::Succeed | Node::Fail | Node::Hold => return Ron::variant(node),
        };
        self.with_fields(name, fields)
    }

    fn decorated(&mut self, decorator: &Decorator, node: &'a Node) -> Ron {
        let node = ("node", self.node(node));
        let (name, fields) = match decorator {
            Decorator::Not => ("Not", vec![node]),
            Decorator::AlwaysSucceed => ("AlwaysSucceed", vec![node]),
            Decorator::AlwaysFail => ("AlwaysFail", vec![node]),
            Decorator::Repeat(times) => ("Repeat", vec![("times", self.value(times)), node]),
            Decorator::Retry(times) => ("Retry", vec![("times", self.value(times)), node]),
            Decorator::Forever => ("Forever", vec![node]),
            Decorator::UntilSuccess => ("UntilSuccess", vec![node]),
            Decorator::UntilFailure => ("UntilFailure", vec![node]),
            Decorator::ForEach(items) => ("ForEach", self.items(items).into_iter().chain([node]).collect()),
            Decorator::Timeout(seconds) => ("Timeout", vec![("seconds", self.value(seconds)), node]),
            Decorator::Cooldown(seconds, starts) => {
                let mut fields = vec![("seconds", self.value(seconds)), node];
                if *starts != CooldownStart::OnAnyEnd || self.whim.one_in(2) {
                    fields.push(("starts", Ron::variant(starts)));
                }
                ("Cooldown", fields)
            }
            Decorator::MaxSuccesses(times) => ("MaxSuccesses", vec![("times", self.value(times)), node]),
            Decorator::Commit => ("Commit", vec![node]),
            Decorator::WithToken(token) => ("WithToken", vec![("token", Ron::name(token.name)), node]),
            Decorator::Finally(hooks) => ("Finally", vec![node, ("hooks", self.hooks(hooks))]),
            Decorator::Every(seconds, hooks) => {
                ("Every", vec![("seconds", self.value(seconds)), ("hooks", self.hooks(hooks)), node])
            }
            Decorator::Named(label) => ("Named", vec![("label", self.name(label)), node]),
        };
        self.with_fields(name, fields)
    }

    fn items(&mut self, items: &Items) -> Fields {
        vec![("into", self.name(items.variable())), ("among", self.call(&items.among))]
    }

    fn options(&mut self, options: &'a [(Expr, Node)]) -> Ron {
        Ron::list(options.iter().map(|(number, node)| Ron::positional("", [self.value(number), self.node(node)])))
    }

    pub fn hooks(&mut self, hooks: &[Hook]) -> Ron {
        Ron::list(hooks.iter().map(|hook| self.hook(hook)))
    }

    fn hook(&mut self, hook: &Hook) -> Ron {
        let (name, fields) = match hook {
            Hook::Instant(call) => return self.call(call),
            Hook::Set(variable, value) => {
                ("Set", vec![("variable", self.name(variable)), ("value", self.value(value))])
            }
            Hook::Raise(event) => ("Raise", vec![("event", self.name(event))]),
            Hook::When(test, then, otherwise) => {
                let mut fields = vec![("test", self.value(test)), ("then", self.hooks(then))];
                fields.extend((!otherwise.is_empty()).then(|| ("else", self.hooks(otherwise))));
                ("When", fields)
            }
        };
        self.with_fields(name, fields)
    }

    pub fn name(&mut self, name: &str) -> Ron {
        if self.whim.one_in(4) { Ron::quoted(name) } else { Ron::name(name) }
    }
}
