//! Generates the trait for each workload's schema.

fn main() {
    aicc_compiler::Build::new().bindings("schemas").run();
}
