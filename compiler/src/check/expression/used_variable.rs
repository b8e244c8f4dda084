//! The variables of subtrees and used graphs, which only a scenario can name.
//!
//! Each method gives `None` for a name that is something else, and `Some(None)` for an error.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::ExpressionChecker;
use crate::base::{Code, Span, listed, quoted};
use crate::check::names::Wanted;
use crate::check::read::{NameRef, Term};
use crate::check::{Meaning, Symbol};
use crate::model::{Expression, ExpressionKind, Place};
use crate::syntax::Name;
use crate::vocabulary::{Builtin, Words};

/// How many variables a message chooses its examples from.
const MOST_OFFERED: usize = 16;

impl ExpressionChecker<'_> {
    /// `visits` or `"Left.visits"`, as a variable to set.
    pub(super) fn used_place(&self, term: Term<'_>) -> Option<Option<Place>> {
        self.names.scope.used_variables.as_ref()?;
        let name = term.ron().and_then(NameRef::of).or(term.name())?;
        let parts: Vec<&str> = name.text.split('.').collect();
        let (variable, holders) = parts.split_last()?;
        self.used_variable(holders, variable, name.span)
    }

    /// `visits`, as a value.
    pub(super) fn used_value(&self, name: NameRef<'_>) -> Option<Option<Expression>> {
        Some(self.used_variable(&[], name.text, name.span)?.map(|place| read(place, name.span)))
    }

    /// `Left.visits` at the start of names with dots, and the names after it.
    pub(super) fn used_member<'n>(
        &self,
        first: NameRef<'_>,
        names: &'n [Name],
    ) -> Option<Option<(Expression, &'n [Name])>> {
        let used = self.names.scope.used_variables.as_ref()?;
        let all: Vec<&str> = [first.text].into_iter().chain(names.iter().map(|name| &*name.text)).collect();
        let by_variable = (1..all.len()).rfind(|&count| !used.find(&all[..count], all[count]).is_empty());
        let count =
            by_variable.unwrap_or_else(|| (1..names.len()).find(|&it| !used.is_holder(all[it])).unwrap_or(names.len()));
        let span = first.span.to(names.get(count.checked_sub(1)?)?.span);
        Some(self.used_variable(&all[..count], all[count], span)?.map(|place| (read(place, span), &names[count..])))
    }

    fn used_variable(&self, holders: &[&str], name: &str, span: Span) -> Option<Option<Place>> {
        let used = Arc::clone(self.names.scope.used_variables.as_ref()?);
        let found = used.find(holders, name);
        // All other names come first, so that no edit to a used file changes what they mean.
        let is_meant = match holders.first() {
            Some(first) => {
                let is_action = |symbol: &Symbol| matches!(symbol, Symbol::Function(_)) && symbol.ty().is_none();
                used.is_holder(first) && self.names.scope.any(first).is_none_or(is_action)
            }
            None => !found.is_empty() && self.names.peek(name, Wanted::Value).is_none() && !is_built_in_value(name),
        };
        if !is_meant {
            return None;
        }
        let written = quoted(&[holders, &[name]].concat().join("."));
        let whole_names = |places: &[&Place]| -> BTreeSet<String> {
            places.iter().take(MOST_OFFERED).map(|place| used.whole_name(place)).collect()
        };
        let (code, message, help) = match found[..] {
            [place] => {
                self.file.refer(span, || Meaning::Declared(Symbol::Variable(place.clone())));
                return Some(Some(place.clone()));
            }
            [] => {
                let meant = self.file.speller.nearest(name, used.names()).unwrap_or(name);
                let help = match listed(whole_names(&used.find(&[], meant)).iter().map(String::as_str), "or") {
                    choices if choices.is_empty() => "name one of the `vars` of a file that is used there".into(),
                    choices => format!("did you mean {choices}?"),
                };
                (Code::UnknownName, format!("there is no variable {written}"), help)
            }
            _ => {
                let choices = whole_names(&found);
                let help = match choices.len() == found.len().min(MOST_OFFERED) {
                    true => format!("say which, inside quotes: {}", listed(choices.iter().map(String::as_str), "or")),
                    false => {
                        format!("put `Named(\"left\", ..)` around the `Use` that is meant, and write `\"left.{name}\"`")
                    }
                };
                (Code::Duplicate, format!("{written} could mean the variable of more than one use of a file"), help)
            }
        };
        Some(self.file.fail(code, span, message, help))
    }
}

fn is_built_in_value(name: &str) -> bool {
    Builtin::find(name).is_some_and(|(_, word)| word.fields.is_empty())
}

fn read(place: Place, span: Span) -> Expression {
    Expression { span, ty: place.ty().clone(), kind: ExpressionKind::Variable(place) }
}
