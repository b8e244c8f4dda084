//! Modules that were generated together share what they include: along a chain, across a diamond, and with groups.

use aicc_runtime::library::{BlobFolder, Error};
use aicc_runtime::{Actions, Agent, Call, Includes, Library, StatePath, Status, Time, Value};
use aicc_rust_game::kinds::common::{Event, Mood};
use aicc_rust_game::kinds::{brave, common, hound, orc, warg, wolf};

const NOW: Time = Time::ZERO;

#[derive(Default)]
struct World {
    log: Vec<String>,
    pack: hound::Pack,
}

/// Borrows from the frame, as hosts may.
struct Body<'a>(&'a mut World);

impl Body<'_> {
    fn note(&mut self, words: impl Into<String>) -> Status {
        self.0.log.push(words.into());
        Status::Running
    }
}

#[rustfmt::skip]
impl common::Host for Body<'_> {
    fn flee(&mut self, call: Call<orc::FleeMemory>) -> Status { call.memory.steps += 1; self.note("flee") }
    fn halt_flee(&mut self, memory: &wolf::FleeMemory) { self.note(format!("fled {}", memory.steps)); }
    fn show(&mut self, mood: warg::Mood) { self.note(format!("{mood:?}")); }
    fn event_raised(&mut self, event: Event) { self.note(format!("common {event:?}")); }
    fn state_entered(&mut self, state: StatePath<'_>) { self.note(format!("enter {state}")); }
}

#[rustfmt::skip]
impl brave::Host for Body<'_> {
    fn outnumbered(&self) -> bool { false }
    fn banner(&mut self) -> Option<&mut brave::AnyBanner> { None }
    fn event_raised(&mut self, event: brave::Event) { self.note(format!("brave {event:?}")); }
}

#[rustfmt::skip]
impl hound::Host for Body<'_> {
    fn pack(&mut self) -> Option<&mut warg::AnyPack> { Some(&mut self.0.pack) }
}

#[rustfmt::skip]
impl orc::Host for Body<'_> {
    fn smash(&mut self, _: Call) -> Status { self.note("smash") }
}

#[rustfmt::skip]
impl wolf::Host for Body<'_> {
    fn bite(&mut self, _: Call) -> Status { self.note("bite") }
}

#[rustfmt::skip]
impl warg::Host for Body<'_> {
    fn charge(&mut self, _: Call) -> Status { self.note("charge") }
    fn event_raised(&mut self, event: warg::Event) { self.note(format!("warg {event:?}")); }
}

aicc_runtime::agent_enum! {
    #[derive(Clone, Debug)]
    enum Enemy: common::Schema { Orc(orc::Agent), Wolf(wolf::Agent), Warg(warg::Agent) }
}

fn warg() -> warg::Agent {
    warg::load(blob!("warg")).unwrap().spawn(0)
}

fn enemies() -> [Enemy; 3] {
    let (orc, wolf) = (orc::load(blob!("orc")).unwrap(), wolf::load(blob!("wolf")).unwrap());
    [Enemy::Orc(orc.spawn(0)), Enemy::Wolf(wolf.spawn(0)), Enemy::Warg(warg())]
}

