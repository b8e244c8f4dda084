//! One name under one schema: its latest behaviour, and the way from each earlier one to that.

use std::any::Any;
use std::string::String;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::scanner::File;
use super::{Reason, Refusal, lock};
use crate::behaviour::Shared;
use crate::{Agent, Behaviour, Bindings, Crowd, Dispatch, Hosts, Reloaded, Time};

/// What a behaviour knows of its place in a library.
pub(crate) struct Version<S> {
    number: u32,
    history: Arc<History<S>>,
}

/// What all the versions of one behaviour share.
struct History<S> {
    name: String,
    /// Only a hint of whether to take the lock, which does the ordering.
    latest_number: AtomicU32,
    /// The library keeps it alive. A strong pointer would be a cycle.
    latest: Mutex<Weak<Shared<S>>>,
}

impl<S> Version<S> {
    pub fn name(&self) -> &str {
        &self.history.name
    }
}

impl<S> Behaviour<S> {
    /// The version that has replaced it in its library, if any has.
    #[inline]
    pub fn newer(&self) -> Option<Behaviour<S>> {
        let Version { number, history } = self.0.version.get()?;
        let is_replaced = history.latest_number.load(Ordering::Relaxed) != *number;
        is_replaced.then(|| lock(&history.latest).upgrade())?.map(Behaviour)
    }
}

impl<S: Bindings> Agent<S> {
    /// [Reloads](Agent::reload) it if its library has a newer version of its behaviour. If not, this is next to free.
    #[inline]
    pub fn reload_latest<H: ?Sized>(&mut self, host: &mut H, now: Time) -> Option<Reloaded>
    where
        S: Dispatch<H>,
    {
        Some(self.reload(&self.behaviour().newer()?, host, now))
    }
}

impl<S: Bindings> Crowd<S> {
    /// [Reloads](Crowd::reload) it if its library has a newer version of its behaviour.
    #[must_use = "with a host missing, no agent moves"]
    pub fn reload_latest<G: Hosts + ?Sized>(&mut self, hosts: &mut G, now: Time) -> Option<Reloaded>
    where
        S: Dispatch<G::Host>,
    {
        Some(self.reload(&self.behaviour().newer()?, hosts, now))
    }
}

pub(super) struct Link<S> {
    schema: S,
    history: Arc<History<S>>,
    behaviour: Behaviour<S>,
    /// The file that the behaviour is from, or that should have replaced it.
    #[cfg_attr(not(feature = "watch"), expect(dead_code))]
    file: Arc<File>,
    /// Why that file does not run under this schema, though it may be sound.
    refusal: Option<Arc<Refusal>>,
}

/// A [`Link`] of any schema.
pub(super) trait AnyLink: Any + Send {
    /// Takes up the files that now have its name. The behaviour stays if they give none.
    #[cfg(feature = "watch")]
    fn update(&mut self, files: &[Arc<File>]);

    fn refusal(&self) -> Option<Arc<Refusal>>;
}

impl<S: Bindings + Clone + Send + Sync + 'static> Link<S> {
    /// Links the last of the files that fits the schema, so that a broken mod leaves the game's own behaviour.
    pub fn new(schema: S, name: &str, files: &[Arc<File>]) -> Result<Link<S>, Option<Arc<Refusal>>> {
        let mut passed_over = None;
        for file in files.iter().rev() {
            match load(&schema, file) {
                Some(Ok(behaviour)) => {
                    let history =
                        Arc::new(History { name: name.into(), latest_number: 0.into(), latest: Mutex::default() });
                    let (wanted, refusal) = passed_over.unzip();
                    let link = Link { schema, history, behaviour, file: Arc::clone(wanted.unwrap_or(file)), refusal };
                    link.publish();
                    return Ok(link);
                }
                Some(Err(refusal)) => _ = passed_over.get_or_insert((file, refusal)),
                None => {}
            }
        }
        Err(passed_over.map(|(_, refusal)| refusal).or_else(|| files.last()?.refusal.clone()))
    }

    pub fn behaviour(&self) -> Behaviour<S> {
        self.behaviour.clone()
    }

    /// The behaviour of a link, if that is for this very schema.
    pub fn behaviour_of(link: &dyn AnyLink, schema: &S) -> Option<Behaviour<S>> {
        let link = (link as &dyn Any).downcast_ref::<Link<S>>()?;
        // Two registries have one type, and may even declare the same things with different closures.
        let is_same = size_of::<S>() == 0 || std::ptr::eq(link.schema.schema(), schema.schema());
        is_same.then(|| link.behaviour())
    }

    /// Makes its behaviour the one that earlier versions lead to.
    fn publish(&self) {
        let mut latest = lock(&self.history.latest);
        let number = self.history.latest_number.load(Ordering::Relaxed).wrapping_add(1);
        _ = self.behaviour.0.version.set(Version { number, history: Arc::clone(&self.history) });
        *latest = Arc::downgrade(&self.behaviour.0);
        self.history.latest_number.store(number, Ordering::Relaxed);
    }
}

impl<S: Bindings + Clone + Send + Sync + 'static> AnyLink for Link<S> {
    #[cfg(feature = "watch")]
    fn update(&mut self, files: &[Arc<File>]) {
        let Some(file) = files.iter().rfind(|file| file.blob.is_some()).or(files.last()) else {
            let reason = Reason::Unreadable(std::io::ErrorKind::NotFound.into());
            self.refusal = Some(Arc::new(Refusal { path: self.file.path.clone(), reason }));
            return;
        };
        if Arc::ptr_eq(file, &self.file) {
            return;
        }
        (self.file, self.refusal) = (Arc::clone(file), file.refusal.clone());
        match load(&self.schema, file) {
            Some(Ok(edited)) if edited.fingerprint() != self.behaviour.fingerprint() => {
                self.behaviour = edited;
                self.publish();
            }
            Some(Err(refusal)) => _ = self.refusal.get_or_insert(refusal),
            Some(Ok(_)) | None => {}
        }
    }

    fn refusal(&self) -> Option<Arc<Refusal>> {
        self.refusal.clone()
    }
}

/// Gives `None` for a file that has never been good.
fn load<S: Bindings + Clone>(schema: &S, file: &File) -> Option<Result<Behaviour<S>, Arc<Refusal>>> {
    let refusal = |error| Arc::new(Refusal { path: file.path.clone(), reason: Reason::Unloadable(error) });
    Some(Behaviour::load(schema.clone(), file.blob.as_ref()?).map_err(refusal))
}
