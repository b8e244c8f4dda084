//! `--watch` and `--poll`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};

use crate::project::{DEADLINE, Project, tree};

/// A running `aicc`, and the lines of both its streams.
pub struct Session {
    child: Child,
    lines: Receiver<String>,
}

impl Session {
    pub fn start(project: &Project, arguments: &str) -> Session {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = project.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Session { child, lines }
    }

    #[track_caller]
    pub fn says(&self, text: &str) {
        let mut said = Vec::new();
        while !said.last().is_some_and(|line: &String| line.contains(text)) {
            let Ok(line) = self.lines.recv_timeout(DEADLINE) else { panic!("no `{text}` in {said:#?}") };
            said.push(line);
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn check_follows_edits_new_folders_and_a_root_that_comes_back() {
    for option in ["--watch", "--poll"] {
        let project = Project::new();
        let session = Session::start(&project, &format!("check {option}"));
        session.says("Checked 3 files: no problems");
        project.edit("schemas/guard.ron", "flee", "run_away");
        session.says("Checked 3 files: 1 error");
        project.edit("trees/guard.ron", "flee", "run_away");
        session.says("Checked 3 files: no problems");

        project.write("trees/new/deep/bat.ron", tree("patrol"));
        session.says("Checked 4 files: no problems");
        fs::rename(project.write("outside/rat.ron", tree("patrol")).path("outside"), project.path("trees/in")).unwrap();
        session.says("Checked 5 files: no problems");

        fs::remove_dir_all(project.path("trees")).unwrap();
        session.says("there is no `trees` folder");
        project.write("trees/bat.ron", tree("patrol"));
        session.says("Checked 2 files: no problems");
        project.write("trees/bat.ron", tree("patrl"));
        session.says("Checked 2 files: 1 error");
    }
}

#[test]
fn test_and_run_follow_the_behaviour() {
    let project = Project::new();
    let test = Session::start(&project, "test trees/guard.test.ron --watch");
    let run = Session::start(&project, "run trees/guard.ron --answer in_sight=true --watch");
    test.says("1 passed");
    run.says("1 start chase(speed: 3.5)");
    project.edit("trees/guard.ron", "3.5", "4");
    test.says("+ 2 start chase(speed: 4.0)");
    run.says("1 start chase(speed: 4.0)");
}

#[test]
fn a_write_that_failed_is_tried_again_with_no_edit() {
    let project = Project::new();
    project.write("out/ai/guard.aib/in the way", "");
    let session = Session::start(&project, "build --watch --out out/ai");
    session.says("cannot write");
    fs::remove_dir_all(project.path("out/ai/guard.aib")).unwrap();
    session.says("Built 1 blob");
    assert!(project.path("out/ai/guard.aib").is_file());
}

#[test]
fn a_file_that_was_too_large_is_still_followed() {
    let project = Project::new();
    let schema = project.bytes("schemas/guard.ron");
    fs::File::options().write(true).open(project.path("schemas/guard.ron")).unwrap().set_len(200 << 20).unwrap();
    let session = Session::start(&project, "check trees/guard.ron --watch");
    session.says("Checked 1 file: 1 error");
    project.write("schemas/guard.ron", schema);
    session.says("Checked 1 file: no problems");
}
