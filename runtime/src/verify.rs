//! Decides whether a blob is fit to run.
//!
//! Reads and writes are bounds-checked where they happen. What the interpreter takes on trust, and so what matters
//! most here, is that jumps go forward, that calls go down a tier and so never reach a loop, and that nodes and states
//! form shallow trees.

use crate::format::{
    Container, Directory, EntryKind, Field, FunctionId, Instruction, Magic, Name, Nested, NodeId, Operand, Section,
    Slot, StateId, StateKind, Summary, Table, Target, Tier, UnlinkedAddress, UnlinkedTarget, VariantId,
};
use crate::{LoadError, limits};

type Verdict = Result<(), LoadError>;

fn require(holds: bool, clue: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(LoadError::Damaged(clue)) }
}

/// Verifies a blob that is not linked yet, and gives its directory.
pub(crate) fn blob(bytes: &[u8]) -> Result<Directory, LoadError> {
    let directory = Directory::read(bytes, Magic::Blob)?;
    sections(Container { bytes, directory: &directory }).map(|()| directory)
}

fn sections(blob: Container<'_>) -> Verdict {
    let summary = blob.summary();
    require(blob.bytes.len() < 1 << 31, "it is so long that an offset could be taken for an exit")?;
    require(blob.section(Section::Summary).len() == Summary::SIZE, "it has no summary")?;
    require(summary.own_bytes as usize <= limits::BYTES, "its agents are too large")?;
    require(usize::from(summary.registers) <= limits::REGISTERS, "it needs too many registers")?;
    require(blob.code().len() <= limits::INSTRUCTIONS, "it has too many instructions")?;
    require(blob.entries().len() <= limits::ENTRIES, "it needs too many names")?;
    let is_of_its_version = |instruction: Instruction| instruction.since() <= blob.directory.version;
    require(blob.code().iter().all(is_of_its_version), "it has an instruction of a later version")?;
    layout(blob)?;

    let after_last = |tier| blob.code().iter().rposition(|instruction| instruction.tier() >= tier).map_or(0, |i| i + 1);
    let verifier =
        Verifier { blob, summary, first_plain: after_last(Tier::Calling), first_picking: after_last(Tier::Settling) };
    macro_rules! verify_rows {
        ($($(#[$doc:meta])* $section:ident $method:ident: $row:ident, $purpose:ident, $since:literal;)*) => {
            $(verifier.rows::<crate::format::$row>(Section::$section)?;)*
        };
    }
    with_sections!(verify_rows);
    Ok(())
}

/// Verifies as much as a reload reads, which is all that a save has.
pub(crate) fn layout(container: Container<'_>) -> Verdict {
    let (nodes, states) = (container.nodes(), container.states());
    require(nodes.len() <= limits::NODES && is_forest(nodes), "its nodes do not form trees")?;
    require(container.identities().len() == nodes.len(), "some nodes have no identity")?;
    require(states.len() <= limits::STATES && is_forest(states), "its states do not form a tree")?;
    require(states.row(StateId::ROOT).is_none_or(|root| usize::from(root.end) > states.len()), "it has two graphs")?;
    let mut last_tree = NodeId::NONE;
    for (id, state) in states.ids().zip(states.iter()) {
        let has_children = state.end > id.0 + 1;
        require(has_children == (state.kind != StateKind::Leaf), "a state is of the wrong kind")?;
        require(state.initial == StateId::NONE || states.is_inside(state.initial, id), "an initial state is outside")?;
        if state.tree != NodeId::NONE {
            require(state.tree > last_tree && nodes.parent(state.tree) == NodeId::NONE, "states share a tree")?;
            last_tree = state.tree;
        }
    }
    Ok(())
}

/// Whether the rows are numbered in pre-order, and within the limit on depth.
fn is_forest<R: Nested>(table: Table<'_, R>) -> bool {
    let mut open = [(0, table.len() + 1); limits::DEPTH + 2];
    let mut depth = 0;
    (1..).zip(table.iter()).all(|(number, row)| {
        while open[depth].1 <= number {
            depth -= 1;
        }
        let ((parent, parent_end), end) = (open[depth], usize::from(row.end()));
        depth += 1;
        let fits = usize::from(R::number(row.parent())) == parent && number < end && end <= parent_end;
        fits && open.get_mut(depth).map(|slot| *slot = (number, end)).is_some()
    })
}

struct Verifier<'a> {
    blob: Container<'a>,
    summary: Summary,
    /// From here on, no instruction runs other code.
    first_plain: usize,
    /// From here on, no instruction runs the code that picks transitions, or goes back.
    first_picking: usize,
}

impl Verifier<'_> {
    fn rows<R: Field>(&self, section: Section) -> Verdict {
        let earliest_target = |index: usize| match section {
            Section::Code => index + 1,
            Section::Pickers => self.first_picking,
            _ => 0,
        };
        let rows = self.blob.section(section).chunks_exact(R::SIZE);
        require(rows.remainder().is_empty(), "a table ends within a row")?;
        for (index, bytes) in rows.enumerate() {
            let mut row = R::read(bytes);
            let mut rewritten = [0; 64];
            row.write(&mut rewritten);
            require(rewritten.starts_with(bytes), "a table holds an unknown tag")?;
            let mut verdict = Ok(());
            row.visit(&mut |operand| {
                if verdict.is_ok() {
                    verdict = self.operand(operand, earliest_target(index));
                }
            });
            verdict?;
        }
        Ok(())
    }

    fn target(&self, target: Target, earliest: usize) -> Verdict {
        let is_forward = match target.before_linking() {
            UnlinkedTarget::Instruction { number } => (earliest..self.blob.code().len()).contains(&(number as usize)),
            UnlinkedTarget::Exit => true,
        };
        require(is_forward, "a jump does not go forward")
    }

    fn entry(&self, index: u32, fits: impl Fn(EntryKind) -> bool) -> Verdict {
        let entry = self.blob.entries().get(index as usize);
        require(entry.is_some_and(|entry| fits(entry.kind)), "it uses a name that it does not import")
    }

    fn operand(&self, operand: Operand<'_>, earliest: usize) -> Verdict {
        let (blob, own_bytes) = (self.blob, self.summary.own_bytes);
        match operand {
            Operand::Target(target) => self.target(*target, earliest),
            Operand::Routine(target) => self.target(*target, self.first_plain),
            Operand::LoopStart(target) => self.target(*target, 0),
            Operand::Jumps(jumps) => jumps.range().try_for_each(|index| {
                let target = blob.jumps().get(index).ok_or(LoadError::Damaged("a table of jumps is cut short"))?;
                self.target(target, earliest)
            }),
            Operand::Register(register) => require(register.0 <= self.summary.registers, "a register is missing"),
            Operand::Slot(slot) => require(slot.0 < own_bytes || *slot == Slot::NONE, "a slot is outside the agent"),
            Operand::Address(address) => match address.before_linking(own_bytes) {
                UnlinkedAddress::Imported { entry } => self.entry(entry, |kind| kind == EntryKind::Variable),
                UnlinkedAddress::Own(_) => Ok(()),
            },
            Operand::Name(name) => {
                require(*name == Name::NONE || blob.strings().try_get(*name).is_some(), "a name is not text")
            }
            Operand::NodeId(node) => require(usize::from(node.0) <= blob.nodes().len(), "a node is missing"),
            Operand::StateId(state) => require(usize::from(state.0) <= blob.states().len(), "a state is missing"),
            Operand::TransitionId(id) => {
                require(usize::from(id.0) < blob.transitions().len(), "a transition is missing")
            }
            Operand::FunctionId(&mut FunctionId::NONE) | Operand::VariantId(&mut VariantId::NONE) => Ok(()),
            Operand::FunctionId(function) => self.entry(function.0.into(), EntryKind::is_function),
            Operand::VariantId(variant) => self.entry(variant.0.into(), |kind| kind == EntryKind::Variant),
            Operand::EventId(event) => self.entry(event.0.into(), |kind| kind == EntryKind::Event),
            Operand::GroupItemId(item) => self.entry(item.0.into(), EntryKind::is_group_item),
            Operand::PhaseId(phase) => self.entry(phase.0.into(), |kind| kind == EntryKind::Phase),
        }
    }
}
