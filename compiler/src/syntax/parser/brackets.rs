//! Opens and closes brackets, separates their items, and works out which bracket is to blame when they do not match.
//!
//! One token cannot tell a missing `]` from an extra `)`. So a file with errors is parsed a second time, knowing which
//! kinds of bracket it has too many or too few of, and trusting its indentation to say where.

use super::{Parser, mistakes};
use crate::base::Span;
use crate::base::limits::FILE_BRACKETS;
use crate::syntax::lexer::{Bracket, Kind, Lexer, Token};

/// For each kind of bracket, how many more the file opens than it closes, less those already reported.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Balance([i32; 3]);

impl Balance {
    pub fn of(text: &str) -> Self {
        let mut balance = Self::default();
        let mut lexer = Lexer::new(text);
        loop {
            match lexer.token().kind {
                Kind::Open(bracket) => balance.0[bracket as usize] += 1,
                Kind::Close(bracket) => balance.0[bracket as usize] -= 1,
                Kind::End => return balance,
                _ => {}
            }
        }
    }

    fn lacks_closer(self, bracket: Bracket) -> bool {
        self.0[bracket as usize] > 0
    }

    fn has_extra_closer(self, bracket: Bracket) -> bool {
        self.0[bracket as usize] < 0
    }

    fn supply_closer(&mut self, bracket: Bracket) {
        self.0[bracket as usize] -= i32::from(self.lacks_closer(bracket));
    }

    fn discard_closer(&mut self, bracket: Bracket) {
        self.0[bracket as usize] += i32::from(self.has_extra_closer(bracket));
    }
}

/// A bracket that is open.
#[derive(Clone, Copy)]
pub(super) struct Group {
    bracket: Bracket,
    opener: Span,
    /// The indentation of the opener's line.
    indent: usize,
    /// Its first item is on a new line, so its closer should be too.
    is_block: bool,
    needs_comma: bool,
    /// A bracket of the same kind was opened inside it.
    has_nested: bool,
    pub is_damaged: bool,
}

impl Group {
    /// Whether a missing closer may be an inner list's, so that adding it here would leave items in the wrong one.
    fn is_end_in_doubt(&self) -> bool {
        self.bracket != Bracket::Round && self.has_nested && !self.is_block
    }
}

