//! Attaches to an app as `aicc studio` does, over a real socket.

use std::time::Duration;

use aicc_bevy::{Agent, AgentPlugin, StudioPlugin, time_runs};
use aicc_runtime::studio::client::{Client, running_games};
use aicc_runtime::studio::protocol::{self, *};
use aicc_runtime::{Actions, Value};
use bevy_app::{FixedUpdate, Plugins, Update};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::{Query, *};
use bevy_time::{Fixed, Time};
use tempfile::{NamedTempFile, TempDir};

use crate::characters::{Body, Goblin, Hunter, Player, hunter, player};
use crate::game::{Game, blob, goblin_tree};
use crate::recording::moments;
use crate::saving::Notes;

/// A game whose own clock runs, and the page that is attached to it.
struct Page {
    game: Game,
    client: Client,
    _games: TempDir,
}

impl Page {
    fn open<M>(studio: StudioPlugin, plugins: impl Plugins<M>) -> Page {
        let (mut game, games) = (Game::bare(Default::default()), TempDir::new().unwrap());
        game.begin((studio.listed_in(games.path()), plugins));
        game.app.insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(30)));
        game.clock().unpause();
        let listing = running_games(games.path()).remove(0);
        assert_eq!(listing.name, "Caves");
        Page { game, client: listing.connect().unwrap(), _games: games }
    }

    fn paused<M>(plugins: impl Plugins<M>) -> Page {
        let mut page = Page::open(StudioPlugin::new("Caves"), plugins);
        assert!(page.ask([Request::Pause]).is_paused);
        page
    }

    /// Sends requests, and gives the report that follows them.
    fn ask<const N: usize>(&mut self, requests: [Request; N]) -> Report {
        requests.iter().chain([&Request::Poll]).for_each(|request| self.client.send(request).unwrap());
        let mut report = None;
        self.game.wait("the game reports", |_| {
            report = self.client.receive().unwrap();
            report.is_some()
        });
        report.unwrap()
    }

    fn ask_until(&mut self, is_so: fn(&Report) -> bool) -> Report {
        (0..1000).map(|_| self.ask([])).find(is_so).expect("the game never reported it")
    }

    fn census(&mut self, label: &str) -> Census {
        self.client.send(&Request::Count(protocol::Query { label: label.into(), ..Default::default() })).unwrap();
        self.ask_until(|report| report.census.is_some()).census.unwrap()
    }

    fn follow(&mut self, label: &str) -> (AgentId, Present) {
        let id = self.census(label).listed[0].id;
        (id, self.ask([Request::Follow(Some(id))]).present.unwrap())
    }

    /// Gives the moments of the followed agent.
    fn step(&mut self) -> Vec<String> {
        let (mut report, mut seen) = (self.ask([Request::Step]), Vec::new());
        loop {
            seen.extend((!report.recording.is_empty()).then(|| moments(&report.recording).concat()));
            if report.is_paused {
                return seen.concat();
            }
            report = self.ask([]);
        }
    }

    fn idle(&mut self) -> Vec<String> {
        self.game.trace();
        let before = self.game.clock().elapsed();
        (0..5).for_each(|_| self.game.app.update());
        assert_eq!(self.game.clock().elapsed(), before);
        assert_eq!(self.game.world().resource::<Time>().delta(), Duration::ZERO);
        self.game.trace()
    }

    fn spawn<C: aicc_bevy::Character>(&mut self, path: &str, name: &'static str) -> Entity {
        let entity = self.game.spawn::<C>(path);
        self.game.world().entity_mut(entity).insert(Name::new(name)).id()
    }
}

#[test]
fn every_schemas_agents_are_listed_by_name_or_entity_and_do_not_count_as_changed() {
    let mut page = Page::paused((AgentPlugin::<Goblin>::default(), AgentPlugin::<Player>::default()));
    page.spawn::<Goblin>("goblin.aib", "Snaga");
    let nameless = page.game.spawn::<Goblin>("goblin.aib");
    let hero = page.spawn::<Player>("player.aib", "Hero");
    page.game.world().entity_mut(hero).insert(Disabled);
    let changed = |page: &mut Page| page.game.agent::<Goblin>(nameless).last_changed();
    let before = changed(&mut page);

    let mut listed = Vec::from_iter(page.census("").listed.iter().map(|it| format!("{} {}", it.behaviour, it.label)));
    listed.sort();
    assert_eq!(listed, [&format!("goblin {nameless}"), "goblin Snaga", "player Hero"]);
    assert_eq!(changed(&mut page), before);
}

