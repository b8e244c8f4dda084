//! The steps of a scenario.

use aicc_runtime::Status;

use super::nodes::{VALUE, VARIABLE};
use super::{Field, Kind, Word, Words};

const TIMES: Field = Field::or("times", Kind::Count, "1", "How many ticks.");
const GAP: Field = Field::required("seconds", Kind::Seconds, "The time since the last tick.");
const SPAN: Field = Field::required("seconds", Kind::Seconds, "How much time goes by.");
const GOAL: Field = Field::required("test", Kind::Truth, "What is waited for.");
const MOST: Field = Field::required("most", Kind::Count, "How many ticks it may take.");
const KINDS: Field = Field::optional("kinds", Kind::LineKinds, "The first words of the lines to keep, if not all.");
const PHASE: Field = Field::required("phase", Kind::Phase, "A phase of the schema.");
const MESSAGE: Field = Field::required("event", Kind::Message, "Data that is left out is zero.");
const QUESTION: Field = Field::required("question", Kind::Question, "Arguments narrow it to calls that have them.");
const PARAM: Field = Field::required("param", Kind::Parameter, "A parameter of the outermost behaviour.");
const ANSWER: Field = Field::required("answer", Kind::Value, "What the game says. For a list, `[3, 7]`.");
const ACTION: Field = Field::required("action", Kind::ActionCall, "Arguments narrow it to calls that have them.");
const RESULTS: Field =
    Field::required("results", Kind::Results, "One for each call, or such a list for each start; the last goes on.");
const RESULT: Field = Field::required("result", Kind::Choice(Status::WORDS), "What the call returns.");
const SAVE: Field = Field::required("save", Kind::Save, "What `aicc run --save-scenario` or the studio wrote.");
const EDITED: Field = Field::required("behaviour", Kind::Behaviour, "The behaviour after the edit.");
const PATCHED: Field = Field::optional("behaviour", Kind::Behaviour, "What to restore into, if not the same.");
const LINES: Field = Field::required("lines", Kind::Lines, "Lines of the trace.");
const LOSSES: Field = Field::required("names", Kind::Losses, "What was lost, in any order.");
const AGENT: Field = Field::required("agent", Kind::Agent, "One of the scenario's `agents`.");
const STEPS: Field = Field::required("steps", Kind::Steps, "What happens to it alone.");
const CLAIM: Field = Field::required("value", Kind::Truth, "What must be true.");

words! {
    /// What a scenario can do. The rarest come last, since a message lists only the first few.
    enum StepWord {
        Tick [TIMES] "Ticks the agent, `dt` after its last tick.",
        TickAfter [GAP] "Ticks once, with this gap in place of `dt`: a long frame, or with 0 a paused game.",
        TickUntil [GOAL, MOST] "Ticks until the test is true after a tick, and fails the scenario if that takes too many.",
        Phase [PHASE] "Runs a phase.",
        Send [MESSAGE] "Sends an event with the next tick.",
        Set [VARIABLE, VALUE] "Changes a variable, without a line in the trace.",
        Tune [PARAM, VALUE] "Overrides a parameter for the agent, from here on and through edits and saves.",
        Untune [PARAM] "Takes a `Tune` back, so that the parameter follows the file again.",
        Answer [QUESTION, ANSWER]
            "Decides what a condition or a query answers from here on. Of the `Answer`s that fit a call the latest \
             counts; without one the answer is false, zero or empty. For a token, it decides whether the agent gets that.",
        Script [ACTION, RESULTS]
            "Decides what an action returns, call by call from each start. Without a script it keeps running.",
        Expect [LINES] "Fails the scenario unless these are all the lines since the previous `Expect`.",
        Assert [CLAIM] "Fails the scenario unless the value is true.",
        Show [KINDS] "Keeps only these kinds of line in the trace from here on, and faults.",
        On [AGENT, STEPS] "Takes these steps with one agent only. Any other step is for all the agents.",
        Reload [EDITED] "Moves the agent to another behaviour, as a hot reload does.",
        SaveAndRestore [PATCHED] "Saves the agent and goes on with one restored under another clock.",
        ExpectLost [LOSSES]
            "Fails the scenario unless these are all that reloads and restores lost since the previous `ExpectLost`.",
        Stop [] "Stops the agent.",
        ResetClock [] "Puts the game's clock back, as loading a scene may. The next tick is at time 0.",
        Restore [SAVE] "Goes on with the agent in a save, which may be from before an edit. Its actions resume.",
        PassTime [SPAN] "Lets a part of the time until the next tick go by, for a `Phase` or a `Set` in a new frame.",
        AnswerOnce [QUESTION, ANSWER]
            "Answers one call of the next tick or phase, ahead of any `Answer`. Several are used in their order.",
        ScriptOnce [ACTION, RESULT]
            "Decides the result of one call of the next tick or phase, ahead of any `Script`. Several are used in \
             their order.",
    }
}

words! {
    /// What a line of the trace tells, which is also its first word.
    enum LineKind {
        Start "start" [] "An action was called for the first time.",
        Resume "resume" [] "A running action was called again.",
        Halt "halt" [] "An action was cut short.",
        Call "call" [] "An instant action ran.",
        Set "set" [] "The behaviour set a variable.",
        Raise "raise" [] "The behaviour raised an event.",
        Enter "enter" [] "A state was entered.",
        Exit "exit" [] "A state was left.",
        Fault "fault" [] "Something went wrong in a tick. These lines are always shown.",
        Result "result" [] "A tick ended.",
    }
}

words!(Status {
    Success [] "The action ends well.",
    Failure [] "The action ends badly.",
    Running [] "The action goes on.",
});
