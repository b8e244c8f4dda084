//! `aicc view` and `aicc run` of what a game recorded.

use aicc_runtime::dynamic::Schema;
use aicc_runtime::{Agent, Behaviour, Call, Recorder, Registry, Status, Time};

use crate::project::Project;
use crate::viewing::{data, marks, reasons};

struct Guard {
    distance: f32,
}

/// The guard of a new project, in a game whose schema has grown and is in another order.
fn guard(project: &Project) -> Agent<Registry<Guard>> {
    let mut registry = Registry::<Guard>::builder();
    registry.variable("gold", 7);
    registry.variable("health", 100.0);
    for action in ["dance", "patrol", "attack", "flee"] {
        registry.action(action, [], |_: &mut Guard, _: Call| Status::Running);
    }
    registry.action("chase", ["speed"], |_: &mut Guard, _: Call, _: f32| Status::Running);
    registry.condition("in_range", ["range"], |guard: &Guard, range: f32| guard.distance <= range);
    registry.condition("in_sight", [], |guard: &Guard| guard.distance < 8.0);
    project.aicc("build --strip --out blobs").exits(0);
    Behaviour::load(registry.finish().unwrap(), &project.bytes("blobs/guard.aib")).unwrap().spawn(0)
}

/// A project with `guard.air`, in which the player comes within reach on the third tick.
fn recorded() -> Project {
    let project = Project::new();
    let (mut agent, events) = (guard(&project), []);
    let mut recorder = Recorder::new(1 << 20);
    for (seconds, distance) in [(60.0, 9.0), (60.5, 5.0), (61.0, 1.0)] {
        let (mut host, now) = (Guard { distance }, Time::from_secs_f64(seconds));
        recorder.tick(&mut agent, &mut host, now, &events);
    }
    let path = project.path("guard.air");
    std::fs::write(path, recorder.to_bytes()).unwrap();
    project
}

#[test]
fn a_recording_is_found_a_behaviour_and_tells_why() {
    let project = recorded();
    project.edit("trees/guard.ron", "Tree(", "// A comment changes nothing.\nTree(");
    let page = project.aicc("view guard.air").exits(0).out;
    for arguments in ["view trees --recording guard.air", "view trees/guard.ron --recording guard.air"] {
        assert!(project.aicc(arguments).exits(0).out == page);
    }
    let data = data(&page);
    assert_eq!(reasons(&data, 2), ["If health < 20: false; health = 100.0", "in_range(2): true"]);
    assert_eq!(data["frames"][2]["time"], 61.0);
    assert_eq!(data["frames"][2]["trace"][0][1], "halt chase");
}

#[test]
fn a_damaged_recording_is_refused() {
    let project = recorded();
    let bytes = project.bytes("guard.air");
    let with = |at: usize| Vec::from_iter(bytes.iter().enumerate().map(|(index, byte)| byte ^ u8::from(index == at)));
    for (contents, complaint) in [
        (bytes[..100].to_vec(), "truncated"),
        (with(200), "its checksum is wrong"),
        (with(5), "newer"),
        (project.bytes("blobs/guard.aib"), "not an aicc recording"),
        (Recorder::<Schema>::new(100).to_bytes(), "it holds no tick"),
    ] {
        project.write("bad.air", contents).aicc("view bad.air").exits(1).notes(complaint);
        project.aicc("run bad.air").exits(1).notes(complaint);
    }
}

const TRACE: &str = "1 start patrol -> Running\n1 result Running\n\
    2 halt patrol\n2 start chase(speed: 3.5) -> Running\n2 result Running\n\
    3 halt chase\n3 start attack -> Running\n3 result Running\n";

#[test]
fn a_recording_opens_and_prints_as_it_ran_whatever_has_become_of_its_source() {
    let project = recorded();
    assert_eq!(project.aicc("run trees/guard.ron --recording guard.air").exits(0).out, TRACE);
    project.edit("trees/guard.ron", "3.5", "4");
    let elsewhere = Project::empty();
    elsewhere.write("guard.air", project.bytes("guard.air"));
    for (project, arguments) in [
        (&project, "guard.air"),
        (&project, "trees/guard.ron --recording guard.air"),
        (&project, "blobs/guard.aib --recording guard.air"),
        (&elsewhere, "guard.air"),
    ] {
        assert_eq!(project.aicc(&format!("run {arguments}")).exits(0).out, TRACE);
        let data = data(&project.aicc(&format!("view {arguments}")).exits(0).notes("does not tell why").out);
        assert_eq!(marks(&data, 1), ["Selector running", "Sequence running", "chase running"]);
        assert_eq!(data["frames"][1]["trace"][1][1], "start chase(speed: 3.5) -> Running");
    }
    project.aicc("view guard.air --format dot").exits(0).prints("If in_range");
    project.aicc("run guard.air --ticks 2").exits(2).notes("is a recording");
    project.aicc("build --out blobs").exits(0);
    project.aicc("run blobs/guard.aib --recording guard.air").exits(1).notes("not the blob that it recorded");
}

#[test]
fn a_recording_of_the_release_opens_with_its_blob_or_its_source() {
    let project = Project::empty();
    for name in ["flat.air", "flat.aib", "flat.ron", "schemas/ranger.ron"] {
        let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/formats/v1");
        project.write(name, std::fs::read(fixtures.join(name)).unwrap());
    }
    project.aicc("view flat.air").exits(1).notes("name the blob that ran");
    let trace =
        project.aicc("run flat.aib --recording flat.air").exits(0).prints("4 start stalk").prints("5 halt stalk");
    assert_eq!(project.aicc("run flat.ron --recording flat.air").exits(0).out, trace.out);
    let page = data(&project.aicc("view flat.aib --recording flat.air").exits(0).out);
    assert_eq!(marks(&page, 3), ["Move active", "Fast active", "stalk running"]);
    let page = data(&project.aicc("view flat.ron --recording flat.air").exits(0).out);
    assert!(reasons(&page, 4).contains(&"on whistled → Previous: transition taken".into()));
}

