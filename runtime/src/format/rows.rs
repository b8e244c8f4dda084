//! The rows of a blob's tables.

use super::{
    Cell, EventId, Field, FunctionId, Name, NodeId, NodeKind, PhaseId, Raw, Routine, Slot, StateId, StoredType, Target,
    TransitionId, VariantId, Width,
};
use crate::limits::KEPT_EVENTS;

tags! {
    /// What a state holds.
    StateKind {
        Leaf,
        /// Children that are active one at a time.
        States,
        Layers,
    }

    /// How a state or its tree ended, which its transitions can wait for.
    Ending {
        Success,
        Failure,
        Done,
    }

    /// How a transition enters the inside of its target.
    History {
        Default,
        Shallow,
        Deep,
    }

    /// What lies at an [`EntryPoint`].
    EntryPointKind {
        /// The code that enters the node afresh.
        Start,
        /// The code that follows once all the children of a `Sequence`, `Steps`, `Resume` or `TryInOrder` have run.
        End,
        /// Code that computes the node's duration or count, or takes its token, and returns.
        Limit,
        /// The first code past the lane that starts at the node.
        PastLane,
        /// The code by which a `Shuffle` or `Cycle` picks a child that it has not tried.
        NextChild,
        /// Code that computes a duration or a count which is made of parameters, and returns. It runs whenever they
        /// may have changed, and calls nothing of the game's.
        TunedLimit,
    }

    /// What one of a behaviour's own variables is for.
    Role {
        /// Declared in `vars`.
        Declared,
        /// A `Float`, and the [`Variable::stamp`] from which it grows.
        Timer,
        /// A field of the latest event, or of the one that its owner is handling.
        Payload,
        /// `dt`, and the [`Variable::stamp`] of the last tick.
        Clock,
        /// The state of the random numbers.
        Generator,
        /// The [`Pace`] of the loop that owns it.
        Pace,
        /// The [`Reminder`] of the `Got` that owns it.
        Reminder,
        /// The ticket for the token of the `WithToken` that owns it, or zero.
        Ticket,
        /// The [`InboxHead`] of the `Got` that owns it. A stamp for each event that it can keep follows.
        Inbox,
        /// A field of the first event in the inbox of the `Got` that owns it. Those of the others follow.
        InboxField,
        /// One of the behaviour's own `params`, and its [`Variable::tuned_flag`].
        Param,
    }
}

