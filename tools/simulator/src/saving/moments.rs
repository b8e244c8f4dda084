//! Replays some ticks of a recording, and notes what the game did in each.

use std::mem;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use aicc_compiler::base::spell_call;
use aicc_compiler::base::text::ron_string;
use aicc_compiler::lower::{self, Detail};
use aicc_compiler::model;
use aicc_compiler::vocabulary::LineKind;
use aicc_runtime::dynamic::{GroupCall, Host, Invocation, Schema};
use aicc_runtime::format::{EntryKind, Item, Raw};
use aicc_runtime::glue::{GroupRequest, ListBuffer, Observation};
use aicc_runtime::record::{self, Recording};
use aicc_runtime::{Agent, Behaviour, Status, Time, View};

use super::replies::{Call, CallKind, Reply};
use super::{ScenarioError, literal};
use crate::game::Game;
use crate::stage::Stage;
use crate::trace::Trace;
use crate::{LoadedBehaviour, Observer, ReplayError, Replayed, recorded_blob, replay};

/// The ticks that a scenario is to repeat.
pub(super) struct Stretch {
    pub model: Arc<model::Behaviour>,
    /// Under the game's schema.
    pub loaded: Rc<LoadedBehaviour>,
    /// What the behaviour uses of its schema.
    pub used: Schema,
    /// At least one is a tick.
    pub moments: Vec<Moment>,
}

/// A tick, or a phase that the behaviour has hooks for or did something in.
pub(super) struct Moment {
    /// The game's number of the tick that it belongs to.
    pub tick: u64,
    /// On the game's clock.
    pub now: Time,
    /// Since the first moment. It stands still where the game's clock goes back.
    pub time: Duration,
    pub phase: Option<String>,
    /// As a `Send` writes them.
    pub events: Vec<String>,
    pub before: Agent<Schema>,
    pub after: Agent<Schema>,
    pub calls: Vec<Call>,
    pub group_uses: Vec<GroupUse>,
    /// Numbered as the scenario will number them.
    pub lines: Vec<String>,
}

/// A read or a write of a group's variable.
pub(super) struct GroupUse {
    pub variable: String,
    pub value: Raw,
    pub is_write: bool,
}

/// For each moment of a replay, the number of its tick and the name of its phase.
#[derive(Default)]
struct Labels(Vec<(u64, Option<String>)>);

impl Observer for Labels {
    fn replayed(&mut self, moment: Replayed<'_>, _: View<'_>) {
        self.0.push((moment.tick.number, moment.phase.map(String::from)));
    }
}

impl Stretch {
    pub fn replay(
        recording: &Recording<'_>,
        model: &Arc<model::Behaviour>,
        ticks: RangeInclusive<u64>,
    ) -> Result<Stretch, ScenarioError> {
        let blob = recorded_blob(model, recording).ok_or(ReplayError::OtherBehaviour)?;
        let (mut labels, mut unheard) = (Labels::default(), Labels::default());
        replay(recording, &model::Subject::Blob(blob[..].into()), &mut labels)?;

        // The scenario runs today's build, though the game may have run an older format.
        let build = lower::behaviour(model, Detail::Stripped).or(Err(ReplayError::OtherBehaviour))?;
        let (used, recorded) = (Schema::of_blob(&build.blob)?, Behaviour::load(recording.schema.clone(), &blob)?);
        let loaded = Rc::new(LoadedBehaviour::link(0, 0, Some(model), build, recording.schema.clone())?);
        let stage = Rc::new(Stage::new(0.0, Trace::new(&mut unheard, usize::MAX)));
        let mut listener = Listener { game: Game::new(&stage, None, &loaded), calls: Vec::new(), uses: Vec::new() };

        let mut moments: Vec<Moment> = Vec::new();
        for (moment, (tick, phase)) in recording.moments(recorded.agent_size()).zip(labels.0) {
            let is_unknown = |phase: &String| model.schema.phases.iter().all(|it| it.name != *phase);
            if !ticks.contains(&tick) || phase.as_ref().is_some_and(is_unknown) {
                continue;
            }
            let moment = moment?;
            let before = moment.agent(&recorded, &loaded.behaviour);
            let mut after = before.clone();
            stage.trace.borrow_mut().tick += u64::from(phase.is_none());
            listener.game.recorded = Some(moment.replies);
            let outcome = moment.run(&mut after, &mut listener);
            if phase.is_none() {
                listener.game.log(LineKind::Result, format_args!("{:?}", outcome.status));
            }
            let trace = stage.trace.borrow_mut().take();
            if !listener.game.recorded.is_some_and(|replies| replies.were_followed()) {
                return Err(ScenarioError::Unrepeatable(tick));
            } else if trace.dropped > 0 {
                return Err(ScenarioError::TooLong);
            }
            let (calls, group_uses) = (mem::take(&mut listener.calls), mem::take(&mut listener.uses));
            // Even a phase without hooks takes the `Immediately` transitions that are due.
            let has_no_hooks = |phase: &String| used.interface().find(EntryKind::Phase, phase).is_none();
            if trace.lines.is_empty() && phase.as_ref().is_some_and(has_no_hooks) {
                continue;
            }
            let since = |last: &Moment| Duration::from_nanos(moment.now.as_nanos().saturating_sub(last.now.as_nanos()));
            moments.push(Moment {
                tick,
                now: moment.now,
                time: moments.last().map_or(Duration::ZERO, |last| last.time + since(last)),
                phase,
                events: events(&moment, &recording.schema, &model.schema),
                before,
                after,
                calls,
                group_uses,
                lines: trace.lines,
            });
        }
        if moments.iter().all(|moment| moment.phase.is_some()) {
            return Err(ScenarioError::NoTicks);
        }
        Ok(Stretch { model: Arc::clone(model), loaded, used, moments })
    }

