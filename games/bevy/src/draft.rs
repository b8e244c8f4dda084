//! The blackboard of an agent whose behaviour has not loaded yet.

use aicc_runtime::format::{Container, Directory, EntryKind, Interface, Magic, Raw};
use aicc_runtime::{Agent, Bindings, Time};

/// Laid out by the game's schema alone, so that it needs no behaviour.
pub(crate) struct Draft(pub Box<[u8]>);

impl Draft {
    /// Every variable at its default.
    pub fn new(bindings: &impl Bindings) -> Draft {
        Draft(with_interface(bindings, |schema| schema.blackboard().into()))
    }

    /// Sets the agent's variables to those that were changed here.
    pub fn copy_to<S: Bindings>(&self, bindings: &S, agent: &mut Agent<S>, now: Time) {
        with_interface(bindings, |schema| {
            for variable in schema.of_kind(EntryKind::Variable) {
                let read = |bytes| Raw::load(bytes, variable.link(), variable.width());
                if read(&self.0) != read(schema.blackboard())
                    && let Some(value) = variable.ty().and_then(|ty| schema.decode(ty, read(&self.0)))
                {
                    let _same_schema = agent.set(variable.name(), value, now);
                }
            }
        });
    }
}

/// No behaviour loads under a schema that cannot be read, and the loader says why.
fn with_interface<R: Default>(bindings: &impl Bindings, job: impl FnOnce(Interface<'_>) -> R) -> R {
    let bytes = bindings.schema();
    let Ok(directory) = Directory::read(bytes, Magic::Schema) else { return R::default() };
    job(Container { bytes, directory: &directory }.interface())
}
