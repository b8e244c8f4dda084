//! The tree that the RON parser builds.

use crate::base::{Problem, Span};

/// A parsed file.
#[derive(Debug)]
pub struct Document {
    /// The file's one value.
    pub root: Value,
    /// Every comment, in order.
    pub comments: Vec<Comment>,
    /// Syntax errors. If there are none, `ron` accepts the file too.
    pub problems: Vec<Problem>,
    /// As many brackets of each kind are closed as are opened. If not, the tree's shape is a guess.
    pub is_balanced: bool,
}

/// A `//` or `/* */` comment.
#[derive(Clone, Copy, Debug)]
pub struct Comment {
    /// The comment with its delimiters, without the line end.
    pub span: Span,
    /// Where the first token after the comment starts.
    pub next_token: u32,
}

/// Any RON value.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// All of the value.
    pub span: Span,
    /// What it is.
    pub kind: ValueKind,
}

/// The forms of a [`Value`].
#[derive(Clone, Debug, PartialEq)]
pub enum ValueKind {
    /// `true` or `false`.
    Bool(bool),
    /// A number.
    Number(Number),
    /// A string, with its escapes decoded and its accents composed, since it may be a name or a path.
    Text(String),
    /// A bare identifier, with its accents composed.
    Name(String),
    /// `name(..)`, or `(..)` without a name.
    Call(Box<Call>),
    /// `[..]`
    List(Vec<Value>),
    /// `{key: value, ..}`, in order, with any repeated keys.
    Map(Vec<(Value, Value)>),
    /// Something that is already reported as a syntax error.
    Error,
}

/// A number that fits a `Float`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// Written without a point or an exponent. It may be too large for an `Int`.
    Whole(i128),
    /// Any other. Scenarios need the 64 bits for their clock.
    Real {
        /// The nearest 32-bit value to what was written.
        single: f32,
        /// The nearest 64-bit value.
        double: f64,
    },
}

/// An identifier and its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// The identifier, without any `r#` and with its accents composed.
    pub text: String,
    /// Where it is.
    pub span: Span,
}

/// A struct or a tuple.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// What stands before the bracket.
    pub name: Option<Name>,
    /// The fields, in order, with any repeated names.
    pub fields: Vec<Field>,
    /// A syntax error among the fields is already reported, so some may be missing or misplaced.
    pub damaged: bool,
}

/// One field of a [`Call`].
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// `None` if it is positional.
    pub name: Option<Name>,
    /// Its value.
    pub value: Value,
}

impl Call {
    /// Empty if there are only brackets.
    pub fn name_text(&self) -> &str {
        self.name.as_ref().map_or("", |name| &name.text)
    }
}

impl Field {
    /// `None` if it is positional.
    pub fn name_text(&self) -> Option<&str> {
        self.name.as_ref().map(|name| &*name.text)
    }

    /// From its name, if it has one, to the end of its value.
    pub fn span(&self) -> Span {
        self.name.as_ref().map_or(self.value.span, |name| name.span.to(self.value.span))
    }
}
