//! Generates the trait for the goblin's schema.

fn main() {
    aicc_compiler::Build::new().bindings("../schemas/goblin.ron").run();
}
