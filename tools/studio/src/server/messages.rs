//! What a page asks for, and the way back to it. page/client.js has the same messages as types.

use std::num::ParseIntError;

use aicc_compiler::base::printable;
use aicc_runtime::studio::protocol::Part;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tungstenite::Message;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Order {
    Open {
        path: String,
        agent: Option<String>,
    },
    /// Writes a number literal.
    Change {
        number: String,
        text: String,
    },
    /// Without a game, it lets go of the present one.
    Attach {
        game: Option<GameId>,
    },
    #[serde(untagged)]
    Game(GameOrder),
}

/// An order about the game that the page is attached to.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum GameOrder {
    Browse(Browsing),
    Pick {
        agent: Wide,
    },
    /// Picks an agent as soon as the game has it.
    Find(AgentName),
    /// Without a spot, it breaks on faults.
    #[serde(rename_all = "camelCase")]
    Break {
        behaviour: String,
        spot: Option<Spot>,
        is_for_picked: bool,
    },
    /// Sets a breakpoint again after the page has been reloaded.
    Recall {
        memo: Memo,
    },
    Unbreak {
        breakpoint: BreakpointId,
    },
    Pause,
    Step,
    Resume,
    Set {
        variable: String,
        text: String,
    },
    /// With no text, the parameter follows the file again.
    Tune {
        parameter: String,
        text: String,
    },
    /// The text is an event with its fields, such as `hit(damage: 3)`.
    Send {
        text: String,
    },
    /// Saves the ticks up to this one as a scenario.
    Save {
        tick: u64,
        name: String,
    },
    Download,
}

/// Which agents a page wants listed.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Browsing {
    /// The one whose picture it shows.
    pub behaviour: Option<String>,
    /// What is searched for, among the agents of every behaviour.
    pub label: String,
    pub spot: Option<Spot>,
}

/// What tells an agent again when its game has restarted.
#[derive(Clone, Default, PartialEq, Eq, Deserialize)]
pub struct AgentName {
    pub behaviour: String,
    pub label: String,
}

/// What a page keeps of a breakpoint, to set it again in another session.
#[derive(Deserialize, Serialize)]
pub struct Memo {
    pub behaviour: String,
    /// Of the only agent that can hit it.
    pub label: Option<String>,
    pub target: MemoTarget,
}

#[derive(Deserialize, Serialize)]
pub enum MemoTarget {
    Fault,
    State(String),
    Node { label: String, spots: Vec<Spot> },
}

/// A state or a node of one version of a behaviour.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
pub struct Spot {
    pub version: Wide,
    pub part: Part,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
pub struct GameId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
pub struct BreakpointId(pub u32);

/// A hash or an id. It travels as text, since a number in JavaScript has fewer bits.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Wide(pub u64);

impl TryFrom<String> for Wide {
    type Error = ParseIntError;

    fn try_from(text: String) -> Result<Wide, ParseIntError> {
        text.parse().map(Wide)
    }
}

impl From<Wide> for String {
    fn from(Wide(number): Wide) -> String {
        number.to_string()
    }
}

/// The messages that wait to be sent to a page.
#[derive(Default)]
pub struct News(pub Vec<Message>);

impl News {
    /// `json` is an object with a `type`.
    pub fn send(&mut self, json: impl ToString) {
        self.0.push(Message::text(json.to_string()));
    }

    /// Sends a message unless it is the same as `last`, which it then becomes.
    pub fn send_if_changed(&mut self, message: Value, last: &mut Value) {
        if message != *last {
            self.send(&message);
            *last = message;
        }
    }

    pub fn answer(&mut self, result: Result<(), String>) {
        match result {
            Ok(()) => self.send(json!({ "type": "changed" })),
            Err(reason) => self.refuse(&reason),
        }
    }

    pub fn refuse(&mut self, reason: &str) {
        self.send(json!({ "type": "refused", "reason": printable(reason) }));
    }
}
