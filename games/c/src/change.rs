//! What a game can do to an agent from anywhere, its own callbacks included.

use std::borrow::Cow;
use std::collections::VecDeque;

use aicc_runtime::format::Raw;
use aicc_runtime::{Agent, Crowd, Member, Time, Value, ValueError};

use crate::error::{Error, Result};
use crate::game::{Event, Game, GameProgram};
use crate::signature::Field;
use crate::{AiccHost, AiccResult, AiccValue};

pub(crate) enum Change<'a> {
    /// Of a variable of the blackboard.
    Write(Field, Raw),
    Edit(Edit<'a>),
    Send(Event),
    Stop(AiccHost, Time),
    Free,
    Label(Box<str>),
    /// Within so many bytes.
    StartRecording(usize),
    StopRecording,
}

/// A change that goes by name.
pub(crate) struct Edit<'a> {
    kind: EditKind,
    name: Cow<'a, str>,
    /// It is not used if there is a `variant`, since it then points to the caller's text.
    value: AiccValue,
    variant: Option<Cow<'a, str>>,
}

#[derive(Clone, Copy)]
pub(crate) enum EditKind {
    Set(Time),
    Tune,
    Untune,
}

/// What callbacks have asked for during a call. Its room is kept for the next.
#[derive(Default)]
pub(crate) struct Deferred {
    /// Each with the member that it is for, in a crowd.
    pub changes: VecDeque<(Option<Member>, Change<'static>)>,
    /// The members that are to be freed once the changes are made.
    pub leaving: Vec<Member>,
    /// Room for a copy of an agent's bytes, to try changes on.
    pub preview: Vec<u8>,
}

// SAFETY: the game's pointers in a change are used within the call that queued it, on that thread.
unsafe impl Send for Deferred {}

impl Change<'_> {
    pub fn into_owned(self) -> Change<'static> {
        let own = |text: Cow<'_, str>| Cow::Owned(text.into_owned());
        match self {
            Change::Write(variable, raw) => Change::Write(variable, raw),
            Change::Edit(Edit { kind, name, value, variant }) => {
                Change::Edit(Edit { kind, name: own(name), value, variant: variant.map(own) })
            }
            Change::Send(event) => Change::Send(event),
            Change::Stop(host, now) => Change::Stop(host, now),
            Change::Free => Change::Free,
            Change::Label(label) => Change::Label(label),
            Change::StartRecording(bytes) => Change::StartRecording(bytes),
            Change::StopRecording => Change::StopRecording,
        }
    }
}

impl<'a> Edit<'a> {
    /// The caller vouches that the member of `value` for its type is filled in.
    pub unsafe fn new(kind: EditKind, name: &'a str, value: &'a AiccValue) -> Edit<'a> {
        let (value, variant) = match unsafe { value.to_value() } {
            Some(Value::Variant(variant)) => (AiccValue::NOTHING, Some(variant.into())),
            Some(_) => (*value, None),
            None => (AiccValue::NOTHING, None),
        };
        Edit { kind, name: name.into(), value, variant }
    }

    pub fn apply_to_agent(&self, agent: &mut Agent<Game>) -> Result {
        self.explain(match self.kind {
            EditKind::Set(now) => agent.set(&self.name, self.value()?, now),
            EditKind::Tune => agent.tune(&self.name, self.value()?),
            EditKind::Untune => agent.untune(&self.name),
        })
    }

    pub fn apply_to_member(&self, crowd: &mut Crowd<Game>, member: Member) -> Result {
        self.explain(match self.kind {
            EditKind::Set(now) => crowd.set_by_name(member, &self.name, self.value()?, now),
            EditKind::Tune => crowd.tune(member, &self.name, self.value()?),
            EditKind::Untune => crowd.untune(member, &self.name),
        })
    }

    pub fn apply_to_bytes(&self, program: &GameProgram, agent: &mut [u8]) -> Result {
        self.explain(match self.kind {
            EditKind::Set(now) => program.set(agent, &self.name, self.value()?, now),
            EditKind::Tune => program.tune(agent, &self.name, self.value()?),
            EditKind::Untune => program.untune(agent, &self.name),
        })
    }

    fn value(&self) -> Result<Value<'_>> {
        // SAFETY: `new` has read it once, and it holds no pointer.
        let value = self.variant.as_deref().map(Value::Variant).or(unsafe { self.value.to_value() });
        value.ok_or_else(|| self.refusal(ValueError::WrongType))
    }

    fn explain(&self, outcome: std::result::Result<(), ValueError>) -> Result {
        outcome.map_err(|error| self.refusal(error))
    }

    fn refusal(&self, error: ValueError) -> Error {
        let name = &self.name;
        match (error, self.kind) {
            (ValueError::UnknownName, EditKind::Set(_)) => no_variable(name),
            (ValueError::UnknownName, _) => {
                AiccResult::Unknown.because(format!("the agent has no parameter `{name}` to tune"))
            }
            (_, EditKind::Set(_)) => {
                AiccResult::WrongValue.because(format!("the value does not fit the variable `{name}`"))
            }
            _ => AiccResult::WrongValue.because(format!("the value does not fit the parameter `{name}`")),
        }
    }
}

pub(crate) fn no_variable(name: &str) -> Error {
    AiccResult::Unknown.because(format!("the agent has no variable `{name}`"))
}
