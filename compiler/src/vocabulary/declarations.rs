//! The kinds of file, the records inside them, and the types.

use super::{Field, Kind, Word, Words};
use crate::model::History;

const SCHEMA: Field =
    Field::optional("schema", Kind::Schema, "The actions, conditions and variables that the game offers.");
const CONSTS: Field = Field::optional("consts", Kind::Constants, "Named values, the same for every agent.");
const VARS: Field = Field::optional("vars", Kind::Variables, "Variables that the game need not know about.");
const DEFS: Field = Field::optional("defs", Kind::Defs, "Named expressions, computed anew wherever they are read.");
const RENAMED: Field =
    Field::optional("renamed", Kind::Renames, "What earlier names have become, for saves and reloads.");
const PARAMS: Field =
    Field::optional("params", Kind::Parameters, "Parameters. A parameter with a default is optional.");

const STATES: Field = Field::optional("states", Kind::States, "Children that take turns.");
const INITIAL: Field = Field::optional("initial", Kind::State, "The descendant to begin in, if not the first child.");
const LAYERS: Field =
    Field::optional("layers", Kind::States, "Children that are active together, instead of `states`.");
const ENTER: Field = Field::optional("enter", Kind::Hooks, "Run when the state is entered.");
const UPDATE: Field = Field::optional("update", Kind::Hooks, "Run on every tick while the state is active.");
const EXIT: Field = Field::optional("exit", Kind::Hooks, "Run when the state is left.");
const PHASES: Field =
    Field::optional("phases", Kind::PhaseHooks, "Run in the game's phases while the state is active.");
const TREE: Field = Field::optional("tree", Kind::Node, "Ticked after `update`, and halted when the state is left.");
const TRANSITIONS: Field = Field::optional("transitions", Kind::Transitions, "Tried after those of the states inside.");
const INTERRUPTS: Field =
    Field::optional("interrupts", Kind::Transitions, "Transitions that are tried before those of the states inside.");
const USE: Field = Field::optional("use", Kind::Path, "A graph in another file, which stands in this place.");
const ARGS: Field = Field::or("args", Kind::Arguments, "()", "Values for the `params` of the used graph.");
const ENTRIES: Field =
    Field::optional("entries", Kind::Transitions, "Ways in, which become interrupts of the using state's parent.");
const LOCKED: Field = Field::optional(
    "locked",
    Kind::Truth,
    "While true, only transitions written on or inside the state, or with `force`, can leave the state.",
);

words! {
    /// What a file holds.
    enum FileKind {
        Schema [
            Field::optional("include", Kind::Schemas, "Other schemas whose names are added to this schema."),
            Field::optional("enums", Kind::Enums, "Types with a fixed set of values."),
            Field::optional("blackboard", Kind::Variables, "Variables that the game and the behaviour share."),
            Field::optional("conditions", Kind::Functions, "Questions that the game answers with true or false."),
            Field::optional("queries", Kind::Functions, "Questions that the game answers with a value."),
            Field::optional("actions", Kind::Functions, "What an agent can do."),
            Field::optional("events", Kind::Events, "What can happen to an agent, with any data."),
            Field::optional("phases", Kind::Names, "Parts of the game's frame apart from the tick."),
            Field::optional("groups", Kind::Groups, "Variables and tokens that several agents share."),
            RENAMED
        ] "What a game offers to its behaviours.",
        Tree [SCHEMA, PARAMS, CONSTS, VARS, DEFS, Field::required("root", Kind::Node, "The node that each tick runs."), RENAMED]
            "A behaviour tree.",
        Graph [SCHEMA, PARAMS, CONSTS, VARS, DEFS, STATES, INITIAL, LAYERS, ENTER, UPDATE, EXIT, PHASES, TREE, TRANSITIONS, INTERRUPTS, LOCKED, USE, ARGS, ENTRIES, RENAMED]
            "A state graph.",
        Scenario [
            Field::optional("behaviour", Kind::Behaviour, "What to run, unless there are `agents`."),
            Field::optional("agents", Kind::Agents, "Several to run. They tick in this order, and share one of each group."),
            Field::or("dt", Kind::Seconds, "0.1", "The time from tick to tick: a number, or a fraction like `\"1 / 60\"`."),
            Field::or("seed", Kind::Count, "0", "Decides the agent's random numbers."),
            Field::required("steps", Kind::Steps, "What the game does, and what should come of it.")
        ] "A script that stands in for the game, to try or test a behaviour.",
    }
}

