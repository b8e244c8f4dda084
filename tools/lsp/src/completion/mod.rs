//! Completion: finds what belongs at the cursor, and offers it.
//!
//! A stand-in letter is put at the cursor first, so that even an empty place holds a name for the parser to find.

mod context;
mod expression;
mod files;
mod item;
mod names;
mod states;

use aicc_compiler::base::Span;
use aicc_compiler::check::{Meaning, Symbol};
use aicc_compiler::vocabulary::Kind;
use aicc_compiler::{Code, Severity, syntax};
use aicc_runtime::library::Inputs;
use gen_lsp_types::{CompletionItemKind, CompletionParams, CompletionResponse};

use self::context::{Context, CursorSearch};
use self::item::{Offer, Rank};
use super::expected::{Expected, Slot, parameters_of};
use super::workspace::{Document, Workspace};

const STAND_IN: &str = "_";

/// Everything that offers are made from.
struct Request<'a> {
    workspace: &'a Workspace,
    document: &'a Document,
    /// The declared names in scope.
    symbols: &'a [Symbol],
    context: &'a Context<'a>,
}

pub fn complete(workspace: &Workspace, params: CompletionParams) -> Option<CompletionResponse> {
    let position = params.text_document_position_params;
    let document = workspace.document(&position.text_document.uri)?;
    let lines = workspace.lines(document);
    let cursor = lines.offset(position.position);
    let (before, after) = document.source.text().split_at(cursor as usize);
    let text = [before, STAND_IN, after].concat();
    let parsed = syntax::parse(&text);
    let is_beginning = matches!(parsed.root.kind, syntax::ValueKind::Name(_));
    if !document.is_ours && !is_beginning {
        return None;
    }

    let offers = if parsed.comments.iter().any(|comment| comment.span.range().contains(&before.len())) {
        in_comment(before)
    } else {
        let on_disk = Inputs::default();
        let index = workspace.compiler(workspace.sources(document, &text, &on_disk)).index(document.source.path())?;
        let parameters_at = |path: Span| match &index.reference_at(path.start + 1)?.meaning {
            Meaning::File(path) => Some(parameters_of(&workspace.index(document, path)?)),
            _ => None,
        };
        let symbols = index.symbols_at(cursor);
        let search = CursorSearch { text: &text, cursor, symbols, parameters_at: &parameters_at };
        let context = search.find(&parsed.root)?;
        Request { workspace, document, symbols, context: &context }.offers(before)
    };

    let finish = |offer: Offer| {
        let typed = offer.typed.unwrap_or_else(|| last_word(before).len());
        offer.item(&workspace.client, lines.range(Span { start: cursor - typed as u32, end: cursor }), after)
    };
    Some(offers.into_iter().map(finish).collect::<Vec<_>>().into())
}

impl Request<'_> {
    fn offers(&self, before: &str) -> Vec<Offer> {
        let Context { expected, fields, quoted, .. } = self.context;
        match (*quoted, expected, expected.kind()) {
            (Some(typed), _, Some(Kind::Path | Kind::Behaviour | Kind::Schema | Kind::Schemas)) => self.files(typed),
            (Some(typed), _, Some(Kind::State)) => self.states(expected, typed),
            (_, Expected::Renamed, _) => self.present_names(*quoted),
            (Some(typed), Expected::Value(_), _) => self.in_expression(typed),
            (Some(typed), ..) => self.names(expected).into_iter().map(|it| it.bare().in_place_of(typed)).collect(),
            (None, _, kind) => {
                let names = self.names(expected).into_iter().map(Offer::quoted_if_needed);
                let mut offers = fields.iter().map(Offer::field).chain(names).collect::<Vec<_>>();
                match kind {
                    Some(Kind::Path | Kind::Behaviour | Kind::Schema | Kind::Schemas) => {
                        offers.extend(self.files(last_word(before)).into_iter().map(Offer::quoted));
                    }
                    Some(Kind::State) => {
                        offers.extend(self.states(expected, "").into_iter().map(Offer::quoted_if_needed))
                    }
                    _ => {}
                }
                offers
            }
        }
    }
}

/// The codes of warnings, after `// allow(`.
fn in_comment(before: &str) -> Vec<Offer> {
    let comment = before.rsplit('\n').next().and_then(|line| line.split_once("//"));
    let is_open =
        comment.and_then(|(_, text)| text.trim_start().strip_prefix("allow(")).is_some_and(|it| !it.contains(')'));
    let codes = Code::ALL.iter().filter(|code| is_open && code.severity() == Severity::Warning);
    codes.map(|code| Offer::new(code.name(), CompletionItemKind::Keyword, Rank::Word)).collect()
}

/// The letters at the end of the text, which an offer replaces.
fn last_word(text: &str) -> &str {
    let is_letter = |letter: char| syntax::is_identifier(&format!("_{letter}"));
    &text[text.trim_end_matches(is_letter).len()..]
}

/// The slots that are not among those given by name.
fn unfilled<'a>(slots: Vec<Slot>, given: impl Iterator<Item = &'a str> + Clone) -> Vec<Slot> {
    slots.into_iter().filter(|slot| given.clone().all(|name| name != slot.name())).collect()
}
