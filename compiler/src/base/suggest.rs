//! Guesses which name was meant.

use std::cell::Cell;

/// How many characters may be compared for one file. After that its errors come without guesses.
const EFFORT: usize = 20_000_000;

/// What other libraries and languages say, [folded], and what may be meant by it here.
#[rustfmt::skip]
const FOREIGN: &[(&[&str], &[&str])] = &[
    (&["inverter", "invert", "negate", "inverse"], &["Not"]),
    (&["fallback", "reactivefallback", "reactiveselector", "dynamicselector", "priority", "priorityselector", "select", "or"], &["Selector"]),
    (&["reactivesequence", "dynamicsequence", "and", "seq"], &["Sequence"]),
    (&["sequencewithmemory", "sequencestar", "memsequence", "memorysequence"], &["Steps"]),
    (&["fallbackstar", "memselector", "memoryselector", "selectorwithmemory", "mempriority"], &["TryInOrder"]),
    (&["succeeder", "forcesuccess", "alwayssuccess", "returnsuccess", "optional"], &["AlwaysSucceed"]),
    (&["failer", "forcefailure", "alwaysfailure", "returnfailure"], &["AlwaysFail"]),
    (&["delay", "sleep", "pause", "waitseconds", "waitforseconds", "waittime"], &["Wait"]),
    (&["repeater", "times"], &["Repeat"]),
    (&["loop", "repeatforever"], &["Forever"]),
    (&["retryuntilsuccessful"], &["Retry"]),
    (&["untilfail", "repeatuntilfail", "repeatuntilfailure", "keeprunninguntilfailure"], &["UntilFailure"]),
    (&["repeatuntilsuccess"], &["UntilSuccess"]),
    (&["timelimit", "timelimiter"], &["Timeout"]),
    (&["limiter", "limit", "runlimit", "runonce", "once"], &["MaxSuccesses"]),
    (&["subtree", "include", "runbehavior", "runbehaviour", "tree"], &["Use"]),
    (&["condition", "conditional", "check", "checkvar", "guard", "cond", "if"], &["If", "when"]),
    (&["setblackboard", "setvar", "setvariable", "assign"], &["Set"]),
    (&["emit", "fire", "send", "signal", "raise"], &["Raise", "Send"]),
    (&["randomselector", "probabilityselector", "weightedrandom", "lotto"], &["Random"]),
    (&["probability"], &["Chance"]),
    (&["utilityselector"], &["Utility"]),
    (&["all", "whenall", "parallelall", "simpleparallel"], &["Parallel"]),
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

/// Other libraries' nodes, [folded], that no one word stands for here, and what to write instead.
const IDIOMS: &[(&[&str], &str)] = &[
    (&["while", "repeatwhile"], "write `Sequence([If(..), Forever(node)])`, which ends as soon as the test fails"),
    (&["ifelse", "ifthenelse", "branch"], "write `Selector([Sequence([If(..), then]), otherwise])`"),
    (&["action", "task", "leaf", "do"], "an action is a node by itself: write just its name, as in `attack`"),
];

/// How to get the effect of another library's node.
pub(crate) fn idiom(node: &str) -> Option<&'static str> {
    let node = folded(node);
    IDIOMS.iter().find(|(theirs, _)| theirs.contains(&&*node)).map(|&(_, advice)| advice)
}

/// Guesses for one file, with a bound on the work that all of them take.
pub struct Speller {
    effort_left: Cell<usize>,
}

impl Default for Speller {
    fn default() -> Self {
        Speller { effort_left: Cell::new(EFFORT) }
    }
}

impl Speller {
    /// Whether it makes no more guesses.
    pub(crate) fn is_spent(&self) -> bool {
        self.effort_left.get() == 0
    }

    /// The candidate that differs only in case and underscores, else the one that another library calls so, else the
    /// nearest in spelling. The first of equals wins.
    pub fn nearest<'a>(&self, written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let written = folded(written);
        let length = written.chars().count();
        let foreign = FOREIGN.iter().filter(|(theirs, _)| theirs.contains(&&*written));
        let translations: Vec<&str> = foreign.flat_map(|(_, ours)| *ours).copied().collect();
        // Two letters of an alphabet say too little, but two Chinese characters are a word.
        let tolerance = if written.len() < 3 { 0 } else { (length / 3).clamp(1, 3) };
        let mut best: Option<(usize, &str)> = None;
        for candidate in candidates {
            self.spend(candidate.len() + 20)?;
            let plain = folded(candidate);
            let rank = if plain == written {
                return Some(candidate);
            } else if translations.contains(&candidate) {
                0
            } else if plain.chars().count().abs_diff(length) <= tolerance {
                self.spend(length * length)?;
                strsim::osa_distance(&written, &plain)
            } else {
                continue;
            };
            if rank <= tolerance && best.is_none_or(|(least, _)| rank < least) {
                best = Some((rank, candidate));
            }
        }
        best.map(|(_, candidate)| candidate)
    }

    /// Fails once the effort is used up.
    pub(crate) fn spend(&self, effort: usize) -> Option<()> {
        self.effort_left.update(|left| left.saturating_sub(effort));
        (!self.is_spent()).then_some(())
    }
}

/// Without case and separators, so that `moveTo`, `MoveTo` and `move_to` are equal.
fn folded(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase).collect()
}

/// `MoveTo` as `move_to`.
pub(crate) fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut follows_lower_case = false;
    for c in name.chars() {
        if c.is_ascii_uppercase() && follows_lower_case {
            snake.push('_');
        }
        snake.push(if matches!(c, '-' | ' ') { '_' } else { c.to_ascii_lowercase() });
        follows_lower_case = c.is_lowercase();
    }
    snake
}
