//! Reads a valid file into what the printer needs: text as written, comments in place, and the author's line breaks.

use crate::syntax::lexer::{Bracket, Kind, Lexer, Token};

/// The width of what can never be printed within a line.
const UNBOUNDED: usize = usize::MAX;

/// What stands before an entry when its group is broken over lines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Space,
    NewLine,
    BlankLine,
}

pub(super) struct Entry<'a> {
    pub gap: Gap,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    Comment(&'a str),
    Item(Item<'a>),
}

pub(super) struct Item<'a> {
    pub label: Option<Box<Label<'a>>>,
    pub value: Node<'a>,
}

/// A field's name or a map's key.
pub(super) struct Label<'a> {
    pub key: Node<'a>,
    pub before_colon: Vec<&'a str>,
    pub after_colon: Vec<&'a str>,
}

pub(super) struct Node<'a> {
    /// A literal, a name or a header; empty before a bare bracket.
    pub text: &'a str,
    pub group: Option<Box<Group<'a>>>,
}

pub(super) struct Group<'a> {
    /// The comments between a call's name and its bracket.
    pub before_opener: Vec<&'a str>,
    pub bracket: Bracket,
    pub entries: Vec<Entry<'a>>,
    /// Kept, because asking again at each level would cost size times depth.
    width: usize,
}

pub(super) fn width_of(text: &str) -> usize {
    if text.contains('\n') { UNBOUNDED } else { text.chars().count() }
}

impl Node<'_> {
    /// Its width on one line.
    pub fn width(&self) -> usize {
        width_of(self.text).saturating_add(self.group.as_ref().map_or(0, |group| group.width))
    }
}

impl Item<'_> {
    /// The width of `name: `.
    pub fn label_width(&self) -> usize {
        match &self.label {
            None => 0,
            Some(label) if label.before_colon.is_empty() && label.after_colon.is_empty() => {
                label.key.width().saturating_add(": ".len())
            }
            Some(_) => UNBOUNDED,
        }
    }
}

impl<'a> Entry<'a> {
    pub fn item(&self) -> Option<&Item<'a>> {
        match &self.content {
            Content::Item(item) => Some(item),
            Content::Comment(_) => None,
        }
    }

    /// Its width on one line, with the `, ` after it.
    pub fn width(&self) -> usize {
        self.item().map_or(UNBOUNDED, |item| item.label_width().saturating_add(item.value.width()).saturating_add(2))
    }
}

impl Group<'_> {
    /// Whether the author broke the line after the opener of a list, a map or named fields.
    pub fn stays_broken(&self) -> bool {
        self.entries.first().is_some_and(|first| {
            let is_named = first.item().is_some_and(|item| item.label.is_some());
            first.gap > Gap::Space && (self.bracket != Bracket::Round || is_named)
        })
    }

    fn measure(&mut self) {
        // The brackets are as wide as the `, ` that the last entry lacks.
        let inside = self.entries.iter().map(Entry::width).fold(0, usize::saturating_add).max(2);
        self.width = match self.bracket {
            _ if self.stays_broken() || !self.before_opener.is_empty() => UNBOUNDED,
            Bracket::Curly if !self.entries.is_empty() => inside.saturating_add(2),
            _ => inside,
        };
    }
}

/// The headers, the comments and the value of a file without syntax errors.
pub(super) fn read(text: &str) -> Vec<Entry<'_>> {
    let mut lexer = Lexer::new(text);
    LayoutReader { text, token: lexer.token(), lexer, gap: Gap::Space }.entries()
}

struct LayoutReader<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    token: Token,
    /// What the author left before `token`.
    gap: Gap,
}

impl<'a> LayoutReader<'a> {
    /// Everything up to a closer or the end.
    fn entries(&mut self) -> Vec<Entry<'a>> {
        let mut entries = Vec::new();
        while self.skip_to_item(&mut entries) {
            let gap = self.gap;
            let content = Content::Item(self.item());
            entries.push(Entry { gap, content });
        }
        entries.shrink_to_fit();
        entries
    }

    /// Takes the comma and the comments before the next item, and tells whether there is one.
    fn skip_to_item(&mut self, entries: &mut Vec<Entry<'a>>) -> bool {
        let mut after_comma = entries.len();
        loop {
            let gap = self.gap;
            match self.token.kind {
                Kind::Close(_) | Kind::End => return false,
                Kind::Comment => entries.push(Entry { gap, content: Content::Comment(self.bump()) }),
                Kind::Comma => {
                    self.bump();
                    self.gap = self.gap.max(gap);
                    after_comma = entries.len();
                }
                _ => break,
            }
        }
        // An item starts a line, together with the comments that stand before it on that line.
        if !entries.is_empty() && self.gap == Gap::Space {
            match &mut entries[after_comma..] {
                comments if comments.iter().any(|comment| comment.gap > Gap::Space) => {}
                [first, ..] => first.gap = Gap::NewLine,
                [] => self.gap = Gap::NewLine,
            }
        }
        true
    }

    fn item(&mut self) -> Item<'a> {
        let first = self.node();
        if self.after_comments() != Kind::Colon {
            return Item { label: None, value: first };
        }
        Item { label: Some(self.label(first)), value: self.node() }
    }

    fn label(&mut self, key: Node<'a>) -> Box<Label<'a>> {
        let before_colon = self.comments();
        self.bump();
        Box::new(Label { key, before_colon, after_colon: self.comments() })
    }

    fn node(&mut self) -> Node<'a> {
        let mut node = self.head();
        if let Some(group) = &mut node.group {
            group.entries = self.entries();
            group.measure();
            self.bump();
        }
        node
    }

    /// A node up to and with its opener.
    fn head(&mut self) -> Node<'a> {
        let text = match self.token.kind {
            Kind::Header => return Node { text: self.header(), group: None },
            Kind::Open(_) => "",
            _ => self.bump(),
        };
        let Kind::Open(bracket) = self.after_comments() else { return Node { text, group: None } };
        let before_opener = self.comments();
        self.bump();
        Node { text, group: Some(Box::new(Group { before_opener, bracket, entries: Vec::new(), width: 0 })) }
    }

    fn header(&mut self) -> &'a str {
        let start = self.token.span;
        while !matches!(self.token.kind, Kind::Close(Bracket::Square) | Kind::End) {
            self.bump();
        }
        let header = &self.text[start.to(self.token.span).range()];
        self.bump();
        header
    }

    fn comments(&mut self) -> Vec<&'a str> {
        std::iter::from_fn(|| (self.token.kind == Kind::Comment).then(|| self.bump())).collect()
    }

    fn after_comments(&self) -> Kind {
        if self.token.kind == Kind::Comment { self.lexer.clone().significant_token().kind } else { self.token.kind }
    }

    fn bump(&mut self) -> &'a str {
        let taken = std::mem::replace(&mut self.token, self.lexer.token()).span;
        self.gap = match self.text[taken.end as usize..self.token.span.start as usize].matches('\n').count() {
            0 => Gap::Space,
            1 => Gap::NewLine,
            _ => Gap::BlankLine,
        };
        self.text[taken.range()].trim_end()
    }
}
