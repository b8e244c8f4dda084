//! The limits of a program. They bound a tick's stack, so the verifier and the compiler both hold to them.

/// Nodes in a behaviour. A lane's cell has 15 bits for the running one.
pub const NODES: usize = 30_000;

/// States in a graph. A state's cell has 14 bits for the active one.
pub const STATES: usize = 10_000;

/// Transitions in a graph, which are numbered in 16 bits.
pub const TRANSITIONS: usize = 60_000;

/// Levels of nodes, and of states. Halting and entering recurse once for each level.
pub const DEPTH: usize = 80;

/// Leaf states active at once. Each picks at most one transition in a step, and the picks are on the stack.
pub const ACTIVE_LEAVES: usize = 64;

/// Events in a schema. A tick keeps one bit for each.
pub const EVENTS: usize = 1024;

/// Holders of one token. A group has 16 bytes for each, and looks through them all at each use.
pub const TOKEN_HOLDERS: usize = 256;

/// Names in a schema, parameters and variants included, which are numbered in 16 bits.
pub const ENTRIES: usize = 60_000;

/// Steps with transitions in one settling, and events waiting at once.
pub const SETTLING: usize = 256;

/// Times that the loops of one tick go back, all together. With every other jump going forward, this ends the tick.
pub const ROUNDS: usize = 100_000;

/// Items in a list. They take 12 bytes of stack each, while a list is looked at.
pub const LIST_ITEMS: usize = 256;

/// Events that one `Got` with `within` keeps. One more takes the place of the oldest.
pub const KEPT_EVENTS: usize = 8;

/// Values that an expression holds at once. They take 16 bytes of stack each.
pub const REGISTERS: usize = 1024;

/// Instructions in a program: 40 MB of them.
pub const INSTRUCTIONS: usize = 2_000_000;

/// Bytes in one agent, and bytes of text in one blob. Both are addressed in 24 bits.
pub const BYTES: usize = 16_000_000;
