//! What is said of a name that is out of reach.

#[test]
fn private_names() {
    assert_diagnostics!(
        "main.vox" => "see \"./m.vox\".\nPrint helper.\nPrint m's secret.\na box called b.\nPrint made's inner.\n",
        "m.vox" => "Offer made.\na number called secret is 1.\nA thing called box has a number called n.\n\n\
                    To helper.\n    Return a number, secret.\n\n\
                    To inner of a box called b.\n    Return a number, b's n.\n\n\
                    To made.\n    a box called b.\n    Return a box, b.\n",
    );
}

#[test]
fn name_that_two_modules_have() {
    assert_diagnostics!(
        "main.vox" => "see \"./one.vox\".\nsee \"./two.vox\".\nPrint twice of 2.\n",
        "one.vox" => "To twice of a number called n.\n    Return a number, n add n.\n",
        "two.vox" => "To twice of a number called n.\n    Return a number, n multiply 2.\n",
    );
}

#[test]
fn names_that_a_module_lacks() {
    assert_diagnostics!(
        "main.vox" => "see \"./m.vox\".\nPrint m's totl.\nSet m's other to 1.\nPrint m.\n",
        "m.vox" => "Offer total and totals.\na number called total is 1.\n",
    );
}

#[test]
fn module_uses_what_it_does_not_see() {
    assert_diagnostics!(
        "main.vox" => "see \"./m.vox\".\nPrint outer.\n\nTo inner.\n    Return a number, 1.\n",
        "m.vox" => "Offer outer.\n\nTo outer.\n    Return a number, inner.\n",
    );
}

#[test]
fn private_name_that_nothing_uses() {
    assert_diagnostics!("Offer kept.\n\nTo kept.\n    Print 1.\n\nTo spare.\n    Print 2.\n");
}

#[test]
fn malformed_tests_and_offers() {
    assert_diagnostics!(
        "Offer one two.\n\nTo test sums with a number called n.\n    Expect n is missing.\n\n\
         To test sums.\n    Expect true.\n\nTo test \"in quotes\".\n    Expect true.\n"
    );
}
