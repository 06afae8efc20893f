//! Every link within the manual leads to a file, and to a heading of it if it names one.

use std::fs;

use vox::descriptions::anchor;

use super::pages;
use crate::harness::project;

/// What lies outside the page's fenced blocks.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("\n```").step_by(2)
}

fn targets(page: &str) -> impl Iterator<Item = &str> {
    let links = prose(page).flat_map(|text| text.split("](").skip(1));
    links.filter_map(|rest| Some(rest.split_once(')')?.0))
}

fn has_heading(page: &str, wanted: &str) -> bool {
    let lines = prose(page).flat_map(str::lines);
    let mut headings = lines.filter(|line| line.starts_with('#'));
    headings.any(|line| anchor(line.trim_start_matches('#').trim()) == wanted)
}

fn resolves(from: &str, target: &str) -> bool {
    let (file, heading) = target.split_once('#').unwrap_or((target, ""));
    let path = match file {
        "" => project(from),
        _ => project(from).parent().unwrap().join(file),
    };
    match heading {
        "" => path.exists(),
        _ => fs::read_to_string(path).is_ok_and(|page| has_heading(&page, heading)),
    }
}

#[test]
fn every_link_resolves() {
    let mut broken = Vec::new();
    for (name, page) in pages() {
        let own = targets(&page).filter(|target| !target.contains("://"));
        let lost = own.filter(|target| !resolves(&name, target));
        broken.extend(lost.map(|target| format!("{name}: {target}")));
    }
    assert!(broken.is_empty(), "{broken:#?}");
    assert!(!resolves("README.md", "LANGUAGE.md#no-such-heading"));
}

#[test]
fn the_readme_lists_every_page() {
    let pages = pages();
    let listed: Vec<_> = targets(&pages["README.md"]).collect();
    for name in pages.keys().filter(|name| name.starts_with("docs/")) {
        assert!(listed.contains(&name.as_str()), "{name} is not listed");
    }
}
