//! A state's name, with those of the states around it.

use core::fmt;

use crate::format::{Container, StateId};

/// Displays as a state's whole path, such as `Combat.Melee`.
#[derive(Clone, Copy)]
pub struct StatePath<'a> {
    blob: Container<'a>,
    state: StateId,
}

impl<'a> StatePath<'a> {
    pub(crate) fn new(blob: Container<'a>, state: StateId) -> Self {
        StatePath { blob, state }
    }

    /// Which state it is, in its program.
    pub fn id(&self) -> StateId {
        self.state
    }

    /// The last part of the path.
    pub fn name(&self) -> &'a str {
        self.blob.states().row(self.state).map_or("", |row| self.blob.strings().get(row.name))
    }
}

impl fmt::Display for StatePath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parent = self.blob.states().parent(self.state);
        if parent > StateId::ROOT {
            write!(f, "{}.", StatePath::new(self.blob, parent))?;
        }
        f.write_str(self.name())
    }
}

impl fmt::Debug for StatePath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
