//! A folder in which to run the real binary, as a user would.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::Duration;

use aicc_simulator::content_hash;

/// For what must happen soon, on a machine that may be very busy.
pub const DEADLINE: Duration = Duration::from_secs(60);

pub struct Project(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

/// A tree on the schema of [`Project::new`], with its root on line 3.
pub fn tree(root: &str) -> String {
    format!("Tree(\n    schema: \"guard\",\n    root: {root},\n)\n")
}

impl Project {
    pub fn empty() -> Project {
        Project(tempfile::tempdir().unwrap())
    }

    /// As `aicc init` leaves it.
    pub fn new() -> Project {
        let project = Project::empty();
        project.aicc("init").exits(0);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Project {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// A hash of what a blob does, which leaves out the name of its source.
    #[track_caller]
    pub fn behaviour_in(&self, blob: &str) -> u64 {
        content_hash(&self.bytes(blob)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> &Project {
        assert!(self.text(name).contains(old));
        self.write(name, self.text(name).replace(old, new))
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_aicc"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env_remove("GITHUB_WORKSPACE");
        command
    }

    pub fn aicc(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: status.code(), out: text(stdout), err: text(stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Ran {
        assert!(self.status == Some(status), "the status is {:?}\n{}\n{}", self.status, self.out, self.err);
        self
    }

    /// On standard output.
    #[track_caller]
    pub fn prints(self, text: &str) -> Ran {
        assert!(self.out.contains(text), "`{text}` is not in:\n{}", self.out);
        self
    }

    /// On standard error.
    #[track_caller]
    pub fn notes(self, text: &str) -> Ran {
        assert!(self.err.contains(text), "`{text}` is not in:\n{}", self.err);
        self
    }
}
