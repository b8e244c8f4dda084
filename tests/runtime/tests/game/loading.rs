//! Which blobs load, and what is said of those that do not.

use aicc_runtime::{LoadError, Status};
use aicc_rust_game::knight::{self, Stance};

use crate::hosts::{Knight, hit};
use crate::{tenth, tree};

const BLOB: &[u8] = blob!("duel");

fn refusal(bytes: &[u8]) -> LoadError {
    knight::load(bytes).unwrap_err()
}

#[test]
fn a_blob_cut_anywhere_is_truncated() {
    for length in 0..BLOB.len() {
        assert!(matches!(refusal(&BLOB[..length]), LoadError::Truncated { found, .. } if found == length));
    }
}

#[test]
fn a_change_to_any_byte_is_noticed() {
    for index in 0..BLOB.len() {
        let mut bytes = BLOB.to_vec();
        bytes[index] ^= 0x10;
        // The magic, the version and the length come first, and each has an error of its own.
        assert!(matches!(refusal(&bytes), LoadError::Damaged(_)) || index < 12, "byte {index}");
    }
}

#[test]
fn other_files_are_told_for_what_they_are() {
    let save = knight::load(BLOB).unwrap().spawn(0).save(tenth(0));
    let mut newer = BLOB.to_vec();
    newer[4] += 1;
    for (bytes, words) in [
        (&b"\x89PNG\r\n\x1a\n"[..], "this is not an aicc blob"),
        (include_bytes!("../../../games/fixtures/duel.ron"), "this is a source file"),
        (save.as_ref(), "this is a save"),
        (&newer, "newer than this runtime"),
        (&[BLOB, b"\n"].concat(), "damaged"),
        (blob!("goblin"), "which the game does not register"),
    ] {
        let message = refusal(bytes).to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn what_the_game_lacks_or_has_differently_is_named() {
    let (missing, changed) = ("which the game does not register", "differently");
    for (schema, root, what, verdict) in [
        ("actions: { dance: () }", "dance", "the action `dance`", missing),
        ("blackboard: { mana: Float }", r#"If("mana > 0")"#, "the variable `mana`", missing),
        ("events: [yawn]", "Got(yawn)", "the event `yawn`", missing),
        ("enums: { Stance: [Sit] }, blackboard: { stance: Stance }", "Set(stance, Sit)", "the variant `Sit`", missing),
        ("blackboard: { health: Int }", r#"If("health > 0")"#, "the variable `health`", changed),
        ("actions: { rest: (instant: true) }", "rest", "the instant action `rest`", changed),
        ("actions: { rest: (memory: { dream: Int }) }", "rest", "the action `rest`", changed),
        ("conditions: { in_range: (params: { range: Int }) }", "in_range(1)", "the condition `in_range`", changed),
        ("conditions: { in_range: (params: { reach: Float }) }", "in_range(1)", "the condition `in_range`", changed),
        ("queries: { best_stance: (returns: Bool) }", "If(best_stance)", "the query `best_stance`", changed),
    ] {
        let message = refusal(&tree(schema, root)).to_string();
        assert!(message.contains(what) && message.contains(verdict), "{message}");
    }
}

#[test]
fn a_blob_still_loads_after_the_schema_grew_and_was_reordered() {
    let earlier = "enums: { Stance: [Prone, Gone, Crouch] },
        blackboard: { stance: Stance, unused: Vec2, ammo: Int },
        actions: { play: (params: { clip: Text }, instant: true), unused_too: (), rest: () },
        events: [cried, hit(damage: Int, from: Vec3, by: Handle, how: Stance)]";
    let root = r#"Steps([
        Got(hit), If("stance == Crouch"), Set(stance, Prone), Set(ammo, "hit.damage"), Raise(cried), play("Old"), rest,
    ])"#;
    let (mut agent, mut host) = (knight::load(&tree(earlier, root)).unwrap().spawn(0), Knight::default());
    assert_eq!(agent.tick(&mut host, tenth(0), &[hit(11)]).status, Status::Running);
    assert_eq!(host.heard(), ["raised Cried", "play Old", "rest"]);
    assert_eq!((agent.blackboard().stance(), agent.blackboard().ammo()), (Stance::Prone, 11));
}
