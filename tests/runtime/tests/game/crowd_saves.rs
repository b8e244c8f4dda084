//! Crowds that are saved and restored whole.

use aicc_runtime::dynamic::Schema;
use aicc_runtime::format::{Container, Directory, Magic, Section, Writer};
use aicc_runtime::{Actions, Behaviour, Crowd, Fault, Handle, LoadError, Member, Save, Status, Time, Value};
use aicc_rust_game::{examples, goblin};

use crate::listener::Listener;
use crate::{load, tenth};

const NOW: Time = Time::ZERO;

fn sentry(root: &str) -> Behaviour<Schema> {
    load(&format!(
        "Tree(schema: Schema(blackboard: {{ post: Handle }}, events: [alarm(by: Handle)],
            actions: {{ watch: (), doze: (), shout: (params: {{ at: Handle, from: Handle }}, instant: true) }}), root: {root})"
    ))
}

const ON_DUTY: &str = r#"Selector([Sequence([Got(alarm), shout("alarm.by", post)]), watch])"#;

fn hosts() -> Vec<Listener> {
    vec![Listener::default(); 2100]
}

/// Each has its index as its post. Those at 2099, 5 and 1030 were removed in that order, and one at 7 is a replacement.
fn garrison() -> (Crowd<Schema>, Vec<Member>) {
    let mut crowd = Crowd::new(&sentry(ON_DUTY));
    let mut members = Vec::from_iter((0..2100).map(|seed| crowd.spawn(seed)));
    assert!(crowd.remove(members[7], &mut Listener::default(), NOW));
    members.push(crowd.spawn(u64::MAX));
    for member in Vec::from_iter(crowd.members()) {
        crowd.set_by_name(member, "post", Handle::new(member.index() as u64), NOW).unwrap();
    }
    let alarm = |by| crowd.behaviour().bindings().event("alarm", &[("by", Handle::new(by).into())]).unwrap();
    let alarms = [1, 2, 3].map(alarm);
    assert!(crowd.send(members[3], alarms[0].clone()));
    assert_eq!(crowd.tick(&mut hosts(), NOW), None);
    assert!([2099, 5, 1030].iter().all(|&index| crowd.remove(members[index], &mut Listener::default(), NOW)));
    assert!(alarms[1..].iter().all(|alarm| crowd.send(members[2000], alarm.clone())));
    (crowd, members)
}

fn restored(behaviour: &Behaviour<Schema>, save: &Save) -> Crowd<Schema> {
    let mut crowd = Crowd::new(behaviour);
    let former = crowd.spawn(0);
    assert_eq!(crowd.restore(save, Actions::Resume, &mut hosts(), NOW).unwrap().lost, []);
    assert!(!crowd.contains(former));
    crowd
}

#[test]
fn stored_members_name_the_same_agents_and_new_ones_fill_the_same_gaps() {
    let (mut saved, members) = garrison();
    let (file, save) = (serde_json::to_string(&members).unwrap(), saved.save(NOW).unwrap());
    let mut crowd = restored(&sentry(ON_DUTY), &save);
    assert_eq!((crowd.len(), crowd.index_bound(), crowd.save(NOW).as_ref()), (2097, 2100, Ok(&save)));

    for (stored, member) in serde_json::from_str::<Vec<Member>>(&file).unwrap().into_iter().zip(members) {
        assert_eq!(Member::from_bytes(member.to_bytes()), stored);
        let seen = |crowd: &Crowd<_>, it| (crowd.status(it), crowd.agent(it).map(|agent| agent.save(NOW)));
        assert_eq!(seen(&crowd, stored), seen(&saved, member));
    }
    assert_eq!(crowd.status(crowd.members().nth(3).unwrap()), Some(Status::Success));
    let newcomers = [0; 4].map(|seed| crowd.spawn(seed));
    assert_eq!(newcomers.map(Member::index), [1030, 5, 2099, 2100]);
    assert_eq!(newcomers, [0; 4].map(|seed| saved.spawn(seed)));
    assert!(!crowd.contains(Member::from_bytes([0xff; 12])));
}