records! {
    /// The one row that says how to run a program.
    Summary {
        /// The bytes of an agent beside its blackboard.
        own_bytes: u32,
        registers: u16,
        tick: Target,
        /// Where a tick without events may start instead.
        quiet_tick: Target,
        /// The code for a phase that has no [`Phase`].
        other_phases: Target,
    }

    /// The one row that says how a graph picks its transitions.
    Pickers {
        on_signal: Target,
        immediately: Target,
    }

    /// What halting needs to know of a node.
    Node {
        kind: NodeKind,
        parent: NodeId,
        /// The number after that of its last descendant.
        end: u16,
        /// The cell of its lane. The memory of the lane's running action follows the cell.
        lane: Slot,
        action: FunctionId,
        /// Runs when it is halted.
        cleanup: Routine,
        /// It is not parallel, and neither it nor a node around it in its lane has a cleanup.
        halts_simply: bool,
    }

    /// How to tell a node again after an edit.
    Identity {
        /// A hash of the whole subtree.
        exact: u32,
        /// A hash of the whole subtree without its numbers and expressions.
        shape: u32,
        /// The label of a `Named`, the path of a `Use`, or the name of what a leaf calls.
        label: Name,
    }

    /// A node's stamp or count. If its duration or count is computed, that follows, as [`Tally::limit`].
    Tally {
        node: NodeId,
        slot: Slot,
        computed: bool,
        /// Otherwise, the bits of the constant.
        constant: u32,
    }

    State {
        name: Name,
        kind: StateKind,
        parent: StateId,
        /// The number after that of its last descendant.
        end: u16,
        /// The descendant that default entry leads to.
        initial: StateId,
        is_final: bool,
        /// It has a `to: Previous`, so it is never the previous state itself.
        returns: bool,
        /// Holds this state while it is active. Siblings that take turns share it, and `since` too.
        cell: Slot,
        /// When it was entered. If it takes turns, [`State::came_from`] and [`State::previous`] follow.
        since: Slot,
        /// Holds the child that was left last; with layers, the state itself once they have been left.
        history: Slot,
        tree: NodeId,
        /// Runs `enter`, and then works out its delays.
        enter: Routine,
        exit: Routine,
        /// Succeeds if the state may be left.
        unlocked: Routine,
    }

    Transition {
        source: StateId,
        target: StateId,
        to_previous: bool,
        /// It leaves its source even if the target is inside.
        leaves_source: bool,
        history: History,
        actions: Routine,
    }

    /// A computed `after`.
    Delay {
        state: StateId,
        /// A hash of the expression.
        identity: u32,
        seconds: Slot,
        compute: Routine,
    }

    /// The code for a phase.
    Phase {
        phase: PhaseId,
        code: Target,
    }

    /// One of a behaviour's own variables.
    Variable {
        name: Name,
        /// The `Use` or other node that it belongs to, if any.
        owner: NodeId,
        role: Role,
        ty: StoredType,
        slot: Slot,
        default: Raw,
        /// The default, if the type is an enum.
        variant: VariantId,
    }

    /// The state whose `use` a variable comes from, if any.
    VariableState {
        state: StateId,
    }

    /// Where a field of an event is kept.
    Payload {
        event: EventId,
        field: u16,
        width: Width,
        slot: Slot,
    }

    /// A field of an event, of which a node has a copy while it runs.
    KeptField {
        node: NodeId,
        width: Width,
        from: Slot,
        to: Slot,
    }

    /// An interrupt that waits for no event, and so has a say in the steps that are not its own.
    Guard {
        transition: TransitionId,
        source: StateId,
        /// Otherwise it is taken `Immediately`.
        is_polled: bool,
        reenter: bool,
        force: bool,
        /// Succeeds if its `after` has passed and its `when` is true.
        holds: Routine,
    }

    /// How far a `Resume`, `Shuffle` or `Cycle` has got among its children.
    Bookmark {
        node: NodeId,
        /// A cell that outlives the run, and holds a [child](Bookmark::child) or none. For a `Resume` that is the one
        /// that runs or was halted, and for a `Cycle` the one that ended last.
        place: Slot,
        /// While a `Shuffle` or `Cycle` runs, a bit for each child that has failed.
        tried: Slot,
    }

    /// Where a `Got` with `within` keeps the events that it has not yet got.
    Inbox {
        event: EventId,
        slot: Slot,
    }

    /// The first bytes of an [`Inbox`]. Between ticks, all but `length` are zero.
    InboxHead {
        length: u16,
        /// How many of them have been offered to the `Got`. The last of those is the one that it takes.
        offered: u8,
        /// Whether a try of the open loop has succeeded.
        has_succeeded: bool,
        /// The tries that the open loop has left. Events that are raised meanwhile wait for the next.
        tries_left: u32,
        /// How far it has read among the events that the game sent for this tick.
        received: u32,
    }

    /// A field that an [`Inbox`] keeps of each event, and the handler's copy that a try reads.
    InboxField {
        inbox: Slot,
        field: u16,
        width: Width,
        first: Slot,
        to: Slot,
    }

    /// The timer of a transition's `held`.
    HeldTimer {
        state: StateId,
        /// A hash of its `when`.
        identity: u32,
        /// For reports.
        target: StateId,
        /// A cell that is [`HeldTimer::STARTED`] while `when` has been true. A stamp and a computed duration follow.
        cell: Slot,
        computed: bool,
        /// The duration, unless that is computed.
        seconds: f32,
    }

    /// An entry of a `renamed`. Either side is a name, or names joined by dots.
    Rename {
        old: Name,
        new: Name,
        /// The `Use` whose subtree has the entry, if any.
        node: NodeId,
        /// The state whose used graph has it, if any.
        state: StateId,
    }

    /// Tells a state that was renamed from one that was replaced.
    HookHash {
        hash: u32,
    }

    /// A place in the code from which a migration carries on, when the node that was running is gone.
    EntryPoint {
        node: NodeId,
        kind: EntryPointKind,
        code: Target,
    }

    /// Where a node or a state was written.
    SourceLine {
        /// The subtree's path as its `Use` has it, or none for the behaviour's own file.
        file: Name,
        line: u32,
    }
}

/// The bytes of a stamp.
pub const STAMP_BYTES: usize = 8;

/// What lets a loop's next `Wait` count from the deadline of the last: a cell with one of these values, and that
/// deadline as its [`Variable::stamp`].
pub struct Pace;

