//! An agent's variables and active states.

use std::ffi::{c_char, c_void};

use aicc_runtime::format::{Interface, Raw};
use aicc_runtime::{Agent, Time, ValueError};

use crate::error::{Error, Result, guard};
use crate::game::Game;
use crate::signature::Field;
use crate::{AiccAgent, AiccResult, AiccText, AiccTime, AiccValue, pointers};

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

/// Reads the variable at a position in the blackboard of the schema with this id. For generated code.
///
/// Errors: `WRONG_SCHEMA` if the agent's is another, and `UNKNOWN` if there is no such variable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_get_at(
    agent: AiccAgent,
    schema: u64,
    position: u32,
    value: *mut AiccValue,
) -> AiccResult {
    guard(|| {
        agent.with(|agent| {
            let (schema, variable) = variable_at(agent, schema, position)?;
            let raw = Raw::load(agent.blackboard(), variable.offset, variable.width);
            unsafe { pointers::output(value, "value") }?.write(AiccValue::decode(schema, variable, raw));
            Ok(())
        })
    })
}

/// Writes the variable at a position in the blackboard of the schema with this id. For generated code.
///
/// Errors: those of `aicc_agent_get_at`, and `WRONG_VALUE` if the value does not fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_set_at(
    agent: AiccAgent,
    schema: u64,
    position: u32,
    value: *const AiccValue,
) -> AiccResult {
    guard(|| {
        agent.with(|agent| {
            let (schema, variable) = variable_at(agent, schema, position)?;
            let raw = unsafe { pointers::input(value, "value")?.encode(schema, variable) }?;
            let (offset, width) = (variable.offset, variable.width);
            raw.store(agent.blackboard_mut(), offset, width);
            Ok(())
        })
    })
}

/// Reads a variable of the blackboard or of the behaviour's `vars` by name.
///
/// A variant comes as the text of its name, which lasts until the agent is reloaded or freed.
///
/// Errors: `UNKNOWN` if there is no such variable, and `WRONG_VALUE` if the name is not UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_get(
    agent: AiccAgent,
    name: *const c_char,
    now: AiccTime,
    value: *mut AiccValue,
) -> AiccResult {
    guard(|| {
        let (name, value) = unsafe { (pointers::string(name, "name")?, pointers::output(value, "value")?) };
        agent.with(|agent| {
            let found = agent.view(Time::from_nanos(now)).get(name).ok_or_else(|| unknown(name))?;
            value.write(AiccValue::from_value(found));
            Ok(())
        })
    })
}

/// Writes a variable of the blackboard or of the behaviour's `vars` by name.
///
/// Give a variant as the text of its name. A `Timer` goes on from `now`.
///
/// Errors: those of `aicc_agent_get`, and `WRONG_VALUE` if the value does not fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_set(
    agent: AiccAgent,
    name: *const c_char,
    now: AiccTime,
    value: *const AiccValue,
) -> AiccResult {
    guard(|| {
        let (name, value) = unsafe { (pointers::string(name, "name")?, pointers::input(value, "value")?.to_value()) };
        let misfit = || AiccResult::WrongValue.because(format!("the value does not fit the variable `{name}`"));
        agent.with(|agent| match agent.set(name, value.ok_or_else(misfit)?, Time::from_nanos(now)) {
            Ok(()) => Ok(()),
            Err(ValueError::UnknownName) => Err(unknown(name)),
            Err(_) => Err(misfit()),
        })
    })
}

/// Says whether the state with this whole path, such as `Combat.Melee`, is active. One that does not exist is not.
///
/// Errors: `WRONG_VALUE` if the path is not UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_agent_is_in(agent: AiccAgent, path: *const c_char, active: *mut bool) -> AiccResult {
    guard(|| {
        let (path, active) = unsafe { (pointers::string(path, "path")?, pointers::output(active, "active")?) };
        active.write(agent.with(|agent| Ok(agent.view(Time::ZERO).is_in(path)))?);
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
            for state in agent.view(Time::from_nanos(now)).active_states() {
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

#[inline(always)]
fn variable_at(agent: &Agent<Game>, schema: u64, position: u32) -> Result<(Interface<'_>, &Field)> {
    let game = agent.behaviour().bindings();
    game.expect(schema, "accessor")?;
    Ok((game.interface(), game.variable(position)?))
}

fn unknown(name: &str) -> Error {
    AiccResult::Unknown.because(format!("the agent has no variable `{name}`"))
}
