//! A program that owns its blob, and that agents hold on to.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;

use crate::format::Magic;
use crate::host::Waiting;
use crate::link::{Fit, accents, parameters};
use crate::memory::Layout;
use crate::migrate::Migration;
use crate::program::Adapter;
use crate::{Agent, Bindings, LoadError, Origin, Program};

/// What a blob may need before it links, and what only a program that owns its bytes has room for.
const ADAPTERS: [Adapter<Box<[u8]>>; 2] = [
    (|blob, game| accents::respell(blob, Magic::Blob, &[game.0]).map(Box::from), Fit::Exact),
    (|blob, game| parameters::adapt_calls(blob, game).map(Box::from), Fit::ByName),
];

/// A loaded tree or graph. Clones share it, and it dereferences to its [`Program`].
pub struct Behaviour<S>(pub(crate) Arc<Shared<S>>);

pub(crate) struct Shared<S> {
    program: Program<S, Box<[u8]>>,
    /// As it was given. Linking rewrites the program's copy for good, and a recording needs one that can be loaded.
    unlinked: Box<[u8]>,
    /// The bytes of each event that waits for a tick.
    event_size: usize,
    /// Cached migrations into this program, keyed by the old program's fingerprint.
    #[cfg(feature = "std")]
    migrations: [std::sync::OnceLock<(u64, Migration)>; 8],
    /// Which version of which file it is, if a library loaded it.
    #[cfg(feature = "library")]
    pub(crate) version: std::sync::OnceLock<crate::library::Version<S>>,
    /// The breakpoints for its kind, which a new agent takes on before its first tick.
    #[cfg(feature = "studio")]
    pub(crate) watch: std::sync::Mutex<alloc::sync::Weak<crate::studio::Watch>>,
}

impl<S: Bindings> Behaviour<S> {
    /// Copies, verifies and links a blob.
    ///
    /// # Errors
    ///
    /// If the bytes are truncated, damaged, foreign or newer, or need what the game does not register.
    pub fn load(bindings: S, blob: &[u8]) -> Result<Self, LoadError> {
        let program = Program::load_adapted(bindings, blob.into(), &ADAPTERS)?;
        Ok(Behaviour(Arc::new(Shared {
            event_size: Waiting::event_size(program.layout().schema),
            program,
            unlinked: blob.into(),
            #[cfg(feature = "std")]
            migrations: Default::default(),
            #[cfg(feature = "library")]
            version: Default::default(),
            #[cfg(feature = "studio")]
            watch: Default::default(),
        })))
    }

    /// A new agent, whose random numbers follow from `seed`.
    pub fn spawn(&self, seed: u64) -> Agent<S> {
        let mut memory = self.zeroed_agent();
        let _right_size = self.spawn_in(&mut memory, seed);
        Agent::new(self, memory, seed)
    }

    /// The behaviour and the schema that it was compiled from. One from a library goes by its name there.
    pub fn origin(&self) -> Option<Origin<'_>> {
        let compiled = self.0.program.origin();
        #[cfg(feature = "library")]
        if let Some(version) = self.0.version.get() {
            return Some(Origin { behaviour: version.name(), schema: compiled.and_then(|origin| origin.schema) });
        }
        compiled
    }

    /// The blob that it was loaded from.
    #[doc(hidden)]
    pub fn unlinked_blob(&self) -> &[u8] {
        &self.0.unlinked
    }

    pub(crate) fn zeroed_agent(&self) -> Vec<u8> {
        vec![0; self.agent_size()]
    }

    pub(crate) fn event_size(&self) -> usize {
        self.0.event_size
    }

    /// Splits an [`Agent`]'s memory into its state and the events that wait behind that.
    pub(crate) fn split<'a>(&self, memory: &'a mut [u8]) -> (&'a mut [u8], Waiting<'a>) {
        let (state, events) = memory.split_at_mut(self.agent_size());
        (state, Waiting::new(events, self.event_size()))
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
