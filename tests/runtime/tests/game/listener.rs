//! A host for any schema, which writes down its calls.

use aicc_runtime::dynamic::{Host, Invocation};
use aicc_runtime::format::{Item, Raw};
use aicc_runtime::{Status, Time};

/// Its conditions are false, and its actions run for ever.
#[derive(Clone, Default)]
pub struct Listener(Vec<String>);

impl Listener {
    /// The calls since this was last asked, each as its name and its arguments.
    pub fn heard(&mut self) -> Vec<String> {
        std::mem::take(&mut self.0)
    }
}

impl Host for Listener {
    fn ask(&mut self, _: Invocation<'_>) -> Raw {
        Raw::ZERO
    }

    fn call(&mut self, call: Invocation<'_>) {
        let arguments = call.function.parameters().map(|it| format!(" {}", call.argument(it).unwrap()));
        self.0.push(format!("{}{}", call.function.name(), String::from_iter(arguments)));
    }

    fn act(&mut self, call: Invocation<'_>, _: bool, _: Time, _: &mut [u8]) -> Status {
        self.call(call);
        Status::Running
    }

    fn halt(&mut self, _: Item<'_>, _: &[u8]) {}
}
