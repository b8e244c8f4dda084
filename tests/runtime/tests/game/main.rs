//! The runtime's tests that need a compiler. They are one binary, since each more would cost a link.

/// The blob that the build script made of a behaviour.
macro_rules! blob {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".aib"))
    };
}

mod accents;
mod allocations;
mod cases;
mod conformance;
mod crowd_mistakes;
mod crowd_saves;
mod crowds;
mod damage;
mod delta_time;
mod determinism;
mod generated;
mod generated_crowds;
mod generated_squads;
mod groups;
mod handles;
mod hosts;
mod kinds;
mod library;
mod listener;
mod lists;
mod loading;
mod names;
mod old_formats;
mod parity;
mod playing;
mod recording;
mod registry;
mod saved_scenarios;
mod saves;
mod seeds;
mod sending;
mod studio;
mod tuning;
mod viewing;

use std::io;
use std::path::Path;

use aicc_compiler::model::File;
use aicc_compiler::{Compiled, Compiler, Sources, lower};
use aicc_runtime::{Behaviour, Time, dynamic};

/// The time of a tick, at ten a second.
fn tenth(tick: u64) -> Time {
    Time::from_nanos(tick * 100_000_000)
}

/// Compiles one file that needs no other.
fn compile(source: &str) -> Compiled {
    struct Only<'a>(&'a str);

    impl Sources for Only<'_> {
        fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
            Ok(self.0.into())
        }
    }

    Compiler::new(Only(source)).compile("test.ron")
}

/// Compiles a behaviour, and loads it with its own schema.
fn load(source: &str) -> Behaviour<dynamic::Schema> {
    let compiled = compile(source);
    let Some(File::Behaviour(model)) = compiled.model else { panic!("{:#?}", compiled.diagnostics) };
    Behaviour::load(dynamic::Schema::new(lower::schema(&model.schema)).unwrap(), &compiled.blob.unwrap()).unwrap()
}

/// The blob of a tree with an inline schema of these fields.
fn tree(schema: &str, root: &str) -> Vec<u8> {
    let compiled = compile(&format!("Tree(schema: Schema({schema}), root: {root})"));
    compiled.blob.unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics))
}
