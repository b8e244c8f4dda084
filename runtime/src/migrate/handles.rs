//! Finds every `Handle` in a save, for a game whose entities have other ids after loading.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use unicode_normalization::UnicodeNormalization;

use super::draft::Pending;
use super::restore::{INCOMPLETE, OpenSave};
use super::{Actions, Save, SavedIndex, SourceAgent, events, group};
use crate::format::{
    Container, Data, Directory, EntryKind, Field, Header, InboxHead, Interface, Item, Magic, Node, NodeId, NodeKind,
    Role, Section, action_shape, checksum, short_hash,
};
use crate::group::GroupLayout;
use crate::host::Event;
use crate::limits::KEPT_EVENTS;
use crate::memory::{Layout, Located};
use crate::{Agent, Bindings, Handle, LoadError, Time, Type};

impl Save {
    /// Replaces each handle in it by what `map` gives for that, for a game whose entities get other ids when it loads.
    ///
    /// It reaches variables, tuned `params`, the memory of running actions, and the data of events. `map` is not asked
    /// about [`Handle::NONE`], and may be asked about one handle several times, or about an entity that was gone before
    /// the save.
    ///
    /// `schema` is that of the behaviour which it will be restored into. Saves of format version 1 need it to tell
    /// what their actions remember.
    ///
    /// ```
    /// # use aicc_runtime::{Actions, Handle, Time};
    /// # use aicc_rust_game::{examples::*, goblin};
    /// # let mut save = goblin::load(GOBLIN)?.spawn(0).save(Time::ZERO);
    /// let new_ids = std::collections::HashMap::from([(Handle::new(7), Handle::new(1007))]);
    /// save.map_handles(&goblin::Schema, |old| new_ids.get(&old).copied().unwrap_or(Handle::NONE))?;
    /// # Ok::<(), aicc_runtime::LoadError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the save is damaged, foreign or newer. It then stays as it was, and `map` is not called.
    pub fn map_handles(
        &mut self,
        schema: &impl Bindings,
        mut map: impl FnMut(Handle) -> Handle,
    ) -> Result<(), LoadError> {
        if Magic::of_save(&self.0) != Magic::Draft {
            return self.map_handles_in_place(schema, &mut map);
        }
        let mut pending = Pending::read(&self.0, Actions::Resume)?;
        pending.map_handles(schema, map)?;
        *self = pending.write();
        Ok(())
    }

    /// For every kind of save but a draft's.
    pub(super) fn map_handles_in_place(
        &mut self,
        schema: &impl Bindings,
        map: &mut dyn FnMut(Handle) -> Handle,
    ) -> Result<(), LoadError> {
        let mut mapped = self.0.clone();
        visit_handles(&self.0, schema.schema(), &mut |offset| {
            let handle = Handle::load(&self.0, offset);
            if handle != Handle::NONE {
                map(handle).store(&mut mapped, offset);
            }
        })?;
        Header { checksum: checksum(&mapped), ..Header::read(&mapped) }.write(&mut mapped);
        self.0 = mapped;
        Ok(())
    }
}

impl<S: Bindings> Agent<S> {
    /// Replaces its handles as [`Save::map_handles`] does, while it runs.
    #[doc(hidden)]
    pub fn map_handles(&mut self, map: impl FnMut(Handle) -> Handle) {
        let mut save = self.save(Time::ZERO);
        if save.map_handles(self.behaviour.bindings(), map).is_ok()
            && let Ok(directory) = Directory::read(&save.0, Magic::Save)
        {
            let save = Container { bytes: &save.0, directory: &directory };
            self.memory = [save.section(Section::Agent), save.section(Section::Waiting)].concat();
        }
    }
}

