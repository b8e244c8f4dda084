//! Works out an `Assert`, from what the agent shows of itself.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use aicc_compiler::base::Source;
use aicc_compiler::model::{
    Call, Constant, Expression, ExpressionKind, Passing, Place, Site, StateId, Type, side_taken,
};
use aicc_runtime::format::{Data, Nanos, Raw};
use aicc_runtime::random_between;
use aicc_runtime::{ActiveState, Value, limits};

use crate::failure::Untrue;
use crate::player::Player;

/// The inputs that a claim has read.
struct Seen {
    /// The file of what is being worked out: the scenario's, or inside a def the behaviour's.
    source: Arc<Source>,
    inputs: Vec<(Site, Constant)>,
}

impl Player<'_> {
    pub fn assert(&mut self, claim: &Expression, source: &Arc<Source>) -> Result<(), Untrue> {
        let mut seen = Seen { source: Arc::clone(source), inputs: Vec::new() };
        if bool::from_raw(self.evaluate(claim, &mut seen)) {
            return Ok(());
        }
        let mut asks_for_state = false;
        claim.walk(&mut |part| asks_for_state |= matches!(part.kind, ExpressionKind::In(_)));
        Err(Untrue { claim: claim.span, seen: seen.inputs, active: asks_for_state.then(|| self.innermost_states()) })
    }

    /// The paths of the active states that have no active state inside them.
    fn innermost_states(&self) -> Vec<String> {
        let mut paths: Vec<String> = Vec::new();
        for state in self.agent.view(self.stage.now()).active_states() {
            let path = state.path.to_string();
            paths.pop_if(|outer| path.starts_with(&format!("{outer}.")));
            paths.push(path);
        }
        paths
    }

    fn evaluate(&mut self, expression: &Expression, seen: &mut Seen) -> Raw {
        expression.evaluate(&mut |input| Some(self.input(input, seen).raw())).unwrap_or_default()
    }

    /// Unlike bits, this can spell a text.
    fn value(&mut self, expression: &Expression, seen: &mut Seen) -> Constant {
        expression.constant().unwrap_or_else(|| match &expression.kind {
            ExpressionKind::If(parts) => {
                let answer = self.evaluate(&parts[0], seen);
                self.value(side_taken(parts, answer), seen)
            }
            _ if expression.ty == Type::Text => self.input(expression, seen),
            _ => expression.ty.decode(self.evaluate(expression, seen)),
        })
    }

    fn input(&mut self, input: &Expression, seen: &mut Seen) -> Constant {
        let value = match &input.kind {
            ExpressionKind::Def(def) => {
                let outer = mem::replace(&mut seen.source, Arc::clone(&def.declaration.site.source));
                let value = self.value(&def.value, seen);
                seen.source = outer;
                value
            }
            // The game cannot tune a text.
            ExpressionKind::Parameter(_, parameter) if input.ty == Type::Text => match &parameter.passing {
                Passing::Optional(default) => default.clone(),
                Passing::Required | Passing::DeltaTime | Passing::Out => input.ty.zero(),
            },
            _ => input.ty.decode(self.read(input, seen).unwrap_or_default()),
        };
        seen.inputs.push((Site { source: Arc::clone(&seen.source), span: input.span }, value.clone()));
        value
    }

    /// What is absent reads as zero or false.
    fn read(&mut self, input: &Expression, seen: &mut Seen) -> Option<Raw> {
        let agent = self.agent.view(self.stage.now());
        let active = |wanted: StateId| agent.active_states().find(|state| state.id == wanted);
        match &input.kind {
            ExpressionKind::Variable(place @ Place::Group(_)) => {
                self.encode(&input.ty, self.stage.groups.borrow().get(place.name(), self.stage.now())?)
            }
            ExpressionKind::Variable(place) => {
                self.encode(&input.ty, self.loaded.get(&self.agent, place, self.stage.now())?)
            }
            ExpressionKind::Parameter(_, parameter) => {
                self.encode(&input.ty, agent.params().find(|it| it.name == parameter.declaration.name)?.value)
            }
            ExpressionKind::EventField(event, position) => {
                let name = &event.fields.get(*position)?.declaration.name;
                let (sent, data) = self.history.latest_events.get(event.declaration.name.as_str())?;
                let (_, value) = sent.fields.iter().zip(*data).find(|(field, _)| field.declaration.name == *name)?;
                self.encode(&input.ty, value.value())
            }
            ExpressionKind::Ask(call) => self.ask(call, &input.ty, seen),
            ExpressionKind::Random(ends) => {
                let [low, high] = ends.each_ref().map(|end| f32::from_raw(self.evaluate(end, seen)));
                Some(random_between(low, high, self.history.rng.u64(..)).to_raw())
            }
            ExpressionKind::DeltaTime => Some(seconds(self.history.dt)),
            ExpressionKind::TimeInState(state) if state.id == StateId::ROOT => {
                Some(seconds(self.stage.clock.get().time - self.history.started?))
            }
            ExpressionKind::TimeInState(state) => Some(seconds(active(state.id)?.time)),
            ExpressionKind::In(state) => Some(agent.is_active(state.id).to_raw()),
            ExpressionKind::CameFrom(state) => {
                let follows = |now: ActiveState| now.came_from.is_some_and(|path| path.to_string() == *state.path);
                Some(agent.active_states().any(follows).to_raw())
            }
            ExpressionKind::Running(action) => {
                Some(agent.running_nodes().any(|node| node.is_action && node.name == action.declaration.name).to_raw())
            }
            ExpressionKind::Literal(_)
            | ExpressionKind::Const(_)
            | ExpressionKind::Def(_)
            | ExpressionKind::If(_)
            | ExpressionKind::Ternary(..)
            | ExpressionKind::Apply(..)
            | ExpressionKind::All(_)
            | ExpressionKind::Any(_) => Some(self.evaluate(input, seen)),
        }
    }

    fn ask(&mut self, call: &Call, returns: &Type, seen: &mut Seen) -> Option<Raw> {
        let position = |name: &str| call.function.parameters.iter().position(|it| it.declaration.name == name);
        let arguments: Vec<_> = call.arguments.iter().map(|argument| self.value(argument, seen)).collect();
        let argument = |name: &str| Some(arguments.get(position(name)?)?.value());
        let answer = self.game.answer(&call.function.declaration.name, argument)?;
        for (name, value) in answer.writes() {
            let variable = position(name).and_then(|position| call.arguments.get(position));
            if let Some(ExpressionKind::Variable(place)) = variable.map(|variable| &variable.kind) {
                self.set(place, value.value());
            }
        }
        match call.function.item_type() {
            Some(_) => Some((answer.values.len().min(limits::LIST_ITEMS) as i32).to_raw()),
            None => self.encode(returns, answer.values.first()?.value()),
        }
    }

    fn encode(&self, ty: &Type, value: Value<'_>) -> Option<Raw> {
        self.loaded.schema().interface().encode(ty.runtime(), value)
    }
}

fn seconds(time: Duration) -> Raw {
    Nanos(time.as_nanos() as i64).seconds().to_raw()
}
