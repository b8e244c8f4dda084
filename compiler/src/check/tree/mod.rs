//! The nodes of a tree.
//!
//! The functions that recurse hand all else to helpers, which keeps the deepest tree within a small stack.

mod hook;
mod parts;
mod subtree;

use std::sync::Arc;

pub use self::hook::check_hooks;
use self::hook::{assignment, built_in_hook, instant, named_event};
use self::parts::Parts;
pub use self::subtree::{Subtrees, UsedFile};
use crate::base::{Code, Problem, abridged, quoted};
use crate::check::Symbol;
use crate::check::expression::ExpressionChecker;
use crate::check::names::Wanted;
use crate::check::read::{CallSite, FieldValue, Fields, Reader, Slot};
use crate::model::{Form, Function, FunctionKind, Node, NodeParameter, Token, Type};
use crate::syntax::{Value, ValueKind, as_probability, assigned, is_reserved};
use crate::vocabulary::{Kind, NodeKind, Words};

/// What the name of a node stands for.
enum Head {
    BuiltIn(NodeKind),
    Declared(Arc<Function>),
    Parameter(usize, Arc<NodeParameter>),
    /// It is already reported.
    Unknown,
}

/// Checks a tree, with the names and the size of the behaviour that it is in.
pub fn check_tree(values: &mut ExpressionChecker, subtrees: &mut Subtrees, root: &Value) -> Option<Node> {
    TreeChecker { file: values.file, values, subtrees }.node(root)
}

struct TreeChecker<'c, 'a, 'i> {
    file: &'a Reader<'a>,
    values: &'c mut ExpressionChecker<'a>,
    subtrees: &'c mut Subtrees<'i>,
}

