//! `aicc check` and `aicc init`, and what all commands share: statuses, streams, formats and colour.

use crate::project::{Project, Ran, tree};
#[cfg(unix)]
use crate::watching::Session;

const WARNED: &str = "Selector([patrol, Succeed, flee])";

#[test]
fn a_new_project_passes_every_command() {
    let project = Project::empty();
    project.aicc("init game/ai").exits(0);
    for command in ["check --deny-warnings", "test --coverage", "build", "fmt --check", "run trees/guard.test.ron"] {
        Ran::of(project.command(command).current_dir(project.path("game/ai"))).exits(0);
    }
}

#[test]
fn init_overwrites_nothing() {
    let project = Project::empty();
    project.write("trees/guard.test.ron", "mine").aicc("init").exits(2).notes("guard.test.ron` exists already");
    assert_eq!((project.text("trees/guard.test.ron"), project.list(".")), ("mine".into(), vec!["trees".into()]));
}

#[test]
fn findings_go_to_standard_output_and_the_summary_does_not() {
    let project = Project::new();
    let clean = project.aicc("check").exits(0);
    assert_eq!((&*clean.out, &*clean.err), ("", "Checked 3 files: no problems\n"));
    let broken = project.write("trees/bad.ron", tree("Sequence([flea, atack])")).aicc("check").exits(1);
    assert_eq!(
        broken.err,
        "For an explanation with examples, run `aicc explain unknown_node`.\nChecked 4 files: 2 errors\n"
    );
    broken.prints("--> trees/bad.ron:3:21").prints("`attack`");
}

#[test]
fn warnings_fail_only_when_they_are_denied() {
    let project = Project::new();
    project.write("trees/odd.ron", tree(WARNED));
    for command in ["check", "test", "build"] {
        project.aicc(&format!("{command} --deny-warnings")).exits(1).notes("(denied)");
        assert!(!project.path("build").exists());
        project.aicc(command).exits(0).prints("warning[");
    }
}

#[test]
fn what_cannot_be_done_exits_with_2() {
    let project = Project::empty();
    project.write("notes/readme.txt", "").write("schemas/only.ron", "Schema()");
    for (arguments, message) in [
        ("", "Usage"),
        ("chek", "check"),
        ("check --output-format xml", "concise"),
        ("check", "aicc init"),
        ("fmt notes", "no .ron files in `notes`"),
        ("check schemas gone.ron", "cannot read `gone.ron`"),
        ("check schemas --schemas gone", "`gone`"),
        ("build schemas", "no trees or graphs"),
        ("test schemas", "no scenarios"),
        ("run gone.ron", "cannot read `gone.ron`"),
        ("run schemas", "is a folder"),
        ("run schemas/only.ron", "is a schema"),
        ("inspect gone.aib", "cannot read `gone.aib`"),
        ("inspect schemas/only.ron", "has no blob"),
    ] {
        assert_eq!(project.aicc(arguments).exits(2).notes(message).out, "");
    }
}

#[test]
fn each_format_gives_the_place() {
    let project = Project::new();
    project.write("trees/bad.ron", tree("flea"));
    let check = |format: &str| project.aicc(&format!("check --output-format {format}")).exits(1).out;
    assert!(check("concise").starts_with("trees/bad.ron:3:11: error["));
    assert!(check("github").starts_with("::error file=trees/bad.ron,line=3,col=11,"));
    let json: serde_json::Value = serde_json::from_str(&check("json")).unwrap();
    assert_eq!([&json["line"], &json["column"], &json["end_column"]], [3, 11, 15]);
}

