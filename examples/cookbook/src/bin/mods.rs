//! A shipped game that compiles its players' `.ron` files as it starts.

use aicc_compiler::SourceFolder;
use aicc_runtime::library::{BlobFolder, Error};
use aicc_runtime::{Call, Library, Status, Text, Time};

mod drone {
    include!(concat!(env!("OUT_DIR"), "/drone.rs"));
}

struct Body<'a>(&'a str);

impl drone::Host for Body<'_> {
    fn say(&mut self, words: Text) {
        println!("{}: {}", self.0, words.as_str());
    }

    fn hover(&mut self, _: Call) -> Status {
        Status::Running
    }
}

fn main() -> Result<(), Error> {
    // The game ships its schemas too, for mods to be checked against.
    let mods = SourceFolder::new("mods").schemas("schemas");
    let library = Library::builder().folder(BlobFolder::new(env!("OUT_DIR"))).folder(mods).load();
    library.problems().for_each(|problem| eprintln!("{problem}"));

    for found in library.behaviours().filter(|found| found.schema == Some("drone")) {
        let mut agent = library.behaviour(drone::Schema, found.behaviour)?.spawn(0);
        for _ in 0..2 {
            agent.tick(&mut Body(found.behaviour), Time::ZERO, &[]);
        }
    }
    Ok(())
}
