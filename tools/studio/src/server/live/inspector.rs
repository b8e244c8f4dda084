//! Stands between a page and a game: turns the page's orders into requests, and the game's reports into news.

use std::collections::VecDeque;
use std::mem;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use aicc_compiler::base::text::shown;
use aicc_runtime::dynamic::Schema;
use aicc_runtime::record::Recording;
use aicc_runtime::studio::protocol::{self, AgentId, Change, ContentHash, Report, Request};
use serde_json::{Value, json};
use tungstenite::Message;

use super::breakpoints::{Breakpoint, Breakpoints, Target};
use super::census::Census;
use super::followed::Followed;
use super::versions::{Version, Versions};
use super::{scenario, values};
use crate::server::messages::{AgentName, GameOrder, News, Spot};
use crate::server::{Editor, Project, lock};

/// How many requests may wait for a game that does not answer.
const MOST_WAITING: usize = 64;

const NONE_PICKED: &str = "pick an agent first";

#[derive(Default)]
pub struct Inspector {
    is_attached: bool,
    is_paused: bool,
    versions: Versions,
    census: Census,
    breakpoints: Breakpoints,
    followed: Option<Followed>,
    /// The agent to pick as soon as the game has it.
    wanted: Option<AgentName>,
    /// They go with the next poll.
    requests: Vec<Request>,
    /// The changes that the game has yet to answer. One that no tick will show, in a pause, has a line for the trace.
    changes: VecDeque<Option<String>>,
    /// The picture that the page has been sent of the behaviour that it browses.
    overview: Option<Rc<Version>>,
    /// What the page was last told.
    told_state: Value,
    told_census: Value,
    has_census_news: bool,
}

impl Inspector {
    pub fn take_project(&mut self, project: Arc<Project>) {
        self.versions.take_project(project);
        self.follow_versions();
        self.has_census_news = true;
    }

    pub fn attach(&mut self) {
        self.is_attached = true;
    }

    /// The page keeps the last ticks, since they may show why the game has gone.
    pub fn detach(&mut self, news: &mut News) {
        (self.is_attached, self.is_paused, self.has_census_news) = (false, false, true);
        self.census = Census::new(mem::take(&mut self.census.browsing));
        self.requests.clear();
        self.changes.drain(..).for_each(|_| news.refuse("the game has gone"));
        self.breakpoints.forget_game();
        if let Some(followed) = &mut self.followed {
            (followed.id, self.wanted) = (None, Some(followed.name.clone()));
        }
    }

    /// Gives the reason for a refusal.
    pub fn obey(&mut self, order: GameOrder, editor: &Mutex<Box<dyn Editor>>, news: &mut News) -> Result<(), String> {
        match order {
            GameOrder::Browse(browsing) => {
                self.overview.take_if(|_| browsing.behaviour != self.census.browsing.behaviour);
                self.census.browse(browsing);
                self.has_census_news = true;
            }
            GameOrder::Pick { agent } => {
                self.request(Request::Follow(Some(AgentId(agent.0))))?;
                self.wanted = None;
            }
            GameOrder::Find(name) => {
                let is_picked = self.picked().is_ok_and(|(followed, _)| followed.name == name);
                self.wanted = (!is_picked).then_some(name);
            }
            GameOrder::Break { behaviour, spot, is_for_picked } => {
                self.add_breakpoint(behaviour, spot, is_for_picked)?
            }
            GameOrder::Recall { memo } => self.breakpoints.recall(memo)?,
            GameOrder::Unbreak { breakpoint } => self.breakpoints.remove(breakpoint),
            GameOrder::Pause => self.request(Request::Pause)?,
            GameOrder::Step => self.request(Request::Step)?,
            GameOrder::Resume => self.request(Request::Resume)?,
            GameOrder::Set { variable, text } => {
                let line = format!("Set({variable}, {})", text.trim());
                self.change(line, |version| values::set(&version.behaviour, variable, &text))?;
            }
            GameOrder::Tune { parameter, text } => {
                let text = text.trim();
                let line =
                    if text.is_empty() { format!("Untune({parameter})") } else { format!("Tune({parameter}, {text})") };
                self.change(line, |version| values::tune(&version.behaviour, parameter, text))?;
            }
            GameOrder::Send { text } => {
                let line = format!("{} waits for the next tick", text.trim());
                self.change(line, |version| values::send(&version.behaviour, &text))?;
            }
            GameOrder::Save { tick, name } => {
                let history = &self.followed.as_ref().ok_or(NONE_PICKED)?.history;
                let (path, text) = scenario::write(history, tick, name.trim(), &mut self.versions)?;
                lock(editor).add_scenario(&path, &text)?;
                news.send(json!({ "type": "saved", "path": shown(&path) }));
            }
            GameOrder::Download => {
                let history = Some(&self.followed.as_ref().ok_or(NONE_PICKED)?.history).filter(|it| !it.is_empty());
                news.0.push(Message::binary(history.ok_or("the agent has not ticked since it was picked")?.to_bytes()));
            }
        }
        Ok(())
    }

