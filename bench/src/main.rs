//! Measures aicc beside hand-written code and other libraries: `cargo run --release -p aicc-bench`.
//!
//! # Ticks
//!
//! A workload is a file in `trees/`, compiled and loaded when the benchmark runs and called through the trait
//! generated from `schemas/`, and the same behaviour for each other engine. All run on one thread in one process.
//!
//! - **Inputs.** Each variable of each agent is a triangle wave. With `mixed` inputs every wave has its own phase and
//!   speed; with `alike` all agents share theirs. A frame's values are made off the clock, in columns. Copying them to
//!   where an engine reads them is timed apart from the tick.
//! - **Calls.** A leaf does two or three integer operations on its agent's hash, which takes in the order of calls,
//!   their arguments, starts and halts. After each round every hash is held against an untimed hand-written agent's,
//!   and a difference ends the run with status 1. Those agents also give the shares of the branches.
//! - **Time.** In a round each engine runs the same few frames, and the engine that goes first rotates. `ns` is the
//!   median over the rounds of the time for one agent in one frame, and `ratio` divides it by hand-written code's.
//!   Time in which another process had the core is left out, where the system can tell.
//!   Large crowds run few frames, so with `alike` inputs they meet only some of the branches.
//! - **Memory.** `bytes` is the heap that spawning asks for, for each agent: variables and handles included, the shared
//!   program and the allocator's overhead not. `allocations` is for one agent's tick, counted on untimed frames.
//!
//! To count the instructions of one row, divide this total by agents times frames:
//!
//! ```text
//! valgrind --tool=callgrind --toggle-collect='*timed_tick*' target/release/aicc-bench \
//!     --workloads goblin --engines aicc --agents 1000 --inputs mixed --frames 100
//! ```
//!
//! # The other sections
//!
//! | Section | `workload` in JSON | Method |
//! |---|---|---|
//! | `sizes` | `size-goblin` and so on | The stripped blob (`bytes`), and an agent's bytes beside its variables. |
//! | `build` | `build` | `cargo build --release` of a crate that only ticks one generated tree, after a change to that. The first row has only the interpreter. |
//! | `sleep` | `sleep` | Ticks agents that are all inside a long `Wait`, alone and as a crowd. |
//! | `reload` | `reload-goblin` and so on | Moves running agents to a newly loaded edit, so `ns` for each includes the matching of nodes, and divides that by the same engine's tick. |
//! | `growth` | `growth` | The heap that is live after the first reload and after the last, each to a newly loaded blob. |
//! | `watch` | `watch` | From just before a file is written until the watcher hands over its behaviour. |
//! | `foreign` | `foreign-c`, `foreign-csharp` | Builds the C library and the programs in `foreign/`, which set two variables and tick for each goblin, and fail if an engine makes other calls than the first. `ratio` is to that first: hand-written C, or a tree of C# node objects. Each thread has its own 1,000 goblins, and `ns` is its processor time. |
//! | `studio` | `studio-agents`, `studio-crowd`, `studio-csharp` | Builds a game with and without the `studio` feature, and has the two processes play frames in turns while it plays the page. `ns` is the median of nine rounds' mean frame: updating the link, writing the inputs and ticking. `of_without` divides that by the other game's. |
//! | `check` | `check` | The `aicc check` command in a process of its own, on all cores, from start to exit; `cpu_ns` adds up its threads. `bytes` is its peak heap, counted in a run that is not timed. |
//! | `limits` | `refuse` | The same, on files that it must refuse by naming a limit. |

mod clock;
mod engines;
mod heap;
mod inputs;
mod options;
mod report;
mod sections;
mod trace;
mod workloads;
mod world;

use std::io;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;

use options::Options;
use report::Report;

fn main() -> ExitCode {
    #[cfg(feature = "command")]
    if let Some(status) = sections::command::serve() {
        return status;
    }
    let options = Options::parse();
    if cfg!(debug_assertions) {
        eprintln!("warning: the times of a debug build say nothing; add `--release`");
    }
    match run(&options) {
        Err(error) if error.downcast_ref().map(io::Error::kind) != Some(io::ErrorKind::BrokenPipe) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(options: &Options) -> Result<()> {
    let mut report = Report::new(options.json);
    options.sections().iter().try_for_each(|section| section.run(options, &mut report))?;
    ensure!(!report.is_empty(), "none of the chosen workloads has any of the chosen engines");
    Ok(())
}
