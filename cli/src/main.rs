//! The `aicc` command.

fn main() -> std::process::ExitCode {
    aicc_cli::main()
}
