//! Where to tell of a node that is gone, and the label that would keep it.

use std::sync::Arc;

use aicc_runtime::forecast::Part;
use aicc_runtime::format::{Container, IdRange, NodeId, NodeKind, StateId};

use super::{ACCEPT, Advisor};
use crate::base::Span;
use crate::base::text::ron_string;
use crate::expand::ExpandedNode;
use crate::model::Site;

impl Advisor<'_> {
    /// The node as it is written, as far as its first line goes.
    pub(super) fn node_site(&self, new: NodeId) -> Site {
        let ExpandedNode { written, scope, .. } = self.expansion[new];
        let source = Arc::clone(&self.expansion[scope].behaviour.source);
        let length = source.text()[written.span.range()].lines().next().unwrap_or_default().len();
        Site { source, span: Span { end: written.span.start + length as u32, ..written.span } }
    }

    pub(super) fn node_gone(&mut self, old: NodeId) -> (Site, String) {
        let place = self.place_of_node(old);
        let successor = place.filter(|_| kind(self.old, old).has_tally()).and_then(|it| self.successor_near(old, it));
        let site = match successor.or(place) {
            Some(node) => self.node_site(node),
            None => self.place_of_state(self.forecast.owner(old).unwrap_or(StateId::ROOT)),
        };
        let Some(successor) = successor else { return (site, format!("it is gone from here; {ACCEPT}")) };
        self.offered_parts.insert(Part::Node(successor));
        let help = match labelled(self.old, old) {
            Some(pattern) => format!(
                "if this is that node, give it the label that it shipped with, and give that label to no other node: \
                 `{pattern}`"
            ),
            None => "it shipped without a label, so saves recognise it only by the nodes inside it: keep one of those \
                     nodes in it"
                .into(),
        };
        (site, format!("{help}; {ACCEPT}"))
    }

    /// The new node that stands where an old one stood.
    fn place_of_node(&self, gone: NodeId) -> Option<NodeId> {
        let (forecast, old, new) = (self.forecast, self.old.nodes(), self.new.nodes());
        if let Some(content) = ids(old.subtree(gone)).find_map(|it| forecast.partner(it)) {
            return Some(content);
        }
        let roots = || {
            let tree = match forecast.owner(gone) {
                Some(state) => self.expansion[forecast.heir(state)?].tree,
                None => (!self.new.is_graph()).then_some(NodeId::ROOT),
            };
            old.lineage(gone).last().zip(tree)
        };
        let (before, after) = old.lineage(gone).find_map(|it| Some((it, forecast.partner(it)?))).or_else(roots)?;
        let mut earlier = (before.0..gone.0).rev().filter_map(|it| forecast.partner(NodeId(it)));
        let Some(previous) = earlier.find(|&it| new.is_inside(it, after)) else {
            return new.children(after).next().or(Some(after));
        };
        let following = NodeId(new.subtree(previous).end());
        if new.is_inside(following, after) { Some(following) } else { new.child_towards(after, previous) }
    }

    /// A new node of an old one's kind, as near to `place` as there is one.
    fn successor_near(&self, old: NodeId, place: NodeId) -> Option<NodeId> {
        let nodes = self.new.nodes();
        nodes.lineage(place).flat_map(|around| ids(nodes.subtree(around))).find(|&node| {
            let part = Part::Node(node);
            kind(self.new, node) == kind(self.old, old)
                && self.forecast.is_new(part)
                && !self.offered_parts.contains(&part)
        })
    }
}

fn ids(IdRange { first, count }: IdRange) -> impl Iterator<Item = NodeId> {
    (first..=u16::MAX).take(count.into()).map(NodeId)
}

fn kind(blob: Container<'_>, node: NodeId) -> NodeKind {
    blob.nodes().row(node).map_or(NodeKind::Fail, |row| row.kind)
}

/// The decorators from a node to the unique label that identifies it, such as `Named("gift", MaxSuccesses(..))`.
fn labelled(blob: Container<'_>, node: NodeId) -> Option<String> {
    let nodes = blob.nodes();
    let label = |id| {
        let identity = blob.identity(id).filter(|_| kind(blob, id) == NodeKind::Named);
        identity.map(|identity| blob.strings().get(identity.label))
    };
    let has_one_child = |&id: &NodeId| nodes.children(id).count() == 1;
    let (around, inside) = (nodes.lineage(node), ids(nodes.subtree(node)));
    let named = (around.take_while(has_one_child).chain(inside.take_while(has_one_child)))
        .find(|&id| label(id).is_some() && nodes.ids().filter(|&other| label(other) == label(id)).count() == 1)?;

    // A chain of only children has consecutive numbers.
    let chain = (named.min(node).0..=named.max(node).0).rev().map(NodeId);
    Some(chain.fold(String::new(), |inner, id| {
        let name = kind(blob, id).name();
        match (label(id), inner.as_str()) {
            (Some(label), "") => format!("{name}({}, ..)", ron_string(label)),
            (Some(label), _) => format!("{name}({}, {inner})", ron_string(label)),
            (None, "") => format!("{name}(..)"),
            (None, _) => format!("{name}(.., {inner})"),
        }
    }))
}
