//! The sessions that `docs/repl.md` shows, and the tour as a newcomer would enter it.

use std::fs;

use crate::harness::{Folder, project};

/// The fence and the lines of each block of a page.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.split_once('\n'))
}

#[test]
fn each_transcript_is_what_a_session_gives() {
    let page = fs::read_to_string(project("docs/repl.md")).unwrap();
    let transcripts: Vec<_> = blocks(&page)
        .filter(|it| it.0.starts_with("repl"))
        .collect();
    assert!(transcripts.len() > 3);
    let folder = Folder::new();
    let vox = folder.vox_for_anyone();
    for (fence, transcript) in transcripts {
        let (mut typed, mut shown) = (String::new(), String::new());
        for line in transcript.split_inclusive('\n') {
            match line.strip_prefix("vox>").or(line.strip_prefix("...>")) {
                Some(entry) => typed += entry.strip_prefix(' ').unwrap_or(entry),
                None => shown += line,
            }
        }
        let switch = if fence == "repl c" { "--allow-c" } else { "" };
        let script = format!("exec \"$0\" repl --verify {switch} 2>&1");
        let job = folder.shell(&script).arg(&vox);
        assert_eq!(job.stdin(typed).run().printed(), shown);
    }
}

#[test]
fn the_tour_can_be_entered_line_by_line_in_one_session() {
    let page = fs::read_to_string(project("docs/tour.md")).unwrap();
    let blocks: Vec<_> = blocks(&page).collect();
    let (mut typed, mut shown) = (String::new(), String::new());
    for pair in blocks.windows(2) {
        if let [("vox", program), ("output", output)] = pair {
            typed += &format!("{program}\n");
            shown += output;
        }
    }
    assert!(shown.lines().count() > 20);
    let job = Folder::new().vox_without_root(&["repl"]);
    assert_eq!(job.stdin(typed).run().success(), shown);
}
