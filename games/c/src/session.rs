//! Calls from a behaviour into the game.

use std::cell::Cell;
use std::mem::offset_of;
use std::ptr;

use aicc_runtime::format::{EntryKind, out_of_line};
use aicc_runtime::glue::{
    Arguments, FunctionId, GroupItemId, GroupRequest, ListBuffer, Observation, Raw, States, Turn,
};
use aicc_runtime::{Dispatch, StatePath, Status, Time};
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::handles::Handle;
use crate::signature::{Field, Function};
use crate::{
    AICC_LIST_CAPACITY, AiccCall, AiccCallKind, AiccData, AiccGroup, AiccHost, AiccResult, AiccStatus, AiccText,
    AiccTurn, AiccType, AiccValue,
};

/// The way to the game, for the length of one call into the library.
pub(crate) struct Session<'a> {
    /// In a crowd, that of the member whose turn it is.
    host: *const AiccHost,
    now: Time,
    /// Where callbacks look for the agent's bytes.
    shown: &'a Cell<*const [u8]>,
    /// The first thing that went wrong in a callback.
    trouble: Option<Error>,
}

type Values = SmallVec<[AiccValue; 16]>;

/// It has no `dispatch`, so nothing is called.
const NO_HOST: &AiccHost = &AiccHost { schema: 0, dispatch: None, functions: ptr::null(), user: ptr::null_mut() };

impl<'s> Session<'s> {
    /// It calls nobody until it is given a host.
    #[inline(always)]
    pub fn new(now: Time, shown: &'s Cell<*const [u8]>) -> Self {
        Session { host: NO_HOST, now, shown, trouble: None }
    }

    /// The caller vouches that `host` lasts for as long as the session uses it.
    #[inline(always)]
    pub unsafe fn with_host(&mut self, host: *const AiccHost) -> &mut Self {
        self.host = host;
        self
    }

    #[inline(always)]
    pub fn finish(self) -> Result {
        self.trouble.map_or(Ok(()), Err)
    }

    /// Asks the host a question that is answered by whether it could carry the call out.
    pub fn confirms(&self, kind: AiccCallKind, index: u32) -> bool {
        self.dispatch(&mut self.request(kind, index))
    }

    #[inline(always)]
    fn dispatch(&self, call: &mut AiccCall) -> bool {
        // A host passes the turn on as whole words, and loading a word stalls if only a byte of it was just stored.
        let flag = usize::from(call.turn.starting).to_le();
        // SAFETY: the flag and the padding after it are at least a word, and aligned as one.
        unsafe { (&raw mut call.turn).byte_add(offset_of!(AiccTurn, starting)).cast::<usize>().write_volatile(flag) };
        unsafe { (*self.host).dispatch.is_some_and(|dispatch| dispatch(self.host, call)) }
    }

    #[inline(always)]
    fn request(&self, kind: AiccCallKind, index: u32) -> AiccCall {
        AiccCall {
            kind,
            index,
            values: ptr::null_mut(),
            count: 0,
            turn: AiccTurn { now: self.now.into(), starting: false },
            state: AiccText::EMPTY,
            result: AiccValue::NOTHING,
            items: ptr::null_mut(),
            item_count: 0,
        }
    }

    #[inline(always)]
    fn action_request(&self, index: u32, starting: bool) -> AiccCall {
        let result = AiccValue::new(AiccType::Variant, AiccData { index: AiccStatus::Failure as u32 });
        let turn = AiccTurn { now: self.now.into(), starting };
        AiccCall { turn, result, ..self.request(AiccCallKind::Function, index) }
    }

