//! Whether `aicc check` and `aicc test` take time in proportion to what they are given.

use std::fs;

use anyhow::Result;

use super::command;
use super::project::Project;
use crate::report::Report;

const FILES: usize = 1_000;

pub fn run(report: &mut Report) -> Result<()> {
    report.table("aicc check and aicc test with large schemas", &command::COLUMNS)?;
    let mut measure = |verb, case: String, project: &Project| {
        command::measure(verb, "scaling", &case, &project.trees(), |output| output.status.success(), report)
    };
    for variables in [2_500, 25_000] {
        let project = with_variables(variables)?;
        let sets: String = (0..variables).map(|index| format!("Set(v{index}, 1), ")).collect();
        write_case(&project, 0, &sets)?;
        measure("test", format!("test, one scenario that sets {variables} variables"), &project)?;
    }
    for variables in [25, 25_000] {
        let project = with_variables(variables)?;
        (0..FILES).try_for_each(|file| write_case(&project, file, "Set(v0, 1), "))?;
        for verb in ["check", "test"] {
            measure(verb, format!("{verb}, {FILES} scenarios on {variables} variables"), &project)?;
        }
    }
    Ok(())
}

fn with_variables(count: usize) -> Result<Project> {
    let variables: String = (0..count).map(|index| format!("v{index}: Int, ")).collect();
    Ok(Project::with_schema(&format!("Schema(blackboard: {{ {variables} }})"))?)
}

/// Writes a tree, and a scenario that takes some steps before it ticks that.
fn write_case(project: &Project, number: usize, steps: &str) -> Result<()> {
    let tree = project.write(format!("{number}.ron"), r#"root: If("v0 > 0")"#)?;
    let scenario =
        format!(r#"Scenario(behaviour: "{number}.ron", steps: [{steps}Tick, Expect(["1 result Success"])])"#);
    Ok(fs::write(tree.with_extension("test.ron"), scenario)?)
}
