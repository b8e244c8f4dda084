//! `aicc check --against`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::project::{Project, tree};

const FILE: &str = "trees/npc.ron";
const SCHEMA: &str = "schemas/npc.ron";
const CHECK: &str = "check --against shipped";

const SCHEMA_TEXT: &str = "Schema(
    enums: { Mood: [Calm, Cross], Gait: [Walk, Run], Plan: [Hunt, Hide] },
    blackboard: { health: Float(100), mood: Mood },
    conditions: { near: () },
    actions: { greet: (), give: (), shout: (), idle: (), roam: (memory: { gait: Gait }) },
    groups: { pack: (vars: { kills: Float, plan: Plan }, tokens: { bite: 1 }) },
)";

const GRAPH: &str = r#"Graph(
    schema: "npc",
    vars: { coins: Int, trust: Float },
    layers: {
        Body: (
            states: {
                Up: (
                    tree: Selector([
                        Sequence([near, Named("gift", MaxSuccesses(1, give))]),
                        Sequence([If("mood == Cross"), Cooldown(9, shout)]),
                        Parallel([greet, Wait(2)]),
                    ]),
                    transitions: [(when: "health <= coins + trust", to: Down)],
                ),
                Down: (enter: [Set(coins, 0), Set(trust, 0)]),
            },
        ),
        Legs: (states: { Free: (tree: roam) }),
    },
    enter: [Set("pack.kills", 0), Set("pack.plan", Hide)],
)"#;

/// A project whose present version has shipped.
fn shipped() -> Project {
    let project = Project::empty();
    project.write(SCHEMA, SCHEMA_TEXT).write(FILE, GRAPH).aicc("build --strip --out shipped").exits(0);
    project
}

/// Each edit replaces text in both files.
fn edited(edits: &[(&str, &str)]) -> Project {
    let project = shipped();
    for (old, new) in edits {
        assert!(project.text(FILE).contains(old) || project.text(SCHEMA).contains(old), "{old}");
        [FILE, SCHEMA].iter().for_each(|file| _ = project.write(file, project.text(file).replace(old, new)));
    }
    project
}

/// The errors, which must all be losses, and must fail the command.
fn losses(project: &Project) -> Vec<Value> {
    let ran = project.aicc(&format!("{CHECK} --output-format json"));
    let mut errors: Vec<Value> = ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    errors.retain(|it| it["severity"] == "error");
    assert!(errors.iter().all(|it| it["code"] == "lost_from_saves"), "{errors:#?}");
    ran.exits(i32::from(!errors.is_empty()));
    errors
}

#[test]
fn harmless_edits_are_silent() {
    for edits in [
        &[][..],
        &[("Cooldown(9, shout)", "Named(\"yell\", Timeout(3, Cooldown(4, shout)))"), ("Wait(2)", "Wait(5)")],
        &[("Named(\"gift\", MaxSuccesses(1, give))", "MaxSuccesses(2, Steps([give, idle]))")],
        &[
            ("MaxSuccesses(1, give)", "MaxSuccesses(1, idle)"),
            ("Wait(2)", "Wait(2), give"),
            ("idle)", "Steps([idle, Hold]))"),
        ],
        &[("Down", "Dead")],
        &[("Free: (tree: roam)", "Outside: (states: { Free: (tree: roam) })")],
        &[("coins: Int", "coins: Float")],
        &[("[Calm, Cross]", "[Glad, Cross, Calm]")],
        &[("bite", "maul"), ("plan: Plan", "plan: Plan, prey: Handle")],
        // The schema still has it.
        &[("If(\"mood == Cross\")", "Not(near)")],
        &[("coins: Int, ", ""), ("mood: Mood", "mood: Mood, coins: Int")],
    ] {
        assert_eq!(losses(&edited(edits)), [Value::Null; 0], "{edits:?}");
    }
}

