//! Walks the tokens for the parser, and gathers comments and problems on the way.

use super::mistakes;
use crate::base::{Code, Problem, Span};
use crate::syntax::lexer::{Kind, Lexer, Token};
use crate::syntax::{Comment, lookalike};

/// Past this many errors a file is not RON with mistakes but something else, and more would only cost memory.
const MOST_PROBLEMS: usize = 10_000;

pub(super) struct Cursor<'a> {
    pub text: &'a str,
    lexer: Lexer<'a>,
    /// The next token to be taken. Never trivia.
    pub token: Token,
    /// The last token taken.
    pub previous: Span,
    /// Whether `token` is the first on its line.
    pub starts_line: bool,
    /// The indentation of `token`'s line.
    pub indent: usize,
    pub comments: Vec<Comment>,
    pub problems: Vec<Problem>,
    /// A reported mistake has swallowed the rest of the file, so the early end is not reported as well.
    pub is_cut_short: bool,
    /// A limit was reached, and the tree is worthless.
    pub has_given_up: bool,
    is_in_conflict: bool,
    open_lookalikes: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut cursor = Self {
            text,
            lexer: Lexer::new(text),
            token: Token { kind: Kind::End, span: Span::default() },
            previous: Span::default(),
            starts_line: true,
            indent: 0,
            comments: Vec::new(),
            problems: Vec::new(),
            is_cut_short: false,
            has_given_up: false,
            is_in_conflict: false,
            open_lookalikes: 0,
        };
        cursor.load_token();
        cursor
    }

    pub fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    pub fn slice(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    pub fn token_text(&self) -> &'a str {
        self.slice(self.token.span)
    }

    /// Whether nothing stands between the last token and the next.
    pub fn is_touching(&self) -> bool {
        self.previous.end == self.token.span.start
    }

    /// The place just after the last token, where something missing belongs.
    pub fn gap(&self) -> Span {
        Span { start: self.previous.end, end: self.previous.end }
    }

    /// The `N` tokens after the next.
    pub fn lookahead<const N: usize>(&self) -> [Token; N] {
        let mut lexer = self.lexer.clone();
        std::array::from_fn(|_| lexer.significant_token())
    }

    /// Takes the next token.
    pub fn bump(&mut self) -> Span {
        self.check_punctuation();
        self.skip()
    }

    /// Takes the next token without checking it for lookalike characters.
    pub fn skip(&mut self) -> Span {
        self.previous = self.token.span;
        self.load_token();
        self.previous
    }

    /// Adds a problem, unless the last one starts at the same place.
    pub fn report(&mut self, problem: Problem) {
        if self.has_given_up || self.problems.last().is_some_and(|last| last.span.start == problem.span.start) {
            return;
        }
        if self.problems.len() < MOST_PROBLEMS {
            return self.problems.push(problem);
        }
        let message = format!("this file has more syntax errors than the limit of {MOST_PROBLEMS}");
        let help = "mend the errors above, and check that this is a RON file";
        self.give_up(Problem::new(Code::LimitExceeded, problem.span, message, help));
    }

    /// Reports a last problem and jumps to the end of the file.
    pub fn give_up(&mut self, problem: Problem) {
        self.problems.push(problem);
        self.has_given_up = true;
        self.lexer.skip_to_end();
        self.token = self.lexer.token();
    }

    fn load_token(&mut self) {
        let first_new_comment = self.comments.len();
        self.token = self.lexer.token();
        while self.token.kind.is_trivia() {
            self.note_trivia(self.token);
            self.token = self.lexer.token();
        }
        for comment in &mut self.comments[first_new_comment..] {
            comment.next_token = self.token.span.start;
        }
        let between = &self.text[self.previous.end as usize..self.token.span.start as usize];
        let line = between.rsplit_once('\n').map(|(_, line)| line);
        self.starts_line = line.is_some();
        if let Some(line) = line {
            let width = |c| if c == '\t' { 4 } else { 1 };
            self.indent = line.chars().take_while(|c| c.is_whitespace()).map(width).sum();
        }
    }

    fn note_trivia(&mut self, Token { kind, span }: Token) {
        match kind {
            // RON ends a comment only at LF, so it would silently take what an editor shows as the next line.
            Kind::Comment if self.slice(span).starts_with("//") && self.slice(span).trim_end().contains('\r') => {
                self.is_cut_short |= self.text[span.end as usize..].trim_start().is_empty();
                self.report(mistakes::carriage_return(span));
            }
            Kind::Comment => self.comments.push(Comment { span, next_token: span.end }),
            Kind::HashComment => {
                self.report(mistakes::hash_comment(span, self.slice(span), &self.text[..span.range().start]))
            }
            Kind::OddSpace => self.report(mistakes::odd_space(span, self.slice(span))),
            Kind::UnclosedComment => {
                self.is_cut_short = true;
                self.report(mistakes::unclosed_comment(span));
            }
            _ => {
                if !self.is_in_conflict {
                    self.report(mistakes::merge_conflict(span));
                }
                self.is_in_conflict = kind == Kind::ConflictStart;
                self.is_cut_short |= span.end as usize == self.text.len();
            }
        }
    }

    /// The lexer reads `，` as a comma and `（` as a bracket. A pair of such brackets is one mistake.
    fn check_punctuation(&mut self) {
        let found = self.token_text();
        match self.token.kind {
            _ if found.len() == 1 => return,
            Kind::Close(_) if self.open_lookalikes > 0 => return self.open_lookalikes -= 1,
            Kind::Open(_) => self.open_lookalikes += 1,
            Kind::Close(_) | Kind::Comma | Kind::Colon => {}
            _ => return,
        }
        self.report(lookalike::problem(Code::Syntax, self.token.span, found));
    }
}
