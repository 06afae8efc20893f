//! `--shared --header`.

use vox::abi::Machine;

use crate::harness::Folder;

const LIBRARY: &str = r#"Library kit version "1".

A thing called pin has a text called label, a float called x, a boolean called 'is set'.

To parsed with a text called double. Return a float, double as a float.

To quotient with a number called top and a number called class. Return a number, top divide class.

To greeting with a boolean called warm.
    If not warm then, fail with "too cold".
    Return a text, "hello".

To demand with a boolean called met.
    If not met then, fail with "unmet".

To moved with a pin called old and a changeable number called moves.
    increment moves.
    Set old's x to old's x add 1.0.
    Return a pin, old.

To answer. Return a value, 42.
"#;

const HOST: &str = r#"#include <assert.h>
#include <string.h>
#include "libkit.h"
#include "libkit.h"

int main(void) {
    assert(kit_1_parsed("2.5") == 2.5 && checked_kit_1_parsed("1.5").result == 1.5);
    assert(checked_kit_1_parsed("x").failed && !checked_kit_1_parsed("1").failed);
    assert(kit_1_quotient(10000000000, 2) == 5000000000);
    assert(checked_kit_1_quotient(-10000000000, 2).result == -5000000000 && checked_kit_1_quotient(1, 0).failed);
    assert(!strcmp(kit_1_greeting(true), "hello") && !strcmp(checked_kit_1_greeting(true).result, "hello"));
    assert(checked_kit_1_greeting(false).failed && !checked_kit_1_greeting(true).failed);
    kit_1_demand(true);
    assert(checked_kit_1_demand(false).failed && !checked_kit_1_demand(true).failed);
    struct kit_1_moved_outcome pin = kit_1_moved("here", 1.5, true, 6);
    assert(!strcmp(pin.result_label, "here") && pin.result_x == 2.5 && pin.result_is_set);
    assert(pin.changed_moves == 7 && !pin.failed);
    assert(checked_kit_1_answer().result_contents == 42);
    return 0;
}
"#;

pub fn c_and_cpp_call_through_the_header(machine: Machine) {
    let folder = Folder::new();
    folder.write("kit.vox", LIBRARY);
    folder.write("host.c", HOST);
    let vox = folder.vox(&[
        "kit.vox",
        "--shared",
        "--header",
        "--target",
        machine.name(),
    ]);
    vox.run().success();
    for compiler in ["gcc", "g++"] {
        let compiler = folder.tool(&format!("{}-{compiler}", machine.triple()));
        let flags =
            "-O2 -Wall -Wextra -Wpedantic -Werror host.c -o host -L. -lkit -Wl,-rpath,$ORIGIN";
        compiler.args(flags.split(' ')).run().success();
        folder.program_for(machine, "host").run().success();
    }
}

#[test]
#[ignore = "needs gcc and g++"]
fn c_and_cpp_call_through_the_header_on_this_machine() {
    c_and_cpp_call_through_the_header(Machine::HOST);
}
