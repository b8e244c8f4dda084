//! Groups as a Rust game has them: through generated code, in a crowd, by the registry, in saves and in recordings.

use aicc_compiler::model::{File, Subject};
use aicc_compiler::{Compiler, Disk};
use aicc_runtime::record::Recording;
use aicc_runtime::{Actions, Call, Crowd, Hosts, LoadError, Recorder, Registry, Status, Time, Value, Vec2, registry};
use aicc_rust_game::chief;
use aicc_rust_game::raider::{self, Band, Camp, Plan};
use aicc_simulator::{Transcript, replay};

use crate::{tenth, tree};

const RAIDER: &[u8] = blob!("raider");

/// The host of every raider.
#[derive(Default)]
struct Raid {
    band: Option<Band>,
    /// How many are in `strike`, and the most that ever were.
    striking: usize,
    most_striking: usize,
    shouts: usize,
    /// What `strike` gives.
    is_over_at_once: bool,
}

impl Raid {
    fn new() -> Raid {
        Raid { band: Some(Band::default()), ..Raid::default() }
    }

    fn band(&mut self) -> &mut Band {
        self.band.as_mut().unwrap()
    }
}

impl raider::Host for Raid {
    fn strike(&mut self, call: Call) -> Status {
        self.striking += usize::from(call.starting && !self.is_over_at_once);
        self.most_striking = self.most_striking.max(self.striking);
        if self.is_over_at_once { Status::Success } else { Status::Running }
    }

    fn halt_strike(&mut self) {
        self.striking -= 1;
    }

    fn circle(&mut self, _: Call) -> Status {
        Status::Running
    }

    fn shout(&mut self) {
        self.shouts += 1;
    }

    fn band(&mut self) -> Option<&mut raider::AnyBand> {
        Some(self.band.as_mut()?)
    }

    fn camp(&mut self) -> Option<&mut raider::AnyCamp> {
        None
    }
}

impl Hosts for Raid {
    type Host = Raid;

    fn host(&mut self, _: usize) -> Option<&mut Raid> {
        Some(self)
    }
}

fn raiders<const N: usize>() -> [raider::Agent; N] {
    // Equal seeds, so nothing in their bytes tells them apart.
    [(); N].map(|()| raider::load(RAIDER).unwrap().spawn(0))
}

fn is_striking(agent: &raider::Agent) -> bool {
    agent.view(Time::ZERO).running_nodes().any(|node| node.name == "strike")
}

/// Ticks each, and says which then strike.
fn round<const N: usize>(agents: &mut [raider::Agent; N], raid: &mut Raid, now: Time) -> [bool; N] {
    agents.iter_mut().for_each(|agent| _ = agent.tick(raid, now, &[]));
    agents.each_ref().map(is_striking)
}

#[test]
fn the_game_reads_and_writes_a_group() {
    let (mut agents, mut raid) = (raiders(), Raid::new());
    assert_eq!((raid.band().plan(), raid.band().since_shout(tenth(9))), (Plan::Storm, f32::INFINITY));
    assert_eq!(Camp::default().gate(), Vec2 { x: 1.0, y: 2.0 });

    assert_eq!(round(&mut agents, &mut raid, tenth(10)), [false, true, true, false]);
    assert_eq!((raid.shouts, raid.band().blows(), raid.band().melee()), (1, 2, 2));
    assert_eq!(raid.band().since_shout(tenth(15)), 0.5);

    raid.band().set_plan(Plan::Withdraw);
    assert_eq!(round(&mut agents, &mut raid, tenth(11)), [false; 4]);
    assert_eq!(raid.band().melee(), 0);
}

#[test]
fn without_a_group_variables_keep_their_defaults_and_tokens_are_granted() {
    let schema = "actions: { strike: () }, groups: { band: (vars: { blows: Int }, tokens: { melee: 2 }) }";
    let root = r#"Steps([Set("band.blows", 1), If("band.blows == 0"), WithToken("band.melee", strike)])"#;
    let mut agents = [0; 3].map(|seed| raider::load(&tree(schema, root)).unwrap().spawn(seed));
    let mut raid = Raid::default();
    assert_eq!(round(&mut agents, &mut raid, tenth(0)), [true; 3]);

    raid.band = Some(Band::default());
    assert_eq!(round(&mut agents, &mut raid, tenth(1)), [true, true, false]);
}

#[test]
fn a_copy_of_a_holder_is_a_newcomer() {
    let (mut agents, mut raid) = (raiders(), Raid::new());
    raid.band().set_since_shout(0.0, Time::ZERO);
    assert_eq!(round(&mut agents, &mut raid, tenth(0)), [true, true, false]);
    agents[2] = agents[0].clone();
    raid.striking += 1;
    assert_eq!(round(&mut agents, &mut raid, tenth(1)), [true, true, false]);
}

