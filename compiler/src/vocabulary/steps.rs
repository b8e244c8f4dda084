//! The steps of a scenario.

use aicc_runtime::Status;

use super::nodes::{VALUE, VARIABLE};
use super::{Field, Kind, Word, Words};

const TIMES: Field = Field::or("times", Kind::Count, "1", "How many ticks.");
const PHASE: Field = Field::required("phase", Kind::Phase, "A phase of the schema.");
const MESSAGE: Field = Field::required("event", Kind::Message, "Data that is left out is zero.");
const QUESTION: Field = Field::required("question", Kind::Question, "Arguments narrow it to calls that have them.");
const ANSWER: Field = Field::required("answer", Kind::Value, "What the game says.");
const ACTION: Field = Field::required("action", Kind::Action, "A lasting action.");
const RESULTS: Field = Field::required("results", Kind::Results, "One for each call; the last goes on.");
const EDITED: Field = Field::required("behaviour", Kind::Behaviour, "The behaviour after the edit.");
const PATCHED: Field = Field::optional("behaviour", Kind::Behaviour, "What to restore into, if not the same.");
const LINES: Field = Field::required("lines", Kind::Lines, "Lines of the trace.");
const LOSSES: Field = Field::required("names", Kind::Losses, "What was lost, in any order.");
const CLAIM: Field = Field::required("value", Kind::Truth, "What must be true.");

words! {
    /// What a scenario can do.
    enum StepWord {
        Tick [TIMES] "Ticks the agent. No other step takes any time.",
        Phase [PHASE] "Runs a phase.",
        Stop [] "Stops the agent.",
        ResetClock [] "Puts the game's clock back, as loading a scene may. The next tick is at time 0.",
        Send [MESSAGE] "Sends an event with the next tick.",
        Set [VARIABLE, VALUE] "Changes a variable, without a line in the trace.",
        Answer [QUESTION, ANSWER]
            "Decides what a condition or a query answers from here on. Of the `Answer`s that fit a call the latest \
             counts; without one the answer is false or zero.",
        Script [ACTION, RESULTS]
            "Decides what an action returns, call by call from each start. Without a script it keeps running.",
        Reload [EDITED] "Moves the agent to another behaviour, as a hot reload does.",
        SaveAndRestore [PATCHED] "Saves the agent and goes on with one restored under another clock.",
        Expect [LINES] "Fails the scenario unless these are all the lines since the previous `Expect`.",
        ExpectLost [LOSSES]
            "Fails the scenario unless these are all that reloads and restores lost since the previous `ExpectLost`.",
        Assert [CLAIM] "Fails the scenario unless the value is true.",
    }
}

words!(Status {
    Success [] "The action ends well.",
    Failure [] "The action ends badly.",
    Running [] "The action goes on.",
});
