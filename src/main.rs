//! The `vox` command.

mod cli;

fn main() {
    cli::main()
}
