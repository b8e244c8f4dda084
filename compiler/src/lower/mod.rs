//! Turns a checked behaviour into a blob.
//!
//! The code is a branch graph: each instruction names where each of its outcomes leads, so `Sequence`, `Selector`,
//! `Not` and `&&` cost nothing by themselves. Every tick starts at the top, and a lane's cell says what to resume.

mod assembler;
mod bookmarks;
mod call;
mod choice;
mod composite;
mod condition;
mod decorator;
mod emit;
mod events;
mod graph;
mod held;
mod identity;
mod inbox;
mod interface;
mod interrupts;
mod list;
mod memory;
mod migration;
mod pace;
mod picking;
mod probe;
mod state;
mod tally;
mod token;
mod tree;
mod tuning;
mod value;
mod variables;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use aicc_runtime::format::{
    EventId, HeldTimer, Inbox, Instruction, NodeId, Role, Slot, StateId, Target, TransitionId, VERSION,
};
pub use interface::{schema, schema_of_groups, schema_of_steps};
pub use probe::{Probe, ProbeKind, RefusedBecause};

use self::assembler::Assembler;
use self::emit::Tables;
use self::events::{Handler, Reminders};
use self::graph::Features;
use self::interface::Entries;
use self::interrupts::Guards;
use self::memory::Memory;
use self::tally::Seconds;
use crate::base::Problem;
use crate::expand::{Expansion, default_arguments, tunable_arguments};
use crate::model::Behaviour;

/// How much a blob says beyond how to run it. Agents behave the same under each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Nothing.
    Stripped,
    /// The line of each node and state.
    #[default]
    Places,
    /// Also each [`Probe`] as it runs, for coverage and the debugger.
    Probes,
}

/// A compiled behaviour.
#[derive(Debug)]
pub struct Lowered {
    /// What a game loads.
    pub blob: Vec<u8>,
    /// By their numbers.
    pub probes: Vec<Probe>,
}

/// Compiles a behaviour that [stands alone](Behaviour::stands_alone). It fails only on a limit of the runtime, with
/// a problem in the behaviour's own file.
pub fn behaviour(behaviour: &Behaviour, detail: Detail) -> Result<Lowered, Box<Problem>> {
    behaviour_as(behaviour, detail, VERSION)
}

/// Compiles a behaviour as the release with this format version did. A recording opens only with the blob that ran.
pub fn behaviour_as(behaviour: &Behaviour, detail: Detail, version: u16) -> Result<Lowered, Box<Problem>> {
    let arguments = if version > 1 { tunable_arguments(behaviour) } else { default_arguments(behaviour) };
    let expansion = &Expansion::new(behaviour, &arguments);
    let mut lowering = Lowering {
        expansion,
        detail,
        version,
        with_progress: migration::nodes_with_progress(expansion),
        uses: Features::of(expansion),
        memory: Memory::new(expansion),
        code: Assembler::default(),
        entries: Entries::default(),
        tables: Tables::default(),
        implicit: HashMap::new(),
        payloads: HashMap::new(),
        afters: HashMap::new(),
        held_timers: HashMap::new(),
        arrivals: HashMap::new(),
        guards: Guards::default(),
        paces: HashMap::new(),
        tickets: HashMap::new(),
        reminders: Reminders::default(),
        inboxes: BTreeMap::new(),
        handlers: Vec::new(),
        probes: Vec::new(),
    };
    lowering.declare_variables();
    if version > 1 {
        lowering.entries.prefer_own_schema(expansion);
        lowering.declare_params();
        lowering.guards = Guards::of(expansion);
        lowering.place_paces();
        lowering.place_reminders();
        lowering.place_inboxes();
    }
    lowering.place_tickets();
    lowering.describe_nodes();
    let mut starts = if expansion.is_graph() { lowering.graph() } else { lowering.tree() };
    if let Some(&clock) = lowering.implicit.get(&Role::Clock) {
        starts.tick = lowering.code.push(Instruction::Clock { clock, next: starts.tick });
        starts.quiet_tick = lowering.code.push(Instruction::Clock { clock, next: starts.quiet_tick });
    }
    lowering.emit(starts)
}

/// Where the runtime enters the code, as the [`Summary`](aicc_runtime::format::Summary) has it.
struct Starts {
    tick: Target,
    quiet_tick: Target,
    other_phases: Target,
}

/// The state of lowering one behaviour. A method that writes code takes the targets that follow, and returns its start.
struct Lowering<'a> {
    expansion: &'a Expansion<'a>,
    detail: Detail,
    /// The format version to write, and whose rules to follow.
    version: u16,
    /// The nodes that get an entry point.
    with_progress: BTreeSet<NodeId>,
    uses: Features,
    memory: Memory<'a>,
    code: Assembler,
    entries: Entries<'a>,
    tables: Tables,
    /// The clock and the random numbers, once they are needed.
    implicit: HashMap<Role, Slot>,
    /// The fields of events that are read: of the latest, or in the copy that a node keeps.
    payloads: HashMap<(EventId, u16, NodeId), Slot>,
    /// The `after` of each transition that has one.
    afters: HashMap<TransitionId, Seconds<'a>>,
    held_timers: HashMap<TransitionId, HeldTimer>,
    /// The code that enters a state and goes on at a target, where that has been written.
    arrivals: HashMap<(StateId, Target), Target>,
    guards: Guards,
    /// The pace of each loop that has `Wait`s, by the loop and by each of them.
    paces: HashMap<NodeId, Slot>,
    /// Where each `WithToken` keeps its ticket.
    tickets: HashMap<NodeId, Slot>,
    reminders: Reminders,
    /// By the `Got` that each belongs to.
    inboxes: BTreeMap<NodeId, Inbox>,
    /// Those around the node whose code is being written, outermost first.
    handlers: Vec<Handler>,
    probes: Vec<Probe>,
}
