//! A quick fix is applied unread, so it must give what was meant. What can be read in two ways gets help instead.

use aicc_compiler::Diagnostic;

use crate::{assert_clean, compile, errors, whole_file};

/// A mistake, and what its writer meant.
const ONE_READING: &[(&str, &str)] = &[
    ("node: Wait(1-3)", "node: Wait(random(1, 3))"),
    ("node: Wait(0.5 - 1.5)", "node: Wait(random(0.5, 1.5))"),
    (r#"node: Wait("1-3")"#, "node: Wait(random(1, 3))"),
    (r#"node: Wait("1 - 3")"#, "node: Wait(random(1, 3))"),
    ("node: Wait(1..3)", "node: Wait(random(1, 3))"),
    ("state: transitions: [(after: 1-3, to: Run)]", "state: transitions: [(after: random(1, 3), to: Run)]"),
    ("node: Wait(2 seconds)", "node: Wait(2)"),
    ("node: Wait(250 ms)", "node: Wait(0.25)"),
    ("node: Cooldown(2min, attack)", "node: Cooldown(120, attack)"),
    (r#"node: If("health > 2 s")"#, r#"node: If("health > 2")"#),
    ("node: Chance(25%)", "node: Chance(0.25)"),
    ("node: Wait(0,125)", "node: Wait(0.125)"),
    ("node: Set(heading, vec2(1,05))", "node: Set(heading, vec2(1.05))"),
    ("own: consts: { pace: Float(3) }, root: Wait(pace)", "own: consts: { pace: 3.0 }, root: Wait(pace)"),
    (r#"own: consts: { clip: "'A'" }, root: play(clpi)"#, r#"own: consts: { clip: "'A'" }, root: play(clip)"#),
    (r#"node: Use("parts\\new\tank.ron")"#, r#"node: Use("parts/new/tank.ron")"#),
    (r#"node: "--ammo""#, r#"node: Set(ammo, "ammo - 1")"#),
    (r#"node: Finally(flee, ["busy = true"])"#, "node: Finally(flee, [Set(busy, true)])"),
    (r#"node: "parts/flee.ron""#, r#"node: Use("parts/flee.ron")"#),
    (r#"node: play('a \"b\"')"#, r#"node: play("a \"b\"")"#),
    ("node: Wait(1\u{200B}0)", "node: Wait(10)"),
    ("if: stance is not Crouch", "if: stance != Crouch"),
    ("node: RoundRobin([attack, flee])", "node: Cycle([attack, flee])"),
    ("node: RandomSelector([attack, flee])", "node: Shuffle([attack, flee])"),
    ("node: Inverter(near)", "node: Not(near)"),
    ("node: ReactiveFallback([near, flee])", "node: Selector([near, flee])"),
];

/// A mistake that no fix may settle, and what its help must offer.
const TWO_READINGS: &[(&str, &[&str])] = &[
    ("node: move_to(1-3)", &["random(1, 3)", "negative"]),
    (r#"node: Repeat("1-3", attack)"#, &["random(1, 3)"]),
    ("node: Wait(1...3)", &["number"]),
    ("node: Wait(1,500)", &["`1500`", "`1.500`"]),
    ("node: Wait(seconds: 1,500)", &["`1500`", "`1.500`"]),
    ("if: health > 1,500", &["`1500`", "`1.500`"]),
    ("node: Set(heading, vec2(1,000))", &["`1000`"]),
    ("node: Set(heading, vec2(1 500))", &["`1500`", "comma"]),
    ("node: move_to(500ms)", &["seconds"]),
    ("node: Wait(30 frames)", &["unit"]),
    ("node: Set(health, 25%)", &["0.25", "amount"]),
    ("node: Cooldown(, attack)", &["by name"]),
    (r#"node: Set(health, "--health")"#, &["health - 1"]),
    ("if: ammo-- > 0", &["ammo - 1"]),
    (r#"node: Set(busy, "busy = true")"#, &["Set(busy, true)"]),
    (r#"node: Sequence(["ammo = 0", flee])"#, &["Set(ammo, 0)", "ammo == 0"]),
    (r#"node: play("Boss_" + "Idle")"#, &["joined"]),
    ("node: Steps([\n    play(#ff0000\n)])", &["quotes"]),
    ("node: [flee, attack]", &["Sequence", "Selector"]),
    ("node: Selector([Sequence([near, attack, flee])", &["`]"]),
    ("own: vars: { since: Timer(0) }, root: flee", &["Set"]),
    ("own: consts: { pace: Int(2.5) }, root: flee", &["2.5"]),
    ("schema: events: [hit(amount: Int(5))]", &["zero"]),
    ("own: vars: { locked: Bool }, root: If(unlocked)", &["`locked`"]),
    ("own: vars: { can_see_it: Bool }, root: If(cannot_see_it)", &["`can_see_it`"]),
    ("own: vars: { min_speed: Float }, root: move_to(max_speed)", &["`min_speed`"]),
    ("own: vars: { move_x: Float }, root: move_to(move_y)", &["`move_x`"]),
    ("graph: states: { Phase1: (transitions: [(on: jump, to: Phase2)]) }", &["`Phase1`"]),
    ("node: Fallback([near, flee])", &["`Selector`", "`TryInOrder`"]),
    ("node: fallback([near, flee])", &["`Selector`", "schema"]),
    ("node: SequenceWithMemory([attack, flee])", &["`Resume`", "`Retry`"]),
    ("node: KeepRunningUntilFailure(attack)", &["Not(UntilFailure("]),
    ("node: RunOnce(attack)", &["MaxSuccesses"]),
    (r#"node: move_to("near ? 1 : 2")"#, &["if(test, a, b)"]),
    ("node: move_to(near ? 1 : 2)", &["if(test, a, b)"]),
    (r#"node: move_to("1 if near else 2")"#, &["if(test, a, b)"]),
    (r#"node: move_to("if near then 1 else 2")"#, &["if(test, a, b)"]),
];

fn first_error(text: &str) -> Diagnostic {
    errors(&compile(text)).first().map(|&error| error.clone()).unwrap_or_else(|| panic!("{text} is accepted"))
}

#[test]
fn a_fix_gives_what_was_meant() {
    for (mistake, meant) in ONE_READING {
        let mut text = whole_file(mistake);
        let error = first_error(&text);
        text.replace_range(error.span().range(), error.fix().unwrap_or_else(|| panic!("{mistake} has no fix")));
        assert_eq!(text, whole_file(meant));
    }
}

#[test]
fn a_mistake_with_two_readings_gets_help_and_no_fix() {
    for (mistake, offers) in TWO_READINGS {
        let error = first_error(&whole_file(mistake));
        assert_eq!(error.fix(), None, "{mistake}");
        assert!(offers.iter().all(|offer| error.help().contains(offer)), "{mistake}: {}", error.help());
    }
}

#[test]
fn the_nodes_that_stand_for_other_libraries_are_valid() {
    for foreign in ["KeepRunningUntilFailure", "RandomSequence", "SimpleParallel"] {
        let error = first_error(&whole_file(&format!("node: {foreign}")));
        let nodes: Vec<&str> = error.help().split('`').filter(|part| part.ends_with(')')).collect();
        assert!(!nodes.is_empty(), "{foreign}");
        for node in nodes {
            let schema = "Schema(actions: { a: (), b: (), node: (), main: (), background: () })";
            assert_clean(&compile(&format!("Tree(schema: {schema}, root: {node})")));
        }
    }
}
