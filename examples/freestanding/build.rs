//! Compiles the goblin, and keeps the linker from adding any library.

fn main() {
    aicc_compiler::Build::new().bindings("../../schemas/goblin.ron").behaviours("../../trees/goblin.ron").run();
    for flag in ["-nostdlib", "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
}
