//! The agents that are in no crowd.

use std::ops::{Deref, DerefMut};

use aicc_runtime::{Agent, Behaviour, Fault, Member, Recorder, Time, dynamic};

use crate::change::Change;
use crate::claimed::{Claimed, Entry, Subject};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::handles::{AGENTS, no_room};
use crate::notes::Notes;
use crate::session::Session;
use crate::slots::Claim;
use crate::{AiccAgent, AiccHost, AiccResult};

/// Agents that lie next to each other may tick on different threads.
const PADDING: usize = 128;

pub(crate) struct Lone {
    pub agent: Agent<Game>,
    pub recorder: Option<Box<Recorder<Game>>>,
    pub notes: Option<Box<Notes>>,
    #[cfg(feature = "studio")]
    pub mirror: crate::shared_mirror::SharedMirror,
}

pub(crate) fn insert(mut agent: Agent<Game>) -> Result<AiccAgent> {
    dynamic::pad(&mut agent, PADDING);
    let lone = Lone {
        agent,
        recorder: None,
        notes: None,
        #[cfg(feature = "studio")]
        mirror: Default::default(),
    };
    Ok(AiccAgent { id: AGENTS.insert(Entry::new(lone)).ok_or_else(no_room)? })
}

impl Deref for Lone {
    type Target = Agent<Game>;

    #[inline(always)]
    fn deref(&self) -> &Agent<Game> {
        &self.agent
    }
}

impl DerefMut for Lone {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Agent<Game> {
        &mut self.agent
    }
}

impl Subject for Lone {
    #[inline(always)]
    fn behaviour(&self) -> &Behaviour<Game> {
        self.agent.behaviour()
    }

    fn apply(agent: &mut Claimed<Self>, _: Option<Member>, change: Change<'_>) -> Result {
        match change {
            Change::Write(variable, raw) => variable.store(agent.blackboard_mut(), raw),
            Change::Edit(edit) => edit.apply_to_agent(agent)?,
            Change::Send(event) => agent.send(event),
            Change::Stop(host, now) => {
                let stop = |agent: &mut Self, session: &mut Session<'_>| {
                    agent.stop(session, now);
                    Ok(None)
                };
                unsafe { agent.run_with_host(&host, now, stop) }?;
            }
            Change::Free => {}
            Change::Label(label) => agent.notes.get_or_insert_default().label = Some(label),
            Change::StartRecording(bytes) => agent.recorder = Some(Box::new(Recorder::new(bytes))),
            Change::StopRecording => {
                if let Some(recorder) = agent.recorder.take() {
                    agent.notes.get_or_insert_default().keep_recording(&recorder);
                }
            }
        }
        Ok(())
    }

    fn free(claim: Claim<'static, Entry<Self>>) {
        AGENTS.remove(claim);
    }
}

impl Claimed<Lone> {
    /// As [`Claimed::run`], for a job that gives its fault.
    #[inline(always)]
    pub unsafe fn run_with_host(
        &mut self,
        host: *const AiccHost,
        now: Time,
        job: impl FnOnce(&mut Lone, &mut Session<'_>) -> Result<Option<Fault>>,
    ) -> Result {
        let host = unsafe { self.game().accept_host(host) }?;
        unsafe {
            self.run(
                now,
                #[inline(always)]
                |agent, session| {
                    job(agent, session.with_host(&host))?.map_or(Ok(()), |fault| Err(explain(agent.behaviour(), fault)))
                },
            )
        }
    }

    /// As [`Claimed::migrate`], for a job that gives its fault.
    pub unsafe fn migrate_with_host(
        &mut self,
        host: *const AiccHost,
        now: Time,
        job: impl FnOnce(&mut Lone, &mut Session<'_>) -> Result<Option<Fault>>,
    ) -> Result {
        let host = unsafe { self.game().accept_host(host) }?;
        let fault = self.migrate(now, |agent, session| job(agent, unsafe { session.with_host(&host) }));
        dynamic::pad(self, PADDING);
        fault?.map_or(Ok(()), |fault| Err(explain(self.behaviour(), fault)))
    }
}

#[cold]
fn explain(behaviour: &Behaviour<Game>, fault: Fault) -> Error {
    AiccResult::Fault.because(behaviour.explain(fault))
}
