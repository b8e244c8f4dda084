//! The parts of the report, each of which measures one thing.

mod building;
#[cfg(feature = "command")]
mod check;
#[cfg(feature = "command")]
pub mod command;
#[cfg(feature = "command")]
mod foreign;
mod growth;
#[cfg(feature = "command")]
mod limits;
mod matching;
mod project;
mod reload;
#[cfg(feature = "command")]
mod scaling;
mod sizes;
mod sleep;
#[cfg(feature = "command")]
mod studio;
mod ticks;
mod watch;

use anyhow::Result;
use clap::ValueEnum;

use crate::options::Options;
use crate::report::Report;
use crate::workloads::{Boss, Goblin, Player, Shooter, Wide};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Section {
    /// Every engine on the same frames
    Ticks,
    /// The bytes of a blob and of an agent
    Sizes,
    /// The time to compile a behaviour as Rust
    Build,
    /// An agent that only waits, alone and in a crowd
    Sleep,
    /// Moving agents to an edited behaviour
    Reload,
    /// Working a reload out, for large trees
    Matching,
    /// The heap over many reloads
    Growth,
    /// From saving a file to holding its behaviour, and the cost of watching
    Watch,
    /// Goblins from C and from C#, which needs `cc`, `mcs` and `mono`
    #[cfg(feature = "command")]
    Foreign,
    /// What the studio costs a game's frames
    #[cfg(feature = "command")]
    Studio,
    /// `aicc check` on many files, and on large ones
    #[cfg(feature = "command")]
    Check,
    /// `aicc check` on files that are over a limit
    #[cfg(feature = "command")]
    Limits,
    /// `aicc check` and `aicc test` with large schemas
    #[cfg(feature = "command")]
    Scaling,
}

/// Calls a function that is generic over the workload for each one that the options allow.
macro_rules! for_workloads {
    ($module:ident, $options:ident, $report:ident) => {
        for_workloads!($module, $options, $report, Goblin Wide Player Boss Shooter)
    };
    ($module:ident, $options:ident, $report:ident, $($workload:ident)+) => {{
        $(if $options.has_workload(<$workload as crate::workloads::Workload>::NAME) {
            $module::run::<$workload>($options, $report)?;
        })+
        Ok(())
    }};
}

impl Section {
    pub fn run(self, options: &Options, report: &mut Report) -> Result<()> {
        match self {
            Section::Ticks => for_workloads!(ticks, options, report),
            Section::Sizes => for_workloads!(sizes, options, report),
            Section::Build => building::run(report),
            Section::Sleep => sleep::run(report),
            Section::Reload => for_workloads!(reload, options, report),
            Section::Matching => matching::run(report),
            Section::Growth => growth::run(report),
            Section::Watch => watch::run(report),
            #[cfg(feature = "command")]
            Section::Foreign => foreign::run(report),
            #[cfg(feature = "command")]
            Section::Studio => studio::run(report),
            #[cfg(feature = "command")]
            Section::Check => check::run(report),
            #[cfg(feature = "command")]
            Section::Limits => limits::run(report),
            #[cfg(feature = "command")]
            Section::Scaling => scaling::run(report),
        }
    }
}
