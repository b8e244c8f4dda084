//! A game that watches its sources, or the blobs that `aicc build --watch` writes.

use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use aicc_compiler::{Code, Diagnostic, watch};
use aicc_runtime::watch::{News, Reason, Watcher, Watching};
use aicc_runtime::{Actions, Agent, Behaviour, Call, Handle, LoadError, Registry, Status, Time};

use crate::project::{DEADLINE, Project, tree};
use crate::watching::Session;

/// The speed of the chase in progress, and how many chases began.
#[derive(Default)]
struct World {
    speed: f32,
    starts: u32,
}

type Guard = Registry<World>;

fn bindings() -> Guard {
    let mut game = Registry::builder();
    game.action("chase", ["speed"], |world: &mut World, call: Call, speed: f32| {
        *world = World { speed, starts: world.starts + u32::from(call.starting) };
        Status::Running
    });
    game.finish().unwrap()
}

fn chase(speed: u32) -> String {
    tree(&format!("chase({speed})"))
}

fn speed(behaviour: &Behaviour<Guard>) -> f32 {
    let mut world = World::default();
    behaviour.spawn(0).tick(&mut world, Time::ZERO, &[]);
    world.speed
}

#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < DEADLINE, "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}

#[track_caller]
fn loads(watcher: &Watcher<Guard>, index: usize, wanted: f32) {
    let is_it = |news: News<Guard>| news.index == index && news.behaviour.is_ok_and(|it| speed(&it) == wanted);
    wait_until(|| watcher.news().is_some_and(is_it));
}

#[track_caller]
fn refuses(watcher: &Watcher<Guard>, why: &str) {
    wait_until(|| watcher.news().is_some_and(|news| news.behaviour.is_err_and(|it| it.to_string().contains(why))));
}

#[test]
fn an_agent_goes_on_under_its_edited_source() -> io::Result<()> {
    let project = Project::new();
    let (bindings, path) = (bindings(), project.write("trees/it.ron", chase(1)).path("trees/it.ron"));
    let watcher = aicc_compiler::watch::sources(bindings, [path], Watching::Events)?;
    let mut behaviour = watcher.news().unwrap().behaviour.unwrap();
    let (mut agents, mut world, now) = ([behaviour.spawn(0)], World::default(), Time::ZERO);
    agents[0].tick(&mut world, now, &[]);

    project.write("trees/it.ron", chase(2));
    wait_until(|| {
        while let Some(news) = watcher.news() {
            match news.behaviour {
                Ok(edited) => {
                    for agent in &mut agents {
                        agent.reload(&edited, &mut world, now);
                    }
                    behaviour = edited;
                }
                Err(refusal) => eprintln!("{refusal}"),
            }
        }
        agents[0].tick(&mut world, now, &[]);
        world.speed == 2.0
    });
    assert_eq!((world.starts, speed(&behaviour)), (1, 2.0));
    Ok(())
}

#[test]
fn a_bad_save_says_why_and_the_next_good_one_recovers() {
    for watching in [Watching::Events, Watching::Polling(Duration::from_millis(10))] {
        let project = Project::new();
        let watcher = watch::sources(bindings(), [project.path("trees/it.ron")], watching).unwrap();
        assert!(matches!(watcher.news().unwrap().behaviour.unwrap_err().reason(), Reason::Unreadable(_)));
        assert!(watcher.news().is_none());
        for (text, why) in [
            (Some(tree("chsae")), "it.ron:3:11"),
            (Some(chase(1)[..20].into()), "error[syntax]"),
            (Some(tree("flee")), "needs the action `flee`, which the game does not register"),
            (Some("Schema()".into()), "is not a tree or a graph"),
            (None, "cannot read"),
        ] {
            project.write("trees/it.ron", chase(1));
            loads(&watcher, 0, 1.0);
            match text {
                Some(text) => _ = project.write("trees/it.ron", text),
                None => fs::remove_file(project.path("trees/it.ron")).unwrap(),
            }
            refuses(&watcher, why);
        }
    }
}

