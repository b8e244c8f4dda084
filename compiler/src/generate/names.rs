//! How a schema's names become identifiers.

use crate::base::text::composed;
use crate::model::{Declaration, Function};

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
    /// The type of a group.
    Group,
    /// The type of a group that is lent, whichever schema it is of.
    AnyGroup,
    /// The function by which a host lends a group.
    Lender,
    /// Reads a group's variable, or counts a token's holders. It is spelt from a name like `squad.last_seen`.
    GroupGetter(&'a Declaration),
    GroupSetter(&'a Declaration),
}

/// One language's rules for identifiers.
pub(super) trait Naming {
    /// A valid identifier that is no keyword, and none of the generated code's own.
    fn spell(&self, role: Role<'_>, name: &str) -> String;

    /// Names the set of identifiers within which this one must be unique, if the language uses it at all.
    fn scope(&self, role: Role<'_>) -> Option<String> {
        Some(role.usual_scope())
    }

    fn name(&self, role: Role<'_>, declaration: &Declaration) -> String {
        // A change of case may take an accent apart, and compilers refuse that or compare without it.
        composed(&self.spell(role, &declaration.name))
    }
}

impl Role<'_> {
    /// The scope in a language where types hold their members.
    pub fn usual_scope(self) -> String {
        match self {
            Role::Enum | Role::Memory | Role::Group | Role::AnyGroup => "types".into(),
            Role::Getter | Role::Setter => "blackboard".into(),
            Role::Key => "variables".into(),
            Role::Function | Role::Halt | Role::Lender => "host".into(),
            Role::Event => "events".into(),
            Role::Phase => "phases".into(),
            Role::GroupGetter(owner) | Role::GroupSetter(owner) => format!("group {}", owner.name),
            Role::Variant(owner) => format!("enum {}", owner.name),
            Role::Parameter(owner) => format!("function {}", owner.declaration.name),
            Role::MemoryField(owner) => format!("memory {}", owner.name),
            Role::EventField(owner) => format!("event {}", owner.name),
        }
    }
}

/// `squad.attack` as `attack`.
pub(super) fn within_group(name: &str) -> &str {
    name.split_once('.').map_or(name, |(_, item)| item)
}

/// `move_to` as `MoveTo`, and `step_0` as `Step0`. Underscores stay at the front, and where nothing else would show
/// that a word ends.
pub(super) fn pascal_case(name: &str) -> String {
    if name.starts_with(char::is_uppercase) {
        return name.into();
    }
    let has_case = |c: char| c.is_lowercase() || c.is_uppercase();
    let words = name.trim_start_matches('_');
    let mut spelt = name[..name.len() - words.len()].to_string();
    for (index, word) in words.split('_').enumerate() {
        let mut letters = word.chars();
        match letters.next() {
            Some(first) if has_case(first) => spelt.extend(first.to_uppercase().chain(letters)),
            Some(first) if first.is_ascii_digit() && spelt.ends_with(has_case) => spelt += word,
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
        for (name, spelt) in [
            ("move_to", "MoveTo"),
            ("moveTo", "MoveTo"),
            ("move_X", "MoveX"),
            ("HTTP_Mode", "HTTP_Mode"),
            ("_hidden", "_Hidden"),
            ("_", "_"),
            ("step_0", "Step0"),
            ("cell_1_2", "Cell1_2"),
            ("逃_跑", "逃_跑"),
            ("élan_vital", "ÉlanVital"),
            ("self_", "Self_"),
        ] {
            assert_eq!(pascal_case(name), spelt);
        }
    }
}
