//! Reads a recording, for a tool that runs its moments again.

use alloc::vec::Vec;

use super::{Head, RESULTS, Reply, event, outs};
use crate::dynamic::{self, Invocation, Schema};
use crate::format::{Container, Directory, EventId, Field, FunctionId, Item, Magic, PhaseId, Raw, Saved, Section};
use crate::host::ListBuffer;
use crate::migrate::copy_to_build;
use crate::{Agent, Behaviour, Bindings, LoadError, Outcome, Status, Time};

const INCOMPLETE: LoadError = LoadError::Damaged("a part of it is missing");

/// What a [`Recorder`](super::Recorder) wrote under one version of a behaviour.
pub struct Recording<'a> {
    /// The game's, which may have grown apart from the source's.
    pub schema: Schema,
    /// The [`Container::content_hash`] of the blob that ran.
    pub content_hash: u64,
    /// The format version of that blob.
    pub version: u16,
    /// That blob, not yet verified. A recording of version 1 has none.
    pub blob: Option<&'a [u8]>,
    moments: Unread<'a>,
}

/// One tick or phase.
pub struct Moment<'a> {
    /// How many ticks had begun, this one included.
    pub ticks: u64,
    /// The game's time.
    pub now: Time,
    /// The phase, unless it is a tick.
    pub phase: Option<PhaseId>,
    /// What the game sent, each with the values of its fields.
    pub events: Vec<(Item<'a>, Vec<Raw>)>,
    /// What the game said when it was called.
    pub replies: Replies<'a>,
    agent: &'a [u8],
}

impl<'a> Recording<'a> {
    /// Checks the envelopes of a file, and gives a recording for each version of the behaviour, oldest first. There are
    /// none if it holds no moment.
    ///
    /// # Errors
    ///
    /// If the bytes are truncated, damaged, foreign or newer.
    pub fn read(bytes: &'a [u8]) -> Result<Vec<Recording<'a>>, LoadError> {
        let earlier = bytes.get(Directory::read(bytes, Magic::Recording)?.range(Section::EarlierRecordings));
        let files = Unread(earlier.unwrap_or_default()).pieces().chain([Ok(bytes)]);
        files.filter_map(|file| file.and_then(Recording::read_latest).transpose()).collect()
    }

    fn read_latest(bytes: &'a [u8]) -> Result<Option<Recording<'a>>, LoadError> {
        let directory = Directory::read(bytes, Magic::Recording)?;
        let section = |section| bytes.get(directory.range(section)).unwrap_or_default();
        if section(Section::Agent).is_empty() {
            return Ok(None);
        }
        let schema = Schema::new(section(Section::Schema).into()).or(Err(INCOMPLETE))?;
        let Saved { content_hash, .. } = Container { bytes, directory: &directory }.saved().get(0).ok_or(INCOMPLETE)?;
        let blob = Some(section(Section::RecordedBlob)).filter(|blob| !blob.is_empty());
        // Without the blob, a recording has the version of that.
        let version =
            blob.map_or(Ok(directory.version), |blob| Directory::read(blob, Magic::Blob).map(|it| it.version))?;
        Ok(Some(Recording { schema, content_hash, version, blob, moments: Unread(section(Section::Agent)) }))
    }

    /// Its moments, oldest first, for agents of this size. One that is damaged is an error, and the last.
    pub fn moments(&self, agent_size: usize) -> impl Iterator<Item = Result<Moment<'_>, LoadError>> {
        let read = move |bytes: Result<_, _>| Moment::read(bytes?, &self.schema, agent_size).ok_or(INCOMPLETE);
        self.moment_bytes()
            .map(read)
            .scan(true, |were_whole, moment| core::mem::replace(were_whole, moment.is_ok()).then_some(moment))
    }

    /// The [`Moment::ticks`] of each of its moments, oldest first.
    pub fn ticks(&self) -> impl Iterator<Item = u64> {
        self.moment_bytes().map_while(|bytes| Some(Unread(bytes.ok()?).take::<Head>()?.ticks))
    }

    pub(super) fn moment_bytes(&self) -> impl Iterator<Item = Result<&'a [u8], LoadError>> + use<'a> {
        self.moments.pieces()
    }
}

impl<'a> Moment<'a> {
    pub(crate) fn read(bytes: &'a [u8], schema: &'a Schema, agent_size: usize) -> Option<Moment<'a>> {
        let mut bytes = Unread(bytes);
        let head = bytes.take::<Head>()?;
        let agent = bytes.bytes(agent_size)?;
        let read_event = |_| {
            let event = event(schema.interface(), bytes.take()?)?;
            Some((event, event.members().map(|_| bytes.take()).collect::<Option<_>>()?))
        };
        let events = (0..head.events).map(read_event).collect::<Option<_>>()?;
        Some(Moment {
            ticks: head.ticks,
            now: Time::from_nanos(head.now),
            phase: (!head.is_tick).then_some(head.phase),
            events,
            replies: Replies { unread: bytes, has_diverged: false },
            agent,
        })
    }

