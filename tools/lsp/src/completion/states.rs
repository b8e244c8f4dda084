//! The states of a graph, each by a name that means it from where the cursor is.

use std::collections::HashMap;

use aicc_compiler::check::Symbol;
use aicc_compiler::vocabulary::Field;

use super::Request;
use super::item::{Offer, Rank};
use crate::expected::Expected;

impl Request<'_> {
    /// Once `typed` has a dot, these are the states directly inside the one that it names.
    pub(super) fn states(&self, expected: &Expected, typed: &str) -> Vec<Offer> {
        let here = &self.context.state[..];
        let is_initial = matches!(expected, Expected::Field(Field { name: "initial", .. }));
        let mut states: Vec<(&Symbol, Vec<&str>)> = Vec::new();
        for symbol in self.symbols {
            if let Symbol::State(_, path) = symbol {
                states.push((symbol, path.split('.').collect()));
            }
        }
        states.retain(|(_, path)| !is_initial || parent(path).starts_with(here));

        if let Some((owner, _)) = typed.rsplit_once('.') {
            let owner: Vec<&str> = owner.split('.').collect();
            states.retain(|(_, path)| match &owner[..] {
                ["", from_top @ ..] => parent(path) == from_top,
                ending => parent(path).ends_with(ending),
            });
            return states.iter().map(|(symbol, _)| Offer::symbol(symbol, Rank::Fitting)).collect();
        }

        let near = if is_initial { here } else { parent(here) };
        let mut namesakes: HashMap<&str, usize> = HashMap::new();
        states.iter().for_each(|(symbol, _)| *namesakes.entry(symbol.name()).or_default() += 1);
        let offer = |(symbol, path): &(&Symbol, Vec<&str>)| {
            let is_near = parent(path) == near;
            let mut offer = Offer::symbol(symbol, if is_near { Rank::Fitting } else { Rank::Declared });
            if !is_near && namesakes[symbol.name()] > 1 {
                offer.label = if path.len() == 1 { format!(".{}", path[0]) } else { path.join(".") };
            }
            offer
        };
        states.iter().map(offer).collect()
    }
}

fn parent<'p, 'n>(path: &'p [&'n str]) -> &'p [&'n str] {
    path.split_last().map_or(&[], |(_, parent)| parent)
}
