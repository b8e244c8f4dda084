//! Turns the options of `aicc run` into a scenario, so that the checker holds them to the same rules as a file.

use std::path::Path;

use aicc_compiler::base::text::{ron_string, shown};
use aicc_compiler::syntax::{self, ValueKind};
use aicc_compiler::{Compiled, Diagnostic, Overlay, Severity};
use aicc_runtime::library::Inputs;

use crate::console::Console;
use crate::exit::Error;
use crate::project::Schemas;

const TICKS: u32 = 10;

/// Of the scenario that is made up.
pub const FILE_NAME: &str = "(command line).ron";

#[derive(clap::Args, Default, PartialEq)]
pub struct Trial {
    /// How many ticks to run [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i32::MAX.into()))]
    ticks: Option<u32>,
    /// Set a variable first, as in health=10
    #[arg(long, value_name = "VARIABLE=VALUE", value_parser = Pair::parse)]
    set: Vec<Pair>,
    /// Tune one of the behaviour's params first, as in speed=4
    #[arg(long, value_name = "PARAM=VALUE", value_parser = Pair::parse)]
    tune: Vec<Pair>,
    /// Answer a condition or a query, as in in_sight=true or 'in_range(2)=true'
    #[arg(long, value_name = "CALL=VALUE", value_parser = Pair::parse)]
    answer: Vec<Pair>,
    /// Give an action's results call by call, as in attack=Running,Success
    #[arg(long, value_name = "ACTION=RESULTS", value_parser = Pair::parse)]
    script: Vec<Pair>,
    /// Send an event to the first tick, as in died or 'hit(amount: 3)'
    #[arg(long, value_name = "EVENT", value_parser = name_or_call)]
    send: Vec<String>,
    /// Seconds between ticks [default: 0.1]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    dt: Option<f64>,
    /// The seed of the random numbers [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Clone, PartialEq)]
struct Pair {
    name: String,
    value: String,
}

impl Pair {
    fn parse(text: &str) -> Result<Pair, String> {
        let mut splits = text.match_indices('=').map(|(at, _)| (&text[..at], text[at + 1..].trim()));
        let first = splits.clone().next().ok_or("write a name, then `=`, then a value")?;
        // A text among a call's arguments may hold a `=` too.
        let (name, value) = splits.find(|(name, _)| name_or_call(name).is_ok()).unwrap_or(first);
        if value.is_empty() {
            return Err("a value must follow the `=`".into());
        }
        Ok(Pair { name: name_or_call(name)?, value: value.into() })
    }
}

fn name_or_call(text: &str) -> Result<String, String> {
    match one_value(text) {
        Some(ValueKind::Name(_) | ValueKind::Call(_)) => Ok(text.trim().into()),
        _ => Err(format!("`{text}` is not a name, or a name with arguments in brackets")),
    }
}

fn one_value(text: &str) -> Option<ValueKind> {
    let document = syntax::parse(text);
    let is_plain = document.problems.is_empty() && document.comments.is_empty() && !text.contains('\n');
    is_plain.then_some(document.root.kind)
}

/// Whatever is not RON is taken for an expression.
fn as_value(text: &str) -> String {
    if one_value(text).is_some() { text.into() } else { ron_string(text) }
}

/// Makes a list of what commas separate, which may be lists in their turn.
fn as_list(items: &str) -> String {
    let list = format!("[{items}]");
    if one_value(&list).is_some() {
        return list;
    }
    format!("[{}]", items.split(',').map(as_value).collect::<Vec<_>>().join(","))
}

/// A line of the scenario, and the option that it stands for.
struct Line {
    text: String,
    option: Option<String>,
}

impl Trial {
    fn lines(&self, subject: &Path) -> Vec<Line> {
        let plain = |text: String| Line { text, option: None };
        let step = |option: &str, Pair { name, value }: &Pair, text: String| Line {
            text,
            option: Some(format!("--{option} {name}={value}")),
        };
        let name = ron_string(&subject.file_name().unwrap_or_default().to_string_lossy());
        let mut lines = vec![plain(format!("Scenario(behaviour: {name},"))];
        lines.extend(self.dt.map(|dt| Line { text: format!("dt: {dt:?},"), option: Some(format!("--dt {dt}")) }));
        lines.extend(self.seed.map(|seed| plain(format!("seed: {seed},"))));
        lines.push(plain("steps: [".into()));
        lines.extend(self.set.iter().map(|it| step("set", it, format!("Set({}, {}),", it.name, as_value(&it.value)))));
        for pair in &self.tune {
            lines.push(step("tune", pair, format!("Tune({}, {}),", pair.name, as_value(&pair.value))));
        }
        for pair in &self.answer {
            lines.push(step("answer", pair, format!("Answer({}, {}),", pair.name, as_value(&pair.value))));
        }
        for pair in &self.script {
            let results = as_list(&pair.value);
            lines.push(step("script", pair, format!("Script({}, {results}),", pair.name)));
        }
        for event in &self.send {
            lines.push(Line { text: format!("Send({event}),"), option: Some(format!("--send {event}")) });
        }
        lines.push(plain(format!("Tick({})])", self.ticks.unwrap_or(TICKS))));
        lines
    }

    /// The scenario that the options stand for. Mistakes in them are told by option, not by line.
    pub fn compile(
        &self,
        subject: &Path,
        schemas: &Schemas,
        inputs: &Inputs,
        console: &mut Console,
    ) -> Result<Compiled, Error> {
        let lines = self.lines(subject);
        let path = subject.with_file_name(FILE_NAME);
        let text: String = lines.iter().map(|line| format!("{}\n", line.text)).collect();
        let mut compiled = schemas.compiler(Overlay::new(inputs).with(&path, text))?.compile(&path);

        let blame = |mistake: Diagnostic| {
            let option = lines.get(mistake.start().line as usize - 1).and_then(|line| line.option.as_ref());
            let place = option.map_or_else(|| shown(subject), Clone::clone);
            Error::new(format_args!("in `{place}`: {}", mistake.message())).help(mistake.help())
        };
        let own = compiled.diagnostics.extract_if(.., |it| it.path().file_name() == path.file_name());
        let mut mistakes: Vec<_> = own.filter(|it| it.severity() == Severity::Error).map(blame).collect();
        let last = mistakes.pop();
        mistakes.iter().for_each(|mistake| console.print_error(mistake));
        last.map_or(Ok(compiled), Err)
    }
}