words! {
    /// Named fields in round brackets, usually written without the word before them.
    enum Record {
        State [
            STATES, INITIAL, LAYERS, ENTER, UPDATE, EXIT, PHASES, TREE, TRANSITIONS, INTERRUPTS, LOCKED,
            Field::or("final", Kind::Flag, "false", "Entering this state makes the parent `Done`."),
            USE, ARGS
        ] "A state of a graph.",
        Transition [
            Field::optional("on", Kind::Trigger, "The trigger. Without one, the transition is tried once a tick."),
            Field::optional("when", Kind::Truth, "What must be true."),
            Field::optional("held", Kind::Seconds, "How long `when` must have been true without a break."),
            Field::optional("after", Kind::Seconds, "How long the state must have been active. Computed on entry."),
            Field::optional("to", Kind::State, "The target, or `Previous`. Without one, only `do` runs."),
            Field::optional("do", Kind::Hooks, "Run after the old states are left and before the new are entered."),
            Field::optional("history", Kind::Choice(History::WORDS), "Returns to where the target was when last left."),
            Field::or("reenter", Kind::Flag, "false", "Leaves and enters again what would otherwise stay active."),
            Field::or("force", Kind::Flag, "false", "Ignores `locked`.")
        ] "A way from one state to another.",
        Condition [PARAMS] "A question that the game answers with true or false.",
        Query [PARAMS, Field::required("returns", Kind::Type, "The type of the answer.")]
            "A question that the game answers with a value.",
        Action [
            PARAMS,
            Field::optional("memory", Kind::Variables, "What the game keeps in the agent while the action runs."),
            Field::or("instant", Kind::Flag, "false", "The action ends at once, always succeeds, and can be a hook.")
        ] "Something that an agent can do.",
        Group [
            Field::optional("vars", Kind::Variables, "Variables that the group's agents share, including timers."),
            Field::optional("tokens", Kind::Tokens, "How many agents may be inside a `WithToken` at once."),
            Field::or("lease", Kind::Seconds, "2", "How long an agent that is no longer ticked keeps a token.")
        ] "What several agents share.",
    }
}

words! {
    /// The built-in types, and the words that stand where a type does.
    enum TypeWord {
        Bool [] "`true` or `false`.",
        Int [] "A whole number from -2147483648 to 2147483647.",
        Float [] "A 32-bit number with a fraction.",
        Vec2 [] "Two `Float`s: `.x` and `.y`.",
        Vec3 [] "Three `Float`s: `.x`, `.y` and `.z`.",
        Handle [] "The game's id for a thing, or `none`.",
        Text [] "For parameters: a fixed text, such as the name of a clip.",
        Out [] "For parameters, as `Out(Handle)`: a variable that may be written.",
        List [] "For `returns`, as `List(Handle)`: any number of values, for `Best`, `ForEach` and `count`.",
        Node [] "For the `params` of a tree or a graph: a branch that the using file passes in.",
        Timer [] "For `vars`: a `Float` that counts seconds up from what it was last `Set` to. It begins at infinity.",
    }
}

words! {
    /// What `on` takes besides events.
    enum TriggerWord {
        Success [] "This state's `tree` succeeded.",
        Failure [] "This state's `tree` failed.",
        Done [] "This state entered a `final` child, or all of its layers are done.",
        Immediately [] "Whenever the graph settles, without waiting for the next tick.",
    }
}

words! {
    /// What `to` takes besides states.
    enum Target {
        Previous [] "The sibling that was active last, passing over those that have a `to: Previous` themselves.",
    }
}

words!(History except Default {
    Shallow [] "Enters the child that was active last, at that child's initial state.",
    Deep [] "Enters every descendant that was active last.",
});
