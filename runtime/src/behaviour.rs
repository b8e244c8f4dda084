//! A program that owns its blob, and that agents hold on to.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;
use core::fmt;
use core::ops::Deref;

use crate::reload::{Departure, Migration};
use crate::view::Layout;
use crate::{Actions, Agent, Bindings, Dispatch, LoadError, Program, Reloaded, Time};

/// A loaded tree or graph. Clones share it, and it dereferences to its [`Program`].
pub struct Behaviour<S>(Arc<Shared<S>>);

struct Shared<S> {
    program: Program<S, Box<[u8]>>,
    /// The ways here from other programs, by their fingerprints. Agents come from one, and saves from a few.
    #[cfg(feature = "std")]
    migrations: [std::sync::OnceLock<(u64, Migration)>; 8],
}

impl<S: Bindings> Behaviour<S> {
    /// Copies, verifies and links a blob.
    ///
    /// # Errors
    ///
    /// If the bytes are truncated, damaged, foreign or newer, or need what the game does not register.
    pub fn load(bindings: S, blob: &[u8]) -> Result<Self, LoadError> {
        Ok(Behaviour(Arc::new(Shared {
            program: Program::load(bindings, blob.into())?,
            #[cfg(feature = "std")]
            migrations: Default::default(),
        })))
    }

    /// A new agent, whose random numbers follow from `seed`.
    pub fn spawn(&self, seed: u64) -> Agent<S> {
        let mut memory = self.blank();
        let _right_size = self.spawn_in(&mut memory, seed);
        Agent { behaviour: self.clone(), memory, seed }
    }

    pub(crate) fn blank(&self) -> Box<[u8]> {
        vec![0; self.agent_size()].into()
    }

    pub(crate) fn with_migration<R>(&self, fingerprint: u64, old: Layout<'_>, job: impl FnOnce(&Migration) -> R) -> R {
        #[cfg(feature = "std")]
        for slot in &self.0.migrations {
            let (known, migration) = slot.get_or_init(|| (fingerprint, Migration::new(old, self)));
            if *known == fingerprint {
                return job(migration);
            }
        }
        let _ = fingerprint;
        job(&Migration::new(old, self))
    }

    /// Lends `job` the way here from another behaviour.
    pub(crate) fn with_move_from<R>(&self, old: &Behaviour<S>, job: impl FnOnce(Move<'_, S>) -> R) -> R {
        self.with_migration(old.fingerprint(), old.layout(), |migration| job(Move { old, new: self, migration }))
    }
}

/// The way from one behaviour to an edit of it.
pub(crate) struct Move<'a, S> {
    old: &'a Behaviour<S>,
    new: &'a Behaviour<S>,
    migration: &'a Migration,
}

impl<S: Bindings> Move<'_, S> {
    /// Fills `moved` with the bytes that `agent` has under the new behaviour.
    pub fn take<H: ?Sized>(&self, agent: &mut [u8], moved: &mut [u8], seed: u64, host: &mut H, now: Time) -> Reloaded
    where
        S: Dispatch<H>,
    {
        let Move { old, new, migration } = *self;
        let layout = old.layout();
        let before = Departure { layout, agent, seed, then: now, actions: Actions::Resume };
        // An agent that was not running waits for its next tick.
        let graph_goes_on = new.blob().is_graph() && before.is_running();
        let mut report = migration.carry(before, new.blob(), moved, now);
        let newly_done = migration.newly_done(before, new.blob(), moved);
        if report.lanes_restarted + report.states_left > 0 || layout.blob.is_graph() != new.blob().is_graph() {
            // Hooks on the way out may set variables, so those are carried again.
            old.run(agent, host, now, &[], |machine| migration.retire(machine));
            let after = Departure { layout, agent, seed, then: now, actions: Actions::Resume };
            migration.carry(after, new.blob(), moved, now);
        }
        if graph_goes_on {
            report.fault = new.run(moved, host, now, &[], |machine| migration.arrive(machine, &newly_done));
        }
        report
    }
}

impl<S> Clone for Behaviour<S> {
    fn clone(&self) -> Self {
        Behaviour(Arc::clone(&self.0))
    }
}

impl<S> Deref for Behaviour<S> {
    type Target = Program<S, Box<[u8]>>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0.program
    }
}

impl<S: Bindings> fmt::Debug for Behaviour<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.program.fmt(f)
    }
}
