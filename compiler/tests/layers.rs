//! The compiler's folders form a pipeline, and none imports a later one.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// A folder may import those of its own stage and of earlier ones.
const STAGES: [&[&str]; 7] = [
    &["base"],
    &["syntax", "vocabulary", "model"],
    &["expand"],
    &["check"],
    &["lint", "lower"],
    &["generate", "shipped"],
    &["driver"],
];

fn stage(folder: &str) -> Option<usize> {
    STAGES.iter().position(|stage| stage.contains(&folder))
}

#[test]
fn no_folder_imports_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in WalkDir::new(&root).min_depth(2) {
        let entry = entry.unwrap();
        let file = entry.path().strip_prefix(&root).unwrap();
        if file.extension().is_none_or(|it| it != "rs") || file.ends_with("tests.rs") {
            continue;
        }
        let own = stage(file.iter().next().unwrap().to_str().unwrap()).expect("every folder has a stage");
        let text = fs::read_to_string(entry.path()).unwrap();
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            // A string that starts so is a path in generated code.
            let climbs = line.replace("\"super::super", "").contains("super::super");
            assert!(!climbs, "{}: start this path at `crate`: {line}", file.display());
            // The crate's root passes on the driver's items, so only the driver may go through it.
            for path in line.split("crate::").skip(1) {
                let folder = path.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                assert!(stage(folder).unwrap_or(STAGES.len() - 1) <= own, "{}: {line}", file.display());
            }
        }
    }
}