/// What the hosts noted while `job` was done to each.
fn log(enemies: &mut [Enemy], world: &mut World, job: impl Fn(&mut Enemy, &mut Body<'_>)) -> Vec<String> {
    enemies.iter_mut().for_each(|enemy| job(enemy, &mut Body(world)));
    std::mem::take(&mut world.log)
}

#[test]
fn one_collection_runs_every_kind() {
    let (enemies, world) = (&mut enemies(), &mut World::default());
    let tick = |enemy: &mut Enemy, body: &mut Body<'_>| assert_eq!(enemy.tick(body, NOW).fault, None);
    assert_eq!(log(enemies, world, tick), ["smash", "bite", "enter Hunt", "charge"]);
    assert_eq!(world.pack.lead(), 1);

    for enemy in &mut *enemies {
        enemy.shared_mut().set_health(30.0);
        enemy.shared_mut().set_mood(Mood::Angry);
        enemy.send(Event::Hit { damage: 4.0 });
    }
    assert_eq!(log(enemies, world, tick), ["smash", "flee", "enter Down", "Angry", "common Died", "warg Died"]);
    assert_eq!((world.pack.lead(), world.pack.temper()), (0, Mood::Angry));
    assert_eq!(enemies.each_ref().map(|enemy| enemy.shared().health()), [30.0, 30.0, 26.0]);
    assert_eq!(log(enemies, world, |enemy, body| _ = enemy.phase(body, NOW, common::Phase::Physics)), ["Calm"]);

    let mut restored = self::enemies();
    for (enemy, saved) in restored.iter_mut().zip(enemies) {
        enemy.restore(saved.save(NOW), Actions::Resume, &mut Body(world), NOW).unwrap();
    }
    assert!(restored[2].view(NOW).is_in("Down"));
    assert_eq!(log(&mut restored, world, |enemy, body| enemy.stop(body, NOW)), ["fled 1"]);
}

#[test]
fn a_library_spawns_and_restores_the_kind_that_a_behaviour_names() {
    let folder = tempfile::tempdir().unwrap();
    let blobs: [(_, &[u8]); 4] =
        [("grunt", blob!("orc")), ("rider", blob!("warg")), ("goblin", blob!("goblin")), ("broken", b"no blob")];
    for (name, blob) in blobs {
        std::fs::write(folder.path().join(name).with_extension("aib"), blob).unwrap();
    }
    let library = Library::builder().folder(BlobFolder::new(folder.path())).load();
    let spawn = |name| Enemy::spawn(&library, name, 0);
    assert!(matches!([spawn("grunt"), spawn("rider")], [Ok(Enemy::Orc(_)), Ok(Enemy::Warg(_))]));
    let errors = ["goblin", "broken", "nobody"].map(|name| spawn(name).unwrap_err());
    assert!(matches!(errors, [Error::OtherKind(_), Error::Refused(_), Error::Unknown { .. }]), "{errors:?}");

    let (mut rider, body) = (spawn("rider").unwrap(), &mut Body(&mut World::default()));
    rider.shared_mut().set_health(3.0);
    let (mut restored, _) = Enemy::from_save(&library, &rider.save(NOW), Actions::Resume, body, NOW).unwrap();
    assert!(matches!(&restored, Enemy::Warg(warg) if warg.blackboard().health() == 3.0));
    assert_eq!(restored.reload_latest(body, NOW), None);
}

#[test]
fn an_agent_keeps_its_kind_under_a_mod_without_one_and_through_a_save() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let idle = crate::compile("Tree(root: Hold)").blob.unwrap();
    for (folder, name, blob) in [(0, "grunt.aib", &blob!("orc")[..]), (1, "grunt.aib", &idle), (1, "idle.aib", &idle)] {
        std::fs::write(folders[folder].path().join(name), blob).unwrap();
    }
    let [base, mods] = folders.each_ref().map(|folder| BlobFolder::new(folder.path()));
    let library = Library::builder().folder(base).folder(mods).load();
    assert!(matches!(Enemy::spawn(&library, "grunt", 0), Ok(Enemy::Orc(_))));

    for name in ["grunt", "idle"] {
        let save = library.behaviour(warg::Schema, name).unwrap().spawn(0).save(NOW);
        let restored = Enemy::from_save(&library, &save, Actions::Resume, &mut Body(&mut World::default()), NOW);
        assert!(matches!(restored, Ok((Enemy::Warg(_), _))), "{name}");
    }
}

#[test]
fn each_included_schema_finds_its_variables_in_a_diamond() {
    fn hurt<S: Includes<common::Schema>>(agent: &mut Agent<S>) {
        let health = agent.shared().health();
        agent.shared_mut().set_health(health - 1.0);
    }
    let mut agent = warg();
    hurt(&mut agent);
    agent.shared_mut::<hound::Schema>().set_scent(3);
    agent.shared_mut::<hound::Schema>().set_mood(Mood::Angry);
    agent.shared_mut::<orc::Schema>().set_rage(5);
    agent.shared_mut::<brave::Schema>().set_courage(2.0);
    let expected = [Value::Float(2.0), Value::Float(99.0), Value::Variant("Angry"), Value::Int(5), Value::Int(3)];
    assert_eq!(Vec::from_iter(agent.view(NOW).variables().map(|(_, value)| value)), expected);
    assert_eq!(agent.shared::<warg::Schema>().scent(), agent.blackboard().scent());

    let mut crowd = warg::Crowd::new(agent.behaviour());
    let member = crowd.insert(agent).unwrap();
    assert_eq!(crowd.get(member, hound::variables::SCENT), Some(3));
    assert_eq!(crowd.get(member, common::variables::MOOD), Some(Mood::Angry));
}

#[test]
fn events_and_phases_convert_by_name() {
    assert_eq!(warg::Event::from(hound::Event::Whistle), warg::Event::Whistle);
    assert_eq!(orc::Event::from(Event::Hit { damage: 2.0 }), orc::Event::Hit { damage: 2.0 });
    assert_eq!(orc::Phase::from(common::Phase::Physics), orc::Phase::Physics);
}

#[test]
fn a_module_that_stands_alone_holds_what_it_includes() {
    use aicc_rust_game::orc;

    struct Alone;
    #[rustfmt::skip]
    impl orc::Host for Alone {
        fn outnumbered(&self) -> bool { false }
        fn banner(&mut self) -> Option<&mut orc::AnyBanner> { None }
        fn flee(&mut self, _: Call<orc::FleeMemory>) -> Status { Status::Failure }
        fn show(&mut self, _: orc::Mood) {}
        fn smash(&mut self, _: Call) -> Status { Status::Success }
    }
    let mut agent = orc::load(blob!("orc")).unwrap().spawn(0);
    assert_eq!(agent.tick(&mut Alone, NOW, &[]).status, Status::Success);
}
