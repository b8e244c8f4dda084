//! Makes a module of each schema, and a blob of each behaviour.

fn main() {
    aicc_compiler::Build::new().bindings("schemas").behaviours("trees").run();
    aicc_compiler::Build::new().modules("siege/schemas").run();
}
