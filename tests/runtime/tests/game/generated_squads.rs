//! Random squads under all that a game can do to them. A token never has more holders than its number, and none is lost.
//!
//! Neither count comes from the group. Holders are the `WithToken` nodes that run, and free tokens are those that
//! newcomers manage to take from a copy of the group.

use std::array;

use aicc_compiler::lower::{self, Detail};
use aicc_compiler::model::File;
use aicc_runtime::dynamic::{Group, GroupCall, Host, Invocation, Schema};
use aicc_runtime::format::{Data, Item, Raw};
use aicc_runtime::{Actions, Agent, Behaviour, Crowd, Hosts, Status, Time};
use fastrand::Rng;

use crate::{compile, tenth};

const TOKENS: usize = 2;
/// In tenths of a second, as all times here are.
const LEASE: u64 = 5;

/// One version of the game.
struct Patch {
    /// Each token's name has the version in which it was last renamed.
    versions: [usize; TOKENS],
    numbers: [usize; TOKENS],
    renamed: String,
}

impl Patch {
    fn token(&self, token: usize) -> String {
        format!("t{token}_{}", self.versions[token])
    }

    fn load(&self, kind: &str, body: &str) -> Behaviour<Schema> {
        let tokens: String = (0..TOKENS).map(|it| format!("{}: {}, ", self.token(it), self.numbers[it])).collect();
        let source = format!(
            "{kind}(schema: Schema(conditions: {{ maybe: () }}, actions: {{ act: (), other: (), ping: (instant: true) }},
                groups: {{ squad: (tokens: {{ {tokens} }}, lease: 0.{LEASE}) }}, renamed: {{ {} }}), {body})",
            self.renamed
        );
        let compiled = compile(&source);
        let Some(File::Behaviour(model)) = compiled.model else { panic!("{source}\n{:#?}", compiled.diagnostics) };
        let schema = Schema::new(lower::schema(&model.schema)).unwrap();
        Behaviour::load(schema, &lower::behaviour(&model, Detail::Stripped).unwrap().blob).unwrap()
    }

    /// Behaviours of one `shape` differ in a few nodes, so that an edit between them keeps most.
    fn behaviour(&self, shape: u64, rng: &mut Rng) -> Behaviour<Schema> {
        let mut tree = |part| self.node(shape + part, 4, rng);
        if !shape.is_multiple_of(3) {
            return self.load("Tree", &format!("root: {}", tree(0)));
        }
        let state = |tree, to| format!("(tree: {tree}, transitions: [(when: \"maybe && maybe\", to: {to})])");
        self.load("Graph", &format!("states: {{ A: {}, B: {} }}", state(tree(1), "B"), state(tree(2), "A")))
    }

    fn node(&self, shape: u64, depth: usize, edits: &mut Rng) -> String {
        let mut rng = Rng::with_seed(if edits.u8(..12) == 0 { edits.u64(..) } else { shape });
        let (kind, token) = (if depth == 0 { rng.usize(..4) } else { rng.usize(3..22) }, rng.usize(..TOKENS));
        let mut child = || self.node(rng.u64(..), depth - 1, edits);
        match kind {
            0 => "act".into(),
            1 => "Wait(0.3)".into(),
            2 => "ping".into(),
            3 => "other".into(),
            4..=6 => format!("Selector([Sequence([maybe, {}]), {}])", child(), child()),
            7..=9 => format!("{}([{}, {}])", ["Steps", "Parallel", "Race"][kind - 7], child(), child()),
            10 | 11 => format!("{}([(2, {}), (1, {})])", ["Utility", "Random"][kind - 10], child(), child()),
            12..=14 => format!("{}, {})", ["Timeout(0.4", "Cooldown(0.2", "Retry(2"][kind - 12], child()),
            15 | 16 => format!("{}({})", ["Commit", "Forever"][kind - 15], child()),
            17 => format!("Finally({}, [ping])", child()),
            _ => format!("WithToken(\"squad.{}\", {})", self.token(token), child()),
        }
    }
}

struct Game {
    rng: Rng,
    group: Group,
}

impl Host for Game {
    fn ask(&mut self, _: Invocation<'_>) -> Raw {
        (self.rng.u8(..5) < 3).to_raw()
    }

