//! Compiles the examples on the plugin's page. The tests are here too, so that the plugin needs no build script.

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/bevy.md")]
struct Page;
