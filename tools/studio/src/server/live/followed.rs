//! The agent that a page has picked: runs its ticks again as they are reported, and sends the page their frames.

use std::rc::Rc;
use std::time::{Duration, Instant};

use aicc_runtime::Time;
use aicc_runtime::record::{History, Recording};
use aicc_runtime::studio::protocol::{AgentId, ContentHash, Present};
use aicc_simulator::{ReplayError, Replayer};
use serde_json::{Value, json};

use super::versions::{Version, Versions};
use super::{shown_text, values};
use crate::Debugger;
use crate::server::messages::{AgentName, News, Wide};

/// For the ticks that can be downloaded, or saved as a scenario.
const HISTORY_BYTES: usize = 16 << 20;
/// Of the ticks in one report, only the latest that can be run again in this time are shown.
const REPLAY_TIME: Duration = Duration::from_millis(200);
/// But it is at least and at most this many.
const TICKS_A_REPORT: (u64, u64) = (20, 600);

pub struct Followed {
    /// Absent once it has left the game, or the game has gone.
    pub id: Option<AgentId>,
    pub name: AgentName,
    /// That of its latest frame.
    pub version: Option<Rc<Version>>,
    pub history: History,
    last_tick: u64,
    debugger: Debugger<'static>,
    replayer: Replayer,
    most_ticks: u64,
    /// Those that the page has yet to be sent, each as JSON with its number.
    sheets: Vec<String>,
    has_new_frames: bool,
    /// Whether the page has been sent any frame of this agent.
    is_known: bool,
    trouble: Option<ReplayError>,
}

impl Followed {
    pub fn new(id: AgentId) -> Followed {
        Followed {
            id: Some(id),
            name: AgentName { behaviour: String::new(), label: "An agent that has left".into() },
            version: None,
            history: History::new(HISTORY_BYTES),
            last_tick: 0,
            debugger: Debugger::of_recording(),
            replayer: Replayer::default(),
            most_ticks: TICKS_A_REPORT.1,
            sheets: Vec::new(),
            has_new_frames: false,
            is_known: false,
            trouble: None,
        }
    }

    /// Whether these ticks are this agent's next. They count from 1 again if another was followed in between.
    pub fn goes_on_with(&self, id: AgentId, stretches: &[Recording<'_>]) -> bool {
        let first = stretches.iter().flat_map(Recording::ticks).next();
        self.id == Some(id) && first.is_none_or(|first| first >= self.last_tick)
    }

    /// Takes in the ticks of a report. Those from `hit` on are never skipped.
    pub fn add_ticks(&mut self, stretches: &[Recording<'_>], hit: Option<u64>, versions: &mut Versions) {
        let Some(last) = stretches.iter().flat_map(Recording::ticks).last() else { return };
        let first = last.saturating_sub(self.most_ticks - 1).min(hit.unwrap_or(last));
        let (start, count) = (Instant::now(), last.saturating_sub(self.last_tick.max(first)) + 1);
        for stretch in stretches {
            self.history.append(stretch);
            let hash = ContentHash(stretch.content_hash);
            if !versions.has(hash) {
                versions.add(&self.name.behaviour, stretch.schema.clone(), stretch.blob.unwrap_or_default());
            }
            let Some(version) = versions.get(hash).filter(|_| stretch.ticks().any(|tick| tick >= first)) else {
                continue;
            };
            let result = self.replayer.replay(stretch, &version.subject, first, &mut self.debugger);
            self.note_run(version, result);
        }
        let affordable = REPLAY_TIME.div_duration_f64(start.elapsed()) * count as f64;
        (self.last_tick, self.most_ticks) = (last, (affordable as u64).clamp(TICKS_A_REPORT.0, TICKS_A_REPORT.1));
    }

    /// Shows the agent as it is now, if its ticks do not. `changes` are what the user has done to it while it is paused.
    pub fn add_present(&mut self, present: &Present, changes: Vec<String>, versions: &mut Versions) {
        self.name = AgentName { behaviour: present.behaviour.clone(), label: present.label.clone() };
        let Some(version) = versions.get(present.version) else { return };
        let is_shown = self.version.as_ref().is_some_and(|shown| Rc::ptr_eq(shown, &version)) && changes.is_empty();
        if is_shown || self.debugger.time() > Some(Duration::from_nanos(present.now)) {
            return;
        }
        changes.into_iter().for_each(|change| self.debugger.add_change(change));
        let save = (&present.save[..], Time::from_nanos(present.now));
        let result = self.replayer.show(&version.behaviour, &version.subject, save, &mut self.debugger);
        self.note_run(version, result);
    }

    fn note_run(&mut self, version: Rc<Version>, result: Result<(), ReplayError>) {
        self.sheets.extend(self.debugger.take_new_sheet().map(|number| format!("[{number},{}]", version.json)));
        if self.name.behaviour.is_empty() {
            self.name.behaviour = version.name.clone();
        }
        (self.version, self.has_new_frames, self.trouble) = (Some(version), true, result.err());
    }

    /// Sends the frames that are new, as `Ticks` in page/client.js.
    pub fn tell(&mut self, news: &mut News) {
        let Some(version) = self.version.as_ref().filter(|_| std::mem::take(&mut self.has_new_frames)) else { return };
        let frames = self.debugger.take_frames();
        if frames.is_empty() {
            return;
        }
        let controls = (!self.sheets.is_empty()).then(|| values::controls(&version.behaviour));
        news.send(format_args!(
            r#"{{"type":"ticks","isFirst":{},"controls":{},"sheets":[{}],"frames":[{}]}}"#,
            !std::mem::replace(&mut self.is_known, true),
            json!(controls),
            std::mem::take(&mut self.sheets).join(","),
            frames.join(","),
        ));
    }

    /// As `Picked` in page/client.js, once the page has a frame of it or should be told why not.
    pub fn json(&self) -> Option<Value> {
        let trouble = self.trouble.as_ref().map(|error| format!("Some ticks cannot be shown: {error}."));
        (self.is_known || trouble.is_some()).then(|| {
            json!({
                "id": self.id.map(|id| Wide(id.0)),
                "label": shown_text(&self.name.label),
                "behaviour": self.name.behaviour,
                "trouble": trouble,
            })
        })
    }
}
