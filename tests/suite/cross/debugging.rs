//! `-g`, under gdb and the emulator's stub, which listens on a socket in the test's own folder.

use vox::abi::Machine;

use crate::auditing::{GREETER, GREETER_ARGUMENTS};
use crate::harness::Folder;

/// The commands find the program stopped at its first instruction.
pub fn gdb_for(machine: Machine, source: &str, flags: &[&str], commands: &str) -> String {
    let folder = Folder::new();
    drop(folder.build_for(machine, source, flags));
    if machine == Machine::HOST {
        folder.write("commands", format!("starti >output\n{commands}"));
        let gdb = folder
            .tool("gdb")
            .args(["-nx", "-batch", "-x", "commands", "./main"]);
        return gdb.time_limit(120).run().success();
    }
    folder.write("commands", format!("target remote stub\n{commands}"));
    let script = r#""$0" -g stub ./main >output 2>&1 &
        until [ -S stub ]; do sleep 0.05; done
        gdb-multiarch -nx -batch -x commands ./main"#;
    let job = folder.shell(script).arg(machine.emulator());
    job.time_limit(120).run().success()
}

fn frames(said: &str) -> Vec<&str> {
    said.lines().filter(|line| line.starts_with('#')).collect()
}

pub fn gdb_stops_at_a_line_and_names_the_callers(machine: Machine) {
    for (flags, [inner, outer]) in GREETER_ARGUMENTS {
        let said = gdb_for(
            machine,
            GREETER,
            flags,
            "break main.vox:3\ncontinue\nbacktrace\nkill\n",
        );
        let frames = frames(&said);
        assert!(
            frames[0].ends_with(&format!("count down ({inner}) at main.vox:3")),
            "{said}"
        );
        assert!(
            frames[1].ends_with(&format!("count down ({outer}) at main.vox:6")),
            "{said}"
        );
        assert!(frames.last().unwrap().ends_with("at main.vox:9"), "{said}");
    }
}

pub fn the_stack_unwinds_from_every_instruction(machine: Machine) {
    let commands = "while $_isvoid($_exitcode)\nbacktrace -1\nstepi\nend\n";
    let said = gdb_for(machine, GREETER, &["-g"], commands);
    let outermost = frames(&said);
    assert!(outermost.len() > 100, "{said}");
    for frame in outermost {
        assert!(frame.contains(" start ()"), "{frame}");
    }
}
