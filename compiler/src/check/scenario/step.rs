//! The steps of a scenario.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use super::{ScenarioChecker, interval};
use crate::base::{Code, Span, save_text};
use crate::check::Symbol;
use crate::check::names::Wanted;
use crate::check::read::{CallSite, Fields, NameRef, Slot, Term, each};
use crate::model::{Constant, Parameter, Step, StepKind, Type};
use crate::syntax::{Value, ValueKind, is_identifier};
use crate::vocabulary::{Kind, LineKind, StepWord, Words};

/// A step whose fields are found but not checked yet.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    pub word: StepWord,
    pub fields: Fields<'a>,
    pub span: Span,
}

/// Steps by the name that they are about, so that a new subject is asked once for each name, not for each step.
type Postponed<'a> = BTreeMap<(StepWord, &'a str), Vec<Draft<'a>>>;

/// One agent's steps.
#[derive(Default)]
pub(super) struct Script<'a> {
    /// Its position among the agents.
    agent: usize,
    /// Those that the scenario has yet to take over.
    pub steps: Vec<Step>,
    /// They are about names that the blob now running does not use, and wait for a behaviour that does.
    postponed: Postponed<'a>,
    /// These wait only until the next tick.
    postponed_sends: Postponed<'a>,
    /// Where the present subject took over.
    pub subject_start: u32,
}

impl Script<'_> {
    pub fn of(agent: usize) -> Self {
        Script { agent, ..Script::default() }
    }
}

impl<'a> Draft<'a> {
    /// The declared name that the step is about, if any, and what that must be.
    pub fn topic(&self) -> Option<(NameRef<'a>, Wanted)> {
        let first = self.fields.at(0)?.value;
        let wanted = match self.word {
            StepWord::Phase => Wanted::Phase,
            StepWord::Send => Wanted::Event,
            StepWord::Set => Wanted::Variable,
            StepWord::Tune | StepWord::Untune => Wanted::Parameter,
            StepWord::Answer | StepWord::AnswerOnce if dotted(first).is_some() => Wanted::Token,
            StepWord::Answer | StepWord::AnswerOnce => Wanted::Question,
            StepWord::Script | StepWord::ScriptOnce => Wanted::Action,
            _ => return None,
        };
        Some((dotted(first).or_else(|| Some(CallSite::named(first)?.name))?, wanted))
    }
}

/// A name like `"squad.attack"`.
pub(super) fn dotted(value: &Value) -> Option<NameRef<'_>> {
    NameRef::of(value).filter(|name| name.text.contains('.') && name.text.split('.').all(is_identifier))
}

