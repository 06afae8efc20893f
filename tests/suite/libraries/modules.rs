//! One file, by `see` and as a shared library.

use super::build_library;
use crate::harness::{Folder, MODES};

const TALLY: &str = "\
Offer note, notes, keep, limit and 'as csv'.
see csv.

a number called limit is 2.
a list called noted is [].
For each n from 1 to limit, append n to noted.

To helper of a number called n.
    Return a number, n multiply 10.

To note of a number called n.
    Append helper of n to noted.

To notes.
    Return a list, noted.

To keep of a list called given.
    Set noted to given.

To 'as csv'.
    Return a text, {'csv line' of noted and \";\"} trimmed.

To test notes.
    Expect notes is [1, 2].
";

const USER: &str = "
To helper.
    Return a text, \"mine\".

a list called held is notes.
a list called nested is [held].
note of limit.
Append helper to held.
Print \"{held} {nested} {tally's 'as csv'}\".
a list called own is [0.5].
keep of own.
note of 4.
Print own.
";

#[test]
fn module_means_the_same_by_see_and_as_a_library() {
    let expected = "[1, 2, 20, \"mine\"] [[1, 2]] 1;2;20;mine\n[0.5, 40]\n";
    for flags in MODES {
        let folder = Folder::new();
        build_library(&folder, "tally", TALLY, flags);
        for see in [
            "\"./tally.vox\"",
            "tally version \"1.0\" from \"./libtally.lib\"",
        ] {
            let program = folder.build(&format!("see {see}.\n{USER}"), flags);
            assert_eq!(program.run().success(), expected, "{see} with {flags:?}");
        }
        let interface = String::from_utf8(folder.read("libtally.lib")).unwrap();
        let names = interface
            .lines()
            .filter_map(|line| line.trim().strip_prefix("To "));
        let names: Vec<_> = names.filter_map(|it| it.split([' ', ',']).next()).collect();
        assert_eq!(names, ["note", "notes", "keep", "'as", "limit"]);
    }
}
