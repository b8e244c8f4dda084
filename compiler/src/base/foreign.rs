//! The words of other libraries and languages, and their equivalents in aicc, for suggestions.

use super::suggest::folded;

/// Words, [folded], that mean just what one of ours does, so that it can take their place.
#[rustfmt::skip]
const SYNONYMS: &[(&[&str], &[&str])] = &[
    (&["inverter", "invert", "negate", "inverse"], &["Not"]),
    (&["reactivefallback", "reactiveselector", "dynamicselector", "priority", "priorityselector", "or"], &["Selector"]),
    (&["reactivesequence", "dynamicsequence", "and", "seq"], &["Sequence"]),
    (&["memsequence", "memorysequence"], &["Steps"]),
    (&["fallbackstar", "memselector", "memoryselector", "selectorwithmemory", "mempriority"], &["TryInOrder"]),
    (&["randomselector", "selectorrandom", "shuffledselector", "randomfallback"], &["Shuffle"]),
    (&["roundrobin", "roundrobinselector", "rotate", "alternate"], &["Cycle"]),
    (&["succeeder", "forcesuccess", "alwayssuccess", "returnsuccess", "optional"], &["AlwaysSucceed"]),
    (&["failer", "forcefailure", "alwaysfailure", "returnfailure"], &["AlwaysFail"]),
    (&["delay", "sleep", "pause", "waitseconds", "waitforseconds", "waittime"], &["Wait"]),
    (&["repeater", "times"], &["Repeat"]),
    (&["loop", "repeatforever"], &["Forever"]),
    (&["retryuntilsuccessful"], &["Retry"]),
    (&["untilfail", "repeatuntilfail", "repeatuntilfailure"], &["UntilFailure"]),
    (&["repeatuntilsuccess"], &["UntilSuccess"]),
    (&["timelimit", "timelimiter"], &["Timeout"]),
    (&["subtree", "include", "runbehavior", "runbehaviour", "tree"], &["Use"]),
    (&["condition", "conditional", "check", "checkvar", "guard", "cond", "if"], &["If", "when"]),
    (&["setblackboard", "setvar", "setvariable", "assign"], &["Set"]),
    (&["emit", "fire", "send", "signal", "raise"], &["Raise", "Send"]),
    (&["probabilityselector", "weightedrandom", "lotto"], &["Random"]),
    (&["probability"], &["Chance"]),
    (&["utilityselector"], &["Utility"]),
    (&["all", "whenall", "parallelall"], &["Parallel"]),
    (&["whenany", "parallelselector"], &["Any"]),
    (&["service"], &["Every"]),
    (&["success"], &["Succeed"]),
    (&["failure"], &["Fail"]),
    (&["running", "waitforever", "alwaysrunning"], &["Hold"]),
    (&["f32", "f64", "double", "number", "real"], &["Float"]),
    (&["i32", "u32", "i64", "integer"], &["Int"]),
    (&["boolean"], &["Bool"]),
    (&["string", "str"], &["Text"]),
    (&["vector2"], &["Vec2", "vec2"]),
    (&["vector3", "vector"], &["Vec3", "vec3"]),
    (&["entity", "id", "object", "gameobject", "actor"], &["Handle"]),
    (&["null", "nil"], &["none"]),
    (&["deltatime", "delta"], &["dt"]),
    (&["rand", "randomrange"], &["random"]),
    (&["magnitude", "len"], &["length"]),
    (&["children"], &["nodes", "states"]),
    (&["child"], &["node"]),
    (&["duration", "time", "secs", "delay", "timeout"], &["seconds", "after"]),
    (&["for", "debounce", "sustained", "grace"], &["held"]),
    (&["buffer", "window"], &["within"]),
    (&["count"], &["times"]),
    (&["variables"], &["vars", "blackboard"]),
    (&["constants"], &["consts"]),
    (&["parameters", "args"], &["params"]),
    (&["onenter", "entry", "onentry"], &["enter"]),
    (&["onexit", "leave"], &["exit"]),
    (&["onupdate", "tick", "ontick"], &["update"]),
    (&["parallel", "regions"], &["layers"]),
    (&["anystate"], &["interrupts"]),
    (&["start", "default", "initialstate"], &["initial"]),
    (&["target", "goto", "next"], &["to"]),
    (&["event", "trigger"], &["on"]),
    (&["actions", "action", "effect"], &["do"]),
    (&["back", "goback", "return", "resume", "last", "laststate", "prev", "previousstate"], &["Previous"]),
    (&["always"], &["Immediately"]),
    (&["tree"], &["root"]),
    (&["root"], &["tree"]),
    (&["behaviortree", "behaviourtree"], &["Tree"]),
    (&["statemachine", "fsm", "statechart"], &["Graph"]),
];

/// Nodes, [folded], that no one word of ours can replace without changing what they do, and what to write instead.
#[rustfmt::skip]
const IDIOMS: &[(&[&str], &str)] = &[
    (&["while", "repeatwhile"], "write `Sequence([If(..), Forever(node)])`, which ends as soon as the test fails"),
    (&["ifelse", "ifthenelse", "branch"], "write `Selector([Sequence([If(..), then]), otherwise])`"),
    (&["switch", "match"], "write a `Selector` with a `Sequence([If(..), node])` for each case"),
    (&["action", "task", "leaf", "do"], "an action is a node by itself: write just its name, as in `attack`"),
    (&["fallback", "select"], "write `Selector` if an earlier child may interrupt a later one, or `TryInOrder` to let a running child finish"),
    (&["sequencewithmemory", "sequencestar"], "write `Resume`, which goes on after a halt with the child that was halted; it begins again after a failure, so wrap a child in `Retry` to stay with it"),
    (&["randomsequence", "shuffledsequence"], "write `Not(Shuffle([Not(a), Not(b)]))` to run them all in a random order"),
    (&["keeprunninguntilfailure"], "write `UntilFailure`, which then succeeds, or `Not(UntilFailure(node))` to fail"),
    (&["limiter", "limit", "runlimit", "runonce", "once"], "write `MaxSuccesses(times, node)`, which does not count the runs that fail"),
    (&["simpleparallel"], "write `Race([main, Forever(background)])`, which ends when `main` does"),
    (&["recoverynode", "recovery"], "write `Retry(times, TryInOrder([node, AlwaysFail(recovery)]))`"),
    (&["ratecontroller", "throttle"], "write `Cooldown(seconds, node)`, which fails while it waits, or `Every(seconds, hooks, node)`"),
];

/// What to write for `a ? b : c`.
pub(crate) const CONDITIONAL: &str = "write `if(test, a, b)`, which is `a` if the test is true and otherwise `b`";

/// The words of ours that may stand for a [folded] one.
pub(super) fn synonyms(word: &str) -> Vec<&'static str> {
    SYNONYMS.iter().filter(|(theirs, _)| theirs.contains(&word)).flat_map(|(_, ours)| *ours).copied().collect()
}

/// How to get the effect of another library's node.
pub(crate) fn idiom(node: &str) -> Option<&'static str> {
    let node = folded(node);
    IDIOMS.iter().find(|(theirs, _)| theirs.contains(&&*node)).map(|&(_, advice)| advice)
}
