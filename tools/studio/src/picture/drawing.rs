//! Writes the SVG: a group for each part, and one for each wire.
//!
//! The page relies on this: a group's own contents are placed by its `transform` and its `box`, and a path is a list
//! of absolute `x,y` points.

use std::collections::HashMap;
use std::fmt::Write;

use super::OPENING;
use super::layout::{Bounds, HEADER, LINK, Layout, NODE_HEIGHT, PADDING, Pixels, TEXT_ROW, fitted, key_width};
use super::wiring::Wire;
use crate::diagram::{Diagram, Family, Part, PartId, Shape};

const CORNER: Pixels = 6;
/// How many colours picture.css has for states, and for the wires that lead to them.
const HUES: usize = 6;

/// Printable text that stays text in XML and HTML, between tags or in quotes.
pub fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        match c {
            '&' | '<' | '>' | '"' | '\'' => _ = write!(safe, "&#{};", u32::from(c)),
            _ => safe.push(c),
        }
    }
    safe
}

pub fn draw(diagram: &Diagram, head: &str) -> String {
    let states = diagram.ids().skip(1).filter(|&id| matches!(diagram[id].shape, Shape::State { .. }));
    let hues = states.enumerate().map(|(position, id)| (id, position % HUES)).collect();
    let drawing = Drawing { diagram, layout: Layout::new(diagram), hues };
    let Layout { width, height, .. } = drawing.layout;
    let mut svg = format!(
        "{OPENING} width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" aria-label=\"{}\">\n{head}\
         <rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n",
        escaped(&diagram.title)
    );
    svg.extend(diagram.ids().map(|id| drawing.part(id)));
    svg.extend(drawing.layout.wiring.wires.iter().map(|(&row, &wire)| drawing.wire(row, wire)));
    svg + "</svg>\n"
}

struct Drawing<'a> {
    diagram: &'a Diagram,
    layout: Layout<'a>,
    hues: HashMap<PartId, usize>,
}

fn span(class: &str, text: &str) -> String {
    format!("<tspan class=\"{class}\">{}</tspan>", escaped(&fitted(text)))
}

/// `middle` is the height of the line's middle.
fn line(x: Pixels, middle: Pixels, spans: &str) -> String {
    format!("<text x=\"{x}\" y=\"{}\">{spans}</text>", middle + 4)
}

fn label(part: &Part) -> String {
    let (name, detail) = (span("name", &part.name), span("detail", &part.detail));
    match part.shape {
        Shape::Transition { .. } => format!("{detail} {name}"),
        Shape::Node { .. } if part.label().len() == part.name.len() + part.detail.len() => name + &detail,
        _ => format!("{name} {detail}"),
    }
}

impl Drawing<'_> {
    fn hue(&self, state: Option<PartId>) -> String {
        state.and_then(|state| self.hues.get(&state)).map_or(String::new(), |hue| format!(" hue{hue}"))
    }

    fn part(&self, id: PartId) -> String {
        let (part, bounds @ Bounds { x, y, width, height, band, .. }) = (&self.diagram[id], &self.layout[id]);
        let mut texts = line(PADDING, HEADER.min(*height) / 2, &label(part));
        let mut edge = String::new();
        let (class, radius) = match &part.shape {
            Shape::Node { family, worth, .. } => {
                texts.extend(worth.iter().map(|worth| line(bounds.front - x + 4, height / 2, &span("worth", worth))));
                edge.extend(part.parent.and_then(|parent| self.edge(parent, bounds)));
                (format!("node {}", family.name()), if *family == Family::Test { NODE_HEIGHT / 2 } else { 5 })
            }
            Shape::State { hooks } => {
                let column = PADDING + key_width(hooks);
                for (row, (key, text)) in (0..).zip(hooks) {
                    let middle = HEADER + row * TEXT_ROW + TEXT_ROW / 2;
                    let (key, text) =
                        (line(PADDING, middle, &span("key", key)), line(column, middle, &span("does", text)));
                    _ = write!(texts, "<g class=\"hooks\">{key}{text}</g>");
                }
                let is_outer = part.children.iter().any(|&it| matches!(self.diagram[it].shape, Shape::State { .. }));
                (format!("state{}{}", if is_outer { " outer" } else { "" }, self.hue(Some(id))), 8)
            }
            Shape::AnyState => ("any".into(), 8),
            Shape::Transition { target } => (format!("transition{}", self.hue(*target)), 0),
        };
        let band = band.as_ref().map_or(String::new(), |band| format!(" data-band=\"{} {}\"", band.start, band.end));
        let is_cut = [&part.name, &part.detail].into_iter().any(|text| fitted(text) != *text);
        let whole = if is_cut { format!("<title>{}</title>", escaped(&part.label())) } else { String::new() };
        format!(
            "<g class=\"{class}\" data-part=\"{}\"{band}>{edge}<g class=\"body\" transform=\"translate({x},{y})\">{whole}\
             <rect class=\"box\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\"/>{texts}</g></g>\n",
            id.0
        )
    }

    /// The line from a node to one of its children.
    fn edge(&self, parent: PartId, child: &Bounds) -> Option<String> {
        let Shape::Node { .. } = self.diagram[parent].shape else { return None };
        let from = &self.layout[parent];
        let (right, start, end) = (from.x + from.width, from.y + NODE_HEIGHT / 2, child.y + NODE_HEIGHT / 2);
        let (trunk, above) = (child.front - LINK / 2, end - CORNER);
        let turn = format!("L{trunk},{above} Q{trunk},{end} {},{end}", trunk + CORNER);
        let way = if start == end {
            format!("M{right},{start}")
        } else if trunk > right {
            format!("M{right},{start} L{trunk},{start} {turn}")
        } else {
            format!("M{trunk},{} {turn}", from.y + NODE_HEIGHT)
        };
        Some(format!("<path class=\"edge\" d=\"{way} L{},{end}\"/>", child.front))
    }

    fn wire(&self, row: PartId, Wire { target, holder, offset }: Wire) -> String {
        let (from, to) = (&self.layout[row], &self.layout[target]);
        let (start, end) = (from.y + TEXT_ROW / 2, to.y + HEADER / 2);
        let lane = self.layout[holder].x + PADDING + offset;
        let (bend, turn) = (lane + CORNER, CORNER * (end - start).signum());
        let (left, tip, neck) = (from.x, to.x, to.x - 8);
        format!(
            "<g class=\"wire{}\" data-from=\"{}\" data-to=\"{}\">\
             <path class=\"run\" d=\"M{left},{start} L{bend},{start} Q{lane},{start} {lane},{} \
             L{lane},{} Q{lane},{end} {bend},{end} L{neck},{end}\"/>\
             <path class=\"plug\" d=\"M{left},{start} L{left},{start}\"/>\
             <path class=\"tip\" d=\"M{tip},{end} L{neck},{} L{neck},{} Z\"/></g>\n",
            self.hue(Some(target)),
            row.0,
            target.0,
            start + turn,
            end - turn,
            end - 4,
            end + 4,
        )
    }
}
