//! Finds each transition's wire a lane, in the gutter of the innermost state that holds both of its ends.

use std::collections::{BTreeMap, HashMap};

use super::layout::Pixels;
use crate::diagram::{Diagram, PartId, Shape};

const LANE: Pixels = 10;
/// Between the nearest lane and the cards, for the arrowheads.
const APPROACH: Pixels = 18;

#[derive(Clone, Copy)]
pub struct Wire {
    pub target: PartId,
    /// The state in whose gutter it runs.
    pub holder: PartId,
    /// From the gutter's left edge.
    pub offset: Pixels,
}

#[derive(Default)]
pub struct Wiring {
    /// By their transitions.
    pub wires: BTreeMap<PartId, Wire>,
    lanes: HashMap<PartId, usize>,
}

/// The wires in one gutter that lead to one state. They share a lane, as branches share a trunk.
struct Bundle {
    target: PartId,
    transitions: Vec<PartId>,
    /// Parts stand from top to bottom in the order of their ids.
    top: PartId,
    bottom: PartId,
}

impl Wiring {
    pub fn new(diagram: &Diagram) -> Wiring {
        let mut gutters = BTreeMap::<PartId, BTreeMap<PartId, Bundle>>::new();
        for row in diagram.ids() {
            let Shape::Transition { target: Some(target) } = diagram[row].shape else { continue };
            // A wire starts at the edge of the card that holds its row, and so outside that card.
            let around_row: Vec<_> = diagram.lineage(row).skip(2).collect();
            let Some(holder) = diagram.lineage(target).skip(1).find(|outer| around_row.contains(outer)) else {
                continue;
            };
            let new = Bundle { target, transitions: Vec::new(), top: target, bottom: target };
            let bundle = gutters.entry(holder).or_default().entry(target).or_insert(new);
            bundle.transitions.push(row);
            (bundle.top, bundle.bottom) = (bundle.top.min(row), bundle.bottom.max(row));
        }
        let mut wiring = Wiring::default();
        gutters.into_iter().for_each(|(holder, bundles)| wiring.fill(holder, bundles.into_values().collect()));
        wiring
    }

    /// Short bundles get the lanes nearest the cards, where fewer wires cross them.
    fn fill(&mut self, holder: PartId, mut bundles: Vec<Bundle>) {
        bundles.sort_by_key(|bundle| bundle.bottom.0 - bundle.top.0);
        let mut lanes: Vec<Vec<Bundle>> = Vec::new();
        for bundle in bundles {
            let is_apart = |other: &Bundle| other.bottom < bundle.top || bundle.bottom < other.top;
            match lanes.iter_mut().find(|lane| lane.iter().all(is_apart)) {
                Some(lane) => lane.push(bundle),
                None => lanes.push(vec![bundle]),
            }
        }
        self.lanes.insert(holder, lanes.len());
        for (position, lane) in lanes.iter().rev().enumerate() {
            for &Bundle { target, ref transitions, .. } in lane {
                let wire = Wire { target, holder, offset: position as Pixels * LANE + LANE / 2 };
                self.wires.extend(transitions.iter().map(|&row| (row, wire)));
            }
        }
    }

    /// The room that a state leaves to the left of the cards inside it.
    pub fn gutter(&self, state: PartId) -> Pixels {
        self.lanes.get(&state).map_or(0, |&lanes| lanes as Pixels * LANE + APPROACH)
    }
}
