//! Generates what asks for a list, and the game's answers.

use super::Generator;
use crate::ast::{Call, Expr, Function, Items, Node, Operator, Step};
use crate::schema::{self, Signature};
use crate::value::Type;

impl Generator {
    pub(super) fn list(&mut self) -> Call {
        let query = self.pick_from(schema::LISTS);
        self.call(query)
    }

    pub(super) fn items(&mut self) -> Items {
        let among = self.list();
        Items { into: Expr::Name(self.out_argument(item_type(&among))), among }
    }

    pub(super) fn best(&mut self) -> Node {
        let items = self.items();
        let score = if self.percent(70) { self.measure(&items) } else { self.value(Type::Float) };
        let filter = self.maybe(50, |this| match this.roll(3) {
            0 => this.without_writes(Self::guard),
            _ => {
                let comparison = this.pick(&[Operator::Less, Operator::Greater, Operator::NotEqual]);
                Expr::binary(this.measure(&items), comparison, Expr::Literal(this.literal(Type::Float)))
            }
        });
        Node::Best { items, score, filter }
    }

    /// A number that tells the items apart.
    fn measure(&mut self, items: &Items) -> Expr {
        let item = items.into.clone();
        let number = match item_type(&items.among) {
            Type::Handle => {
                Expr::Component(Box::new(Expr::Ask(Call { name: "position_of", args: vec![("who", item)] })), 0)
            }
            Type::Vec3 => Expr::Function(Function::Length, vec![item]),
            Type::Int if self.percent(30) => Expr::Count(Call { name: "gaps", args: vec![("rank", item)] }),
            Type::Int | Type::Float => item,
            ty => {
                let is_favoured = Expr::binary(item, Operator::Equal, Expr::Name(self.assignable(ty)));
                Expr::If(Box::new([is_favoured, Expr::int(0), Expr::int(1)]))
            }
        };
        match self.roll(4) {
            0 => Expr::Negate(Box::new(number)),
            // Dividing by a variable gives infinities and NaN.
            1 => Expr::binary(number, Operator::Divide, Expr::Name(self.assignable(Type::Int))),
            _ => number,
        }
    }

    pub(super) fn list_answer(&mut self, query: &Signature) -> Step {
        let pattern = self.pattern(query);
        let items = (0..self.pick(&[0, 1, 2, 3, 3, 5])).map(|_| self.game_value(item_type(&pattern))).collect();
        Step::AnswerList(pattern, items)
    }
}

fn item_type(list: &Call) -> Type {
    schema::signature(list.name).returns.expect("a list has items")
}
