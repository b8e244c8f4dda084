//! Source text that indents itself by its braces.

use crate::base::is_unprintable;

/// Adds formatted lines to a [`CodeWriter`].
macro_rules! emit {
    ($code:expr, $($format:tt)*) => { $code.lines(&format!($($format)*)) };
}
pub(super) use emit;

/// Collects the lines of one generated file.
#[derive(Default)]
pub(super) struct CodeWriter {
    text: String,
    depth: usize,
    are_braces_apart: bool,
}

impl CodeWriter {
    /// Puts each opening brace on a line of its own.
    pub fn with_braces_apart() -> CodeWriter {
        CodeWriter { are_braces_apart: true, ..CodeWriter::default() }
    }

    /// Adds lines, whatever their own indentation. Blank lines never double, nor stand at either end of a block.
    pub fn lines(&mut self, lines: &str) {
        for line in lines.split('\n').map(str::trim) {
            if line.is_empty() {
                self.gap();
                continue;
            }
            if line.starts_with('}') {
                self.depth = self.depth.saturating_sub(1);
                if self.text.ends_with("\n\n") {
                    self.text.pop();
                }
            }
            match line.strip_suffix(" {") {
                Some(head) if self.are_braces_apart => [head, "{"].iter().for_each(|part| self.verbatim(part)),
                _ => self.verbatim(line),
            }
            self.depth += usize::from(line.ends_with('{'));
        }
    }

    /// Adds a line in which braces mean nothing.
    pub fn verbatim(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n("    ", self.depth));
        self.text += line.trim_end();
        self.text.push('\n');
    }

    /// Leaves a blank line before what comes next.
    pub fn gap(&mut self) {
        if !(self.text.is_empty() || self.text.ends_with("\n\n") || self.text.ends_with("{\n")) {
            self.text.push('\n');
        }
    }

    pub fn finish(self) -> String {
        format!("{}\n", self.text.trim_end())
    }
}

/// `text` without what would end a comment's line, or make a compiler suspect hidden code.
pub(super) fn one_line(text: &str) -> String {
    text.replace(is_unprintable, " ")
}

/// The items with commas between them.
pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
