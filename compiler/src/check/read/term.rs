//! Names, calls and values as they are written, whether in RON or inside a string.

use crate::base::{Code, Problem, Span, are_counterparts, quoted};
use crate::syntax::expression::{self as written, ExpressionKind as Written};
use crate::syntax::{Name, Value, ValueKind, is_identifier};

/// A name or a path as it is written.
#[derive(Clone, Copy)]
pub struct NameRef<'a> {
    pub text: &'a str,
    /// Inside any quotes.
    pub span: Span,
}

impl<'a> From<&'a Name> for NameRef<'a> {
    fn from(name: &'a Name) -> Self {
        NameRef { text: &name.text, span: name.span }
    }
}

impl<'a> NameRef<'a> {
    /// A bare name, or the contents of a string.
    pub fn of(value: &'a Value) -> Option<Self> {
        let Span { start, end } = value.span;
        match &value.kind {
            ValueKind::Name(text) => Some(NameRef { text, span: value.span }),
            ValueKind::Text(text) if !text.is_empty() && text.len() + 2 == value.span.range().len() => {
                Some(NameRef { text, span: Span { start: start + 1, end: end - 1 } })
            }
            ValueKind::Text(text) => Some(NameRef { text, span: value.span }),
            _ => None,
        }
    }

    /// Offers another name in its place.
    pub fn suggest(self, code: Code, message: String, meant: &str) -> Problem {
        let fix = Some(meant).filter(|meant| !are_counterparts(self.text, meant));
        Problem::new(code, self.span, message, format!("did you mean {}?", quoted(meant))).with_fix_if(fix)
    }
}

/// A name, with whatever stands in brackets after it.
#[derive(Clone)]
pub struct CallSite<'a> {
    /// Empty, and on the opening bracket, if there are only brackets.
    pub name: NameRef<'a>,
    pub span: Span,
    pub given: Vec<(Option<&'a Name>, Term<'a>)>,
    /// A syntax error casts doubt on which fields there are.
    pub is_damaged: bool,
}

impl<'a> CallSite<'a> {
    pub fn bare(name: NameRef<'a>, span: Span) -> Self {
        CallSite { name, span, given: Vec::new(), is_damaged: false }
    }

    /// A call inside a string.
    pub fn inner(name: &'a Name, arguments: &'a [crate::syntax::expression::Argument], span: Span) -> Self {
        let given = arguments.iter().map(|argument| (argument.name.as_ref(), Term::Inner(&argument.value))).collect();
        CallSite { name: name.into(), span, given, is_damaged: false }
    }

    /// A call, or a name with or without quotes.
    pub fn of(value: &'a Value) -> Option<Self> {
        let ValueKind::Call(call) = &value.kind else {
            let is_name = |name: &NameRef| matches!(value.kind, ValueKind::Name(_)) || is_identifier(name.text);
            return NameRef::of(value).filter(is_name).map(|name| Self::bare(name, value.span));
        };
        let bracket = NameRef { text: "", span: Span { end: value.span.start + 1, ..value.span } };
        let given = call.fields.iter().map(|field| (field.name.as_ref(), Term::Ron(&field.value))).collect();
        let name = call.name.as_ref().map_or(bracket, NameRef::from);
        Some(CallSite { name, span: value.span, given, is_damaged: call.damaged })
    }

    /// A call that has brackets, with or without a name.
    pub fn bracketed(value: &'a Value) -> Option<Self> {
        Self::of(value).filter(|_| matches!(value.kind, ValueKind::Call(_)))
    }

    /// A call or a name, but not brackets alone.
    pub fn named(value: &'a Value) -> Option<Self> {
        Self::of(value).filter(|call| !call.name.text.is_empty())
    }

    /// This one, going by another name.
    pub fn called(&self, text: &'a str) -> Self {
        CallSite { name: NameRef { text, ..self.name }, ..self.clone() }
    }
}

/// A value before it is checked.
#[derive(Clone, Copy)]
pub enum Term<'a> {
    Ron(&'a Value),
    /// Part of an expression in a string.
    Inner(&'a written::Expression),
}

impl<'a> Term<'a> {
    pub fn span(self) -> Span {
        match self {
            Term::Ron(value) => value.span,
            Term::Inner(inner) => inner.span,
        }
    }

    pub fn ron(self) -> Option<&'a Value> {
        if let Term::Ron(value) = self { Some(value) } else { None }
    }

    /// It is a number and nothing else.
    pub fn is_number(self) -> bool {
        match self {
            Term::Ron(value) => matches!(value.kind, ValueKind::Number(_)),
            Term::Inner(inner) => matches!(inner.kind, Written::Number(_)),
        }
    }

    /// The name that it is, with or without quotes.
    pub fn name(self) -> Option<NameRef<'a>> {
        match self {
            Term::Ron(Value { kind: ValueKind::Call(_), .. }) => None,
            Term::Ron(value) => CallSite::of(value).map(|it| it.name),
            Term::Inner(written::Expression { kind: Written::Name(text), span }) => Some(NameRef { text, span: *span }),
            Term::Inner(_) => None,
        }
    }
}
