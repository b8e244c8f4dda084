//! Recognises what a designer meant where the grammar does not fit, and finds the place to go on from.

use super::{Parser, mistakes};
use crate::base::{Code, Problem, Span};
use crate::syntax::lexer::{Bracket, Kind, Token};
use crate::syntax::{Field, Name, Value, ValueKind, numeral};

impl Parser<'_> {
    /// Whether a line starts here with something like `Tree(`.
    pub(super) fn at_root_call(&self) -> bool {
        self.cursor.starts_line && self.cursor.token_text().starts_with(char::is_uppercase) && self.at_call()
    }

    pub(super) fn skip_to_root(&mut self) {
        if self.cursor.at(Kind::End) && self.cursor.problems.is_empty() {
            self.cursor.report(mistakes::empty_file());
        } else if !self.cursor.at(Kind::End) && !self.cursor.token.kind.starts_value() {
            self.cursor.report(mistakes::unexpected(self.cursor.token.span, self.cursor.token_text()));
            while !self.cursor.at(Kind::End) && !self.at_call() {
                self.cursor.skip();
            }
        }
    }

    pub(super) fn expect_end(&mut self, root: &Value) {
        if !self.cursor.at(Kind::End) && root.kind != ValueKind::Error {
            let (found, last) = (self.cursor.token, self.cursor.previous);
            self.cursor.report(match found.kind {
                Kind::Close(bracket) => mistakes::extra_closer(found.span, bracket),
                _ => mistakes::text_after_root(found.span, self.cursor.token_text(), last),
            });
        }
        while !self.cursor.at(Kind::End) {
            self.cursor.skip();
        }
    }

    /// Takes an item that starts with something that no value starts with.
    pub(super) fn not_a_value(&mut self) -> Value {
        let first = self.cursor.token;
        if first.kind.ends_item() {
            return self.nothing();
        }
        self.cursor.skip();
        self.skip_rest_of_item();
        let value = self.error_since(first.span);
        self.damage(match first.kind {
            Kind::Operator if value.span != first.span => {
                mistakes::unquoted_expression(value.span, self.cursor.slice(value.span))
            }
            _ => self.unexpected(first.span),
        });
        value
    }

    fn unexpected(&self, token: Span) -> Problem {
        let (start, text) = (token.range().start, self.cursor.text);
        let colons = [start.saturating_sub(1), start].into_iter().find(|&at| text.get(at..at + 2) == Some("::"));
        match colons {
            Some(at) => mistakes::double_colon(Span::from(at..at + 2)),
            None => mistakes::unexpected(token, self.cursor.slice(token)),
        }
    }

    /// Makes one error of a value and what follows it, unless that looks like the next item with its comma missing.
    pub(super) fn absorb_leftovers(&mut self, value: &mut Value, known_problems: usize) {
        let next = self.cursor.token;
        if next.kind.ends_item() || self.absorb_rest_of_number(value) {
            return;
        }
        let is_expression = self.continues_expression(value);
        let is_inner_quote = matches!(value.kind, ValueKind::Text(_)) && self.cursor.is_touching();
        let is_next_item = self.cursor.starts_line || (next.kind.starts_value() && !is_inner_quote);
        if is_next_item && !is_expression {
            return;
        }
        let closing_quote = value.span.end.saturating_sub(1) as usize..value.span.end as usize;
        let was_reported = value.kind == ValueKind::Error;
        self.cursor.skip();
        self.skip_rest_of_item();
        *value = self.error_since(value.span);
        if is_expression && !self.cursor.has_given_up {
            // Its brackets were read as RON, and whatever was found in them is this same mistake.
            self.cursor.problems.truncate(known_problems);
            self.damage(mistakes::unquoted_expression(value.span, self.cursor.slice(value.span)));
        } else if is_inner_quote && next.kind.starts_value() {
            self.damage(mistakes::quote_in_string(closing_quote.into()));
        } else if !was_reported {
            self.damage(self.unexpected(next.span));
        }
    }

    /// Makes one error of `2 seconds` or `1 000`, which a comma would turn into two values.
    fn absorb_rest_of_number(&mut self, value: &mut Value) -> bool {
        if !matches!(value.kind, ValueKind::Number(_)) || self.cursor.starts_line {
            return false;
        }
        let (number, rest) = (self.cursor.slice(value.span), self.cursor.token_text());
        let whole = value.span.to(self.cursor.token.span);
        let problem = if numeral::are_thousands(number, rest) {
            numeral::space_in_number(whole, number, rest)
        } else if numeral::is_unit(rest) && self.cursor.lookahead::<1>()[0].kind.ends_item() {
            numeral::not_a_number(self.cursor.slice(whole), whole, Code::Syntax)
        } else {
            return false;
        };
        self.cursor.skip();
        *value = self.error_since(value.span);
        self.damage(problem);
        true
    }

    fn continues_expression(&self, value: &Value) -> bool {
        let written = self.cursor.token_text();
        match self.cursor.token.kind {
            Kind::Operator => true,
            _ if self.cursor.starts_line => false,
            Kind::Equals => true,
            Kind::Name if matches!(written, "and" | "or") => true,
            // `1 -2` is two numbers, but `1-2` and `speed -2` are differences.
            Kind::Number if written.starts_with(['+', '-']) => {
                self.cursor.is_touching() || !matches!(value.kind, ValueKind::Number(_))
            }
            _ => self.cursor.slice(value.span) == "not",
        }
    }

    /// Stops at a comma, a closer or a new line, but not inside brackets or next to an operator.
    fn skip_rest_of_item(&mut self) {
        let mut depth = 0_usize;
        let mut is_after_operator = false;
        loop {
            let kind = self.cursor.token.kind;
            let is_new_item = self.cursor.starts_line && !is_after_operator && kind != Kind::Operator;
            match kind {
                Kind::End => return,
                _ if depth == 0 && (kind.ends_item() || is_new_item) => return,
                Kind::Open(_) => depth += 1,
                Kind::Close(_) => depth -= 1,
                _ => {}
            }
            is_after_operator = kind == Kind::Operator;
            self.cursor.skip();
        }
    }

    /// Whether this is `Selector[..]` or `Tree {..}`.
    pub(super) fn at_call_without_brackets(&self) -> bool {
        if !self.cursor.at(Kind::Name) {
            return false;
        }
        let [next] = self.cursor.lookahead();
        matches!(next.kind, Kind::Open(_)) && (next.span.start == self.cursor.token.span.end || self.groups.is_empty())
    }

    /// What the brackets hold is read only for the sake of its own mistakes.
    pub(super) fn call_without_brackets(&mut self) -> ValueKind {
        self.skip_name_without_brackets();
        drop(if self.cursor.at(Kind::Open(Bracket::Square)) { self.list() } else { self.map() });
        self.skip_unopened_closer();
        ValueKind::Error
    }

    fn skip_name_without_brackets(&mut self) {
        let name = self.name();
        self.cursor.report(mistakes::call_without_brackets(self.cursor.token, &name.text));
    }

    /// Whether the next token is a field's name, though `next` is its value and no colon.
    pub(super) fn lacks_colon(&self, earlier: &[Field], next: Token) -> bool {
        if !self.cursor.at(Kind::Name) || !next.kind.starts_value() || self.at_call() || self.at_call_without_brackets()
        {
            return false;
        }
        let between = &self.cursor.text[self.cursor.token.span.end as usize..next.span.start as usize];
        let expects_name = earlier.last().map_or(self.cursor.starts_line, |field| field.name.is_some());
        expects_name && !between.contains('\n')
    }

    pub(super) fn quoted_field_name(&mut self) -> Name {
        let span = self.cursor.token.span;
        let text = self.cursor.token_text().trim_matches('"').to_owned();
        self.damage(mistakes::quoted_field_name(span, &text));
        self.cursor.bump();
        Name { text, span }
    }

    pub(super) fn skip_name_in_list(&mut self) {
        if self.cursor.at(Kind::Name)
            && let [Token { kind: Kind::Colon, span: colon }] = self.cursor.lookahead()
            && !self.at_fields_without_opener()
        {
            // The other items surely have names too, for the same reason.
            if self.groups.last().is_some_and(|group| !group.is_damaged) {
                self.damage(mistakes::name_in_list(self.cursor.token.span.to(colon)));
            }
            self.cursor.skip();
            self.cursor.skip();
        }
    }

    /// Takes the colon of a map's entry, and tells whether a value follows.
    pub(super) fn colon_after_key(&mut self, key: &Value) -> bool {
        let next = self.cursor.token;
        if matches!(next.kind, Kind::Colon | Kind::Equals) || (next.kind.starts_value() && !self.cursor.starts_line) {
            self.colon();
            return true;
        }
        let is_alone = next.kind.ends_item() || self.cursor.starts_line;
        let is_unreported = self.groups.last().is_some_and(|group| !group.is_damaged) && key.kind != ValueKind::Error;
        if !is_alone {
            self.damage(mistakes::unexpected(next.span, self.cursor.token_text()));
            self.skip_rest_of_item();
        } else if is_unreported && next.kind != Kind::End {
            self.damage(mistakes::key_without_value(key.span, self.cursor.slice(key.span)));
        }
        false
    }

    /// Reports it if the colon just taken has no value after it.
    pub(super) fn is_value_missing(&mut self) -> bool {
        let is_next_field = self.cursor.starts_line
            && self.cursor.at(Kind::Name)
            && self.cursor.lookahead::<1>()[0].kind == Kind::Colon
            && !self.at_fields_without_opener();
        let is_missing = is_next_field || self.cursor.token.kind.ends_item();
        if is_missing && !self.cursor.at(Kind::End) {
            self.damage(mistakes::missing_value(self.cursor.gap()));
        }
        is_missing
    }

    /// After a colon, `3,5` cannot be two items, because the second would need a name too.
    pub(super) fn at_decimal_comma(&self) -> bool {
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        if !self.cursor.at(Kind::Number) || !is_digits(self.cursor.token_text().trim_start_matches('-')) {
            return false;
        }
        let [comma, fraction, after] = self.cursor.lookahead();
        (comma.kind, fraction.kind) == (Kind::Comma, Kind::Number)
            && fraction.span.start == self.cursor.token.span.end + 1
            && is_digits(self.cursor.slice(fraction.span))
            && after.kind != Kind::Colon
    }

    pub(super) fn decimal_comma(&mut self) -> Value {
        let [whole, _comma, _fraction] = std::array::from_fn(|_| self.cursor.skip());
        let value = self.error_since(whole);
        self.cursor.report(numeral::comma_in_number(Code::Syntax, value.span, self.cursor.slice(value.span)));
        value
    }
}
