//! The table of sections. The readers, the verifier, the linker, saves and the hashes are all made from it.

/// What a section is for, which decides where it is copied and what it counts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Part of what a blob does.
    Behaviour,
    /// Part of what a blob does, and needed to read an agent's bytes. Saves hold a copy.
    Layout,
    /// For tools. Blobs that differ only here do the same.
    Debug,
    /// Says whose the data is. Saves hold a copy, and no hash takes it in.
    Label,
    /// The game's schema, as a save or a recording found it.
    Game,
    /// The saved or recorded agent itself.
    Agent,
}

/// Hands the table to `$callback`. Each row has the section, its method on [`Container`](super::Container), the type
/// of its rows, its [`Purpose`] and the format version that brought it. Its number is its position, so new ones go last.
macro_rules! with_sections {
    ($callback:ident) => {
        $callback! {
            /// One row, with the agent's size and where ticks start.
            Summary summaries: Summary, Layout, 1;
            Code code: Instruction, Behaviour, 1;
            /// The targets of `Switch` and `Choose`.
            Jumps jumps: Target, Behaviour, 1;
            Nodes nodes: Node, Layout, 1;
            /// One row for each node.
            Identities identities: Identity, Layout, 1;
            Tallies tallies: Tally, Layout, 1;
            States states: State, Layout, 1;
            Transitions transitions: Transition, Behaviour, 1;
            /// At most one row.
            Pickers picker_rows: Pickers, Behaviour, 1;
            Delays delays: Delay, Layout, 1;
            Phases phases: Phase, Behaviour, 1;
            Variables variables: Variable, Layout, 1;
            Payloads payloads: Payload, Behaviour, 1;
            /// What a schema declares, or what a blob needs of one.
            Entries entries: Entry, Behaviour, 1;
            /// The defaults of the blackboard.
            Blackboard blackboard: Byte, Behaviour, 1;
            /// The defaults of the actions' memory.
            Memories memories: Byte, Behaviour, 1;
            Strings string_bytes: Byte, Layout, 1;
            /// One row for each node, then one for each state.
            Places places: SourceLine, Debug, 1;
            /// A container of its own. A save has what its bytes need of the schema, and a recording all of it.
            Schema schema: Byte, Game, 1;
            /// In a save, the bytes of each agent. In a recording, its moments.
            Agent agent: Byte, Agent, 1;
            /// One row, in a save or a recording.
            Saved saved: Saved, Agent, 1;
            /// The behaviour's name, a line feed, and its schema's name.
            Origin origin_bytes: Byte, Label, 2;
            Renames renames: Rename, Layout, 2;
            /// For each state, a hash of its hooks.
            StateHooks state_hooks: HookHash, Layout, 2;
            /// In the order of their nodes and kinds.
            EntryPoints entry_points: EntryPoint, Behaviour, 2;
            /// In the order of their entries.
            ParameterDefaults parameter_defaults: ParameterDefault, Behaviour, 2;
            /// In the order of their transitions.
            Guards guards: Guard, Behaviour, 2;
            KeptFields kept_fields: KeptField, Behaviour, 2;
            /// One row for each variable, as far as the last that a used graph declares.
            VariableStates variable_states: VariableState, Layout, 2;
            /// In the order of their entries.
            GroupDefaults group_defaults: GroupDefault, Behaviour, 2;
            /// In the order of their nodes.
            Bookmarks bookmarks: Bookmark, Layout, 2;
            Inboxes inboxes: Inbox, Behaviour, 2;
            InboxFields inbox_fields: InboxField, Behaviour, 2;
            HeldTimers held_timers: HeldTimer, Layout, 2;
            /// In a save, the events that wait for a tick.
            Waiting waiting_bytes: Byte, Agent, 2;
            /// In a saved crowd, who is at each index.
            Members member_bytes: Byte, Agent, 2;
            /// In a recording, the blob that ran, as it was before it was linked.
            RecordedBlob recorded_blob_bytes: Byte, Agent, 2;
            /// In a recording, those of earlier versions of the behaviour, oldest first and each after its length.
            EarlierRecordings earlier_recording_bytes: Byte, Agent, 2;
        }
    };
}

/// The row of a section that is not a table.
pub type Byte = u8;

macro_rules! define_sections {
    ($($(#[$doc:meta])* $section:ident $method:ident: $row:ident, $purpose:ident, $since:literal;)*) => {
        tags! {
            /// A part of a container. Empty sections are left out, and the rest stand in this order.
            Section { $($(#[$doc])* $section,)* }
        }

        impl Section {
            pub fn purpose(self) -> Purpose {
                match self { $(Section::$section => Purpose::$purpose,)* }
            }

            /// The first format version that has it.
            pub fn since(self) -> u16 {
                match self { $(Section::$section => $since,)* }
            }
        }

        impl<'a> super::Container<'a> {$(
            $(#[$doc])*
            #[inline(always)]
            pub fn $method(self) -> super::Table<'a, super::$row> {
                super::Table::new(self.section(Section::$section))
            }
        )*}
    };
}

with_sections!(define_sections);

impl Section {
    /// The sections that have one of these purposes, in order.
    pub fn all_for(purposes: &[Purpose]) -> impl Iterator<Item = Section> {
        Section::ALL.iter().copied().filter(|section| purposes.contains(&section.purpose()))
    }
}
