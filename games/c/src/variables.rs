//! An agent's variables.

use std::ffi::c_char;

use aicc_runtime::Time;
use aicc_runtime::format::Data;

use crate::access::Access;
use crate::change::{Change, Edit, EditKind};
use crate::error::{Result, guard};
use crate::game::Game;
use crate::handles::AGENTS;
use crate::signature::Field;
use crate::{AiccAgent, AiccResult, AiccTime, AiccType, AiccValue, pointers};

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
        agent.with(move |agent| {
            let variable = variable_at(agent.game(), schema, position)?;
            unsafe { pointers::output(value, "value") }?.write(AiccValue::decode(variable, agent.read(variable)?));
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
    match unsafe { set_number(agent, schema, position, value) } {
        Some(()) => AiccResult::Ok,
        None => unsafe { set_any(agent, schema, position, value) },
    }
}

/// The usual case: an `Int` or a `Float` for a lone agent that is idle. It calls nothing, so it needs no stack frame.
#[inline(always)]
unsafe fn set_number(agent: AiccAgent, schema: u64, position: u32, value: *const AiccValue) -> Option<()> {
    let value = unsafe { value.as_ref() }.filter(|value| value.is(AiccType::Int) || value.is(AiccType::Float))?;
    let mut claim = AGENTS.claim(agent.id).ok()?;
    let game = claim.subject.behaviour().bindings();
    let offset = game.variables.get(position as usize).filter(|it| game.id() == schema && value.is(it.ty))?.offset;
    unsafe { value.data.integer }.store(claim.subject.blackboard_mut(), offset as usize);
    Some(())
}

#[inline(never)]
unsafe extern "C" fn set_any(agent: AiccAgent, schema: u64, position: u32, value: *const AiccValue) -> AiccResult {
    guard(|| {
        agent.with(|mut agent| {
            let variable = *variable_at(agent.game(), schema, position)?;
            let raw = unsafe { pointers::input(value, "value")?.encode(|| agent.game().interface(), &variable) }?;
            let Access::Lone(agent) = &mut agent else { return agent.change(Change::Write(variable, raw)) };
            variable.store(agent.blackboard_mut(), raw);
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
        value.write(agent.with(|agent| agent.read_by_name(name, Time::from(now)))?);
        Ok(())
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
        let (name, value) = unsafe { (pointers::string(name, "name")?, pointers::input(value, "value")?) };
        let edit = unsafe { Edit::new(EditKind::Set(Time::from(now)), name, value) };
        agent.with(|mut agent| agent.change(Change::Edit(edit)))
    })
}

#[inline(always)]
fn variable_at(game: &Game, schema: u64, position: u32) -> Result<&Field> {
    game.expect(schema, "accessor")?;
    game.variable(position)
}
