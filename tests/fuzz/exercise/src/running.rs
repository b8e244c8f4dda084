//! Loads blobs, saves and recordings, and runs whatever loads in every way that there is.

use std::hint::black_box;
use std::time::Duration;

use aicc_runtime::dynamic::Schema;
use aicc_runtime::format::{Container, Directory, Magic, Section, Writer};
use aicc_runtime::record::Recording;
use aicc_runtime::{Actions, Agent, Behaviour, Crowd, Draft, LoadError, Save, Time};

use crate::{Example, Game};

/// Agents larger than this are only ticked, since copying them would take all the time.
const LARGE_AGENT: usize = 16 << 10;

/// So many agents fill several vectors, and make a subset of two too sparse to sift.
const THRONG: usize = 40;

/// Loads a blob that was made from `original`, and runs it for some frames in each way. `noise` is laid over an agent.
///
/// # Errors
///
/// If the blob is refused, under the original's schema and under its own.
pub fn blob(bytes: &[u8], original: &Example, noise: &[u8], frames: usize) -> Result<(), LoadError> {
    let behaviour = Behaviour::load(original.behaviour.bindings().clone(), bytes).or_else(|refusal| {
        black_box(refusal.to_string());
        Behaviour::load(Schema::of_blob(bytes)?, bytes)
    })?;
    let (mut agent, mut game) = (behaviour.spawn(1), Game::new(1));
    game.play(&mut agent, frames);
    if behaviour.agent_size() > LARGE_AGENT {
        return Ok(());
    }
    if !noise.is_empty() {
        run_on_noise(&agent, noise, &mut game, frames);
    }
    move_about(agent, &original.behaviour, &mut game, frames);
    Ok(())
}

/// Maps the handles of a save, restores it into a behaviour, and runs the agent or the crowd for some frames in each way.
///
/// # Errors
///
/// If the save is refused.
pub fn save(bytes: &[u8], into: &Example, frames: usize) -> Result<(), LoadError> {
    // A behaviour remembers the first saves that it meets, and no input may depend on an earlier one.
    let behaviour = Behaviour::load(into.behaviour.bindings().clone(), &into.blob).unwrap();
    let (mut agent, mut game) = (behaviour.spawn(1), Game::new(2).at(Time::from_secs_f64(9.0)));
    let mut mapped = Save::from(bytes.to_vec());
    _ = mapped.map_handles(behaviour.bindings(), |handle| handle);
    // A draft is written anew.
    assert!(
        mapped.as_ref() == bytes || Magic::of_save(bytes) == Magic::Draft,
        "mapping handles to themselves changed a save"
    );
    if Magic::of_save(bytes) == Magic::SavedCrowd {
        return saved_crowd(bytes, &behaviour, &game, frames);
    }
    start_as_draft(bytes, &behaviour, game.clone());
    let (before, now) = (agent.snapshot(), game.now());
    for actions in [Actions::Restart, Actions::Resume] {
        let restored = agent.restore(bytes, actions, &mut game, now);
        restored.inspect_err(|_| assert_eq!(agent.snapshot(), before, "a refused save changed the agent"))?;
    }
    look_at(&agent, now);
    play_as_crowd(&agent, 1, &game, frames);
    game.play(&mut agent, frames);
    agent.stop(&mut game, now);
    Ok(())
}

/// Gives a save to an agent whose behaviour has not loaded, saves that again, and starts it.
fn start_as_draft(bytes: &[u8], behaviour: &Behaviour<Schema>, mut game: Game) {
    let (mut draft, now) = (Draft::new(behaviour.bindings().clone()), game.now());
    draft.restore(bytes.to_vec().into(), Actions::Resume);
    draft.map_handles(|handle| handle);
    black_box(draft.save().origin());
    let (mut agent, ..) = draft.start(behaviour, 1, &mut game, now);
    game.play(&mut agent, 1);
}

fn saved_crowd(bytes: &[u8], behaviour: &Behaviour<Schema>, game: &Game, frames: usize) -> Result<(), LoadError> {
    let (mut crowd, mut hosts, now) = (Crowd::new(behaviour), vec![game.clone(); THRONG], game.now());
    crowd.spawn(1);
    let before = crowd.save(now);
    for actions in [Actions::Restart, Actions::Resume] {
        let restored = crowd.restore(bytes, actions, &mut hosts, now);
        restored.inspect_err(|_| assert_eq!(crowd.save(now), before, "a refused save changed the crowd"))?;
    }
    assert_eq!(crowd.members().count(), crowd.len());
    crowd.members().for_each(|member| look_at(&crowd.agent(member).unwrap(), now));
    crowd.spawn(2);
    hosts.resize(crowd.index_bound(), game.clone());
    for frame in 0..frames as u64 {
        _ = crowd.tick(&mut hosts, now + Duration::from_millis(100 * frame));
    }
    crowd.restore(crowd.save(now).unwrap(), Actions::Resume, &mut hosts, now).expect("a crowd's own save is refused");
    Ok(())
}

/// Restores a save into the first group that an example uses, and runs several agents that share it.
///
/// # Errors
///
/// If the save is refused.
pub fn group_save(bytes: &[u8], into: &Example, frames: usize) -> Result<(), LoadError> {
    let mut game = into.game_after(frames);
    let now = game.now();
    let Some(group) = game.groups().first_mut() else { return Ok(()) };
    let before = Vec::from(group.save(now));
    let restored = group.restore(bytes, now);
    let report =
        restored.inspect_err(|_| assert_eq!(Vec::from(group.save(now)), before, "a refused save changed the group"))?;
    black_box(report.to_string());
    let mut agents = [1, 2, 3].map(|seed| into.behaviour.spawn(seed));
    agents.iter_mut().for_each(|agent| game.play(agent, frames));
    save_groups(&mut game);
    agents.iter_mut().for_each(|agent| agent.stop(&mut game, now));
    Ok(())
}