#[test]
fn a_squad_rolls_back_with_its_group() {
    let (mut agents, mut raid) = (raiders::<4>(), Raid::new());
    let first = round(&mut agents, &mut raid, tenth(0));
    let (snapshots, band) = (agents.each_ref().map(|agent| agent.snapshot()), raid.band().clone());
    let play = |agents: &mut [raider::Agent; 4], raid: &mut Raid| {
        (1..9).for_each(|tick| assert_eq!(round(agents, raid, tenth(tick)), first));
        (agents.each_ref().map(|agent| agent.snapshot()), raid.band().clone())
    };
    let once = play(&mut agents, &mut raid);
    agents.iter_mut().zip(&snapshots).for_each(|(agent, snapshot)| agent.roll_back(snapshot).unwrap());
    raid.band = Some(band);
    assert_eq!(play(&mut agents, &mut raid), once);
}

#[test]
fn a_saved_squad_keeps_its_holders_under_any_clock_and_in_any_order() {
    let (mut agents, mut raid) = (raiders(), Raid::new());
    assert_eq!(round(&mut agents, &mut raid, tenth(1000)), [false, true, true]);
    let (saves, band) = (agents.each_ref().map(|agent| agent.save(tenth(1001))), raid.band().save(tenth(1001)));

    for now in [0, 1_000_000] {
        let (mut agents, mut raid) = (raiders(), Raid::new());
        for (agent, save) in agents.iter_mut().zip(&saves) {
            agent.restore(save, Actions::Resume, &mut raid, tenth(now)).unwrap();
        }
        assert_eq!(raid.band().restore(&band, tenth(now)).unwrap().lost, []);
        assert_eq!((raid.band().blows(), raid.band().since_shout(tenth(now))), (2, 0.1));
        assert_eq!(round(&mut agents, &mut raid, tenth(now + 1)), [false, true, true]);
    }
}

#[test]
fn other_and_damaged_saves_are_refused() {
    let (mut band, [agent]) = (Band::default(), raiders());
    band.set_blows(5);
    let (before, save) = (band.clone(), Vec::from(Band::default().save(Time::ZERO)));
    let refusal = |band: &mut Band, bytes: &[u8]| band.restore(bytes, Time::ZERO).unwrap_err().to_string();
    assert!(refusal(&mut band, Camp::default().save(Time::ZERO).as_ref()).contains("another group"));
    assert!(refusal(&mut band, agent.save(Time::ZERO).as_ref()).contains("of an agent"));
    for position in 0..save.len() {
        refusal(&mut band, &save[..position]);
        let mut flipped = save.clone();
        flipped[position] ^= 1 << (position % 8);
        refusal(&mut band, &flipped);
        assert_eq!(band, before);

        // With its checksum mended it may open, and must then run.
        aicc_exercise::mend_checksums(&mut flipped);
        let mut raid = Raid::new();
        if raid.band().restore(&flipped, Time::ZERO).is_ok() {
            round(&mut raiders::<3>(), &mut raid, Time::ZERO);
            assert!(raid.most_striking <= 2);
        }
    }
}

#[test]
fn one_group_serves_every_schema_that_includes_it() {
    let mut band = Band::default();
    let _: &mut chief::AnyBand = &mut band;
    band.set_plan(Plan::Sneak);
    let mut theirs = chief::Band::default();
    theirs.restore(band.save(Time::ZERO), Time::ZERO).unwrap();
    assert_eq!(theirs.plan(), chief::Plan::Sneak);
}