const HARMFUL: &[&[(&str, &str)]] = &[
    &[("Down", "Dead"), ("Set(coins, 0), ", "")],
    &[("Up", "Alive"), ("Down", "Dead")],
    &[("Legs: (states: { Free: (tree: roam) }),", "")],
    &[("layers", "states")],
    &[("coins", "purse")],
    &[("health", "life")],
    &[(", trust: Float", ""), (" + trust", ""), (", Set(trust, 0)", "")],
    &[("trust: Float", "trust: Int")],
    &[("mood: Mood", "mood: Bool"), ("mood == Cross", "mood")],
    &[("Mood", "Temper")],
    &[("Cross", "Angry")],
    &[("[Walk, Run]", "[Walk]")],
    &[("gait: Gait", "gait: Gait, steps: Int")],
    &[("Cooldown(9, shout)", "shout")],
    &[("shout", "yell")],
    &[("Named(\"gift\", MaxSuccesses(1, give))", "MaxSuccesses(1, Set(coins, 5))")],
    &[("Parallel([", "Steps([")],
    &[("greet, Wait", "Wait"), ("Down: (", "Down: (tree: greet, ")],
    &[("pack", "band")],
    &[("kills", "score")],
    &[("kills: Float", "kills: Int")],
    &[("kills: Float", "kills: Timer")],
    &[("kills: Float, ", ""), ("Set(\"pack.kills\", 0), ", "")],
    &[("Hide", "Flee")],
];

#[test]
fn each_loss_is_told_at_its_line_and_can_be_allowed_there() {
    let mut said = String::new();
    for edits in HARMFUL {
        let project = edited(edits);
        let found = losses(&project);
        assert!(!found.is_empty(), "{edits:?}");
        said += &format!("{edits:?}\n");
        for loss in &found {
            let [path, message, help] = ["path", "message", "help"].map(|field| loss[field].as_str().unwrap());
            let help = help.split_once("; if the loss is meant").unwrap().0;
            said += &format!("  {path}:{}:{}: {message}\n    {help}\n", loss["line"], loss["column"]);
        }
        for loss in found.iter().rev() {
            let (path, [line, column]) =
                (loss["path"].as_str().unwrap(), ["line", "column"].map(|it| loss[it].as_u64()));
            let mut lines: Vec<String> = project.text(path).lines().map(String::from).collect();
            lines[line.unwrap() as usize - 1].insert_str(column.unwrap() as usize - 1, "// allow(lost_from_saves)\n");
            project.write(path, lines.join("\n"));
        }
        assert_eq!(losses(&project), [Value::Null; 0], "{edits:?}");
        assert!(!project.aicc("check").exits(0).out.contains("unknown_allow"));
    }
    insta::assert_snapshot!(said);
}

