//! Files as people save them.

use crate::project::{Project, Ran, tree};

pub fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect()
}

/// Names with contents, which all mean the same and have each character in the same line and column.
fn ways_to_save(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("plain.ron", text.into()),
        ("marked.ron", format!("\u{FEFF}{text}").into()),
        ("crlf.ron", text.replace('\n', "\r\n").into()),
        ("little.ron", utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("big.ron", utf16(text, u16::to_be_bytes)),
        ("tabs.ron", text.replace("    ", "\t\t\t\t").into()),
        ("unended.ron", text.trim_end().into()),
        ("header.ron", format!("#![enable(implicit_some)] {text}").into()),
        ("SHOUTED.RON", text.into()),
        ("a folder/with spaces.ron", text.into()),
        ("敌人/哥布林.ron", text.into()),
    ]
}

#[test]
fn every_way_gives_the_same_blob() {
    let project = Project::new();
    let ways = ways_to_save(&tree("Named(\"逃跑\", Sequence([If(\"health <\n 20\"), flee]))"));
    for (name, bytes) in &ways {
        project.write(&format!("saved/{name}"), bytes);
        // A blob holds the name of its source, so these all have one name.
        project.write(&format!("saved/{name}.d/it.ron"), bytes);
    }
    project.aicc("build saved").exits(0);
    for (name, _) in ways {
        let blob = format!("build/{}.aib", &name[..name.len() - 4]);
        assert_eq!(project.behaviour_in(&blob), project.behaviour_in("build/plain.aib"), "{name}");
        assert_eq!(
            project.bytes(&format!("build/{name}.d/it.aib")),
            project.bytes("build/plain.ron.d/it.aib"),
            "{name}"
        );
        let run = Ran::of(project.command("run --ticks 1 --set health=5").arg(format!("saved/{name}")));
        run.exits(0).prints("1 start flee");
    }
}

#[test]
fn every_way_gives_the_same_line_and_column() {
    let project = Project::new();
    for (name, bytes) in ways_to_save(&tree("Named(\"逃跑🏃\", If(\"1 < helth\"))")) {
        project.write(name, bytes);
        let ran = Ran::of(project.command("check --output-format concise").arg(name)).exits(1);
        assert!(ran.out.starts_with(&format!("{name}:3:32: error")), "{ran:?}");
    }
}

#[test]
fn a_path_may_have_backslashes_and_a_build_may_start_anywhere() {
    let project = Project::new();
    project.write("trees/my parts/巡逻.ron", tree("patrol"));
    project.write("trees/unix.ron", tree(r#"Use("my parts/巡逻.ron")"#));
    project.write("trees/windows.ron", tree(r#"Use("my parts\\巡逻.ron")"#));
    project.aicc("build").exits(0);
    Ran::of(project.command("build ../windows.ron --out ../../other").current_dir(project.path("trees/my parts")))
        .exits(0);
    Ran::of(project.command("build unix.ron --out ../other").current_dir(project.path("trees"))).exits(0);
    assert_eq!(project.behaviour_in("build/windows.aib"), project.behaviour_in("build/unix.aib"));
    for blob in ["windows.aib", "unix.aib"] {
        assert_eq!(project.bytes(&format!("other/{blob}")), project.bytes(&format!("build/{blob}")), "{blob}");
    }
}

#[test]
fn a_file_that_cannot_be_read_gets_one_error_that_names_the_cause() {
    let project = Project::new();
    let conflict = "\n<<<<<<< HEAD\nflee\n=======\npatrol\n>>>>>>> topic\n";
    for (bytes, cause) in [
        ([b"// \xB8\xE7\xB2\xBC\xC1\xD6\n", tree("flee").as_bytes()].concat(), "GBK"),
        (tree("Sequence([flee，patrol])").into(), "full-width"),
        (tree("If(“health < 20”)").into(), "curly"),
        (tree("chase(speed: 3,5)").into(), "3.5"),
        (tree(conflict).into(), "merge conflict"),
        (Vec::new(), "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n".into(), "git lfs pull"),
    ] {
        project.write("trees/it.ron", bytes).aicc("check").exits(1).prints(cause).notes(": 1 error\n");
    }
}

#[test]
fn what_editors_leave_behind_is_passed_over() {
    let project = Project::new();
    for name in ["guard.ron~", "#guard.ron#", ".#guard.ron", ".guard.ron.swp", "._guard.ron", "guard.ron.bak"] {
        project.write(&format!("trees/{name}"), "\0 not RON");
    }
    #[cfg(unix)]
    for (link, target) in [("loop", ".."), ("self.ron", "self.ron"), ("lock.ron", "gone"), ("alias.ron", "guard.ron")] {
        std::os::unix::fs::symlink(target, project.path("trees").join(link)).unwrap();
    }
    project.aicc("check trees schemas").exits(0).notes("Checked 3 files");
}
