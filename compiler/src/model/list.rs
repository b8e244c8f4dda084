//! What the nodes that choose from a list are given.

use super::{Call, Expression, ExpressionKind, Place};

/// The fields of a `Best` or a `ForEach`. They are all expressions, so that a pass over those misses none.
#[derive(Debug)]
pub struct ListFields(Vec<Expression>);

impl ListFields {
    /// From `into` and `among`, and for a `Best` then `score` and `where`.
    pub(crate) fn new(fields: Vec<Expression>) -> ListFields {
        ListFields(fields)
    }

    pub fn expressions(&self) -> &[Expression] {
        &self.0
    }

    pub fn variable(&self) -> &Place {
        let ExpressionKind::Variable(place) = &self.0[0].kind else { unreachable!("`into` is a variable") };
        place
    }

    /// The list as a value, which is how many items it has.
    pub fn count(&self) -> &Expression {
        &self.0[1]
    }

    pub fn list(&self) -> &Call {
        let ExpressionKind::Ask(call) = &self.count().kind else { unreachable!("`among` is a query") };
        call
    }

    /// The `score` and the `where` of a `Best`.
    pub fn rating(&self) -> Option<&[Expression; 2]> {
        self.0[2..].first_chunk()
    }
}
