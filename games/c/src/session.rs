//! Calls from a behaviour into the game.

use std::ptr;

use aicc_runtime::format::EntryKind;
use aicc_runtime::glue::{
    Arguments, FunctionId, GroupItemId, GroupRequest, ListBuffer, Observation, Raw, States, Turn,
};
use aicc_runtime::{Dispatch, StatePath, Status, Time, Type};
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::handles::Handle;
use crate::signature::{Field, FieldType, Function};
use crate::{
    AICC_LIST_CAPACITY, AiccCall, AiccCallKind, AiccData, AiccGroup, AiccHost, AiccResult, AiccStatus, AiccText,
    AiccTurn, AiccType, AiccValue, pointers,
};

/// A host, for the length of one call into the library.
pub(crate) struct Session {
    host: AiccHost,
    now: Time,
    /// The first thing that went wrong in a callback.
    trouble: Option<Error>,
}

type Values = SmallVec<[AiccValue; 16]>;

impl Session {
    #[inline(always)]
    pub unsafe fn new(host: *const AiccHost, game: &Game, now: Time) -> Result<Session> {
        let host = *unsafe { pointers::input(host, "host") }?;
        host.dispatch.ok_or_else(|| pointers::null("host->dispatch"))?;
        game.expect(host.schema, "host")?;
        Ok(Session { host, now, trouble: None })
    }

    pub fn finish(self) -> Result {
        self.trouble.map_or(Ok(()), Err)
    }

    #[inline(always)]
    fn request(&self, kind: AiccCallKind, index: u32) -> AiccCall {
        AiccCall {
            kind,
            index,
            values: ptr::null_mut(),
            count: 0,
            turn: AiccTurn { now: self.now.as_nanos(), starting: false },
            state: AiccText::EMPTY,
            result: AiccValue::NOTHING,
            items: ptr::null_mut(),
            item_count: 0,
        }
    }

    /// Has the host fill the call in, and tells whether it could.
    #[inline(always)]
    fn send<'a>(&mut self, call: &mut AiccCall, name: impl FnOnce() -> &'a str) -> bool {
        let is_done = self.host.dispatch.is_some_and(|dispatch| unsafe { dispatch(&self.host, call) });
        if !is_done {
            self.complain(|| format!("the host has no function for `{}`, or that failed", name()));
        }
        is_done
    }

    #[cold]
    #[inline(never)]
    fn complain(&mut self, message: impl FnOnce() -> String) {
        self.trouble.get_or_insert_with(|| AiccResult::Callback.because(message()));
    }

    fn tell_of_state(&mut self, kind: AiccCallKind, path: Option<StatePath<'_>>, name: &str) {
        if let Some(path) = path {
            AiccText::of(path, |state| self.send(&mut AiccCall { state, ..self.request(kind, 0) }, || name));
        }
    }
}

/// One call of one of the game's functions.
#[derive(Clone, Copy)]
struct Callee<'a> {
    game: &'a Game,
    function: &'a Function,
}

impl<'a> Callee<'a> {
    /// A list is refused, since a forged blob could otherwise have a host write one with no buffer.
    #[inline(always)]
    fn find(game: &'a Game, id: FunctionId, is_list: bool) -> Option<Self> {
        let function = game.functions.get(usize::from(id.0)).filter(|it| (it.kind == EntryKind::List) == is_list)?;
        Some(Callee { game, function })
    }

    fn name(self) -> &'a str {
        self.game.interface().item(self.function.answer.entry).map_or("", |item| item.name())
    }

    /// An answer of zero, with its type set.
    fn blank_answer(self) -> AiccValue {
        AiccValue::decode(self.game.interface(), &self.function.answer, Raw::ZERO)
    }

    /// The bits of a value that the host gave back.
    #[inline]
    fn accept(self, session: &mut Session, value: &AiccValue, field: &Field) -> Option<Raw> {
        let raw = unsafe { value.encode(self.game.interface(), field) };
        raw.map_err(|error| session.complain(|| format!("`{}` gave an invalid value: {error}", self.name()))).ok()
    }

    fn push_arguments(self, values: &mut Values, arguments: &Arguments<'_>) {
        for (index, parameter) in self.function.parameters.iter().enumerate() {
            values.push(match parameter.ty {
                FieldType::Other(Type::Text) => {
                    let text = arguments.text(index);
                    AiccValue::new(AiccType::Text, AiccData { text: AiccText::new(text.id(), text.as_str()) })
                }
                _ => AiccValue::decode(self.game.interface(), parameter, arguments.raw(index)),
            });
        }
    }

    fn push_memory(self, values: &mut Values, memory: &[u8]) {
        for field in &self.function.memory {
            values.push(AiccValue::decode(self.game.interface(), field, Raw::load(memory, field.offset, field.width)));
        }
    }

    /// Calls it with its arguments and memory, and takes back what it wrote to those.
    #[inline(always)]
    fn invoke(self, session: &mut Session, call: &mut AiccCall, arguments: Arguments<'_>, memory: &mut [u8]) -> bool {
        if self.function.parameters.is_empty() && self.function.memory.is_empty() {
            return session.send(call, || self.name());
        }
        self.invoke_with_values(session, call, arguments, memory)
    }

    #[inline(never)]
    fn invoke_with_values(
        self,
        session: &mut Session,
        call: &mut AiccCall,
        mut arguments: Arguments<'_>,
        memory: &mut [u8],
    ) -> bool {
        let mut values = Values::new();
        self.push_arguments(&mut values, &arguments);
        self.push_memory(&mut values, memory);
        (call.count, call.values) = (values.len(), values.as_mut_ptr());
        if !session.send(call, || self.name()) {
            return false;
        }
        let (given, remembered) = values.split_at(self.function.parameters.len());
        for (index, (parameter, value)) in self.function.parameters.iter().zip(given).enumerate() {
            if parameter.is_out
                && let Some(raw) = self.accept(session, value, parameter)
            {
                arguments.set_raw(index, raw);
            }
        }
        for (field, value) in self.function.memory.iter().zip(remembered) {
            if let Some(raw) = self.accept(session, value, field) {
                raw.store(memory, field.offset, field.width);
            }
        }
        true
    }
}

