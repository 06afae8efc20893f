//! Things, choices, tuples and changeable parameters across a library's border.

use super::build_library;
use super::calls::run_with;
use crate::harness::Folder;

const GARDEN: &str = r#"A choice called season is spring, summer or 'late autumn'.

A thing called spot has
    a function called corner,
    a float called x is -1.5,
    a float called y is 2.0.

A thing called plant has
    a text called name is "{{un\"named\xFF}}",
    a season called blooms is summer,
    a spot called place with y 3.0,
    a buffer called tag is 4 bytes in size,
    a value called note is {"a": [1, true, nothing]},
    a tuple of a number and a text called bed is {1, "north"},
    a list called shoots.

To do the spot's corner.
    Return a spot with x 0.0 and y 0.0.

To sprout with a changeable plant called parent and a text called name.
    Append a plant with name name and blooms parent's blooms and note 0 to parent's shoots.
    Append "+" to parent's name.

To renamed with a plant called given and a text called name.
    Set given's name to name.
    Remove given's shoots's first.
    Return a plant, given.

To 'in bloom' with a list called plants and a season called now.
    a list called found is [].
    For each one in plants, if one's blooms is now then, append one to found..
    Return a list, found, and a number, found's length.

To linger with a changeable season called now and a changeable number called waited.
    Set now to 'late autumn'.
    Set waited to waited add 90.
    If waited is greater than 100 then, fail with "too late".
"#;

const GARDENER: &str = r#"a plant called rose with name "rose".
rose's sprout with "bud".
sprout of rose's shoots's first and "tip".
Print rose.
Print {renamed of rose and "briar"}'s shoots.
Set found and count to 'in bloom' of rose's shoots and summer.
Print "{found's first's name} {count} {rose's shoots contains found's first}".
a plant called plain.
Print "{plain's name's length} {plain's tag's capacity} {a spot's corner}".
a season called now.
a number called waited.
Repeat 2 times,
    linger of now and waited,
    On error print the error's reason..
Depending on now,
    In case of spring or summer, print "early".
    In case of 'late autumn', print "{now} {waited}".
"#;

#[test]
fn they_behave_as_in_any_call() {
    let folder = Folder::new();
    let alone = folder
        .build(&format!("{GARDEN}\n{GARDENER}"), &[])
        .run()
        .success();
    assert!(alone.ends_with("too late\nlate autumn 180\n"), "{alone}");
    assert_eq!(run_with(GARDEN, GARDENER), alone);
}

fn with_garden(source: &str) -> Folder {
    let folder = Folder::new();
    rebuild(&folder, source);
    folder
}

fn rebuild(folder: &Folder, source: &str) {
    build_library(
        folder,
        "kit",
        &format!("Library kit version \"1\".\n\n{source}"),
        &[],
    );
}

const SEES: &str = "see kit version \"1\" from \"./libkit.lib\".\n";

#[test]
fn the_interface_defines_them() {
    let folder = with_garden(GARDEN);
    let stored = include_str!("fixtures/things.lib");
    assert_eq!(
        String::from_utf8(folder.read("libkit.lib")).unwrap(),
        stored
    );
}

#[test]
fn another_layout_is_refused_when_compiling_and_when_running() {
    let changes = [
        ("a float called x is -1.5", "a float called z is -1.5"),
        (
            "is 4 bytes in size,",
            "is 4 bytes in size, a number called age,",
        ),
        ("spring, summer or", "summer, spring or"),
        ("a changeable plant", "a plant"),
    ];
    let source = format!("{SEES}a plant called rose.\nsprout of rose and \"bud\".\n");
    for (from, to) in changes {
        let folder = with_garden(GARDEN);
        let (program, interface) = (folder.build(&source, &[]), folder.read("libkit.lib"));
        rebuild(
            &folder,
            &GARDEN.replace(from, to).replace("with x 0.0 and", "with"),
        );
        assert!(program.run().failure().contains("kit_1_sprout"), "{to}");
        folder.write("libkit.lib", interface);
        let said = folder.vox(&["check", "main.vox"]).run().failure();
        assert!(said.contains("this .lib is stale"), "{said}");
    }
}

#[test]
fn a_list_of_things_takes_nothing_else() {
    let folder = with_garden(GARDEN);
    folder.write(
        "main.vox",
        format!("{SEES}Print 'in bloom' of {{\"[1]\" parsed as JSON}} and spring.\n"),
    );
    let said = folder.vox(&["check", "main.vox"]).run().failure();
    assert!(
        said.contains("may be a thing, or may be of another type"),
        "{said}"
    );
}

#[test]
fn two_libraries_have_one_thing() {
    let folder = with_garden(GARDEN);
    let pots = format!(
        "Library pots version \"1\".\n{SEES}\nTo potted. Return a plant with name \"fern\".\n"
    );
    build_library(&folder, "pots", &pots, &[]);
    let source = format!(
        "{SEES}see pots version \"1\" from \"./libpots.lib\".
        a plant called fern is potted.
        sprout of fern and \"frond\".
        Print fern's name."
    );
    assert_eq!(folder.build(&source, &[]).run().success(), "fern+\n");
}
