//! Generates the modules and blobs that the tests and the manual's example use.

fn main() {
    let mut build = aicc_compiler::Build::new();
    for name in ["goblin", "player"] {
        build = build
            .bindings(format!("../../../schemas/{name}.ron"))
            .behaviours(format!("../../../trees/{name}.ron"))
            .behaviours(format!("../../../tests/games/parity/{name}_edited.ron"));
    }
    build.run();
}
