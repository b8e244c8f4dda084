//! The limits on what the compiler reads. Those on what it writes are the runtime's.

/// The largest source file, in bytes.
pub const FILE_BYTES: usize = 8 << 20;

/// How deep brackets, calls and unary operators nest in one expression.
pub const EXPRESSION_BRACKETS: usize = 64;

/// How many operands and operators a behaviour has, with subtrees and arguments in place.
/// A sum of 200,000 operations has as many operands again.
pub const OPERATIONS: usize = 500_000;

/// How many variables, renames, phases and triggers a behaviour has, with the files that it uses in place.
pub const NAMES_IN_PLACE: usize = 2_000_000;

/// How deep RON brackets nest: room for the deepest states around the deepest tree around the deepest call.
pub const FILE_BRACKETS: usize = 512;

/// The largest blob that is read as a scenario's subject. The runtime's limits keep every blob below it.
pub const BLOB_BYTES: usize = 128 << 20;

/// How deep operators and calls lie in one another, with arguments in place. Checking and lowering recurse this far.
pub const EXPRESSION_LEVELS: usize = 200;

/// How deep schemas include one another. Each holds a copy of the names of those below it.
pub const INCLUDE_LEVELS: usize = 64;

/// Parameters of one function or tree, and fields of one event. Every call looks at all of them.
pub const PARAMETERS: usize = 256;

/// Agents in a scenario.
pub const AGENTS: usize = 64;

/// Steps of a scenario with several agents, each counted once for every agent that takes it.
pub const AGENT_STEPS: usize = 500_000;

/// The bytes of a declared name, and of a state's whole path.
pub const NAME_BYTES: usize = 4096;

/// Errors reported for one file, which bounds the memory that they take.
pub const ERRORS: usize = 50_000;