    fn request(&mut self, request: Request) -> Result<(), &'static str> {
        match self.is_attached {
            false => Err("no game is attached"),
            true if self.requests.len() >= MOST_WAITING => Err("the game does not answer"),
            true => {
                self.requests.push(request);
                Ok(())
            }
        }
    }

    /// The picked agent, if it is still in the game.
    fn picked(&self) -> Result<(&Followed, AgentId), &'static str> {
        let followed = self.followed.as_ref().ok_or(NONE_PICKED)?;
        Ok((followed, followed.id.ok_or("the agent is no longer in the game")?))
    }

    fn change(&mut self, line: String, read: impl FnOnce(&Version) -> Result<Change, String>) -> Result<(), String> {
        let (followed, id) = self.picked()?;
        let change = read(followed.version.as_ref().ok_or(NONE_PICKED)?)?;
        // A hit that is not yet reported may have made the game follow another.
        self.request(Request::Follow(Some(id)))?;
        self.request(Request::Change(change))?;
        self.changes.push_back(self.is_paused.then_some(line));
        Ok(())
    }

    fn add_breakpoint(&mut self, behaviour: String, spot: Option<Spot>, is_for_picked: bool) -> Result<(), String> {
        let agent = is_for_picked.then(|| self.picked()).transpose()?.map(|(it, id)| (it.name.clone(), Some(id)));
        let target = match spot {
            None => Target::Fault,
            Some(Spot { version, part }) => {
                let version = self.versions.get(ContentHash(version.0));
                Target::at(version.ok_or("this version of the behaviour is no longer known")?, part)?
            }
        };
        self.breakpoints.add(behaviour, (target, Vec::from_iter(spot)), agent)
    }

    /// What to ask the game along with the next poll.
    pub fn take_requests(&mut self) -> Vec<Request> {
        let mut missing = Vec::from_iter(self.breakpoints.missing_agents().chain(&self.wanted).cloned());
        missing.dedup();
        self.requests.extend(self.census.next_query(missing.into_iter()).map(Request::Count));
        if self.breakpoints.is_stale {
            let list = self.breakpoints.arm(|behaviour| {
                let hashes = self.census.versions_of(behaviour).map(|count| count.version);
                let mut versions = Vec::from_iter(hashes.filter_map(|hash| self.versions.get(hash)));
                let next = versions.last().and_then(|version| self.versions.successor(version));
                versions.extend(next.filter(|next| versions.iter().all(|version| version.hash != next.hash)));
                versions
            });
            self.requests.push(Request::Break(list));
        }
        mem::take(&mut self.requests)
    }

    /// Whether a report has a version that would be drawn in outline only because the game has compiled it first.
    pub fn awaits_source(&self, report: &Report) -> bool {
        let has_ticked = |followed: &Followed| {
            let stretches = Recording::read(&report.recording).unwrap_or_default();
            let mut hashes = stretches.iter().map(|stretch| ContentHash(stretch.content_hash));
            hashes.any(|hash| self.versions.awaits_source(&followed.name.behaviour, hash))
        };
        report.versions.iter().any(|version| self.versions.awaits_source(&version.behaviour, version.content_hash))
            || self.followed.as_ref().filter(|followed| followed.id == report.followed).is_some_and(has_ticked)
    }

    pub fn hear(&mut self, mut report: Report, news: &mut News) {
        self.is_paused = report.is_paused;
        for protocol::Version { behaviour, blob, schema, .. } in report.versions.drain(..) {
            Schema::new(schema).into_iter().for_each(|schema| self.versions.add(&behaviour, schema, &blob));
        }
        let mut made = Vec::new();
        for result in report.changes.drain(..) {
            made.extend(self.changes.pop_front().flatten().filter(|_| result.is_ok() && report.is_paused));
            news.answer(result);
        }
        self.hear_of_agent(&report, made, news);
        report.census.into_iter().for_each(|census| self.hear_census(census));
        let breakpoint = self.breakpoints.hear(report.hit.map(|hit| hit.breakpoint)).map(Breakpoint::json);
        if let Some(hit) = report.hit {
            self.tell(news);
            news.send(json!({ "type": "hit", "tick": hit.tick, "breakpoint": breakpoint }));
        }
    }

    fn hear_of_agent(&mut self, report: &Report, changes: Vec<String>, news: &mut News) {
        let Some(id) = report.followed else {
            return self.followed.iter_mut().for_each(|followed| followed.id = None);
        };
        let stretches = Recording::read(&report.recording).unwrap_or_default();
        if self.followed.as_ref().is_none_or(|followed| !followed.goes_on_with(id, &stretches)) {
            (self.followed, self.wanted) = (Some(Followed::new(id)), None);
        }
        let Some(followed) = &mut self.followed else { return };
        followed.add_ticks(&stretches, report.hit.map(|hit| hit.tick), &mut self.versions);
        report.present.as_ref().inspect(|present| followed.add_present(present, changes, &mut self.versions));
        followed.tell(news);
    }

    fn hear_census(&mut self, census: protocol::Census) {
        let running = |census: &Census| Vec::from_iter(census.counts.iter().map(|count| count.version));
        let before = running(&self.census);
        self.versions.trim(|hash| census.counts.iter().any(|count| count.version == hash));
        if let Some((name, id)) = self.census.hear(census) {
            self.breakpoints.find_agent(&name, id);
            let is_picked = self.picked().is_ok_and(|(_, picked)| picked == id);
            self.wanted.take_if(|wanted| is_picked && *wanted == name);
            if self.wanted == Some(name) {
                self.requests.push(Request::Follow(Some(id)));
            }
        }
        if running(&self.census) != before {
            self.follow_versions();
        }
        self.has_census_news = true;
    }

    /// A behaviour has been edited or reloaded. A paused agent has no tick to show that with, so it is asked for.
    fn follow_versions(&mut self) {
        self.breakpoints.is_stale = true;
        if self.picked().is_ok() {
            _ = self.request(Request::Describe);
        }
    }

    /// Sends the page whatever else has changed.
    pub fn tell(&mut self, news: &mut News) {
        let state = json!({
            "type": "game",
            "isPaused": self.is_paused,
            "isSeeking": self.wanted.is_some(),
            "picked": self.followed.as_ref().and_then(Followed::json),
            "breakpoints": Vec::from_iter(self.breakpoints.iter().map(Breakpoint::json)),
        });
        news.send_if_changed(state, &mut self.told_state);
        if !mem::take(&mut self.has_census_news) {
            return;
        }
        let browsed = self.census.browsing.behaviour.iter().flat_map(|behaviour| self.census.versions_of(behaviour));
        let commonest = browsed.max_by_key(|count| count.agents).and_then(|count| self.versions.get(count.version));
        if let Some(version) = commonest.filter(|new| self.overview.as_ref().is_none_or(|old| !Rc::ptr_eq(old, new))) {
            let behaviour = json!(self.census.browsing.behaviour);
            news.send(format_args!(r#"{{"type":"overview","behaviour":{behaviour},"sheet":{}}}"#, version.json));
            self.overview = Some(version);
        }
        news.send_if_changed(self.census.json(), &mut self.told_census);
    }
}
