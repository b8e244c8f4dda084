//! All that joins the game to aicc: loading, ticking, live reload and saves.

use aicc_compiler::SourceFolder;
use aicc_runtime::{Actions::Resume, Library, Save, Time, watch::Watching};

use crate::world::{Actor, Rat, World};
use crate::{Result, archer, enemy, golem, rat, wolf};

aicc_runtime::agent_enum! {
    pub enum Enemy: enemy::Schema { Wolf(wolf::Agent), Golem(golem::Agent), Archer(archer::Agent) }
}

pub struct Ai {
    library: Library,
    pub enemies: Vec<Enemy>,
    squad: archer::Squad,
    rats: rat::Crowd,
}

pub type Saved = (Vec<Save>, Save, Save);

impl Ai {
    pub fn new(names: &[&str], rat_count: u64) -> Result<Ai> {
        let [trees, mods] = ["siege/trees", "siege/mods"].map(SourceFolder::new);
        let library = Library::builder().folder(trees).folder(mods).watch(Watching::Events)?;
        let enemies = names.iter().zip(0..).map(|(name, seed)| Ok(Enemy::spawn(&library, name, seed)?));
        let (enemies, mut rats) =
            (enemies.collect::<Result<_>>()?, rat::Crowd::new(&library.behaviour(rat::Schema, "rat")?));
        (0..rat_count).for_each(|seed| _ = rats.spawn(seed));
        Ok(Ai { library, enemies, squad: archer::Squad::default(), rats })
    }

    pub fn tick(&mut self, world: &mut World, now: Time) -> Result<()> {
        if self.library.refresh() {
            self.library.problems().for_each(|problem| eprintln!("{problem}"));
        }
        for (id, enemy) in self.enemies.iter_mut().enumerate() {
            enemy.shared_mut().set_distance(world.distances[id]);
            let actor = &mut Actor { id, world, squad: &mut self.squad };
            enemy.reload_latest(actor, now);
            enemy.tick(actor, now);
        }
        self.rats.reload_latest(&mut world.rats, now).inspect(|report| eprintln!("{report}"));
        self.rats.fill(enemy::variables::DISTANCE, &Vec::from_iter(world.rats.iter().map(|rat| rat.distance)));
        let is_due = |index: usize, rat: &Rat| rat.distance < 5.0 || (index + world.frame).is_multiple_of(8);
        Ok(self.rats.tick_where(&mut world.rats, now, is_due).map_or(Ok(()), Err)?)
    }

    pub fn save(&self, now: Time) -> Result<Saved> {
        Ok((self.enemies.iter().map(|enemy| enemy.save(now)).collect(), self.squad.save(now), self.rats.save(now)?))
    }

    pub fn restore((enemies, squad, rats): &Saved, world: &mut World, now: Time) -> Result<Ai> {
        let mut ai = Ai::new(&[], 0)?;
        ai.squad.restore(squad, now)?;
        for (id, save) in enemies.iter().enumerate() {
            let actor = &mut Actor { id, world, squad: &mut ai.squad };
            ai.enemies.push(Enemy::from_save(&ai.library, save, Resume, actor, now)?.0);
        }
        ai.rats.restore(rats, Resume, &mut world.rats, now)?;
        Ok(ai)
    }
}
