//! Prints each group on one line if it fits, else hugging its last argument, else with an item a line.

use super::COLUMNS;
use super::layout::{Content, Entry, Gap, Group, Item, Node, width_of};
use crate::base::limits::FILE_BYTES;
use crate::syntax::lexer::Bracket;

const INDENT: &str = "    ";

/// The text of a file, unless it is longer than a file may be.
pub(super) fn print(file: &[Entry]) -> Option<String> {
    let mut printer = Printer::default();
    for (index, entry) in file.iter().enumerate() {
        if index > 0 {
            printer.gap(entry.gap);
        }
        match &entry.content {
            Content::Comment(comment) => printer.write(comment),
            Content::Item(root) => printer.broken(&root.value, false),
        }
    }
    printer.write("\n");
    (!printer.is_full()).then_some(printer.text)
}

#[derive(Default)]
struct Printer {
    text: String,
    column: usize,
    depth: usize,
}

impl Printer {
    /// Leaves a column for the comma after it.
    fn node(&mut self, node: &Node) {
        if self.fits(node.width().saturating_add(1)) { self.flat(node) } else { self.broken(node, true) }
    }

    fn flat(&mut self, node: &Node) {
        let Some(group) = self.open(node) else { return };
        let padding = if group.bracket == Bracket::Curly && !group.entries.is_empty() { " " } else { "" };
        self.write(padding);
        for (index, item) in group.entries.iter().filter_map(Entry::item).enumerate() {
            self.write(if index > 0 { ", " } else { "" });
            self.flat_item(item);
        }
        self.write(padding);
        self.write(group.bracket.closer());
    }

    fn flat_item(&mut self, item: &Item) {
        self.flat_label(item);
        self.flat(&item.value);
    }

    fn flat_label(&mut self, item: &Item) {
        if let Some(label) = &item.label {
            self.flat(&label.key);
            self.write(": ");
        }
    }

    fn broken(&mut self, node: &Node, may_hug: bool) {
        let Some(group) = self.open(node) else { return };
        if let Some(last) = self.item_to_hug(group).filter(|_| may_hug) {
            self.lead_up_to(last, group);
            self.broken(&last.value, true);
        } else if !group.entries.is_empty() {
            self.block(&group.entries);
        }
        self.write(group.bracket.closer());
    }

    /// The last argument of a call, if it has brackets of its own and all up to them fits the line.
    /// One of several named fields is not hugged, so that their names line up.
    fn item_to_hug<'g, 'a>(&self, group: &'g Group<'a>) -> Option<&'g Item<'a>> {
        let (last, earlier) = group.entries.split_last()?;
        let last = last.item().filter(|last| last.label.is_none() || earlier.is_empty())?;
        let inner = last.value.group.as_ref()?;
        let head = [last.label_width(), width_of(last.value.text), inner.bracket.opener().len()];
        let width = earlier.iter().map(Entry::width).chain(head).fold(0, usize::saturating_add);
        let can_hug = group.bracket == Bracket::Round && !group.stays_broken() && !inner.entries.is_empty();
        (can_hug && self.fits(width)).then_some(last)
    }

    fn lead_up_to(&mut self, last: &Item, group: &Group) {
        for item in group.entries[..group.entries.len() - 1].iter().filter_map(Entry::item) {
            self.flat_item(item);
            self.write(", ");
        }
        self.flat_label(last);
    }

    fn block(&mut self, entries: &[Entry]) {
        self.depth += 1;
        for (index, entry) in entries.iter().enumerate() {
            self.gap(if index == 0 { first_gap(entry) } else { entry.gap });
            match &entry.content {
                Content::Comment(comment) => self.write(comment),
                Content::Item(item) => self.item(item),
            }
        }
        self.depth -= 1;
        self.gap(Gap::NewLine);
    }

    fn item(&mut self, item: &Item) {
        if let Some(label) = &item.label {
            self.node(&label.key);
            self.comments_within_item(&label.before_colon);
            self.write(":");
            self.comments_within_item(&label.after_colon);
            self.space();
        }
        self.node(&item.value);
        self.write(",");
    }

    /// Prints a node up to and with its opener, if it has one.
    fn open<'g, 'a>(&mut self, node: &'g Node<'a>) -> Option<&'g Group<'a>> {
        self.write(node.text);
        let group = node.group.as_ref()?;
        self.comments_within_item(&group.before_opener);
        self.write(group.bracket.opener());
        Some(group)
    }

    fn comments_within_item(&mut self, comments: &[&str]) {
        for comment in comments {
            self.space();
            self.write(comment);
            if comment.starts_with("//") {
                self.gap(Gap::NewLine);
            }
        }
    }

    fn gap(&mut self, gap: Gap) {
        match gap {
            Gap::Space => return self.space(),
            Gap::NewLine => self.write("\n"),
            Gap::BlankLine => self.write("\n\n"),
        }
        if !self.is_full() {
            self.write(&INDENT.repeat(self.depth));
        }
    }

    fn space(&mut self) {
        if !self.text.ends_with([' ', '\n']) {
            self.write(" ");
        }
    }

    fn write(&mut self, text: &str) {
        self.text += text;
        self.column = match text.rsplit_once('\n') {
            Some((_, last_line)) => width_of(last_line),
            None => self.column + width_of(text),
        };
    }

    fn fits(&self, width: usize) -> bool {
        self.column.saturating_add(width) <= COLUMNS
    }

    fn is_full(&self) -> bool {
        self.text.len() > FILE_BYTES
    }
}

/// Only a comment may share the opener's line, and no block starts with a blank line.
fn first_gap(entry: &Entry) -> Gap {
    if entry.item().is_some() { Gap::NewLine } else { entry.gap.min(Gap::NewLine) }
}
