//! Recordings of the game, replayed from its files.

use std::path::Path;
use std::process::Command;

use aicc_compiler::model::{File, Subject};
use aicc_compiler::{Compiler, Disk};
use aicc_runtime::record::Recording;
use aicc_simulator::{Transcript, replay};
use arena::game::checkout;
use ratatui::crossterm::event::KeyCode;

use crate::table::{Table, Trees};

fn ticks_replayed(folder: &Path, character: &str, number: u32) -> usize {
    let bytes = std::fs::read(folder.join(format!("{character}-{number}.air"))).unwrap();
    let compiled = Compiler::new(Disk).compile(checkout().join(format!("trees/{character}.ron")));
    let (Some(File::Behaviour(behaviour)), mut trace) = (compiled.model, Transcript::default()) else { panic!() };
    replay(&Recording::read(&bytes).unwrap()[0], &Subject::Source(behaviour), &mut trace).unwrap();
    assert!(trace.trace[0].starts_with("1 "), "an early phase belongs to the tick after it");
    trace.trace.iter().filter(|line| line.contains(" result ")).count()
}

#[test]
fn the_flag_records_any_character() {
    let folder = tempfile::tempdir().unwrap();
    for character in ["player", "goblin", "hunter", "boss"] {
        let mut arena = Command::new(env!("CARGO_BIN_EXE_arena"));
        arena.args(["--headless", "--frames", "60", "--record", character]).current_dir(&folder);
        assert!(arena.output().unwrap().status.success());
        assert!(ticks_replayed(folder.path(), character, 1) >= 59);
    }
}

#[test]
fn the_key_writes_what_the_selected_character_just_did() {
    let mut table = Table::new(Trees::copy());
    table.app.recordings = table.trees.path("");
    let ticks = [1, 2].map(|number| {
        table.play(10);
        table.press(KeyCode::Char('r'));
        table.assert_shows(&[&format!("Wrote goblin-{number}.air")]);
        ticks_replayed(&table.app.recordings, "goblin", number)
    });
    assert_eq!(ticks[1], ticks[0] + 10);

    table.app.recordings = table.trees.path("nowhere");
    table.press(KeyCode::Char('r'));
    table.assert_shows(&["cannot write the recording"]);
}
