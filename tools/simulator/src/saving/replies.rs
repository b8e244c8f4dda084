//! The `Answer`s and `Script`s that have the game reply as it did.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use aicc_compiler::base::spell_call;
use aicc_runtime::Status;

use super::moments::Moment;

/// One call of the game. Its names and values are as a scenario writes them.
pub(super) struct Call {
    /// Or the name of a token.
    pub function: String,
    pub kind: CallKind,
    /// All but those for `Out` parameters.
    pub arguments: Vec<Argument>,
    pub reply: Reply,
}

/// A parameter's name, and its value.
type Argument = (String, String);

pub(super) enum CallKind {
    /// `unanswered` is what a scenario says without an `Answer`. For a token, that is up to the group.
    Question {
        unanswered: Option<String>,
    },
    Lasting,
    Instant,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Reply {
    /// Or an action's result.
    pub answer: String,
    /// What it wrote.
    pub outs: Vec<Argument>,
}

/// The calls that one step is for: a function, and the arguments that tell them from its other calls.
type Pattern<'a> = (&'a str, Vec<Argument>);

pub(super) struct Replies<'a> {
    moments: &'a [Moment],
    /// For each function, the parameters that its steps name. The fewer they are, the more edits a step still fits.
    telling: HashMap<&'a str, BTreeSet<&'a str>>,
    /// What the steps so far have the game say.
    standing: HashMap<Pattern<'a>, &'a Reply>,
}

impl<'a> Replies<'a> {
    pub fn new(moments: &'a [Moment]) -> Self {
        let mut telling: HashMap<_, BTreeSet<_>> = HashMap::new();
        for calls in moments.iter().flat_map(|moment| grouped(&moment.calls, |call| &call.function)) {
            if calls.iter().any(|call| call.reply != calls[0].reply) {
                let differing =
                    calls.iter().flat_map(|call| &call.arguments).filter(|it| !calls[0].arguments.contains(it));
                telling.entry(&*calls[0].function).or_default().extend(differing.map(|(name, _)| &**name));
            }
        }
        // No step fits an argument that is not a number, and one for zero also fits minus zero.
        for call in moments.iter().flat_map(|moment| &moment.calls) {
            let is_awkward = |value: &str| value.split(['(', ')', ',', ' ']).any(|part| matches!(part, "NaN" | "-0.0"));
            for (name, _) in call.arguments.iter().filter(|(_, value)| is_awkward(value)) {
                telling.get_mut(&*call.function).map(|names| names.remove(&**name));
            }
        }
        Replies { moments, telling, standing: HashMap::new() }
    }

    /// The first answers to each question. They hold from the start, since an edited behaviour may ask sooner.
    pub fn first_answers(&mut self) -> Vec<String> {
        let (mut steps, mut asked) = (Vec::new(), BTreeSet::new());
        for moment in self.moments {
            for calls in grouped(&moment.calls, |call| self.pattern(call)) {
                let last = calls[calls.len() - 1];
                if matches!(last.kind, CallKind::Question { .. }) && !asked.contains(&last.function) {
                    steps.extend(self.stand(last));
                }
            }
            asked.extend(moment.calls.iter().map(|call| &call.function));
        }
        steps
    }

    /// The steps that go before the moment at this position.
    pub fn steps(&mut self, position: usize) -> Vec<String> {
        let mut steps = Vec::new();
        for calls in grouped(&self.moments[position].calls, |call| self.pattern(call)) {
            let last = calls[calls.len() - 1];
            let standing = self.will_last(last, position).then(|| self.stand(last)).flatten();
            let singles = calls.iter().rposition(|call| !self.is_standing(call)).map_or(0, |last| last + 1);
            steps.extend(calls[..singles].iter().map(|call| self.step(call, true)).chain(standing));
        }
        steps
    }

    /// An answer holds until it changes. An action's result is for one call, unless the next gives the same.
    fn will_last(&self, call: &'a Call, position: usize) -> bool {
        let mut later = self.moments[position + 1..].iter().flat_map(|moment| &moment.calls);
        let is_alike = |other: &&'a Call| other.function == call.function && self.pattern(other) == self.pattern(call);
        matches!(call.kind, CallKind::Question { .. })
            || !self.is_standing(call) && later.find(is_alike).is_some_and(|next| next.reply == call.reply)
    }

    /// Makes a call's reply the standing one, and gives the step for that if it takes one.
    fn stand(&mut self, call: &'a Call) -> Option<String> {
        let step = (!self.is_standing(call)).then(|| self.step(call, false));
        self.standing.insert(self.pattern(call), &call.reply);
        step
    }

    fn is_standing(&self, call: &'a Call) -> bool {
        let Reply { answer, outs } = &call.reply;
        match (self.standing.get(&self.pattern(call)), &call.kind) {
            (Some(&standing), _) => *standing == call.reply,
            (None, CallKind::Question { unanswered }) => unanswered.as_ref() == Some(answer),
            (None, CallKind::Lasting) => outs.is_empty() && *answer == format!("{:?}", Status::Running),
            (None, CallKind::Instant) => outs.is_empty(),
        }
    }

    fn pattern(&self, call: &'a Call) -> Pattern<'a> {
        let is_telling = |name: &str| self.telling.get(&*call.function).is_some_and(|names| names.contains(name));
        (&call.function, call.arguments.iter().filter(|(name, _)| is_telling(name)).cloned().collect())
    }

    fn step(&self, call: &'a Call, is_once: bool) -> String {
        let ((function, arguments), Reply { answer, outs }) = (self.pattern(call), &call.reply);
        let calls = spell_call(function, arguments.iter().chain(outs).map(|(name, value)| format!("{name}: {value}")));
        match (&call.kind, is_once) {
            (CallKind::Question { .. }, false) => format!("Answer({calls}, {answer})"),
            (CallKind::Question { .. }, true) => format!("AnswerOnce({calls}, {answer})"),
            (CallKind::Lasting | CallKind::Instant, false) => format!("Script({calls}, [{answer}])"),
            (CallKind::Lasting | CallKind::Instant, true) => format!("ScriptOnce({calls}, {answer})"),
        }
    }
}

/// The calls that have the same key, in the order of their first ones.
fn grouped<'a, K: Ord>(calls: &'a [Call], key: impl Fn(&'a Call) -> K) -> Vec<Vec<&'a Call>> {
    let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), BTreeMap::new());
    for call in calls {
        let position = *positions.entry(key(call)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(call);
    }
    groups
}
