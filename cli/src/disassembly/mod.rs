//! A blob as text: its sizes, what it needs of the game, its tables and its code.

mod names;

use std::path::Path;

use aicc_compiler::base::text::{count, shown};
use aicc_compiler::base::{printable, spell_call};
use aicc_runtime::Origin;
use aicc_runtime::format::{
    Container, EntryKind, EntryPoint, EntryPointKind, Field, Header, Item, Node, NodeId, Pickers, Routine, Section,
    State, StateId, Transition, TypeKind,
};

use self::names::{Names, target};
use crate::console::{BOLD, Console, Stream};

/// The verifier must have accepted the blob.
pub fn print(console: &mut Console, path: &Path, blob: Container<'_>) {
    let names = Names::new(blob);
    let kind = if blob.is_graph() { "graph" } else { "tree" };
    let stripped = if blob.places().is_empty() { ", stripped" } else { "" };
    let (size, version) = (count(blob.bytes.len(), "byte"), Header::read(blob.bytes).version);
    console.print(format_args!("{}: a {kind} of {size}{stripped}, format version {version}", shown(path)));
    if let Some(Origin { behaviour, schema, .. }) = blob.origin() {
        let schema = schema.map(|name| format!(", with the schema `{name}`")).unwrap_or_default();
        console.print(printable(&format!("It was built from `{behaviour}`{schema}.")));
    }
    let own = count(blob.summary().own_bytes as usize, "byte");
    let used = blob.interface().blackboard().len();
    console.print(format_args!("An agent takes {own} beside the game's blackboard, of which it uses {used}."));

    let parts = [
        ("Sections", sections(blob)),
        ("Needs", blob.interface().items().map(need).collect()),
        ("Renamed", renames(blob)),
        ("States", states(blob, &names)),
        ("Transitions", transitions(blob, &names)),
        ("Nodes", nodes(blob, &names)),
        ("Entry points", entry_points(blob, &names)),
        ("Code", code(blob, &names)),
    ];
    for (title, lines) in parts.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        console.print(format_args!("\n{}", console.paint(Stream::Out, BOLD, title)));
        lines.iter().for_each(|line| console.print(format_args!("  {}", printable(line.trim_end()))));
    }
}

fn sections(blob: Container<'_>) -> Vec<String> {
    let header = ("Header", blob.directory.range(Section::Summary).start);
    let sizes = Section::ALL.iter().map(|&section| (section.name(), blob.section(section).len()));
    let rows = std::iter::once(header).chain(sizes).filter(|&(_, size)| size > 0);
    rows.map(|(name, size)| format!("{:<14}{size:>6}", name.to_lowercase())).collect()
}

fn need(item: Item<'_>) -> String {
    let describe = |item: Item<'_>| match (item.kind(), type_name(item)) {
        (EntryKind::OutParameter, Some(ty)) => format!("{}: Out({ty})", item.name()),
        (_, Some(ty)) => format!("{}: {ty}", item.name()),
        (_, None) => item.name().into(),
    };
    let call = spell_call(item.name(), item.parameters().map(describe));
    let ty = match (item.kind(), type_name(item)) {
        (EntryKind::Condition, _) | (_, None) => String::new(),
        (EntryKind::List, Some(ty)) => format!(": List({ty})"),
        (_, Some(ty)) => format!(": {ty}"),
    };
    format!("{:<16}{call}{ty}", item.kind().noun())
}

fn type_name(item: Item<'_>) -> Option<&str> {
    Some(match item.ty()? {
        aicc_runtime::Type::Enum(name) => name,
        ty => TypeKind::of(ty).name(),
    })
}

fn renames(blob: Container<'_>) -> Vec<String> {
    let strings = blob.strings();
    blob.renames().iter().map(|row| format!("{} -> {}", strings.get(row.old), strings.get(row.new))).collect()
}

fn states(blob: Container<'_>, names: &Names<'_>) -> Vec<String> {
    let row = |(id, state): (StateId, State)| {
        let routines = [("enter", state.enter), ("exit", state.exit), ("lock", state.unlocked)];
        let place = place(blob, blob.nodes().len() + usize::from(id.0) - 1);
        format!("{:>5}  {:<40} {place}{}", id.0, names.state(id), starts(&routines))
    };
    blob.states().ids().zip(blob.states().iter()).map(row).collect()
}

fn transitions(blob: Container<'_>, names: &Names<'_>) -> Vec<String> {
    let row = |(number, transition): (usize, Transition)| {
        format!("{number:>5}  {:<40}{}", names.transition(transition), starts(&[("do", transition.actions)]))
    };
    blob.transitions().iter().enumerate().map(row).collect()
}

fn nodes(blob: Container<'_>, names: &Names<'_>) -> Vec<String> {
    let row = |(id, node): (NodeId, Node)| {
        let nested = "  ".repeat(blob.nodes().lineage(id).count() - 1) + &names.node(id);
        let place = place(blob, usize::from(id.0) - 1);
        format!("{:>5}  {nested:<40} {place}{}", id.0, starts(&[("cleanup", node.cleanup)]))
    };
    blob.nodes().ids().zip(blob.nodes().iter()).map(row).collect()
}

/// A line for each node at which a reload can carry on.
fn entry_points(blob: Container<'_>, names: &Names<'_>) -> Vec<String> {
    let word = |kind| match kind {
        EntryPointKind::Start => "start",
        EntryPointKind::End => "end",
        EntryPointKind::Limit => "limit",
        EntryPointKind::TunedLimit => "tuned limit",
        EntryPointKind::PastLane => "past lane",
        EntryPointKind::NextChild => "next child",
    };
    let line = |rows: &[EntryPoint]| {
        let points: String = rows.iter().map(|row| format!("  {} {}", word(row.kind), target(row.code))).collect();
        format!("{:>5}  {:<39}{points}", rows[0].node.0, names.node(rows[0].node))
    };
    Vec::from_iter(blob.entry_points().iter()).chunk_by(|one, other| one.node == other.node).map(line).collect()
}

fn place(blob: Container<'_>, index: usize) -> String {
    blob.places().get(index).map_or_else(String::new, |place| match blob.strings().get(place.file) {
        "" => format!("line {}", place.line),
        file => format!("line {} of {file}", place.line),
    })
}

fn starts(routines: &[(&str, Routine)]) -> String {
    let present = routines.iter().filter(|(_, routine)| !routine.0.is_exit());
    present.map(|(name, Routine(start))| format!("  {name} @{}", start.0)).collect()
}

fn code(blob: Container<'_>, names: &Names<'_>) -> Vec<String> {
    let Pickers { on_signal, immediately } = blob.pickers();
    let mut labels = vec![(blob.summary().tick, "tick"), (on_signal, "on an event"), (immediately, "immediately")];
    if blob.summary().quiet_tick != blob.summary().tick {
        labels.push((blob.summary().quiet_tick, "tick without events"));
    }
    labels.extend(blob.phases().iter().map(|phase| (phase.code, names.entry(phase.phase.0.into()))));
    let mut lines = Vec::new();
    for (number, instruction) in (0..).zip(blob.code().iter()) {
        lines.extend(labels.iter().filter(|(start, _)| start.0 == number).map(|(_, label)| format!("{label}:")));
        lines.push(format!("{number:>5}  {}", names.instruction(instruction, number)));
    }
    lines
}
