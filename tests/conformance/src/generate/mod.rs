//! Seeded generators of behaviours and scenarios that a compiler must accept.

mod declarations;
mod edit;
mod expr;
mod graph;
mod lists;
mod mend;
mod refactor;
mod scenario;
mod split;
mod tree;

pub use mend::mend;

use fastrand::Rng;

use crate::ast::{Behaviour, Body, Declarations, Param, StateId, Style, Subtree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tree,
    Graph,
}

/// The stream of random numbers is not specified, so only certain chance gives a trace that can be predicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Luck {
    Certain,
    Real,
}

/// How much of the language a behaviour may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Only what a blob of format version 1 can hold.
    Version1,
    /// All of it.
    Latest,
}

pub struct Generator {
    rng: Rng,
    luck: Luck,
    language: Language,
    /// Decides which kinds of node this generator favours.
    taste: u64,
    scope: Scope,
    /// Kept to be used a second time, each with whether it may ask conditions that write.
    subtrees: Vec<(Subtree, bool)>,
    /// Makes labels and states unique.
    last_serial: u32,
}

/// What may be mentioned at the place being generated, besides the schema.
#[derive(Clone, Default)]
struct Scope {
    declarations: Declarations,
    /// The parameters that the game can tune, if this is the outermost file.
    tunable: Vec<Param>,
    states: Vec<StateId>,
    /// Whether conditions with `Out` parameters may be asked: only where the askings are specified.
    may_write: bool,
}

impl Generator {
    pub fn new(seed: u64, luck: Luck) -> Generator {
        let mut rng = Rng::with_seed(seed);
        let (taste, language) = (rng.u64(..), Language::Latest);
        Generator { rng, luck, language, taste, scope: Scope::default(), subtrees: Vec::new(), last_serial: 0 }
    }

    pub fn limited_to(self, language: Language) -> Generator {
        Generator { language, ..self }
    }

    /// Whether it may use what the language has gained since version 1.
    fn is_latest(&self) -> bool {
        self.language == Language::Latest
    }

    /// Most agents are left alone, since one that uses its group takes slower ways through a crowd.
    fn has_group(&self) -> bool {
        self.is_latest() && self.taste % 5 < 2
    }

    pub fn kind(&mut self) -> Kind {
        self.pick(&[Kind::Tree, Kind::Graph])
    }

    pub fn behaviour(&mut self, kind: Kind) -> Behaviour {
        let declarations = Declarations { params: self.tunable_params(), ..self.declarations() };
        self.behaviour_with(declarations, kind)
    }

    fn behaviour_with(&mut self, declarations: Declarations, kind: Kind) -> Behaviour {
        let tunable = declarations.params.clone();
        let scope = Scope { declarations: declarations.clone(), tunable, states: Vec::new(), may_write: true };
        let body = self.within(scope, |this| match kind {
            Kind::Tree => {
                let size = this.pick(&[4, 8, 12, 16, 25, 40, 120]);
                Body::Tree(this.root(size))
            }
            Kind::Graph => {
                let size = this.pick(&[2, 4, 6, 9, 12, 18, 36]);
                Body::Graph(Box::new(this.graph(size)))
            }
        });
        let mut behaviour = Behaviour { declarations, body };
        mend(&mut behaviour);
        behaviour
    }

    fn style(&mut self) -> Style {
        if self.percent(40) { Style::Plain } else { Style::Scrambled(self.rng.u64(..)) }
    }

    fn within<T>(&mut self, scope: Scope, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let made = make(self);
        self.scope = outer;
        made
    }

    fn without_writes<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Scope { may_write: false, ..self.scope.clone() }, make)
    }

    fn serial(&mut self) -> u32 {
        self.last_serial += 1;
        self.last_serial
    }

    fn roll(&mut self, sides: u32) -> u32 {
        self.rng.u32(..sides)
    }

    /// Often the same side of a die of that size. Evenly drawn, two kinds of node would seldom meet.
    fn loaded_roll(&mut self, sides: u32) -> u32 {
        if self.percent(45) { Rng::with_seed(self.taste ^ u64::from(sides)).u32(..sides) } else { self.roll(sides) }
    }

    fn percent(&mut self, likelihood: u32) -> bool {
        self.roll(100) < likelihood
    }

    fn maybe<T>(&mut self, likelihood: u32, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.percent(likelihood).then(|| make(self))
    }

    /// From one to `most` things.
    fn several<T>(&mut self, most: u32, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..=self.roll(most)).map(|_| make(self)).collect()
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.pick_from(choices)
    }

    fn pick_from<'c, T>(&mut self, choices: &'c [T]) -> &'c T {
        &choices[self.rng.usize(..choices.len())]
    }

    /// Shares `total` out among `count` parts, at least one each.
    fn shares(&mut self, total: usize, count: usize) -> Vec<usize> {
        let mut shares = vec![1; count];
        (count..total).for_each(|_| shares[self.rng.usize(..count)] += 1);
        shares
    }
}
