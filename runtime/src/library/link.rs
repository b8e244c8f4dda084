//! One name under one schema: its latest behaviour, and the way from each earlier one to that.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::string::String;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::vec::Vec;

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

#[cfg_attr(not(feature = "watch"), expect(dead_code))]
pub(super) struct Link<S> {
    schema: S,
    history: Arc<History<S>>,
    behaviour: Behaviour<S>,
    /// The file that the behaviour is from.
    path: PathBuf,
    /// All the files of its name, as it last saw them.
    files: Vec<Arc<File>>,
    /// Why the last of those does not run under this schema, though it may be sound.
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
    /// Fails if none of the files fits the schema.
    pub fn new(schema: S, name: &str, files: &[Arc<File>]) -> Result<Link<S>, Option<Arc<Refusal>>> {
        let Choice { fitting, refusal } = Choice::among(files, &schema, None);
        let Some((behaviour, path)) = fitting else { return Err(refusal.or_else(|| files.last()?.refusal.clone())) };
        let history = Arc::new(History { name: name.into(), latest_number: 0.into(), latest: Mutex::default() });
        let link = Link { schema, history, behaviour, path, files: files.into(), refusal };
        link.publish();
        Ok(link)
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
        if files.iter().map(Arc::as_ptr).eq(self.files.iter().map(Arc::as_ptr)) {
            return;
        }
        self.files = files.into();
        let Some(wanted) = files.iter().rfind(|file| file.blob.is_some()).or(files.last()) else {
            let reason = Reason::Unreadable(std::io::ErrorKind::NotFound.into());
            self.refusal = Some(Arc::new(Refusal { path: self.path.clone(), reason }));
            return;
        };
        let Choice { fitting, refusal } = Choice::among(files, &self.schema, Some(&self.path));
        self.refusal = wanted.refusal.clone().or(refusal);
        let Some((edited, path)) = fitting else { return };
        self.path = path;
        if edited.fingerprint() != self.behaviour.fingerprint() {
            self.behaviour = edited;
            self.publish();
        }
    }

    fn refusal(&self) -> Option<Arc<Refusal>> {
        self.refusal.clone()
    }
}

/// Which of the files of one name is to run under a schema.
struct Choice<S> {
    /// The last that fits, so that a broken mod leaves the game's own behaviour.
    fitting: Option<(Behaviour<S>, PathBuf)>,
    /// Of the last that does not, if that comes later.
    refusal: Option<Arc<Refusal>>,
}

impl<S: Bindings + Clone> Choice<S> {
    /// No file before the one that is `running` is chosen, since the last good version of that stays.
    fn among(files: &[Arc<File>], schema: &S, running: Option<&Path>) -> Choice<S> {
        let mut refusal = None;
        for (path, blob) in files.iter().rev().filter_map(|file| Some((&file.path, file.blob.as_ref()?))) {
            let reason = match Behaviour::load(schema.clone(), blob) {
                Ok(behaviour) => return Choice { fitting: Some((behaviour, path.clone())), refusal },
                Err(error) => Reason::Unloadable(error),
            };
            refusal.get_or_insert_with(|| Arc::new(Refusal { path: path.clone(), reason }));
            if running == Some(path) {
                break;
            }
        }
        Choice { fitting: None, refusal }
    }
}