#[test]
fn a_census_over_several_frames_counts_each_agent_once_while_entities_change() {
    let mut page = Page::open(StudioPlugin::new("Caves"), AgentPlugin::<Hunter>::default());
    let behaviour = page.game.loaded::<Hunter>("hunter.aib");
    let hunter = |name| (Agent::new(behaviour.clone()), Body::default(), Name::new(name));
    page.game.world().spawn_batch((0..1100).map(|number| hunter(if number < 50 { "scout" } else { "grunt" })));
    page.game.app.update();

    #[derive(Component)]
    struct Hidden;
    let flicker = |hunters: Query<(Entity, &Name, Has<Hidden>)>, mut commands: Commands| {
        for (entity, _, is_hidden) in hunters.iter().filter(|(_, name, _)| name.as_str() == "scout") {
            let mut scout = commands.entity(entity);
            _ = if is_hidden { scout.remove::<Hidden>() } else { scout.insert(Hidden) };
        }
    };
    page.game.app.add_systems(Update, flicker);
    assert_eq!([page.census("scout").matches, page.census("grunt").matches], [50, 1050]);
}

#[test]
fn the_page_pauses_steps_and_resumes_in_any_schedule() {
    let goblins = AgentPlugin::<Goblin>::default;
    for plugin in [goblins(), goblins().tick_in(FixedUpdate)] {
        let mut page = Page::paused(plugin);
        page.spawn::<Goblin>("goblin.aib", "Snaga");
        page.follow("Snaga");
        assert!(page.idle().is_empty());

        assert_eq!([page.step(), page.step()], [["tick 1"], ["tick 2"]]);
        assert_eq!(page.game.trace(), ["start patrol -> Running", "resume patrol -> Running"]);
        assert!(page.idle().is_empty());

        assert!(!page.ask([Request::Resume]).is_paused);
        page.game.app.update();
        assert!(page.game.trace().len() > 1);
    }
}

#[test]
fn a_breakpoint_stops_a_frame_between_its_fixed_steps() {
    let mut page = Page::paused(AgentPlugin::<Player>::default().tick_in(FixedUpdate));
    let hero = page.spawn::<Player>("player.aib", "Hero");
    page.game.agent::<Player>(hero).send(player::Event::Fire);
    let list = vec![Breakpoint { behaviour: "player".into(), agent: None, trigger: Trigger::Enter("Attack".into()) }];
    page.ask([Request::Break(Breakpoints { list, probed: Vec::new() })]);
    page.client.send(&Request::Resume).unwrap();
    page.game.wait("the hero attacks", |game| game.trace().contains(&"enter Attack".into()));

    let report = page.ask([]);
    assert!(report.is_paused && report.hit.is_some());
    assert_eq!(moments(&report.recording), [["tick 1 fire"]]);
    // The agent's clock, which is behind `Time<Virtual>`.
    let Present { label, now, .. } = report.present.unwrap();
    let fixed = page.game.world().resource::<Time<Fixed>>().elapsed();
    assert_eq!((label.as_str(), Duration::from_nanos(now)), ("Hero", fixed));
}

#[test]
fn neither_the_game_nor_the_page_undoes_the_others_pause() {
    let mut page = Page::paused(AgentPlugin::<Goblin>::default());
    page.spawn::<Goblin>("goblin.aib", "Snaga");
    page.game.clock().pause();
    page.ask([Request::Resume]);
    assert!(page.idle().is_empty() && page.game.clock().is_paused());

    page.ask([Request::Pause]);
    page.game.clock().unpause();
    assert!(page.idle().is_empty());

    let Page { mut game, client, .. } = page;
    drop(client);
    game.wait("the game goes on without the page", |game| !game.trace().is_empty());
}

