//! Registration by name.

use aicc_runtime::registry::Enum;
use aicc_runtime::{Call, LoadError, Registry, Status, Value};
use aicc_rust_game::knight::{self, Phase};

use crate::hosts::{Knight, Pose, by_name, hit};
use crate::{compile, tenth, tree};

#[test]
fn it_makes_the_same_calls_as_generated_code() {
    let game = by_name();
    for blob in [&blob!("duel")[..], blob!("every_node"), blob!("every_field")] {
        let (mut typed, mut named) = (knight::load(blob).unwrap().spawn(7), game.registry.load(blob).unwrap().spawn(7));
        let (mut typed_host, mut named_host) = (Knight::in_combat(), Knight::in_combat());
        for tick in 0..300 {
            let (now, blows) = (tenth(tick), usize::from(tick % 37 == 36));
            typed.blackboard_mut().set_health((300 - tick) as f32 / 3.0);
            named.blackboard_mut().set(game.health, (300 - tick) as f32 / 3.0);
            let outcome = typed.tick(&mut typed_host, now, &[hit(9)][..blows]);
            assert_eq!(named.tick(&mut named_host, now, &[game.hit(9)][..blows]), outcome);
            typed.phase(&mut typed_host, now, Phase::Late);
            named.phase(&mut named_host, now, game.phases[1]);
        }
        assert!(typed_host.calls > 100);
        assert_eq!(named_host.heard(), typed_host.heard());
        assert_eq!(named.blackboard().get(game.stance), Pose::Prone);
    }
}

#[test]
fn a_refusal_lists_all_that_is_missing_or_different() {
    let blob = tree(
        "blackboard: { health: Float, ammo: Int },
         conditions: { ready: (), sees: (params: { whom: Out(Handle) }) },
         queries: { range: (returns: Float) },
         actions: { chase: (params: { speed: Float }, memory: { steps: Int }), flee: () }",
        r#"Sequence([If("health > ammo + range"), ready, chase(1), flee])"#,
    );
    let mut game = Registry::<()>::builder();
    game.variable("health", 100);
    game.variable("ammo", 0);
    game.instant("ready", [], |_: &mut ()| {});
    game.query("range", [], |_: &()| 1);
    game.action("chase", ["pace"], |_: &mut (), _: Call<'_>, _: f32| Status::Running);
    let error = game.finish().unwrap().load(&blob).unwrap_err();
    assert!(matches!(error.load_error(), Some(LoadError::Changed(_))));
    let mut lines: Vec<_> = error.to_string().lines().map(|line| line.replace("the behaviour needs ", "")).collect();
    lines.sort();
    assert_eq!(
        lines,
        [
            "the action `chase(speed: Float)` with the memory `steps: Int`, \
             but the game registers the action `chase(pace: Float)`",
            "the action `flee`, which the game does not register",
            "the condition `ready`, but the game registers the instant action `ready`",
            "the query `range() -> Float`, but the game registers the query `range() -> Int`",
            "the variable `health: Float`, but the game registers the variable `health: Int`",
        ]
    );
}

#[test]
fn a_name_can_be_registered_only_once() {
    #[derive(Clone, Copy, PartialEq)]
    struct Impostor;

    impl Enum for Impostor {
        const NAME: &str = "Stance";
        const VARIANTS: &[(&str, Self)] = &[("Sit", Impostor)];
    }

    let mut game = Registry::<()>::builder();
    game.variable("stance", Pose::Stand);
    game.variable("stance", Impostor);
    game.condition("stance", [], |_: &()| true);
    game.instant("stance", [], |_: &mut ()| {});
    assert_eq!(
        game.finish().unwrap_err().to_string(),
        "the variable `stance` is registered twice\n\
         two different enums are called `Stance`\n\
         the condition, query or action `stance` is registered twice"
    );
}

#[test]
fn too_many_events_are_refused() {
    let limit = aicc_runtime::limits::EVENTS;
    let finish = |count: usize| {
        let mut game = Registry::<()>::builder();
        (0..count).for_each(|number| _ = game.event(&format!("event_{number}")));
        game.finish().map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(finish(limit), Ok(()));
    assert_eq!(finish(limit + 1), Err(format!("{} events are registered, and the limit is {limit}", limit + 1)));
}

#[test]
fn an_enum_that_only_a_behaviour_uses_can_be_registered() {
    let source =
        "Tree(schema: Schema(enums: { Stance: [Stand, Crouch] }), vars: { mine: Stance }, root: Set(mine, Crouch))";
    let mut game = Registry::<()>::builder();
    game.enumeration::<Pose>();
    let mut agent = game.finish().unwrap().load(&compile(source).blob.unwrap()).unwrap().spawn(0);
    agent.tick(&mut (), tenth(0), &[]);
    assert_eq!(agent.view(tenth(0)).get("mine"), Some(Value::Variant("Crouch")));
}

#[test]
fn agents_cross_threads_even_if_their_host_cannot() {
    fn is_shareable<T: Send + Sync + 'static>(_: &T) {}

    let registry = Registry::<std::rc::Rc<()>>::builder().finish().unwrap();
    let mut agent = registry.load(&tree("", "Hold")).unwrap().spawn(0);
    is_shareable(&agent);
    assert_eq!(agent.tick(&mut Default::default(), tenth(0), &[]).status, Status::Running);
}
