//! A page's breakpoints. They name states, nodes and agents in ways that outlive a reload and a restart of the game.

use std::collections::VecDeque;
use std::rc::Rc;

use aicc_compiler::lower::{Lowered, ProbeKind};
use aicc_runtime::StateId;
use aicc_runtime::studio::protocol::{self, AgentId, ContentHash, Part, Trigger};
use serde_json::{Value, json};

use super::shown_text;
use super::versions::Version;
use crate::debugger::counterpart;
use crate::diagram::PartId;
use crate::server::messages::{AgentName, BreakpointId, Memo, MemoTarget, Spot, Wide};

const MOST_BREAKPOINTS: usize = 100;
/// In how many versions a breakpoint's place is remembered, for the pictures of earlier ticks.
const MOST_SPOTS: usize = 64;

pub enum Target {
    Fault,
    /// By its path.
    State(String),
    /// In the latest version that it was found in.
    Node(Rc<Version>, PartId),
    /// A node with this label, of which only the spots are known until the game runs one of their versions.
    RecalledNode(String),
}

pub struct Breakpoint {
    id: BreakpointId,
    behaviour: String,
    /// The only agent that can hit it. Its id is absent until it is found again after a restart.
    agent: Option<(AgentName, Option<AgentId>)>,
    target: Target,
    spots: VecDeque<Spot>,
    /// The game runs the behaviour, but no version that has the target.
    is_missing: bool,
}

#[derive(Default)]
pub struct Breakpoints {
    list: Vec<Breakpoint>,
    last_id: u32,
    /// Whose each entry is of the list that the game has.
    armed: Vec<BreakpointId>,
    /// The same for a list that is on its way there.
    arming: Option<Vec<BreakpointId>>,
    /// Whether the game needs a new list.
    pub is_stale: bool,
}

impl Target {
    pub fn at(version: Rc<Version>, part: Part) -> Result<Target, &'static str> {
        let drawn = |parts: &[PartId], id: u16| parts.get(usize::from(id).checked_sub(1)?).copied();
        match part {
            Part::State(id) if StateId(id) != StateId::ROOT && drawn(version.diagram.states(), id).is_some() => {
                Ok(Target::State(version.behaviour.path(StateId(id)).to_string()))
            }
            Part::Node(_) if version.origin.is_none() => Err("to break at a node, the studio needs its source"),
            Part::Node(id) if let Some(node) = drawn(version.diagram.nodes(), id) => Ok(Target::Node(version, node)),
            _ => Err("the behaviour has no such state or node"),
        }
    }

    /// Finds it in another version.
    fn carry_to(&mut self, version: &Rc<Version>) -> Option<Part> {
        match self {
            Target::Fault | Target::RecalledNode(_) => None,
            Target::State(path) => version.behaviour.state(path).map(|state| Part::State(state.0)),
            Target::Node(..) if version.origin.is_none() => None,
            Target::Node(known, node) => {
                *node = counterpart(&known.diagram, &version.diagram, *node)?;
                *known = Rc::clone(version);
                Some(Part::Node(version.diagram.nodes().iter().position(|other| other == node)? as u16 + 1))
            }
        }
    }

    fn words(&self) -> String {
        match self {
            Target::Fault => "has a fault".into(),
            Target::State(path) => format!("enters {}", shown_text(path)),
            Target::Node(version, node) => format!("starts {}", version.diagram[*node].label()),
            Target::RecalledNode(label) => format!("starts {}", shown_text(label)),
        }
    }
}

impl Breakpoint {
    fn part_in(&mut self, version: &Rc<Version>) -> Option<Part> {
        if let Some(spot) = self.spots.iter().find(|spot| spot.version.0 == version.hash.0) {
            if matches!(self.target, Target::RecalledNode(_)) {
                self.target = Target::at(Rc::clone(version), spot.part).ok()?;
            }
            return Some(spot.part);
        }
        let part = self.target.carry_to(version)?;
        self.add_spot(Spot { version: Wide(version.hash.0), part });
        Some(part)
    }

    fn add_spot(&mut self, spot: Spot) {
        if !self.spots.contains(&spot) {
            self.spots.truncate(MOST_SPOTS - 1);
            self.spots.push_front(spot);
        }
    }

    fn memo(&self) -> Memo {
        let node = |label| MemoTarget::Node { label, spots: self.spots.clone().into() };
        let target = match &self.target {
            Target::Fault => MemoTarget::Fault,
            Target::State(path) => MemoTarget::State(path.clone()),
            Target::Node(version, part) => node(version.diagram[*part].label().to_string()),
            Target::RecalledNode(label) => node(label.clone()),
        };
        Memo { behaviour: self.behaviour.clone(), label: self.agent.as_ref().map(|(it, _)| it.label.clone()), target }
    }

    /// What the game must look for in these versions. Adds to `probed` the builds that it needs for that.
    fn triggers(&mut self, versions: &[Rc<Version>], probed: &mut Vec<(ContentHash, Lowered)>) -> Vec<Trigger> {
        let parts = Vec::from_iter(versions.iter().filter_map(|version| Some((version, self.part_in(version)?))));
        self.is_missing = parts.is_empty() && !versions.is_empty() && !matches!(self.target, Target::Fault);
        let start = |(version, part): (&Rc<Version>, Part)| {
            let Part::Node(node) = part else { return None };
            if probed.iter().all(|(hash, _)| *hash != version.hash) {
                probed.push((version.hash, version.probed()?));
            }
            let (_, build) = probed.iter().find(|(hash, _)| *hash == version.hash)?;
            let results =
                (0..).zip(&build.probes).filter(|(_, it)| matches!(it.kind, ProbeKind::Ticked(id, _) if id.0 == node));
            Some(Trigger::Start { version: version.hash, node, probes: results.map(|(number, _)| number).collect() })
        };
        match &self.target {
            Target::Fault => vec![Trigger::Fault],
            Target::State(path) => vec![Trigger::Enter(path.clone())],
            Target::Node(..) | Target::RecalledNode(_) => parts.into_iter().filter_map(start).collect(),
        }
    }

