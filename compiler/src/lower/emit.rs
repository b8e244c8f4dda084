//! Writes the code and the tables out as a blob.

use aicc_runtime::format::{
    Address, Bookmark, Delay, EntryPoint, Field, FunctionId, Guard, HeldTimer, Identity, Inbox, InboxField, KeptField,
    Magic, Name, Node, Operand, Payload, Phase, Pickers, Routine, Section, SourceLine, State, StateId, Summary, Tally,
    Target, Transition, Variable, VariableState, Writer,
};
use aicc_runtime::limits;

use super::variables::BLACKBOARD;
use super::{Detail, Lowered, Lowering, Starts};
use crate::base::{Code, Problem};
use crate::expand::{ExpandedNode, ScopeId};
use crate::model::Form;

macro_rules! tables {
    ($($field:ident: $row:ident in $section:ident,)*) => {
        /// The rows of a blob, while their targets are still those that the [`Assembler`](super::Assembler) gave.
        #[derive(Default)]
        pub(super) struct Tables {
            $(pub $field: Vec<$row>,)*
        }

        impl Tables {
            fn visit_targets(&mut self, mut visit: impl FnMut(&mut Target)) {
                let mut visitor = |operand: Operand<'_>| {
                    if let Operand::Target(target) | Operand::Routine(target) = operand {
                        visit(target);
                    }
                };
                $(self.$field.iter_mut().for_each(|row| row.visit(&mut visitor));)*
            }

            fn write(self, writer: &mut Writer) {
                $(self.$field.into_iter().for_each(|row| writer.push(Section::$section, row));)*
            }
        }
    };
}

tables! {
    summary: Summary in Summary,
    nodes: Node in Nodes,
    identities: Identity in Identities,
    tallies: Tally in Tallies,
    states: State in States,
    transitions: Transition in Transitions,
    pickers: Pickers in Pickers,
    delays: Delay in Delays,
    phases: Phase in Phases,
    variables: Variable in Variables,
    payloads: Payload in Payloads,
    places: SourceLine in Places,
    entry_points: EntryPoint in EntryPoints,
    guards: Guard in Guards,
    kept_fields: KeptField in KeptFields,
    variable_states: VariableState in VariableStates,
    bookmarks: Bookmark in Bookmarks,
    inboxes: Inbox in Inboxes,
    inbox_fields: InboxField in InboxFields,
    held_timers: HeldTimer in HeldTimers,
}

impl Lowering<'_> {
    pub(super) fn describe_nodes(&mut self) {
        for id in self.expansion.node_ids() {
            let ExpandedNode { written, kind, parent, .. } = self.expansion[id];
            let action = match &written.form {
                Form::Action(call) => self.entries.function(&call.function),
                _ => FunctionId::NONE,
            };
            let (end, lane, cleanup) = (self.expansion[id].ids.end(), self.lane(id), self.cleanup_routine(id));
            let starts_lane = self.expansion[id].lane == id;
            let is_simple_above = starts_lane || self.tables.nodes[usize::from(parent.0) - 1].halts_simply;
            let halts_simply = !kind.is_parallel() && cleanup == Routine::NONE && is_simple_above;
            self.tables.nodes.push(Node { kind, parent, end, lane, action, halts_simply, cleanup });
            self.tables.tallies.extend(self.memory.tallies.get(&id));
            self.tables.bookmarks.extend(self.memory.bookmarks.get(&id));
        }
        self.tables.identities = self.identities();
    }

    pub(super) fn name(&mut self, text: &str) -> Name {
        if text.is_empty() { Name::NONE } else { self.entries.writer.name(text) }
    }

    /// Adds the file and the line of each node, and then of each state. A stripped blob gets only the files' names,
    /// since its strings count in its content hash.
    fn describe_places(&mut self) {
        let expansion = self.expansion;
        let nodes = expansion.node_ids().map(|node| (expansion[node].scope, expansion[node].written.span));
        let states =
            expansion.state_ids().map(|state| expansion[state].declared()).map(|it| (it.scope, it.written.span));
        for (scope, span) in nodes.chain(states) {
            let file = self.name(expansion[scope].owner.map_or("", |owner| &owner.used.path));
            if self.detail != Detail::Stripped {
                let line = expansion[scope].behaviour.source.position(span.start).line;
                self.tables.places.push(SourceLine { file, line });
            }
        }
    }

    pub(super) fn emit(mut self, Starts { tick, quiet_tick, other_phases }: Starts) -> Result<Lowered, Box<Problem>> {
        self.describe_places();
        if self.version >= Section::Renames.since() {
            self.describe_for_migration();
            self.entries.write_parameter_defaults();
        }
        // The graph itself may have been given a stamp since its row was written.
        if let Some(root) = self.tables.states.first_mut() {
            root.since = self.memory.state(StateId::ROOT).since;
        }
        let Lowering { expansion, code, entries, memory, mut tables, probes, version, .. } = self;
        let (behaviour, mut writer) = (expansion[ScopeId::TOP].behaviour, entries.writer);
        let require = |count: usize, limit: usize, what: &str, help: &str| {
            let message = || format!("this behaviour needs more than the limit of {limit} {what}");
            if count > limit {
                Err(Box::new(Problem::new(Code::LimitExceeded, behaviour.span, message(), help)))
            } else {
                Ok(())
            }
        };
        let blackboard: usize = behaviour.schema.blackboard.iter().map(|variable| variable.ty.width().bytes()).sum();
        require(code.len(), limits::INSTRUCTIONS, "instructions", "split it into smaller behaviours")?;
        let help = "use fewer `vars`, or fewer subtrees that have them";
        require(memory.bytes + blackboard, limits::BYTES, "bytes for each agent", help)?;
        require(writer.length(Section::Strings), limits::BYTES, "bytes of text", "shorten its texts and names")?;

        let own_bytes = memory.bytes as u32;
        tables.summary.push(Summary { own_bytes, registers: 0, tick, quiet_tick, other_phases });
        let mut starts = Vec::new();
        tables.visit_targets(|target| starts.push(*target));
        let code = code.finish(&starts);
        tables.visit_targets(|target| *target = code.position(*target));

        let mut registers = 0;
        for mut instruction in code.instructions {
            instruction.visit(&mut |operand| match operand {
                Operand::Register(register) => registers = registers.max(register.0.saturating_add(1)),
                Operand::Address(Address(address @ BLACKBOARD..)) => *address = *address - BLACKBOARD + own_bytes,
                _ => {}
            });
            writer.push(Section::Code, instruction);
        }
        let help = "give calls fewer arguments, or keep parts of long expressions in `vars`";
        require(registers.into(), limits::REGISTERS, "values at once", help)?;
        tables.summary[0].registers = registers;
        code.jumps.into_iter().for_each(|target| writer.push(Section::Jumps, target));
        tables.write(&mut writer);
        Ok(Lowered { blob: writer.finish_as(Magic::Blob, version), probes })
    }
}
