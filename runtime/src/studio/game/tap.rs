//! What each agent and crowd carries for the studio, and how a tick runs while the studio watches it.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::{Deref, Range};
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::log::{Captured, Log};
use super::starts::Probed;
use super::{lock, name_of};
use crate::host::{Event, Observation};
use crate::record::{Run, Sink};
use crate::studio::protocol::{AgentId, Breakpoint, Breakpoints, ContentHash, Trigger};
use crate::{Behaviour, Bindings, Dispatch, Outcome, StateId};

/// The breakpoints of a page. New ones make a new watch, so that ticks can read them without a lock.
pub(crate) struct Watch {
    breakpoints: Vec<Breakpoint>,
    probed: Vec<Probed>,
    log: Arc<Log>,
    /// Agents may outlive the page, and let go of its watch when they see this.
    is_over: AtomicBool,
}

/// Ends the watch when it is dropped.
pub(super) struct OwnedWatch(Arc<Watch>);

impl Deref for OwnedWatch {
    type Target = Arc<Watch>;

    fn deref(&self) -> &Arc<Watch> {
        &self.0
    }
}

impl Drop for OwnedWatch {
    fn drop(&mut self) {
        self.0.is_over.store(true, Relaxed);
    }
}

impl Watch {
    pub(super) fn start(Breakpoints { list, probed }: Breakpoints, log: &Arc<Log>) -> OwnedWatch {
        let probed = probed.into_iter().map(|(version, blob)| Probed::new(version, blob)).collect();
        OwnedWatch(Arc::new(Watch { breakpoints: list, probed, log: Arc::clone(log), is_over: AtomicBool::new(false) }))
    }

    /// Whether any breakpoint is for all agents of a behaviour.
    pub(super) fn is_for_any_kind(&self) -> bool {
        self.breakpoints.iter().any(|breakpoint| breakpoint.agent.is_none())
    }

    fn is_for_kind<S: Bindings>(&self, behaviour: &Behaviour<S>) -> bool {
        self.breakpoints.iter().any(|it| it.agent.is_none() && it.behaviour == name_of(behaviour))
    }

    /// The agents that are followed, or have breakpoints of their own.
    fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.log.followed().into_iter().chain(self.breakpoints.iter().filter_map(|breakpoint| breakpoint.agent))
    }

    /// The position of the first breakpoint that an agent has hit in a moment.
    fn find_hit<S: Bindings>(&self, agent: AgentId, behaviour: &Behaviour<S>, seen: &Seen<'_>) -> Option<usize> {
        let (version, mut replayed) = (ContentHash(behaviour.content_hash), None);
        self.breakpoints.iter().position(|breakpoint| {
            let is_triggered = breakpoint.agent.is_none_or(|only| only == agent)
                && match &breakpoint.trigger {
                    Trigger::Enter(path) => {
                        !seen.entered.is_empty() && behaviour.state(path).is_some_and(|it| seen.entered.contains(&it))
                    }
                    Trigger::Fault => seen.has_faulted,
                    Trigger::Start { version: wanted, node, probes } if *wanted == version => {
                        let probed = self.probed.iter().find(|probed| probed.version == version);
                        let replayed = replayed.get_or_insert_with(|| probed?.replay(behaviour, &seen.bytes));
                        replayed.as_ref().is_some_and(|replayed| replayed.has_started(*node, probes))
                    }
                    Trigger::Start { .. } => false,
                };
            is_triggered && breakpoint.behaviour == name_of(behaviour)
        })
    }
}

/// Names an agent or a crowd to the studio, and leads to the watch while that wants its ticks.
#[derive(Clone)]
pub(crate) struct Tap {
    /// The upper half of an [`AgentId`]. The lower is the index in a crowd.
    key: u32,
    watch: Option<Arc<Watch>>,
}

impl Tap {
    pub fn new<S>(behaviour: &Behaviour<S>) -> Tap {
        static NEXT_KEY: AtomicU32 = AtomicU32::new(0);
        Tap { key: NEXT_KEY.fetch_add(1, Relaxed), watch: lock(&behaviour.0.watch).upgrade() }
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.watch.is_some()
    }

    /// Whether every agent of the behaviour must be recorded.
    pub fn wants_all<S: Bindings>(&mut self, behaviour: &Behaviour<S>) -> bool {
        self.drop_old_watch();
        self.watch.as_ref().is_some_and(|watch| watch.is_for_kind(behaviour))
    }

    /// Those of these indices whose agents must be recorded for their own sake.
    pub fn wanted_in(&self, indices: Range<usize>) -> impl Iterator<Item = usize> {
        let agents = self.watch.iter().flat_map(|watch| watch.agents());
        agents.filter_map(|agent| self.index_of(agent)).filter(move |index| indices.contains(index))
    }

    /// The member at this index has been removed, and another may take its place.
    pub fn forget(&self, index: usize) {
        self.watch.iter().for_each(|watch| watch.log.forget(self.id(index)));
    }

    /// [Captures](Run::capture) a tick or a phase, for the studio as well as for `sink`.
    pub fn run<S: Dispatch<H>, E: Event, H: ?Sized>(
        &mut self,
        index: usize,
        run: Run<'_, S, E>,
        host: &mut H,
        ticks: u64,
        sink: &mut dyn Sink,
    ) -> Outcome {
        self.drop_old_watch();
        let Some(watch) = &self.watch else { return run.capture(host, ticks, sink) };
        let (agent, behaviour, is_tick) = (self.id(index), run.behaviour, run.is_tick());
        let bytes = Vec::with_capacity(run.state.len() + 256);
        let mut seen = Seen { also: sink, bytes, entered: Vec::new(), has_faulted: false };
        let outcome = run.capture(host, ticks, &mut seen);
        seen.has_faulted = outcome.fault.is_some();
        let breakpoint = watch.find_hit(agent, behaviour, &seen);
        watch.log.add(agent, behaviour, Captured { bytes: &mut seen.bytes, is_tick, breakpoint });
        outcome
    }

    pub(super) fn id(&self, index: usize) -> AgentId {
        AgentId(u64::from(self.key) << 32 | index as u64)
    }

    pub(super) fn index_of(&self, agent: AgentId) -> Option<usize> {
        (agent.0 >> 32 == u64::from(self.key)).then_some(agent.0 as u32 as usize)
    }

    /// Turns it on if the watch wants any of its agents, and otherwise off.
    pub(super) fn attach<S: Bindings>(&mut self, watch: &Arc<Watch>, behaviour: &Behaviour<S>) {
        let is_for_kind = watch.is_for_kind(behaviour);
        if is_for_kind {
            *lock(&behaviour.0.watch) = Arc::downgrade(watch);
        }
        let is_wanted = is_for_kind || watch.agents().any(|agent| self.index_of(agent).is_some());
        self.watch = is_wanted.then(|| Arc::clone(watch));
    }

    fn drop_old_watch(&mut self) {
        self.watch.take_if(|watch| watch.is_over.load(Relaxed));
    }
}

/// What the studio keeps of one tick or phase.
struct Seen<'a> {
    also: &'a mut dyn Sink,
    bytes: Vec<u8>,
    entered: Vec<StateId>,
    has_faulted: bool,
}

impl Sink for Seen<'_> {
    fn extend(&mut self, bytes: &[u8]) {
        self.also.extend(bytes);
        self.bytes.extend_from_slice(bytes);
    }

    fn observe(&mut self, observation: Observation) {
        if let Observation::Enter(state) = observation {
            self.entered.push(state);
        }
    }
}