impl Parser<'_> {
    /// Takes an opening bracket, or reports that it is lost.
    pub(super) fn open(&mut self, bracket: Bracket) {
        if self.groups.len() == FILE_BRACKETS {
            self.cursor.problems.clear();
            self.cursor.give_up(mistakes::nested_too_deeply(self.cursor.token.span));
        }
        let indent = self.cursor.indent;
        let is_lost = !self.cursor.at(Kind::Open(bracket));
        let opener = if is_lost { self.supply_opener(bracket) } else { self.cursor.bump() };
        let is_block = self.cursor.starts_line;
        if let Some(outer) = self.groups.iter_mut().rfind(|outer| outer.bracket == bracket) {
            outer.has_nested = true;
        }
        let (needs_comma, has_nested) = (false, false);
        self.groups.push(Group { bracket, opener, indent, is_block, needs_comma, has_nested, is_damaged: is_lost });
    }

    fn supply_opener(&mut self, bracket: Bracket) -> Span {
        let place = Span { end: self.cursor.token.span.start, ..self.cursor.token.span };
        self.cursor.report(mistakes::missing_opener(place));
        self.balance.discard_closer(bracket);
        place
    }

    /// Whether this is `Wait 1)`, in a file that has a `)` too many.
    pub(super) fn at_call_without_opener(&self) -> bool {
        self.after_name_with_closer_to_spare().is_some_and(|next| {
            let between = self.cursor.slice(Span { start: self.cursor.token.span.end, end: next.span.start });
            matches!(next.kind, Kind::Name | Kind::Number | Kind::String) && !between.contains('\n')
        })
    }

    /// Whether this is `on: hit)` where a value belongs, in such a file.
    pub(super) fn at_fields_without_opener(&self) -> bool {
        let is_in_list = self.groups.last().is_some_and(|group| group.bracket == Bracket::Square);
        self.after_name_with_closer_to_spare().is_some_and(|next| next.kind == Kind::Colon)
            && (is_in_list || self.cursor.slice(self.cursor.previous) == ":")
    }

    fn after_name_with_closer_to_spare(&self) -> Option<Token> {
        let may_lack_opener = self.cursor.at(Kind::Name) && self.balance.has_extra_closer(Bracket::Round);
        may_lack_opener.then(|| self.cursor.lookahead::<1>()[0])
    }

    /// Leaves the innermost group, and tells whether it is damaged.
    pub(super) fn close(&mut self) -> bool {
        self.groups.pop().is_some_and(|group| group.is_damaged)
    }

    /// Moves to the next item of the innermost group, or past its closer if there is none.
    pub(super) fn next_item(&mut self) -> bool {
        while let Some(&group) = self.groups.last() {
            match self.cursor.token.kind {
                Kind::End => return self.end_with_file(group),
                _ if self.is_outdented(group) => return self.end_unclosed(group),
                Kind::Close(found) if self.is_extra_closer(group, found) => self.skip_extra_closer(found),
                Kind::Close(found) if found == group.bracket => {
                    self.cursor.bump();
                    return false;
                }
                Kind::Close(found) => return self.end_mismatched(group, found),
                Kind::Comma | Kind::Semicolon => self.separator(group),
                _ => {
                    if group.needs_comma && !self.is_comma_taken() {
                        self.damage(mistakes::missing_comma(self.cursor.gap()));
                    }
                    self.set_needs_comma(true);
                    return true;
                }
            }
        }
        false
    }

    /// Takes a `)` that closes nothing because its `(` was left out.
    pub(super) fn skip_unopened_closer(&mut self) {
        if self.cursor.at(Kind::Close(Bracket::Round)) && self.balance.has_extra_closer(Bracket::Round) {
            self.balance.discard_closer(Bracket::Round);
            self.cursor.skip();
        }
    }

    fn separator(&mut self, group: Group) {
        let span = self.cursor.token.span;
        if !group.needs_comma && group.bracket == Bracket::Round && self.precedes_positional_field() {
            self.damage(mistakes::skipped_field(span));
        } else if !group.needs_comma {
            self.damage(mistakes::extra_separator(span, self.cursor.token_text()));
        } else if self.cursor.at(Kind::Semicolon) {
            self.damage(mistakes::semicolon(span, self.cursor.token_text()));
        }
        self.cursor.bump();
        self.set_needs_comma(false);
    }

    fn precedes_positional_field(&self) -> bool {
        let [next, after] = self.cursor.lookahead();
        self.cursor.at(Kind::Comma) && next.kind.starts_value() && after.kind != Kind::Colon
    }

    /// An unclosed item takes the comma that was meant to follow it.
    fn is_comma_taken(&self) -> bool {
        self.cursor.slice(self.cursor.previous) == ","
    }

    fn set_needs_comma(&mut self, needs_comma: bool) {
        if let Some(group) = self.groups.last_mut() {
            group.needs_comma = needs_comma;
        }
    }

    /// Whether the indentation says that the next token is outside a group that may well be unclosed.
    fn is_outdented(&self, group: Group) -> bool {
        let least_indent =
            if matches!(self.cursor.token.kind, Kind::Close(_)) { group.indent } else { group.indent + 1 };
        let is_outside = group.indent > 0 && self.cursor.starts_line && self.cursor.indent < least_indent;
        is_outside && self.groups.len() > 1 && self.balance.lacks_closer(group.bracket)
    }

    fn is_extra_closer(&self, group: Group, found: Bracket) -> bool {
        if found == group.bracket {
            let is_early = group.is_block && self.cursor.indent > group.indent;
            return is_early && self.balance.has_extra_closer(found);
        }
        let closes_nothing =
            self.balance.has_extra_closer(found) || self.groups.iter().rev().all(|outer| outer.bracket != found);
        closes_nothing && !self.balance.lacks_closer(group.bracket)
    }

    fn skip_extra_closer(&mut self, found: Bracket) {
        self.damage(mistakes::extra_closer(self.cursor.token.span, found));
        self.balance.discard_closer(found);
        self.cursor.skip();
    }

    fn end_mismatched(&mut self, group: Group, found: Bracket) -> bool {
        let span = self.cursor.token.span;
        let [next] = self.cursor.lookahead();
        if self.balance.has_extra_closer(found) {
            self.damage(mistakes::wrong_closer(span, found, group.opener, group.bracket));
            self.balance.discard_closer(found);
            self.balance.supply_closer(group.bracket);
            self.cursor.skip();
        } else if next.kind == Kind::Close(group.bracket) && !self.balance.lacks_closer(group.bracket) {
            self.damage(mistakes::swapped_closers(span.to(next.span), found, group.opener, group.bracket));
            self.cursor.skip();
            self.cursor.token.kind = Kind::Close(found);
        } else {
            self.end_unclosed(group);
        }
        false
    }

    fn end_unclosed(&mut self, group: Group) -> bool {
        let before_comma = Span { start: self.cursor.previous.start, end: self.cursor.previous.start };
        let place = if self.is_comma_taken() && !group.is_block { before_comma } else { self.cursor.gap() };
        let mut problem = mistakes::unclosed_bracket(place, group.opener, group.bracket);
        problem.fix.take_if(|_| group.is_end_in_doubt());
        self.damage(problem);
        self.balance.supply_closer(group.bracket);
        false
    }

    /// However many groups are open at the end, the file is unfinished only once.
    fn end_with_file(&mut self, group: Group) -> bool {
        if !self.cursor.is_cut_short {
            let closers: String = self.groups.iter().rev().map(|group| group.bracket.closer()).collect();
            let mut problem = mistakes::unfinished_file(self.cursor.gap(), group.opener, group.bracket, closers);
            problem.fix.take_if(|_| self.groups.iter().any(Group::is_end_in_doubt));
            self.cursor.report(problem);
            self.cursor.is_cut_short = true;
        }
        self.mark_damaged();
        false
    }
}
