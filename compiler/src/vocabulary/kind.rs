//! What a field can hold.

use super::Word;

macro_rules! kinds {
    ($($variant:ident $what:literal $example:literal,)*) => {
        /// What a [`Field`](super::Field) holds.
        #[derive(Clone, Copy, Debug)]
        pub enum Kind {
            $(#[doc = concat!("Holds ", $what, ".")] $variant,)*
            /// Holds one of these words.
            Choice(&'static [Word]),
        }

        impl Kind {
            /// Such as "a list of nodes".
            pub fn description(self) -> String {
                match self {
                    $(Kind::$variant => $what.into(),)*
                    Kind::Choice(words) => crate::base::listed(words.iter().map(|word| word.name), "or"),
                }
            }

            /// RON that shows its form.
            pub fn example(self) -> &'static str {
                match self {
                    $(Kind::$variant => $example,)*
                    Kind::Choice(words) => words.first().map_or("", |word| word.name),
                }
            }
        }
    };
}

kinds! {
    Node "a node" "Wait(1)",
    Nodes "a list of nodes" "[aim, attack]",
    Options "a list of pairs of a number and a node" "[(3, attack), (1, taunt)]",
    Hooks "a list of hooks" "[Set(combo, 0)]",
    Seconds "a duration in seconds" "0.5",
    Count "a whole number" "3",
    Number "a number" "0.5",
    Vector "a vector" "vec2(1, 0)",
    NumberOrVector "a number or a vector" "0.5",
    Truth "a value that is true or false" "\"health < 20\"",
    Value "a value" "1",
    Flag "`true` or `false`" "true",
    Label "a name or a text" "\"retreat\"",
    Path "the path of a file, in quotes" "\"melee.ron\"",
    Arguments "arguments in round brackets" "(range: 2)",
    Variable "the name of a variable" "combo",
    List "a query that returns a list, with any arguments" "covers(10)",
    Parameter "the name of one of the behaviour's `params`" "sight",
    Event "the name of an event" "died",
    Phase "the name of a phase" "physics",
    Token "the name of a token with its group, in quotes" "\"squad.attack\"",
    Action "the name of an action" "attack",
    Schema "the name of a schema, or a `Schema(..)`" "\"goblin\"",
    Schemas "a list of names of schemas" "[\"common\"]",
    Type "a type" "Float",
    Enums "a map of names to lists of variants" "{ Stance: [Stand, Crouch] }",
    Names "a list of names" "[first, second]",
    Variables "a map of names to types" "{ health: Float(100) }",
    Parameters "a map of names to types" "{ range: Float(2) }",
    Constants "a map of names to values" "{ speed: 3.5 }",
    Defs "a map of names to expressions" "{ is_weak: \"health < 20\" }",
    Renames "a map of old names to new ones" "{ Dead: Defeated }",
    Functions "a map of names to declarations" "{ name: (params: { range: Float }) }",
    Groups "a map of names to groups" "{ squad: (tokens: { attack: 2 }) }",
    Tokens "a map of names to whole numbers" "{ attack: 2 }",
    Events "a list of events" "[died, hit(amount: Int)]",
    State "the name of a state" "Idle",
    States "a map of names to states" "{ Idle: (), Run: () }",
    PhaseHooks "a map of phases to lists of hooks" "{ physics: [apply_velocity] }",
    Transitions "a list of transitions" "[(on: hit, to: Stunned)]",
    Trigger "an event or a list of events" "hit",
    Behaviour "the path of a behaviour or a blob, or a `Tree(..)` or `Graph(..)`" "\"goblin.ron\"",
    Agents "a map of names to behaviours" "{ scout: \"goblin.ron\" }",
    Agent "the name of an agent" "scout",
    Steps "a list of steps" "[Tick]",
    Message "an event with its data" "hit(amount: 3)",
    Question "a condition or a query, with any arguments" "in_sight",
    ActionCall "an action, with any arguments" "attack",
    LineKinds "a list of kinds of line" "[start, halt]",
    Items "a list of values" "[3, 7, 9]",
    Results "a list of results" "[Running, Success]",
    Save "an agent's save as base64, in quotes" "\"iUFJUw..\"",
    Losses "a list of names in quotes" "[\"gold\"]",
    Lines "a list of lines in quotes" "[\"1 result Running\"]",
}
