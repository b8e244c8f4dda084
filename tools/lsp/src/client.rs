//! What the editor says that it can do.

use gen_lsp_types::{MarkupContent, MarkupKind};
use serde_json::Value;

use super::lines::Encoding;

#[derive(Default)]
pub struct Client {
    pub encoding: Encoding,
    pub has_snippets: bool,
    pub nests_symbols: bool,
    pub hover_markup: Markup,
    pub completion_markup: Markup,
}

#[derive(Clone, Copy, Default)]
pub enum Markup {
    #[default]
    Plain,
    Markdown,
}

impl Client {
    /// Reads only what matters here, so that an oddity elsewhere in the capabilities does no harm.
    pub fn new(capabilities: &Value) -> Client {
        let (document, item) =
            (&capabilities["textDocument"], &capabilities["textDocument"]["completion"]["completionItem"]);
        let mut encodings = strings(&capabilities["general"]["positionEncodings"]);
        Client {
            encoding: encodings.find_map(Encoding::named).unwrap_or_default(),
            has_snippets: item["snippetSupport"] == true,
            nests_symbols: document["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            hover_markup: Markup::best_of(&document["hover"]["contentFormat"]),
            completion_markup: Markup::best_of(&item["documentationFormat"]),
        }
    }
}

impl Markup {
    fn best_of(formats: &Value) -> Markup {
        if strings(formats).any(|format| format == "markdown") { Markup::Markdown } else { Markup::Plain }
    }

    /// Code above prose. Either may be empty.
    pub fn content(self, code: &str, prose: &str) -> MarkupContent {
        let (kind, code) = match self {
            Markup::Markdown if code.is_empty() => (MarkupKind::Markdown, String::new()),
            Markup::Markdown => (MarkupKind::Markdown, format!("```aicc\n{code}\n```")),
            Markup::Plain => (MarkupKind::PlainText, code.into()),
        };
        MarkupContent { kind, value: format!("{code}\n\n{prose}").trim().into() }
    }
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
