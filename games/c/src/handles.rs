//! The objects behind handles. A handle carries its slot's generation, so one that was freed is known for stale.

use std::any::Any;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use aicc_runtime::Behaviour;
use aicc_runtime::watch::Watcher;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use crate::AiccResult;
use crate::claimed::Entry;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::group::SharedGroup;
use crate::library::SharedLibrary;
use crate::lone::Lone;
use crate::members::{Members, Membership};
use crate::slots::{CacheLine, Slots};

/// A loaded tree or graph. All zeros is the null handle.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccBehaviour {
    id: u64,
}

/// One character that runs a behaviour, alone or as a member of a crowd. All zeros is the null handle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct AiccAgent {
    pub(crate) id: u64,
}

/// Many agents of one behaviour, which tick together. All zeros is the null handle.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccCrowd {
    pub(crate) id: u64,
}

/// The behaviours in some folders of blobs, by name. All zeros is the null handle.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccLibrary {
    id: u64,
}

/// The variables and tokens that some agents share. All zeros is the null handle.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccGroup {
    id: u64,
}

/// Watches some blobs. All zeros is the null handle.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccWatcher {
    id: u64,
}

// These are used by one call at a time.
pub(crate) static AGENTS: Slots<Entry<Lone>, CacheLine, 1> = Slots::new();
pub(crate) static CROWDS: Slots<Entry<Members>, CacheLine, 2> = Slots::new();
pub(crate) static MEMBERS: Slots<Membership, (), 3> = Slots::new();

pub(crate) fn no_room() -> Error {
    AiccResult::TooSmall.because("there is no room for more agents")
}

#[cold]
pub(crate) fn missing(noun: &str, id: u64) -> Error {
    match id {
        0 => AiccResult::Null.because(format!("the {noun} is the null handle")),
        _ => AiccResult::StaleHandle.because(format!("the {noun} was freed, or never made")),
    }
}

/// All that threads may share. It is never locked while a callback runs, so callbacks may load, spawn and tick.
static OBJECTS: LazyLock<RwLock<SlotMap<DefaultKey, Arc<dyn Any + Send + Sync>>>> = LazyLock::new(RwLock::default);

pub(crate) trait Handle: Copy {
    type Object: Any + Send + Sync;
    const NOUN: &str;

    fn from_id(id: u64) -> Self;

    fn id(self) -> u64;

    fn new(object: Self::Object) -> Self {
        let key = OBJECTS.write().unwrap_or_else(PoisonError::into_inner).insert(Arc::new(object));
        Self::from_id(key.data().as_ffi())
    }

    fn object(self) -> Result<Arc<Self::Object>> {
        let object = OBJECTS.read().unwrap_or_else(PoisonError::into_inner).get(key(self)).cloned();
        object.and_then(|object| object.downcast().ok()).ok_or_else(|| missing(Self::NOUN, self.id()))
    }

    /// As with `free`, the null handle is no error.
    fn free(self) -> Result {
        if self.id() != 0 {
            // Held until the table is unlocked again, since dropping an object may take long.
            let _object = self.object()?;
            OBJECTS.write().unwrap_or_else(PoisonError::into_inner).remove(key(self));
        }
        Ok(())
    }
}

fn key(handle: impl Handle) -> DefaultKey {
    KeyData::from_ffi(handle.id()).into()
}

macro_rules! handles {
    ($($handle:ident, $noun:literal, $object:ty;)*) => {$(
        impl Handle for $handle {
            type Object = $object;
            const NOUN: &str = $noun;

            fn from_id(id: u64) -> Self {
                Self { id }
            }

            fn id(self) -> u64 {
                self.id
            }
        }
    )*};
}

handles! {
    AiccBehaviour, "behaviour", Behaviour<Game>;
    AiccGroup, "group", SharedGroup;
    AiccLibrary, "library", SharedLibrary;
    AiccWatcher, "watcher", Watcher<Game>;
}
