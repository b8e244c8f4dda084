//! The numbers by which one part of a program refers to another.

use super::{Field, U24};
use crate::Status;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($int:ty as $stored:ty);)*) => {
        /// A reference to something else, as a visitor sees it.
        pub enum Operand<'a> {
            $($name(&'a mut $name),)*
            Jumps(&'a mut Jumps),
            /// Code that runs as hooks do, and returns.
            Routine(&'a mut Target),
            /// Where a loop goes back to.
            LoopStart(&'a mut Target),
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $name(#[doc(hidden)] pub $int);

            impl Field for $name {
                const SIZE: usize = <$stored>::SIZE;

                #[inline(always)]
                fn read(bytes: &[u8]) -> Self {
                    $name(<$stored>::read(bytes).into())
                }

                #[inline(always)]
                fn write(self, bytes: &mut [u8]) {
                    <$stored>::from(self.0).write(bytes);
                }

                fn visit(&mut self, visitor: &mut impl FnMut(Operand<'_>)) {
                    visitor(Operand::$name(self));
                }
            }
        )*
    };
}

ids! {
    /// Where to go next: the offset of a later instruction in the blob, or an exit. See also [`UnlinkedTarget`].
    Target(u32 as u32);
    /// A place on the stack for a value.
    Register(u16 as u16);
    /// An offset in the agent's own memory.
    Slot(u32 as U24);
    /// A variable's offset in the agent, whose blackboard follows its own memory. See also [`UnlinkedAddress`].
    Address(u32 as U24);
    /// An offset in the strings.
    Name(u32 as U24);
    /// A node, in pre-order from 1.
    NodeId(u16 as u16);
    /// A state of one program.
    StateId(u16 as u16);
    /// A transition, in the order of the file.
    TransitionId(u16 as u16);
    /// A condition, query or action: the index of its entry before linking, and the game's number for it after.
    FunctionId(u16 as u16);
    /// A variant of an enum, linked as functions are.
    VariantId(u16 as u16);
    /// An event, linked as functions are.
    EventId(u16 as u16);
    /// A phase, linked as functions are.
    PhaseId(u16 as u16);
    /// A variable or a token of a group, linked as functions are.
    GroupItemId(u16 as u16);
}

/// What the bytes of a [`Target`] mean in a blob that is not linked yet.
pub enum UnlinkedTarget {
    Instruction { number: u32 },
    Exit,
}

/// What the bytes of an [`Address`] mean in a blob that is not linked yet.
pub enum UnlinkedAddress {
    Own(Slot),
    Imported { entry: u32 },
}

impl Address {
    pub fn before_linking(self, own_bytes: u32) -> UnlinkedAddress {
        self.0
            .checked_sub(own_bytes)
            .map_or(UnlinkedAddress::Own(Slot(self.0)), |entry| UnlinkedAddress::Imported { entry })
    }
}

impl Target {
    /// Linked targets lie at least this far apart, and so do the exits, so that a crowd can number them by a shift.
    pub const SPACING: u32 = 16;

    pub const SUCCESS: Target = Target((3 * Target::SPACING).wrapping_neg());
    pub const FAILURE: Target = Target((2 * Target::SPACING).wrapping_neg());
    pub const RUNNING: Target = Target(Target::SPACING.wrapping_neg());
    pub const EXITS: [Target; 3] = [Target::SUCCESS, Target::FAILURE, Target::RUNNING];

    pub fn before_linking(self) -> UnlinkedTarget {
        if Target::EXITS.contains(&self) {
            UnlinkedTarget::Exit
        } else {
            UnlinkedTarget::Instruction { number: self.0 }
        }
    }

    #[inline(always)]
    pub fn is_exit(self) -> bool {
        self >= Target::SUCCESS
    }

    /// The status that an exit stands for.
    #[inline(always)]
    pub fn status(self) -> Status {
        match self {
            Target::SUCCESS => Status::Success,
            Target::FAILURE => Status::Failure,
            _ => Status::Running,
        }
    }
}

impl Slot {
    /// Past the end of every agent, so it reads as zero and forgets what is written.
    pub const NONE: Slot = Slot(0xff_ffff);

    #[inline(always)]
    pub fn plus(self, bytes: usize) -> Slot {
        Slot(self.0 + bytes as u32)
    }
}

impl Address {
    /// Above every offset in an agent, so no instruction holds such an address.
    const IN_GROUP: u32 = 1 << 30;

    /// What stands for a group's variable wherever a variable is named by its address.
    pub fn in_group(item: GroupItemId) -> Address {
        Address(Address::IN_GROUP + u32::from(item.0))
    }

    pub fn group_item(self) -> Option<GroupItemId> {
        u16::try_from(self.0.checked_sub(Address::IN_GROUP)?).ok().map(GroupItemId)
    }
}

impl From<Slot> for Address {
    fn from(slot: Slot) -> Address {
        Address(slot.0)
    }
}

impl Name {
    /// Reads as the empty string.
    pub const NONE: Name = Name(0xff_ffff);
}

impl NodeId {
    pub const NONE: NodeId = NodeId(0);
    pub const ROOT: NodeId = NodeId(1);
}

#[doc(hidden)]
impl StateId {
    pub const NONE: StateId = StateId(0);
    pub const ROOT: StateId = StateId(1);
}

impl FunctionId {
    pub const NONE: FunctionId = FunctionId(u16::MAX);
}

impl VariantId {
    pub const NONE: VariantId = VariantId(u16::MAX);
}

/// The start of code that uses only the simplest instructions, so that running it cannot recurse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Routine(pub Target);

impl Routine {
    pub const NONE: Routine = Routine(Target::SUCCESS);
}

impl Field for Routine {
    const SIZE: usize = Target::SIZE;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Routine(Target::read(bytes))
    }

    fn write(self, bytes: &mut [u8]) {
        self.0.write(bytes);
    }

    fn visit(&mut self, visitor: &mut impl FnMut(Operand<'_>)) {
        visitor(Operand::Routine(&mut self.0));
    }
}

/// The first instruction of a loop's round: the one target that may lie before the instruction that names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopStart(pub Target);

impl Field for LoopStart {
    const SIZE: usize = Target::SIZE;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        LoopStart(Target::read(bytes))
    }

    fn write(self, bytes: &mut [u8]) {
        self.0.write(bytes);
    }

    fn visit(&mut self, visitor: &mut impl FnMut(Operand<'_>)) {
        visitor(Operand::LoopStart(&mut self.0));
    }
}

/// A run of targets in the section of jumps. Linking turns `start` into an offset in the blob.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jumps {
    pub start: u32,
    pub count: u16,
}

impl Jumps {
    pub fn range(self) -> core::ops::Range<usize> {
        self.start as usize..(self.start as usize).saturating_add(self.count.into())
    }
}

impl Field for Jumps {
    const SIZE: usize = 6;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Jumps { start: u32::read(bytes), count: u16::read_at(bytes, 4) }
    }

    fn write(self, bytes: &mut [u8]) {
        self.start.write(bytes);
        self.count.write_at(bytes, 4);
    }

    fn visit(&mut self, visitor: &mut impl FnMut(Operand<'_>)) {
        visitor(Operand::Jumps(self));
    }
}

records! {
    /// Two bytes of an agent that say where a lane is, or which of some sibling states is active.
    Cell {
        bits: u16,
    }

    /// Nodes or states that follow each other in pre-order.
    IdRange {
        first: u16,
        count: u16,
    }
}

impl Cell {
    pub const IDLE: Cell = Cell { bits: 0 };
    /// A child of a parallel node that has finished.
    pub const DONE: Cell = Cell { bits: 0x7fff };
    /// On an action that is in its place but has yet to start, after a save was restored.
    const UNSTARTED: u16 = 0x8000;
    /// On the state that was just left. It puts the cell out of every run of states.
    const LEFT: u16 = 0x4000;

    #[inline(always)]
    pub fn running(node: NodeId) -> Cell {
        Cell { bits: node.0 }
    }

    pub fn unstarted(node: NodeId) -> Cell {
        Cell { bits: node.0 | Cell::UNSTARTED }
    }

    #[inline(always)]
    pub fn active(state: StateId) -> Cell {
        Cell { bits: state.0 }
    }

    pub fn left(state: StateId) -> Cell {
        Cell { bits: state.0 | Cell::LEFT }
    }

    #[inline(always)]
    pub fn position(self) -> u16 {
        self.bits & !Cell::UNSTARTED
    }

    #[inline(always)]
    pub fn node(self) -> NodeId {
        NodeId(self.position())
    }

    pub fn has_started(self) -> bool {
        self.bits & Cell::UNSTARTED == 0
    }

    /// The state that is active, or was until just now.
    pub fn last_state(self) -> StateId {
        StateId(self.bits & !Cell::LEFT)
    }
}

impl IdRange {
    pub fn between(first: u16, end: u16) -> IdRange {
        IdRange { first, count: end.saturating_sub(first) }
    }

    pub fn only(position: u16) -> IdRange {
        IdRange { first: position, count: 1 }
    }

    /// The number after its last.
    pub fn end(self) -> u16 {
        self.first + self.count
    }

    #[inline(always)]
    pub fn contains(self, position: u16) -> bool {
        position.wrapping_sub(self.first) < self.count
    }
}
