//! Functions with many variables and as many ways out, on which a careless compiler is quadratic.
//! The test suite includes this file too.

pub struct Wide {
    pub name: String,
    pub source: String,
    /// What it prints when it is run with no arguments.
    pub printed: usize,
}

/// How a variable of some type is declared, changed and measured. `#` stands for its number. The
/// change adds one to the measure, and nothing here is a constant.
struct Kind {
    name: &'static str,
    declare: &'static str,
    change: &'static str,
    measure: &'static str,
    /// The measure at first, given the number.
    first: fn(usize) -> usize,
}

const KINDS: [Kind; 3] = [
    Kind {
        name: "numbers",
        declare: "a number called v# is one multiply #",
        change: "Set v# to v# add one",
        measure: "v#",
        first: |number| number,
    },
    Kind {
        name: "texts",
        declare: "a text called v# is \"{one}\"",
        change: "Set v# to \"{one}.\"",
        measure: "v#'s length",
        first: |_| 1,
    },
    Kind {
        name: "lists",
        declare: "a list called v# is [one]",
        change: "Set v# to [one, one]",
        measure: "v#'s length",
        first: |_| 1,
    },
];

/// Each program has `count` variables and `count` ways out, and takes the one in the middle.
pub fn programs(count: usize) -> Vec<Wide> {
    let pick = count / 2;
    let each = |line: &str| -> String {
        let numbered = |number: usize| line.replace('#', &number.to_string()) + "\n";
        (1..=count).map(numbered).collect()
    };
    let inputs = format!(
        "a number called one is arguments's count.\na number called pick is one multiply {pick}.\n"
    );
    // With two calls, the function is not inlined.
    let in_function = |body: &str| {
        format!(
            "To wide with a number called one and a number called pick.\n{body}\
             Return a number, total.\n\n{inputs}\
             If one is 2 then, Print wide of pick and one.\nPrint wide of one and pick.\n"
        )
    };
    let at_top_level = |body: &str| format!("{inputs}{body}Print total.\n");

    let mut programs = Vec::new();
    for kind in KINDS {
        let Kind {
            declare,
            change,
            measure,
            ..
        } = kind;
        let declared = each(&format!("{declare}."));
        let summed = each(&format!("Set total to total add {measure}."));
        let summed = format!("a number called total is 0.\n{summed}");
        let around = |exits: String| format!("{declared}{exits}{summed}");
        let looped = |exit: &str| {
            let exits = each(&format!("{change},\n{exit}."));
            around(format!("Repeat one times,\n{exits}Set one to one.\n"))
        };
        let (own, all) = (
            (kind.first)(pick),
            (1..=count).map(kind.first).sum::<usize>(),
        );
        let give = format!("Return a number, {measure}");
        let fail = "Set one to one bit-or {0 divide {pick subtract #}}";
        let chain = each(&format!("But if pick is # then, {change}."));
        let breaks = looped("If pick is # then, Break");
        let shapes = [
            (
                "Returns",
                in_function(&around(each(&format!("If pick is # then, {give}.")))),
                own,
            ),
            (
                "Returns between declarations",
                in_function(&(each(&format!("{declare}.\nIf pick is # then, {give}.")) + &summed)),
                own,
            ),
            (
                "Returns between changes",
                in_function(&around(each(&format!(
                    "{change}.\nIf pick is # then, {give}."
                )))),
                own + 1,
            ),
            (
                "Returns in handlers",
                in_function(&around(each(&format!(
                    "{change}.\n{fail}.\nOn error {give}."
                )))),
                own + 1,
            ),
            ("Breaks", in_function(&breaks), all + pick),
            ("Breaks at the top level", at_top_level(&breaks), all + pick),
            (
                "Breaks past globals",
                format!(
                    "{inputs}{declared}\nTo sum.\n{summed}Print total.\n\n{}sum.\n",
                    &breaks[declared.len()..breaks.len() - summed.len()]
                ),
                all + pick,
            ),
            (
                "Continues",
                in_function(&looped("If pick is # then, Continue")),
                all + pick,
            ),
            (
                "one chain of But if",
                in_function(&around(format!("If pick is 0 then, Print 0.\n{chain}"))),
                all + 1,
            ),
            (
                "Exits",
                at_top_level(&around(each(&format!(
                    "{change}.\nIf pick is # then, Print {measure}, Exit 0."
                )))),
                own + 1,
            ),
        ];
        programs.extend(shapes.map(|(shape, source, printed)| Wide {
            name: format!("{}, {shape}", kind.name),
            source,
            printed,
        }));
    }
    let flags = each("a flag called v# is \"--v#\", it is a number with default 1.");
    programs.push(Wide {
        name: "flags".into(),
        source: format!(
            "{flags}a number called total is 0.\n{}Print total.\n",
            each("Set total to total add v#.")
        ),
        printed: count,
    });
    programs
}
