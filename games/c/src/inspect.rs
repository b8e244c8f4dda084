//! What an agent is doing: its active states and its running nodes.

use std::ffi::{c_char, c_void};

use aicc_runtime::Time;

use crate::error::guard;
use crate::{AiccAgent, AiccResult, AiccText, AiccTime, pointers};

/// A state that an agent is in. Its texts last until the visitor returns.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccState {
    /// Its whole path, such as `Combat.Melee`.
    pub path: AiccText,
    /// The path of the sibling that was active before it, or empty.
    pub came_from: AiccText,
    /// How long ago it was entered.
    pub seconds: f64,
}

/// A node that is running. Its texts last until the visitor returns.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccNode {
    /// What the file calls it, such as `Selector` or `chase`.
    pub name: AiccText,
    /// The label of a `Named`, the path of a `Use` or the token of a `WithToken`. Otherwise it is empty.
    pub label: AiccText,
    /// The whole path of the state whose tree it is in, or empty.
    pub state: AiccText,
    /// How many nodes are around it.
    pub depth: u32,
    /// Its line in the file that holds it, or 0 if the blob is stripped.
    pub line: u32,
    /// Whether it is one of the game's actions, and not built in.
    pub is_action: bool,
}

/// Says whether the state with this whole path, such as `Combat.Melee`, is active. One that does not exist is not.
///
/// Errors: `WRONG_VALUE` if the path is not UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_is_in(agent: AiccAgent, path: *const c_char, active: *mut bool) -> AiccResult {
    guard(|| {
        let (path, active) = unsafe { (pointers::string(path, "path")?, pointers::output(active, "active")?) };
        active.write(agent.with(|agent| Ok(agent.view(Time::ZERO)?.is_in(path)))?);
        Ok(())
    })
}

/// Calls `visit` for each active state, parents first and layers in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_states(
    agent: AiccAgent,
    now: AiccTime,
    visit: Option<unsafe extern "C" fn(user: *mut c_void, state: *const AiccState)>,
    user: *mut c_void,
) -> AiccResult {
    guard(|| {
        let visit = visit.ok_or_else(|| pointers::null("visit"))?;
        agent.with(|agent| {
            for state in agent.view(Time::from(now))?.active_states() {
                let seconds = state.time.as_secs_f64();
                let show = |path, came_from| unsafe { visit(user, &AiccState { path, came_from, seconds }) };
                AiccText::of(state.path, |path| match state.came_from {
                    Some(before) => AiccText::of(before, |came_from| show(path, came_from)),
                    None => show(path, AiccText::EMPTY),
                });
            }
            Ok(())
        })
    })
}

/// Calls `visit` for each running node, in the order of the file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_running_nodes(
    agent: AiccAgent,
    visit: Option<unsafe extern "C" fn(user: *mut c_void, node: *const AiccNode)>,
    user: *mut c_void,
) -> AiccResult {
    guard(|| {
        let visit = visit.ok_or_else(|| pointers::null("visit"))?;
        agent.with(|agent| {
            let view = agent.view(Time::ZERO)?;
            for node in view.running_nodes() {
                let [name, label] = [node.name, node.label.unwrap_or_default()].map(AiccText::borrowing);
                let (depth, line, is_action) = (node.depth as u32, node.line.unwrap_or(0), node.is_action);
                let show = |state| unsafe { visit(user, &AiccNode { name, label, state, depth, line, is_action }) };
                match view.active_states().find(|state| Some(state.id) == node.state) {
                    Some(state) => AiccText::of(state.path, show),
                    None => show(AiccText::EMPTY),
                }
            }
            Ok(())
        })
    })
}
