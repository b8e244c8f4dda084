//! The words of the language, as tables. They drive the checker, an editor's completion and the reference page.

/// Makes the table of [`Words`] for an enum, and with `enum` also the enum. A word is spelt as its variant unless a
/// name follows that.
macro_rules! words {
    ($(#[$doc:meta])* enum $meaning:ident { $($variant:ident $($name:literal)? [$($field:expr),*] $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $meaning {
            $(#[doc = $text] $variant,)*
        }

        words!($meaning { $($variant $($name)? [$($field),*] $text,)* });
    };
    ($meaning:ident $(except $($wordless:ident),+)? {
        $($variant:ident $($name:literal)? [$($field:expr),*] $text:literal,)*
    }) => {
        // A variant that has no word, and does not follow `except`, is a compile error.
        const _: fn($meaning) = |($(| $meaning::$variant)* $($(| $meaning::$wordless)+)?)| ();

        impl Words for $meaning {
            const MEANINGS: &[Self] = &[$(Self::$variant,)*];
            const WORDS: &[Word] =
                &[$(Word { name: [$($name,)? stringify!($variant)][0], fields: &[$($field),*], doc: $text },)*];
        }
    };
}

mod declarations;
mod kind;
mod nodes;
mod steps;
mod values;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use aicc_runtime::format::NodeKind;
pub use declarations::{FileKind, Record, Target, TriggerWord, TypeWord};
pub use kind::Kind;
pub use steps::{LineKind, StepWord};
pub use values::Builtin;

use crate::base::Span;
use crate::syntax::{self, Value};

/// Something that the language names, with the fields that it takes.
#[derive(Debug)]
pub struct Word {
    /// As it is written.
    pub name: &'static str,
    /// In the order that they have without their names.
    pub fields: &'static [Field],
    /// What it means, in Markdown.
    pub doc: &'static str,
}

/// One field of a [`Word`].
#[derive(Debug)]
pub struct Field {
    /// As it is written.
    pub name: &'static str,
    /// What it holds.
    pub kind: Kind,
    /// Whether it may be left out.
    pub presence: Presence,
    /// What it means, in Markdown.
    pub doc: &'static str,
}

/// Whether a [`Field`] may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// It may not.
    Required,
    /// It may.
    Optional,
    /// It may, and is then this RON.
    Default(&'static str),
}

/// An enum whose variants are words of the language.
pub trait Words: Copy + PartialEq + 'static {
    /// The variants that can be written.
    const MEANINGS: &[Self];
    /// The word for each of them.
    const WORDS: &[Word];

    /// The word of this name, and what it means.
    fn find(name: &str) -> Option<(Self, &'static Word)> {
        Self::MEANINGS.iter().copied().zip(Self::WORDS).find(|(_, word)| word.name == name)
    }

    /// How it is written.
    ///
    /// # Panics
    ///
    /// If it is not among the [`MEANINGS`](Self::MEANINGS).
    fn word(self) -> &'static Word {
        &Self::WORDS[Self::MEANINGS.iter().position(|&meaning| meaning == self).expect("it can be written")]
    }
}

impl Word {
    /// Such as `Cooldown(seconds, node, starts = OnAnyEnd)`.
    pub fn signature(&self) -> String {
        let spell = |field: &Field| match field.presence {
            Presence::Default(default) => format!("{} = {default}", field.name),
            _ => field.name.into(),
        };
        crate::base::spell_call(self.name, self.fields.iter().map(spell))
    }
}

impl Field {
    const fn required(name: &'static str, kind: Kind, doc: &'static str) -> Field {
        Field { name, kind, presence: Presence::Required, doc }
    }

    const fn optional(name: &'static str, kind: Kind, doc: &'static str) -> Field {
        Field { name, kind, presence: Presence::Optional, doc }
    }

    const fn or(name: &'static str, kind: Kind, default: &'static str, doc: &'static str) -> Field {
        Field { name, kind, presence: Presence::Default(default), doc }
    }

    /// Its default as if it stood in the file, at no place.
    pub(crate) fn default_value(&self) -> Option<&'static Value> {
        static PARSED: LazyLock<HashMap<&str, Value>> = LazyLock::new(|| {
            let words = [NodeKind::WORDS, FileKind::WORDS, Record::WORDS, StepWord::WORDS].into_iter().flatten();
            let defaults = words.flat_map(|word| word.fields).filter_map(Field::default_text);
            defaults.map(|text| (text, Value { span: Span::default(), ..syntax::parse(text).root })).collect()
        });
        PARSED.get(self.default_text()?)
    }

    fn default_text(&self) -> Option<&'static str> {
        if let Presence::Default(text) = self.presence { Some(text) } else { None }
    }
}
