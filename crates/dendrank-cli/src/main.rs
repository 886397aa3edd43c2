//! The `dendrank` command.

fn main() -> std::process::ExitCode {
    dendrank_cli::run(std::env::args_os()).into()
}
