//! Runs a game's recording again, under the blob that ran or under a build of its source that has probes.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use aicc_compiler::base::spell_call;
use aicc_compiler::lower::{self, Detail, Lowered};
use aicc_compiler::model::{self, Subject};
use aicc_compiler::vocabulary::LineKind;
use aicc_runtime::dynamic::Schema;
use aicc_runtime::format::{Container, Directory, EntryKind, Item, Magic, PhaseId, Raw};
use aicc_runtime::record::{Moment, Recording};
use aicc_runtime::{Actions, Behaviour, Bindings, LoadError, Time};

use crate::game::Game;
use crate::stage::Stage;
use crate::trace::Trace;
use crate::{LoadedBehaviour, Observer, Tick};

/// A tick or a phase of a recording.
pub struct Replayed<'a> {
    /// The tick that it belongs to, with the game's own time.
    pub tick: Tick,
    pub phase: Option<&'a str>,
    /// What the game sent, such as `hit(amount: 3)`.
    pub events: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ReplayError {
    /// It is not the blob that ran, nor a source that compiles to that.
    OtherBehaviour,
    Unreadable(LoadError),
    /// In this tick, the behaviour did not make the calls that were recorded.
    Diverged(u64),
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReplayError::OtherBehaviour => f.write_str("this is not the blob that it recorded"),
            ReplayError::Unreadable(error) => error.fmt(f),
            ReplayError::Diverged(tick) => write!(f, "tick {tick} does not make the calls that were recorded"),
        }
    }
}

impl From<LoadError> for ReplayError {
    fn from(error: LoadError) -> Self {
        ReplayError::Unreadable(error)
    }
}

/// The blob that was recorded, if this behaviour compiles to it, but for its source lines.
pub fn recorded_blob(model: &model::Behaviour, recording: &Recording<'_>) -> Option<Vec<u8>> {
    let blob = lower::behaviour_as(model, Detail::Stripped, recording.version).ok()?.blob;
    (content_hash(&blob) == Ok(recording.content_hash)).then_some(blob)
}

/// What tells one version of a behaviour from another.
pub fn content_hash(blob: &[u8]) -> Result<u64, LoadError> {
    let directory = Directory::read(blob, Magic::Blob)?;
    Ok(Container { bytes: blob, directory: &directory }.content_hash())
}

/// Runs one recording again. Under a blob the observer gets no probes, so it learns what the agent did and not why.
pub fn replay(recording: &Recording<'_>, subject: &Subject, observer: &mut dyn Observer) -> Result<(), ReplayError> {
    Replayer::default().replay(recording, subject, 0, observer)
}

/// Runs the recordings of one agent again as one run, through its reloads.
#[derive(Default)]
pub struct Replayer {
    latest: Option<Rc<Builds>>,
    /// The content hash of what the observer last saw the agent in.
    seen_in: Option<u64>,
    last_tick: Option<Time>,
}

/// One version of a behaviour, as it ran and as it is run again.
struct Builds {
    subject: Subject,
    content_hash: u64,
    recorded: Behaviour<Schema>,
    loaded: Rc<LoadedBehaviour>,
}

impl Builds {
    /// Under the game's own schema, so that its variables lie where they did and its numbers mean the same.
    fn new(subject: &Subject, schema: &Schema, format: u16, number: usize) -> Result<Builds, ReplayError> {
        let (model, plain, build) = match subject {
            Subject::Blob(blob) => (None, blob.to_vec(), Lowered { blob: blob.to_vec(), probes: Vec::new() }),
            Subject::Source(model) => {
                let lower = |detail| lower::behaviour_as(model, detail, format).or(Err(ReplayError::OtherBehaviour));
                (Some(model), lower(Detail::Stripped)?.blob, lower(Detail::Probes)?)
            }
        };
        Ok(Builds {
            subject: subject.clone(),
            content_hash: content_hash(&plain)?,
            recorded: Behaviour::load(schema.clone(), &plain)?,
            loaded: Rc::new(LoadedBehaviour::link(0, number, model, build, schema.clone())?),
        })
    }

    fn are_of(&self, subject: &Subject, schema: &Schema) -> bool {
        let is_same = match (&self.subject, subject) {
            (Subject::Source(own), Subject::Source(other)) => Arc::ptr_eq(own, other),
            (Subject::Blob(own), Subject::Blob(other)) => own == other,
            _ => false,
        };
        is_same && self.loaded.schema().schema() == schema.schema()
    }
}