    fn call(&mut self, _: Invocation<'_>) {}

    fn act(&mut self, _: Invocation<'_>, _: bool, _: Time, _: &mut [u8]) -> Status {
        *[Status::Success, Status::Failure].get(self.rng.usize(..12)).unwrap_or(&Status::Running)
    }

    fn halt(&mut self, _: Item<'_>, _: &[u8]) {}

    fn group(&mut self, call: GroupCall<'_>) -> Raw {
        self.group.serve(&call).unwrap()
    }
}

impl Hosts for Game {
    type Host = Game;

    fn host(&mut self, _: usize) -> Option<&mut Game> {
        Some(self)
    }
}

/// What is built for one patch.
struct Build {
    behaviours: [Behaviour<Schema>; 3],
    /// For each token, a tree that only holds it.
    newcomers: [Behaviour<Schema>; TOKENS],
}

impl Build {
    fn of(patch: &Patch, shape: u64, rng: &mut Rng) -> Build {
        let newcomer = |token| patch.load("Tree", &format!("root: WithToken(\"squad.{}\", Hold)", patch.token(token)));
        Build { behaviours: array::from_fn(|_| patch.behaviour(shape, rng)), newcomers: array::from_fn(newcomer) }
    }

    fn group(&self) -> Group {
        Group::new(self.behaviours[0].bindings(), "squad").unwrap()
    }
}

struct Squad {
    seed: u64,
    rng: Rng,
    patch: Patch,
    build: Build,
    game: Game,
    agents: Vec<Agent<Schema>>,
    now: u64,
    /// For how much longer the group may still have leases of agents that are gone.
    haunted_for: u64,
    /// How often every token was seen to be taken, and how often all were accounted for while some were held.
    times_full: usize,
    times_exact: usize,
}

impl Squad {
    fn new(seed: u64) -> Squad {
        let mut rng = Rng::with_seed(seed);
        let patch = Patch { versions: [0; _], numbers: array::from_fn(|_| rng.usize(1..4)), renamed: String::new() };
        let build = Build::of(&patch, seed, &mut rng);
        let (game, agents) = (Game { rng: rng.fork(), group: build.group() }, vec![build.behaviours[0].spawn(0); 6]);
        Squad { seed, rng, patch, build, game, agents, now: 0, haunted_for: 0, times_full: 0, times_exact: 0 }
    }

    fn holders<'a>(&self, token: usize, agents: impl IntoIterator<Item = &'a Agent<Schema>>) -> usize {
        let name = format!("squad.{}", self.patch.token(token));
        let held_by =
            |agent: &Agent<Schema>| agent.view(Time::ZERO).running_nodes().filter(|it| it.label == Some(&name)).count();
        agents.into_iter().map(held_by).sum()
    }

    fn free(&self, token: usize) -> usize {
        let mut game = Game { rng: Rng::with_seed(0), group: self.game.group.clone() };
        let takes = |_: &usize| {
            self.build.newcomers[token].spawn(0).tick(&mut game, tenth(self.now), &[]).status == Status::Running
        };
        (0..10).take_while(takes).count()
    }

    /// Ticks the agents in any order, but for some that the game passes over, or else all of them as a crowd.
    fn tick(&mut self) {
        let gap = if self.rng.u8(..20) == 0 { self.rng.u64(..3 * LEASE) } else { 1 };
        (self.now, self.haunted_for) = (self.now + gap, self.haunted_for.saturating_sub(gap));
        self.rng.shuffle(&mut self.agents);
        let ticked = if self.rng.u8(..4) == 0 { self.rng.usize(..=self.agents.len()) } else { self.agents.len() };
        if ticked == self.agents.len() && self.rng.u8(..4) == 0 {
            self.tick_as_crowd();
        } else {
            self.agents[..ticked].iter_mut().for_each(|agent| _ = agent.tick(&mut self.game, tenth(self.now), &[]));
        }
        for (token, number) in self.patch.numbers.into_iter().enumerate() {
            let holders = self.holders(token, &self.agents[..ticked]);
            assert!(
                holders + self.free(token) <= number,
                "seed {}: {holders} hold token {token} of {number}",
                self.seed
            );
            self.times_full += usize::from(holders == number);
        }
    }

    /// Those with another behaviour than the first tick alone.
    fn tick_as_crowd(&mut self) {
        let mut crowd = Crowd::new(self.agents[0].behaviour());
        let mut others: Vec<_> = self.agents.drain(..).filter_map(|agent| crowd.insert(agent).err()).collect();
        _ = crowd.tick(&mut self.game, tenth(self.now));
        others.iter_mut().for_each(|agent| _ = agent.tick(&mut self.game, tenth(self.now), &[]));
        self.agents = crowd.members().filter_map(|member| crowd.agent(member)).chain(others).collect();
    }

    fn meddle(&mut self) {
        let (now, one, other) =
            (tenth(self.now), self.rng.usize(..self.agents.len()), self.rng.usize(..self.agents.len()));
        let behaviour = self.build.behaviours[self.rng.usize(..3)].clone();
        let actions = if self.rng.bool() { Actions::Resume } else { Actions::Restart };
        match self.rng.u8(..40) {
            0..=3 => self.agents[one].stop(&mut self.game, now),
            4..=11 => _ = self.agents[one].reload(&behaviour, &mut self.game, now),
            12..=15 => {
                let save = self.agents[one].save(now);
                self.agents[one] = behaviour.spawn(0);
                self.agents[one].restore(save, actions, &mut self.game, now).unwrap();
            }
            16 => self.load_game(actions),
            17 => self.overwrite(one, behaviour.spawn(0)),
            18 => self.overwrite(one, self.agents[other].clone()),
            19 if self.rng.bool() => self.put_clock_back(),
            19 => self.roll_back_part(one),
            _ => {}
        }
    }

    fn overwrite(&mut self, position: usize, agent: Agent<Schema>) {
        (self.agents[position], self.haunted_for) = (agent, LEASE + 1);
    }

    /// Takes the group or one agent back in time without the rest.
    fn roll_back_part(&mut self, position: usize) {
        let (agent, group) = (self.agents[position].clone(), self.game.group.clone());
        self.tick();
        if self.rng.bool() {
            return self.overwrite(position, agent);
        }
        (self.game.group, self.haunted_for) = (group, LEASE + 1);
    }

    fn put_clock_back(&mut self) {
        self.now = self.rng.u64(..=self.now);
        // Leases count from the new time once anybody has asked for their token. Lapsed ones that nobody saw do too.
        for newcomer in &self.build.newcomers {
            let mut agent = newcomer.spawn(0);
            agent.tick(&mut self.game, tenth(self.now), &[]);
            agent.stop(&mut self.game, tenth(self.now));
        }
        self.haunted_for = LEASE + 1;
    }

    /// Saves everything, and opens it under another clock in a patch that changes numbers and renames tokens.
    fn load_game(&mut self, actions: Actions) {
        let then = tenth(self.now);
        let (saves, group) = (Vec::from_iter(self.agents.iter().map(|it| it.save(then))), self.game.group.save(then));
        for token in 0..TOKENS {
            let old = self.patch.token(token);
            self.patch.numbers[token] = self.rng.usize(1..4);
            self.patch.versions[token] += self.rng.usize(..2);
            if old != self.patch.token(token) && (self.rng.bool() || self.patch.renamed.contains(&old)) {
                self.patch.renamed += &format!("\"squad.{old}\": \"squad.{}\", ", self.patch.token(token));
            }
        }
        (self.build, self.now) = (Build::of(&self.patch, self.seed, &mut self.rng), self.rng.u64(..1000));
        self.game.group = self.build.group();
        self.game.group.restore(group, tenth(self.now)).unwrap();
        for (agent, save) in self.agents.iter_mut().zip(saves) {
            *agent = self.build.behaviours[self.rng.usize(..3)].spawn(0);
            agent.restore(save, actions, &mut self.game, tenth(self.now)).unwrap();
        }
    }

    /// Every token is free or has a holder, as soon as the leases of agents that are gone have lapsed.
    fn account(&mut self) {
        for (token, number) in self.patch.numbers.into_iter().enumerate().filter(|_| self.haunted_for == 0) {
            let (holders, free) = (self.holders(token, &self.agents), self.free(token));
            assert!(holders + free >= number, "seed {}: token {token} has {holders} + {free} of {number}", self.seed);
            self.times_exact += usize::from(holders > 0);
        }
    }
}

#[test]
fn a_token_never_has_too_many_holders_and_is_never_lost() {
    let seeds = std::env::var("AICC_SEEDS").ok().and_then(|it| it.parse().ok()).unwrap_or(60);
    let (mut times_full, mut times_exact) = (0, 0);
    for seed in 0..seeds {
        let mut squad = Squad::new(seed);
        for _ in 0..80 {
            squad.tick();
            squad.account();
            squad.meddle();
            squad.account();
        }
        (times_full, times_exact) = (times_full + squad.times_full, times_exact + squad.times_exact);
    }
    assert!(times_full.min(times_exact) > 20 * seeds as usize, "it hardly ran: {times_full} and {times_exact}");
}