    /// As `Breakpoint` in page/client.js.
    pub fn json(&self) -> Value {
        let agent = self.agent.as_ref().map(|(name, id)| (shown_text(&name.label), id.map(|id| Wide(id.0))));
        json!({
            "id": self.id,
            "behaviour": self.behaviour,
            "agent": agent.map(|(label, id)| json!({ "label": label, "id": id })),
            "words": self.target.words(),
            "isFault": matches!(self.target, Target::Fault),
            "spots": self.spots,
            "isMissing": self.is_missing,
            "memo": self.memo(),
        })
    }
}

impl Breakpoints {
    /// `spots` are where the page has shown the target.
    pub fn add(
        &mut self,
        behaviour: String,
        (target, spots): (Target, Vec<Spot>),
        agent: Option<(AgentName, Option<AgentId>)>,
    ) -> Result<(), String> {
        let is_same = |other: &&mut Breakpoint| {
            let is_there = match (&target, &other.target) {
                (Target::Fault, Target::Fault) => true,
                (Target::State(path), Target::State(other)) => path == other,
                _ => spots.iter().any(|spot| other.spots.contains(spot)),
            };
            is_there && other.behaviour == behaviour && other.agent == agent
        };
        if let Some(same) = self.list.iter_mut().find(is_same) {
            spots.into_iter().for_each(|spot| same.add_spot(spot));
            return Ok(());
        }
        if self.list.len() == MOST_BREAKPOINTS {
            return Err(format!("there are {MOST_BREAKPOINTS} breakpoints already"));
        }
        (self.last_id, self.is_stale) = (self.last_id + 1, true);
        let (id, spots) = (BreakpointId(self.last_id), spots.into_iter().take(MOST_SPOTS).collect());
        self.list.push(Breakpoint { id, behaviour, agent, target, spots, is_missing: false });
        Ok(())
    }

    pub fn recall(&mut self, Memo { behaviour, label, target }: Memo) -> Result<(), String> {
        let agent = label.map(|label| (AgentName { behaviour: behaviour.clone(), label }, None));
        let target = match target {
            MemoTarget::Fault => (Target::Fault, Vec::new()),
            MemoTarget::State(path) => (Target::State(path), Vec::new()),
            MemoTarget::Node { label, spots } => (Target::RecalledNode(label), spots),
        };
        self.add(behaviour, target, agent)
    }

    pub fn remove(&mut self, id: BreakpointId) {
        self.list.retain(|breakpoint| breakpoint.id != id);
        self.is_stale = true;
    }

    pub fn iter(&self) -> impl Iterator<Item = &Breakpoint> {
        self.list.iter()
    }

    /// The game has gone, and its ids with it.
    pub fn forget_game(&mut self) {
        self.list.iter_mut().flat_map(|it| &mut it.agent).for_each(|(_, id)| *id = None);
        (self.armed, self.arming, self.is_stale) = (Vec::new(), None, true);
    }

    /// The agents that have breakpoints of their own, and have not been found in this game yet.
    pub fn missing_agents(&self) -> impl Iterator<Item = &AgentName> {
        self.list.iter().flat_map(|it| &it.agent).filter(|(_, id)| id.is_none()).map(|(name, _)| name)
    }

    pub fn find_agent(&mut self, name: &AgentName, found: AgentId) {
        for (_, id) in self.list.iter_mut().flat_map(|it| &mut it.agent).filter(|it| it.0 == *name && it.1.is_none()) {
            (*id, self.is_stale) = (Some(found), true);
        }
    }

    /// The list for the game. `versions_of` gives those of a behaviour that it runs or may soon run, oldest first.
    pub fn arm(&mut self, mut versions_of: impl FnMut(&str) -> Vec<Rc<Version>>) -> protocol::Breakpoints {
        let (mut list, mut ids, mut probed) = (Vec::new(), Vec::new(), Vec::new());
        for breakpoint in &mut self.list {
            let triggers = breakpoint.triggers(&versions_of(&breakpoint.behaviour), &mut probed);
            let agent = match &breakpoint.agent {
                Some((_, None)) => continue,
                agent => agent.as_ref().and_then(|(_, id)| *id),
            };
            for trigger in triggers {
                list.push(protocol::Breakpoint { behaviour: breakpoint.behaviour.clone(), agent, trigger });
                ids.push(breakpoint.id);
            }
        }
        (self.arming, self.is_stale) = (Some(ids), false);
        protocol::Breakpoints { list, probed: probed.into_iter().map(|(hash, build)| (hash, build.blob)).collect() }
    }

    /// Takes in a report, and gives the breakpoint that it tells a hit of, by the position in the game's list.
    ///
    /// A game reports in the frame in which it gets a new list, so that hit was still one of the list before.
    pub fn hear(&mut self, hit: Option<usize>) -> Option<&Breakpoint> {
        let id = hit.and_then(|at| self.armed.get(at).or(self.arming.as_ref().and_then(|new| new.get(at))).copied());
        self.arming.take().into_iter().for_each(|new| self.armed = new);
        self.list.iter().find(|breakpoint| Some(breakpoint.id) == id)
    }
}
