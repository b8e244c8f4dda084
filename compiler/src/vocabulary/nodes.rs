//! The built-in nodes.

use super::{Field, Kind, NodeKind, Word, Words};
use crate::model::CooldownStart;

const NODES: Field = Field::required("nodes", Kind::Nodes, "The children, at least one.");
const NODE: Field = Field::required("node", Kind::Node, "The child.");
const SECONDS: Field = Field::required("seconds", Kind::Seconds, "How long. It may be computed.");
const TIMES: Field = Field::required("times", Kind::Count, "How often. It may be computed.");
const HOOKS: Field = Field::required("hooks", Kind::Hooks, "Instant actions, `Set`s, `Raise`s and `When`s, in order.");
const TEST: Field = Field::required("test", Kind::Truth, "What decides.");
const THEN: Field = Field::required("then", Kind::Hooks, "Run if the test is true.");
const ELSE: Field = Field::or("else", Kind::Hooks, "[]", "Run if it is false.");
const TRUTH: Field = Field::required("value", Kind::Truth, "What to look at.");
const EVENT: Field = Field::required("event", Kind::Event, "An event of the schema.");
const WITHIN: Field = Field::or("within", Kind::Seconds, "0", "How long an event is kept for it.");
const WEIGHTED: Field = Field::required("options", Kind::Options, "Each is `(weight, node)`.");
const SCORED: Field = Field::required("options", Kind::Options, "Each is `(score, node)`.");
const INERTIA: Field = Field::or("inertia", Kind::Number, "0", "A bonus for the running option, against dithering.");
const STARTS: Field = Field::or("starts", Kind::Choice(CooldownStart::WORDS), "OnAnyEnd", "What begins the wait.");
const LABEL: Field = Field::required("label", Kind::Label, "Any name, bare or in quotes.");
const TOKEN: Field = Field::required("token", Kind::Token, "A token of one of the schema's `groups`.");
const PATH: Field = Field::required("path", Kind::Path, "A file that holds a `Tree`, relative to this file.");
const ARGUMENTS: Field = Field::or("args", Kind::Arguments, "()", "Values for the tree's `params`.");
const PROBABILITY: Field = Field::required("probability", Kind::Number, "From 0 for never to 1 for always.");
const INTO: Field = Field::required("into", Kind::Variable, "The variable that gets the item.");
const AMONG: Field = Field::required("among", Kind::List, "A query that returns a `List`.");
const SCORE: Field = Field::required("score", Kind::Number, "How good the item in `into` is. It may be below 0.");
const WHERE: Field = Field::or("where", Kind::Truth, "true", "Whether the item in `into` may be chosen.");
pub(super) const VARIABLE: Field = Field::required("variable", Kind::Variable, "What to change.");
pub(super) const VALUE: Field = Field::required("value", Kind::Value, "Its new value.");

words!(NodeKind except Action, Instant {
    Sequence [NODES]
        "Runs its children in turn, and fails as soon as one does. While a child runs, the earlier tests are asked \
         again on every tick, and a failing test halts the child.",
    Steps [NODES] "Runs its children in turn, and fails as soon as one does. Earlier tests are not asked again.",
    Resume [NODES]
        "A `Steps` that continues with the halted child after an interruption. It starts from the top again once it \
         has ended or the agent has stopped.",
    Selector [NODES]
        "Gives the result of its first child that does not fail. It begins at the top on every tick, so an earlier \
         child can interrupt a later one.",
    TryInOrder [NODES] "Gives the result of its first child that does not fail, and lets a running child finish.",
    Shuffle [NODES] "A `TryInOrder` that takes its children in a new random order each time it is entered.",
    Cycle [NODES]
        "A `TryInOrder` that starts with the child after the one that ended last and wraps round, so its children take \
         turns.",
    Parallel [NODES]
        "Runs its children side by side. Fails as soon as one fails, and succeeds once all have succeeded.",
    Any [NODES] "Runs its children side by side. Succeeds as soon as one succeeds, and fails once all have failed.",
    Race [NODES] "Runs its children side by side, and ends as the first of them ends.",
    Random [WEIGHTED]
        "On entry, draws one option by weight and runs that option. Skips closed options and weights of 0 or less, and \
         fails if no option is left.",
    Utility [SCORED, INERTIA]
        "On every tick, runs the option with the highest score, or the earliest of equals. Skips closed options and \
         scores of 0 or less, and fails if no option is left.",
    Not [NODE] "Turns its child's success into failure, and failure into success.",
    AlwaysSucceed [NODE] "Succeeds however its child ends.",
    AlwaysFail [NODE] "Fails however its child ends.",
    Repeat [TIMES, NODE] "Runs its child until the child has succeeded `times` times. Fails if the child fails.",
    Retry [TIMES, NODE] "Gives its child `times` tries at succeeding.",
    Forever [NODE] "Starts its child again whenever the child ends.",
    UntilSuccess [NODE] "Starts its child again after each failure, and succeeds when the child does.",
    UntilFailure [NODE] "Starts its child again after each success, and succeeds when the child fails.",
    ForEach [INTO, AMONG, NODE]
        "Sets the variable to each item of a list in turn, and runs its child for each. Fails if the child fails.",
    Timeout [SECONDS, NODE] "Halts its child and fails if the child is still running after this long.",
    Cooldown [SECONDS, NODE, STARTS] "For this long after its child has run, fails without running the child.",
    MaxSuccesses [TIMES, NODE] "Lets its child succeed this often in the agent's life, and fails from then on.",
    Commit [NODE] "Protects its child from interruption by any surrounding `Sequence`, `Selector` or `Utility`.",
    WithToken [TOKEN, NODE] "Holds one of a group's tokens while its child runs, and fails if none is free.",
    Finally [NODE, HOOKS] "Runs the hooks when its child ends or is halted.",
    Every [SECONDS, HOOKS, NODE] "Runs the hooks on entry and then at this interval, each time before its child.",
    Named [LABEL, NODE] "Labels its child, for pictures and so that a reload recognises the child.",
    Use [PATH, ARGUMENTS] "Runs the tree in another file.",
    If [TRUTH] "Succeeds if the value is true, and fails if it is false.",
    Got [EVENT, WITHIN]
        "Succeeds if the game sent the event for this tick, or the behaviour raised the event in this tick. With \
         `within`, succeeds once for each such event, up to that many seconds late.",
    Chance [PROBABILITY] "Succeeds with this probability, drawn each time it is entered.",
    Wait [SECONDS] "Runs for this long, then succeeds.",
    WaitUntil [TRUTH] "Runs while the value is false, then succeeds.",
    Set [VARIABLE, VALUE] "Changes a variable, and succeeds.",
    Best [INTO, AMONG, SCORE, WHERE]
        "Sets the variable to the item of a list that has the highest score, or the earliest of equals, and succeeds. \
         With no item to choose, fails and changes nothing.",
    Raise [EVENT] "Announces an event without data to the behaviour and the game, and succeeds.",
    When [TEST, THEN, ELSE] "Runs one list of hooks if the test is true and the other if not, and succeeds.",
    Succeed [] "Succeeds at once.",
    Fail [] "Fails at once.",
    Hold [] "Runs until it is halted.",
});

words!(CooldownStart {
    OnAnyEnd [] "The wait begins when the child succeeds, fails or is halted.",
    OnSuccess [] "The wait begins only when the child succeeds.",
});