/// Verifies a save of any kind, and then calls `visit` with the offset in it of each handle.
fn visit_handles(bytes: &[u8], game: &[u8], visit: &mut dyn FnMut(usize)) -> Result<(), LoadError> {
    // A forged table may put a handle outside the part that it belongs to.
    let mut visit_in = |start: usize, part: &[u8], offset: usize| {
        if offset + Handle::WIDTH.bytes() <= part.len() {
            visit(start + offset);
        }
    };
    if bytes.starts_with(&Magic::SavedGroup.bytes()) {
        let save = Container { bytes, directory: &Directory::read(bytes, Magic::SavedGroup)? };
        let (start, state) = (save.directory.range(Section::Agent).start, save.section(Section::Agent));
        let layout = GroupLayout::all(save.interface()).into_values().next().unwrap_or_default();
        if state.len() != layout.size {
            return Err(INCOMPLETE);
        }
        offsets(layout.items.into_iter().filter_map(group::located)).for_each(|at| visit_in(start, state, at));
        return Ok(());
    }
    let game = Container { bytes: game, directory: &Directory::read(game, Magic::Schema)? };
    let magic = if Magic::of_save(bytes) == Magic::SavedCrowd { Magic::SavedCrowd } else { Magic::Save };
    OpenSave::read(bytes, magic, None, |save| {
        let agents = match magic {
            Magic::SavedCrowd => save.indices()?.iter().filter_map(SavedIndex::agent).collect(),
            _ => Vec::from([save.only_agent()?]),
        };
        let places = Places::new(save.layout, game.interface());
        let [mut state_start, mut event_start] =
            [Section::Agent, Section::Waiting].map(|section| save.layout.blob.directory.range(section).start);
        for agent in agents {
            places.in_state(save.source(agent, Actions::Resume), &mut |at| visit_in(state_start, agent.state, at));
            state_start += agent.state.len();
            for event in agent.waiting.iter() {
                let fields = places.events.get(&event.id().0.into()).into_iter().flatten();
                fields.for_each(|&at| visit_in(event_start, event.0, at));
                event_start += event.0.len();
            }
        }
        Ok(())
    })
}

fn is_handle(ty: Option<Type<'_>>) -> bool {
    ty == Some(Type::Handle)
}

fn offsets<'a>(variables: impl Iterator<Item = Located<'a>>) -> impl Iterator<Item = usize> {
    variables.filter(|variable| is_handle(variable.ty)).map(|variable| variable.offset)
}

/// Where the agents of one save can have handles.
struct Places<'a> {
    variables: Vec<Located<'a>>,
    /// The offset of each inbox, by its `Got`.
    inboxes: BTreeMap<NodeId, usize>,
    /// The actions whose memory has a handle.
    actions: BTreeMap<NodeId, Item<'a>>,
    /// The offsets in a waiting event, by its id.
    events: BTreeMap<usize, Vec<usize>>,
}

impl<'a> Places<'a> {
    fn new(save: Layout<'a>, game: Interface<'a>) -> Self {
        let events = save.schema.of_kind(EntryKind::Event);
        Places {
            variables: save.variables().filter(|variable| is_handle(variable.ty)).collect(),
            inboxes: save.variables().filter(|it| it.role == Role::Inbox).map(|it| (it.owner, it.offset)).collect(),
            actions: actions_with_handles(save, game),
            events: events.map(|event| (event.link(), offsets(events::fields(event)).collect())).collect(),
        }
    }

    fn in_state(&self, old: SourceAgent<'_>, visit: &mut dyn FnMut(usize)) {
        for variable in &self.variables {
            let kept = |&inbox: &usize| usize::from(InboxHead::read_at(old.agent, inbox).length).min(KEPT_EVENTS);
            let count = match variable.role {
                Role::InboxField => self.inboxes.get(&variable.owner).map_or(0, kept),
                _ => 1,
            };
            (0..count).for_each(|position| visit(variable.offset + position * Handle::WIDTH.bytes()));
        }
        // Actions share their bytes, so only those of one that has started mean anything.
        old.for_each_started_node(|node| {
            let Some((action, row)) = self.actions.get(&node).zip(old.layout.blob.nodes().row(node)) else { return };
            let fields = action.memory_layout().filter(|(field, _)| is_handle(field.ty()));
            fields.for_each(|(_, offset)| visit(Node::action_memory(row.lane).0 as usize + offset));
        });
    }
}

/// A save of version 1 declares no actions. The game's stand in where their memory still has the same fields, and
/// elsewhere a restore drops the memory.
fn actions_with_handles<'a>(save: Layout<'a>, game: Interface<'a>) -> BTreeMap<NodeId, Item<'a>> {
    let (blob, is_declared) = (save.blob, save.blob.directory.version > 1);
    let composed = |name: &str| String::from_iter(name.nfc());
    let actions = if is_declared { save.schema } else { game }.of_kind(EntryKind::Action);
    let by_name: BTreeMap<_, _> =
        actions.filter(|it| it.memory().any(|it| is_handle(it.ty()))).map(|it| (composed(it.name()), it)).collect();
    let action_of = |node: NodeId| {
        let identity = blob.identity(node).filter(|_| !by_name.is_empty())?;
        let name = blob.strings().get(identity.label);
        let action = *by_name.get(&composed(name))?;
        let shape = || action_shape(name, action.memory().filter_map(|field| Some((field.name(), field.ty()?))));
        (is_declared || short_hash(shape()) == identity.shape).then_some((node, action))
    };
    let is_action = |&node: &NodeId| blob.nodes().row(node).is_some_and(|row| row.kind == NodeKind::Action);
    blob.nodes().ids().filter(is_action).filter_map(action_of).collect()
}