impl<'a> ScenarioChecker<'a> {
    pub(super) fn draft(&mut self, value: &'a Value) -> Option<Draft<'a>> {
        let Some(call) = CallSite::named(value) else {
            return self.file.expected(value, "a step", "write one like `Tick` or `Expect([\"1 result Running\"])`");
        };
        let word: StepWord = self
            .file
            .word(call.name)
            .or_else(|| self.file.unknown_word(call.name, StepWord::WORDS, "step").and(None))?;
        Some(Draft { word, fields: self.values.names.fields(&call, word.word()), span: value.span })
    }

    pub(super) fn add_step(&mut self, script: &mut Script<'a>, draft: Draft<'a>) -> Option<()> {
        if let Some(name) = self.absent_name(&draft) {
            let postponed = match draft.word {
                StepWord::Phase => return Some(()),
                StepWord::Send => &mut script.postponed_sends,
                _ => &mut script.postponed,
            };
            postponed.entry((draft.word, name.text)).or_default().push(draft);
            return Some(());
        }
        let changes_subject = draft.fields.value("behaviour").is_some();
        if changes_subject {
            self.values
                .names
                .note_scope(Span { start: mem::replace(&mut script.subject_start, draft.span.end), ..draft.span });
        } else if matches!(draft.word, StepWord::Tick | StepWord::TickAfter | StepWord::TickUntil) {
            script.postponed_sends.clear();
        }
        script.steps.push(Step { span: draft.span, agent: script.agent, kind: self.step(&draft)? });
        let resumed = if changes_subject { self.resume(script) } else { Vec::new() };
        each(resumed, |draft| self.add_step(script, draft)).map(drop)
    }

    /// Takes the postponed steps that the present subject has a use for, in the order in which they were written.
    fn resume(&mut self, script: &mut Script<'a>) -> Vec<Draft<'a>> {
        let mut resumed = Vec::new();
        for postponed in [&mut script.postponed, &mut script.postponed_sends] {
            postponed.retain(|_, drafts| {
                let is_absent = self.absent_name(&drafts[0]).is_some();
                if !is_absent {
                    resumed.append(drafts);
                }
                is_absent
            });
        }
        resumed.sort_by_key(|draft| draft.span.start);
        resumed
    }

    /// The name that a step is about, if the subject is a blob that does not use it.
    fn absent_name(&mut self, draft: &Draft<'a>) -> Option<NameRef<'a>> {
        let (name, wanted) = draft.topic()?;
        self.values.names.is_absent_from_blob(name, wanted).then_some(name)
    }

    fn step(&mut self, Draft { word, fields, .. }: &Draft<'a>) -> Option<StepKind> {
        let [first, second] = [0, 1].map(|position| fields.at(position).map(|filled| filled.value));
        match word {
            StepWord::Tick => self.ticks(first?).map(StepKind::Tick),
            StepWord::TickAfter => interval(self.file, first?).map(StepKind::TickAfter),
            StepWord::PassTime => interval(self.file, first?).map(StepKind::PassTime),
            StepWord::TickUntil => {
                let test = self.values.typed(Term::Ron(first?), &Type::Bool, "what `TickUntil` waits for");
                let most = self.ticks(second?)?;
                Some(StepKind::TickUntil { test: test?, most })
            }
            StepWord::Phase => {
                let name = self.file.name(first?, Kind::Phase)?;
                let Symbol::Phase(phase) = self.values.names.resolve(name, Wanted::Phase)? else { return None };
                Some(StepKind::Phase(phase))
            }
            // The steps inside it are added one by one.
            StepWord::On => None,
            StepWord::Stop => Some(StepKind::Stop),
            StepWord::ResetClock => Some(StepKind::ResetClock),
            StepWord::Send => self.send(first?),
            StepWord::Set => {
                let place = self.values.place(Term::Ron(first?))?;
                let value = self.values.constant(Term::Ron(second?), place.ty(), place.name())?;
                Some(StepKind::Set(place, value))
            }
            StepWord::Tune => {
                let parameter = self.tunable(first?)?;
                let value = self.values.constant(Term::Ron(second?), &parameter.ty, &parameter.declaration.name)?;
                Some(StepKind::Tune(parameter, Some(value)))
            }
            StepWord::Untune => Some(StepKind::Tune(self.tunable(first?)?, None)),
            StepWord::Answer | StepWord::AnswerOnce => self.answer(first?, second, *word == StepWord::AnswerOnce),
            StepWord::Script | StepWord::ScriptOnce => self.script(first, second, *word == StepWord::ScriptOnce),
            StepWord::Show => self.show(first),
            StepWord::Reload => self.switch_subject(first).map(StepKind::Reload),
            StepWord::SaveAndRestore if first.is_none() && !fields.bound.has_unmatched => {
                Some(StepKind::SaveAndRestore(None))
            }
            StepWord::SaveAndRestore => self.switch_subject(first).map(Some).map(StepKind::SaveAndRestore),
            StepWord::Restore => self.save(first?).map(StepKind::Restore),
            StepWord::Expect => self.expectation(first?),
            StepWord::ExpectLost => self.expected_losses(first?),
            StepWord::Assert => {
                self.values.typed(Term::Ron(first?), &Type::Bool, "what `Assert` is given").map(StepKind::Assert)
            }
        }
    }

    fn ticks(&mut self, times: &'a Value) -> Option<u32> {
        match self.values.constant(Term::Ron(times), &Type::Int, "the number of ticks")? {
            Constant::Int(count @ 1..) => Some(count.unsigned_abs()),
            count => {
                let message = format!("there cannot be {count} ticks");
                self.file.fail(Code::CountBelowOne, times.span, message, "write 1 or more")
            }
        }
    }

    fn tunable(&mut self, value: &Value) -> Option<Arc<Parameter>> {
        let name = self.file.name(value, Kind::Parameter)?;
        let Symbol::Parameter(_, parameter) = self.values.names.resolve(name, Wanted::Parameter)? else { return None };
        if parameter.ty == Type::Text {
            let message = format!("`{}` is a `Text`, which is the same for every agent", name.text);
            return self.file.fail(Code::WrongType, name.span, message, "to choose for each agent, make it an enum");
        }
        Some(parameter)
    }

    fn send(&mut self, value: &'a Value) -> Option<StepKind> {
        let (call, Symbol::Event(event)) = self.called(value, Kind::Message, Wanted::Event)? else { return None };
        let slots: Vec<Slot> = (0..event.fields.len()).map(|position| Slot::Data(position, &event)).collect();
        let given = self.constants(&call, &slots)?.into_iter().zip(&event.fields);
        let data = given.map(|(value, field)| value.unwrap_or_else(|| field.default.clone())).collect();
        Some(StepKind::Send(event, data))
    }

    fn save(&self, value: &Value) -> Option<Vec<u8>> {
        let ValueKind::Text(text) = &value.kind else { return self.file.expected_kind(value, Kind::Save) };
        save_text::decode(text).map(Some).unwrap_or_else(|why| {
            let help = "take the text from version control, or save the scenario from its recording again";
            self.file.fail(Code::WrongForm, value.span, format!("this is not an agent's save: {why}"), help)
        })
    }

    fn show(&self, list: Option<&Value>) -> Option<StepKind> {
        let kinds = match list {
            Some(list) => each(self.file.list(list, Kind::LineKinds)?, |item| self.file.choice(item, "kind of line"))?,
            None => LineKind::MEANINGS.to_vec(),
        };
        Some(StepKind::Show(kinds.into_iter().collect()))
    }

    pub(super) fn called(&mut self, value: &'a Value, kind: Kind, wanted: Wanted) -> Option<(CallSite<'a>, Symbol)> {
        let Some(call) = CallSite::named(value) else {
            return self.file.expected_kind(value, kind);
        };
        let symbol = self.values.names.resolve(call.name, wanted)?;
        Some((call, symbol))
    }

    /// What the call gives for each slot, if anything.
    pub(super) fn constants(&mut self, call: &CallSite<'a>, slots: &[Slot<'_>]) -> Option<Vec<Option<Constant>>> {
        let terms = self.values.names.bind(call, slots).terms;
        each(slots.iter().zip(terms), |(slot, term)| match term {
            Some(term) => self.values.constant(term, slot.ty()?, slot.name()).map(Some),
            None => Some(None),
        })
    }

    fn expected_losses(&mut self, list: &'a Value) -> Option<StepKind> {
        let names = each(self.file.list(list, Kind::Losses)?, |item| match &item.kind {
            ValueKind::Text(name) | ValueKind::Name(name) => Some(name.clone()),
            _ => self.file.expected(item, "the name of a loss", "put it in quotes, like `\"Cooldown(shout)\"`"),
        });
        Some(StepKind::ExpectLost(names?.into_iter().collect()))
    }

    fn expectation(&mut self, list: &'a Value) -> Option<StepKind> {
        let items = self.file.list(list, Kind::Lines)?;
        let lines = each(items, |item| match &item.kind {
            ValueKind::Text(line) => Some(line.clone()),
            _ => self.file.expected(item, "a line of the trace", "put it in quotes, like `\"1 result Running\"`"),
        });
        Some(StepKind::Expect { list: list.span, lines: lines? })
    }
}
