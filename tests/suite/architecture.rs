//! The boundaries that `docs/architecture.md` draws, held against the sources.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::project;

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|it| rust_files(&it.unwrap().path()))
            .collect(),
        Err(_) if path.extension().is_some_and(|it| it == "rs") => vec![path.into()],
        Err(_) => Vec::new(),
    }
}

/// Without comments, and without the tests at its end.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
    let lines = code.lines().map(|line| line.split("//").next().unwrap());
    lines.collect::<Vec<_>>().join("\n")
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|it: char| !it.is_alphanumeric() && it != '_');
    words.filter(|word| !word.is_empty())
}

/// The first name of each path that starts with `crate::`.
fn imports(code: &str) -> Vec<&str> {
    let paths = code
        .split("crate::")
        .skip(1)
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(group) => group.split(';').next().unwrap().split(',').collect(),
            None => vec![rest],
        });
    paths.filter_map(|path| words(path).next()).collect()
}

#[test]
fn no_top_level_module_leads_back_to_itself() {
    let mut graph = BTreeMap::<String, BTreeSet<String>>::new();
    for entry in fs::read_dir(project("src")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        for code in rust_files(&path).iter().map(|file| code_of(file)) {
            let others = imports(&code).into_iter().filter(|&other| other != name);
            graph
                .entry(name.into())
                .or_default()
                .extend(others.map(String::from));
        }
    }
    assert!(graph["codegen"].contains("ir") && graph["compile"].contains("opt"));
    let is_leaf = |graph: &BTreeMap<_, BTreeSet<_>>, name: &String| {
        !graph[name].iter().any(|other| graph.contains_key(other))
    };
    while let Some(leaf) = graph.keys().find(|name| is_leaf(&graph, name)).cloned() {
        graph.remove(&leaf);
    }
    assert!(graph.is_empty(), "there is a cycle among {graph:#?}");
}

#[test]
fn only_a_targets_folder_names_it() {
    let files = ["src/codegen", "src/elf", "src/library", "src/ir", "src/opt"];
    let files = files.map(|folder| rust_files(&project(folder))).concat();
    let own = project("src/codegen/x86_64");
    for file in files.iter().filter(|file| !file.starts_with(&own)) {
        let code = code_of(file).replace("pub mod x86_64;", "").to_lowercase();
        assert!(!code.contains("x86"), "{} knows a machine", file.display());
    }
}
