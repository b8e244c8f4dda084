//! Saves and snapshots.

use aicc_runtime::registry::{Fields, Memory};
use aicc_runtime::{Actions, Call, Draft, LoadError, Registry, Save, Status, Value};
use aicc_rust_game::knight::{self, Agent};
use serde::{Deserialize, Serialize};

use crate::hosts::{Knight, Pose, by_name, hit};
use crate::{tenth, tree};

/// An agent two steps into a chase, at `tenth(1)`.
fn chasing() -> Agent {
    let mut agent = knight::load(blob!("duel")).unwrap().spawn(0);
    agent.blackboard_mut().set_health(42.0);
    (0..2).for_each(|tick| _ = agent.tick(&mut Knight::in_combat(), tenth(tick), &[]));
    agent
}

/// What the game hears of the first tick after a restore under a much later clock.
fn after_restoring(save: &Save, actions: Actions) -> Vec<String> {
    let (mut agent, mut host) = (chasing().behaviour().spawn(9), Knight::in_combat());
    agent.restore(save, actions, &mut host, tenth(5000)).unwrap();
    assert_eq!(agent.blackboard().health(), 42.0);
    agent.tick(&mut host, tenth(5001), &[]);
    host.heard()
}

#[test]
fn actions_resume_or_restart_as_the_game_chooses() {
    let save = chasing().save(tenth(1));
    assert_eq!(after_restoring(&save, Actions::Resume), ["resume chase 1.5 2 Crouch"]);
    assert_eq!(after_restoring(&save, Actions::Restart), ["start chase 1.5 4 Prone"]);
}

#[test]
fn what_a_draft_was_set_to_wins_over_a_save_that_it_gets_later() {
    let [mut by_name, mut typed] = [(); 2].map(|()| Draft::new(knight::Schema));
    by_name.set("health", Value::Float(7.0)).unwrap();
    typed.blackboard_mut().set_health(7.0);
    for mut draft in [by_name, typed] {
        draft.restore(chasing().save(tenth(1)), Actions::Resume);
        assert_eq!(draft.blackboard().health(), 7.0);
        let (agent, ..) = draft.start(chasing().behaviour(), 0, &mut Knight::in_combat(), tenth(2));
        assert_eq!(agent.blackboard().health(), 7.0);
    }
}

#[test]
fn a_save_stands_inside_a_serde_file() {
    #[derive(Serialize, Deserialize)]
    struct World {
        level: u32,
        minds: Vec<Save>,
    }

    let world = World { level: 3, minds: vec![chasing().save(tenth(1))] };
    let through_json: World = serde_json::from_str(&serde_json::to_string(&world).unwrap()).unwrap();
    let through_ron: World = ron::from_str(&ron::to_string(&world).unwrap()).unwrap();
    for world in [through_json, through_ron] {
        assert_eq!(after_restoring(&world.minds[0], Actions::Resume), ["resume chase 1.5 2 Crouch"]);
    }
}

#[test]
fn a_save_restores_under_a_reordered_schema() {
    let (game, mut host) = (by_name(), Knight::in_combat());
    let mut agent = game.registry.load(blob!("duel")).unwrap().spawn(0);
    agent.restore(chasing().save(tenth(1)), Actions::Resume, &mut host, tenth(1)).unwrap();
    assert_eq!((agent.blackboard().get(game.health), agent.blackboard().get(game.stance)), (42.0, Pose::Crouch));
    agent.tick(&mut host, tenth(2), &[]);
    assert_eq!(host.heard(), ["resume chase 1.5 2 Crouch"]);
}

#[test]
fn an_action_whose_memory_has_other_fields_starts_again() {
    #[derive(Clone, Default)]
    struct Earlier {
        gone: f32,
        tired: i32,
        steps: i32,
    }

    impl Memory for Earlier {
        fn fields(&mut self, fields: &mut Fields<'_>) {
            fields.add("gone", &mut self.gone);
            fields.add("tired", &mut self.tired);
            fields.add("steps", &mut self.steps);
        }
    }

    let mut earlier = Registry::<()>::builder();
    earlier.action("chase", ["speed"], |_: &mut (), call: Call<'_, Earlier>, _: f32| {
        *call.memory = Earlier { gone: 1.0, tired: 1, steps: 77 };
        Status::Running
    });
    let chase = |memory| {
        tree(
            &format!(
                "enums: {{ Stance: [Prone] }}, actions: {{ chase: (params: {{ speed: Float }}, memory: {{ {memory} }}) }}"
            ),
            "chase(2)",
        )
    };
    let mut old = earlier.finish().unwrap().load(&chase("gone: Float, tired: Int, steps: Int")).unwrap().spawn(0);
    old.tick(&mut (), tenth(0), &[]);

    let patched = knight::load(&chase("tired: Bool, steps: Int, gait: Stance, from: Vec3")).unwrap();
    let (mut agent, mut host) = (patched.spawn(0), Knight::default());
    agent.restore(old.save(tenth(0)), Actions::Resume, &mut host, tenth(0)).unwrap();
    agent.tick(&mut host, tenth(1), &[]);
    assert_eq!(host.heard(), ["start chase 2 4 Prone"]);
}

#[test]
fn a_bad_save_is_refused_and_changes_nothing() {
    let (mut agent, mut host) = (chasing(), Knight::default());
    let (before, good) = (agent.snapshot(), Vec::from(agent.behaviour().spawn(0).save(tenth(0))));
    let mut refusal = |bytes: &[u8]| agent.restore(bytes, Actions::Resume, &mut host, tenth(1)).unwrap_err();
    for index in 0..good.len() {
        let mut damaged = good.clone();
        damaged[index] ^= 0x10;
        assert!(matches!(refusal(&damaged), LoadError::Damaged(_)) || index < 12, "byte {index}");
        assert!(matches!(refusal(&good[..index]), LoadError::Truncated { .. }));
    }
    assert!(refusal(blob!("duel")).to_string().contains("this is a blob, not an aicc save"));
    assert!(matches!(refusal(b"{ \"level\": 3 }"), LoadError::Foreign(_)));
    assert_eq!((agent.snapshot(), host.calls), (before, 0));
}

#[test]
fn a_rollback_plays_out_the_same_again() {
    let mut agent = knight::load(blob!("every_field")).unwrap().spawn(3);
    let play = |agent: &mut Agent, ticks: std::ops::Range<u64>| {
        let mut host = Knight::default();
        ticks.for_each(|tick| _ = agent.tick(&mut host, tenth(tick), &[hit(9)][..usize::from(tick % 70 == 0)]));
        host.heard()
    };
    play(&mut agent, 0..15);
    let snapshot = agent.snapshot();
    let first = play(&mut agent, 15..200);
    agent.roll_back(&snapshot).unwrap();
    assert!(first.len() > 100);
    assert_eq!(play(&mut agent, 15..200), first);
}

#[test]
fn a_snapshot_fits_only_its_own_program() {
    let mut other = knight::load(blob!("restless")).unwrap().spawn(0);
    let before = other.snapshot();
    assert_eq!(other.roll_back(&chasing().snapshot()), Err(LoadError::OtherProgram));
    assert_eq!(other.snapshot(), before);
}
