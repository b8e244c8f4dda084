//! `renamed`: what the states, variables, enums and variants of earlier versions are called now.

use std::collections::{HashMap, HashSet};

use super::Symbol;
use super::names::{Scope, Space};
use super::read::{FieldValue, NameRef, Reader};
use crate::base::{Code, Problem, quoted};
use crate::model::Rename;
use crate::syntax::{Value, is_identifier};

/// The new names are looked for only if `is_whole`, since an error may have hidden some.
pub fn check_renamed(file: &Reader, map: Option<FieldValue>, scope: &Scope, is_whole: bool) -> Vec<Rename> {
    let written = map.and_then(|map| file.map(map)).unwrap_or_default();
    let entries: Vec<_> =
        written.iter().filter_map(|(old, new)| dotted_name(file, old).zip(dotted_name(file, new))).collect();
    let mut old_names = HashMap::new();
    for (old, _) in &entries {
        if let Some(first) = old_names.insert(old.text, old.span) {
            let message = format!("{} is renamed twice", quoted(old.text));
            let help = "keep one entry; if it was renamed again later, give its new name an entry too";
            file.report(Problem::new(Code::Duplicate, old.span, message, help).with_note(first, "first renamed here"));
        }
    }
    let is_complete = ![Space::Value, Space::Enum, Space::Variant].into_iter().any(|space| scope.is_partial(space));
    if is_whole && is_complete && !entries.is_empty() {
        let present = present_names(scope);
        let known: HashSet<_> = present.iter().map(String::as_str).collect();
        // A name that was changed again has an entry of its own.
        let is_renamed_again = |old: &NameRef, new: &NameRef| old.text != new.text && old_names.contains_key(new.text);
        for (old, new) in entries.iter().filter(|(old, new)| !known.contains(new.text) && !is_renamed_again(old, new)) {
            let message =
                format!("there is no state, variable, parameter, enum or variant called {}", quoted(new.text));
            file.report(match file.speller.nearest(new.text, present.iter().map(String::as_str)) {
                _ if known.contains(old.text) => {
                    let help =
                        format!("the old name comes first: write `{}: {}`", file.text(new.span), file.text(old.span));
                    Problem::new(Code::UnknownName, new.span, message, help)
                }
                Some(meant) => file.suggest_path(*new, Code::UnknownName, message, meant),
                None => {
                    Problem::new(Code::UnknownName, new.span, message, "give the present name, or remove this entry")
                }
            });
        }
    }
    entries.iter().map(|(old, new)| Rename { old: old.text.into(), new: new.text.into() }).collect()
}

fn dotted_name<'v>(file: &Reader, value: &'v Value) -> Option<NameRef<'v>> {
    let name = NameRef::of(value).filter(|name| name.text.split('.').all(is_identifier));
    name.or_else(|| {
        file.expected(value, "a name", "write it like `Dead`, or like `\"Combat.Melee\"` for a name inside another")
    })
}

/// Every way to write something that can be renamed.
fn present_names(scope: &Scope) -> Vec<String> {
    let mut names = Vec::new();
    for (_, symbol) in scope.symbols() {
        match symbol {
            Symbol::Enum(of) => {
                names.extend(of.variants.iter().map(|it| format!("{}.{}", of.declaration.name, it.name)))
            }
            Symbol::Variable(_)
            | Symbol::Parameter(..)
            | Symbol::Variant(..)
            | Symbol::Group(_)
            | Symbol::Token(_)
            | Symbol::Broken(_) => {}
            _ => continue,
        }
        names.push(symbol.name().into());
    }
    for state in scope.states.iter().flat_map(|states| states.symbols()) {
        let Symbol::State(_, path) = state else { continue };
        let starts = std::iter::once(0).chain(path.match_indices('.').map(|(dot, _)| dot + 1));
        names.extend(starts.map(|start| path[start..].into()));
    }
    names
}
