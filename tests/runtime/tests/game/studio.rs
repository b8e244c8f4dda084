//! Attaches to a game as the studio does, over a real socket.

use std::fs;
use std::time::{Duration, Instant};

use aicc_compiler::lower::{self, Detail, ProbeKind};
use aicc_compiler::model::File;
use aicc_runtime::dynamic::Schema;
use aicc_runtime::record::Recording;
use aicc_runtime::studio::Link;
use aicc_runtime::studio::client::{Client, running_games};
use aicc_runtime::studio::protocol::*;
use aicc_runtime::{Actions, Agent, Crowd, Recorder, Time, Value};
use fastrand::Rng;
use tempfile::TempDir;

use crate::crowds::Witness;
use crate::{compile, load, tenth};

/// `Flinch` lasts no time at all, and `Dizzy` never settles.
const GUARD: &str = r#"Graph(
    schema: Schema(blackboard: { alarm: Bool, blows: Int }, events: [hit(amount: Int), spin]),
    params: { patience: Float(1000) },
    states: {
        Idle: (
            tree: Selector([Sequence([If(alarm), Set(blows, 7)]), Wait(patience)]),
            transitions: [(on: hit, do: [Set(blows, "hit.amount")], to: Flinch), (on: spin, to: Dizzy)],
        ),
        Flinch: (transitions: [(on: Immediately, to: Hurt)]),
        Hurt: (),
        Dizzy: (transitions: [(on: Immediately, to: Dizzier)]),
        Dizzier: (transitions: [(on: Immediately, when: "!alarm", to: Dizzy)]),
    },
)"#;

struct Game {
    folder: TempDir,
    link: Link,
    frames: u64,
    chiefs: Vec<Agent<Schema>>,
    crowd: Crowd<Schema>,
    hosts: Vec<Witness>,
    /// How often the link has asked for the agents.
    listings: usize,
}

impl Game {
    fn new(members: u64) -> Game {
        let (folder, behaviour) = (tempfile::tempdir().unwrap(), load(GUARD));
        let mut crowd = Crowd::new(&behaviour);
        (0..members).for_each(|seed| _ = crowd.spawn(seed));
        let hosts = (0..=members).map(|seed| Witness { rng: Rng::with_seed(seed), log: String::new() }).collect();
        let link = Link::open_in(folder.path(), "Caves").unwrap();
        Game {
            folder,
            link,
            frames: 0,
            chiefs: vec![behaviour.spawn(0), behaviour.spawn(1)],
            crowd,
            hosts,
            listings: 0,
        }
    }

    fn now(&self) -> Time {
        tenth(self.frames)
    }

    fn frame(&mut self) {
        self.link.update(tenth(self.frames), |agents| {
            self.listings += 1;
            self.chiefs.iter_mut().for_each(|chief| agents.add(chief, format_args!("Chief {}", chief.seed())));
            agents.add_crowd(&mut self.crowd, |member| format!("Grunt {}", member.index()));
        });
        if !self.link.is_paused() {
            self.frames += 1;
            let now = self.now();
            self.chiefs.iter_mut().for_each(|chief| _ = chief.tick(&mut self.hosts[0], now, &[]));
            _ = self.crowd.tick(&mut self.hosts, now);
        }
    }

