//! An agent whose behaviour has not loaded yet, for engines that load in the background.

mod change;
mod pending;
mod tracked;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use self::change::{Change, OwnedValue};
pub(super) use self::pending::Pending;
pub use self::tracked::Tracked;
use super::restore::{OpenSave, restore_started};
use super::{Actions, Reloaded, Save};
use crate::format::{Container, Directory, EntryKind, Interface, Item, Magic, Raw};
use crate::host::Event;
use crate::{Agent, Behaviour, Bindings, Dispatch, Handle, LoadError, Time, Value, ValueError, View};

/// Takes all that an [`Agent`] takes, and keeps it until there is a behaviour, also through a save.
pub struct Draft<S> {
    bindings: S,
    pending: Pending,
    /// Laid out by the game's schema alone.
    blackboard: Box<[u8]>,
    /// By offset, the variables that typed setters have written, which `pending` does not hold yet.
    is_written: Box<[bool]>,
}

impl<S: Bindings> Draft<S> {
    /// One with every variable at its default.
    pub fn new(bindings: S) -> Self {
        let blackboard: Box<[u8]> = with_schema(&bindings, |schema| schema.blackboard().into());
        Draft { bindings, pending: Pending::default(), is_written: vec![false; blackboard.len()].into(), blackboard }
    }

    /// Seeds its random numbers, unless it goes on from an agent that has its own.
    pub fn set_seed(&mut self, seed: u64) {
        self.pending.seed = Some(seed);
    }

    /// Has it go on from a save, whose variables it shows at once. One that is unsound is refused when it starts.
    pub fn restore(&mut self, save: Save, actions: Actions) {
        let mut restored = Pending::read(&save, actions).unwrap_or_else(|_| Pending::after(save, actions));
        restored.seed = restored.seed.or(self.pending.seed);
        self.with_variables().changes.into_iter().for_each(|change| restored.push(change));
        self.pending = restored;
        self.show_variables();
    }

    /// Whether it is to go on with the actions of a save.
    pub fn resumes_actions(&self) -> bool {
        matches!(self.pending.base, Some((_, Actions::Resume)))
    }

    /// Brings the blackboard up to date with its save and its changes.
    fn show_variables(&mut self) {
        let Draft { bindings, pending, blackboard, is_written } = self;
        with_schema(bindings, |schema| {
            let mut show = |name: &str, value: Value<'_>| _ = store(schema, name, value, blackboard, is_written);
            if let Some((save, _)) = &pending.base {
                let _refused_later = OpenSave::read(save.as_ref(), Magic::Save, None, |save| {
                    let view = View::new(save.layout, save.only_agent()?.state, Time::ZERO);
                    let names = save.layout.schema.of_kind(EntryKind::Variable).map(|variable| variable.name());
                    names.filter_map(|name| Some((name, view.get(name)?))).for_each(|(name, value)| show(name, value));
                    Ok(())
                });
            }
            for change in &pending.changes {
                if let Change::Set(name, value) = change {
                    show(name, value.get());
                }
            }
        });
    }

    /// Its variables, typed.
    pub fn blackboard(&self) -> S::Blackboard<&[u8]> {
        S::blackboard(&*self.blackboard)
    }

