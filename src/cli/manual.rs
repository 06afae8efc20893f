//! The man page and shell completions, both made from the grammar of the command line.

use std::io;

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::arguments::Arguments;
use super::failure::{Context, Failure};
use super::output;

const EXIT_STATUS: &str = "\
.SH \"EXIT STATUS\"
0 on success and 1 on any error. A program that is run gives its own status.
";

pub fn print_completions(shell: Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "vox", &mut script);
    output::print(&script)
}

pub fn print_man_page() -> Result<(), Failure> {
    output::print(&man_page().context(|| "cannot make the man page".to_owned())?)
}

/// One page for everything, where clap_mangen alone would refer to a page for each command.
fn man_page() -> io::Result<Vec<u8>> {
    let mut vox = Arguments::command();
    vox.build();
    let mut page = Vec::new();
    let man = Man::new(vox.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    for command in vox.get_subcommands() {
        let mut sections = Vec::new();
        let man = Man::new(command.clone());
        man.render_description_section(&mut sections)?;
        man.render_synopsis_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        let heading = format!(".SH \"VOX {}\"", command.get_name().to_uppercase());
        let sections = String::from_utf8_lossy(&sections).replace(".SH ", ".SS ");
        page.extend(sections.replace(".SS DESCRIPTION", &heading).bytes());
    }
    page.extend(EXIT_STATUS.bytes());
    Ok(page)
}
