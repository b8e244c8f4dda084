//! Blobs and saves that a release wrote, which every later release must open and run as that one did.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use aicc_compiler::lower::{self, Detail};
use aicc_compiler::model::File;
use aicc_compiler::{Compiler, Disk};
use aicc_exercise::{Example, Game};
use aicc_runtime::format::{Binary, Container, Directory, Field, Instruction, Magic, NodeKind, Opcode, Section, Unary};
use aicc_runtime::{Actions, Behaviour, Time};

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

/// Checks the fixtures of one source, and gives its blob and its save.
fn check(name: &str) -> [(Magic, Vec<u8>); 2] {
    let fresh = Example::compile(path(&format!("v1/{name}.ron")));
    let blob = frozen(&format!("v1/{name}.aib"), || fresh.blob.clone());
    let released = Behaviour::load(fresh.behaviour.bindings().clone(), &blob).unwrap();

    let (mut agent, mut game) = (released.spawn(1), Game::new(1));
    let before = game.trace(&mut agent, FRAMES_BEFORE_THE_SAVE);
    let save = frozen(&format!("v1/{name}.ais"), || agent.save(game.now()).into());
    let after = game.clone().trace(&mut agent, FRAMES_AFTER);
    let trace = frozen(&format!("v1/{name}.trace"), || format!("{before}{after}").into());
    assert_eq!(before + &after, String::from_utf8(trace).unwrap().replace("\r\n", "\n"), "{name}");

    let restore = |behaviour: &Behaviour<_>, save: &[u8]| {
        let (mut agent, mut game) = (behaviour.spawn(0), game.clone().at(Time::from_secs_f64(5000.0)));
        let now = game.now();
        let report = agent.restore(save, Actions::Resume, &mut game, now).unwrap();
        assert!(report.nodes_kept + report.states_kept > 0, "{name}: {report}");
        assert_eq!(report.lanes_restarted + report.states_left + report.variables_reset, 0, "{name}: {report}");
        assert_eq!(report.lost, [], "{name}");
        (agent.save(now), game.trace(&mut agent, FRAMES_AFTER))
    };
    assert_eq!(restore(&released, &save).1, after, "{name}");
    // A fresh blob follows today's rules. That it took in the whole agent shows when it hands the agent back.
    let (handed_back, today) = restore(&fresh.behaviour, &save);
    assert_eq!(restore(&released, handed_back.as_ref()).1, after, "{name}");
    let pinned = frozen(&format!("v2/{name}_from_v1.trace"), || today.clone().into());
    assert_eq!(today, String::from_utf8(pinned).unwrap().replace("\r\n", "\n"), "{name}");
    [(Magic::Blob, blob), (Magic::Save, save)]
}

#[test]
fn those_of_version_1_run_as_they_did_and_use_all_of_it() {
    let mut used = HashSet::new();
    for (magic, bytes) in NAMES.into_iter().flat_map(check) {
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
                _ => None,
            });
        }
    }

    // Later versions add theirs after these. No blob that is written to a file holds a `Probe`.
    let mut unused = Vec::from_iter((0..Opcode::Probe as u8).map(|opcode| format!("opcode {opcode}")));
    unused.extend(Section::ALL[..=Section::Saved as usize].iter().map(|it| format!("section {it:?}")));
    unused.extend(NodeKind::ALL[..=NodeKind::Instant as usize].iter().map(|it| format!("node {it:?}")));
    unused.extend(Unary::ALL[..=Unary::Length3 as usize].iter().map(|it| format!("operator {it:?}")));
    unused.extend(Binary::ALL[..=Binary::Extend as usize].iter().map(|it| format!("operator {it:?}")));
    unused.retain(|part| !used.contains(part));
    assert_eq!(unused, [""; 0]);
}

/// A recording is replayed by compiling its source again, to the blob that ran.
#[test]
fn the_compiler_can_still_make_the_blobs_of_version_1() {
    for name in NAMES {
        let model = Compiler::new(Disk).compile(path(&format!("v1/{name}.ron"))).model;
        let Some(File::Behaviour(model)) = model else { panic!("{name} does not compile") };
        let blob = lower::behaviour_as(&model, Detail::Places, 1).unwrap().blob;
        assert!(blob == fs::read(path(&format!("v1/{name}.aib"))).unwrap(), "{name}");
    }
}
