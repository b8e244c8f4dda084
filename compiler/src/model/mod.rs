//! Files as the checker hands them on: every name resolved and every type right.
//!
//! A model exists only for a file without errors, so nothing that reads one can fail on it. Spans lie in the
//! `source` of the behaviour or scenario around them.

#![allow(missing_docs)]

mod behaviour;
mod expression;
mod graph;
mod hook;
mod list;
mod node;
mod scenario;
mod schema;
mod value;

use std::sync::Arc;

pub use behaviour::*;
pub use expression::*;
pub use graph::*;
pub use hook::*;
pub use list::ListFields;
pub use node::*;
pub use scenario::*;
pub use schema::*;
pub use value::*;

use crate::base::{Source, Span};

/// What one file holds.
#[derive(Clone, Debug)]
pub enum File {
    Schema(Arc<Schema>),
    Behaviour(Arc<Behaviour>),
    Scenario(Arc<Scenario>),
}

/// A place in any file.
#[derive(Clone, Debug)]
pub struct Site {
    pub source: Arc<Source>,
    pub span: Span,
}

/// What everything that a game or a designer declares has.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    /// Its `///` comment, without the slashes.
    pub doc: String,
    /// Where the name stands.
    pub site: Site,
}

impl Declaration {
    /// For a variable or a token of a group, the group's name and its own.
    pub fn split_name(&self) -> (&str, &str) {
        self.name.split_once('.').unwrap_or(("", &self.name))
    }
}
