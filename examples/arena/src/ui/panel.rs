//! The side panel: a look into one agent's mind, and the latest reload.

use aicc_runtime::{RunningNode, Value, View};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, Paragraph};

use crate::game::{Game, Report};
use crate::world::Body;

pub fn draw(frame: &mut Frame<'_>, area: Rect, game: &Game, selected: Option<&Body>) {
    let reload = reload(game);
    let [above, below] = Layout::vertical([Fill(1), Length(reload.len() as u16 + 2)]).areas(area);
    frame.render_widget(Paragraph::new(reload).block(Block::bordered().title(" Reload ")), below);

    let title = selected.map_or(" nobody ".into(), |body| format!(" {} {} ", body.kind.name(), body.id.0));
    let block = Block::bordered().title(title.bold());
    // The variables keep their place at the bottom, while the lines above come and go.
    if let Some(view) = selected.and_then(|body| game.view(body.id)) {
        let variables: Vec<_> = view.variables().map(variable).collect();
        let height = variables.len().min(usize::from(above.height / 2)) as u16;
        let [top, bottom] = Layout::vertical([Fill(1), Length(height)]).areas(block.inner(above));
        frame.render_widget(Paragraph::new(activity(view, top.height)), top);
        frame.render_widget(Paragraph::new(variables), bottom);
    }
    frame.render_widget(block, above);
}

/// The active states, then the running nodes. Where room is short, the nodes nearest the root give way.
fn activity(view: View<'_>, height: u16) -> Vec<Line<'static>> {
    let states = view.active_states().map(|state| {
        let depth = state.path.to_string().matches('.').count();
        let name = format!("{:depth$}{}", "", state.path.name());
        Line::from(vec![format!("{name:<23}").cyan().bold(), format!("{:>7.1} s", state.time.as_secs_f32()).dim()])
    });
    let mut lines: Vec<_> = states.collect();
    let room = usize::from(height).saturating_sub(lines.len());
    lines.extend(view.running_nodes().skip(view.running_nodes().count().saturating_sub(room)).map(node));
    if lines.is_empty() {
        lines.push("finished within the tick".dim().into());
    }
    lines
}

fn node(node: RunningNode<'_>) -> Line<'static> {
    let indent = " ".repeat(node.depth + usize::from(node.state.is_some()));
    let name = format!("{indent}{} ", node.name);
    let name = if node.is_action { name.green().bold() } else { name.into() };
    Line::from(vec![name, node.label.unwrap_or_default().to_string().dim()])
}

fn variable((name, value): (&str, Value<'_>)) -> Line<'static> {
    let value = match value {
        Value::Float(number) => format!("{number:.1}"),
        other => other.to_string(),
    };
    Line::from(vec![format!("{name:<19} ").dim(), format!("{value:>12}").into()])
}

fn reload(game: &Game) -> Vec<Line<'static>> {
    match game.latest_reload() {
        _ if game.problems().next().is_some() => vec!["A file has problems; see below.".red().into()],
        None => vec!["Save a .ron file to see it here".dim().into()],
        Some(Report { kind, at, agents, total }) => vec![
            format!("{}.ron, {} s ago", kind.behaviour(), at.elapsed().as_secs()).green().bold().into(),
            format!("agents     {agents} moved").into(),
            format!("nodes      {} kept, {} restarted", total.nodes_kept, total.lanes_restarted).into(),
            format!("states     {} kept, {} left", total.states_kept, total.states_left).into(),
            format!("variables  {} reset", total.variables_reset).into(),
        ],
    }
}