impl TreeChecker<'_, '_, '_> {
    fn node(&mut self, value: &Value) -> Option<Node> {
        let (call, head) = self.head(value)?;
        self.values.size.open_nodes += 1;
        let form = match head {
            Head::BuiltIn(kind @ (NodeKind::Set | NodeKind::Raise | NodeKind::When)) => {
                built_in_hook(self.values, kind, &call).map(Form::Hook)
            }
            Head::BuiltIn(NodeKind::Use) => self.subtrees.check(self.values, &call),
            Head::BuiltIn(kind) => self.built_in_node(kind, &call),
            Head::Declared(function) => self.leaf(function, &call),
            Head::Parameter(position, parameter) => self.mention(position, parameter, &call),
            Head::Unknown => self.inside_unknown(&call),
        };
        self.values.size.open_nodes -= 1;
        Some(Node { span: value.span, form: form? })
    }

    fn head<'v>(&mut self, value: &'v Value) -> Option<(CallSite<'v>, Head)> {
        let Some(call) = CallSite::named(value) else {
            return self.values.size.count_nodes(self.file, 1, 1, value.span).and_then(|()| self.not_a_node(value));
        };
        let symbol = self.values.names.find(call.name, Wanted::Node);
        if let Some(Symbol::NodeParameter(position, parameter)) = symbol {
            self.values.size.count_mention(self.file, position, call.name.span)?;
            return Some((call, Head::Parameter(position, parameter)));
        }
        self.values.size.count_nodes(self.file, 1, 1, call.name.span)?;
        let head = match (self.file.word(call.name), symbol) {
            (Some(kind), _) => Head::BuiltIn(kind),
            (None, Some(Symbol::Function(function))) => Head::Declared(function),
            (None, Some(_)) => return None,
            (None, None) => self.guess_head(&call).unwrap_or(Head::Unknown),
        };
        Some((call, head))
    }

    /// Reports an unknown node. If it is clear which was meant, what is inside it can still be checked.
    fn guess_head(&mut self, call: &CallSite<'_>) -> Option<Head> {
        let meant = self.values.names.unknown(call.name, Wanted::Node)?;
        if let Some((kind, word)) = NodeKind::find(&meant) {
            return self.values.names.fits(call, &Slot::of_word(word)).then_some(Head::BuiltIn(kind));
        }
        let Symbol::Function(function) = self.values.names.peek(&meant, Wanted::Node)?.clone() else { return None };
        self.values.names.fits(call, &Slot::of_parameters(&function.parameters)).then_some(Head::Declared(function))
    }

    /// Whatever an unknown node was meant to be, what is in its lists and what has a built-in node's name are nodes.
    fn inside_unknown(&mut self, call: &CallSite<'_>) -> Option<Form> {
        for field in call.given.iter().filter_map(|(_, term)| term.ron()) {
            let (values, is_listed) = match &field.kind {
                ValueKind::List(items) => (&items[..], true),
                _ => (std::slice::from_ref(field), false),
            };
            let is_node = |name: &str| NodeKind::find(name).is_some() || is_listed;
            for value in values.iter().filter(|value| CallSite::named(value).is_some_and(|it| is_node(it.name.text))) {
                self.node(value);
            }
        }
        None
    }

    fn not_a_node<T>(&mut self, value: &Value) -> Option<T> {
        if let Some(mut problem) = assignment(value) {
            if let ValueKind::Text(text) = &value.kind
                && let Some((variable, other)) = assigned(text)
            {
                problem.help += &format!(", or to test it `If(\"{} == {}\")`", abridged(variable), abridged(other));
                problem.fix = None;
            }
            return self.file.refuse(problem);
        }
        let (found, wrapper) = match &value.kind {
            _ if self.file.has_syntax_error(value.span) => return None,
            ValueKind::Text(text) if text.ends_with(".ron") => ("a path", "Use"),
            ValueKind::Text(_) => ("an expression", "If"),
            ValueKind::List(items) if items.len() == 1 => ("a list", "Sequence"),
            ValueKind::List(items) if !items.is_empty() => {
                let help = "say how they run: `Sequence([..])` for each in turn, `Selector([..])` for the first that \
                            does not fail, or `Parallel([..])` for all at once";
                return self.file.expected(value, "a node", help);
            }
            ValueKind::Bool(_) => return self.file.expected(value, "a node", "write `Succeed` or `Fail`"),
            _ => {
                let help = "write an action, a condition or a built-in node like `Wait(1)`";
                return self.file.expected(value, "a node", help);
            }
        };
        let written = self.file.text(value.span);
        let help = format!("make a node of it: `{wrapper}({})`", abridged(written));
        let problem = Problem::new(Code::WrongForm, value.span, format!("expected a node, but found {found}"), help);
        self.file.refuse(problem.with_fix(format!("{wrapper}({written})")))
    }

    fn mention(&mut self, position: usize, parameter: Arc<NodeParameter>, call: &CallSite<'_>) -> Option<Form> {
        let name = quoted(call.name.text);
        let (message, help) = if self.subtrees.default_of.is_some_and(|own| own <= position) {
            (format!("this default cannot use {name}"), "a default can use only the node parameters above it")
        } else if call.given.is_empty() {
            return Some(Form::Parameter(position, parameter));
        } else {
            (
                format!("{name} is a node parameter, and takes nothing in brackets"),
                "remove the brackets; whoever uses this file passes a whole node with its arguments",
            )
        };
        self.file.fail(Code::OutOfPlace, call.span, message, help)
    }

    /// A condition or an action.
    fn leaf(&mut self, function: Arc<Function>, call: &CallSite<'_>) -> Option<Form> {
        let form = match function.kind {
            FunctionKind::Instant => return instant(self.values, function, call).map(Form::Hook),
            FunctionKind::Action { .. } => Form::Action(self.values.call(function, call)?),
            FunctionKind::Condition | FunctionKind::Query { .. } | FunctionKind::List { .. } => {
                Form::If(self.values.ask(function, call)?)
            }
        };
        let node = Node { span: call.span, form };
        self.values.size.count_values(self.file, node.expressions())?;
        Some(node.form)
    }

    fn built_in_node(&mut self, kind: NodeKind, call: &CallSite<'_>) -> Option<Form> {
        let word = kind.word();
        let (fields, mut parts, mut is_whole) = (self.values.names.fields(call, word), Parts::default(), true);
        if let Some(probability) = fields.value("probability") {
            self.file.offer_fix(probability, as_probability);
        }
        let takes_list = matches!(kind, NodeKind::Best | NodeKind::ForEach);
        if takes_list {
            is_whole = self.variable_and_list(&fields, &mut parts).is_some();
        }
        for position in (if takes_list { 2 } else { 0 })..word.fields.len() {
            is_whole &= self.part(&fields, position, &mut parts).is_some();
        }
        if is_whole { parts.assemble(kind) } else { None }
    }

    /// The first two fields of a `Best` or a `ForEach`.
    fn variable_and_list(&mut self, fields: &Fields<'_>, parts: &mut Parts) -> Option<()> {
        parts.values.extend(self.values.variable_and_list(fields.value("into"), fields.value("among"))?);
        Some(())
    }

    fn part(&mut self, fields: &Fields<'_>, position: usize, parts: &mut Parts) -> Option<()> {
        let filled @ FieldValue { field, value } = fields.at(position)?;
        let children = match field.kind {
            Kind::Node => std::slice::from_ref(value),
            Kind::Nodes => self.file.nonempty_list(value, field.kind, "node")?,
            Kind::Options => self.file.nonempty_list(value, field.kind, "option")?,
            _ => return self.plain_part(filled, parts),
        };
        for child in children {
            let child = if matches!(field.kind, Kind::Options) { self.option(child, parts) } else { Some(child) };
            if let Some(child) = child {
                parts.nodes.extend(self.node(child));
            }
        }
        (parts.nodes.len() == children.len()).then_some(())
    }

    /// Takes the number of `(number, node)`, and gives the node.
    fn option<'v>(&mut self, option: &'v Value, parts: &mut Parts) -> Option<&'v Value> {
        if let ValueKind::Call(pair) = &option.kind
            && let (None, false) = (&pair.name, pair.damaged)
        {
            match &pair.fields[..] {
                [number, node] if number.name.is_none() && !matches!(node.value.kind, ValueKind::Number(_)) => {
                    parts.values.extend(self.values.value(&number.value, &Type::Float, "an option's number"));
                    return Some(&node.value);
                }
                [whole, fraction, _] => {
                    if let Some(problem) = self.file.decimal_comma(whole.value.span.to(fraction.value.span)) {
                        return self.file.refuse(problem);
                    }
                }
                _ => {}
            }
        }
        if std::mem::replace(&mut parts.has_odd_option, true) {
            return None;
        }
        let help = "write each option like `(3, attack)`, with its weight or score first";
        self.file.expected(option, "a number and a node", help)
    }

    fn plain_part(&mut self, FieldValue { field, value }: FieldValue<'_>, parts: &mut Parts) -> Option<()> {
        match field.kind {
            Kind::Seconds => parts.values.push(self.values.duration(value, field.name)?),
            Kind::Count => parts.values.push(self.values.count(value, field.name)?),
            Kind::Truth => parts.values.push(self.values.value(value, &Type::Bool, "what is tested")?),
            Kind::Hooks => parts.hooks = check_hooks(self.values, value)?,
            Kind::Choice(_) => parts.starts = Some(self.file.choice(value, "way for a cooldown to start")?),
            Kind::Event => parts.event = Some(named_event(self.values, value)?),
            Kind::Token => parts.token = Some(self.token(value)?),
            Kind::Label => parts.label = Some(self.label(value)?),
            _ => parts.values.push(self.values.value(value, &Type::Float, field.name)?),
        }
        Some(())
    }

    fn token(&mut self, value: &Value) -> Option<Arc<Token>> {
        let name = self.file.name(value, Kind::Token)?;
        let Symbol::Token(token) = self.values.names.resolve(name, Wanted::Token)? else { return None };
        Some(token)
    }

    fn label(&mut self, value: &Value) -> Option<String> {
        let label = self.file.name(value, Kind::Label)?;
        if label.text.is_empty() || matches!(value.kind, ValueKind::Name(_)) && is_reserved(label.text) {
            let message = format!("{} cannot be a label", quoted(self.file.text(value.span)));
            let help = "write a name in quotes, such as `\"retreat\"`";
            return self.file.fail(Code::InvalidName, value.span, message, help);
        }
        Some(label.text.into())
    }
}
