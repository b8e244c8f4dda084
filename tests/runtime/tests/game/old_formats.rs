//! Blobs, saves and recordings that a release wrote, which every later release must open and run as that one did.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use aicc_compiler::lower::{self, Detail};
use aicc_compiler::model::{File, Subject};
use aicc_compiler::{Compiler, Disk};
use aicc_exercise::{Example, Game};
use aicc_runtime::dynamic::Group;
use aicc_runtime::format::{
    Binary, Container, Directory, Field, Instruction, Magic, NodeKind, Opcode, Section, Ternary, Unary,
};
use aicc_runtime::record::Recording;
use aicc_runtime::{Actions, Behaviour, Crowd, Draft, Handle, Reloaded, Save, Time, Value};
use aicc_simulator::{Transcript, replay};

const NAMES: [&str; 3] = ["tree", "graph", "flat"];
const FRAMES_BEFORE_THE_SAVE: usize = 30;
const FRAMES_AFTER: usize = 50;

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../formats").join(name)
}

pub fn is_blessing() -> bool {
    std::env::var_os("AICC_BLESS").is_some()
}

/// A fixture's bytes. Blessing writes one that is missing, and never one that is there.
fn frozen(name: &str, fresh: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    if is_blessing() && !path(name).exists() {
        fs::write(path(name), fresh()).unwrap();
    }
    fs::read(path(name)).unwrap_or_else(|error| panic!("{name}: {error}; `AICC_BLESS=1` writes a new fixture"))
}

#[track_caller]
fn assert_frozen(name: &str, text: &str) {
    let pinned = String::from_utf8(frozen(name, || text.into())).unwrap();
    assert_eq!(text, pinned.replace("\r\n", "\n"), "{name}");
}

#[track_caller]
fn assert_whole(report: &Reloaded) {
    assert_eq!((report.lanes_restarted + report.states_left + report.variables_reset, &report.lost[..]), (0, &[][..]));
}

/// Checks the fixtures of one source, and gives its blob and its save.
fn check_version_1(name: &str) -> [(Magic, Vec<u8>); 2] {
    let fresh = Example::compile(path(&format!("v1/{name}.ron")));
    let blob = frozen(&format!("v1/{name}.aib"), || fresh.blob.clone());
    let released = Behaviour::load(fresh.behaviour.bindings().clone(), &blob).unwrap();

    let (mut agent, mut game) = (released.spawn(1), Game::new(1));
    let before = game.trace(&mut agent, FRAMES_BEFORE_THE_SAVE);
    let save = frozen(&format!("v1/{name}.ais"), || agent.save(game.now()).into());
    let after = game.clone().trace(&mut agent, FRAMES_AFTER);
    assert_frozen(&format!("v1/{name}.trace"), &(before + &after));

    let restore = |behaviour: &Behaviour<_>, save: &[u8]| {
        let (mut agent, mut game) = (behaviour.spawn(0), game.clone().at(Time::from_secs_f64(5000.0)));
        let now = game.now();
        let report = agent.restore(save, Actions::Resume, &mut game, now).unwrap();
        assert!(report.nodes_kept + report.states_kept > 0, "{name}: {report}");
        assert_whole(&report);
        (agent.save(now), game.trace(&mut agent, FRAMES_AFTER))
    };
    assert_eq!(restore(&released, &save).1, after, "{name}");
    // A fresh blob follows today's rules. That it took in the whole agent shows when it hands the agent back.
    let (handed_back, today) = restore(&fresh.behaviour, &save);
    assert_eq!(restore(&released, handed_back.as_ref()).1, after, "{name}");
    assert_frozen(&format!("v2/{name}_from_v1.trace"), &today);
    [(Magic::Blob, blob), (Magic::Save, save)]
}

/// Checks the fixtures of one source, and gives them.
fn check_version_2(name: &str) -> [(Magic, Vec<u8>); 6] {
    let (file, fresh) =
        (|extension| format!("v2/{name}.{extension}"), Example::compile(path(&format!("v2/{name}.ron"))));
    let (blob, schema) = (frozen(&file("aib"), || fresh.blob.clone()), fresh.behaviour.bindings());
    let released = Example { behaviour: Behaviour::load(schema.clone(), &blob).unwrap(), blob };
    let save = frozen(&file("ais"), || released.save(FRAMES_BEFORE_THE_SAVE));
    let crowd_save = frozen(&file("aic"), || released.saved_crowd(FRAMES_BEFORE_THE_SAVE));
    let group_save = frozen(&file("aiq"), || released.group_save(FRAMES_BEFORE_THE_SAVE).unwrap());
    let recording = frozen(&file("air"), || released.recording(FRAMES_BEFORE_THE_SAVE));
    let draft = frozen(&file("aid"), || {
        let mut draft = Draft::new(schema.clone());
        draft.restore(Save::from(save.clone()), Actions::Resume);
        draft.set("target", Value::Handle(Handle::new(7))).unwrap();
        draft.tune(released.behaviour.params().next().unwrap().name, Value::Float(0.25)).unwrap();
        draft.send(schema.event("hit", &[("damage", Value::Int(9))]).unwrap());
        draft.save().into()
    });

    // Opens every save, and tells all that can be seen of each and how it goes on.
    let open = |behaviour: &Behaviour<_>| {
        let (now, mut group) = (Time::from_secs_f64(5000.0), Group::new(schema, "band").unwrap());
        assert_whole(&group.restore(&group_save, now).unwrap());
        let variables = ["plan", "blows", "since_shout"].map(|name| group.get(name, now));
        let mut seen = format!("band: {variables:?}, holders {:?}\n", group.holders("melee"));
        let mut game = Game::new(2).at(now);
        game.groups().push(group);

        let (mut agents, mut crowd) = (Vec::new(), Crowd::new(behaviour));
        for (what, bytes) in [("save", &save), ("draft", &draft)] {
            let mut agent = behaviour.spawn(0);
            assert_whole(&agent.restore(bytes, Actions::Resume, &mut game.clone(), now).unwrap());
            agents.push((what.to_string(), agent));
        }
        assert_whole(&crowd.restore(&crowd_save, Actions::Resume, &mut vec![game.clone(); 4], now).unwrap());
        agents.extend(crowd.members().map(|it| (format!("member {}", it.index()), crowd.agent(it).unwrap())));
        for (what, mut agent) in agents {
            let view = agent.view(now);
            let states = Vec::from_iter(view.active_states().map(|it| (it.path, it.time)));
            let nodes = Vec::from_iter(view.running_nodes().map(|it| it.name));
            let values = Vec::from_iter(view.variables().chain(view.params().map(|it| (it.name, it.value))));
            seen += &format!("\n{what}: {states:?}\n{nodes:?}\n{values:?}\n");
            seen += &game.clone().trace(&mut agent, FRAMES_AFTER / 2);
        }
        seen
    };
    let mut transcript = Transcript::default();
    let recordings = Recording::read(&recording).unwrap();
    recordings.iter().for_each(|it| replay(it, &Subject::Blob(it.blob.unwrap().into()), &mut transcript).unwrap());
    assert_frozen(
        &file("trace"),
        &format!("{}\nrecording:\n{}\n", open(&released.behaviour), transcript.trace.join("\n")),
    );
    // A fresh blob follows today's rules, so only what it takes in is checked.
    open(&fresh.behaviour);
    [
        (Magic::Blob, released.blob),
        (Magic::Save, save),
        (Magic::SavedCrowd, crowd_save),
        (Magic::SavedGroup, group_save),
        (Magic::Recording, recording),
        (Magic::Draft, draft),
    ]
}

