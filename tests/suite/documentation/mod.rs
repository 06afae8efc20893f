//! The manual is true: its examples run, its forms compile, and its links lead somewhere.

mod examples;
mod forms;
mod links;

use std::collections::BTreeMap;
use std::fs;

use crate::harness::project;

/// The text of each page, by its path in the project.
fn pages() -> BTreeMap<String, String> {
    let mut pages = BTreeMap::new();
    for folder in ["", "docs/"] {
        for entry in fs::read_dir(project(folder)).unwrap() {
            let path = format!("{folder}{}", entry.unwrap().file_name().display());
            if path.ends_with(".md") {
                let text = fs::read_to_string(project(&path)).unwrap();
                pages.insert(path, text);
            }
        }
    }
    pages
}
