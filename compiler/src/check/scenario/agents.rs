//! A scenario's agents, and which of them take each step.
//!
//! Each agent has its own names, so a step is checked once for every agent that takes it.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use super::ScenarioChecker;
use super::step::{Draft, Script};
use crate::base::limits::{AGENT_STEPS, AGENTS};
use crate::base::{Code, Span, quoted};
use crate::check::Symbol;
use crate::check::expression::ExpressionChecker;
use crate::check::names::{Scope, Wanted};
use crate::check::read::{CallSite, Fields, each};
use crate::model::{Declaration, Group, Place, ScenarioAgent, Step, Subject};
use crate::syntax::Value;
use crate::vocabulary::{Kind, StepWord};

/// The agents, while their steps are checked.
#[derive(Default)]
pub(super) struct Cast<'a> {
    /// `None` if any has an error.
    pub agents: Option<Vec<ScenarioAgent>>,
    tracks: Vec<Track<'a>>,
    steps: Vec<Step>,
    /// Whether a reload or a restore has come since the last `ExpectLost`.
    may_have_lost: bool,
}

/// Where the checking of one agent has got to.
struct Track<'a> {
    name: Option<String>,
    /// With the names of the behaviour that it runs at the present step.
    values: ExpressionChecker<'a>,
    script: Script<'a>,
}

