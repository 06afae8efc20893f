//! The programs of `examples/c`.

use std::io::Read;

use flate2::read::ZlibDecoder;

use super::ALLOW;
use crate::harness::{Folder, Job, project};

fn example(folder: &Folder, name: &str) -> Job {
    let flags = [ALLOW, "--deny-warnings", "--check-heap"];
    folder.build_file(&project(&format!("examples/c/{name}.vox")), &flags)
}

#[test]
fn bessel_finds_the_known_zeros() {
    let printed = example(&Folder::new(), "bessel").run().success();
    for zero in [
        "J0 is 0 at 2.404826",
        "J1 is 0 at 7.015587",
        "J2 is 0 at 11.619841",
    ] {
        assert!(printed.contains(zero), "{printed}");
    }
}

#[test]
#[ignore = "needs zlib1g-dev"]
fn deflate_writes_what_another_decoder_reads() {
    for plain in [Vec::new(), b"a\0b".repeat(100_000)] {
        let ran = example(&Folder::new(), "deflate")
            .stdin(plain.clone())
            .run();
        assert!(ran.status.success() && ran.stdout.len() < 1000, "{ran:?}");
        let mut again = Vec::new();
        ZlibDecoder::new(&ran.stdout[..])
            .read_to_end(&mut again)
            .unwrap();
        assert!(again == plain);
    }
}

#[test]
#[ignore = "needs libsqlite3-dev"]
fn sql_keeps_rows_and_passes_on_complaints() {
    let folder = Folder::new();
    let fill = "create table t(name, age); insert into t values ('Ada', 36), ('Bo', null); ";
    example(&folder, "sql").args(["db", fill]).run().success();
    let sql = |statement| folder.program("main").args(["db", statement]).run();
    assert_eq!(sql("select * from t").success(), "Ada|36\nBo|NULL\n");
    assert!(
        sql("select * from u")
            .failure()
            .contains("no such table: u")
    );
}
