//! `aicc check` on files that would cost without bound, were there no limits.

use std::io;
use std::path::PathBuf;
use std::process::Output;

use aicc_compiler::Code;
use anyhow::Result;

use super::command;
use super::project::Project;
use crate::report::Report;

/// Writes a case's files, and gives the one to check.
type Write = fn(&Project) -> io::Result<PathBuf>;

const CASES: [(&str, Write); 5] = [
    ("subtrees doubled 40 times", |project| {
        chain(project, 40, "root: attack", |next| format!(r#"root: Steps([Use("{next}"), Use("{next}")])"#))
    }),
    ("arguments doubled 40 times", |project| {
        const PARAMS: &str = "params: { x: Float(1) }";
        let last = format!(r#"{PARAMS}, root: If("health < x")"#);
        chain(project, 40, &last, |next| format!(r#"{PARAMS}, root: Use("{next}", (x: "x + x"))"#))
    }),
    ("a chain of 10000 files", |project| {
        chain(project, 9_999, "root: attack", |next| format!(r#"root: Use("{next}")"#))
    }),
    ("a sum of 600000 terms", |project| {
        project.write("sum.ron", &format!(r#"root: If("{} > 0")"#, vec!["health"; 600_000].join(" + ")))
    }),
    ("100000 open brackets", |project| project.write("brackets.ron", &format!("root: {}", "[".repeat(100_000)))),
];

pub fn run(report: &mut Report) -> Result<()> {
    report.table("aicc check refusing what is over a limit", &command::COLUMNS)?;
    for (case, write) in CASES {
        let project = Project::new()?;
        command::measure("check", "refuse", case, &write(&project)?, names_a_limit, report)?;
    }
    Ok(())
}

fn names_a_limit(output: &Output) -> bool {
    output.status.code() == Some(1) && String::from_utf8_lossy(&output.stdout).contains(Code::LimitExceeded.name())
}

/// Writes `links` trees that each use the next, and a last one, and gives the first.
fn chain(project: &Project, links: usize, last: &str, link: impl Fn(&str) -> String) -> io::Result<PathBuf> {
    let name = |index: usize| format!("{index}.ron");
    let mut first = project.write(name(links), last)?;
    for index in (0..links).rev() {
        first = project.write(name(index), &link(&name(index + 1)))?;
    }
    Ok(first)
}
