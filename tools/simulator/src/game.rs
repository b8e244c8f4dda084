//! The game as one agent of a scenario sees it: answers, scripts and the trace. All go by name, and so outlive a reload.

use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

use aicc_compiler::lower::ProbeKind;
use aicc_compiler::model::{CallPattern, Constant};
use aicc_compiler::vocabulary::LineKind;
use aicc_runtime::dynamic::{GroupCall, Host, Invocation, Schema};
use aicc_runtime::format::{EntryKind, Item, Raw};
use aicc_runtime::glue::{GroupRequest, ListBuffer, Observation};
use aicc_runtime::record::Replies;
use aicc_runtime::{StateId, Status, Time, Value};

use crate::script::Script;
use crate::stage::Stage;
use crate::{LoadedBehaviour, pattern};

pub(crate) struct Game<'a> {
    stage: Rc<Stage<'a>>,
    /// The agent's, if the scenario names its agents.
    pub name: Option<&'a str>,
    versions: Versions,
    answers: HashMap<&'a str, Vec<Answer<'a>>>,
    scripts: HashMap<&'a str, Vec<Script<'a>>>,
    /// Each is for one call, and they come before the others.
    single_answers: Vec<Answer<'a>>,
    single_scripts: Vec<Script<'a>>,
    /// In a replay, what the real game said. It stands in for the answers and the scripts.
    pub recorded: Option<Replies<'a>>,
}

/// The behaviours before and after the latest reload, which runs the old one's code and then the new one's.
struct Versions {
    previous: Rc<LoadedBehaviour>,
    latest: Rc<LoadedBehaviour>,
}

#[derive(Clone, Copy)]
pub(crate) struct Answer<'a> {
    pub calls: &'a CallPattern,
    /// One value, or the items of a list.
    pub values: &'a [Constant],
}

impl Versions {
    /// The one that was loaded with this schema.
    fn of(&self, schema: &Schema) -> &LoadedBehaviour {
        if self.latest.schema().is(schema) { &self.latest } else { &self.previous }
    }
}

impl<'a> Answer<'a> {
    /// The `Out` parameters to write, by name. Only a condition that answers true writes any.
    pub fn writes(self) -> impl Iterator<Item = (&'a str, &'a Constant)> {
        pattern::outputs(self.calls).filter(move |_| matches!(self.values, [Constant::Bool(true)]))
    }

    /// Its values, as far as they fit what the function returns now. A reload may have changed that.
    fn encoded(self, call: &Invocation<'_>) -> impl Iterator<Item = Raw> {
        let is_alike = self.calls.function.item_type().is_some() == (call.function.kind() == EntryKind::List);
        let ty = call.function.ty().filter(|_| is_alike);
        self.values.iter().filter_map(move |value| call.schema.interface().encode(ty?, value.value()))
    }
}

impl<'a> Game<'a> {
    pub fn new(stage: &Rc<Stage<'a>>, name: Option<&'a str>, loaded: &Rc<LoadedBehaviour>) -> Self {
        stage.trace.borrow_mut().observer.loaded(loaded);
        let versions = Versions { previous: Rc::clone(loaded), latest: Rc::clone(loaded) };
        Game {
            stage: Rc::clone(stage),
            name,
            versions,
            answers: HashMap::new(),
            scripts: HashMap::new(),
            single_answers: Vec::new(),
            single_scripts: Vec::new(),
            recorded: None,
        }
    }

    /// Gets ready for the agent to move to another behaviour.
    pub fn switch_to(&mut self, new: &Rc<LoadedBehaviour>) {
        self.stage.trace.borrow_mut().observer.loaded(new);
        self.versions.previous = std::mem::replace(&mut self.versions.latest, Rc::clone(new));
    }

    pub fn log(&self, kind: LineKind, text: fmt::Arguments<'_>) {
        self.stage.trace.borrow_mut().log(self.name, kind, text);
    }

    pub fn add_answer(&mut self, answer: Answer<'a>, is_once: bool) {
        let name = &answer.calls.function.declaration.name;
        if is_once { &mut self.single_answers } else { self.answers.entry(name).or_default() }.push(answer);
    }

    pub fn add_script(&mut self, script: Script<'a>, is_once: bool) {
        let name = &script.calls.function.declaration.name;
        if is_once { &mut self.single_scripts } else { self.scripts.entry(name).or_default() }.push(script);
    }

    /// Drops each `AnswerOnce` and `ScriptOnce` that a tick or a phase has not used.
    pub fn forget_single_replies(&mut self) {
        self.single_answers.clear();
        self.single_scripts.clear();
    }

