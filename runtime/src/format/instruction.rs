//! The table of instructions. The emitter, the verifier, the linker, the disassembler and the interpreter's
//! dispatch are all made from it.
//!
//! Every instruction names its successors, and they all lie after it, so running code always ends.

use super::*;

/// How much an instruction may set in motion. Code is laid out from the highest tier down, and what an instruction
/// runs starts below its own tier, so calls nest three deep at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Runs no other code.
    Plain,
    /// May run a [`Routine`].
    Calling,
    /// May also run the code that picks transitions.
    Settling,
}

/// Hands the table to `$callback`. An opcode is a position in the table, so new instructions go last.
macro_rules! with_instructions {
    ($callback:ident) => {
        $callback! {
            /// Tests a `Float` variable against a range, ends included.
            Plain IfFloat if_float { variable: Address, low: f32, high: f32, yes: Target, no: Target }
            /// The same for the variable's absolute value.
            Plain IfMagnitude if_magnitude { variable: Address, low: f32, high: f32, yes: Target, no: Target }
            /// The same for an `Int` variable.
            Plain IfInt if_int { variable: Address, low: i32, high: i32, yes: Target, no: Target }
            Plain IfFlag if_flag { variable: Address, yes: Target, no: Target }
            Plain IfVariant if_variant { variable: Address, variant: VariantId, yes: Target, no: Target }
            Plain If if_true { value: Register, yes: Target, no: Target }
            /// Jumps by the `Int` in a register.
            Plain Choose choose { index: Register, jumps: Jumps, otherwise: Target }

            Plain Constant constant { to: Register, value: Raw, next: Target }
            Plain Variant variant { to: Register, variant: VariantId, next: Target }
            Plain Load load { to: Register, variable: Address, width: Width, next: Target }
            Plain Store store { variable: Address, from: Register, width: Width, next: Target }
            /// A store that the designer wrote, and that a trace shows.
            Plain Set set { variable: Address, from: Register, width: Width, next: Target }
            Plain Unary unary { operator: Unary, to: Register, from: Register, next: Target }
            Plain Binary binary { operator: Binary, to: Register, left: Register, right: Register, next: Target }
            /// A random `Float` from `low` up to `high`.
            Plain Roll roll { to: Register, low: Register, high: Register, generator: Slot, next: Target }

            /// Asks a condition, whose arguments are in the registers from `arguments` on.
            Plain Ask ask { function: FunctionId, arguments: Register, yes: Target, no: Target }
            /// The answer replaces the first argument.
            Plain Query query { function: FunctionId, arguments: Register, next: Target }
            /// Calls an instant action. An action's arguments start at the first register.
            Plain Call call { function: FunctionId, next: Target }

            Plain Stamp stamp { since: Slot, next: Target }
            /// The seconds since a stamp.
            Plain Elapsed elapsed { to: Register, since: Slot, next: Target }
            Plain IfPassed if_passed { since: Slot, duration: Nanos, yes: Target, no: Target }
            Plain IfPassedIn if_passed_in { since: Slot, seconds: Register, yes: Target, no: Target }
            /// Works out `dt`.
            Plain Clock clock { clock: Slot, next: Target }

            /// Tests whether one of some nodes is running, or one of some states is active.
            Plain IfCell if_cell { cell: Slot, run: Run, yes: Target, no: Target }
            /// Jumps by how far past `first` the cell is.
            Plain Switch switch { cell: Slot, first: u16, jumps: Jumps, otherwise: Target }
            Plain SetCell set_cell { cell: Slot, value: Cell, next: Target }

            /// Interrupts whatever else runs in the lane, then starts or resumes an action.
            Calling Act act {
                lane: Slot, node: NodeId, function: FunctionId, success: Target, failure: Target, running: Target
            }
            /// Halts whatever runs in the lane, as far up as it is not around `node`.
            Calling Interrupt interrupt { lane: Slot, node: NodeId, next: Target }
            /// Halts whichever of these nodes run.
            Calling Halt halt { lane: Slot, run: Run, next: Target }
            /// Interrupts the lane, and leaves it at `node`.
            Calling Park park { lane: Slot, node: NodeId, next: Target }
            /// The same for the node in a register, once every `Timeout` around it has let it run.
            Calling ParkAt park_at { lane: Slot, node: Register, next: Target }
            /// A `Timeout` around `run` halts the node in a register, which has not been parked.
            Calling Expire expire { lane: Slot, node: Register, run: Run, next: Target }
            /// Tests whether a `Commit` runs inside a node.
            Plain IfCommitted if_committed { node: NodeId, yes: Target, no: Target }

            /// Keeps the data of the events that were sent to a tree.
            Plain Receive receive { next: Target }
            Plain IfGot if_got { event: EventId, yes: Target, no: Target }
            Plain Raise raise { event: EventId, next: Target }

            /// A graph's tick up to the polled transitions. An entered graph with nothing to settle can do without.
            Settling Begin begin { next: Target }
            Settling Settle settle_then { next: Target }
            /// Tests what the step in progress is about.
            Plain IfEvent if_event { event: EventId, yes: Target, no: Target }
            Plain IfEnded if_ended { state: StateId, ending: Ending, yes: Target, no: Target }
            /// Queues the result of a state's tree.
            Plain Report report { state: StateId, ending: Ending, next: Target }
            /// Tests that no lock holds a transition back.
            Calling IfFree if_free { transition: TransitionId, yes: Target, no: Target }
            Plain IfTargetActive if_target_active { transition: TransitionId, yes: Target, no: Target }
            Plain Pick pick { transition: TransitionId, next: Target }
            /// A layer has picked nothing, and keeps its turn for a transition of a state around it.
            Plain Defer defer { layer: StateId, next: Target }
            Plain IfDeferred if_deferred { state: StateId, yes: Target, no: Target }
            Calling TakePicks take_picks_then { next: Target }
            /// Takes a transition that no other can clash with.
            Calling Take take { transition: TransitionId, next: Target }
            /// With `Arrive`, spells out a transition between siblings that hold no states.
            Plain Depart depart { state: StateId, next: Target }
            /// `from` is the sibling that was active, unless that is `state` itself.
            Plain Arrive arrive {
                cell: Slot, since: Slot, state: StateId, from: StateId, from_returns: bool, next: Target
            }

            /// Tells a tool that the run got here, and what a register holds. Only tools compile it in.
            Plain Probe probe { probe: u32, value: Register, next: Target }
        }
    };
}

