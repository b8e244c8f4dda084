//! Gives each part its place.

use std::ops::{Index, Range};

use aicc_compiler::base::text::shortened;
use aicc_runtime::format::NodeKind;
use unicode_width::UnicodeWidthStr;

use super::wiring::Wiring;
use crate::diagram::{Diagram, Part, PartId, Shape};

pub type Pixels = i32;

pub const MARGIN: Pixels = 16;
/// Between a box's edge and what it holds.
pub const PADDING: Pixels = 9;
pub const NODE_HEIGHT: Pixels = 24;
const NODE_ROW: Pixels = 30;
/// Between a node and the children beside it.
pub const LINK: Pixels = 28;
/// The children of a `Use`, and of a node with a longer label, go below it, so that the tree stays narrow.
const WIDEST_WITH_CHILDREN_BESIDE: usize = 24;
const INDENT: Pixels = 34;
pub const HEADER: Pixels = 30;
/// A hook or a transition.
pub const TEXT_ROW: Pixels = 20;
const BETWEEN_CARDS: Pixels = 10;
/// The most columns of one name, expression or list.
const LONGEST: usize = 80;

#[derive(Clone, Default)]
pub struct Bounds {
    pub x: Pixels,
    pub y: Pixels,
    pub width: Pixels,
    pub height: Pixels,
    /// Where a node's weight or score starts, or else its box.
    pub front: Pixels,
    /// The heights that folding it removes.
    pub band: Option<Range<Pixels>>,
}

pub struct Layout<'a> {
    diagram: &'a Diagram,
    pub wiring: Wiring,
    bounds: Vec<Bounds>,
    pub width: Pixels,
    pub height: Pixels,
}

impl Index<PartId> for Layout<'_> {
    type Output = Bounds;

    fn index(&self, part: PartId) -> &Bounds {
        &self.bounds[part.0]
    }
}

/// The text as it is drawn.
pub fn fitted(text: &str) -> String {
    shortened(text.chars(), LONGEST)
}

/// Of the text as it is drawn, in a monospace font of 12 pixels.
pub fn text_width(text: &str) -> Pixels {
    (fitted(text).width() as Pixels * 29 + 3) / 4
}

fn label_width(part: &Part) -> Pixels {
    let is_spaced = part.label().len() > part.name.len() + part.detail.len();
    text_width(&part.name) + text_width(&part.detail) + if is_spaced { text_width(" ") } else { 0 }
}

/// Of the column that says when a state's hooks run.
pub fn key_width(hooks: &[(String, String)]) -> Pixels {
    hooks.iter().map(|(key, _)| text_width(key) + PADDING).max().unwrap_or(0)
}

/// How far right and down something reaches.
#[derive(Clone, Copy)]
struct Extent {
    right: Pixels,
    bottom: Pixels,
}

impl<'a> Layout<'a> {
    pub fn new(diagram: &'a Diagram) -> Self {
        let bounds = vec![Bounds::default(); diagram.parts.len()];
        let mut layout = Layout { diagram, wiring: Wiring::new(diagram), bounds, width: 0, height: 0 };
        let extent = layout.place(PartId::ROOT, MARGIN, MARGIN);
        layout.stretch(PartId::ROOT, extent.right);
        Layout { width: extent.right + MARGIN, height: extent.bottom + MARGIN, ..layout }
    }

    fn place(&mut self, id: PartId, x: Pixels, y: Pixels) -> Extent {
        let part = &self.diagram[id];
        match &part.shape {
            Shape::Node { worth, .. } => self.node(id, worth.as_deref(), x, y),
            Shape::State { hooks } => self.card(id, hooks, x, y),
            Shape::AnyState => self.card(id, &[], x, y),
            Shape::Transition { .. } => {
                let width = label_width(part) + 2 * PADDING;
                self.bounds[id.0] = Bounds { x, y, width, height: TEXT_ROW, front: x, band: None };
                Extent { right: x + width, bottom: y + TEXT_ROW }
            }
        }
    }

    fn node(&mut self, id: PartId, worth: Option<&str>, front: Pixels, top: Pixels) -> Extent {
        let part = &self.diagram[id];
        let x = front + worth.map_or(0, |worth| text_width(worth) + PADDING + 3);
        let (width, own_row) = (label_width(part) + 2 * PADDING, top + NODE_ROW);
        let is_use = matches!(part.shape, Shape::Node { kind: NodeKind::Use, .. });
        let is_wide = is_use || part.label().width() > WIDEST_WITH_CHILDREN_BESIDE;
        let (left, bottom) = if is_wide { (x + INDENT, own_row) } else { (x + width + LINK, top) };
        let mut extent = Extent { right: x + width, bottom };
        for &child in &part.children {
            let inner = self.place(child, left, extent.bottom);
            extent = Extent { right: extent.right.max(inner.right), bottom: inner.bottom };
        }
        extent.bottom = extent.bottom.max(own_row);
        let band = (!part.children.is_empty()).then_some(own_row..extent.bottom);
        let y = top + (NODE_ROW - NODE_HEIGHT) / 2;
        self.bounds[id.0] = Bounds { x, y, width, height: NODE_HEIGHT, front, band };
        extent
    }

    fn card(&mut self, id: PartId, hooks: &[(String, String)], x: Pixels, y: Pixels) -> Extent {
        let part = &self.diagram[id];
        // The name is in larger type, and the page puts the time in the state beside it.
        let title = label_width(part) * 7 / 6 + 10 * PADDING;
        let widest = hooks.iter().map(|(_, text)| key_width(hooks) + text_width(text)).fold(title, Pixels::max);
        let mut extent =
            Extent { right: x + widest + 2 * PADDING, bottom: y + HEADER + TEXT_ROW * hooks.len() as Pixels };
        // A state's own transitions stay in sight when it is folded.
        let mut band = y + HEADER..extent.bottom;
        for &child in &part.children {
            let shape = &self.diagram[child].shape;
            let (left, below) = match shape {
                Shape::Transition { .. } => (x, 0),
                Shape::Node { .. } => (x + PADDING, 2),
                Shape::State { .. } | Shape::AnyState => (x + PADDING + self.wiring.gutter(id), BETWEEN_CARDS),
            };
            let is_first_card =
                below == BETWEEN_CARDS && extent.bottom == y + HEADER + TEXT_ROW * hooks.len() as Pixels;
            let inner = self.place(child, left, extent.bottom + if is_first_card { 4 } else { 0 });
            extent = Extent { right: extent.right.max(inner.right + PADDING), bottom: inner.bottom + below };
            if !matches!(shape, Shape::Transition { .. }) {
                band.end = extent.bottom;
            }
        }
        extent.bottom += if extent.bottom > y + HEADER { 5 } else { 0 };
        let band = Some(band).filter(|band| !band.is_empty());
        self.bounds[id.0] = Bounds { x, y, width: 0, height: extent.bottom - y, front: x, band };
        extent
    }

    /// Makes cards and their rows as wide as what holds them.
    fn stretch(&mut self, id: PartId, right: Pixels) {
        let diagram = self.diagram;
        if !matches!(diagram[id].shape, Shape::Node { .. }) {
            self.bounds[id.0].width = right - self[id].x;
            for &child in &diagram[id].children {
                let is_row = matches!(diagram[child].shape, Shape::Transition { .. });
                self.stretch(child, if is_row { right } else { right - PADDING });
            }
        }
    }
}
