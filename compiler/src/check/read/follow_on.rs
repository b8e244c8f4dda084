//! Drops the checker's errors that a syntax error in the same file may have caused.
//!
//! Around a syntax error the parser guesses at the file's shape, and a missing bracket makes it guess everywhere.
//! Errors about shape may then be the guess's own, while a misspelt name or a bad number is one in any shape.

use std::collections::HashSet;

use crate::base::{Code, Problem, Source};
use crate::syntax::Document;

/// The syntax errors, and those of `found` that do not seem to follow from them.
pub fn drop_follow_on_errors(source: &Source, document: &Document, found: Vec<Problem>) -> Vec<Problem> {
    let line = |problem: &Problem| source.position(problem.span.start).line;
    let broken_lines: HashSet<u32> = document.problems.iter().filter(|it| it.code == Code::Syntax).map(line).collect();
    let is_kept = |problem: &Problem| {
        let is_near = !broken_lines.is_empty() && broken_lines.contains(&line(problem));
        match (document.is_balanced, is_near) {
            (true, false) => true,
            (false, true) => false,
            _ => holds_in_any_shape(problem),
        }
    };
    document.problems.iter().cloned().chain(found.into_iter().filter(is_kept)).collect()
}

fn holds_in_any_shape(problem: &Problem) -> bool {
    use Code::*;
    match problem.code {
        UnknownNode | UnknownName | UnknownType | UnknownEvent | UnknownPhase | UnknownState => problem.fix.is_some(),
        ExpressionSyntax | NumberOutOfRange | CountBelowOne | WrongType | MissingFile | FileCycle | LimitExceeded => {
            true
        }
        _ => false,
    }
}
