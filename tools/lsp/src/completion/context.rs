//! Walks from the root of a file to the cursor, keeping track of what is expected on the way.

use aicc_compiler::base::Span;
use aicc_compiler::check::{Symbol, Wanted};
use aicc_compiler::syntax::{Call, Field, Value, ValueKind};
use aicc_compiler::vocabulary::{Kind, Record};

use super::unfilled;
use crate::expected::{Expected, Slot};

/// What can be written at the cursor.
pub struct Context<'a> {
    pub expected: Expected,
    /// The fields that could be named here instead.
    pub fields: Vec<Slot>,
    /// Inside a string, as much of it as is before the cursor.
    pub quoted: Option<&'a str>,
    /// The path of the state around it, which is empty outside any.
    pub state: Vec<&'a str>,
    pub part: Part,
}

/// The parts of a file differ in what their values may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Behaviour,
    /// Constants and defaults, which are worked out before anything runs.
    Declarations,
    Steps,
}

pub struct CursorSearch<'a> {
    /// With the stand-in at the cursor.
    pub text: &'a str,
    pub cursor: u32,
    pub symbols: &'a [Symbol],
    /// The parameters of the behaviour whose path is written at a span.
    pub parameters_at: &'a dyn Fn(Span) -> Option<Vec<Symbol>>,
}

impl<'a> CursorSearch<'a> {
    pub fn find(&self, root: &'a Value) -> Option<Context<'a>> {
        let context = Context {
            expected: Expected::File,
            fields: Vec::new(),
            quoted: None,
            state: Vec::new(),
            part: Part::Behaviour,
        };
        self.value(Some(root).filter(|root| self.is_in(root.span))?, context)
    }

    fn is_in(&self, span: Span) -> bool {
        (span.start..span.end).contains(&self.cursor)
    }

    fn value(&self, value: &'a Value, mut context: Context<'a>) -> Option<Context<'a>> {
        match context.expected.kind() {
            Some(Kind::Steps) => context.part = Part::Steps,
            Some(Kind::Constants | Kind::Variables | Kind::Parameters) => context.part = Part::Declarations,
            Some(Kind::Behaviour) => context.part = Part::Behaviour,
            _ => {}
        }
        // The default of a node parameter runs like any other node.
        if matches!(context.expected, Expected::Name(Wanted::Node)) {
            context.part = Part::Behaviour;
        }
        match &value.kind {
            ValueKind::Name(_) => Some(context),
            ValueKind::Call(call) if call.name.as_ref().is_some_and(|name| self.is_in(name.span)) => Some(context),
            ValueKind::Call(call) => {
                let slots = context.expected.slots(call.name_text(), self.symbols);
                self.call(call, slots, context)
            }
            ValueKind::List(items) => {
                let item = items.iter().find(|item| self.is_in(item.span))?;
                self.value(item, context.expected.item().at(context))
            }
            ValueKind::Map(entries) => self.map(entries, context),
            // An unclosed string is an error, and so is a closed one with the stand-in stuck to its end.
            ValueKind::Text(_) | ValueKind::Error => {
                let (opener, typed) = self.text[value.span.start as usize..self.cursor as usize].split_once('"')?;
                let is_open = matches!(value.kind, ValueKind::Text(_)) || (opener.is_empty() && !typed.contains('"'));
                is_open.then_some(Context { quoted: Some(typed), fields: Vec::new(), ..context })
            }
            ValueKind::Bool(_) | ValueKind::Number(_) => None,
        }
    }

    fn map(&self, entries: &'a [(Value, Value)], mut context: Context<'a>) -> Option<Context<'a>> {
        let (key, value) = entries.iter().find(|(key, value)| self.is_in(key.span) || self.is_in(value.span))?;
        let (expected_key, expected) = context.expected.entry();
        if self.is_in(key.span) {
            return self.value(key, expected_key.at(context));
        }
        if let (Expected::Record(Record::State), ValueKind::Name(name) | ValueKind::Text(name)) = (&expected, &key.kind)
        {
            context.state.push(name);
        }
        self.value(value, expected.at(context))
    }

    fn call(&self, call: &'a Call, slots: Vec<Slot>, context: Context<'a>) -> Option<Context<'a>> {
        let is_on_name = |field: &Field| field.name.as_ref().is_some_and(|name| self.is_in(name.span));
        let position = call.fields.iter().position(|field| is_on_name(field) || self.is_in(field.value.span))?;
        let field = &call.fields[position];
        let others = call.fields.iter().filter(|other| !std::ptr::eq(*other, field));
        let given = others.clone().filter_map(Field::name_text);
        let must_name = matches!(context.expected, Expected::Record(_) | Expected::File)
            || matches!(context.expected.kind(), Some(Kind::Schema | Kind::Behaviour))
            || given.clone().next().is_some();
        let is_bare = field.name.is_none() && matches!(field.value.kind, ValueKind::Name(_));
        if is_on_name(field) || (is_bare && must_name) {
            return Some(Context { fields: unfilled(slots, given), ..Expected::Anything.at(context) });
        }

        let expected = match Slot::filled_by(&slots, field.name_text(), position) {
            Some(slot) => slot.expected(),
            None => context.expected.inside(call.name_text(), position, self.symbols),
        };
        if let (Some(Kind::Arguments), ValueKind::Call(arguments)) = (expected.kind(), &field.value.kind) {
            let parameters = (self.parameters_at)(filled(call, &slots, Kind::Path)?.span)?;
            return self.call(arguments, parameters.into_iter().map(Slot::Declared).collect(), expected.at(context));
        }
        let expected = self.typed_like_its_sibling(expected, call, &slots);
        // The only field of a word is hardly ever named.
        let may_name = is_bare && others.count() == 0 && !matches!(slots[..], [Slot::Field(_)]);
        self.value(&field.value, Context { fields: if may_name { slots } else { Vec::new() }, ..expected.at(context) })
    }

    /// The value of a `Set`, a `Tune` or an `Answer` has the type of the name before it.
    fn typed_like_its_sibling(&self, expected: Expected, call: &Call, slots: &[Slot]) -> Expected {
        let siblings = [
            (Kind::Variable, Wanted::Variable),
            (Kind::Parameter, Wanted::Parameter),
            (Kind::Question, Wanted::Question),
        ];
        let type_of = |(kind, wanted): (Kind, Wanted)| {
            let name = match &filled(call, slots, kind)?.kind {
                ValueKind::Name(name) | ValueKind::Text(name) => name,
                ValueKind::Call(call) => call.name_text(),
                _ => return None,
            };
            self.symbols.iter().find(|symbol| symbol.name() == name && wanted.admits(symbol))?.ty()
        };
        match expected {
            Expected::Value(None) => Expected::Value(siblings.into_iter().find_map(type_of)),
            other => other,
        }
    }
}

impl Expected {
    /// The context for this, further inside `outer`.
    fn at(self, outer: Context<'_>) -> Context<'_> {
        Context { expected: self, fields: Vec::new(), ..outer }
    }
}

/// What the call gives for its field of this kind.
fn filled<'c>(call: &'c Call, slots: &[Slot], kind: Kind) -> Option<&'c Value> {
    call.fields.iter().enumerate().find_map(|(position, field)| {
        match Slot::filled_by(slots, field.name_text(), position)? {
            Slot::Field(slot) if std::mem::discriminant(&slot.kind) == std::mem::discriminant(&kind) => {
                Some(&field.value)
            }
            _ => None,
        }
    })
}
