//! Matches what stands between a call's brackets with the fields or parameters that it takes.

use super::Reader;
use super::declaration::is_capitalised;
use super::slot::Slot;
use super::term::{CallSite, NameRef, Term};
use super::value::FieldValue;
use crate::base::{Code, Problem, listed, quoted, spell_call};
use crate::syntax::{Value, ValueKind};
use crate::vocabulary::{Field, Kind, NodeKind, Record, Word, Words};

/// What was given for each slot.
#[derive(Clone)]
pub struct Bound<'a> {
    pub terms: Vec<Option<Term<'a>>>,
    /// Something was written that no slot got.
    pub has_unmatched: bool,
    /// Some of that may have held declarations.
    pub has_unmatched_map: bool,
}

impl Bound<'_> {
    fn add_unmatched(&mut self, term: Term<'_>) {
        self.has_unmatched = true;
        self.has_unmatched_map |=
            term.ron().is_some_and(|it| matches!(it.kind, ValueKind::Map(_) | ValueKind::Call(_) | ValueKind::Error));
    }
}

/// What was given for the fields of a word of the language.
#[derive(Clone)]
pub struct Fields<'a> {
    pub word: &'static Word,
    pub bound: Bound<'a>,
}

impl<'a> Fields<'a> {
    /// What was written for the field, or else its default.
    pub fn at(&self, position: usize) -> Option<FieldValue<'a>> {
        let field = self.word.fields.get(position)?;
        let value = self.bound.terms[position].and_then(Term::ron).or_else(|| field.default_value())?;
        Some(FieldValue { field, value })
    }

    pub fn get(&self, name: &str) -> Option<FieldValue<'a>> {
        self.at(self.word.fields.iter().position(|field| field.name == name)?)
    }

    pub fn value(&self, name: &str) -> Option<&'a Value> {
        self.get(name).map(|filled| filled.value)
    }
}

