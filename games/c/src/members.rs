//! A crowd with a handle for each of its members, and how those find their hosts.

use std::cell::Cell;
use std::collections::BTreeMap;

use aicc_runtime::{Behaviour, Crowd, Fault, Hosts, Member, Recorder, Time};

use crate::change::Change;
use crate::claimed::{Claimed, Entry, Subject};
use crate::columns::Bits;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::handles::{CROWDS, MEMBERS, no_room};
use crate::notes::Notes;
use crate::session::Session;
use crate::slots::{Claim, Refusal};
use crate::{AiccAgent, AiccCrowd, AiccHost, AiccResult, pointers};

pub(crate) struct Members {
    pub crowd: Crowd<Game>,
    /// By index. A gap has the null handle.
    handles: Vec<AiccAgent>,
    /// What the studio calls the crowd.
    pub label: Option<Box<str>>,
    /// By index, for the members that have any.
    pub notes: BTreeMap<usize, Notes>,
}

/// What the handle of a member stands for.
#[derive(Clone, Copy)]
pub(crate) struct Membership {
    pub crowd: AiccCrowd,
    pub member: Member,
}

impl Members {
    pub fn new(crowd: Crowd<Game>) -> Members {
        Members { crowd, handles: Vec::new(), label: None, notes: BTreeMap::new() }
    }

    pub fn handle_at(&self, index: usize) -> AiccAgent {
        self.handles.get(index).copied().unwrap_or_default()
    }

    pub fn give_handle(&mut self, membership: Membership) -> Result<AiccAgent> {
        let handle = AiccAgent { id: MEMBERS.insert(membership).ok_or_else(no_room)? };
        self.handles.resize(self.crowd.index_bound(), AiccAgent::default());
        self.handles[membership.member.index()] = handle;
        Ok(handle)
    }

    /// After a restore, whose agents are others. Notes stay with their index, if that has a member.
    pub fn renew_handles(&mut self, crowd: AiccCrowd) -> Result {
        self.handles.drain(..).for_each(revoke);
        let members: Vec<_> = self.crowd.members().collect();
        self.notes.retain(|index, _| members.binary_search_by_key(index, |member| member.index()).is_ok());
        members.into_iter().try_for_each(|member| self.give_handle(Membership { crowd, member }).map(drop))
    }

    /// The error for the fault that a tick, a phase or a reload gave, with the member that had it.
    pub fn check(&self, fault: Option<Fault>) -> Result {
        fault.map_or(Ok(()), |fault| Err(self.explain(fault)))
    }

    #[cold]
    fn explain(&self, fault: Fault) -> Error {
        let index = self.crowd.faults().filter(|&(_, other)| other == fault).map(|(member, _)| member.index()).min();
        AiccResult::Fault.because(match (fault, index) {
            (Fault::NoHost, Some(index)) => format!("the member at index {index} has no host of the crowd's schema"),
            (_, Some(index)) => format!("the member at index {index}: {}", self.behaviour().explain(fault)),
            (_, None) => self.behaviour().explain(fault).to_string(),
        })
    }
}

impl Drop for Members {
    fn drop(&mut self) {
        self.handles.drain(..).for_each(revoke);
    }
}

fn revoke(handle: AiccAgent) {
    loop {
        match MEMBERS.claim(handle.id) {
            Ok(claim) => return MEMBERS.remove(claim),
            Err(Refusal::Stale) => return,
            // Another thread has it only for as long as it takes to copy.
            Err(Refusal::Busy(_)) => std::thread::yield_now(),
        }
    }
}

impl Subject for Members {
    fn behaviour(&self) -> &Behaviour<Game> {
        self.crowd.behaviour()
    }

    fn apply(members: &mut Claimed<Self>, member: Option<Member>, change: Change<'_>) -> Result {
        match (member, change) {
            (None, Change::Send(event)) => members.crowd.broadcast(event),
            (None, Change::Label(label)) => members.label = Some(label),
            (None, _) => {}
            // An earlier change may have freed it.
            (Some(member), _) if !members.crowd.contains(member) => {}
            (Some(member), Change::Write(field, raw)) => {
                _ = members.crowd.set(member, field.key(), Bits(raw));
            }
            (Some(member), Change::Edit(edit)) => edit.apply_to_member(&mut members.crowd, member)?,
            (Some(member), Change::Send(event)) => _ = members.crowd.send(member, event),
            (Some(member), Change::Stop(host, now)) => unsafe {
                members.run(now, |members, session| Ok(members.crowd.stop(member, session.with_host(&host), now)))?;
            },
            (Some(member), Change::Free) => {
                // A session without a host tells the game of no halt, as when a lone agent is freed.
                _ = members.crowd.remove(member, &mut Session::new(Time::ZERO, &Cell::new(&[])), Time::ZERO);
                members.handles.get_mut(member.index()).into_iter().for_each(|it| revoke(std::mem::take(it)));
                members.notes.remove(&member.index());
            }
            (Some(member), Change::Label(label)) => {
                members.notes.entry(member.index()).or_default().label = Some(label)
            }
            (Some(member), Change::StartRecording(bytes)) => {
                _ = members.crowd.set_recorder(member, Some(Recorder::new(bytes)));
            }
            (Some(member), Change::StopRecording) => {
                let Members { crowd, notes, .. } = &mut **members;
                if let Some(recorder) = crowd.recorder(member) {
                    notes.entry(member.index()).or_default().keep_recording(recorder);
                }
                _ = crowd.set_recorder(member, None);
            }
        }
        Ok(())
    }

    fn free(claim: Claim<'static, Entry<Self>>) {
        CROWDS.remove(claim);
    }
}

/// The game's array of hosts, by index. It is not a slice, since a callback may write to it.
pub(crate) struct HostArray<'a, 's> {
    first: *const AiccHost,
    count: usize,
    schema: u64,
    session: &'a mut Session<'s>,
}

impl<'a, 's> HostArray<'a, 's> {
    pub unsafe fn new(
        first: *const AiccHost,
        count: usize,
        members: &Members,
        session: &'a mut Session<'s>,
    ) -> Result<Self> {
        unsafe { pointers::slice(first, count, "hosts") }?;
        Ok(HostArray { first, count, schema: members.behaviour().bindings().id(), session })
    }
}

impl<'s> Hosts for HostArray<'_, 's> {
    type Host = Session<'s>;

    #[inline(always)]
    fn host(&mut self, index: usize) -> Option<&mut Session<'s>> {
        // SAFETY: the game vouches for `count` hosts.
        let host = (index < self.count).then(|| unsafe { self.first.add(index) })?;
        let AiccHost { schema, dispatch, .. } = unsafe { *host };
        (schema == self.schema && dispatch.is_some()).then(|| unsafe { self.session.with_host(host) })
    }
}