    /// The latest `Answer` that fits a call, whose arguments `argument` gives by name.
    pub fn answer<'v>(&self, function: &str, argument: impl Fn(&str) -> Option<Value<'v>>) -> Option<Answer<'a>> {
        self.answers.get(function)?.iter().rev().copied().find(|answer| pattern::fits(answer.calls, &argument))
    }

    /// Uses up the first `AnswerOnce` that fits a call, or else finds its `Answer`.
    fn next_answer<'v>(&mut self, function: &str, argument: impl Fn(&str) -> Option<Value<'v>>) -> Option<Answer<'a>> {
        let single = self.single_answers.extract_if(.., |it| pattern::is_for(it.calls, function, &argument)).next();
        single.or_else(|| self.answer(function, argument))
    }

    /// Plays one call of an action by the first `ScriptOnce` that fits it, or else by the latest `Script`.
    fn next_result(&mut self, call: &mut Invocation<'_>, starting: bool) -> Option<Status> {
        let (action, argument) = (call.function.name(), |name: &str| call.argument(call.function.member(name)?));
        let mut single = self.single_scripts.extract_if(.., |it| pattern::is_for(it.calls, action, argument)).next();
        let script = match &mut single {
            Some(single) => single,
            None => self.scripts.get_mut(action)?.iter_mut().rfind(|script| pattern::fits(script.calls, argument))?,
        };
        pattern::write(call, pattern::outputs(script.calls));
        Some(script.next_result(starting))
    }

    /// Grants or refuses a token in place of its group, if it has an answer.
    fn token_answer(&mut self, call: &GroupCall<'_>) -> Option<Raw> {
        let is_asked_for = matches!(call.request, GroupRequest::IsFree(_) | GroupRequest::Hold(..));
        let answer = is_asked_for.then(|| self.next_answer(call.entry.name(), |_| None))??;
        Some(if matches!(answer.values, [Constant::Bool(true)]) { call.without_group() } else { Raw::ZERO })
    }
}

impl Host for Game<'_> {
    fn ask(&mut self, mut call: Invocation<'_>) -> Raw {
        if let Some(replies) = &mut self.recorded {
            return replies.answer(&mut call);
        }
        let function = call.function;
        let Some(answer) = self.next_answer(function.name(), |name| call.argument(function.member(name)?)) else {
            return Raw::ZERO;
        };
        pattern::write(&mut call, answer.writes());
        answer.encoded(&call).next().unwrap_or_default()
    }

    fn list(&mut self, mut call: Invocation<'_>, list: &mut ListBuffer) {
        if let Some(replies) = &mut self.recorded {
            return replies.list(&mut call, list);
        }
        if let Some(answer) = self.next_answer(call.function.name(), |name| call.argument(call.function.member(name)?))
        {
            answer.encoded(&call).for_each(|item| list.push(item));
        }
    }

    fn call(&mut self, mut call: Invocation<'_>) {
        match &mut self.recorded {
            Some(replies) => _ = replies.answer(&mut call),
            None => _ = self.next_result(&mut call, true),
        }
        self.log(LineKind::Call, format_args!("{}", Written(self.versions.of(call.schema), &call)));
    }

    fn act(&mut self, mut call: Invocation<'_>, starting: bool, _: Time, _: &mut [u8]) -> Status {
        let result = match &mut self.recorded {
            Some(replies) => replies.result(&mut call),
            None => self.next_result(&mut call, starting).unwrap_or(Status::Running),
        };
        let kind = if starting { LineKind::Start } else { LineKind::Resume };
        self.log(kind, format_args!("{} -> {result:?}", Written(self.versions.of(call.schema), &call)));
        result
    }

    fn halt(&mut self, action: Item<'_>, _: &[u8]) {
        self.log(LineKind::Halt, format_args!("{}", action.name()));
    }

    fn group(&mut self, call: GroupCall<'_>) -> Raw {
        if let Some(replies) = &mut self.recorded {
            return replies.group_answer();
        }
        self.token_answer(&call).unwrap_or_else(|| self.stage.groups.borrow_mut().serve(&call))
    }

    fn observe(&mut self, schema: &Schema, observation: Observation) {
        let (trace, loaded) = (&self.stage.trace, self.versions.of(schema));
        let program = &loaded.behaviour;
        match observation {
            Observation::Set(address, raw) => {
                if let Some((name, value)) = loaded.variables.at(address, raw) {
                    self.log(LineKind::Set, format_args!("{name} = {value}"));
                }
            }
            Observation::Raise(id) => {
                let mut events = loaded.schema().interface().of_kind(EntryKind::Event);
                if let Some(event) = events.find(|event| event.link() == usize::from(id.0)) {
                    self.log(LineKind::Raise, format_args!("{}", event.name()));
                }
            }
            Observation::Enter(StateId::ROOT) | Observation::Exit(StateId::ROOT) => {}
            Observation::Enter(state) => {
                trace.borrow_mut().observer.entered(loaded, state);
                self.log(LineKind::Enter, format_args!("{}", program.path(state)));
            }
            Observation::Exit(state) => self.log(LineKind::Exit, format_args!("{}", program.path(state))),
            Observation::Fault(fault) => trace.borrow_mut().log_fault(self.name, program.explain(fault)),
            Observation::Probe(number, raw) => {
                if let Some(probe) = loaded.probes.get(number as usize) {
                    let value = if let ProbeKind::Saw(ty) = &probe.kind { Some(ty.decode(raw)) } else { None };
                    trace.borrow_mut().observer.probe(loaded, number as usize, probe, value);
                }
            }
            _ => {}
        }
    }
}

/// Displays a call as `chase(speed: 3.5)`.
struct Written<'a, 'c>(&'a LoadedBehaviour, &'a Invocation<'c>);

impl fmt::Display for Written<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Written(loaded, call) = *self;
        f.write_str(call.function.name())?;
        let mut has_any = false;
        for parameter in call.function.parameters() {
            write!(f, "{}{}: ", if has_any { ", " } else { "(" }, parameter.name())?;
            has_any = true;
            if parameter.kind() == EntryKind::OutParameter {
                let variable = loaded.variables.at(call.out_address(parameter), Raw::ZERO);
                f.write_str(variable.map_or("?", |(name, _)| name))?;
            } else if let Some(value) = call.argument(parameter) {
                value.fmt(f)?;
            }
        }
        if has_any { f.write_str(")") } else { Ok(()) }
    }
}