    /// Has the host fill the call in, and tells whether it could.
    #[inline(always)]
    fn send<'a>(&mut self, call: &mut AiccCall, name: impl FnOnce() -> &'a str) -> bool {
        let is_done = self.dispatch(call);
        if !is_done {
            self.complain(move || format!("the host has no function for `{}`, or that failed", name()));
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
        self.game.interface().item(self.function.answer.entry as usize).map_or("", |item| item.name())
    }

    /// An answer of zero, with its type set.
    fn blank_answer(self) -> AiccValue {
        AiccValue::decode(&self.function.answer, Raw::ZERO)
    }

    /// The bits of a value that the host gave back.
    #[inline]
    fn accept(self, session: &mut Session<'_>, value: &AiccValue, field: &Field) -> Option<Raw> {
        let raw = unsafe { value.encode(|| self.game.interface(), field) };
        raw.map_err(|error| session.complain(|| format!("`{}` gave an invalid value: {error}", self.name()))).ok()
    }

    fn push_arguments(self, values: &mut Values, arguments: &Arguments<'_>) {
        for (index, parameter) in self.function.parameters.iter().enumerate() {
            values.push(match parameter.ty {
                AiccType::Text => {
                    let text = arguments.text(index);
                    AiccValue::new(AiccType::Text, AiccData { text: AiccText::new(text.id(), text.as_str()) })
                }
                _ => AiccValue::decode(parameter, arguments.raw(index)),
            });
        }
    }

    fn push_memory(self, values: &mut Values, memory: &[u8]) {
        for field in &self.function.memory {
            values.push(AiccValue::decode(field, field.load(memory)));
        }
    }

    #[inline(always)]
    fn act_with_values(self, session: &mut Session<'_>, turn: Turn<'_>, arguments: Arguments<'_>) -> Status {
        let defaults = &self.function.memory_defaults;
        let (starting, memory) = turn.bytes(defaults.len(), |memory| memory.copy_from_slice(defaults));
        let mut call = session.action_request(self.function.index, starting);
        if self.invoke(session, &mut call, arguments, memory) { self.status(session, &call) } else { Status::Failure }
    }

    #[inline(always)]
    fn status(self, session: &mut Session<'_>, call: &AiccCall) -> Status {
        let number = unsafe { call.result.data.index };
        AiccStatus::read(number).unwrap_or_else(|| {
            session.complain(move || format!("`{}` gave {number}, which is no status", self.name()));
            Status::Failure
        })
    }

    /// Calls it with its arguments and memory, and takes back what it wrote to those.
    #[inline(always)]
    fn invoke(
        self,
        session: &mut Session<'_>,
        call: &mut AiccCall,
        arguments: Arguments<'_>,
        memory: &mut [u8],
    ) -> bool {
        if !self.function.has_values {
            return session.send(call, || self.name());
        }
        self.invoke_with_values(session, call, arguments, memory)
    }

    #[inline(never)]
    fn invoke_with_values(
        self,
        session: &mut Session<'_>,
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
                field.store(memory, raw);
            }
        }
        true
    }
}

impl Dispatch<Session<'_>> for Game {
    #[inline(always)]
    fn show_agent(&self, session: &mut Session<'_>, agent: &[u8]) {
        session.shown.set(agent);
    }

    fn ask(&self, session: &mut Session<'_>, function: FunctionId, arguments: Arguments<'_>) -> Raw {
        let Some(callee) = Callee::find(self, function, false) else { return Raw::ZERO };
        let mut call = session.request(AiccCallKind::Function, callee.function.index);
        call.result = callee.blank_answer();
        if !callee.invoke(session, &mut call, arguments, &mut []) {
            return Raw::ZERO;
        }
        callee.accept(session, &call.result, &callee.function.answer).unwrap_or_default()
    }

    fn list(&self, session: &mut Session<'_>, function: FunctionId, arguments: Arguments<'_>, list: &mut ListBuffer) {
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

    fn call(&self, session: &mut Session<'_>, function: FunctionId, arguments: Arguments<'_>) {
        if let Some(callee) = Callee::find(self, function, false) {
            let mut call = session.request(AiccCallKind::Function, callee.function.index);
            callee.invoke(session, &mut call, arguments, &mut []);
        }
    }

    #[inline(always)]
    fn act(&self, session: &mut Session<'_>, function: FunctionId, turn: Turn<'_>, arguments: Arguments<'_>) -> Status {
        let Some(callee) = Callee::find(self, function, false) else { return Status::Failure };
        if callee.function.has_values {
            return out_of_line(move || callee.act_with_values(session, turn, arguments));
        }
        let mut call = session.action_request(callee.function.index, turn.bytes(0, |_| {}).0);
        if session.send(&mut call, move || callee.name()) { callee.status(session, &call) } else { Status::Failure }
    }

    fn halt(&self, session: &mut Session<'_>, function: FunctionId, memory: &[u8]) {
        let Some(callee) = Callee::find(self, function, false) else { return };
        let (mut call, mut values) = (session.request(AiccCallKind::Halt, callee.function.index), Values::new());
        callee.push_memory(&mut values, memory);
        (call.count, call.values) = (values.len(), values.as_mut_ptr());
        session.send(&mut call, || callee.name());
    }

    fn group(&self, session: &mut Session<'_>, item: GroupItemId, request: GroupRequest, now: Time) -> Raw {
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

    fn observe(&self, session: &mut Session<'_>, observation: Observation, states: States<'_>) {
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