#[test]
fn a_live_edit_changes_the_number_as_far_as_there_is_room() {
    let with_number = |number: usize| {
        let schema = format!("actions: {{ strike: () }}, groups: {{ band: (tokens: {{ melee: {number} }}) }}");
        raider::load(&tree(&schema, r#"WithToken("band.melee", strike)"#))
    };
    let (mut agents, mut raid) = (raiders::<10>(), Raid::new());
    for (number, tick) in [(1, 0), (8, 1), (3, 2)] {
        let edited = with_number(number).unwrap();
        agents.iter_mut().for_each(|agent| _ = agent.reload(&edited, &mut raid, tenth(tick)));
        round(&mut agents, &mut raid, tenth(tick));
        assert_eq!((raid.striking, raid.band().melee()), (number, number));
    }
    assert!(matches!(with_number(9), Err(LoadError::Changed(token)) if token.name() == "band.melee"));
}

fn crowd_of(count: u64) -> raider::Crowd {
    let mut crowd = Crowd::new(&raider::load(RAIDER).unwrap());
    (0..count).for_each(|seed| _ = crowd.spawn(seed));
    crowd
}

#[test]
fn members_of_a_crowd_use_a_group_one_at_a_time() {
    let (mut crowd, mut raid) = (crowd_of(1500), Raid::new());
    _ = crowd.tick(&mut raid, Time::ZERO);
    assert_eq!((raid.shouts, raid.band().blows(), raid.most_striking), (1, 2, 2));
}

#[test]
fn a_member_that_only_waits_still_renews() {
    let schema = "actions: { strike: () }, groups: { band: (tokens: { melee: 1 }) }";
    let mut crowd =
        Crowd::new(&raider::load(&tree(schema, r#"WithToken("band.melee", Steps([strike, Wait(10)]))"#)).unwrap());
    let mut raid = Raid { is_over_at_once: true, ..Raid::new() };
    let [holder, rival] = [0, 1].map(|seed| crowd.spawn(seed));
    _ = crowd.tick_only([holder], &mut raid, Time::ZERO);
    for tick in 1..90 {
        _ = crowd.tick(&mut raid, tenth(tick));
        assert_eq!([holder, rival].map(|it| crowd.status(it).unwrap()), [Status::Running, Status::Failure]);
    }
    _ = crowd.remove(holder, &mut raid, tenth(90));
    assert_eq!(raid.band().melee(), 0);
}

#[test]
fn ticks_with_a_group_allocate_nothing() {
    let (mut agents, mut crowd, mut raid) = (raiders::<3>(), crowd_of(50), Raid::new());
    let (mut registered, mut camp) = by_name();
    let counted = allocation_counter::measure(|| {
        for tick in 0..200 {
            agents[tick as usize % 3].blackboard_mut().set_scared(tick % 7 < 3);
            round(&mut agents, &mut raid, tenth(tick));
            _ = crowd.tick(&mut raid, tenth(tick));
            registered.iter_mut().for_each(|agent| _ = agent.tick(&mut camp, tenth(tick), &[]));
        }
    });
    assert_eq!((counted.count_total, raid.most_striking), (0, 2));
    assert!(raid.band().blows() > 2);
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Withdraw,
    Storm,
}

impl registry::Enum for Order {
    const NAME: &str = "Plan";
    const VARIANTS: &[(&str, Self)] = &[("Withdraw", Order::Withdraw), ("Storm", Order::Storm)];
}

/// Raiders of a registry, whose host is just their group.
fn by_name() -> ([aicc_runtime::Agent<Registry<registry::Group>>; 4], registry::Group) {
    let mut game = Registry::<registry::Group>::builder();
    game.variable("scared", false);
    game.instant("shout", [], |_: &mut registry::Group| {});
    for name in ["strike", "circle"] {
        game.action(name, [], |_: &mut registry::Group, _: Call| Status::Running);
    }
    game.group("band", |band| Some(band))
        .token("melee", 2)
        .timer("since_shout")
        .variable("blows", 0)
        .variable("plan", Order::Storm);
    let game = game.finish().unwrap();
    ([0; 4].map(|seed| game.load(RAIDER).unwrap().spawn(seed)), game.group("band").unwrap())
}

#[test]
fn the_registry_lends_groups_and_opens_their_saves() {
    let (mut agents, mut band) = by_name();
    agents.iter_mut().for_each(|agent| _ = agent.tick(&mut band, Time::ZERO, &[]));
    assert_eq!((band.holders("melee"), band.get("blows", Time::ZERO)), (Some(2), Some(Value::Int(2))));
    band.set("plan", Value::Variant("Withdraw"), Time::ZERO).unwrap();

    let mut generated = Band::default();
    assert_eq!(generated.restore(band.save(tenth(3)), Time::ZERO).unwrap().lost, []);
    assert_eq!((generated.plan(), generated.melee(), generated.since_shout(Time::ZERO)), (Plan::Withdraw, 2, 0.3));

    agents.iter_mut().for_each(|agent| _ = agent.tick(&mut band, tenth(1), &[]));
    assert_eq!(band.holders("melee"), Some(0));
}

#[test]
fn a_recording_replays_without_the_group() {
    let (mut others, mut raid, mut recorder) = (raiders::<2>(), Raid::new(), Recorder::new(1 << 16));
    raid.band().set_since_shout(0.0, Time::ZERO);
    let [mut recorded] = raiders();
    for tick in 0..2 {
        others[0].blackboard_mut().set_scared(tick == 1);
        round(&mut others, &mut raid, tenth(tick));
        recorder.tick(&mut recorded, &mut raid, tenth(tick), &[]);
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../games/fixtures/raider.ron");
    let Some(File::Behaviour(model)) = Compiler::new(Disk).compile(path).model else { panic!("no behaviour") };
    let (bytes, mut transcript) = (recorder.to_bytes(), Transcript::default());
    replay(&Recording::read(&bytes).unwrap()[0], &Subject::Source(model), &mut transcript).unwrap();
    transcript.trace.retain(|line| !line.contains("result"));
    assert_eq!(
        transcript.trace,
        ["1 start circle -> Running", "2 halt circle", "2 set band.blows = 3", "2 start strike -> Running"]
    );
}