impl Dispatch<Session> for Game {
    fn ask(&self, session: &mut Session, function: FunctionId, arguments: Arguments<'_>) -> Raw {
        let Some(callee) = Callee::find(self, function, false) else { return Raw::ZERO };
        let mut call = session.request(AiccCallKind::Function, callee.function.index);
        call.result = callee.blank_answer();
        if !callee.invoke(session, &mut call, arguments, &mut []) {
            return Raw::ZERO;
        }
        callee.accept(session, &call.result, &callee.function.answer).unwrap_or_default()
    }

    fn list(&self, session: &mut Session, function: FunctionId, arguments: Arguments<'_>, list: &mut ListBuffer) {
        let Some(callee) = Callee::find(self, function, true) else { return };
        let mut items = [callee.blank_answer(); AICC_LIST_CAPACITY];
        let mut call = session.request(AiccCallKind::Function, callee.function.index);
        call.items = items.as_mut_ptr();
        if !callee.invoke(session, &mut call, arguments, &mut []) {
            return;
        }
        for item in items.iter().take(call.item_count) {
            list.push(callee.accept(session, item, &callee.function.answer).unwrap_or_default());
        }
        if call.item_count > items.len() {
            list.push(Raw::ZERO);
        }
    }

    fn call(&self, session: &mut Session, function: FunctionId, arguments: Arguments<'_>) {
        if let Some(callee) = Callee::find(self, function, false) {
            let mut call = session.request(AiccCallKind::Function, callee.function.index);
            callee.invoke(session, &mut call, arguments, &mut []);
        }
    }

    #[inline]
    fn act(&self, session: &mut Session, function: FunctionId, turn: Turn<'_>, arguments: Arguments<'_>) -> Status {
        let Some(callee) = Callee::find(self, function, false) else { return Status::Failure };
        let defaults = &callee.function.memory_defaults;
        let (starting, memory) = turn.bytes(defaults.len(), |memory| memory.copy_from_slice(defaults));
        let mut call = session.request(AiccCallKind::Function, callee.function.index);
        call.turn.starting = starting;
        call.result = AiccValue::new(AiccType::Variant, AiccData { index: AiccStatus::Failure as u32 });
        if !callee.invoke(session, &mut call, arguments, memory) {
            return Status::Failure;
        }
        let number = unsafe { call.result.data.index };
        AiccStatus::read(number).unwrap_or_else(|| {
            session.complain(|| format!("`{}` gave {number}, which is no status", callee.name()));
            Status::Failure
        })
    }

    fn halt(&self, session: &mut Session, function: FunctionId, memory: &[u8]) {
        let Some(callee) = Callee::find(self, function, false) else { return };
        let (mut call, mut values) = (session.request(AiccCallKind::Halt, callee.function.index), Values::new());
        callee.push_memory(&mut values, memory);
        (call.count, call.values) = (values.len(), values.as_mut_ptr());
        session.send(&mut call, || callee.name());
    }

    fn group(&self, session: &mut Session, item: GroupItemId, request: GroupRequest, now: Time) -> Raw {
        let Some(asked) = self.schema.group_call(item, request, now) else { return Raw::ZERO };
        let name = asked.entry.split_name().0;
        let mut call = session.request(AiccCallKind::Group, self.group_of(asked.entry));
        call.result = AiccValue::new(AiccType::Handle, AiccData { handle: 0 });
        // An agent whose group cannot be had takes no token.
        if !session.send(&mut call, || name) {
            return Raw::ZERO;
        }
        let answer = match unsafe { call.result.data.handle } {
            0 => Some(asked.without_group()),
            id => AiccGroup::from_id(id).object().ok().and_then(|group| group.lock().serve(&asked)),
        };
        answer.unwrap_or_else(|| {
            session
                .complain(|| format!("`{name}` lent a group that was freed, or that has no `{}`", asked.entry.name()));
            Raw::ZERO
        })
    }

    fn observe(&self, session: &mut Session, observation: Observation, states: States<'_>) {
        match observation {
            Observation::Raise(event) => {
                session.send(&mut session.request(AiccCallKind::Raised, event.0.into()), || "event_raised");
            }
            Observation::Enter(state) => {
                session.tell_of_state(AiccCallKind::Entered, states.path(state), "state_entered")
            }
            Observation::Exit(state) => session.tell_of_state(AiccCallKind::Left, states.path(state), "state_left"),
            _ => {}
        }
    }
}
