//! C calling Vox.

use super::{SHAPES, build_library};
use crate::harness::Folder;

const MORE: &str = "
To quotient with a number called top and a number called bottom. Return a number, top divide bottom.

To parsed with a text called digits. Return a float, digits as a float.

To pair with a boolean called spelled.
    If spelled then, Return a list, [\"one\", \"two\"].
    Return a list, [1, 2].

To report with a list called items. Print items.

A thing called crate has a text called label, a float called weight.

To fill with a changeable crate called box and a float called extra.
    Set box to a crate with label \"full {box's label}\" and weight box's weight add extra.
    Return a boolean, true, and a number, box's label's length.
";

fn run_c(source: &str, flags: &[&str]) -> String {
    let folder = Folder::new();
    build_library(&folder, "shapes", &format!("{SHAPES}{MORE}"), &[]);
    folder.write("host.c", source);
    let compiler = folder
        .tool("gcc")
        .args(["-O2", "-Wall", "-Werror", "host.c", "-o", "host"]);
    compiler.args(flags).run().success();
    folder.program("host").run().success()
}

#[test]
#[ignore = "needs gcc"]
fn c_links_against_a_library() {
    let source = r#"
        #include <stdbool.h>
        #include <stdio.h>
        struct checked { long result; long failed; };
        double shapes_1_0_area(double, double);
        const char *shapes_1_0_label(const char *, long);
        struct checked shapes_1_0_quotient(long, long);
        struct checked_float { double result; long failed; } shapes_1_0_parsed(const char *);
        void *shapes_1_0_pair(bool);
        void shapes_1_0_report(void *);
        int main(void) {
            shapes_1_0_report(shapes_1_0_pair(true));
            printf("%.1f %s\n", shapes_1_0_area(2, 1.5), shapes_1_0_label(shapes_1_0_label("figs", 2), 3));
            printf("%ld %d\n", shapes_1_0_quotient(7, 2).result, shapes_1_0_quotient(7, 0).failed != 0);
            struct checked_float good = shapes_1_0_parsed("2.5"), bad = shapes_1_0_parsed("x");
            printf("%.1f %ld %d\n", good.result, good.failed, bad.failed != 0);
        }"#;
    let printed = run_c(source, &["-L.", "-lshapes", "-Wl,-rpath,$ORIGIN"]);
    assert_eq!(printed, "[\"one\", \"two\"]\n3.0 3 2 figs\n3 1\n2.5 0 1\n");
}

#[test]
#[ignore = "needs gcc"]
fn c_passes_a_thing_as_its_fields() {
    let source = r#"
        #include <stdio.h>
        struct filled { long first, second; const char *label; double weight; long failed; };
        struct filled shapes_1_0_fill(const char *label, double weight, double extra);
        int main(void) {
            struct filled it = shapes_1_0_fill("figs", 1.0, 0.5);
            it = shapes_1_0_fill(it.label, it.weight, 2.0);
            printf("%ld %ld %s %.1f %ld\n", it.first, it.second, it.label, it.weight, it.failed);
        }"#;
    let printed = run_c(source, &["-L.", "-lshapes", "-Wl,-rpath,$ORIGIN"]);
    assert_eq!(printed, "1 14 full full figs 3.5 0\n");
}

#[test]
#[ignore = "needs gcc"]
fn c_loads_a_library_with_dlopen() {
    let source = r#"
        #include <dlfcn.h>
        #include <stdio.h>
        int main(void) {
            void *library = dlopen("./libshapes.so", RTLD_NOW);
            const char *(*label)(const char *, long) = dlsym(library, "shapes_1_0_label");
            puts(label(NULL, 4));
            return dlclose(library);
        }"#;
    assert_eq!(run_c(source, &["-ldl"]), "4 \n");
}

/// The kernel would change only the thread that asks.
#[test]
#[ignore = "needs gcc"]
fn a_library_changes_no_account_while_its_host_has_other_threads() {
    let library = "Library accounts version \"1.0\".\n\n\
        To attempt.\nChange user to my user number.\nOn error print the error's reason.\n\
        Change group to 0.\nOn error print the error's reason.";
    let source = r#"
        #include <pthread.h>
        #include <unistd.h>
        void accounts_1_0_attempt(void);
        static void *idle(void *unused) { pause(); return unused; }
        int main(void) {
            pthread_t thread;
            accounts_1_0_attempt();
            pthread_create(&thread, NULL, idle, NULL);
            accounts_1_0_attempt();
        }"#;
    let folder = Folder::new();
    build_library(&folder, "accounts", library, &[]);
    folder.write("host.c", source);
    let compiler = folder
        .tool("gcc")
        .args(["host.c", "-o", "host", "-pthread"]);
    compiler
        .args(["-L.", "-laccounts", "-Wl,-rpath,$ORIGIN"])
        .run()
        .success();
    assert_eq!(
        folder.program("host").run().success(),
        "operation not permitted\noperation not supported\noperation not supported\n"
    );
}

/// Unwinders and sanitisers read the program headers of everything that is loaded.
#[test]
#[ignore = "needs gcc and strip"]
fn a_library_of_any_length_shows_its_headers_and_can_be_stripped() {
    let source = r#"
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <link.h>
        #include <stdio.h>
        #include <string.h>
        static int show(struct dl_phdr_info *info, size_t size, void *unused) {
            if (strstr(info->dlpi_name, "libpad")) printf("%d ", info->dlpi_phdr[0].p_type == PT_LOAD);
            return 0;
        }
        int main(void) {
            const char *(*pad)(void) = dlsym(dlopen("./libpad.so", RTLD_NOW), "pad_1_padding");
            printf("%zu ", strlen(pad()));
            return dl_iterate_phdr(show, NULL);
        }"#;
    let folder = Folder::new();
    folder.write("host.c", source);
    folder
        .tool("gcc")
        .args(["host.c", "-o", "host", "-ldl"])
        .run()
        .success();
    for length in (0..4200).step_by(100) {
        let text = "x".repeat(length);
        let library =
            format!("Library pad version \"1\".\n\nTo padding. Return a text, \"{text}\".\n");
        build_library(&folder, "pad", &library, &[]);
        let expected = format!("{length} 1 ");
        assert_eq!(folder.program("host").run().success(), expected);
        let stripped = folder.tool("strip").arg("libpad.so").run();
        assert_eq!(stripped.stderr, "");
        assert_eq!(folder.program("host").run().success(), expected);
    }
}