/// A project with `guard.air`, whose guard attacks for one tick, is reloaded, and then patrols for so many.
fn reloaded(ticks: usize) -> Project {
    let project = Project::new();
    let (mut agent, mut recorder, host) = (guard(&project), Recorder::new(4 << 20), &mut Guard { distance: 1.0 });
    recorder.tick(&mut agent, host, Time::ZERO, &[]);
    project.write("old/guard.ron", project.text("trees/guard.ron"));
    project.edit("trees/guard.ron", "attack", "patrol");
    agent.reload(guard(&project).behaviour(), host, Time::ZERO);
    (0..ticks).for_each(|_| _ = recorder.tick(&mut agent, host, Time::ZERO, &[]));
    project.write("guard.air", recorder.to_bytes());
    project
}

#[test]
fn a_recording_goes_on_through_a_reload() {
    let project = reloaded(1);
    assert_eq!(
        project.aicc("run guard.air").exits(0).out,
        "1 start attack -> Running\n1 result Running\n(the game reloads the behaviour)\n\
        2 start patrol -> Running\n2 result Running\n"
    );
    let page = data(&project.aicc("view guard.air").exits(0).out);
    let sheets = Vec::from_iter(page["frames"].as_array().unwrap().iter().map(|frame| &frame["sheet"]));
    assert_eq!(sheets, [0, 1, 1]);
}

#[test]
fn a_long_recording_shows_its_end() {
    let page = data(&reloaded(10_002).aicc("view guard.air").exits(0).out);
    assert_eq!((&page["frames"][0]["title"], page["frames"].as_array().unwrap().len()), (&"Tick 4".into(), 10_000));
    assert!(page["notice"].as_str().unwrap().contains("last 10000"));
}

#[test]
fn a_recording_becomes_a_scenario_that_passes_wherever_it_is_saved() {
    let project = recorded();
    project.aicc("run guard.air --save-scenario trees/seen.test.ron").exits(0).notes("Saved ticks 1 to 3");
    assert_eq!(project.aicc("run trees/seen.test.ron").exits(0).out, TRACE);
    project.aicc("run guard.air --save-scenario chase.test.ron --from 2 --to 2").exits(0);
    project.aicc("run chase.test.ron").exits(0).prints("1 halt patrol\n1 start chase");
    project.edit("trees/guard.ron", "3.5", "4");
    project.aicc("test trees/seen.test.ron").exits(1);
}

#[test]
fn a_saved_scenario_is_of_one_version_and_replaces_no_file() {
    let project = reloaded(400);
    let (before, names) = (project.text("trees/guard.test.ron"), project.list("trees"));
    for (arguments, complaint) in [
        ("trees/guard.test.ron", "exists"),
        ("trees/new.txt", "not a .ron file"),
        ("trees/new.test.ron --to 402", "goes from 1 to 401"),
        ("trees/new.test.ron --from 0", "tick 0 is not in the recording"),
        ("trees/new.test.ron --from 9 --to 8", "tick 9 comes after tick 8"),
        ("trees/new.test.ron --from 1", "reloaded the behaviour at tick 2"),
        ("trees/new.test.ron --to 1", "no source compiles to the behaviour that ran tick 1"),
    ] {
        project.aicc(&format!("run guard.air --save-scenario {arguments}")).exits(2).notes(complaint);
    }
    project.aicc("run trees/guard.ron --save-scenario new.test.ron").exits(2).notes("is not a recording");
    assert_eq!((project.text("trees/guard.test.ron"), project.list("trees")), (before, names));

    project.aicc("run guard.air --save-scenario trees/end.test.ron").exits(0).notes("ticks 102 to 401");
    project.aicc("run old --recording guard.air --save-scenario trees/start.test.ron --to 1").exits(0);
    project.aicc("test trees/end.test.ron trees/start.test.ron").exits(0);
}

#[test]
fn a_phase_straight_after_a_reload_leaves_each_tick_with_its_version() {
    let (project, mut registry) = (Project::empty(), Registry::<()>::builder());
    let early = registry.phase("early");
    let registry = registry.finish().unwrap();
    let [old, new] = [5, 9].map(|seconds| {
        let text = format!("Tree(schema: Schema(phases: [early]), root: Wait({seconds}))");
        project.write(&format!("trees/nap{seconds}.ron"), text).aicc("build").exits(0);
        Behaviour::load(registry.clone(), &project.bytes(&format!("build/nap{seconds}.aib"))).unwrap()
    });
    let (mut agent, mut recorder) = (old.spawn(0), Recorder::new(4096));
    for tick in 1..=4 {
        let now = Time::from_secs_f64(tick.into());
        _ = (tick == 3).then(|| agent.reload(&new, &mut (), now));
        recorder.phase(&mut agent, &mut (), now, early);
        recorder.tick(&mut agent, &mut (), now, &[]);
    }
    project.write("nap.air", recorder.to_bytes());
    project.aicc("run nap.air --save-scenario trees/old.test.ron --to 2").exits(0).notes("Saved ticks 1 to 2");
    project.aicc("run nap.air --save-scenario trees/new.test.ron").exits(0).notes("Saved ticks 3 to 4");
    project.aicc("run nap.air --save-scenario trees/both.test.ron --from 2").exits(2).notes("behaviour at tick 3");
    assert!(project.text("trees/old.test.ron").contains("nap5") && project.text("trees/new.test.ron").contains("nap9"));
    project.aicc("test").exits(0);
}