#[test]
fn handles_are_mapped_and_events_still_wait() {
    let (saved, members) = garrison();
    let mut save = saved.save(NOW).unwrap();
    save.map_handles(saved.behaviour().bindings(), |old| Handle::new(old.id().unwrap() + 10_000)).unwrap();
    let (mut crowd, mut hosts) = (restored(saved.behaviour(), &save), hosts());
    assert_eq!(crowd.view(members[2100], NOW).unwrap().get("post"), Some(Value::Handle(Handle::new(10_007))));
    assert_eq!(crowd.tick(&mut hosts, tenth(1)), None);
    assert_eq!(hosts[2000].heard(), ["shout 10002 12000", "shout 10003 12000"]);
    assert_eq!(hosts[2001].heard(), ["watch"]);
}

#[test]
fn an_edit_is_followed_by_each_agent_with_its_own_host() {
    let save = garrison().0.save(NOW).unwrap();
    let (mut crowd, mut hosts) = (Crowd::new(&sentry("Steps([doze, shout(none, post)])")), hosts());
    let report = crowd.restore(&save, Actions::Resume, &mut hosts, NOW).unwrap();
    assert_eq!(Vec::from_iter(report.lost.iter().map(ToString::to_string)), ["the running `watch` (2096 times)"]);

    let mut crowd = Crowd::new(&sentry(&ON_DUTY.replace("watch", "Steps([shout(none, post), doze])")));
    crowd.restore(&save, Actions::Resume, &mut hosts, NOW).unwrap();
    assert_eq!(crowd.tick(&mut hosts, tenth(1)), None);
    assert_eq!(hosts[1500].heard(), ["shout none 1500", "doze"]);
}

#[test]
fn five_thousand_take_little_more_than_their_bytes() {
    let behaviour = goblin::load(examples::GOBLIN).unwrap();
    let mut crowd = Crowd::new(&behaviour);
    (0..5000).for_each(|seed| _ = crowd.spawn(seed));
    let (save, one) = (crowd.save(NOW).unwrap(), behaviour.spawn(0).save(NOW));
    assert!(save.as_ref().len() <= one.as_ref().len() + 5000 * (behaviour.agent_size() + 4));
    assert_eq!(save.origin().unwrap().behaviour, "goblin");
}

#[test]
fn a_refusal_changes_nothing() {
    let (mut crowd, members) = garrison();
    let (save, lone) = (crowd.save(NOW).unwrap(), crowd.agent(members[0]).unwrap().save(NOW));
    crowd.spawn(9);
    let before = crowd.save(NOW);
    let mut refusal =
        |save: &[u8], count| crowd.restore(save, Actions::Resume, &mut hosts()[..count], NOW).unwrap_err();
    assert!(matches!(refusal(save.as_ref(), 2098), LoadError::TooFewHosts { needed: 2100, .. }));
    assert!(refusal(lone.as_ref(), 2100).to_string().contains("the save of an agent, not of a crowd"));

    let real =
        Container { bytes: save.as_ref(), directory: &Directory::read(save.as_ref(), Magic::SavedCrowd).unwrap() };
    let (far_place, endless_events) = ([0, 0, u64::MAX], [0, u64::MAX, 0]);
    for forged_index in [far_place, endless_events, [0, 0, 0], [0, 3, 0], [u64::MAX, 0, 3]] {
        let mut forged = Writer::default();
        Section::ALL.iter().for_each(|&section| forged.extend(section, real.section(section)));
        forged_index.into_iter().for_each(|number| forged.push_leb128(Section::Members, number));
        assert_eq!(refusal(&forged.finish(Magic::SavedCrowd), 2100), LoadError::Damaged("its members do not add up"));
    }
    assert_eq!(crowd.save(NOW), before);
}

#[test]
fn a_crowd_that_lacks_a_chunk_cannot_be_saved_even_if_it_has_that_of_its_copy() {
    let (mut crowd, _) = garrison();
    let mut copy = restored(crowd.behaviour(), &crowd.save(NOW).unwrap());
    std::mem::swap(&mut crowd.chunks_mut()[1], &mut copy.chunks_mut()[1]);
    assert_eq!(crowd.save(NOW), Err(Fault::OtherCrowd));
}
