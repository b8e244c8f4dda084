//! The limits on what the compiler reads. Those on what it writes are the runtime's.

/// The largest source file, in bytes.
pub const FILE_BYTES: usize = 8 << 20;

/// How deep brackets, calls and unary operators nest in one expression.
pub const EXPRESSION_BRACKETS: usize = 64;

/// How many operands and operators a behaviour has, with subtrees and arguments in place.
/// A sum of 200,000 operations has as many operands again.
pub const OPERATIONS: usize = 500_000;

/// How deep RON brackets nest: room for the deepest states around the deepest tree around the deepest call.
pub const FILE_BRACKETS: usize = 512;
