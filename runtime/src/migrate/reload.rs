//! Moves running agents onto an edited behaviour, while the old one's code is still there to run.

use alloc::vec::Vec;

use super::placing::{Ending, Placement};
use super::{Actions, Migration, Reloaded, SourceAgent};
use crate::engine::Machine;
use crate::host::Waiting;
use crate::memory::AgentStorage;
use crate::{Behaviour, Bindings, Dispatch, Time};

/// Moves running agents from one behaviour to an edit of it.
pub(crate) struct Reload<'a, S> {
    old: &'a Behaviour<S>,
    new: &'a Behaviour<S>,
    migration: &'a Migration,
}

impl<S: Bindings> Reload<'_, S> {
    pub fn between<R>(old: &Behaviour<S>, new: &Behaviour<S>, job: impl FnOnce(Reload<'_, S>) -> R) -> R {
        new.with_migration(old.fingerprint(), old.layout(), |migration| job(Reload { old, new, migration }))
    }

    /// Fills `moved` with the bytes that `agent` has under the new behaviour.
    pub fn apply<H: ?Sized>(&self, agent: &mut [u8], moved: &mut [u8], seed: u64, host: &mut H, now: Time) -> Reloaded
    where
        S: Dispatch<H>,
    {
        let Reload { old, new, migration } = *self;
        let (layout, actions) = (old.layout(), Actions::Resume);
        let source = SourceAgent { layout, agent, seed, then: now, actions };
        let was_running = source.is_running();
        let (mut placement, report) = migration.place(source, new.layout(), moved, now);
        if !placement.endings.is_empty() {
            old.with_machine(agent, host, now, |machine| placement.endings.drain(..).for_each(|it| end(machine, it)));
        }
        // Hooks on the way out may have set variables.
        let source = SourceAgent { layout, agent, seed, then: now, actions };
        let mut report = migration.copy_variables(source, new.layout(), moved, now, report);
        migration.follow_params(new, moved, host, now);
        if was_running && (new.blob().is_graph() || placement.has_work()) {
            report.fault = new
                .with_machine(moved, host, now, |machine| migration.arrive(machine, new.layout().schema, &placement));
        }
        report
    }

    /// Adds waiting events to the end of `bytes`, as the new behaviour's schema has them.
    pub fn carry_events(&self, waiting: Waiting<'_>, bytes: &mut Vec<u8>) -> Reloaded {
        self.migration.carry_events(self.old.layout(), waiting, bytes)
    }
}

impl Placement {
    /// Whether a tree has any code to run.
    fn has_work(&self) -> bool {
        !(self.endings.is_empty() && self.started.is_empty() && self.resumptions.is_empty() && self.tokens.is_empty())
    }
}

/// On the old program.
fn end<S: Dispatch<A::Host>, A: AgentStorage>(old: &mut Machine<'_, S, A>, ending: Ending) {
    match ending {
        Ending::Halt(node) => old.halt_alone(node),
        Ending::Finally(node) => _ = old.blob.nodes().row(node).map(|row| old.run_routine(row.cleanup)),
        Ending::Exit(state) => _ = old.blob.states().row(state).map(|row| old.exit_alone(state, &row)),
    }
}

/// The bytes that an agent has under another build of the same source. Nothing runs.
pub(crate) fn copy_to_build<R: Bindings, S: Bindings>(
    old: &Behaviour<R>,
    agent: &[u8],
    build: &Behaviour<S>,
    now: Time,
) -> Vec<u8> {
    let (layout, mut memory) = (old.layout(), build.zeroed_agent());
    let source = SourceAgent { layout, agent, seed: 0, then: now, actions: Actions::Resume };
    build.with_migration(old.fingerprint(), layout, |migration| {
        let (_, report) = migration.place(source, build.layout(), &mut memory, now);
        migration.copy_variables(source, build.layout(), &mut memory, now, report);
    });
    memory
}