    fn play_until<T>(&mut self, mut look: impl FnMut(&mut Game) -> Option<T>) -> T {
        let give_up = Instant::now() + Duration::from_secs(120);
        loop {
            if let Some(found) = look(self) {
                return found;
            }
            assert!(Instant::now() < give_up, "it never happened");
            self.frame();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn attach(&mut self) -> Client {
        let mut client = running_games(self.folder.path())[0].connect().unwrap();
        self.ask(&mut client, []);
        client
    }

    /// Sends requests, and gives the report that follows them.
    fn ask<const N: usize>(&mut self, client: &mut Client, requests: [Request; N]) -> Report {
        requests.iter().chain([&Request::Poll]).for_each(|request| client.send(request).unwrap());
        self.play_until(|_| client.receive().unwrap())
    }

    fn count(&mut self, client: &mut Client, query: Query) -> Census {
        client.send(&Request::Count(query)).unwrap();
        self.play_until(|game| game.ask(client, []).census)
    }

    fn follow(&mut self, client: &mut Client, label: &str) -> (AgentId, Report) {
        let id = self.count(client, Query { label: label.into(), ..Query::default() }).listed[0].id;
        (id, self.ask(client, [Request::Follow(Some(id))]))
    }

    fn event(&self, name: &str) -> aicc_runtime::dynamic::Event {
        self.crowd.behaviour().bindings().event(name, &[]).unwrap()
    }

    fn send_to_member(&mut self, index: usize, event: &str) {
        let member = self.crowd.members().nth(index).unwrap();
        assert!(self.crowd.send(member, self.event(event)));
    }

    /// The label of the agent that hits a breakpoint in the next frame, if one does.
    fn who_hits(&mut self, client: &mut Client) -> Option<String> {
        self.frame();
        let report = self.ask(client, []);
        assert_eq!(report.is_paused, report.hit.is_some());
        self.ask(client, [Request::Resume]);
        report.hit.map(|hit| {
            assert_eq!(ticks_of(&report).last(), Some(&hit.tick));
            report.present.unwrap().label
        })
    }
}

fn ticks_of(report: &Report) -> Vec<u64> {
    let recordings = Recording::read(&report.recording).unwrap_or_default();
    let size = load(GUARD).agent_size();
    recordings.iter().flat_map(|it| it.moments(size)).map(|moment| moment.unwrap().ticks).collect()
}

fn break_on(trigger: Trigger, agent: Option<AgentId>) -> Request {
    let File::Behaviour(model) = compile(GUARD).model.unwrap() else { panic!("no behaviour") };
    let probed = vec![(ContentHash(load(GUARD).content_hash), lower::behaviour(&model, Detail::Probes).unwrap().blob)];
    Request::Break(Breakpoints { list: vec![Breakpoint { behaviour: "test".into(), agent, trigger }], probed })
}

/// The start of the node whose source is this text.
fn start_of(text: &str) -> Trigger {
    let File::Behaviour(model) = compile(GUARD).model.unwrap() else { panic!("no behaviour") };
    let probes = lower::behaviour(&model, Detail::Probes).unwrap().probes.into_iter().zip(0..);
    let (nodes, probes): (Vec<_>, _) = probes
        .filter(|(probe, _)| &GUARD[probe.site.span.range()] == text)
        .filter_map(
            |(probe, number)| if let ProbeKind::Ticked(node, _) = probe.kind { Some((node, number)) } else { None },
        )
        .unzip();
    Trigger::Start { version: ContentHash(load(GUARD).content_hash), node: nodes[0].0, probes }
}

#[test]
fn a_game_is_listed_for_its_user_alone_and_only_while_it_runs() {
    let Game { folder, link, .. } = Game::new(0);
    let file = fs::read_dir(&folder).unwrap().next().unwrap().unwrap();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    let crashed = folder.path().join("crashed.aicc-game");
    fs::copy(file.path(), &crashed).unwrap();
    assert_eq!(Vec::from_iter(running_games(folder.path()).into_iter().map(|it| it.name)), ["Caves"]);
    drop(link);
    assert_eq!(running_games(folder.path()), []);

    fs::File::options().write(true).open(&crashed).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    drop(Link::open_in(folder.path(), "Again").unwrap());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_wrong_token_is_refused_and_another_version_is_named() {
    let (mut game, elsewhere) = (Game::new(0), tempfile::tempdir().unwrap());
    let mut bytes = fs::read(fs::read_dir(&game.folder).unwrap().next().unwrap().unwrap().path()).unwrap();
    let in_token = bytes.len() - 5;
    bytes[in_token] ^= 1;
    let forged = elsewhere.path().join("forged.aicc-game");
    fs::write(&forged, bytes).unwrap();
    let file = fs::File::open(forged).unwrap();
    file.lock_shared().unwrap();
    let mut listing = running_games(elsewhere.path()).remove(0);
    let mut client = listing.connect().unwrap();
    game.play_until(|_| client.receive().err());
    assert!(!game.link.is_attached());

    listing.version = "9.9.9".into();
    assert!(listing.connect().unwrap_err().to_string().contains("built with aicc 9.9.9"));
}

#[test]
fn the_agents_are_left_alone_and_nothing_is_allocated_until_the_page_asks() {
    let mut game = Game::new(10);
    let mut client = game.attach();
    game.ask(&mut client, []);
    let heap = allocation_counter::measure(|| (0..100).for_each(|_| game.link.update(Time::ZERO, |_| panic!("asked"))));
    assert_eq!((game.listings, heap.count_total), (0, 0));
}

#[test]
fn a_census_counts_states_over_several_frames_and_finds_agents_by_label_and_state() {
    let mut game = Game::new(3000);
    let mut client = game.attach();
    [5, 2999].into_iter().for_each(|index| game.send_to_member(index, "hit"));
    game.frame();
    let state = |path| Part::State(load(GUARD).state(path).unwrap().0);
    let query = Query { behaviour: Some("test".into()), ..Query::default() };
    let census = game.count(&mut client, query.clone());
    let Count { agents, ref parts, version, .. } = census.counts[0];
    assert_eq!((agents, census.matches, census.listed.len(), game.listings), (3002, 3002, Census::MOST_LISTED, 3));
    assert!(parts.contains(&(state("Idle"), 3000)) && parts.contains(&(state("Hurt"), 2)));

    let listed = |census: Census| Vec::from_iter(census.listed.iter().map(|it| format!("{}: {}", it.label, it.doing)));
    let hurt = game.count(&mut client, Query { part: Some((version, state("Hurt"))), ..query });
    assert_eq!(listed(hurt), ["Grunt 5: Hurt", "Grunt 2999: Hurt"]);
    let chiefs = game.count(&mut client, Query { label: "cHIEF".into(), ..Query::default() });
    assert_eq!(listed(chiefs), ["Chief 0: Idle", "Chief 1: Idle"]);
    let others = game.count(&mut client, Query { behaviour: Some("other".into()), ..Query::default() });
    assert_eq!((others.counts[0].agents, others.matches), (3002, 0));
}

#[test]
fn an_agent_is_found_by_its_label_however_many_longer_ones_come_first() {
    let (mut game, guard) = (Game::new(0), load(GUARD));
    game.chiefs = (1000..1300).chain([1]).map(|seed| guard.spawn(seed)).collect();
    let mut client = game.attach();
    let Census { listed, matches, .. } = game.count(&mut client, Query { label: "chief 1".into(), ..Query::default() });
    assert_eq!((matches, listed.len()), (301, Census::MOST_LISTED));
    assert_eq!([&listed[0].label, &listed[1].label], ["Chief 1", "Chief 1000"]);
}

#[test]
fn the_page_steps_an_agent_or_a_member_and_changes_it() {
    for label in ["Chief 1", "Grunt 1500"] {
        let mut game = Game::new(1501);
        let mut client = game.attach();
        assert!(game.ask(&mut client, [Request::Pause]).is_paused);
        let (id, report) = game.follow(&mut client, label);
        assert_eq!((report.followed, report.present.unwrap().label.as_str()), (Some(id), label));

        let mut change = |change| game.ask(&mut client, [Request::Change(change)]).changes.remove(0);
        assert_eq!(change(Change::Set { variable: "alarm".into(), value: Literal::Bool(true) }), Ok(()));
        assert_eq!(change(Change::Tune { parameter: "patience".into(), value: Some(Literal::Float(2.0)) }), Ok(()));
        assert_eq!(
            change(Change::Send { event: "hit".into(), fields: vec![("amount".into(), Literal::Int(3))] }),
            Ok(())
        );
        assert!(change(Change::Set { variable: "alarm".into(), value: Literal::Int(1) }).is_err());

        let frames = game.frames;
        let stepped = game.ask(&mut client, [Request::Step, Request::Step]);
        assert_eq!((game.frames, stepped.is_paused, ticks_of(&stepped)), (frames + 2, true, vec![1, 2]));
        let member = game.crowd.agent(game.crowd.members().last().unwrap()).unwrap();
        let agent = if label == "Chief 1" { &game.chiefs[1] } else { &member }.view(game.now());
        assert!(agent.is_in("Hurt") && agent.params().all(|param| param.is_tuned));
        assert_eq!(["alarm", "blows"].map(|name| agent.get(name)), [Some(Value::Bool(true)), Some(Value::Int(3))]);
    }
}

#[test]
fn a_followed_agent_stays_so_through_reloads_restores_and_its_own_recorder() {
    let mut game = Game::new(0);
    let mut client = game.attach();
    game.ask(&mut client, [Request::Pause]);
    game.follow(&mut client, "Chief 0");
    let (now, chief, host) = (game.now(), &mut game.chiefs[0], &mut game.hosts[0]);
    let mut recorder = Recorder::new(1000);
    chief.tick(host, now, &[]);
    chief.reload(&load(&GUARD.replace("blows, 7", "blows, 8")), host, now);
    chief.restore(chief.save(now), Actions::Resume, host, now).unwrap();
    recorder.tick(chief, host, now, &[]);
    chief.clone().tick(host, now, &[]);

    let report = game.ask(&mut client, []);
    assert_eq!((ticks_of(&report), Recording::read(&report.recording).unwrap().len()), (vec![1, 2], 2));
    assert_eq!(ticks_of(&Report { recording: recorder.to_bytes(), ..Report::default() }), [1]);
}

#[test]
fn a_breakpoint_sees_a_passing_state_or_a_fault_in_any_agent_of_its_kind() {
    for (trigger, event) in [(Trigger::Enter("Flinch".into()), "hit"), (Trigger::Fault, "spin")] {
        let mut game = Game::new(1100);
        let mut client = game.attach();
        game.ask(&mut client, [break_on(trigger, None)]);
        assert_eq!(game.who_hits(&mut client), None);
        game.send_to_member(1090, event);
        assert_eq!(game.who_hits(&mut client).as_deref(), Some("Grunt 1090"));
    }
}

#[test]
fn a_breakpoint_for_one_agent_ignores_the_others() {
    let mut game = Game::new(3);
    let mut client = game.attach();
    let (id, _) = game.follow(&mut client, "Grunt 1");
    game.ask(&mut client, [break_on(Trigger::Enter("Hurt".into()), Some(id))]);
    game.follow(&mut client, "Grunt 2");
    game.send_to_member(2, "hit");
    assert_eq!(game.who_hits(&mut client), None);
    game.send_to_member(1, "hit");
    assert_eq!(game.who_hits(&mut client).as_deref(), Some("Grunt 1"));
}

#[test]
fn a_node_starts_even_if_it_ends_at_once_but_not_when_it_goes_on() {
    let mut game = Game::new(0);
    let mut client = game.attach();
    game.ask(&mut client, [break_on(start_of("Wait(patience)"), None)]);
    assert_eq!(game.who_hits(&mut client), None);
    game.chiefs[1].stop(&mut game.hosts[0], Time::ZERO);
    assert_eq!(game.who_hits(&mut client).as_deref(), Some("Chief 1"));

    game.ask(&mut client, [break_on(start_of("Set(blows, 7)"), None)]);
    assert_eq!(game.who_hits(&mut client), None);
    game.chiefs[0].set("alarm", true, Time::ZERO).unwrap();
    assert_eq!(game.who_hits(&mut client).as_deref(), Some("Chief 0"));
}

#[test]
fn an_agent_that_is_spawned_and_dropped_within_a_frame_hits_a_breakpoint_and_leaves_its_tick() {
    let mut game = Game::new(0);
    let mut client = game.attach();
    game.ask(&mut client, [break_on(Trigger::Enter("Idle".into()), None)]);
    game.crowd.behaviour().spawn(9).tick(&mut game.hosts[0], Time::ZERO, &[]);
    let report = game.ask(&mut client, []);
    assert!(report.is_paused && report.hit.is_some() && report.followed.is_some());
    assert_eq!((ticks_of(&report), game.ask(&mut client, []).followed), (vec![1], None));
}

#[test]
fn the_member_in_the_place_of_a_followed_one_is_not_followed() {
    let mut game = Game::new(1);
    let mut client = game.attach();
    game.follow(&mut client, "Grunt 0");
    let member = game.crowd.members().next().unwrap();
    assert!(game.crowd.remove(member, &mut game.hosts[0], Time::ZERO));
    game.crowd.spawn(0);
    game.ask(&mut client, []);
    let report = game.ask(&mut client, []);
    assert_eq!((report.followed, ticks_of(&report)), (None, vec![]));
}

#[test]
fn a_page_that_never_reads_does_not_grow_the_game() {
    let mut game = Game::new(0);
    let mut client = game.attach();
    game.follow(&mut client, "Chief 0");
    let mut play = |polls| {
        for _ in 0..polls {
            _ = client.send(&Request::Poll);
            (0..100).for_each(|_| game.frame());
            game.hosts[0].log.clear();
        }
    };
    // Enough to fill the socket's buffers and then the history.
    play(1500);
    assert!(allocation_counter::measure(|| play(200)).bytes_current < 64 << 10);
}

#[test]
fn a_page_that_leaves_or_is_replaced_resumes_the_game_and_takes_its_breakpoints_away() {
    let mut game = Game::new(1);
    let mut first = game.attach();
    game.ask(&mut first, [break_on(Trigger::Enter("Hurt".into()), None), Request::Pause]);
    let mut second = game.attach();
    assert!(game.ask(&mut first, []).is_replaced);
    game.send_to_member(0, "hit");
    assert_eq!(game.who_hits(&mut second), None);

    assert!(game.ask(&mut second, [Request::Pause]).is_paused);
    drop(second);
    game.play_until(|game| (!game.link.is_paused() && !game.link.is_attached()).then_some(()));
}