impl Pace {
    /// There is no deadline to count from.
    pub const NONE: Cell = Cell::IDLE;
    /// A `Wait` ended in the last round, and this one has yet to get past its first tick.
    pub const LAST_ROUND: Cell = Cell { bits: 1 };
    /// A `Wait` ended in this round, and no other kind of node has been left running since.
    pub const JUST_ENDED: Cell = Cell { bits: 2 };
    /// A `Wait` ended in this round, and its deadline counts only for the next.
    pub const THIS_ROUND: Cell = Cell { bits: 3 };
}

/// The values of the byte by which a `Got` learns of an event that was raised too late for it. Otherwise it is zero.
pub struct Reminder;

impl Reminder {
    /// The `Got` succeeds in this tick, or between ticks in the next.
    pub const DUE: u8 = 1;
    /// The `Got` has failed in this tick.
    pub const FAILED: u8 = 2;
}

impl Node {
    #[inline(always)]
    pub fn action_memory(lane: Slot) -> Slot {
        lane.plus(Cell::SIZE)
    }
}

impl Tally {
    /// The bytes of the stamp or the count.
    pub fn bytes(kind: NodeKind) -> usize {
        if kind.counts() { i32::SIZE } else { STAMP_BYTES }
    }

    pub fn limit(&self, kind: NodeKind) -> Slot {
        self.slot.plus(Tally::bytes(kind))
    }
}

impl Bookmark {
    /// What `place` holds for the child at this position.
    pub fn child(position: usize) -> Cell {
        Cell { bits: position as u16 + 1 }
    }

    pub fn tried_bytes(children: usize) -> usize {
        children.div_ceil(8)
    }

    /// The byte and the bit that say whether a child has been tried.
    #[inline(always)]
    pub fn mark(tried: Slot, position: usize) -> (Slot, u8) {
        (tried.plus(position / 8), 1 << (position % 8))
    }
}

impl Inbox {
    /// When the event at this position came.
    pub fn stamp(inbox: Slot, position: usize) -> Slot {
        inbox.plus(InboxHead::SIZE + position * STAMP_BYTES)
    }
}

impl InboxField {
    pub fn of_event(&self, position: usize) -> Slot {
        self.first.plus(position * self.width.bytes())
    }
}

impl HeldTimer {
    pub const STARTED: Cell = Cell { bits: 1 };

    pub fn bytes(computed: bool) -> usize {
        Cell::SIZE + STAMP_BYTES + if computed { f32::SIZE } else { 0 }
    }

    pub fn since(&self) -> Slot {
        self.cell.plus(Cell::SIZE)
    }

    pub fn limit(&self) -> Slot {
        self.since().plus(STAMP_BYTES)
    }
}

impl State {
    /// The bytes from `since` on, for states that take turns.
    pub const TURN_BYTES: usize = STAMP_BYTES + 2 * Cell::SIZE;

    /// Holds the sibling that was active before the present one.
    pub fn came_from(&self) -> Slot {
        State::came_from_after(self.since)
    }

    #[inline(always)]
    pub fn came_from_after(since: Slot) -> Slot {
        since.plus(STAMP_BYTES)
    }

    /// Holds the sibling that `Previous` leads to.
    pub fn previous(&self) -> Slot {
        State::previous_after(self.since)
    }

    #[inline(always)]
    pub fn previous_after(since: Slot) -> Slot {
        State::came_from_after(since).plus(Cell::SIZE)
    }
}

impl Variable {
    /// The stamp that follows the first word of a timer, the clock or a [`Pace`].
    pub fn stamp(slot: Slot) -> Slot {
        slot.plus(f32::SIZE)
    }

    /// All that it takes of an agent, with what follows its first value.
    pub fn bytes(&self) -> usize {
        match self.role {
            Role::Inbox => InboxHead::SIZE + KEPT_EVENTS * STAMP_BYTES,
            Role::InboxField => KEPT_EVENTS * self.width().bytes(),
            Role::Param => self.width().bytes() + bool::SIZE,
            _ => self.width().bytes(),
        }
    }

    /// The byte after a parameter's value, which is true while the game has tuned that.
    pub fn tuned_flag(offset: usize, width: Width) -> usize {
        offset + width.bytes()
    }

    /// What a new agent has in it, once the blob is linked.
    pub fn first_value(&self) -> Raw {
        if self.variant == VariantId::NONE { self.default } else { Raw::word(self.variant.0.into()) }
    }

    pub fn width(&self) -> Width {
        match self.role {
            Role::Declared | Role::Payload | Role::InboxField | Role::Param => self.ty.kind.width(),
            Role::Timer | Role::Clock | Role::Pace | Role::Inbox => Width::Triple,
            Role::Reminder => Width::Byte,
            Role::Generator | Role::Ticket => Width::Pair,
        }
    }
}