fn save_groups(game: &mut Game) {
    let now = game.now();
    for group in game.groups() {
        group.restore(group.save(now), now).expect("a group's own save is refused");
    }
}

/// Reads a recording of `original`, and runs each moment from the agent that it holds.
///
/// # Errors
///
/// If the recording is refused.
pub fn recording(bytes: &[u8], original: &Example) -> Result<(), LoadError> {
    Recording::read(bytes)?.iter().try_for_each(|recording| replay(recording, original))
}

fn replay(recording: &Recording<'_>, original: &Example) -> Result<(), LoadError> {
    let behaviour = Behaviour::load(recording.schema.clone(), recording.blob.unwrap_or(&original.blob))?;
    for moment in recording.moments(behaviour.agent_size()) {
        let moment = moment?;
        let (mut agent, mut game) = (moment.agent(&behaviour, &behaviour), Game::new(1).at(moment.now));
        moment.run(&mut agent, &mut game);
        black_box(game.trace(&mut agent, 1));
        look_at(&agent, moment.now);
    }
    Ok(())
}

/// Takes an agent through tuning, a save with its groups, a crowd, and reloads to another behaviour and back.
pub(crate) fn move_about(mut agent: Agent<Schema>, other: &Behaviour<Schema>, game: &mut Game, frames: usize) {
    let (own, now) = (agent.behaviour().clone(), game.now());
    game.tune(&mut agent);
    look_at(&agent, now);
    save_groups(game);
    let save = agent.save(now);
    for behaviour in [&own, other] {
        behaviour.spawn(0).restore(&save, Actions::Resume, game, now).expect("an agent's own save is refused");
    }
    let (mut crowd, mut hosts) = play_as_crowd(&agent, 1, game, frames);
    _ = crowd.reload(other, &mut hosts, now);
    for behaviour in [other, &own] {
        black_box(agent.reload(behaviour, game, now).to_string());
        game.play(&mut agent, frames.div_ceil(3));
    }
    agent.stop(game, now);
}

/// Runs copies of an agent beside a new one.
fn play_as_crowd(agent: &Agent<Schema>, copies: usize, game: &Game, frames: usize) -> (Crowd<Schema>, Vec<Game>) {
    let (mut crowd, mut hosts) = (Crowd::new(agent.behaviour()), vec![game.clone(), Game::new(3)]);
    let members = [crowd.insert(agent.clone()).unwrap(), crowd.spawn(3)];
    let mut last = members[1];
    for seed in 1..copies {
        last = if seed % 2 == 0 { crowd.spawn(seed as u64) } else { crowd.insert(agent.clone()).unwrap() };
        hosts.push(game.clone());
    }
    let mut stand_in = agent.clone();
    for _ in 0..frames {
        hosts[1].next_frame(&mut stand_in);
        let frame = hosts[0].next_frame(&mut stand_in);
        frame.events.into_iter().for_each(|event| _ = crowd.send(members[0], event));
        _ = crowd.tick(&mut hosts, frame.now);
        frame.phases.into_iter().for_each(|phase| _ = crowd.phase(&mut hosts, frame.now, phase));
    }
    _ = crowd.tick_only([members[1], last], &mut hosts, game.now());
    _ = crowd.remove(members[1], &mut hosts[1], game.now());
    (crowd, hosts)
}

/// Runs the agent with `noise` laid over its bytes: as they are, and as a save and a crowd take them.
fn run_on_noise(agent: &Agent<Schema>, noise: &[u8], game: &mut Game, frames: usize) {
    let (behaviour, now) = (agent.behaviour(), game.now());
    let save = agent.save(now);
    let directory = Directory::read(save.as_ref(), Magic::Save).unwrap();
    let save = Container { bytes: save.as_ref(), directory: &directory };
    let mut bytes = save.section(Section::Agent).to_vec();
    bytes.iter_mut().zip(noise).for_each(|(byte, noise)| *byte ^= noise);

    let mut noisy_save = Writer::default();
    for &section in Section::ALL {
        noisy_save.extend(section, if section == Section::Agent { &bytes } else { save.section(section) });
    }
    let mut restored = agent.clone();
    restored.restore(noisy_save.finish(Magic::Save), Actions::Resume, game, now).unwrap();
    // A throng is slow, so only one noise in four gets it.
    let (copies, crowd_frames) = if noise.last().is_some_and(|byte| byte % 4 == 0) { (THRONG, 2) } else { (1, frames) };
    play_as_crowd(&restored, copies, game, crowd_frames);

    behaviour.stop(&mut bytes.clone(), game, now);
    for _ in 0..frames {
        let frame = game.next_frame(&mut restored);
        let view = behaviour.view(&bytes, frame.now);
        black_box((
            view.active_states().count(),
            view.running_nodes().count(),
            view.variables().count(),
            view.params().count(),
        ));
        frame.phases.into_iter().for_each(|phase| _ = behaviour.phase(&mut bytes, game, frame.now, phase));
        behaviour.tick(&mut bytes, game, frame.now, &frame.events);
    }
}

fn look_at(agent: &Agent<Schema>, now: Time) {
    let view = agent.view(now);
    for state in view.active_states() {
        black_box((view.is_in(&state.path.to_string()), state.came_from.map(|path| path.to_string())));
    }
    view.params().for_each(|param| _ = black_box((param.value.to_string(), param.variants().count())));
    view.running_nodes().for_each(|node| _ = black_box(node));
    view.variables().for_each(|(name, value)| _ = black_box((view.get(name), value.to_string())));
}
