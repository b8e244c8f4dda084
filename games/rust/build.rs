//! Generates the modules and compiles the blobs that the tests use.

fn main() {
    aicc_compiler::Build::new()
        .bindings("../../schemas")
        .bindings("../fixtures/schemas")
        .behaviours("../../trees")
        .behaviours("../fixtures")
        .behaviours("../parity")
        .run();
}
