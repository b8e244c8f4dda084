//! How a schema's names become identifiers, and the check that no two become the same one.

use std::collections::HashMap;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::is_lasting;
use crate::diagnostic::{Code, Diagnostic, Problem};
use crate::model::{Declaration, Function, Schema, Site};

/// What an identifier is for. A member comes with the thing that it belongs to.
#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    Enum,
    Variant(&'a Declaration),
    Getter,
    Setter,
    /// Stands for a variable.
    Key,
    Function,
    Parameter(&'a Function),
    Halt,
    /// The type of an action's memory.
    Memory,
    MemoryField(&'a Declaration),
    Event,
    EventField(&'a Declaration),
    Phase,
}

/// One language's rules for identifiers.
pub(super) trait Naming {
    /// For messages.
    const LANGUAGE: &str;

    /// A valid identifier that is no keyword, and none of the generated code's own.
    fn spell(&self, role: Role<'_>, name: &str) -> String;

    /// Names the set of identifiers within which this one must be unique, if the language uses it at all.
    fn scope(&self, role: Role<'_>) -> Option<String> {
        Some(role.usual_scope())
    }

    fn name(&self, role: Role<'_>, declaration: &Declaration) -> String {
        normalised(&self.spell(role, &normalised(&declaration.name)))
    }

    /// Refuses each name that comes out as an earlier one did.
    fn check(&self, schema: &Schema) -> Result<(), Vec<Diagnostic>> {
        let mut taken = HashMap::new();
        let mut clashes: Vec<Diagnostic> = Vec::new();
        for (role, declaration) in uses(schema) {
            let Some(scope) = self.scope(role) else { continue };
            let identifier = self.name(role, declaration);
            let Some(earlier) = taken.insert((scope, identifier.clone()), (role, declaration)) else { continue };
            let clash = clash(Self::LANGUAGE, &identifier, earlier, (role, declaration));
            if !clashes.iter().any(|known| known.span() == clash.span() && known.path() == clash.path()) {
                clashes.push(clash);
            }
        }
        clashes.sort_by(|a, b| (a.path(), a.span()).cmp(&(b.path(), b.span())));
        if clashes.is_empty() { Ok(()) } else { Err(clashes) }
    }
}

impl Role<'_> {
    /// The scope in a language where types hold their members.
    pub fn usual_scope(self) -> String {
        match self {
            Role::Enum | Role::Memory => "types".into(),
            Role::Getter | Role::Setter => "blackboard".into(),
            Role::Key => "variables".into(),
            Role::Function | Role::Halt => "host".into(),
            Role::Event => "events".into(),
            Role::Phase => "phases".into(),
            Role::Variant(owner) => format!("enum {}", owner.name),
            Role::Parameter(owner) => format!("function {}", owner.declaration.name),
            Role::MemoryField(owner) => format!("memory {}", owner.name),
            Role::EventField(owner) => format!("event {}", owner.name),
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Role::Enum => "the enum",
            Role::Variant(_) => "the variant",
            Role::Getter | Role::Key => "the variable",
            Role::Setter => "the setter of",
            Role::Function => "the method for",
            Role::Parameter(_) => "the parameter",
            Role::Halt => "the halt of",
            Role::Memory => "the memory of",
            Role::MemoryField(_) | Role::EventField(_) => "the field",
            Role::Event => "the event",
            Role::Phase => "the phase",
        }
    }
}

type Use<'a> = (Role<'a>, &'a Declaration);

/// Every identifier that a schema calls for.
fn uses(schema: &Schema) -> Vec<Use<'_>> {
    let mut uses = Vec::new();
    for enumeration in &schema.enums {
        uses.push((Role::Enum, &enumeration.declaration));
        uses.extend(enumeration.variants.iter().map(|variant| (Role::Variant(&enumeration.declaration), variant)));
    }
    for variable in &schema.blackboard {
        uses.extend([Role::Getter, Role::Setter, Role::Key].map(|role| (role, &variable.declaration)));
    }
    for function in &schema.functions {
        let owner = &function.declaration;
        uses.push((Role::Function, owner));
        uses.extend(is_lasting(function).then_some((Role::Halt, owner)));
        uses.extend((!function.memory().is_empty()).then_some((Role::Memory, owner)));
        uses.extend(function.parameters.iter().map(|parameter| (Role::Parameter(function), &parameter.declaration)));
        uses.extend(function.memory().iter().map(|field| (Role::MemoryField(owner), &field.declaration)));
    }
    for event in &schema.events {
        uses.push((Role::Event, &event.declaration));
        uses.extend(event.fields.iter().map(|field| (Role::EventField(&event.declaration), &field.declaration)));
    }
    uses.extend(schema.phases.iter().map(|phase| (Role::Phase, &**phase)));
    uses
}

fn clash(language: &str, identifier: &str, earlier: Use<'_>, later: Use<'_>) -> Diagnostic {
    let describe = |(role, declaration): Use<'_>| format!("{} `{}`", role.noun(), declaration.name);
    let message = format!("{} and {} would both be `{identifier}` in {language}", describe(later), describe(earlier));
    let (Site { source, span }, other) = (&later.1.site, &earlier.1.site);
    let problem = if other.source.path() == source.path() {
        Problem::new(Code::NameClash, *span, message, "rename one of them").with_note(other.span, "the other one")
    } else {
        let (file, line) = (other.source.path().display(), other.source.position(other.span.start).line);
        Problem::new(Code::NameClash, *span, message, format!("rename this one, or the other at {file}:{line}"))
    };
    Diagnostic::new(Arc::clone(source), problem)
}

/// Compilers compare identifiers in this form, or refuse any other.
pub(super) fn normalised(name: &str) -> String {
    name.nfc().collect()
}

/// `move_to` as `MoveTo`. Underscores stay at the front, and where no capital can take their place.
pub(super) fn pascal_case(name: &str) -> String {
    if name.starts_with(char::is_uppercase) {
        return name.into();
    }
    let words = name.trim_start_matches('_');
    let mut spelt = name[..name.len() - words.len()].to_string();
    for (index, word) in words.split('_').enumerate() {
        let mut letters = word.chars();
        match letters.next() {
            Some(first) if first.is_lowercase() => spelt.extend(first.to_uppercase().chain(letters)),
            _ if index == 0 => spelt += word,
            _ => spelt.extend(["_", word]),
        }
    }
    spelt
}

/// `move_to` and `MoveTo` as `MOVE_TO`.
pub(super) fn screaming_case(name: &str) -> String {
    let mut spelt = String::new();
    let mut follows_small_letter = false;
    for letter in name.chars() {
        if follows_small_letter && letter.is_uppercase() {
            spelt.push('_');
        }
        spelt.extend(letter.to_uppercase());
        follows_small_letter = letter.is_lowercase();
    }
    spelt
}

/// `name`, with an underscore after it if it is one of the `reserved` words, which stand between spaces.
pub(super) fn avoiding(reserved: &str, name: impl Into<String>) -> String {
    let name = name.into();
    if is_among(reserved, &name) { name + "_" } else { name }
}

pub(super) fn is_among(words: &str, name: &str) -> bool {
    words.split_whitespace().any(|word| word == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pascal_case_loses_no_boundary_between_words() {
        let names = ["move_to", "moveTo", "HTTP_Mode", "_hidden", "_", "hit_2", "逃_跑", "élan_vital", "self_"];
        let spelt = ["MoveTo", "MoveTo", "HTTP_Mode", "_Hidden", "_", "Hit_2", "逃_跑", "ÉlanVital", "Self_"];
        assert_eq!(names.map(pascal_case), spelt);
    }
}
