//! Generates a Rust module from each schema. The behaviours are left out, so that editing one rebuilds nothing.

fn main() {
    aicc_compiler::Build::new()
        .bindings("../../schemas/player.ron")
        .bindings("../../schemas/goblin.ron")
        .bindings("../../schemas/hunter.ron")
        .bindings("../../schemas/boss.ron")
        .bindings("../../schemas/shooter.ron")
        .run();
}
