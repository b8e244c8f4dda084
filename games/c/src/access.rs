//! One way to an agent, whether it is alone, in a crowd, or inside the call that this one comes from.

use aicc_runtime::format::Raw;
use aicc_runtime::{Agent, Member, Time, View};

use crate::change::{Change, no_variable};
use crate::claimed::Claimed;
use crate::columns::Bits;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::handles::{AGENTS, CROWDS, MEMBERS, missing};
use crate::lone::Lone;
use crate::members::{Members, Membership};
use crate::reentry::{Ongoing, not_from_callback};
use crate::signature::Field;
use crate::slots::Refusal;
use crate::{AiccAgent, AiccCrowd, AiccResult, AiccValue, notes};

pub(crate) enum Access<'a> {
    Lone(&'a mut Claimed<Lone>),
    Member(&'a mut Claimed<Members>, Member),
    /// From a callback of the agent, or of the crowd that this is a member of.
    Inside(&'a Ongoing<'a>, Option<Member>),
}

impl AiccAgent {
    #[inline(always)]
    pub(crate) fn with<R>(self, job: impl FnOnce(Access<'_>) -> Result<R>) -> Result<R> {
        match AGENTS.claim(self.id) {
            Ok(claim) => Claimed::during(claim, |agent| job(Access::Lone(agent))),
            Err(refusal) => self.with_other(refusal, job),
        }
    }

    /// For what only a lone agent can do, and not from its own callbacks.
    #[inline(always)]
    pub(crate) fn with_lone<R>(self, job: impl FnOnce(&mut Claimed<Lone>) -> Result<R>) -> Result<R> {
        Claimed::during(AGENTS.claim(self.id).map_err(|refusal| self.why_not_lone(refusal))?, job)
    }

    #[cold]
    #[inline(never)]
    fn with_other<R>(self, refusal: Refusal<'_>, job: impl FnOnce(Access<'_>) -> Result<R>) -> Result<R> {
        if let Refusal::Busy(reentry) = refusal {
            return reentry.enter("agent", |ongoing| job(Access::Inside(ongoing, None)));
        }
        let Membership { crowd, member } = match MEMBERS.claim(self.id) {
            Ok(membership) => *membership,
            Err(Refusal::Busy(reentry)) => return reentry.enter("agent", |_| Err(self.stale())),
            Err(Refusal::Stale) => return Err(self.stale()),
        };
        match CROWDS.claim(crowd.id) {
            Ok(claim) => Claimed::during(claim, |members| job(Access::Member(members, member))),
            Err(Refusal::Busy(reentry)) => reentry.enter("crowd", |ongoing| job(Access::Inside(ongoing, Some(member)))),
            Err(Refusal::Stale) => Err(self.stale()),
        }
    }

    #[cold]
    #[inline(never)]
    fn why_not_lone(self, refusal: Refusal<'_>) -> Error {
        let explain = |access: Access<'_>| match access {
            Access::Inside(_, None) => Ok(not_from_callback("tick, reload or restore it")),
            _ => Ok(AiccResult::WrongValue.because("the agent is in a crowd: tick, reload or restore the crowd")),
        };
        self.with_other(refusal, explain).unwrap_or_else(|error| error)
    }

    fn stale(self) -> Error {
        missing("agent", self.id)
    }
}

impl AiccCrowd {
    /// For what cannot be done from its own callbacks.
    pub(crate) fn with<R>(self, job: impl FnOnce(&mut Claimed<Members>) -> Result<R>) -> Result<R> {
        match CROWDS.claim(self.id) {
            Ok(claim) => Claimed::during(claim, job),
            Err(Refusal::Busy(reentry)) => reentry.enter("crowd", |_| Err(not_from_callback("use it as a whole"))),
            Err(Refusal::Stale) => Err(missing("crowd", self.id)),
        }
    }

    /// Makes changes to the whole now, or at the end of the call that this one comes from.
    pub(crate) fn change<'a, C>(self, changes: impl FnOnce(&Game) -> Result<C>) -> Result
    where
        C: IntoIterator<Item = Change<'a>>,
    {
        match CROWDS.claim(self.id) {
            Ok(claim) => Claimed::during(claim, |members| {
                changes(members.game())?.into_iter().try_for_each(|change| members.apply(None, change))
            }),
            Err(Refusal::Busy(reentry)) => reentry.enter("crowd", |ongoing| {
                changes(ongoing.game)?.into_iter().try_for_each(|change| ongoing.defer(None, change))
            }),
            Err(Refusal::Stale) => Err(missing("crowd", self.id)),
        }
    }
}

impl Access<'_> {
    #[inline(always)]
    pub fn game(&self) -> &Game {
        match self {
            Access::Lone(agent) => agent.game(),
            Access::Member(members, _) => members.game(),
            Access::Inside(ongoing, _) => ongoing.game,
        }
    }

    pub fn change(&mut self, change: Change<'_>) -> Result {
        match self {
            Access::Lone(agent) => agent.apply(None, change),
            Access::Member(members, member) => members.apply(Some(*member), change),
            Access::Inside(ongoing, member) => ongoing.defer(*member, change),
        }
    }

    #[inline(always)]
    pub fn read(&self, field: &Field) -> Result<Raw> {
        match self {
            Access::Lone(agent) => Ok(field.load(agent.blackboard())),
            Access::Member(members, member) => {
                members.crowd.get(*member, field.key()).map(|Bits(raw)| raw).ok_or_else(removed)
            }
            Access::Inside(ongoing, None) => {
                ongoing.preview(|bytes| Ok(field.load(&bytes[ongoing.blackboard_start()..])))
            }
            Access::Inside(_, Some(_)) => Err(not_from_callback("read its members")),
        }
    }

    pub fn read_by_name(&self, name: &str, now: Time) -> Result<AiccValue> {
        let read = |view: View<'_>| view.get(name).map(AiccValue::from_value).ok_or_else(|| no_variable(name));
        match self {
            Access::Inside(ongoing, None) => ongoing.preview(|bytes| read(ongoing.program()?.view(bytes, now))),
            _ => read(self.view(now)?),
        }
    }

    pub fn view(&self, now: Time) -> Result<View<'_>> {
        match self {
            Access::Lone(agent) => Ok(agent.view(now)),
            Access::Member(members, member) => members.crowd.view(*member, now).ok_or_else(removed),
            Access::Inside(ongoing, None) => ongoing.view(now),
            Access::Inside(_, Some(_)) => Err(not_from_callback("read its members")),
        }
    }

    pub fn copy(&self) -> Result<Agent<Game>> {
        match self {
            Access::Lone(agent) => Ok(agent.agent.clone()),
            Access::Member(members, member) => members.crowd.agent(*member).ok_or_else(removed),
            Access::Inside(..) => Err(not_from_callback("save it or list its parameters")),
        }
    }

    pub fn recording(&self) -> Result<Vec<u8>> {
        match self {
            Access::Lone(agent) => notes::recording(agent.recorder.as_deref(), agent.notes.as_deref()),
            Access::Member(members, member) => {
                notes::recording(members.crowd.recorder(*member), members.notes.get(&member.index()))
            }
            Access::Inside(..) => Err(not_from_callback("take its recording")),
        }
    }
}

/// Another thread has freed it since its handle was looked up.
fn removed() -> Error {
    AiccResult::StaleHandle.because("the agent was freed")
}
