//! Shared libraries, called from C and from Vox through the machine's own loader.

use std::path::Path;

use vox::abi::Machine;

use super::listing::rebuild;
use crate::harness::Folder;

const LIBRARY: &str = r#"Library kit version "1".

To area with a float called width and a float called height. Return a float, width multiply height.

To label with a text called name and a number called count. Return a text, "{count} {name}".

To quotient with a number called top and a number called bottom. Return a number, top divide bottom.

To parsed with a text called digits. Return a float, digits as a float.

To either with a boolean called spelled.
    If spelled then, Return a value, "one".
    Return a value, 5000000000.

To mixed with a boolean called p and a text called q and a text called r and a number called s and a text called t
        and a number called u and a boolean called v and a text called w.
    Return a text, "{p} {q} {r} {s} {t} {u} {v} {w}".

To ordinal with a number called place.
    If place is 1 then, Return a text, "first".
    If place is 2 then, Return a text, "second".
    If place is 3 then, Return a text, "third".
    If place is 4 then, Return a text, "fourth".
    If place is 5 then, Return a text, "fifth".
    If place is 6 then, Return a text, "sixth".
    Return a text, "later".
"#;

/// More of each class than any machine has registers for.
const MANY: usize = 11;
const PRINTED: &str = "3.0\n3 2 figs\n-2500000000\nrefused\n2.5\nrefused\n5000000000\nfourth\n\
    1 q r -5000000000 t 6000000000 0 w\n\
    1 0.5 2 1.5 3 2.5 4 3.5 5 4.5 6 5.5 7 6.5 8 7.5 9 8.5 10 9.5 11 10.5\n";

fn joined(separator: &str, part: impl Fn(usize) -> String) -> String {
    Vec::from_iter((1..=MANY).map(part)).join(separator)
}

fn arguments(separator: &str) -> String {
    joined(separator, |n| format!("{n}{separator}{}.5", n - 1))
}

fn with_library(machine: Machine, flags: &[&str]) -> Folder {
    let parameters = joined(" and ", |n| {
        format!("a number called n{n} and a float called f{n}")
    });
    let holes = joined(" ", |n| format!("{{n{n}}} {{f{n}}}"));
    let folder = Folder::new();
    folder.write(
        "kit.vox",
        format!("{LIBRARY}\nTo many with {parameters}. Return a text, \"{holes}\".\n"),
    );
    let vox = folder.vox(&["kit.vox", "--shared", "--target", machine.name()]);
    vox.args(flags).run().success();
    folder
}

fn caller() -> String {
    format!(
        r#"see kit version "1" from "./libkit.lib".
Print area of 2.0 and 1.5.
Print label of {{label of "figs" and 2}} and 3.
Print quotient of 5000000000 and -2.
a number called _none is quotient of 7 and 0.
On error print "refused".
Print parsed of "2.5".
a float called _neither is parsed of "x".
On error print "refused".
Print either of false.
Print ordinal of 4.
Print mixed of true and "q" and "r" and -5000000000 and "t" and 6000000000 and false and "w".
Print many of {}.
"#,
        arguments(" and ")
    )
}

pub fn vox_calls_a_library(machine: Machine) {
    for flags in [&["--verify"][..], &["-O0"]] {
        let folder = with_library(machine, flags);
        assert_eq!(
            folder.build_for(machine, &caller(), flags).run().success(),
            PRINTED
        );

        folder.write(
            "kit.vox",
            String::from_utf8(folder.read("kit.vox"))
                .unwrap()
                .replace("called width", "called width and a text called _unit"),
        );
        folder
            .vox(&["kit.vox", "--shared", "--target", machine.name()])
            .run()
            .success();
        let said = folder.program_for(machine, "main").run().failure();
        assert!(said.contains("kit_1_area has changed"), "{said}");
    }
}

pub fn c_calls_a_library(machine: Machine) {
    let folder = with_library(machine, &[]);
    let source =
        include_str!("caller.c").replace("PARAMETERS", &joined(", ", |_| "int64_t, double".into()));
    folder.write("host.c", source.replace("ARGUMENTS", &arguments(", ")));
    let gcc = folder.tool(&format!("{}-gcc", machine.triple()));
    let flags = "-O2 -Wall -Werror host.c -o host -L. -lkit -Wl,-rpath,$ORIGIN,--fatal-warnings";
    gcc.args(flags.split(' ')).run().success();
    assert_eq!(folder.program_for(machine, "host").run().success(), PRINTED);
}

pub fn binutils_rebuilds_a_library_and_its_caller(machine: Machine) {
    let folder = with_library(machine, &[]);
    folder.write("caller.vox", caller());
    rebuild(&folder, machine, Path::new("caller.vox"), &[]);
    rebuild(&folder, machine, Path::new("kit.vox"), &["--shared"]);
}

pub fn a_library_of_another_machine_is_refused(machine: Machine) {
    let folder = with_library(machine, &[]);
    folder.write("main.vox", caller());
    for other in Machine::LINUX.into_iter().filter(|&other| other != machine) {
        let said = folder.vox(&[
            "main.vox",
            "--target",
            other.name(),
            "--message-format=short",
        ]);
        let said = said.run().failure();
        assert!(
            said.contains("libkit.so") && said.contains("was built for another machine"),
            "{said}"
        );
    }
}