#[test]
fn places_kept_events_and_held_times_are_told() {
    const BEFORE: &str = r#"Graph(schema: Schema(conditions: { near: () }, actions: { a: (), b: (), c: () }, events: [hit]), states: {
        Up: (
            tree: Selector([Sequence([Got(hit, 1), a]), Named(job, Resume([Set(n, 1), Hold])), Cycle([b, c])]),
            transitions: [(when: near, held: 1, to: Down)],
        ),
        Down: (),
    }, vars: { n: Int })"#;
    for (old, new, lost) in [
        ("[b, c]", "[c, Commit(b), Hold]", None),
        ("held: 1", "held: 2", None),
        ("hit, 1", "hit, 2", None),
        ("Cycle", "TryInOrder", Some("the place of `Cycle(b) in Up`")),
        ("Set(n, 1), Hold", "Wait(1)", Some(r#"the place of `Resume("job") in Up`"#)),
        ("hit, 1", "hit", Some("the events kept by `Got(hit) in Up`")),
        ("when: near", "when: \"!near\"", Some("the time held for `Up -> Down`")),
    ] {
        let project = Project::empty();
        project.write(FILE, BEFORE).aicc("build --out shipped").exits(0);
        let found = losses(project.write(FILE, BEFORE.replace(old, new)));
        let messages: Vec<_> = found.iter().map(|it| it["message"].as_str().unwrap()).collect();
        let is_told = messages.iter().zip(lost).all(|(message, lost)| message.contains(lost));
        assert!(messages.len() == lost.iter().count() && is_told, "{new}: {messages:?}");
    }
}

#[test]
fn the_renames_that_the_help_gives_keep_everything() {
    let namesakes: &[_] =
        &[("Free", "Down"), ("Set(coins, 0), ", ""), ("Down: (enter", "Dead: (enter"), ("to: Down", "to: Dead")];
    let mut tried = 0;
    for edits in HARMFUL.iter().chain([&namesakes]) {
        let project = edited(edits);
        for file in [FILE, SCHEMA] {
            let found = losses(&project);
            let in_file = found.iter().filter(|it| Path::new(it["path"].as_str().unwrap()) == Path::new(file));
            let entries =
                in_file.filter_map(|it| Some(it["help"].as_str()?.split_once("`renamed: { ")?.1.split_once(" }")?.0));
            let entries = Vec::from_iter(entries).join(", ");
            if !entries.is_empty() {
                project.write(file, project.text(file).replacen('(', &format!("(renamed: {{ {entries} }},"), 1));
                assert_eq!(losses(&project), [Value::Null; 0], "{edits:?}: {entries}");
                tried += 1;
            }
        }
    }
    assert!(tried >= 6, "{tried}");
}

#[test]
fn the_label_that_the_help_gives_keeps_the_count() {
    let project = edited(&[("Named(\"gift\", MaxSuccesses(1, give))", "MaxSuccesses(1, Set(coins, 5))")]);
    project.aicc(CHECK).exits(1).prints("the count of").prints("`Named(\"gift\", MaxSuccesses(..))`");
    project.edit(FILE, "MaxSuccesses(1, Set(coins, 5))", "Named(\"gift\", MaxSuccesses(1, Set(coins, 5)))");
    assert!(!project.aicc(CHECK).out.contains("the count of"));
}

#[test]
fn a_loss_has_its_place_in_every_format_and_in_a_subtree() {
    let project = Project::new();
    project.write("trees/parts/blow.ron", tree("Cooldown(3, attack)"));
    project.write("trees/ogre.ron", tree("Use(\"parts/blow.ron\")")).aicc("build --out shipped").exits(0);
    project.write("trees/parts/blow.ron", tree("attack"));
    let message = "players' saves would lose the wait of `Cooldown(attack)`";
    project.aicc(CHECK).exits(1).prints("root: attack").notes("against 3 shipped blobs: 1 error");
    for (format, place) in [("concise", "blow.ron:3:11: error[lost_from_saves]"), ("github", "blow.ron,line=3,")] {
        project.aicc(&format!("{CHECK} --output-format {format}")).exits(1).prints(place).prints(message);
    }
    project.write(
        "trees/parts/blow.ron",
        "Tree(schema: \"guard\", params: { rest: Float }, root: Cooldown(rest, attack))",
    );
    project.edit("trees/ogre.ron", "blow.ron\"", "blow.ron\", (rest: 3)");
    project.aicc(CHECK).exits(1).prints("give each of its parameters a default").notes("1 error");
}

#[test]
fn blobs_find_their_sources() {
    let project = Project::new();
    let rename = |from: &str, to: &str| {
        project.write(to, project.bytes(from));
        fs::remove_file(project.path(from)).unwrap();
    };
    project.write("trees/bat.ron", tree("flee")).write("trees/cave/bat.ron", tree("patrol"));
    project.aicc("build --out shipped").exits(0);
    project.aicc(CHECK).exits(0).notes("against 3 shipped blobs: no problems");
    for part in ["trees/cave", "trees/cave/bat.ron", "trees/bat.ron"] {
        project.aicc(&format!("{CHECK} {part}")).exits(0).notes("against 1 shipped blob:");
    }

    rename("trees/cave/bat.ron", "trees/forest/bat.ron");
    rename("shipped/guard.aib", "shipped/0042.aib");
    project.aicc(CHECK).exits(1).prints("would not find `cave/bat`").notes("against 3 shipped blobs: 1 error");
    rename("trees/forest/bat.ron", "trees/owl.ron");
    project.aicc(CHECK).exits(1).prints("no source is found for `bat`").prints("cave").notes("1 error");
    rename("shipped/cave/bat.aib", "shipped/owl.aib");
    project.aicc(CHECK).exits(0).notes("against 3 shipped blobs");

    project.aicc("build --out versions/1").exits(0);
    project.write("trees/owl.ron", tree("attack")).aicc("build --out versions/2").exits(0);
    project.aicc("check --against versions").exits(1).prints("`patrol`").notes("against 6 shipped blobs: 1 error");
}

#[test]
fn a_moved_source_is_told_until_its_saves_can_be_opened() {
    for (from, to, stand_in) in [("bat", "cave/bat", "cave/bat.ron"), ("cave/bat", "bat", "../bat.ron")] {
        let (project, [old, new]) = (Project::new(), [from, to].map(|name| format!("trees/{name}.ron")));
        project.write(&old, tree("flee")).aicc("build --out shipped/1").exits(0);
        fs::remove_file(project.path(&old)).unwrap();
        project.write(&new, tree("flee")).aicc(CHECK).exits(1).prints(&format!("would not find `{from}`"));
        project.write(&old, tree(&format!("Use({stand_in:?})"))).aicc(CHECK).exits(0);
    }
}

#[test]
fn shipped_blobs_may_be_moved_as_a_whole() {
    let project = Project::new();
    project.write("trees/cave/bat.ron", tree("flee")).aicc("build --out build/ai").exits(0);
    fs::rename(project.path("build/ai"), project.path("shipped")).unwrap();
    for part in ["", " trees/cave", " trees/cave/bat.ron"] {
        project.aicc(&format!("{CHECK}{part}")).exits(0);
    }
}

#[test]
fn blobs_of_format_version_1_are_matched() {
    let (project, fixtures) = (Project::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/formats/v1"));
    let copy =
        |name: &str, folder| _ = project.write(&format!("{folder}{name}"), fs::read(fixtures.join(name)).unwrap());
    ["flat.ron", "graph.ron", "tree.ron", "part.ron"].into_iter().for_each(|name| copy(name, "trees/"));
    ["flat.aib", "graph.aib", "tree.aib"].into_iter().for_each(|name| copy(name, "shipped/"));
    copy("schemas/ranger.ron", "");
    project.aicc(CHECK).exits(0).notes("against 3 shipped blobs");
    project.write("trees/graph.ron", "Graph(schema: \"ranger\")").aicc(CHECK).exits(1).prints("would lose the state");
}

#[test]
fn what_cannot_be_compared_is_named() {
    let project = shipped();
    project.aicc("check --against shiped").exits(2).notes("cannot read `shiped`").notes("did you mean `shipped`?");
    project.aicc("check --against trees").exits(2).notes("there are no blobs in `trees`");
    project.aicc("check --against shipped/npc.aib").exits(2).notes("is not a folder");

    project.write("shipped/cut.aib", &project.bytes("shipped/npc.aib")[..100]).edit(FILE, "coins", "purse");
    project.aicc(CHECK).exits(2).prints("cut.aib").prints("truncated").prints("the variable `coins`");
    fs::remove_file(project.path("shipped/cut.aib")).unwrap();
    assert!(!project.edit(FILE, "near", "naer").aicc(CHECK).exits(1).out.contains("lost_from_saves"));
}

#[test]
fn a_parameter_that_games_may_have_tuned_is_not_dropped_in_silence() {
    let tree = |fields: &str, name: &str| format!("Tree({fields}, root: Wait({name}))");
    let project = Project::empty();
    project.write(FILE, tree("params: { rest: Float(1) }", "rest")).aicc("build --out shipped").exits(0);
    for (fields, name, help) in [
        ("params: { rest: Float(7) }", "rest", None),
        ("params: { nap: Float(1) }, renamed: { rest: nap }", "nap", None),
        ("params: { nap: Float(1) }", "nap", Some("add `renamed: { rest: nap }`")),
        ("params: { rest: Int(1) }", "rest", Some("keep its type")),
        ("consts: { rest: 1 }", "rest", Some("it is gone from `params`")),
    ] {
        let found = losses(project.write(FILE, tree(fields, name)));
        assert_eq!(found.len(), help.iter().count(), "{fields}");
        for (loss, help) in found.iter().zip(help) {
            assert_eq!(loss["message"], "players' saves would lose the tuning of `rest`");
            assert!(loss["help"].as_str().unwrap().contains(help), "{loss}");
        }
    }
}
