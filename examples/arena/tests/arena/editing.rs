//! Files are saved, broken and mended under a running game.

use std::fs;

use arena::world::Kind;

use crate::table::{Table, Trees};

const FLEE: &str = r#"Sequence([If("health < 20"), flee]),"#;
const TAUNT: &str = r#"Sequence([If("health > 80 && distance <= 10"), taunt]),"#;

fn trees_in_which_goblins_live() -> Trees {
    let trees = Trees::copy();
    fs::write(trees.path("hunter.ron"), "Tree(root: Hold)").unwrap();
    trees
}

#[test]
fn an_inserted_branch_keeps_what_runs_and_then_takes_over() {
    let mut table = Table::new(trees_in_which_goblins_live());
    table.trees.replace("goblin.ron", FLEE, &format!("{FLEE}{TAUNT}"));
    table.wait_for("4 kept, 0 restarted");
    table.assert_shows(&["goblin.ron, ", "4 moved"]);
    table.play_until(|table| table.app.game.world.all(Kind::Goblin).any(|goblin| goblin.cry == Some("nyah!")));

    // Taking the branch out halts it at once.
    table.trees.replace("goblin.ron", TAUNT, "");
    table.wait_for("3 kept, 1 restarted");
    assert!(table.app.game.world.bodies().all(|body| body.cry.is_none()));
}

#[test]
fn editing_a_subtree_reloads_its_user_in_the_middle_of_a_blow() {
    let mut table = Table::new(Trees::copy());
    table.play_until(|table| table.first(Kind::Boss).threat.is_some());
    table.trees.replace("parts/blow.ron", "radius: Float(3)", "radius: Float(9)");
    table.wait_for("boss.ron, ");
    table.assert_shows(&["2 kept, 0 restarted", "1 kept, 0 left"]);
    table.play(1);
    assert_eq!(table.first(Kind::Boss).threat, Some(9.0));
}

#[test]
fn a_bad_file_changes_nothing_until_it_is_mended() {
    let (mut table, mut untouched) = (Table::new(Trees::copy()), Table::new(Trees::copy()));
    let file = table.trees.path("goblin.ron");
    let good = fs::read_to_string(&file).unwrap();
    let foreign = "Tree(schema: Schema(actions: { dance: () }), root: dance)";
    for (text, mention) in
        [(Some(&*good.replace("flee", "flea")), "flea"), (None, "cannot read"), (Some(foreign), "dance")]
    {
        text.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
        table.wait_for(mention);
        table.play(60);
        untouched.play(60);
        assert!(table.app.game.world.bodies().eq(untouched.app.game.world.bodies()));
    }
    fs::write(&file, good).unwrap();
    table.wait_until("the problems to go", |screen| !screen.contains("Problems"));
}

#[test]
fn a_warning_is_shown_while_its_file_runs_until_it_is_mended() {
    let (plain, doubtful) = ("health < 20", "1 < 20");
    let trees = Trees::copy();
    trees.replace("goblin.ron", plain, doubtful);
    let mut table = Table::new(trees);
    table.assert_shows(&[" Warnings ", "warning[constant_condition]", doubtful]);

    table.trees.replace("goblin.ron", doubtful, "helth < 20");
    table.wait_for(" Problems ");
    assert!(!table.screen().contains("warning["));

    table.trees.replace("goblin.ron", "helth < 20", "2 > 20");
    table.wait_for("2 > 20");
    table.wait_for("4 moved");
    table.assert_shows(&[" Warnings "]);

    table.trees.replace("goblin.ron", "2 > 20", plain);
    table.wait_until("the warning to go", |screen| !screen.contains(" Warnings "));
}

#[test]
fn a_fault_is_shown_with_its_state() {
    let mut table = Table::new(Trees::copy());
    let endless = r#"(on: Immediately, when: "move_x == 0", to: Idle), (on: jump, to: Jump),"#;
    table.trees.replace("player.ron", "(on: jump, to: Jump),", endless);
    table.wait_for("player.ron: in Idle");
}

#[test]
fn the_tutorials_tree_becomes_a_graph_whose_states_keep_their_time() {
    let tutorial = include_str!("../../../../docs/tutorial.md");
    let graph = tutorial.split("```").find_map(|block| block.strip_prefix("ron\nGraph(")).unwrap();
    let mut table = Table::new(trees_in_which_goblins_live());
    fs::write(table.trees.path("goblin.ron"), format!("Graph({graph}")).unwrap();
    table.wait_for("0 kept, 4 restarted");

    let jeering = |table: &Table| {
        let minds = table.app.game.world.all(Kind::Goblin).filter_map(|goblin| table.app.game.view(goblin.id));
        minds.flat_map(|mind| mind.active_states()).find(|state| state.path.name() == "Jeering").map(|state| state.time)
    };
    table.play_until(|table| jeering(table).is_some_and(|time| time.as_secs_f32() > 0.5));
    let before = jeering(&table);
    table.trees.replace("goblin.ron", "after: 1", "after: 5");
    table.wait_for("kept, 0 restarted");
    assert_eq!(jeering(&table), before);
    table.play_until(|table| jeering(table).is_some_and(|time| time.as_secs_f32() > 4.0));
}
