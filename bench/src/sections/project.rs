//! Generated source files, in a folder that is removed afterwards.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

/// A folder that has the goblin's schema in `schemas/`, and behaviours in `trees/`.
pub struct Project(TempDir);

impl Project {
    pub fn new() -> io::Result<Project> {
        Project::with_schema(include_str!("../../schemas/goblin.ron"))
    }

    /// With this text in place of the goblin's schema.
    pub fn with_schema(schema: &str) -> io::Result<Project> {
        let project = Project(tempfile::tempdir()?);
        let schemas = project.0.path().join("schemas");
        fs::create_dir(project.trees())?;
        fs::create_dir(&schemas)?;
        fs::write(schemas.join("goblin.ron"), schema)?;
        Ok(project)
    }

    pub fn trees(&self) -> PathBuf {
        self.0.path().join("trees")
    }

    /// Writes a tree with these fields beside its schema, and gives its path.
    pub fn write(&self, name: impl AsRef<Path>, fields: &str) -> io::Result<PathBuf> {
        let path = self.trees().join(name);
        fs::write(&path, format!("Tree(\n    schema: \"goblin\",\n    {fields},\n)\n"))?;
        Ok(path)
    }
}

/// The `root` field of a tree with this many nodes, a multiple of ten. No two branches or variants are the same.
pub fn root_of(nodes: usize, variant: usize) -> String {
    let branch = |index: usize| {
        let (health, distance) = (index + 1, variant + 1);
        format!(
            "        Sequence([
            If(\"health < {health} && distance <= {distance}\"),
            Cooldown(2, Steps([attack, Timeout(1.5, chase), Wait(0.5), Retry(3, flee)])),
        ]),\n"
        )
    };
    let branches: String = (0..nodes / 10 - 1).map(branch).collect();
    // With the selector, the last branch makes another ten.
    let last = "Steps([patrol, Wait(1), patrol, Wait(2), patrol, Wait(3), patrol, Wait(4)])";
    format!("root: Selector([\n{branches}        {last},\n    ])")
}
