//! Which blobs load, and what is said of those that do not.

use aicc_compiler::lower;
use aicc_compiler::model::File;
use aicc_runtime::dynamic::{self, Invocation};
use aicc_runtime::format::{Item, Raw};
use aicc_runtime::{Behaviour, LoadError, Program, Status, Time, Value};
use aicc_rust_game::knight::{self, Stance};

use crate::hosts::{ENEMY, Knight, hit};
use crate::{compile, tenth, tree};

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

#[test]
fn defaults_that_are_edited_in_the_schema_reach_new_agents_and_new_runs_of_an_action() {
    let edited = "enums: { Stance: [Prone, Stand, Crouch] },
        blackboard: { stance: Stance(Stand), health: Float(250) },
        actions: { chase: (
            params: { speed: Float(8) },
            memory: { tired: Bool, steps: Int(9), gait: Stance(Stand), from: Vec3 },
        ) }";
    let behaviour = knight::load(&tree(edited, r#"Steps([If("health > 0 && stance == Stand"), chase])"#)).unwrap();
    let (mut agent, mut host) = (behaviour.spawn(0), Knight::default());
    let blackboard = agent.blackboard();
    assert_eq!((blackboard.health(), blackboard.stance(), blackboard.ammo()), (250.0, Stance::Stand, 3));
    agent.tick(&mut host, tenth(0), &[]);
    agent.tick(&mut host, tenth(1), &[]);
    assert_eq!(host.heard(), ["start chase 8 9 Stand", "resume chase 8 8 Crouch"]);

    let mut older = knight::load(BLOB).unwrap().spawn(0);
    older.reload(&behaviour, &mut host, tenth(0));
    assert_eq!(older.blackboard().health(), 100.0);
}

#[test]
fn a_blob_loads_after_the_games_functions_have_gained_optional_parameters() {
    let earlier = "enums: { Stance: [Stand, Crouch, Prone] }, conditions: { in_range: () },
        actions: { chase: (memory: { tired: Bool, steps: Int(4), gait: Stance(Prone), from: Vec3 }), rest: () }";
    let blob = tree(earlier, "Selector([Steps([in_range, Timeout(5, chase), rest]), rest])");
    let (mut agent, mut host) = (knight::load(&blob).unwrap().spawn(0), Knight::in_combat());
    (0..4).for_each(|tick| _ = agent.tick(&mut host, tenth(tick), &[]));
    let calls = [
        "start chase 3 4 Prone",
        "resume chase 3 3 Crouch",
        "resume chase 3 2 Crouch",
        "resume chase 3 1 Crouch",
        "rest",
    ];
    assert_eq!(host.heard(), calls);
    assert!(matches!(Program::load(knight::Schema, blob), Err(LoadError::Changed(_))));
}

#[test]
fn a_running_game_takes_a_blob_with_optional_parameters_that_it_lacks_unless_a_call_gives_one() {
    let later = r#"blackboard: { target: Handle },
        conditions: { find_enemy: (params: { within: Float(9), found: Out(Handle) }) },
        actions: { play: (params: { layer: Text("base"), clip: Text, loud: Bool(false) }, instant: true) }"#;
    let blob = tree(later, r#"Steps([find_enemy(found: target), play(clip: "Wave")])"#);
    let (mut agent, mut host) = (knight::load(&blob).unwrap().spawn(0), Knight::in_combat());
    assert_eq!(agent.tick(&mut host, tenth(0), &[]).status, Status::Success);
    assert_eq!((agent.blackboard().target(), host.heard()), (ENEMY, vec!["play Wave".to_owned()]));

    let refused = refusal(&tree(later, r#"Steps([play(clip: "Wave"), play(clip: "Roar", loud: true)])"#));
    assert!(matches!(refused, LoadError::Changed(import) if import.name() == "play"));
}

#[test]
fn a_new_parameter_gets_the_games_default_wherever_it_stands() {
    let schema = r#"Schema(enums: { Pace: [Slow, Fast] }, blackboard: { n: Int },
        actions: { go: (params: { clip: Text("Jog"), steps: Out(Int), pace: Pace(Fast), far: Float }) })"#;
    let Some(File::Schema(schema)) = compile(schema).model else { panic!("the schema has errors") };
    let blob = tree("blackboard: { n: Int }, actions: { go: (params: { steps: Out(Int), far: Float }) }", "go(n, 2)");
    let mut agent = Behaviour::load(dynamic::Schema::new(lower::schema(&schema)).unwrap(), &blob).unwrap().spawn(0);

    struct Walker(Vec<String>);

    impl dynamic::Host for Walker {
        fn act(&mut self, mut call: Invocation<'_>, _: bool, _: Time, _: &mut [u8]) -> Status {
            self.0.extend(call.function.parameters().map(|it| call.argument(it).unwrap().to_string()));
            call.write(call.function.member("steps").unwrap(), Value::Int(7)).unwrap();
            Status::Running
        }

        fn ask(&mut self, _: Invocation<'_>) -> Raw {
            unreachable!()
        }

        fn call(&mut self, _: Invocation<'_>) {}

        fn halt(&mut self, _: Item<'_>, _: &[u8]) {}
    }

    let mut walker = Walker(Vec::new());
    agent.tick(&mut walker, tenth(0), &[]);
    assert_eq!(walker.0, ["\"Jog\"", "0", "Fast", "2.0"]);
    assert_eq!(agent.view(tenth(0)).get("n"), Some(Value::Int(7)));
}
