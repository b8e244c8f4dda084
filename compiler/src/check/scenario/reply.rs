//! The steps that decide what the game says when it is called.

use std::sync::Arc;

use aicc_runtime::Status;

use super::ScenarioChecker;
use super::step::dotted;
use crate::base::{Code, quoted};
use crate::check::Symbol;
use crate::check::names::Wanted;
use crate::check::read::{CallSite, Slot, Term, each};
use crate::model::{CallPattern, Function, FunctionKind, Passing, StepKind};
use crate::syntax::{Value, ValueKind};
use crate::vocabulary::Kind;

impl<'a> ScenarioChecker<'a> {
    pub(super) fn answer(&mut self, question: &'a Value, answer: Option<&'a Value>, is_once: bool) -> Option<StepKind> {
        let (call, function) = self.question(question)?;
        let calls = self.pattern(&call, Arc::clone(&function));
        let answer = match function.item_type() {
            Some(ty) => {
                each(self.file.list(answer?, Kind::Items)?, |it| self.values.constant(Term::Ron(it), ty, "an item"))?
            }
            None => vec![self.values.constant(Term::Ron(answer?), &function.answer_type()?, "the answer")?],
        };
        Some(StepKind::Answer { calls: calls?, answer, is_once })
    }

    fn question(&mut self, value: &'a Value) -> Option<(CallSite<'a>, Arc<Function>)> {
        let Some(name) = dotted(value) else {
            let (call, Symbol::Function(function)) = self.called(value, Kind::Question, Wanted::Question)? else {
                return None;
            };
            return Some((call, function));
        };
        let Symbol::Token(token) = self.values.names.resolve(name, Wanted::Token)? else { return None };
        let condition =
            Function { declaration: token.declaration.clone(), kind: FunctionKind::Condition, parameters: Vec::new() };
        Some((CallSite::bare(name, value.span), Arc::new(condition)))
    }

    pub(super) fn script(
        &mut self,
        action: Option<&'a Value>,
        results: Option<&'a Value>,
        is_once: bool,
    ) -> Option<StepKind> {
        let calls = action.and_then(|action| self.action(action));
        let results = results?;
        let runs = if is_once { vec![vec![self.file.choice(results, "result")?]] } else { self.runs(results)? };
        let calls = calls?;
        if matches!(calls.function.kind, FunctionKind::Instant) && runs.concat().iter().any(|&it| it != Status::Success)
        {
            let message = format!("{} is instant, so it always succeeds", quoted(&calls.function.declaration.name));
            return self.file.fail(Code::OutOfPlace, results.span, message, "give it no other result than `Success`");
        }
        Some(StepKind::Script { calls, runs, is_once })
    }

    /// A lasting action, or an instant one that has something to write.
    fn action(&mut self, value: &'a Value) -> Option<CallPattern> {
        let writes_at_once = |function: &Function| {
            matches!(function.kind, FunctionKind::Instant)
                && function.parameters.iter().any(|parameter| matches!(parameter.passing, Passing::Out))
        };
        let wanted = match CallSite::named(value).and_then(|call| self.values.names.peek(call.name.text, Wanted::Hook))
        {
            Some(Symbol::Function(function)) if writes_at_once(function) => Wanted::Hook,
            _ => Wanted::Action,
        };
        let (call, Symbol::Function(function)) = self.called(value, Kind::ActionCall, wanted)? else { return None };
        self.pattern(&call, function)
    }

    fn runs(&self, list: &Value) -> Option<Vec<Vec<Status>>> {
        let items = self.file.nonempty_list(list, Kind::Results, "result")?;
        if items.iter().any(|item| matches!(item.kind, ValueKind::List(_))) {
            each(items, |run| self.results(run))
        } else {
            Some(vec![self.results(list)?])
        }
    }

    fn results(&self, list: &Value) -> Option<Vec<Status>> {
        each(self.file.nonempty_list(list, Kind::Results, "result")?, |item| self.file.choice(item, "result"))
    }

    fn pattern(&mut self, call: &CallSite<'a>, function: Arc<Function>) -> Option<CallPattern> {
        let slots: Vec<Slot> =
            function.parameters.iter().enumerate().map(|(position, it)| Slot::Pattern(position, it)).collect();
        Some(CallPattern { arguments: self.constants(call, &slots)?, function })
    }
}