#[test]
fn warnings_are_told_when_they_change() {
    let project = Project::new();
    let (path, (sender, told)) = (project.path("trees/it.ron"), mpsc::channel());
    project.write("trees/it.ron", tree("Steps([If(true), chase(1)])"));
    let builder = watch::Builder::new().on_warnings(move |path, warnings| {
        sender.send((path.to_owned(), warnings.iter().map(Diagnostic::code).collect::<Vec<_>>())).unwrap();
    });
    let watcher = builder.start(bindings(), [&path], Watching::Events).unwrap();
    assert_eq!(Vec::from_iter(told.try_iter()), [(path.clone(), vec![Code::ConstantCondition])]);

    project.write("trees/it.ron", tree("chsae"));
    refuses(&watcher, "chsae");
    project.write("trees/it.ron", tree("Steps([If(true), chase(2)])"));
    loads(&watcher, 0, 2.0);
    project.write("trees/it.ron", chase(3));
    loads(&watcher, 0, 3.0);
    assert_eq!(Vec::from_iter(told.try_iter()), [(path, vec![])]);
}

#[test]
fn an_edit_to_a_subtree_or_a_schema_reloads_its_users() {
    let project = Project::new();
    fs::rename(project.path("schemas"), project.path("api")).unwrap();
    project.write("trees/own.ron", chase(1)).write("trees/user.ron", tree(r#"Use("new/deep/part.ron")"#));
    let paths = ["trees/own.ron", "trees/user.ron"].map(|name| project.path(name));
    let watcher =
        watch::Builder::new().schemas(project.path("api")).start(bindings(), paths, Watching::Events).unwrap();
    refuses(&watcher, "part.ron");
    project.write("trees/new/deep/part.ron", chase(2));
    loads(&watcher, 1, 2.0);
    project.write("trees/new/deep/part.ron", tree("chase"));
    loads(&watcher, 1, 3.0);
    project.edit("api/guard.ron", "Float(3)", "Float(4)");
    loads(&watcher, 1, 4.0);
}

#[test]
fn an_edit_to_a_used_graph_or_to_a_subtree_in_an_argument_reloads_its_users() {
    let project = Project::new();
    let base = |root: &str| format!(r#"Graph(schema: "guard", params: {{ work: Node }}, tree: {root})"#);
    project.write("trees/user.ron", r#"Graph(schema: "guard", use: "parts/base.ron", args: (work: Use("work.ron")))"#);
    let watcher = watch::sources(bindings(), [project.path("trees/user.ron")], Watching::Events).unwrap();
    refuses(&watcher, "base.ron");
    project.write("trees/work.ron", chase(1)).write("trees/parts/base.ron", base("work"));
    loads(&watcher, 0, 1.0);
    project.write("trees/work.ron", chase(2));
    loads(&watcher, 0, 2.0);
    project.write("trees/parts/base.ron", base("Parallel([work, chase(5)])"));
    loads(&watcher, 0, 5.0);
}

#[test]
fn the_runtime_alone_follows_a_watched_build() -> io::Result<()> {
    let project = Project::new();
    let (bindings, path) = (bindings(), project.write("trees/it.ron", chase(1)).path("build/it.aib"));
    let watcher = Watcher::blobs(bindings, [path], Watching::Events)?;
    refuses(&watcher, "cannot read");
    let build = Session::start(&project, "build --watch");
    loads(&watcher, 0, 1.0);
    project.write("trees/it.ron", tree("chsae"));
    build.says("chsae");
    project.write("trees/it.ron", chase(2));
    loads(&watcher, 0, 2.0);

    drop(build);
    let blob = project.bytes("build/it.aib");
    project.write("build/it.aib", &blob[..40]);
    refuses(&watcher, "ends after 40 bytes");
    project.write("build/it.aib", blob);
    loads(&watcher, 0, 2.0);
    Ok(())
}

#[test]
fn a_save_and_a_snapshot_bring_an_agent_back() -> Result<(), Box<LoadError>> {
    let project = Project::new();
    project.write("trees/it.ron", chase(1)).aicc("build").exits(0);
    let behaviour = Behaviour::load(bindings(), &project.bytes("build/it.aib"))?;
    let (mut agent, mut world, now): (Agent<Guard>, _, _) = (behaviour.spawn(0), World::default(), Time::ZERO);
    agent.tick(&mut world, now, &[]);

    let save = agent.save(now);
    let mut agent = behaviour.spawn(0);
    agent.restore(&save, Actions::Resume, &mut world, now)?;

    let (mut save, new_ids) = (save, std::collections::HashMap::<Handle, Handle>::new());
    save.map_handles(behaviour.bindings(), |old| new_ids.get(&old).copied().unwrap_or(Handle::NONE))?;
    agent.restore(&save, Actions::Resume, &mut world, now)?;

    let snapshot = agent.snapshot();
    agent.stop(&mut world, now);
    agent.roll_back(&snapshot)?;
    agent.tick(&mut world, now, &[]);
    assert_eq!(world.starts, 1);
    Ok(())
}
