//! The grammar of a file.
//!
//! The functions that recurse hand all else to helpers, which keeps the deepest file within a small stack.

mod brackets;
mod cursor;
mod mistakes;
mod recovery;

use self::brackets::{Balance, Group};
use self::cursor::Cursor;
use super::lexer::{Bracket, Kind};
use super::string::Contents;
use super::{Call, Document, Field, Name, Value, ValueKind, identifier, number};
use crate::base::text::composed;
use crate::base::{Code, Problem, Span};

/// Parses a file. It goes on after a mistake, so there is always as much of a tree as the text allows.
///
/// Of RON it leaves out what no aicc file needs: characters, bytes, ranges and `Some`.
pub fn parse(text: &str) -> Document {
    let document = Parser::new(text, Balance::default()).document();
    if document.problems.iter().all(|problem| problem.code != Code::Syntax) {
        return document;
    }
    let balance = Balance::of(text);
    if balance == Balance::default() {
        return document;
    }
    drop(document);
    Document { is_balanced: false, ..Parser::new(text, balance).document() }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    /// The open brackets, innermost last.
    groups: Vec<Group>,
    balance: Balance,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, balance: Balance) -> Self {
        Self { cursor: Cursor::new(text), groups: Vec::new(), balance }
    }

    fn document(mut self) -> Document {
        while self.cursor.at(Kind::Header) {
            self.header();
        }
        self.skip_to_root();
        let mut root = self.value();
        self.expect_end(&root);
        if self.cursor.has_given_up {
            root.kind = ValueKind::Error;
        }
        let Cursor { comments, mut problems, .. } = self.cursor;
        problems.sort_by_key(|problem| problem.span.start);
        Document { root, comments, problems, is_balanced: true }
    }

    /// No extension changes what a file means here, so a header only has to be valid.
    fn header(&mut self) {
        let start = self.cursor.skip();
        let mut is_closed = false;
        while !is_closed && !self.cursor.at(Kind::End) && !self.at_root_call() {
            is_closed = self.cursor.at(Kind::Close(Bracket::Square));
            self.cursor.skip();
        }
        let span = start.to(self.cursor.previous);
        if let Err(error) = ron::Deserializer::from_str(self.cursor.slice(span)) {
            self.cursor.report(mistakes::invalid_header(span, &error.code));
        }
    }

    fn value(&mut self) -> Value {
        let start = self.cursor.token.span;
        let kind = match self.cursor.token.kind {
            Kind::Open(Bracket::Square) => self.list(),
            Kind::Open(Bracket::Curly) => self.map(),
            _ if self.at_call() || self.at_call_without_opener() || self.at_fields_without_opener() => self.call(),
            _ if self.at_call_without_brackets() => self.call_without_brackets(),
            _ => return self.leaf(),
        };
        Value { span: start.to(self.cursor.previous), kind }
    }

    /// A value, and whatever is wrongly stuck to it before the next item.
    fn item(&mut self) -> Value {
        let known_problems = self.cursor.problems.len();
        let mut value = self.value();
        self.absorb_leftovers(&mut value, known_problems);
        value
    }

    fn list(&mut self) -> ValueKind {
        let mut items = Vec::new();
        self.open(Bracket::Square);
        while self.next_item() {
            self.skip_name_in_list();
            items.push(self.item());
        }
        self.close();
        items.shrink_to_fit();
        ValueKind::List(items)
    }

    fn map(&mut self) -> ValueKind {
        let mut entries = Vec::new();
        self.open(Bracket::Curly);
        while self.next_item() {
            let key = self.value();
            let value = if self.colon_after_key(&key) { self.labelled_item() } else { self.nothing() };
            entries.push((key, value));
        }
        self.close();
        entries.shrink_to_fit();
        ValueKind::Map(entries)
    }

    fn call(&mut self) -> ValueKind {
        let mut call = self.call_head();
        self.open(Bracket::Round);
        while self.next_item() {
            let name = self.field_name(&call.fields);
            let value = if name.is_some() { self.labelled_item() } else { self.item() };
            call.fields.push(Field { name, value });
        }
        call.damaged = self.close();
        self.finish_call(call)
    }

    fn at_call(&self) -> bool {
        let first = self.cursor.token;
        let opener = if first.kind == Kind::Name { self.cursor.lookahead::<1>()[0] } else { first };
        opener.kind == Kind::Open(Bracket::Round)
    }

    fn call_head(&mut self) -> Box<Call> {
        let name = (self.cursor.at(Kind::Name) && !self.at_fields_without_opener()).then(|| self.name());
        Box::new(Call { name, fields: Vec::new(), damaged: false })
    }

    fn finish_call(&mut self, mut call: Box<Call>) -> ValueKind {
        if let Some(name) = &call.name
            && identifier::is_reserved(self.cursor.slice(name.span))
        {
            return self.error(mistakes::reserved_word(name.span, &name.text));
        }
        if !call.damaged
            && let Some(problem) = mistakes::mixed_fields(&call)
        {
            self.cursor.report(problem);
            call.damaged = true;
        }
        call.fields.shrink_to_fit();
        ValueKind::Call(call)
    }

    /// Takes `name:` if it is there.
    fn field_name(&mut self, earlier: &[Field]) -> Option<Name> {
        if !matches!(self.cursor.token.kind, Kind::Name | Kind::String) {
            return None;
        }
        let [next] = self.cursor.lookahead();
        if !matches!(next.kind, Kind::Colon | Kind::Equals) && !self.lacks_colon(earlier, next) {
            return None;
        }
        let name = if self.cursor.at(Kind::String) { self.quoted_field_name() } else { self.name() };
        self.colon();
        Some(name)
    }

    fn name(&mut self) -> Name {
        let written = self.cursor.token_text();
        Name { text: composed(written.strip_prefix("r#").unwrap_or(written)), span: self.cursor.bump() }
    }

    fn colon(&mut self) {
        match self.cursor.token.kind {
            Kind::Colon => {}
            Kind::Equals => self.damage(mistakes::equals_for_colon(self.cursor.token.span, self.cursor.token_text())),
            _ => return self.damage(mistakes::missing_colon(self.cursor.gap())),
        }
        self.cursor.bump();
    }

    /// The value after a colon.
    fn labelled_item(&mut self) -> Value {
        if self.is_value_missing() {
            self.nothing()
        } else if self.at_decimal_comma() {
            self.decimal_comma()
        } else {
            self.item()
        }
    }

    fn leaf(&mut self) -> Value {
        let (span, written) = (self.cursor.token.span, self.cursor.token_text());
        let kind = match (self.cursor.token.kind, written) {
            (Kind::Name, "true") => Ok(ValueKind::Bool(true)),
            (Kind::Name, "false") => Ok(ValueKind::Bool(false)),
            (Kind::Name, "Some") => Err(mistakes::reserved_word(span, written)),
            (Kind::Name, _) if !identifier::is_number_word(written) => {
                return Value { span, kind: ValueKind::Name(self.name().text) };
            }
            (Kind::Name | Kind::Number, _) => number::decode(written, span, Code::Syntax).map(ValueKind::Number),
            (Kind::String, _) => Contents::decode(self.cursor.text, span).map(|it| ValueKind::Text(composed(&it.text))),
            (Kind::Misquoted, _) => Err(mistakes::misquoted(span, written)),
            (Kind::UnclosedString, _) => {
                self.cursor.is_cut_short |= self.cursor.lookahead::<1>()[0].kind == Kind::End;
                self.mark_damaged();
                Err(mistakes::unclosed_string(span, written))
            }
            _ => return self.not_a_value(),
        };
        let kind = kind.unwrap_or_else(|problem| self.error(problem));
        self.cursor.bump();
        Value { span, kind }
    }

    /// Stands in for a value that is reported as missing.
    fn nothing(&self) -> Value {
        Value { span: self.cursor.gap(), kind: ValueKind::Error }
    }

    /// Stands in for everything from `start` to here.
    fn error_since(&self, start: Span) -> Value {
        Value { span: start.to(self.cursor.previous), kind: ValueKind::Error }
    }

    /// Reports a problem that stays within one value.
    fn error(&mut self, problem: Problem) -> ValueKind {
        self.cursor.report(problem);
        ValueKind::Error
    }

    /// Reports a problem that casts doubt on the other items of the innermost group.
    fn damage(&mut self, problem: Problem) {
        self.cursor.report(problem);
        self.mark_damaged();
    }

    fn mark_damaged(&mut self) {
        if let Some(group) = self.groups.last_mut() {
            group.is_damaged = true;
        }
    }
}