#[test]
fn colour_comes_only_when_it_is_asked_for() {
    let project = Project::new();
    project.write("trees/bad.ron", tree("flea"));
    let is_coloured = |arguments: &str, variables: &[&str]| {
        let ran = Ran::of(project.command(arguments).envs(variables.iter().map(|name| (name, "1"))));
        assert_eq!(ran.out.contains('\x1b'), ran.err.contains('\x1b'));
        ran.out.contains('\x1b')
    };
    assert!(!is_coloured("check", &[]));
    assert!(is_coloured("check", &["CLICOLOR_FORCE"]));
    assert!(!is_coloured("check", &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!is_coloured("check --color never", &["CLICOLOR_FORCE"]));
    assert!(is_coloured("--color always check", &["NO_COLOR"]));
}

#[test]
fn a_shared_file_is_blamed_once_and_files_come_in_order() {
    let project = Project::new();
    project.write("trees/parts/bad.ron", tree("flea"));
    // Enough for several threads.
    for number in 100..300 {
        project.write(&format!("trees/a/{number}.ron"), tree("Sequence([atack, Use(\"../parts/bad.ron\")])"));
    }
    let ran = project.aicc("check trees ./trees/parts/bad.ron --output-format concise").exits(1);
    let ran = ran.notes("Checked 203 files: 201 errors");
    let files: Vec<_> = ran.out.lines().map(|line| line.split(':').next().unwrap()).collect();
    assert!(files[..200].is_sorted() && files[200].ends_with("bad.ron"), "{files:?}");
}

#[test]
fn schemas_may_lie_elsewhere() {
    let project = Project::new();
    std::fs::rename(project.path("schemas"), project.path("api")).unwrap();
    for command in ["check", "build", "test", "run trees/guard.ron", "inspect trees/guard.ron"] {
        project.aicc(command).exits(1);
        project.aicc(&format!("{command} --schemas api")).exits(0);
    }
}

#[test]
fn a_closed_pipe_is_no_crash_and_hides_no_failure() {
    let project = Project::new();
    project.write("trees/bad.ron", tree("flea"));
    let endless = "run trees/guard.ron --ticks 2000000000";
    for (arguments, status) in [("check", 1), (endless, 0), ("inspect trees/guard.ron", 0), ("completions bash", 0)] {
        let (_, closed) = std::io::pipe().unwrap();
        Ran::of(project.command(arguments).stdout(closed.try_clone().unwrap()).stderr(closed)).exits(status);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Ran::of(Project::new().command("run trees/guard.ron").stdout(full))
        .exits(2)
        .notes("cannot write to standard output");
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Project::empty().aicc(&format!("completions {shell}")).exits(0).prints("deny-warnings");
    }
}

#[test]
fn no_output_takes_the_place_of_a_source_a_blob_or_a_recording() {
    let project = Project::new();
    project.aicc("build").exits(0);
    project.write("renamed", project.bytes("build/guard.aib")).write("bug.AIR", "a recording");
    for command in ["gen rust schemas/guard.ron", "view trees/guard.ron"] {
        for file in ["schemas/guard.ron", "trees/guard.test.ron", "build/guard.aib", "renamed", "bug.AIR"] {
            let before = project.bytes(file);
            project.aicc(&format!("{command} --out {file}")).exits(2).notes("is no place for the output");
            assert_eq!(project.bytes(file), before);
        }
    }
    project.write("schema.txt", "Schema()").aicc("gen c schema.txt --out ./schema.txt").exits(2).notes("not written");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_and_not_waited_for() {
    let project = Project::new();
    assert!(std::process::Command::new("mkfifo").arg(project.path("pipe")).status().unwrap().success());
    let commands = ["check", "build", "run", "test", "view", "fmt", "gen c", "inspect", "view trees --recording"];
    for command in commands.into_iter().chain(["view trees/guard.ron --out", "gen c schemas/guard.ron --out"]) {
        Session::start(&project, &format!("{command} pipe")).says("not a plain file");
    }
}

#[test]
fn an_annotation_has_the_path_from_the_top_of_the_repository() {
    let project = Project::empty();
    project.write("game/ai/trees/bad.ron", "Tree(root: Wiat(1))");
    let check = |arguments: &str, workspace: &str| {
        let mut command = project.command(&format!("check --output-format github {arguments}"));
        Ran::of(command.current_dir(project.path("game/ai")).env("GITHUB_WORKSPACE", project.path(workspace))).exits(1)
    };
    check("", "").prints("::error file=game/ai/trees/bad.ron,line=1,");
    project.write("game/.git/HEAD", "");
    check("../ai/trees", "").prints("::error file=ai/trees/bad.ron,line=1,");

    let missing = aicc_compiler::Compiler::new(aicc_compiler::Disk).compile(r"trees\gone.ron").diagnostics;
    assert!(missing[0].render(aicc_compiler::Format::Github).starts_with("::error file=trees/gone.ron,"));
}
