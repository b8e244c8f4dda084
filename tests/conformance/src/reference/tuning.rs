//! Tuning a parameter, and the durations and counts that follow it while they run.

use super::agent::{Agent, Site};
use super::graph::StateIndex;
use super::time::Countdown;
use super::tree::NodeIndex;
use crate::ast::{Decorator, Expr, Function, Node, Param, Passing};
use crate::value::Value;

impl Agent<'_> {
    /// Without a value, the parameter has its default again.
    pub fn tune(&mut self, param: Param, value: Option<Value>) {
        let Passing::Optional(default) = param.passing else { panic!("`{}` has no default", param.name) };
        self.bind(param.name, value.unwrap_or(default).widened_to(param.ty));
        (0..self.nodes.len()).for_each(|id| self.update_node(id));
        self.active_states().into_iter().for_each(|id| self.update_state(id));
    }

    fn update_node(&mut self, id: NodeIndex) {
        use Decorator::{Cooldown, Every, Repeat, Retry, Timeout};
        let site = self.nodes[id].site;
        match self.nodes[id].node {
            Node::Wait(seconds) | Node::Decorated(Timeout(seconds) | Every(seconds, _), _) => {
                self.nodes[id].visit.countdown = self.updated(self.nodes[id].visit.countdown, seconds, site);
            }
            Node::Decorated(Cooldown(seconds, _), _) => {
                self.nodes[id].cooldown = self.nodes[id].cooldown.map(|it| self.updated(it, seconds, site));
            }
            Node::Decorated(Repeat(times) | Retry(times), _) if self.is_fixed(times, site) => {
                self.nodes[id].visit.times = self.evaluate(times, site).int();
            }
            _ => {}
        }
    }

    fn update_state(&mut self, id: StateIndex) {
        let site = Site::in_state(id);
        for (position, transition) in self.states[id].state.all_transitions().enumerate() {
            if let (Some(delay), Some(after)) = (self.states[id].delays[position], &transition.after) {
                self.states[id].delays[position] = Some(self.updated(delay, after, site));
            }
            if let (Some(so_far), Some(held)) = (self.states[id].held[position], &transition.held) {
                self.states[id].held[position] = Some(self.updated(so_far, held, site));
            }
        }
    }

    fn updated(&mut self, countdown: Countdown, seconds: &Expr, site: Site) -> Countdown {
        if !self.is_fixed(seconds, site) {
            return countdown;
        }
        Countdown::new(countdown.since, self.evaluate(seconds, site).float())
    }

    /// Whether a value is made only of parameters and constants.
    pub fn is_fixed(&self, value: &Expr, site: Site) -> bool {
        let mut is_fixed = true;
        value.clone().for_each(&mut |part| {
            is_fixed &= match part {
                Expr::Name(name) => self.is_fixed_name(name, site),
                Expr::Function(function, _) => *function != Function::Random,
                Expr::Literal(_)
                | Expr::Negate(_)
                | Expr::Not(_)
                | Expr::Binary(..)
                | Expr::Component(..)
                | Expr::If(_) => true,
                _ => false,
            }
        });
        is_fixed
    }
}