impl<'a> ScenarioChecker<'a> {
    pub(super) fn cast(&mut self, call: &CallSite<'_>, fields: &Fields<'a>) -> Cast<'a> {
        let mut cast = Cast::default();
        let Some(written) = fields.get("agents") else {
            if fields.value("behaviour").is_none() && !fields.bound.has_unmatched && !call.is_damaged {
                let help = "add a field like `behaviour: \"goblin.ron\"`, or `agents` to run several";
                self.file.error(Code::MissingField, call.name.span, "`Scenario` needs `behaviour`", help);
            }
            cast.agents = self.add_agent(&mut cast, None, fields.value("behaviour")).map(|agent| vec![agent]);
            return cast;
        };
        let entries = self.file.entries(Some(written), "agent");
        let is_sound = match (fields.value("behaviour"), &entries.items[..]) {
            (Some(behaviour), _) => {
                let message = "a scenario has either a `behaviour` or `agents`";
                self.file.fail(Code::OutOfPlace, behaviour.span, message, "give it a name, and move it into `agents`")
            }
            (_, []) if !entries.is_partial => {
                let help = format!("name at least one, as in `{}`", Kind::Agents.example());
                self.file.fail(Code::WrongForm, written.value.span, "there are no agents here", help)
            }
            (_, items) if let Some((surplus, _)) = items.get(AGENTS) => {
                let message = format!("there are more agents here than the limit of {AGENTS}");
                self.file.fail(Code::LimitExceeded, surplus.site.span, message, "a few of each kind show as much")
            }
            (_, items) => self.file.check_distinct(items.iter().map(|(name, _)| name)).filter(|()| !entries.is_partial),
        };
        let items = &entries.items[..entries.items.len().min(AGENTS)];
        let agents = each(items, |(it, value)| self.add_agent(&mut cast, Some(it.name.clone()), Some(value)));
        if cast.tracks.is_empty() {
            self.add_agent(&mut cast, None, None);
        }
        cast.agents = agents.filter(|agents| self.compare_groups(items, agents).and(is_sound).is_some());
        cast
    }

    fn add_agent(
        &mut self,
        cast: &mut Cast<'a>,
        name: Option<String>,
        value: Option<&'a Value>,
    ) -> Option<ScenarioAgent> {
        let subject = self.switch_subject(value);
        let values = mem::replace(&mut self.values, ExpressionChecker::new(self.file, Scope::default()));
        let script = Script::of(cast.tracks.len());
        cast.tracks.push(Track { name: name.clone(), values, script });
        Some(ScenarioAgent { name, subject: subject? })
    }

    /// The agents share one of each group, so they must agree on what that holds.
    fn compare_groups(&self, written: &[(Declaration, &Value)], agents: &[ScenarioAgent]) -> Option<()> {
        let mut first: HashMap<&str, (&Declaration, &Arc<Group>)> = HashMap::new();
        for ((name, value), agent) in written.iter().zip(agents) {
            let Subject::Source(behaviour) = &agent.subject else { continue };
            for group in &behaviour.schema.groups {
                let (other, known) = *first.entry(&group.declaration.name).or_insert((name, group));
                if !Arc::ptr_eq(known, group) && contents(known) != contents(group) {
                    let (name, other, group) =
                        (quoted(&name.name), quoted(&other.name), quoted(&group.declaration.name));
                    let message = format!("{name} and {other} share the group {group}, but declare it differently");
                    let help = "declare it in one schema, and `include` that in both of theirs";
                    return self.file.fail(Code::SchemaMismatch, value.span, message, help);
                }
            }
        }
        Some(())
    }

    pub(super) fn steps(&mut self, cast: &mut Cast<'a>, list: &'a Value) -> Option<Vec<Step>> {
        cast.tracks.iter_mut().for_each(|track| track.script.subject_start = list.span.start);
        let verdict = self.add_steps(cast, list, None);
        for Track { values, script, .. } in &cast.tracks {
            values.names.note_scope(Span { start: script.subject_start, ..list.span });
        }
        verdict.map(|()| mem::take(&mut cast.steps))
    }

    /// `only` is the agent of the `On` around them.
    fn add_steps(&mut self, cast: &mut Cast<'a>, list: &'a Value, only: Option<usize>) -> Option<()> {
        let verdict = each(self.file.list(list, Kind::Steps)?, |item| {
            let draft = self.as_agent(&mut cast.tracks[only.unwrap_or(0)], |this, _| this.draft(item))?;
            if draft.word == StepWord::On { self.on(cast, &draft, only) } else { self.add_for_each(cast, &draft, only) }
        });
        verdict.map(drop)
    }

    fn on(&mut self, cast: &mut Cast<'a>, draft: &Draft<'a>, outer: Option<usize>) -> Option<()> {
        let name = self.file.name(draft.fields.value("agent")?, Kind::Agent)?;
        let names = || cast.tracks.iter().filter_map(|track| track.name.as_deref());
        if outer.is_some() {
            let message = "this is inside another `On`, whose steps are for one agent already";
            return self.file.fail(Code::OutOfPlace, draft.span, message, "move it out of that one");
        } else if names().next().is_none() {
            let help = "write the steps without `On`, or name several behaviours under `agents`";
            return cast
                .agents
                .as_ref()
                .and_then(|_| self.file.fail(Code::OutOfPlace, name.span, "this scenario has no `agents`", help));
        }
        let Some(agent) = names().position(|known| known == name.text) else {
            let message = format!("there is no agent {}", quoted(name.text));
            return self.file.unknown_choice(names(), name, Code::UnknownName, message).and(None);
        };
        cast.tracks[agent].values.names.note_scope(draft.span);
        self.add_steps(cast, draft.fields.value("steps")?, Some(agent))
    }

    fn add_for_each(&mut self, cast: &mut Cast<'a>, draft: &Draft<'a>, only: Option<usize>) -> Option<()> {
        cast.may_have_lost |= matches!(draft.word, StepWord::Reload | StepWord::SaveAndRestore | StepWord::Restore);
        if draft.word == StepWord::ExpectLost && !mem::take(&mut cast.may_have_lost) {
            let message = "there is no `Reload` or `SaveAndRestore` for this `ExpectLost` to check";
            return self.file.fail(Code::OutOfPlace, draft.span, message, "put one `ExpectLost` after such a step");
        }
        let (start, takers) = (cast.steps.len(), cast.takers(draft, only));
        if cast.tracks.len() > 1 && start >= AGENT_STEPS {
            let message = format!("counted once for each agent, there are more steps than the limit of {AGENT_STEPS}");
            return cast
                .agents
                .take()
                .and_then(|_| self.file.fail(Code::LimitExceeded, draft.span, message, "split the scenario"));
        }
        for (position, &agent) in takers.iter().enumerate() {
            let track = &mut cast.tracks[agent];
            let verdict = self.as_agent(track, |this, script| this.add_step(script, draft.clone()));
            cast.steps.append(&mut track.script.steps);
            if verdict.is_none() && !matches!(draft.word, StepWord::Reload | StepWord::SaveAndRestore) {
                // A step that suits the agents before this one is hard to see as a mistake.
                if let Some(name) = track.name.as_deref().filter(|_| position > 0) {
                    self.file.add_help(
                        draft.span,
                        &format!("this step is also for {}; `On(agent, [..])` keeps steps to one", quoted(name)),
                    );
                }
                return None;
            }
        }
        // Steps that had waited for a new behaviour follow, once all the agents have moved onto it.
        cast.steps[start..].sort_by_key(|step| (step.span != draft.span, step.span.start));
        Some(())
    }

    /// Runs `job` with the names of one agent.
    fn as_agent<T>(&mut self, track: &mut Track<'a>, job: impl FnOnce(&mut Self, &mut Script<'a>) -> T) -> T {
        mem::swap(&mut self.values, &mut track.values);
        let result = job(self, &mut track.script);
        mem::swap(&mut self.values, &mut track.values);
        result
    }
}

impl<'a> Cast<'a> {
    /// The agents that take a step. One about a name passes over those that lack it, unless they all do.
    fn takers(&self, draft: &Draft<'a>, only: Option<usize>) -> Vec<usize> {
        let is_of_scenario = matches!(
            draft.word,
            StepWord::Show | StepWord::Expect | StepWord::ExpectLost | StepWord::ResetClock | StepWord::PassTime
        );
        let knows_name = |&agent: &usize| {
            let names = &self.tracks[agent].values.names;
            draft.topic().is_none_or(|(name, wanted)| {
                // A blob leaves out the names that it does not use, but has all its parameters.
                names.scope.is_blob && wanted != Wanted::Parameter || names.peek(name.text, wanted).is_some()
            })
        };
        let takers: Vec<_> = (0..self.tracks.len()).filter(knows_name).collect();
        if only.is_some() || is_of_scenario || takers.is_empty() { vec![only.unwrap_or(0)] } else { takers }
    }
}

fn contents(group: &Group) -> Vec<String> {
    let vars = group.vars.iter().map(|it| Symbol::Variable(Place::Group(Arc::clone(it))));
    vars.chain(group.tokens.iter().map(|it| Symbol::Token(Arc::clone(it)))).map(|it| it.signature()).collect()
}
