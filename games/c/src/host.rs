//! Calls from a behaviour into the game.

use std::ffi::c_void;
use std::ptr;

use aicc_runtime::dynamic::{self, GroupCall, Invocation};
use aicc_runtime::format::{EntryKind, EventId, Interface, Item, Raw, TypeKind};
use aicc_runtime::glue::{Arguments, ListBuffer};
use aicc_runtime::{StatePath, Status, Time, limits};
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::handles::Handle;
use crate::{AiccData, AiccGroup, AiccResult, AiccText, AiccTime, AiccType, AiccValue, pointers};

/// The most items that a query's list can have. More are left out, and are an `AICC_RESULT_FAULT`.
pub const AICC_LIST_CAPACITY: usize = 256;

const _: () = assert!(AICC_LIST_CAPACITY == limits::LIST_ITEMS);

/// The result of an action or of a tick.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum AiccStatus {
    Success = 0,
    Failure = 1,
    Running = 2,
}

/// What the game is called for. A host passes over kinds that it does not know.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AiccCallKind {
    /// A condition, a query or an action.
    Function = 0,
    /// A running action is cut short.
    Halt = 1,
    /// The behaviour raised an event.
    Raised = 2,
    /// A state's `enter` hooks are about to run.
    Entered = 3,
    /// A state's `exit` hooks are about to run.
    Left = 4,
    /// The host is to lend a group: `result` takes the `id` of an `AiccGroup` as its `handle`.
    Group = 5,
}

/// What a lasting action is told each time it is called.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccTurn {
    /// The time of the tick.
    pub now: AiccTime,
    /// Whether the action starts with this call.
    pub starting: bool,
}

/// One call into the game. Generated code turns it into a call of a typed function.
#[repr(C)]
pub struct AiccCall {
    /// What it is for.
    pub kind: AiccCallKind,
    /// The position in the schema of the function, the event or the group.
    pub index: u32,
    /// The arguments, unless it is a halt, and then the action's memory. `Out` arguments and memory are read back.
    pub values: *mut AiccValue,
    /// How many values there are.
    pub count: usize,
    /// For a lasting action.
    pub turn: AiccTurn,
    /// The whole path of the state that is entered or left.
    pub state: AiccText,
    /// To fill in: a condition's or a query's answer, or a lasting action's `AiccStatus` as `index`. Its type is set.
    pub result: AiccValue,
    /// To fill in, for a query that returns a list: `AICC_LIST_CAPACITY` values, whose types are set. Otherwise null.
    pub items: *mut AiccValue,
    /// To fill in: how many items the list has, those that did not fit included.
    pub item_count: usize,
}

/// The game's side of one agent. The header from `aicc gen c` has a function that makes one.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccHost {
    /// The id of the schema that it was generated from.
    pub schema: u64,
    /// Carries out a call, and says whether it could. It must not throw or `longjmp`.
    pub dispatch: Option<unsafe extern "C" fn(host: *const AiccHost, call: *mut AiccCall) -> bool>,
    /// For `dispatch` to find the game's functions by.
    pub functions: *const c_void,
    /// Handed to each of them.
    pub user: *mut c_void,
}

const STATUSES: [(AiccStatus, Status); 3] = [
    (AiccStatus::Success, Status::Success),
    (AiccStatus::Failure, Status::Failure),
    (AiccStatus::Running, Status::Running),
];

impl AiccStatus {
    pub(crate) fn of(status: Status) -> AiccStatus {
        STATUSES.iter().find(|(_, other)| *other == status).map_or(AiccStatus::Failure, |(found, _)| *found)
    }
}

/// A host, for the length of one call into the library.
pub(crate) struct Session<'a> {
    host: AiccHost,
    game: &'a Game,
    schema: Interface<'a>,
    now: Time,
    /// The first thing that went wrong in a callback.
    trouble: Option<Error>,
}

type Values = SmallVec<[AiccValue; 16]>;