    /// Its variables, typed and open to change.
    pub fn blackboard_mut(&mut self) -> S::Blackboard<Tracked<'_>> {
        S::blackboard(Tracked { bytes: &mut self.blackboard, is_written: &mut self.is_written })
    }

    /// Sets a variable. Only a mistake that the schema shows is an error; others are losses when it starts.
    pub fn set(&mut self, name: &str, value: Value<'_>) -> Result<(), ValueError> {
        let change = Change::Set(name.into(), OwnedValue::new(value).ok_or(ValueError::WrongType)?);
        let Draft { bindings, blackboard, is_written, .. } = self;
        if let Some(error) = with_schema(bindings, |schema| store(schema, name, value, blackboard, is_written).err()) {
            return Err(error);
        }
        self.pending.push(change);
        Ok(())
    }

    /// Overrides a parameter. If the behaviour has none such, that is a loss when it starts.
    pub fn tune(&mut self, name: &str, value: Value<'_>) -> Result<(), ValueError> {
        self.pending.push(Change::Tune(name.into(), OwnedValue::new(value).ok_or(ValueError::WrongType)?));
        Ok(())
    }

    /// Takes a `tune` back, also one in its save.
    pub fn untune(&mut self, name: &str) {
        self.pending.push(Change::Untune(name.into()));
    }

    /// Keeps an event for its first tick.
    pub fn send(&mut self, event: S::Event) {
        let change = with_schema(&self.bindings, |schema| {
            let declared = schema.of_kind(EntryKind::Event).find(|it| it.link() == usize::from(event.id().0))?;
            let fields = declared.members().enumerate().filter_map(|(at, it)| named(schema, it, event.field(at)));
            Some(Change::Send(declared.name().into(), fields.collect()))
        });
        self.pending.changes.extend(change);
    }

    /// Has it halt what its save was doing.
    pub fn stop(&mut self) {
        self.pending.push(Change::Stop);
    }

    /// Replaces its handles as [`Save::map_handles`] does.
    pub fn map_handles(&mut self, mut map: impl FnMut(Handle) -> Handle) {
        self.pending = self.with_variables();
        if let Some((base, _)) = &mut self.pending.base {
            let _refused_later = base.map_handles_in_place(&self.bindings, &mut map);
        }
        self.pending.changes.iter_mut().for_each(|change| change.map_handles(&mut map));
        self.show_variables();
    }

    /// All of it, for [`Draft::restore`] or [`Agent::restore`].
    pub fn save(&self) -> Save {
        self.with_variables().write()
    }

    /// The agent, and what it could not keep. If its save is refused, it has all the rest, and the error says why.
    pub fn start<H: ?Sized>(
        &self,
        behaviour: &Behaviour<S>,
        default_seed: u64,
        host: &mut H,
        now: Time,
    ) -> (Agent<S>, Option<Reloaded>, Option<LoadError>)
    where
        S: Dispatch<H>,
    {
        self.with_variables().start(behaviour, default_seed, host, now)
    }

    /// What is pending, with what typed setters have written.
    fn with_variables(&self) -> Pending {
        let mut pending = self.pending.clone();
        let changed: Vec<_> = with_schema(&self.bindings, |schema| {
            let written =
                schema.of_kind(EntryKind::Variable).filter(|it| self.is_written.get(it.link()) == Some(&true));
            written.filter_map(|it| named(schema, it, Raw::load(&self.blackboard, it.link(), it.width()))).collect()
        });
        changed.into_iter().for_each(|(name, value)| pending.push(Change::Set(name, value)));
        pending
    }
}

/// What an agent becomes by a save of either kind.
pub(crate) fn restore<S: Dispatch<H>, H: ?Sized>(
    agent: &Agent<S>,
    save: &[u8],
    actions: Actions,
    host: &mut H,
    now: Time,
) -> Result<(Agent<S>, Reloaded), LoadError> {
    if Magic::of_save(save) != Magic::Draft {
        return restore_started(&agent.behaviour, save, actions, host, now);
    }
    let (agent, report, refusal) = Pending::read(save, actions)?.start(&agent.behaviour, agent.seed, host, now);
    refusal.map_or(Ok((agent, report.unwrap_or_default())), Err)
}

fn named(schema: Interface<'_>, item: Item<'_>, raw: Raw) -> Option<(String, OwnedValue)> {
    Some((item.name().into(), OwnedValue::new(schema.decode(item.ty()?, raw)?)?))
}

/// Writes a variable, if the schema has it, in place of what a typed setter wrote.
fn store(
    schema: Interface<'_>,
    name: &str,
    value: Value<'_>,
    blackboard: &mut [u8],
    is_written: &mut [bool],
) -> Result<(), ValueError> {
    if let Some(variable) = schema.find(EntryKind::Variable, name) {
        let raw = variable.ty().and_then(|ty| schema.encode(ty, value)).ok_or(ValueError::WrongType)?;
        raw.store(blackboard, variable.link(), variable.width());
        is_written.get_mut(variable.link()).into_iter().for_each(|is_written| *is_written = false);
    }
    Ok(())
}

/// No behaviour loads under a schema that cannot be read, and the loader says why.
fn with_schema<R: Default>(bindings: &impl Bindings, job: impl FnOnce(Interface<'_>) -> R) -> R {
    let bytes = bindings.schema();
    let Ok(directory) = Directory::read(bytes, Magic::Schema) else { return R::default() };
    job(Container { bytes, directory: &directory }.interface())
}