/// The sections, nodes, opcodes and operators that these files use.
fn parts_of(files: impl Iterator<Item = (Magic, Vec<u8>)>) -> HashSet<String> {
    let mut used = HashSet::new();
    for (magic, bytes) in files {
        let container = Container { bytes: &bytes, directory: &Directory::read(&bytes, magic).unwrap() };
        let sections = Section::ALL.iter().filter(|&&section| !container.section(section).is_empty());
        used.extend(sections.map(|section| format!("section {section:?}")));
        used.extend(container.nodes().iter().map(|node| format!("node {:?}", node.kind)));
        for (instruction, encoded) in
            container.code().iter().zip(container.section(Section::Code).chunks(Instruction::SIZE))
        {
            used.insert(format!("opcode {}", encoded[0]));
            used.extend(match instruction {
                Instruction::Unary { operator, .. } => Some(format!("operator {operator:?}")),
                Instruction::Binary { operator, .. } => Some(format!("operator {operator:?}")),
                Instruction::Ternary { operator, .. } => Some(format!("operator {operator:?}")),
                _ => None,
            });
        }
    }
    used
}

#[test]
fn those_of_version_2_open_whole_and_use_all_that_it_brought() {
    let used = parts_of(["tree", "graph"].into_iter().flat_map(check_version_2));
    let opcodes = Opcode::NextPeriod as u8..=Opcode::FillInboxes as u8;
    let mut unused = Vec::from_iter(opcodes.map(|opcode| format!("opcode {opcode}")));
    unused.extend(Section::ALL.iter().filter(|it| it.since() == 2).map(|it| format!("section {it:?}")));
    unused.extend(
        NodeKind::ALL[NodeKind::Best as usize..=NodeKind::Cycle as usize].iter().map(|it| format!("node {it:?}")),
    );
    unused.extend(
        Unary::ALL[Unary::SquareRoot as usize..=Unary::Normalize3 as usize].iter().map(|it| format!("operator {it:?}")),
    );
    unused.extend([Binary::Dot2, Binary::Dot3].map(|it| format!("operator {it:?}")));
    unused.extend(Ternary::ALL[..=Ternary::MoveTowards3 as usize].iter().map(|it| format!("operator {it:?}")));
    unused.retain(|part| !used.contains(part));
    assert_eq!(unused, [""; 0]);
}

#[test]
fn those_of_version_1_run_as_they_did_and_use_all_of_it() {
    let used = parts_of(NAMES.into_iter().flat_map(check_version_1));
    // Later versions add theirs after these. No blob that is written to a file holds a `Probe`.
    let mut unused = Vec::from_iter((0..Opcode::Probe as u8).map(|opcode| format!("opcode {opcode}")));
    unused.extend(Section::ALL[..=Section::Saved as usize].iter().map(|it| format!("section {it:?}")));
    unused.extend(NodeKind::ALL[..=NodeKind::Instant as usize].iter().map(|it| format!("node {it:?}")));
    unused.extend(Unary::ALL[..=Unary::Length3 as usize].iter().map(|it| format!("operator {it:?}")));
    unused.extend(Binary::ALL[..=Binary::Extend as usize].iter().map(|it| format!("operator {it:?}")));
    unused.retain(|part| !used.contains(part));
    assert_eq!(unused, [""; 0]);
}

/// A recording of version 1 has no blob, and is replayed by compiling its source again, to the blob that ran.
#[test]
fn the_compiler_can_still_make_the_blobs_of_version_1() {
    for name in NAMES {
        let model = Compiler::new(Disk).compile(path(&format!("v1/{name}.ron"))).model;
        let Some(File::Behaviour(model)) = model else { panic!("{name} does not compile") };
        let blob = lower::behaviour_as(&model, Detail::Places, 1).unwrap().blob;
        assert!(blob == fs::read(path(&format!("v1/{name}.aib"))).unwrap(), "{name}");
    }
}
