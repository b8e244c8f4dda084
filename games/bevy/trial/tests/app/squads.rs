//! A group that lives on a squad's entity, and is lent through the actor's `param`.

use aicc_bevy::{Actor, Agent, AgentPlugin, Character};
use aicc_runtime::{Call, Status};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;

use self::raider::Schema as Raider;
use crate::game::Game;

pub mod raider {
    include!(concat!(env!("OUT_DIR"), "/raider.rs"));
}

#[derive(Component, Default)]
pub struct Squad(raider::Band);

#[derive(Component)]
pub struct InSquad(Entity);

#[derive(Component)]
struct Striking;

impl Character for Raider {
    type Data = &'static InSquad;
    type Param = Query<'static, 'static, &'static mut Squad>;
}

impl raider::Host for Actor<'_, '_, '_, Raider> {
    fn band(&mut self) -> Option<&mut raider::AnyBand> {
        Some(&mut self.param.get_mut(self.data.0).ok()?.into_inner().0)
    }

    fn camp(&mut self) -> Option<&mut raider::AnyCamp> {
        None
    }

    fn strike(&mut self, _: Call) -> Status {
        self.commands.entity(self.entity).insert(Striking);
        Status::Running
    }

    fn circle(&mut self, _: Call) -> Status {
        Status::Running
    }

    fn shout(&mut self) {}
}

#[test]
fn each_squad_has_its_own_tokens_and_a_despawn_frees_one_at_once() {
    let mut game = Game::bare(AssetPlugin::default());
    game.begin(AgentPlugin::<Raider>::default());
    let behaviour = game.loaded::<Raider>("raider.aib");
    let squads = [(); 2].map(|()| game.world().spawn(Squad::default()).id());
    for member in [0, 0, 0, 0, 1] {
        game.world().spawn((Agent::new(behaviour.clone()), InSquad(squads[member])));
    }
    let tokens_and_blows = |game: &mut Game| {
        squads.map(|squad| game.world().get::<Squad>(squad).map(|Squad(band)| (band.melee(), band.blows())).unwrap())
    };
    game.tick();
    game.tick();
    assert_eq!(tokens_and_blows(&mut game), [(2, 2), (1, 1)]);

    let mut strikers = game.world().query_filtered::<(Entity, &InSquad), With<Striking>>();
    let (striker, _) = strikers.iter(game.world()).find(|(_, squad)| squad.0 == squads[0]).unwrap();
    game.world().despawn(striker);
    assert_eq!(tokens_and_blows(&mut game), [(1, 2), (1, 1)]);
    game.tick();
    assert_eq!(tokens_and_blows(&mut game), [(2, 3), (1, 1)]);
}