macro_rules! define_instructions {
    ($($(#[$doc:meta])* $tier:ident $name:ident $method:ident { $($field:ident: $type:ty),* })*) => {
        /// The first byte of an instruction.
        pub enum Opcode {
            $($name,)*
        }

        /// An instruction with its operands.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Instruction {
            $($(#[$doc])* $name { $($field: $type),* },)*
        }

        $(const _: () = assert!(0 $(+ <$type>::SIZE)* < Instruction::SIZE);)*

        impl Instruction {
            pub fn tier(&self) -> Tier {
                match self {
                    $(Instruction::$name { .. } => Tier::$tier,)*
                }
            }

            /// The instruction's name, after showing each operand with its own.
            pub fn describe(&self, mut operand: impl FnMut(&'static str, &dyn core::fmt::Debug)) -> &'static str {
                match self {
                    $(Instruction::$name { $($field),* } => {
                        $(operand(stringify!($field), $field);)*
                        stringify!($name)
                    })*
                }
            }
        }

        impl Field for Instruction {
            const SIZE: usize = 20;

            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                let mut reader = Reader(bytes);
                match reader.take::<u8>() {
                    $(opcode if opcode == Opcode::$name as u8 => Instruction::$name { $($field: reader.take()),* },)*
                    _ => Instruction::Receive { next: Target::FAILURE },
                }
            }

            fn write(self, bytes: &mut [u8]) {
                let mut cursor = Cursor(bytes);
                match self {
                    $(Instruction::$name { $($field),* } => {
                        cursor.put(Opcode::$name as u8);
                        $(cursor.put($field);)*
                    })*
                }
            }

            fn visit(&mut self, visitor: &mut impl FnMut(Operand<'_>)) {
                match self {
                    $(Instruction::$name { $($field),* } => { $($field.visit(visitor);)* })*
                }
            }
        }
    };
}

with_instructions!(define_instructions);

const _: () = assert!(Instruction::SIZE >= Target::SPACING as usize);

/// An instruction as it is stored.
pub type Encoded = [u8; Instruction::SIZE];
