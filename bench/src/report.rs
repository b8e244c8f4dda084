//! Prints results, as tables or as lines of JSON.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Map, Value};

use crate::inputs::Spread;

/// One result. Every row has every field, with `null` where it does not apply.
#[derive(Default, Serialize)]
pub struct Row {
    pub workload: String,
    pub engine: &'static str,
    pub agents: Option<usize>,
    pub inputs: Option<Spread>,
    pub ns: Option<f64>,
    /// To hand-written code.
    pub ratio: Option<f64>,
    pub bytes: Option<i64>,
    pub allocations: Option<f64>,
    /// What only some sections measure.
    #[serde(flatten)]
    pub more: Map<String, Value>,
}

impl Row {
    pub fn new(workload: impl Into<String>, engine: &'static str) -> Self {
        Row { workload: workload.into(), engine, ..Row::default() }
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.more.insert(key.into(), value.into());
        self
    }
}

pub struct Report {
    is_json: bool,
    /// That of the table in progress.
    title: Option<String>,
}

impl Report {
    pub fn new(is_json: bool) -> Self {
        Report { is_json, title: None }
    }

    pub fn is_empty(&self) -> bool {
        self.title.is_none()
    }

    /// Starts a table, unless it is the one in progress. JSON has none.
    pub fn table(&mut self, title: &str, columns: &[&str]) -> io::Result<()> {
        let previous = self.title.replace(title.into());
        if self.is_json || previous == self.title {
            return Ok(());
        }
        writeln!(io::stdout(), "{}{title}", if previous.is_none() { "" } else { "\n" })?;
        print_line(columns)
    }

    /// Prints `row` as JSON, or `cells` as a line of the table.
    pub fn row(&mut self, row: Row, cells: &[&dyn Display]) -> io::Result<()> {
        if self.is_json { writeln!(io::stdout(), "{}", serde_json::to_string(&row)?) } else { print_line(cells) }
    }
}

fn print_line(cells: &[impl Display]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    for (index, cell) in cells.iter().enumerate() {
        if index == 0 { write!(out, "  {cell:<30}") } else { write!(out, "{cell:>14}") }?;
    }
    writeln!(out)
}

/// A measurement, without the digits that are only noise.
pub fn figure(value: f64) -> String {
    match value {
        0.0 | 100.0.. => format!("{value:.0}"),
        10.0.. => format!("{value:.1}"),
        0.1.. => format!("{value:.2}"),
        _ => format!("{value:.4}"),
    }
}
