//! Generates the goblin's module and blob.

fn main() {
    aicc_compiler::Build::new().bindings("../../../schemas/goblin.ron").behaviours("../../../trees/goblin.ron").run();
}
