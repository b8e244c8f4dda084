//! Goblins from C and from C#, by the programs in `foreign/`.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::command;
use crate::report::{Report, Row, figure};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const ENGINES: [&str; 4] = ["hand-written", "node-objects", "aicc", "aicc-crowd"];

/// A line that one of the programs printed.
struct Measurement {
    engine: &'static str,
    threads: usize,
    ns: f64,
}

/// A folder with the goblin's blob and generated code, in which programs are built and run.
pub struct Workbench(TempDir);

impl Workbench {
    pub fn new() -> Result<Workbench> {
        let (root, work) = (Path::new(ROOT), tempfile::tempdir()?);
        output(command::aicc()?.arg("build").arg(root.join("trees/goblin.ron")).arg("--out").arg(work.path()))?;
        for (language, file) in [("c", "goblin.h"), ("csharp", "GoblinAi.cs")] {
            let schema = root.join("schemas/goblin.ron");
            output(command::aicc()?.args(["gen", language]).arg(schema).arg("--out").arg(work.path().join(file)))?;
        }
        Ok(Workbench(work))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path());
        command
    }

    /// Compiles the C# programs to `Goblins.exe`, which starts in the class `main`.
    pub fn mcs(&self, main: &str) -> Result<Command> {
        let mut mcs = self.command("mcs");
        mcs.args(["-unsafe", "-optimize+", "-out:Goblins.exe", &format!("-main:{main}"), "GoblinAi.cs"]);
        for folder in ["bench/foreign", "games/csharp/Runtime"] {
            for file in fs::read_dir(Path::new(ROOT).join(folder))? {
                mcs.args(Some(file?.path()).filter(|path| path.extension().is_some_and(|extension| extension == "cs")));
            }
        }
        Ok(mcs)
    }

    /// Runs `Goblins.exe` with the C library in this folder.
    pub fn mono(&self, libraries: &Path) -> Command {
        let mut mono = self.command("mono");
        // Debian's default makes each native call several times dearer, which would hide aicc's own share.
        mono.arg("Goblins.exe").env("LD_LIBRARY_PATH", libraries).env("MONO_THREADS_SUSPEND", "preemptive");
        mono
    }
}

/// Builds a package for release beside the benchmark, and gives the folder that it is in.
pub fn cargo_build(package: &str, features: &str) -> Result<PathBuf> {
    let benchmark = env::current_exe()?;
    let target = benchmark.ancestors().nth(2).context("the benchmark is in no target folder")?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(ROOT).args(["build", "--release", "-p", package, "--features", features, "--target-dir"]);
    output(cargo.arg(target))?;
    Ok(target.join("release"))
}

pub fn run(report: &mut Report) -> Result<()> {
    let (root, work, libraries) = (Path::new(ROOT), Workbench::new()?, cargo_build("aicc-c", "")?);
    let mut cc = work.command("cc");
    cc.args(["-O2", "-o", "goblins", "-I.", "-I"]).arg(root.join("games/c/include"));
    cc.arg(root.join("bench/foreign/goblins.c")).arg(libraries.join("libaicc_c.a")).args(["-lpthread", "-ldl", "-lm"]);
    measure("C", "foreign-c", &mut cc, &mut work.command(work.path().join("goblins")), report)?;
    measure("C# on Mono", "foreign-csharp", &mut work.mcs("Program")?, &mut work.mono(&libraries), report)
}

fn measure(
    language: &str,
    workload: &str,
    compile: &mut Command,
    run: &mut Command,
    report: &mut Report,
) -> Result<()> {
    let title = format!("1000 goblins from {language}, inputs included");
    report.table(&title, &["engine", "threads", "ns", "ratio", "of one thread"])?;
    let printed = match output(compile).and_then(|_| output(run.arg("goblin.aib"))) {
        Err(error) if is_not_installed(&error) => {
            eprintln!("warning: {language} is not measured: {error}");
            return Ok(());
        }
        printed => printed?,
    };
    let all = printed.lines().map(Measurement::read).collect::<Result<Vec<_>>>()?;
    for &Measurement { engine, threads, ns } in &all {
        let on_one = all.iter().find(|it| it.engine == engine).map_or(ns, |it| it.ns);
        let (ratio, of_one) = (ns / all[0].ns, ns / on_one);
        let row = Row { agents: Some(1000), ns: Some(ns), ratio: Some(ratio), ..Row::new(workload, engine) };
        let row = row.with("threads", threads).with("of_one_thread", of_one);
        report.row(row, &[&engine, &threads, &figure(ns), &figure(ratio), &figure(of_one)])?;
    }
    Ok(())
}

impl Measurement {
    fn read(line: &str) -> Result<Measurement> {
        let [name, threads, ns] = line.split(' ').collect::<Vec<_>>()[..] else { bail!("`{line}` is no measurement") };
        let engine = ENGINES.into_iter().find(|&known| known == name).context("the program names an unknown engine")?;
        Ok(Measurement { engine, threads: threads.parse()?, ns: ns.parse()? })
    }
}

pub fn is_not_installed(error: &anyhow::Error) -> bool {
    error.downcast_ref().map(std::io::Error::kind) == Some(ErrorKind::NotFound)
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run `{program}`; is it installed?"))?;
    let [printed, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    ensure!(output.status.success(), "`{program}` gave {}:\n{printed}{errors}", output.status);
    Ok(printed.into_owned())
}
