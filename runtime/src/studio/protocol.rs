//! What the studio asks of a game, and what the game reports.
//!
//! The game sends nothing but one [`Report`] for each [`Request::Poll`], so a slow page cannot make reports pile up.

#![allow(missing_docs)]

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

/// Names one agent for as long as the game runs, through reloads and restores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentId(pub u64);

/// The [content hash](crate::format::Container::content_hash) of one version of a behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ContentHash(pub u64);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    Poll,
    /// Starts a [`Census`] in place of one that is not yet reported. That of a large crowd takes many frames.
    Count(Query),
    /// Records this agent's ticks from now on, and no other's.
    Follow(Option<AgentId>),
    /// Asks for the [`Present`] of the agent that is followed.
    Describe,
    /// Replaces all breakpoints.
    Break(Breakpoints),
    /// Changes the agent that is followed.
    Change(Change),
    Pause,
    /// Runs until the followed agent has ticked, or for one frame if none is followed. Then it pauses.
    Step,
    Resume,
}

/// Which agents a census lists.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Query {
    /// Only those of the behaviour with this name, whose states and nodes are then counted too.
    pub behaviour: Option<String>,
    /// Only those whose label has this in it, in any case.
    pub label: String,
    /// Only those in this state or node of one version of that behaviour.
    pub part: Option<(ContentHash, Part)>,
}

/// A [`StateId`](crate::StateId) or a [`NodeId`](crate::format::NodeId).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Part {
    State(u16),
    Node(u16),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Breakpoints {
    pub list: Vec<Breakpoint>,
    /// For each version that a [`Trigger::Start`] names, its source lowered with probes.
    pub probed: Vec<(ContentHash, Vec<u8>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Breakpoint {
    /// The name of the behaviour.
    pub behaviour: String,
    /// Without one, any agent of that behaviour can hit it.
    pub agent: Option<AgentId>,
    pub trigger: Trigger,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Trigger {
    /// The state with this path is entered, if only for a moment.
    Enter(String),
    /// A node of one version starts. `probes` are the numbers of those that tell its result.
    Start {
        version: ContentHash,
        node: u16,
        probes: Vec<u32>,
    },
    Fault,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Change {
    Set {
        variable: String,
        value: Literal,
    },
    /// Without a value, the parameter follows the file again.
    Tune {
        parameter: String,
        value: Option<Literal>,
    },
    Send {
        event: String,
        fields: Vec<(String, Literal)>,
    },
}

/// A [`Value`](crate::Value) that owns its text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Literal {
    Bool(bool),
    Int(i32),
    Float(f32),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    Handle(Option<u64>),
    Variant(String),
}

/// What has happened since the last report.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub is_paused: bool,
    /// Those that this report names for the first time on this connection.
    pub versions: Vec<Version>,
    pub census: Option<Census>,
    /// The agent that `recording` is of. A hit changes it, and it is absent once that agent is gone.
    pub followed: Option<AgentId>,
    /// That agent as it is now, if it has just been picked or asked for, hit a breakpoint or been changed.
    pub present: Option<Present>,
    /// Its new ticks, as a recording file, or empty. If polls are far apart, the oldest ticks are missing.
    pub recording: Vec<u8>,
    pub hit: Option<Hit>,
    /// For each [`Change`] in turn, why it was refused.
    pub changes: Vec<Result<(), String>>,
    /// Another page has attached, and the game is closing this connection.
    pub is_replaced: bool,
}

/// One version of a behaviour, as the game has loaded it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Version {
    /// Its name in the game's library, or that of its file.
    pub behaviour: String,
    pub content_hash: ContentHash,
    pub blob: Vec<u8>,
    /// The game's.
    pub schema: Vec<u8>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Census {
    /// One for each version that has agents, whatever the query.
    pub counts: Vec<Count>,
    /// The first [`Census::MOST_LISTED`] that match the query. Any whose whole label matches come first.
    pub listed: Vec<Listed>,
    /// How many match it.
    pub matches: u32,
}

impl Census {
    pub const MOST_LISTED: usize = 200;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Count {
    pub behaviour: String,
    pub version: ContentHash,
    pub agents: u32,
    /// How many are in each active state and running node, if the query names this behaviour.
    pub parts: Vec<(Part, u32)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listed {
    pub id: AgentId,
    /// The game's own text.
    pub label: String,
    pub behaviour: String,
    /// Its innermost active states, or else its running actions.
    pub doing: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Present {
    pub label: String,
    pub behaviour: String,
    pub version: ContentHash,
    /// The game's time, in nanoseconds.
    pub now: u64,
    /// As [`Agent::save`](crate::Agent::save) gives it.
    pub save: Vec<u8>,
}

/// A breakpoint that has paused the game. The agent that hit it is followed from that tick on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hit {
    /// Its position in [`Breakpoints::list`].
    pub breakpoint: usize,
    /// The tick of the recording in which it was hit. Ticks count from 1 each time another agent is followed.
    pub tick: u64,
}
