//! A diagram as boxes, groups and arrows, for Graphviz or Mermaid to lay out.

use std::fmt::Write;

use aicc_compiler::base::text::shortened;

use super::diagram::{Diagram, Family, PartId, Shape};

/// The most columns in a line of a label.
const LONGEST: usize = 120;

#[derive(Clone, Copy)]
pub enum Language {
    Dot,
    Mermaid,
}

#[derive(Clone, Copy)]
enum Border {
    Square,
    Rounded,
    Hexagon,
}

pub fn write(diagram: &Diagram, language: Language) -> String {
    let mut chart = Chart { diagram, language, text: String::new(), depth: 1 };
    chart.part(PartId::ROOT);
    // After all the boxes, since an arrow inside a group would pull its ends into that group.
    diagram.ids().for_each(|id| chart.arrow_of(id));
    match language {
        Language::Dot => format!(
            "digraph {} {{\n  graph [rankdir=LR, fontname=Helvetica, style=rounded, color=gray]\n  \
             node [fontname=Helvetica]\n  edge [fontname=Helvetica, fontsize=11]\n{}}}\n",
            language.quoted(std::slice::from_ref(&diagram.title)),
            chart.text
        ),
        Language::Mermaid => format!("flowchart LR\n{}", chart.text),
    }
}

struct Chart<'a> {
    diagram: &'a Diagram,
    language: Language,
    text: String,
    depth: usize,
}

impl Chart<'_> {
    fn line(&mut self, line: &str) {
        _ = writeln!(self.text, "{:indent$}{line}", "", indent = 2 * self.depth);
    }

    fn part(&mut self, id: PartId) {
        let (diagram, part) = (self.diagram, &self.diagram[id]);
        let holds_boxes = part.children.iter().any(|&child| !matches!(diagram[child].shape, Shape::Transition { .. }));
        let is_group = id != PartId::ROOT && holds_boxes && matches!(part.shape, Shape::State { .. });
        if is_group {
            self.line(&self.language.group(id, &part.name));
            self.depth += 1;
        }
        let heading =
            if part.detail.is_empty() { part.name.clone() } else { format!("{} ({})", part.name, part.detail) };
        let (border, lines) = match &part.shape {
            Shape::Node { family: Family::Test, .. } => (Border::Hexagon, vec![part.label()]),
            Shape::Node { .. } => (Border::Square, vec![part.label()]),
            Shape::State { hooks } => {
                let hooks = hooks.iter().map(|(key, text)| format!("{key}: {text}"));
                (Border::Rounded, std::iter::once(heading).chain(hooks).collect())
            }
            Shape::AnyState => (Border::Rounded, vec![heading]),
            // `Previous` is no one state, so it gets a box of its own.
            Shape::Transition { target: None } if !part.name.is_empty() => (Border::Rounded, vec!["Previous".into()]),
            Shape::Transition { .. } => return,
        };
        let is_empty_frame = id == PartId::ROOT && lines.len() == 1 && self.holds_only_cards(id);
        if !is_empty_frame {
            self.line(&self.language.shape(id, border, &lines));
        }
        part.children.iter().for_each(|&child| self.part(child));
        if is_group {
            self.depth -= 1;
            self.line(if matches!(self.language, Language::Dot) { "}" } else { "end" });
        }
    }

    fn holds_only_cards(&self, id: PartId) -> bool {
        let children = &self.diagram[id].children;
        let is_card = |&child: &PartId| matches!(self.diagram[child].shape, Shape::State { .. } | Shape::AnyState);
        !children.is_empty() && children.iter().all(is_card)
    }

    fn arrow_of(&mut self, id: PartId) {
        let part = &self.diagram[id];
        let Some(from) = part.parent else { return };
        let arrow = match &part.shape {
            Shape::Node { worth, .. } => self.language.arrow(from, id, worth.as_ref(), false),
            Shape::Transition { target } => {
                let to = target.unwrap_or(if part.name.is_empty() { from } else { id });
                self.language.arrow(from, to, Some(&part.detail), true)
            }
            Shape::State { .. } | Shape::AnyState => return,
        };
        self.line(&arrow);
    }
}

impl Language {
    fn group(self, PartId(id): PartId, name: &String) -> String {
        let label = self.quoted(std::slice::from_ref(name));
        match self {
            Language::Dot => format!("subgraph cluster{id} {{ label={label}"),
            Language::Mermaid => format!("subgraph group{id} [{label}]"),
        }
    }

    fn shape(self, PartId(id): PartId, border: Border, lines: &[String]) -> String {
        let label = self.quoted(lines);
        match (self, border) {
            (Language::Dot, Border::Square) => format!("p{id} [shape=box, ordering=out, label={label}]"),
            (Language::Dot, Border::Rounded) => format!("p{id} [shape=box, style=\"rounded,bold\", label={label}]"),
            (Language::Dot, Border::Hexagon) => format!("p{id} [shape=hexagon, label={label}]"),
            (Language::Mermaid, Border::Square) => format!("p{id}[{label}]"),
            (Language::Mermaid, Border::Rounded) => format!("p{id}({label})"),
            (Language::Mermaid, Border::Hexagon) => format!("p{id}{{{{{label}}}}}"),
        }
    }

    fn arrow(self, PartId(from): PartId, PartId(to): PartId, label: Option<&String>, has_head: bool) -> String {
        let label = label.map(|label| self.quoted(std::slice::from_ref(label)));
        match self {
            Language::Dot => {
                let label = label.map_or(String::new(), |label| format!(", label={label}"));
                format!("p{from} -> p{to} [arrowhead={}{label}]", if has_head { "normal" } else { "none" })
            }
            Language::Mermaid => {
                let label = label.map_or(String::new(), |label| format!("|{label}|"));
                format!("p{from} {}{label} p{to}", if has_head { "-->" } else { "---" })
            }
        }
    }

    /// A label of several lines, in which nothing has a meaning to the language.
    fn quoted(self, lines: &[String]) -> String {
        let (escape, line_break): (fn(&str) -> String, _) = match self {
            // Graphviz reads HTML's entities even in a plain label.
            Language::Dot => (|line| line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"), "\\n"),
            Language::Mermaid => (escaped_for_mermaid, "<br>"),
        };
        let lines: Vec<_> = lines.iter().map(|line| escape(&shortened(line.chars(), LONGEST))).collect();
        format!("\"{}\"", lines.join(line_break))
    }
}

/// Mermaid finds Markdown, HTML, icons, formulae, comments and `direction LR` in a label, even in quotes. So only
/// what is known to be harmless where it stands is left as it is.
fn escaped_for_mermaid(line: &str) -> String {
    let mut safe = String::new();
    for (at, c) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        let is_harmless = match c {
            '(' | ')' | ',' => before.contains(char::is_alphabetic),
            '_' | '.' => before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric),
            ':' => after.starts_with(' '),
            ' ' => !before.ends_with("direction"),
            _ => c.is_alphanumeric(),
        };
        if is_harmless {
            safe.push(c);
        } else {
            _ = write!(safe, "#{};", u32::from(c));
        }
    }
    safe
}