    /// The agent as it was before this moment, moved from the behaviour that ran to another build of the same source.
    pub fn agent<R: Bindings, S: Bindings>(&self, recorded: &Behaviour<R>, build: &Behaviour<S>) -> Agent<S> {
        Agent::new(build, copy_to_build(recorded, self.agent, build, self.now), 0)
    }

    /// Runs the tick with its events, or else the phase, which counts as `Running`. The host gives the replies.
    pub fn run(&self, agent: &mut Agent<Schema>, host: &mut (impl dynamic::Host + ?Sized)) -> Outcome {
        if let Some(phase) = self.phase {
            return Outcome { status: Status::Running, fault: agent.phase(host, self.now, phase) };
        }
        let event = |(event, fields): &(Item, Vec<Raw>)| dynamic::Event::new(EventId(event.link() as u16), fields);
        agent.tick(host, self.now, &Vec::from_iter(self.events.iter().map(event)))
    }
}

/// The game's side of one moment, in the order in which it was called.
#[derive(Clone, Copy)]
pub struct Replies<'a> {
    unread: Unread<'a>,
    has_diverged: bool,
}

impl Replies<'_> {
    /// Writes the call's `Out` arguments as the game did, and gives its answer.
    pub fn answer(&mut self, call: &mut Invocation<'_>) -> Raw {
        let answer = self.next(call);
        self.has_diverged |= answer.is_none();
        answer.unwrap_or_default()
    }

    /// Writes a lasting action's `Out` arguments as the game did, and gives its result.
    pub fn result(&mut self, call: &mut Invocation<'_>) -> Status {
        RESULTS.get(self.answer(call).0[0] as usize).copied().unwrap_or(Status::Failure)
    }

    /// Fills a list as the game did.
    pub fn list(&mut self, call: &mut Invocation<'_>, list: &mut ListBuffer) {
        let Raw([length, ..]) = self.answer(call);
        let is_whole = (0..length).all(|_| self.unread.take().map(|item| list.push(item)).is_some());
        self.has_diverged |= !is_whole;
    }

    /// What a group answered.
    pub fn group_answer(&mut self) -> Raw {
        let reply = self.unread.take::<Reply>().filter(|reply| reply.function == FunctionId::NONE);
        self.has_diverged |= reply.is_none();
        reply.map_or(Raw::ZERO, |reply| reply.answer)
    }

    /// Whether the calls so far were exactly those that were recorded.
    pub fn were_followed(&self) -> bool {
        !self.has_diverged && self.unread.0.is_empty()
    }

    fn next(&mut self, call: &mut Invocation<'_>) -> Option<Raw> {
        let reply =
            self.unread.take::<Reply>().filter(|reply| usize::from(reply.function.0) == call.function.link())?;
        for out in outs(call.function) {
            call.arguments().set_raw(out, self.unread.take()?);
        }
        Some(reply.answer)
    }
}

/// Unlike a [`Reader`], this notices the end.
#[derive(Clone, Copy)]
struct Unread<'a>(&'a [u8]);

impl<'a> Unread<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn take<F: Field>(&mut self) -> Option<F> {
        self.bytes(F::SIZE).map(F::read)
    }

    /// The rest, as pieces that each follow their length. One that is cut short is an error, and the last.
    fn pieces(mut self) -> impl Iterator<Item = Result<&'a [u8], LoadError>> {
        core::iter::from_fn(move || {
            let piece =
                (!self.0.is_empty()).then(|| self.take::<u32>().and_then(|length| self.bytes(length as usize)))?;
            if piece.is_none() {
                self.0 = &[];
            }
            Some(piece.ok_or(INCOMPLETE))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::Writer;

    #[test]
    fn a_damaged_moment_is_the_last() {
        let schema = Schema::new(Writer::default().finish(Magic::Schema)).unwrap();
        for length in 1..10 {
            let recording = Recording {
                schema: schema.clone(),
                content_hash: 0,
                version: 1,
                blob: None,
                moments: Unread(&[0; 10][..length]),
            };
            assert_eq!(Vec::from_iter(recording.moments(0).take(2).map(Result::err)), [Some(INCOMPLETE)]);
        }
    }
}