impl Reader<'_> {
    /// The fields of a file, a state or the like, which always have their names.
    pub fn named_fields<'v>(&self, call: &CallSite<'v>, word: &'static Word) -> Fields<'v> {
        let Some(&(None, first)) = call.given.first().filter(|_| !call.is_damaged) else {
            return Fields { word, bound: self.match_slots(&call.called(word.name), &Slot::of_word(word), || false) };
        };
        let names = listed(word.fields.iter().map(|field| field.name), "and");
        let message = format!("the fields of `{}` need their names", word.name);
        self.error(Code::WrongForm, first.span(), message, format!("write each as `name: value`; it has {names}"));
        let bound = Bound { terms: vec![None; word.fields.len()], has_unmatched: true, has_unmatched_map: true };
        Fields { word, bound }
    }

    pub fn record<'v>(&self, value: &'v Value, record: Record) -> Option<Fields<'v>> {
        let word = record.word();
        match CallSite::bracketed(value) {
            Some(call) if ["", word.name].contains(&call.name.text) => Some(self.named_fields(&call, word)),
            _ => {
                let what = format!("the {}'s fields in round brackets", word.name.to_lowercase());
                let example = match record {
                    Record::State => "`(enter: [..], transitions: [..])`, or `()` for none",
                    Record::Transition => "`(on: hit, to: Stunned)`",
                    Record::Query => "`(returns: Float)`",
                    Record::Group => "`(vars: { alarm: Bool }, tokens: { attack: 2 })`",
                    Record::Condition | Record::Action => "`(params: { range: Float })`, or `()` for none",
                };
                self.expected(value, &what, format!("write them like {example}"))
            }
        }
    }

    /// Gives each slot its value. `is_swapped` is asked last, of values that go by position and are right in number.
    pub fn match_slots<'t>(&self, call: &CallSite<'t>, slots: &[Slot<'_>], is_swapped: impl Fn() -> bool) -> Bound<'t> {
        let mut bound = Bound { terms: vec![None; slots.len()], has_unmatched: false, has_unmatched_map: false };
        if call.is_damaged {
            self.bind_damaged(call, slots, &mut bound);
        } else if matches!(call.given.first(), Some((Some(_), _))) {
            self.bind_by_name(call, slots, &mut bound);
        } else if let Some(problem) = self.positional_problem(call, slots, is_swapped) {
            bound.has_unmatched = true;
            if !self.has_syntax_error(call.span) {
                self.report(problem);
            }
        } else {
            bound.terms.iter_mut().zip(&call.given).for_each(|(slot, &(_, term))| *slot = Some(term));
        }
        bound
    }

    /// Takes only what is beyond doubt, and reports nothing.
    fn bind_damaged<'t>(&self, call: &CallSite<'t>, slots: &[Slot<'_>], bound: &mut Bound<'t>) {
        for &(name, term) in &call.given {
            let position = match name {
                Some(name) => slots.iter().position(|slot| slot.name() == name.text),
                None => (slots.len() == 1 && call.given.len() == 1).then_some(0),
            };
            match position.filter(|&position| bound.terms[position].is_none()) {
                Some(position) => {
                    bound.terms[position] = Some(term);
                    self.refer(name.map(|name| name.span).unwrap_or_default(), || slots[position].meaning());
                }
                None => bound.add_unmatched(term),
            }
        }
    }

    fn bind_by_name<'t>(&self, call: &CallSite<'t>, slots: &[Slot<'_>], bound: &mut Bound<'t>) {
        let mut places = vec![None; slots.len()];
        let mut unknown = Vec::new();
        for (name, term) in call.given.iter().filter_map(|&(name, term)| Some((name?, term))) {
            let Some(position) = slots.iter().position(|slot| slot.name() == name.text) else {
                unknown.push((NameRef::from(name), term));
                continue;
            };
            self.refer(name.span, || slots[position].meaning());
            if let Some(first) = places[position] {
                let message = format!("{} is given twice", quoted(&name.text));
                let problem = Problem::new(Code::Duplicate, name.span, message, "merge the two, or remove one");
                self.report(problem.with_note(first, "first given here"));
                bound.add_unmatched(term);
            } else {
                (places[position], bound.terms[position]) = (Some(name.span), Some(term));
            }
        }
        let mut explained = Vec::new();
        for (name, term) in unknown {
            let free = slots.iter().zip(&bound.terms).filter(|(_, term)| term.is_none());
            let home = home_of(name.text, call, slots);
            // Beside a misplaced `use`, `args` is not another library's word for `params`.
            let is_misplaced = home.is_some() && name.text == "args";
            let meant = self.speller.nearest(name.text, free.map(|(slot, _)| slot.name())).filter(|_| !is_misplaced);
            match slots.iter().position(|slot| Some(slot.name()) == meant) {
                Some(position) => bound.terms[position] = Some(term),
                None => bound.add_unmatched(term),
            }
            // Fields that belong in the same place are one mistake.
            let home = home.filter(|_| meant.is_none());
            if home.is_none_or(|home| !explained.contains(&home)) {
                explained.extend(home);
                self.report(unknown_field(call, slots, name, meant));
            }
        }
        let missing = slots.iter().zip(&bound.terms).filter(|(slot, term)| slot.is_required() && term.is_none());
        let missing: Vec<Slot> = missing.map(|(&slot, _)| slot).collect();
        if !missing.is_empty() && !bound.has_unmatched && !self.has_syntax_error(call.span) {
            self.report(missing_fields(call, &missing));
        }
    }

    /// What is wrong with fields that go by position.
    fn positional_problem(
        &self,
        call: &CallSite<'_>,
        slots: &[Slot<'_>],
        is_swapped: impl Fn() -> bool,
    ) -> Option<Problem> {
        let terms = || call.given.iter().map(|&(_, term)| term);
        let is_too_many = call.given.len() > slots.len();
        for (position, (whole, fraction)) in terms().zip(terms().skip(1)).enumerate().take(slots.len()) {
            let span = whole.span().to(fraction.span());
            // Nobody writes a number of its own as `000` or `05`.
            let is_padded = matches!(self.text(fraction.span()).as_bytes(), [b'0', _, ..]);
            if slots[position].takes_number()
                && (is_too_many || is_padded || !slots[position + 1].takes_number())
                && let Some(problem) = self.decimal_comma(span)
            {
                return Some(problem);
            }
        }
        let name = || quoted(call.name.text);
        let usage = || usage(call.name.text, slots);
        let from = |first: usize| Some(terms().nth(first)?.span().to(terms().next_back()?.span()));
        if is_too_many {
            if let [Slot::Field(Field { kind: Kind::Nodes | Kind::Options, .. })] = slots
                && terms().all(|term| !matches!(term.ron(), Some(Value { kind: ValueKind::List(_), .. })))
            {
                let (span, message) = (from(0)?, format!("{} takes one list", name()));
                let help = format!("put square brackets around these: `{}([.., ..])`", call.name.text);
                let fix = format!("[{}]", self.text(span));
                return Some(Problem::new(Code::WrongForm, span, message, help).with_fix(fix));
            }
            let message = match slots.len() {
                0 => format!("{} takes nothing in brackets", name()),
                most => format!("{} is given {} values, but takes at most {most}", name(), call.given.len()),
            };
            let advice = match call.name.text {
                _ if slots.last().is_some_and(|slot| slot.takes_node()) => {
                    "; `Sequence([..])` makes one node of several"
                }
                "If" => "; it only tests, so to act on the answer write `Sequence([If(..), action])`",
                "Wait" => "; for a time between two, write `Wait(random(1, 3))`",
                "Send" => "; data goes in the event's own brackets, as in `Send(hit(amount: 3))`",
                _ => "",
            };
            return Some(Problem::new(Code::WrongArgument, from(slots.len())?, message, usage() + advice));
        }
        let missing: Vec<Slot> = slots[call.given.len()..].iter().copied().filter(|slot| slot.is_required()).collect();
        if !missing.is_empty() && call.given.is_empty() {
            return Some(missing_fields(call, &missing));
        } else if !missing.is_empty() {
            let needed = listed(slots.iter().filter(|slot| slot.is_required()).map(|slot| slot.name()), "and");
            let given = if call.given.len() == 1 { "one".into() } else { call.given.len().to_string() };
            let message = format!("{} needs {needed}, but is given only {given}", name());
            return Some(Problem::new(Code::MissingField, call.name.span, message, usage()));
        }
        let message = || format!("{} takes its fields in another order", name());
        from(0).filter(|_| is_swapped()).map(|span| Problem::new(Code::WrongArgument, span, message(), usage()))
    }
}

fn usage(name: &str, slots: &[Slot<'_>]) -> String {
    let form = spell_call(name, slots.iter().map(|slot| slot.name().into()));
    match listed(slots.iter().filter(|slot| !slot.is_required()).map(|slot| slot.name()), "and") {
        optional if optional.is_empty() => format!("write it as `{form}`"),
        optional => format!("write it as `{form}`, where {optional} may be left out"),
    }
}

fn unknown_field(call: &CallSite<'_>, slots: &[Slot<'_>], name: NameRef<'_>, meant: Option<&str>) -> Problem {
    let noun = if matches!(slots.first(), Some(Slot::Field(_) | Slot::Data(..))) { "field" } else { "parameter" };
    let message = format!("{} has no {noun} {}", quoted(call.name.text), quoted(name.text));
    let help = match (meant, slots) {
        (Some(meant), _) => return name.suggest(Code::UnknownField, message, meant),
        (None, []) => "it takes nothing, so remove this".into(),
        (None, _) => match home_of(name.text, call, slots) {
            Some(home) => home.into(),
            None => format!("it has {}", listed(slots.iter().map(|slot| slot.name()), "and")),
        },
    };
    Problem::new(Code::UnknownField, name.span, message, help)
}

/// Where a field belongs that is written one level too far out.
fn home_of(field: &str, call: &CallSite<'_>, slots: &[Slot<'_>]) -> Option<&'static str> {
    let uses_graph = || call.given.iter().any(|(name, _)| name.is_some_and(|name| name.text == "use"));
    slots.iter().find_map(|slot| match slot {
        Slot::Field(Field { kind: Kind::States, .. }) if is_capitalised(field) => {
            Some("states go in a map: `states: { Idle: (..), Run: (..) }`")
        }
        Slot::Field(Field { kind: Kind::Transitions, .. })
            if Record::Transition.word().fields.iter().any(|it| it.name == field) =>
        {
            Some("it belongs to a transition: `transitions: [(on: hit, to: Stunned)]`")
        }
        Slot::Field(Field { name: "root", .. }) if ["use", "args"].contains(&field) && uses_graph() => {
            Some("a tree runs another as a node: `root: Use(\"melee.ron\", (range: 2))`")
        }
        Slot::Field(Field { kind: Kind::Transitions, .. }) if field == "entries" => {
            Some("only a whole `Graph` has `entries`; write these among the `interrupts` of this state's parent")
        }
        Slot::Field(Field { kind: Kind::Arguments, .. }) if call.name.text == NodeKind::Use.word().name => {
            Some("a subtree's arguments go in `args: (range: 2)`")
        }
        Slot::Field(Field { kind: Kind::Arguments, .. }) if uses_graph() => {
            Some("a used graph's arguments go in `args: (range: 2)`")
        }
        _ => None,
    })
}

fn missing_fields(call: &CallSite<'_>, missing: &[Slot<'_>]) -> Problem {
    let names = listed(missing.iter().map(|slot| slot.name()), "and");
    let advice: Vec<String> =
        missing.iter().map(|slot| format!("for `{}`, write {}", slot.name(), slot.description())).collect();
    let message = format!("{} needs {names}", quoted(call.name.text));
    Problem::new(Code::MissingField, call.name.span, message, advice.join("; "))
}
