//! How files are found, how often they are read, and whose errors are whose.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{fs, io};

use aicc_compiler::base::limits::FILE_BYTES;
use aicc_compiler::model::File;
use aicc_compiler::{Code, Compiled, Compiler, Disk, Overlay, Sources};

use crate::{Nothing, SCHEMA, assert_clean, errors, project, reported, whole_file};

const FLEE: &str = r#"Tree(schema: "game", root: flee)"#;

fn inputs(compiled: &Compiled) -> Vec<String> {
    compiled.inputs.iter().map(|path| path.to_string_lossy().replace('\\', "/")).collect()
}

fn places(compiled: &Compiled) -> Vec<(&str, Code)> {
    errors(compiled).iter().map(|error| (error.path().to_str().unwrap(), error.code())).collect()
}

#[test]
fn the_search_for_schemas_goes_above_the_working_directory_and_lists_each_place() {
    let files = Overlay::new(Nothing).with("/schemas/game.RON", SCHEMA).with("trees/a.ron", FLEE);
    let compiled = Compiler::new(files).compile("./trees/../trees/a.ron");
    assert_clean(&compiled);
    let folders = ["trees/schemas", "schemas", "../schemas"];
    let looked_for = folders.iter().flat_map(|folder| ["ron", "RON"].map(|ending| format!("{folder}/game.{ending}")));
    assert_eq!(inputs(&compiled), Vec::from_iter(std::iter::once("trees/a.ron".into()).chain(looked_for)));
}

#[test]
fn the_nearest_schema_wins_unless_a_folder_is_given() {
    let files = || project().with("trees/schemas/game.ron", "Schema()").with("trees/a.ron", FLEE);
    assert_eq!(places(&Compiler::new(files()).compile("trees/a.ron")).len(), 1);
    assert_clean(&Compiler::new(files()).schemas("schemas").compile("trees/a.ron"));
    let compiled = Compiler::new(files()).schemas("elsewhere").compile("trees/a.ron");
    assert_eq!(errors(&compiled)[0].code(), Code::MissingFile);
}

#[test]
fn a_schema_that_is_included_by_two_ways_counts_once() {
    let files = project()
        .with("schemas/left.ron", r#"Schema(include: ["game"], phases: [early])"#)
        .with("schemas/right.ron", r#"Schema(include: ["../schemas/game.ron"], phases: [late])"#)
        .with("schemas/both.ron", r#"Schema(include: ["left", "right"])"#)
        .with("a.ron", r#"Tree(schema: "both", root: Use("../game/melee.ron", (reach: 1)))"#);
    let Some(File::Behaviour(tree)) = Compiler::new(files).compile("a.ron").model else { panic!() };
    assert_eq!(Vec::from_iter(tree.schema.phases.iter().map(|phase| &*phase.name)), ["physics", "early", "late"]);
}

struct Logged<'a>(Overlay<Nothing>, &'a RefCell<Vec<PathBuf>>);

impl Sources for Logged<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.1.borrow_mut().push(path.into());
        self.0.read(path)
    }
}

#[test]
fn a_shared_file_is_read_once_and_its_errors_reach_every_user() {
    let user = whole_file(r#"node: Steps([Use("part.ron"), Use("./part.ron")])"#);
    let scenario = whole_file(r#"steps: Reload("b.ron"), Set(health, 1)"#);
    let files = project().with("part.ron", whole_file("node: fle")).with("a.ron", &*user).with("b.ron", user);
    let log = RefCell::default();
    let mut compiler = Compiler::new(Logged(files.with("test.ron", scenario), &log));
    for path in ["a.ron", "b.ron", "part.ron", "test.ron"] {
        assert_eq!(places(&compiler.compile(path)), [("part.ron", Code::UnknownNode)]);
    }
    assert_eq!(log.borrow().len(), ["a", "b", "part", "test", "guard", "game"].len());
}

#[test]
fn a_broken_schema_hides_only_what_it_may_have_declared() {
    let tree = whole_file(r#"node: Steps([flee(3), atack, If("helth > 0"), Wait(-1)])"#);
    let codes = |schema: &str| {
        let compiled = Compiler::new(project().with("schemas/game.ron", schema).with("a.ron", &*tree)).compile("a.ron");
        errors(&compiled).iter().map(|error| error.code().name()).collect::<Vec<_>>().join(" ")
    };
    let bad_type = SCHEMA.replace("flee: ()", "flee: (params: { speed: Flot })");
    assert_eq!(codes(&bad_type), "unknown_node unknown_name number_out_of_range unknown_type");
    assert_eq!(codes("Schema(actions: [flee])"), "number_out_of_range wrong_form");
    assert_eq!(codes("\0\0"), "number_out_of_range encoding");
}

#[test]
fn a_cycle_is_one_error_from_wherever_it_is_entered() {
    let files = [("a", "b"), ("b", "c"), ("c", "a")].iter().fold(project(), |files, (file, next)| {
        files.with(format!("{file}.ron"), whole_file(&format!(r#"node: Use("{next}.ron")"#)))
    });
    let mut compiler = Compiler::new(files);
    for path in ["a.ron", "b.ron", "c.ron"] {
        let [error] = &reported(&compiler.compile(path))[..] else { panic!() };
        assert!(
            error.starts_with("c.ron:1:33: error[file_cycle]: `a.ron` needs itself, by way of `b.ron`, then `c.ron`")
        );
    }
}

#[test]
fn the_disk_refuses_what_is_missing_huge_or_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let code = |name: &str| errors(&Compiler::new(Disk).compile(folder.path().join(name)))[0].code();
    fs::File::create(folder.path().join("huge.ron")).unwrap().set_len(8 * FILE_BYTES as u64).unwrap();
    fs::create_dir(folder.path().join("folder.ron")).unwrap();
    assert_eq!(Disk.read(&folder.path().join("huge.ron")).unwrap().len(), FILE_BYTES + 1);
    assert_eq!(
        ["huge.ron", "folder.ron", "none.ron"].map(code),
        [Code::LimitExceeded, Code::UnreadableFile, Code::UnreadableFile]
    );
}

#[test]
fn the_defaults_in_a_blob_do_not_depend_on_the_schema_of_a_subtree() {
    let schema = |default| {
        format!(
            "Schema(blackboard: {{ ammo: Int({default}) }}, groups: {{ pack: (vars: {{ size: Int({default}) }}) }},
            actions: {{ aim: (params: {{ shots: Int({default}) }}, memory: {{ fired: Int({default}) }}) }})"
        )
    };
    let blob = |default| {
        let part = format!(r#"Tree(schema: {}, root: aim("ammo + pack.size"))"#, schema(default));
        let user = format!(r#"Tree(schema: {}, root: Use("part.ron"))"#, schema(7));
        Compiler::new(Overlay::new(Nothing).with("part.ron", part).with("a.ron", user)).compile("a.ron").blob.unwrap()
    };
    assert_eq!(blob(0), blob(7));
}
