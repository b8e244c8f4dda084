//! The objects behind handles. A handle carries its slot's generation, so one that was freed is known for stale.

use std::any::Any;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, RwLock, TryLockError};

use aicc_runtime::watch::Watcher;
use aicc_runtime::{Agent, Behaviour};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use crate::AiccResult;
use crate::error::Result;
use crate::game::Game;
use crate::group::SharedGroup;

/// A loaded tree or graph. All zeros is the null handle.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccBehaviour {
    id: u64,
}

/// One character that runs a behaviour. All zeros is the null handle.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccAgent {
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

/// Never locked while a callback runs, so callbacks may load, spawn and tick.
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
        let noun = Self::NOUN;
        if self.id() == 0 {
            return Err(AiccResult::Null.because(format!("the {noun} is the null handle")));
        }
        let object = OBJECTS.read().unwrap_or_else(PoisonError::into_inner).get(key(self)).cloned();
        let object = object.and_then(|object| object.downcast().ok());
        object.ok_or_else(|| AiccResult::StaleHandle.because(format!("the {noun} was freed, or never made")))
    }

    /// As with `free`, the null handle is no error.
    fn free(self, check: impl FnOnce() -> Result) -> Result {
        if self.id() != 0 {
            // Held until the table is unlocked again, since dropping an object may take long.
            let _object = self.object()?;
            check()?;
            OBJECTS.write().unwrap_or_else(PoisonError::into_inner).remove(key(self));
        }
        Ok(())
    }

    /// Runs `job` on the object, unless another call is doing so.
    fn with<T, R>(self, job: impl FnOnce(&mut T) -> Result<R>) -> Result<R>
    where
        Self: Handle<Object = Mutex<T>>,
    {
        match self.object()?.try_lock() {
            Ok(mut object) => job(&mut object),
            // An agent is sound whatever its bytes, so a panic in the middle of a call leaves it usable.
            Err(TryLockError::Poisoned(object)) => job(&mut object.into_inner()),
            Err(TryLockError::WouldBlock) => Err(AiccResult::Busy.because(format!(
                "the {} is busy: this call comes from one of its own callbacks, or another thread is using it",
                Self::NOUN
            ))),
        }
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
    AiccAgent, "agent", Mutex<Agent<Game>>;
    AiccGroup, "group", SharedGroup;
    AiccWatcher, "watcher", Watcher<Game>;
}