    pub fn ticks(&self) -> impl Iterator<Item = &Moment> + Clone {
        self.moments.iter().filter(|moment| moment.phase.is_none())
    }
}

/// A moment's events, as far as the source declares them. The game's schema may have more.
fn events(moment: &record::Moment<'_>, game: &Schema, source: &model::Schema) -> Vec<String> {
    let written = |(event, data): &(Item<'_>, Vec<Raw>)| {
        let declared = source.events.iter().find(|it| it.declaration.name == event.name())?;
        let fields = event.members().zip(data).filter_map(|(field, &raw)| {
            declared.fields.iter().find(|it| it.declaration.name == field.name())?;
            Some(format!("{}: {}", field.name(), decoded(game, field, raw)?))
        });
        Some(spell_call(event.name(), fields))
    };
    moment.events.iter().filter_map(written).collect()
}

/// A value of the item's type, as a scenario writes it.
fn decoded(schema: &Schema, item: Item<'_>, raw: Raw) -> Option<String> {
    schema.interface().decode(item.ty()?, raw).map(literal)
}

/// Notes each call with its recorded reply, and hands it on to the game of a replay.
struct Listener<'a> {
    game: Game<'a>,
    calls: Vec<Call>,
    uses: Vec<GroupUse>,
}

impl Listener<'_> {
    /// `reply` reads the answer from a copy of the replies, which also writes the `Out` arguments.
    fn note(
        &mut self,
        kind: CallKind,
        call: &mut Invocation<'_>,
        reply: impl FnOnce(record::Replies<'_>, &mut Invocation<'_>) -> Option<String>,
    ) {
        let [arguments, outs_before] = [EntryKind::Parameter, EntryKind::OutParameter].map(|it| given(call, it));
        let Some(answer) = self.game.recorded.and_then(|replies| reply(replies, call)) else { return };
        let mut outs = given(call, EntryKind::OutParameter);
        match kind {
            CallKind::Question { .. } => outs.retain(|_| answer == "true"),
            CallKind::Lasting | CallKind::Instant => outs.retain(|out| !outs_before.contains(out)),
        }
        self.calls.push(Call { function: call.function.name().into(), kind, arguments, reply: Reply { answer, outs } });
    }
}

/// The names and values of a call's parameters of one kind.
fn given(call: &Invocation<'_>, kind: EntryKind) -> Vec<(String, String)> {
    let parameters = call.function.parameters().filter(|parameter| parameter.kind() == kind);
    parameters.filter_map(|parameter| Some((parameter.name().into(), literal(call.argument(parameter)?)))).collect()
}

impl Host for Listener<'_> {
    fn ask(&mut self, mut call: Invocation<'_>) -> Raw {
        let (schema, function) = (call.schema, call.function);
        let written = |raw| decoded(schema, function, raw).unwrap_or_else(|| (raw != Raw::ZERO).to_string());
        let kind = CallKind::Question { unanswered: Some(written(Raw::ZERO)) };
        self.note(kind, &mut call, |mut replies, call| Some(written(replies.answer(call))));
        self.game.ask(call)
    }

    fn list(&mut self, mut call: Invocation<'_>, list: &mut ListBuffer) {
        self.note(CallKind::Question { unanswered: Some("[]".into()) }, &mut call, |mut replies, call| {
            let (Raw([length, ..]), mut buffer) = ({ replies }.answer(call), ListBuffer::empty());
            replies.list(call, &mut buffer);
            // A list that was too long has one more item than the buffer kept.
            let items = buffer.items().iter().chain([&Raw::ZERO]).take(length as usize);
            let items: Option<Vec<_>> = items.map(|&item| decoded(call.schema, call.function, item)).collect();
            Some(format!("[{}]", items?.join(", ")))
        });
        self.game.list(call, list);
    }

    fn call(&mut self, mut call: Invocation<'_>) {
        self.note(CallKind::Instant, &mut call, |mut replies, call| {
            replies.answer(call);
            Some(format!("{:?}", Status::Success))
        });
        self.game.call(call);
    }

    fn act(&mut self, mut call: Invocation<'_>, starting: bool, now: Time, memory: &mut [u8]) -> Status {
        self.note(CallKind::Lasting, &mut call, |mut replies, call| Some(format!("{:?}", replies.result(call))));
        self.game.act(call, starting, now, memory)
    }

    fn halt(&mut self, action: Item<'_>, memory: &[u8]) {
        self.game.halt(action, memory);
    }

    fn group(&mut self, call: GroupCall<'_>) -> Raw {
        let (name, request) = (call.entry.name().to_owned(), call.request);
        let answer = self.game.group(call);
        match request {
            GroupRequest::Get => self.uses.push(GroupUse { variable: name, value: answer, is_write: false }),
            GroupRequest::Set(value) => self.uses.push(GroupUse { variable: name, value, is_write: true }),
            GroupRequest::IsFree(_) | GroupRequest::Hold(..) => self.calls.push(Call {
                function: ron_string(&name),
                kind: CallKind::Question { unanswered: None },
                arguments: Vec::new(),
                reply: Reply { answer: (answer != Raw::ZERO).to_string(), outs: Vec::new() },
            }),
            GroupRequest::Release(_) => {}
        }
        answer
    }

    fn observe(&mut self, schema: &Schema, observation: Observation) {
        self.game.observe(schema, observation);
    }
}
