//! `aicc fmt`.

use std::fs;
use std::path::Path;

use aicc_compiler::driver::discover;

use crate::project::{Project, tree};
use crate::saved_files::utf16;

const UNTIDY: &str = "Tree(schema:\"guard\",root:\nflee)";

#[test]
fn formatting_changes_no_blob_and_a_second_run_changes_nothing() {
    let project = Project::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases");
    let squeezed = |path: &Path| fs::read_to_string(path).unwrap().replace("    ", "").replace(",\n", " ,\n\n");
    for path in ["trees", "graphs", "reload", "warnings", "schemas"]
        .into_iter()
        .flat_map(|it| discover(&root.join(it)).unwrap())
    {
        project.write(&format!("cases/{}", path.strip_prefix(&root).unwrap().display()), squeezed(&path));
    }
    project.write("cases/guard.ron", squeezed(&project.path("trees/guard.ron")));
    project.aicc("build cases --strip").exits(0);
    project.aicc("fmt cases").exits(0).prints("guard.ron");
    project.aicc("build cases --strip").exits(0).notes(": 0 changed");
    project.aicc("test cases").exits(0);
    project.aicc("fmt cases --check").exits(0);
}

#[test]
fn check_lists_the_files_and_changes_none() {
    let project = Project::new();
    project.write("trees/it.ron", UNTIDY);
    assert_eq!(project.aicc("fmt --check").exits(1).notes("4 files: 1 would change").out, "trees/it.ron\n");
    assert_eq!(project.text("trees/it.ron"), UNTIDY);
}

#[test]
fn a_file_that_does_not_parse_is_left_and_the_rest_keep_their_encoding() {
    let project = Project::new();
    project
        .write("trees/a.ron", "Tree(root:  [")
        .write("trees/b.ron", utf16(&UNTIDY.replace('\n', "\r\n"), u16::to_be_bytes));
    project.aicc("fmt").exits(1).prints("error[syntax]");
    assert_eq!(project.text("trees/a.ron"), "Tree(root:  [");
    assert_eq!(project.bytes("trees/b.ron"), utf16(&tree("flee").replace('\n', "\r\n"), u16::to_be_bytes));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_respected() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new();
    for (name, mode) in [("far.ron", 0o660), ("trees/locked.ron", 0o444)] {
        fs::set_permissions(project.write(name, UNTIDY).path(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    symlink("../far.ron", project.path("trees/near.ron")).unwrap();
    project.aicc("fmt").exits(2).notes("`trees/locked.ron`: it is read-only");
    assert_eq!((project.text("trees/locked.ron"), project.text("far.ron")), (UNTIDY.into(), tree("flee")));
    assert!(project.path("trees/near.ron").is_symlink());
    assert_eq!(fs::metadata(project.path("far.ron")).unwrap().permissions().mode() & 0o777, 0o660);
}

#[cfg(unix)]
#[test]
fn hard_links_and_owners_stay() {
    use std::os::unix::fs::{MetadataExt, chown};
    let project = Project::new();
    let path = project.write("trees/it.ron", UNTIDY).path("trees/it.ron");
    fs::hard_link(&path, project.path("twin.ron")).unwrap();
    // Only root may give a file away.
    _ = chown(&path, Some(4321), Some(4321));
    let owner = || fs::metadata(&path).map(|it| (it.uid(), it.gid())).unwrap();
    let before = owner();
    project.aicc("fmt").exits(0);
    assert_eq!((project.text("twin.ron"), owner()), (tree("flee"), before));
    assert_eq!(project.list("trees"), ["guard.ron", "guard.test.ron", "it.ron"]);
}