#[test]
fn an_entity_stays_followed_through_a_reload_and_restores() {
    let mut page = Page::paused(AgentPlugin::<Goblin>::default());
    page.game.write("guard.ron", goblin_tree("patrol"));
    let goblin = page.spawn::<Goblin>("guard.ron", "Snaga");
    let (id, _) = page.follow("Snaga");
    assert_eq!(page.step(), ["tick 1"]);

    page.game.write("guard.ron", goblin_tree("taunt"));
    page.game.server().reload("guard.ron");
    page.game.wait("the patrol is halted", |game| game.trace().contains(&"halt patrol".into()));
    assert_eq!(page.step(), ["tick 2"]);

    let copy = page.game.agent::<Goblin>(goblin).clone();
    *page.game.agent(goblin) = copy;
    assert_eq!(page.step(), ["tick 3"]);

    // Into a behaviour that is slow to come.
    let (save, later) = (page.game.agent::<Goblin>(goblin).save(), page.game.load::<Goblin>("later.ron"));
    page.game.refusal(&later, "not found");
    page.game.world().entity_mut(goblin).insert(Agent::new(later).with_save(save, Actions::Resume));
    assert_eq!(page.census("").listed[0].id, id);
    page.game.write("later.ron", goblin_tree("taunt"));
    page.game.server().reload("later.ron");
    page.game.wait("the agent has started", |game| game.agent::<Goblin>(goblin).view().is_some());
    assert_eq!((page.step(), page.ask([]).followed), (vec!["tick 4".into()], Some(id)));

    page.game.world().despawn(goblin);
    assert_eq!((page.census("").matches, page.ask([]).followed), (0, None));
}

#[test]
fn the_page_changes_an_agent() {
    let mut page = Page::paused(AgentPlugin::<Hunter>::default());
    let entity = page.spawn::<Hunter>("hunter.aib", "Ash");
    page.follow("Ash");
    for change in [
        Change::Set { variable: "kills".into(), value: Literal::Int(2) },
        Change::Tune { parameter: "armour".into(), value: Some(Literal::Float(4.0)) },
        Change::Send { event: "hit".into(), fields: vec![("damage".into(), Literal::Float(10.0))] },
    ] {
        assert_eq!(page.ask([Request::Change(change)]).changes, [Ok(())]);
    }
    page.step();
    assert_eq!(page.game.trace(), ["note 6"]);
    assert_eq!(page.game.agent::<Hunter>(entity).view().unwrap().get("kills"), Some(Value::Int(2)));
}

#[test]
fn a_crowd_in_a_resource_is_listed_and_paused() {
    #[derive(Resource)]
    struct Pack(hunter::Crowd, usize);

    let studio = StudioPlugin::new("Caves").with_agents_in(|pack: &mut Pack, agents| {
        agents.add_crowd(&mut pack.0, |member| format!("Wolf {}", member.index()));
    });
    let mut page = Page::open(studio, ());
    page.ask([Request::Pause]);
    assert_eq!(page.census("").matches, 0);

    let mut crowd = hunter::Crowd::new(&hunter::load(&blob("hunter")).unwrap());
    (0..3).for_each(|seed| _ = crowd.spawn(seed));
    let tick = |mut pack: ResMut<Pack>, time: Res<Time>| {
        _ = pack.0.tick(&mut Vec::from([(); 3].map(|()| Notes(Vec::new()))), time.elapsed().into());
        pack.1 += 1;
    };
    page.game.app.insert_resource(Pack(crowd, 0)).add_systems(Update, tick.run_if(time_runs));
    assert_eq!(page.follow("Wolf 2").1.label, "Wolf 2");
    assert_eq!((page.step(), page.idle()), (vec!["tick 1".into()], vec![]));
    assert_eq!(page.game.world().resource::<Pack>().1, 1);
}

#[test]
fn the_game_runs_on_if_the_link_cannot_be_opened() {
    let (mut game, no_folder) = (Game::bare(Default::default()), NamedTempFile::new().unwrap());
    game.begin((AgentPlugin::<Goblin>::default(), StudioPlugin::new("Caves").listed_in(no_folder.path())));
    game.spawn::<Goblin>("goblin.aib");
    assert_eq!(game.tick(), ["start patrol -> Running"]);
}
