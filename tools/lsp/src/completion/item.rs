//! One offer, and how it is put to the editor.

use aicc_compiler::check::{Meaning, Symbol};
use aicc_compiler::syntax::is_identifier;
use aicc_compiler::vocabulary::{Field, Kind, Presence, Word};
use gen_lsp_types::{CompletionItem, CompletionItemKind, InsertTextFormat, Range, TextEdit};

use crate::client::Client;
use crate::expected::Slot;
use crate::navigation::describe;

/// The order of offers, best first.
#[derive(Clone, Copy)]
pub enum Rank {
    /// It has the type that is wanted, or is a state close by.
    Fitting,
    Declared,
    Word,
    Field,
    /// It is only the start of a name or a path.
    Prefix,
}

pub struct Offer {
    pub label: String,
    pub rank: Rank,
    /// How many bytes before the cursor it replaces, if not just the word there.
    pub typed: Option<usize>,
    kind: CompletionItemKind,
    meaning: Option<Meaning>,
    /// What is written after it, unless something like it is there already.
    tail: Option<Tail>,
    is_quoted: bool,
}

enum Tail {
    /// A snippet for the call's brackets.
    Brackets(String),
    /// A colon, and a snippet for the value.
    Colon(String),
}

impl Offer {
    pub fn new(label: impl Into<String>, kind: CompletionItemKind, rank: Rank) -> Offer {
        Offer { label: label.into(), kind, rank, typed: None, meaning: None, tail: None, is_quoted: false }
    }

    pub fn word(word: &'static Word) -> Offer {
        let required = word.fields.iter().filter(|field| field.presence == Presence::Required);
        let blanks: Vec<String> = required.zip(1..).map(|(field, number)| blank(field, number)).collect();
        let tail = if word.fields.iter().any(|field| matches!(field.kind, Kind::Schema | Kind::Schemas | Kind::Steps)) {
            // A whole file names its fields, one a line.
            Some("(\n\t$0\n)".into())
        } else {
            (!blanks.is_empty()).then(|| format!("({})", blanks.join(", ")))
        };
        let kind = if word.fields.is_empty() { CompletionItemKind::Keyword } else { CompletionItemKind::Constructor };
        let meaning = Some(Meaning::Word(word));
        Offer { meaning, tail: tail.map(Tail::Brackets), ..Offer::new(word.name, kind, Rank::Word) }
    }

    pub fn symbol(symbol: &Symbol, rank: Rank) -> Offer {
        let kind = match symbol {
            Symbol::Variable(_) | Symbol::Parameter(..) | Symbol::Broken(_) => CompletionItemKind::Variable,
            Symbol::Const(_) | Symbol::Phase(_) => CompletionItemKind::Constant,
            Symbol::Def(_) => CompletionItemKind::Property,
            Symbol::Function(_) | Symbol::NodeParameter(..) => CompletionItemKind::Function,
            Symbol::Event(_) => CompletionItemKind::Event,
            Symbol::EventField(..) => CompletionItemKind::Field,
            Symbol::Enum(_) => CompletionItemKind::Enum,
            Symbol::Variant(..) => CompletionItemKind::EnumMember,
            Symbol::Group(_) => CompletionItemKind::Module,
            Symbol::Token(_) => CompletionItemKind::Value,
            Symbol::State(..) => CompletionItemKind::Class,
        };
        let needs_arguments = matches!(symbol, Symbol::Function(function)
            if function.parameters.iter().any(|it| !it.passing.is_optional()));
        let tail = needs_arguments.then(|| Tail::Brackets("($1)".into()));
        Offer { meaning: Some(Meaning::Declared(symbol.clone())), tail, ..Offer::new(symbol.name(), kind, rank) }
    }

    pub fn field(slot: &Slot) -> Offer {
        let (meaning, value) = match slot {
            Slot::Field(field) => (Meaning::Field(field), blank(field, 0)),
            Slot::Declared(symbol) => (Meaning::Declared(symbol.clone()), "$0".into()),
        };
        let offer = Offer::new(slot.name(), CompletionItemKind::Field, Rank::Field);
        Offer { meaning: Some(meaning), tail: Some(Tail::Colon(value)), ..offer }
    }

    /// With nothing after the name.
    pub fn bare(self) -> Offer {
        Offer { tail: None, ..self }
    }

    /// A name with a dot in it replaces all that was typed of it, and not just the last word.
    pub fn in_place_of(self, typed: &str) -> Offer {
        Offer { typed: self.typed.or(self.label.contains('.').then_some(typed.len())), ..self }
    }

    pub fn quoted(self) -> Offer {
        Offer { is_quoted: true, ..self }
    }

    pub fn quoted_if_needed(self) -> Offer {
        if is_identifier(&self.label) { self } else { self.quoted() }
    }

    /// `range` is what it replaces, and `after` the text after that.
    pub fn item(self, client: &Client, range: Range, after: &str) -> CompletionItem {
        let Offer { label, .. } = &self;
        let next = after.trim_start_matches([' ', '\t']).chars().next();
        let snippet = match (&self.tail, next) {
            (Some(Tail::Brackets(_)), Some('(')) | (Some(Tail::Colon(_)), Some(':')) | (None, _) => None,
            (Some(Tail::Brackets(brackets)), _) => Some(format!("{label}{brackets}")),
            (Some(Tail::Colon(value)), _) => Some(format!("{label}: {value}")),
        };
        let (new_text, format) = match snippet {
            Some(snippet) if client.has_snippets => (snippet, InsertTextFormat::Snippet),
            Some(_) if matches!(self.tail, Some(Tail::Colon(_))) => (format!("{label}: "), InsertTextFormat::PlainText),
            _ if self.is_quoted => (format!("\"{label}\""), InsertTextFormat::PlainText),
            _ => (label.clone(), InsertTextFormat::PlainText),
        };
        let (detail, doc) = self.meaning.as_ref().map(describe).unwrap_or_default();
        CompletionItem {
            kind: Some(self.kind),
            detail: (!detail.is_empty()).then_some(detail),
            documentation: (!doc.is_empty()).then(|| client.completion_markup.content("", &doc).into()),
            sort_text: Some(format!("{}{label}", self.rank as u8)),
            filter_text: Some(label.clone()),
            insert_text_format: Some(format),
            text_edit: Some(TextEdit { range, new_text }.into()),
            label: self.label,
            ..Default::default()
        }
    }
}

/// A snippet's stop for a field's value, inside the brackets or quotes that it usually has.
fn blank(field: &Field, number: usize) -> String {
    let example = field.kind.example();
    match (example.chars().next(), example.chars().next_back()) {
        (Some(opener @ ('[' | '{' | '(' | '"')), Some(closer)) => format!("{opener}${number}{closer}"),
        _ => format!("${number}"),
    }
}
