//! Generated modules, in a crate that has neither `std` nor an allocator.

#![no_std]

pub mod examples;

macro_rules! generated {
    ($($visibility:vis $name:ident),*) => {$(
        #[doc = concat!("Generated from `", stringify!($name), ".ron`.")]
        $visibility mod $name {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".rs"));
        }
    )*};
}

// The private ones show that what a game leaves unused causes no warning.
generated!(pub awkward, pub empty, pub goblin, pub knight, pub player, pub scout, pub raider, pub chief, boss, hunter);
generated!(pub common, pub orc, fixtures);

/// Modules that share what they include.
pub mod kinds {
    include!(concat!(env!("OUT_DIR"), "/schemas.rs"));
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/games.md")]
mod manual {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
mod library {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/crowds.md")]
mod crowds {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/squads.md")]
mod squads {}

#[cfg(doctest)]
#[doc = include_str!("../released_programs.md")]
mod released {}