impl<'a> Session<'a> {
    pub unsafe fn new(host: *const AiccHost, game: &'a Game, now: Time) -> Result<Session<'a>> {
        let host = *unsafe { pointers::input(host, "host") }?;
        host.dispatch.ok_or_else(|| pointers::null("host->dispatch"))?;
        game.expect(host.schema, "host")?;
        Ok(Session { host, game, schema: game.interface(), now, trouble: None })
    }

    pub fn finish(self) -> Result {
        self.trouble.map_or(Ok(()), Err)
    }

    pub fn raised(&mut self, event: EventId) {
        self.send(AiccCall { index: event.0.into(), ..self.blank(AiccCallKind::Raised) }, "event_raised");
    }

    pub fn crossed(&mut self, kind: AiccCallKind, path: Option<StatePath<'_>>) {
        let name = if kind == AiccCallKind::Entered { "state_entered" } else { "state_left" };
        if let Some(path) = path {
            AiccText::of(path, |state| self.send(AiccCall { state, ..self.blank(kind) }, name));
        }
    }

    fn blank(&self, kind: AiccCallKind) -> AiccCall {
        let turn = AiccTurn { now: self.now.as_nanos(), starting: false };
        AiccCall {
            kind,
            index: 0,
            values: ptr::null_mut(),
            count: 0,
            turn,
            state: AiccText::EMPTY,
            result: AiccValue::NOTHING,
            items: ptr::null_mut(),
            item_count: 0,
        }
    }

    fn about(&self, kind: AiccCallKind, function: Item<'_>, values: &mut Values) -> AiccCall {
        AiccCall { index: function.link() as u32, count: values.len(), values: values.as_mut_ptr(), ..self.blank(kind) }
    }

    /// The call as the host filled it in, unless the host could not carry it out.
    fn send(&mut self, mut call: AiccCall, name: &str) -> Option<AiccCall> {
        if unsafe { (self.host.dispatch?)(&self.host, &mut call) } {
            return Some(call);
        }
        self.complain(format!("the host has no function for `{name}`, or that failed"));
        None
    }

    fn complain(&mut self, message: String) {
        self.trouble.get_or_insert(AiccResult::Callback.because(message));
    }

    /// The bits of a value that the host gave back in a call of `function`.
    fn accept(&mut self, value: AiccValue, item: Item<'_>, function: Item<'_>) -> Option<Raw> {
        let raw = unsafe { value.encode(self.schema, item) };
        raw.map_err(|error| self.complain(format!("`{}` gave an invalid value: {error}", function.name()))).ok()
    }

    fn push_memory(&self, values: &mut Values, action: Item<'_>, memory: &[u8]) {
        let read = |(field, offset): (Item<'_>, usize)| {
            AiccValue::decode(self.schema, field, Raw::load(memory, offset, field.width()))
        };
        values.extend(action.memory_layout().map(read));
    }

    fn values_of(&self, function: Item<'_>, arguments: &Arguments<'_>) -> Values {
        let value = |(index, parameter): (usize, Item<'_>)| match parameter.entry.ty.kind {
            TypeKind::Text => {
                let text = arguments.text(index);
                AiccValue::new(AiccType::Text, AiccData { text: AiccText::new(text.id(), text.as_str()) })
            }
            _ => AiccValue::decode(self.schema, parameter, arguments.raw(index)),
        };
        function.parameters().enumerate().map(value).collect()
    }

    /// Calls a function that gives no list, and takes back what it wrote.
    fn invoke(
        &mut self,
        mut call: Invocation<'_>,
        starting: bool,
        memory: &mut [u8],
        result: AiccValue,
    ) -> Option<AiccValue> {
        let (function, arguments) = (call.function, call.arguments());
        let mut values = self.values_of(function, arguments);
        let first_field = values.len();
        self.push_memory(&mut values, function, memory);

        let mut request = AiccCall { result, ..self.about(AiccCallKind::Function, function, &mut values) };
        request.turn.starting = starting;
        let result = self.send(request, function.name())?.result;

        for (index, (parameter, &value)) in function.parameters().zip(&values).enumerate() {
            if parameter.kind() == EntryKind::OutParameter
                && let Some(raw) = self.accept(value, parameter, function)
            {
                arguments.set_raw(index, raw);
            }
        }
        for ((field, offset), &value) in function.memory_layout().zip(&values[first_field..]) {
            if let Some(raw) = self.accept(value, field, function) {
                raw.store(memory, offset, field.width());
            }
        }
        Some(result)
    }
}

impl dynamic::Host for Session<'_> {
    fn ask(&mut self, call: Invocation<'_>) -> Raw {
        let function = call.function;
        let answer = self.invoke(call, false, &mut [], AiccValue::decode(self.schema, function, Raw::ZERO));
        answer.and_then(|answer| self.accept(answer, function, function)).unwrap_or_default()
    }

    fn list(&mut self, mut call: Invocation<'_>, list: &mut ListBuffer) {
        let function = call.function;
        let mut values = self.values_of(function, call.arguments());
        let mut items = [AiccValue::decode(self.schema, function, Raw::ZERO); AICC_LIST_CAPACITY];
        let request =
            AiccCall { items: items.as_mut_ptr(), ..self.about(AiccCallKind::Function, function, &mut values) };
        let Some(AiccCall { item_count, .. }) = self.send(request, function.name()) else { return };
        for &item in items.iter().take(item_count) {
            list.push(self.accept(item, function, function).unwrap_or_default());
        }
        if item_count > items.len() {
            list.push(Raw::ZERO);
        }
    }

    fn call(&mut self, call: Invocation<'_>) {
        self.invoke(call, false, &mut [], AiccValue::NOTHING);
    }

    fn act(&mut self, call: Invocation<'_>, starting: bool, _: Time, memory: &mut [u8]) -> Status {
        let name = call.function.name();
        let unanswered = AiccValue::new(AiccType::Variant, AiccData { index: AiccStatus::Failure as u32 });
        let Some(result) = self.invoke(call, starting, memory, unanswered) else { return Status::Failure };
        let number = unsafe { result.data.index };
        STATUSES.iter().find(|(status, _)| *status as u32 == number).map(|(_, status)| *status).unwrap_or_else(|| {
            self.complain(format!("`{name}` gave {number}, which is no status"));
            Status::Failure
        })
    }

    fn group(&mut self, call: GroupCall<'_>) -> Raw {
        let (name, index) = (call.entry.split_name().0, self.game.group_of(call.entry));
        let result = AiccValue::new(AiccType::Handle, AiccData { handle: 0 });
        // An agent whose group cannot be had takes no token.
        let Some(lent) = self.send(AiccCall { index, result, ..self.blank(AiccCallKind::Group) }, name) else {
            return Raw::ZERO;
        };
        let answer = match unsafe { lent.result.data.handle } {
            0 => Some(call.without_group()),
            id => AiccGroup::from_id(id).object().ok().and_then(|group| group.lock().serve(&call)),
        };
        answer.unwrap_or_else(|| {
            self.complain(format!("`{name}` lent a group that was freed, or that has no `{}`", call.entry.name()));
            Raw::ZERO
        })
    }

    fn halt(&mut self, action: Item<'_>, memory: &[u8]) {
        let mut values = Values::new();
        self.push_memory(&mut values, action, memory);
        self.send(self.about(AiccCallKind::Halt, action, &mut values), action.name());
    }
}
