//! Generates the modules and blobs that the tests and the manual's example use.

fn main() {
    let mut build = aicc_compiler::Build::new();
    for name in ["goblin", "player"] {
        build = build
            .bindings(format!("../../../schemas/{name}.ron"))
            .behaviours(format!("../../../trees/{name}.ron"))
            .behaviours(format!("../../../tests/games/parity/{name}_edited.ron"));
    }
    build
        .bindings("../../../tests/games/fixtures/schemas/raider.ron")
        .behaviours("../../../tests/games/fixtures/raider.ron")
        .bindings("fixtures/schemas/hunter.ron")
        .behaviours("fixtures/heckler.ron")
        .behaviours("fixtures/hunter.ron")
        .behaviours("fixtures/ranger.ron")
        .run();
}
