//! The outline of a file: its declarations, states, transitions, nodes and steps. It needs no other file.

use aicc_compiler::base::text::excerpt;
use aicc_compiler::base::{Source, Span};
use aicc_compiler::check::Wanted;
use aicc_compiler::syntax::{self, Call, Field, Value, ValueKind};
use aicc_compiler::vocabulary::{Kind, Record};
use gen_lsp_types::{self as lsp, DocumentSymbol, SymbolKind};

use super::expected::{Expected, Slot};
use super::lines::Lines;
use super::workspace::Workspace;

/// Editors' JSON readers give up on deep nesting, some at 128 levels, of which a symbol takes two.
const DEEPEST: usize = 48;

/// In columns.
const LONGEST_TEXT: usize = 60;

pub fn outline(workspace: &Workspace, params: lsp::DocumentSymbolParams) -> Option<lsp::DocumentSymbolResponse> {
    let document = workspace.ours(&params.text_document.uri)?;
    let outliner = Outliner { source: &document.source, lines: workspace.lines(document) };
    let symbols = outliner.within(&syntax::parse(document.source.text()).root, &Expected::File, 0);
    if workspace.client.nests_symbols {
        return Some(symbols.into());
    }
    let mut flat = Vec::new();
    flatten(symbols, None, &document.uri, &mut flat);
    Some(flat.into())
}

struct Outliner<'a> {
    source: &'a Source,
    lines: Lines<'a>,
}

impl Outliner<'_> {
    /// The symbols that a value is, or holds.
    fn symbols(&self, value: &Value, expected: &Expected, depth: usize) -> Vec<DocumentSymbol> {
        let kind = match expected {
            _ if depth >= DEEPEST => return Vec::new(),
            Expected::Name(Wanted::Node) => SymbolKind::Function,
            _ => return self.within(value, expected, depth),
        };
        self.named(value, kind, self.within(value, expected, depth + 1)).into_iter().collect()
    }

    fn within(&self, value: &Value, expected: &Expected, depth: usize) -> Vec<DocumentSymbol> {
        match &value.kind {
            ValueKind::Call(call) => self.fields(call, expected, depth),
            ValueKind::List(items) => items.iter().flat_map(|item| self.item(item, expected, depth)).collect(),
            ValueKind::Map(entries) => entries.iter().filter_map(|it| self.entry(it, expected, depth)).collect(),
            _ => Vec::new(),
        }
    }

    /// A named field that holds symbols is a heading for them, except in a node and for a state's children.
    fn fields(&self, call: &Call, expected: &Expected, depth: usize) -> Vec<DocumentSymbol> {
        let name = call.name_text();
        let (slots, mut symbols) = (expected.slots(name, &[]), Vec::new());
        for (position, field) in call.fields.iter().enumerate() {
            let slot = Slot::filled_by(&slots, field.name_text(), position);
            let inner = slot.map_or_else(|| expected.inside(name, position, &[]), Slot::expected);
            let is_plain = matches!(expected, Expected::Name(_)) || matches!(inner.kind(), Some(Kind::States));
            let heading = field.name.as_ref().filter(|_| !is_plain);
            let children = self.symbols(&field.value, &inner, depth + usize::from(heading.is_some()));
            match heading.filter(|_| !children.is_empty()) {
                Some(name) => symbols.push(self.symbol(name.span, field.value.span, SymbolKind::Namespace, children)),
                None => symbols.extend(children),
            }
        }
        symbols
    }

    fn item(&self, item: &Value, list: &Expected, depth: usize) -> Vec<DocumentSymbol> {
        let kind = match (list, list.kind()) {
            (Expected::Variants, _) => SymbolKind::EnumMember,
            (_, Some(Kind::Events)) => SymbolKind::Event,
            (_, Some(Kind::Names)) => SymbolKind::Constant,
            (_, Some(Kind::Steps)) => SymbolKind::Method,
            (_, Some(Kind::Transitions)) => {
                return vec![self.symbol(item.span, item.span, SymbolKind::Event, Vec::new())];
            }
            _ => return self.symbols(item, &list.item(), depth),
        };
        self.named(item, kind, Vec::new()).into_iter().collect()
    }

    fn entry(&self, (key, value): &(Value, Value), map: &Expected, depth: usize) -> Option<DocumentSymbol> {
        let (_, expected) = map.entry();
        let kind = match (&expected, map.kind()?) {
            (Expected::Record(Record::State), _) => SymbolKind::Class,
            (Expected::Record(Record::Group), _) => SymbolKind::Struct,
            (Expected::Record(_), _) => SymbolKind::Function,
            (_, Kind::Agents) => SymbolKind::Object,
            (_, Kind::Enums) => SymbolKind::Enum,
            (_, Kind::Constants | Kind::Defs | Kind::Tokens) => SymbolKind::Constant,
            (_, Kind::Variables | Kind::Parameters) => SymbolKind::Variable,
            (_, Kind::Renames) => SymbolKind::Key,
            _ => return None,
        };
        let has_detail = matches!(kind, SymbolKind::Constant | SymbolKind::Variable | SymbolKind::Key);
        let detail = has_detail.then(|| self.excerpt(value.span));
        let symbol = self.symbol(key.span, value.span, kind, self.symbols(value, &expected, depth + 1));
        (key.kind != ValueKind::Error).then_some(DocumentSymbol { detail, ..symbol })
    }

    /// A name, with those of its fields that are not symbols themselves as the detail.
    fn named(&self, value: &Value, kind: SymbolKind, children: Vec<DocumentSymbol>) -> Option<DocumentSymbol> {
        let (name, fields) = match &value.kind {
            ValueKind::Call(call) => (call.name.as_ref()?.span, &call.fields[..]),
            ValueKind::Name(_) | ValueKind::Text(_) => (value.span, &[][..]),
            _ => return None,
        };
        let first_child = children.first().map(|child| child.range.start);
        let leading =
            fields.iter().take_while(|it| first_child.is_none_or(|at| self.lines.range(it.value.span).end <= at));
        let detail = leading.map(Field::span).reduce(Span::to).map(|span| self.excerpt(span));
        Some(DocumentSymbol { detail, ..self.symbol(name, value.span, kind, children) })
    }

    #[expect(deprecated, reason = "the field has to be given")]
    fn symbol(&self, name: Span, body: Span, kind: SymbolKind, children: Vec<DocumentSymbol>) -> DocumentSymbol {
        DocumentSymbol {
            // VS Code drops the whole outline over one blank name.
            name: Some(self.excerpt(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "?".into()),
            kind,
            range: self.lines.range(Span { start: name.start, end: name.end.max(body.end) }),
            selection_range: self.lines.range(name),
            children: Some(children).filter(|children| !children.is_empty()),
            detail: None,
            tags: None,
            deprecated: None,
        }
    }

    fn excerpt(&self, span: Span) -> String {
        excerpt(self.source, span, LONGEST_TEXT)
    }
}

#[expect(deprecated, reason = "the field has to be given")]
fn flatten(symbols: Vec<DocumentSymbol>, parent: Option<&str>, uri: &lsp::Uri, flat: &mut Vec<lsp::SymbolInformation>) {
    for DocumentSymbol { name, kind, range, children, .. } in symbols {
        let container_name = parent.map(String::from);
        flat.push(lsp::SymbolInformation {
            base_symbol_information: lsp::BaseSymbolInformation {
                name: name.clone(),
                kind,
                tags: None,
                container_name,
            },
            location: lsp::Location { uri: uri.clone(), range },
            deprecated: None,
        });
        flatten(children.unwrap_or_default(), Some(&name), uri, flat);
    }
}
