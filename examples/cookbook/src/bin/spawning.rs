//! Actions that make new agents and send messages to others. They queue both, since the agents are borrowed in a tick.

use aicc_runtime::{LoadError, Time};

mod summoner {
    include!(concat!(env!("OUT_DIR"), "/summoner.rs"));
}

enum Command {
    Spawn,
    Tell { sender: usize, event: summoner::Event },
}

struct Actor<'a> {
    id: usize,
    commands: &'a mut Vec<Command>,
}

impl summoner::Host for Actor<'_> {
    fn summon(&mut self) {
        self.commands.push(Command::Spawn);
    }

    fn command(&mut self, power: i32) {
        self.commands.push(Command::Tell { sender: self.id, event: summoner::Event::Order { power } });
    }

    fn charge(&mut self, power: i32) {
        println!("imp {} charges with power {power}", self.id);
    }
}

fn main() -> Result<(), LoadError> {
    let imp = summoner::load(include_bytes!(concat!(env!("OUT_DIR"), "/imp.aib")))?;
    let mut agents = vec![summoner::load(include_bytes!(concat!(env!("OUT_DIR"), "/summoner.aib")))?.spawn(0)];
    let mut commands = Vec::new();

    for second in 0..3 {
        for (id, agent) in agents.iter_mut().enumerate() {
            agent.tick(&mut Actor { id, commands: &mut commands }, Time::from_secs_f64(second.into()), &[]);
        }
        // All hear a message in the same frame, whether they tick before its sender or after.
        for command in commands.drain(..) {
            match command {
                Command::Spawn => agents.push(imp.spawn(agents.len() as u64)),
                Command::Tell { sender, event } => {
                    let others = agents.iter_mut().enumerate().filter(|&(id, _)| id != sender);
                    others.for_each(|(_, agent)| agent.send(event));
                }
            }
        }
        println!("after second {second} there are {} agents", agents.len());
    }
    Ok(())
}
