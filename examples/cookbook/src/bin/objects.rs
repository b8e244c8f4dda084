//! An object that brings its own behaviour, which an action runs as a second agent. The villager knows no benches.

use aicc_runtime::library::{BlobFolder, Error};
use aicc_runtime::{Agent, Call, Handle, Library, Status, Text, Time};

mod villager {
    include!(concat!(env!("OUT_DIR"), "/villager.rs"));
}
mod interaction {
    include!(concat!(env!("OUT_DIR"), "/interaction.rs"));
}

/// The level's objects, each with the name of its behaviour.
const OBJECTS: [&str; 1] = ["objects/bench"];

struct Body;

impl interaction::Host for Body {
    fn animate(&mut self, clip: Text) {
        println!("{}", clip.as_str());
    }
}

struct Villager<'a> {
    body: Body,
    /// A game that saves in mid-use saves this too.
    interaction: Option<Agent<interaction::Schema>>,
    library: &'a Library,
    now: Time,
}

impl villager::Host for Villager<'_> {
    fn nearest_object(&self) -> Handle {
        Handle::new(0)
    }

    fn interact(&mut self, call: Call, object: Handle) -> Status {
        if call.starting {
            let name = object.id().and_then(|id| OBJECTS.get(id as usize));
            let behaviour = name.and_then(|name| self.library.behaviour(interaction::Schema, name).ok());
            self.interaction = behaviour.map(|behaviour| behaviour.spawn(0));
        }
        self.interaction.as_mut().map_or(Status::Failure, |agent| agent.tick(&mut self.body, call.now, &[]).status)
    }

    fn halt_interact(&mut self) {
        if let Some(mut agent) = self.interaction.take() {
            agent.stop(&mut self.body, self.now);
        }
    }

    fn flee(&mut self, _: Call) -> Status {
        println!("run");
        Status::Running
    }
}

fn main() -> Result<(), Error> {
    let library = Library::builder().folder(BlobFolder::new(env!("OUT_DIR"))).load();
    let mut agent = library.behaviour(villager::Schema, "villager")?.spawn(0);
    let mut villager = Villager { body: Body, interaction: None, library: &library, now: Time::ZERO };
    for second in 0..3 {
        let now = Time::from_secs_f64(second.into());
        villager.now = now;
        agent.blackboard_mut().set_is_in_danger(second == 2);
        agent.tick(&mut villager, now, &[]);
    }
    Ok(())
}
