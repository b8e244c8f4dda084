//! A branch of a `Selector` that acts before it asks, and so interrupts those below on every tick.

use aicc_runtime::format::{NodeId, NodeKind};

use super::Trees;
use super::traits::Opening;
use crate::base::{Code, Problem};

impl Trees<'_> {
    /// Only the first, since one change of the `Selector` may mend them all.
    pub(super) fn unguarded_branch(&self, selector: NodeId) -> Option<Problem> {
        if self.expansion[selector].kind != NodeKind::Selector {
            return None;
        }
        let dead_end = self.traits(selector).dead_end;
        let branches = self.expansion[selector].children.iter().copied().take_while(|&branch| Some(branch) != dead_end);
        let mut tried_again =
            branches.filter(|&branch| self.is_tried_again(branch, selector) && self.owns_either(branch, selector));
        let start = tried_again.find_map(|branch| match self.traits(branch).opening {
            Opening::Start(start) => Some(start),
            _ => None,
        })?;
        let name = self.name(start);
        let message = format!("{name} has no test ahead of it, so it interrupts the branches below on every tick");
        let help = "start this branch with a test, as in `Sequence([If(..), ..])`; to try each branch only once, write \
                    `TryInOrder` in place of `Selector`";
        Some(Problem::new(Code::UnguardedBranch, self.span(start), message, help))
    }
}
