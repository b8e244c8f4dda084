//! Reading files: their bytes, their RON and their expressions.

mod against_ron;
mod expressions;
mod formatting;
mod generate;
mod recovery;
mod rendering;
mod sources;
mod values;

use aicc_compiler::syntax::{Number, Value, ValueKind};

/// A value without its spans, layout and comments. `?` is an error, and `!` follows a damaged call.
fn outline(value: &Value) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    match &value.kind {
        ValueKind::Bool(value) => value.to_string(),
        ValueKind::Number(number) => outline_number(*number),
        ValueKind::Text(text) => format!("{text:?}"),
        ValueKind::Name(name) => name.clone(),
        ValueKind::Error => "?".into(),
        ValueKind::List(items) => format!("[{}]", join(items.iter().map(outline).collect())),
        ValueKind::Map(entries) => {
            let entries = entries.iter().map(|(key, value)| format!("{}: {}", outline(key), outline(value)));
            format!("{{{}}}", join(entries.collect()))
        }
        ValueKind::Call(call) => {
            let fields = call.fields.iter().map(|field| match &field.name {
                Some(name) => format!("{}: {}", name.text, outline(&field.value)),
                None => outline(&field.value),
            });
            let name = call.name.as_ref().map_or("", |name| &name.text);
            format!("{name}({}){}", join(fields.collect()), if call.damaged { "!" } else { "" })
        }
    }
}

fn outline_number(number: Number) -> String {
    match number {
        Number::Whole(whole) => whole.to_string(),
        Number::Real { double, .. } => format!("{double:?}"),
    }
}

/// Runs a test on half the stack that Windows gives the main thread.
fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(512 << 10).spawn(test).unwrap().join().unwrap();
}

/// Each way to nest, `depth` levels deep.
fn nested_files(depth: usize) -> [String; 5] {
    [("[", "]"), ("Not(", ")"), ("(a: ", ")"), ("{a: ", "}"), ("{", ": 1}")]
        .map(|(open, close)| format!("{}1{}", open.repeat(depth), close.repeat(depth)))
}