impl Replayer {
    /// Runs the moments of the next recording from `first_tick` on. `subject` is the blob that ran, or its source.
    pub fn replay(
        &mut self,
        recording: &Recording<'_>,
        subject: &Subject,
        first_tick: u64,
        observer: &mut dyn Observer,
    ) -> Result<(), ReplayError> {
        let is_recorded = match (self.latest.as_ref().filter(|it| it.are_of(subject, &recording.schema)), subject) {
            (Some(latest), _) => latest.content_hash == recording.content_hash,
            (None, Subject::Source(model)) => recorded_blob(model, recording).is_some(),
            (None, Subject::Blob(blob)) => content_hash(blob)? == recording.content_hash,
        };
        is_recorded.then_some(()).ok_or(ReplayError::OtherBehaviour)?;
        let builds = self.load(subject, &recording.schema, recording.version)?;
        let Builds { recorded, loaded, .. } = &*builds;
        let stage = Rc::new(Stage::new(0.0, Trace::new(observer, 0)));
        let mut game = Game::new(&stage, None, loaded);

        let mut readable = recording.moments(recorded.agent_size()).map_while(Result::ok);
        let first_time = readable.find(|moment| moment.phase.is_none()).map(|tick| tick.now);
        for moment in recording.moments(recorded.agent_size()) {
            let moment = moment?;
            // A phase at a later time than the last tick leads up to the next.
            let is_later = self.last_tick.map_or(first_time == Some(moment.now), |last| last < moment.now);
            let number = moment.ticks.saturating_add((moment.phase.is_some() && is_later).into());
            self.last_tick = moment.phase.map_or(Some(moment.now), |_| self.last_tick);
            if number < first_tick {
                continue;
            }
            let mut agent = moment.agent(recorded, &loaded.behaviour);
            if self.has_reloaded(&builds) {
                stage.trace.borrow_mut().observer.reloaded(since_start(moment.now), agent.view(moment.now));
            }
            (stage.trace.borrow_mut().tick, game.recorded) = (number, Some(moment.replies));
            let outcome = moment.run(&mut agent, &mut game);
            if moment.phase.is_none() {
                game.log(LineKind::Result, format_args!("{:?}", outcome.status));
            }
            if !game.recorded.is_some_and(|replies| replies.were_followed()) {
                return Err(ReplayError::Diverged(number));
            }
            let replayed = Replayed::new(&moment, number, &recording.schema);
            stage.trace.borrow_mut().observer.replayed(replayed, agent.view(moment.now));
        }
        Ok(())
    }

    /// Shows the observer the agent between two ticks, from a save that the game made at `now` under `ran`.
    pub fn show(
        &mut self,
        ran: &Behaviour<Schema>,
        subject: &Subject,
        (save, now): (&[u8], Time),
        observer: &mut dyn Observer,
    ) -> Result<(), ReplayError> {
        let format = Directory::read(ran.unlinked_blob(), Magic::Blob)?.version;
        let builds = self.load(subject, ran.bindings(), format)?;
        let stage = Rc::new(Stage::new(0.0, Trace::new(observer, 0)));
        let mut agent = builds.recorded.spawn(0);
        agent.restore(save, Actions::Resume, &mut Game::new(&stage, None, &builds.loaded), now)?;
        let observer = &mut stage.trace.borrow_mut().observer;
        match self.has_reloaded(&builds) {
            true => observer.reloaded(since_start(now), agent.view(now)),
            false => observer.shown(since_start(now), agent.view(now)),
        }
        Ok(())
    }

    fn load(&mut self, subject: &Subject, schema: &Schema, format: u16) -> Result<Rc<Builds>, ReplayError> {
        let builds = match &self.latest {
            Some(latest) if latest.are_of(subject, schema) => return Ok(Rc::clone(latest)),
            latest => Builds::new(subject, schema, format, latest.as_ref().map_or(0, |it| it.loaded.number + 1))?,
        };
        Ok(Rc::clone(self.latest.insert(Rc::new(builds))))
    }

    /// It is true once for each change of version.
    fn has_reloaded(&mut self, now_in: &Builds) -> bool {
        self.seen_in.replace(now_in.content_hash).is_some_and(|before| before != now_in.content_hash)
    }
}

impl<'a> Replayed<'a> {
    fn new(moment: &Moment<'a>, number: u64, schema: &'a Schema) -> Self {
        let phase =
            |id: PhaseId| schema.interface().of_kind(EntryKind::Phase).find(|it| it.link() == usize::from(id.0));
        Replayed {
            tick: Tick { number, time: since_start(moment.now) },
            phase: moment.phase.and_then(phase).map(|phase| phase.name()),
            events: moment.events.iter().map(|(event, data)| written(event, data, schema)).collect(),
        }
    }
}

fn since_start(now: Time) -> Duration {
    Duration::from_nanos(now.as_nanos())
}

/// Such as `hit(amount: 3)`.
fn written(event: &Item<'_>, data: &[Raw], schema: &Schema) -> String {
    let field = |(field, &raw): (Item<'_>, _)| {
        Some(format!("{}: {}", field.name(), schema.interface().decode(field.ty()?, raw)?))
    };
    spell_call(event.name(), event.members().zip(data).filter_map(field))
}
