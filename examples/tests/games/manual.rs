//! The programs that the manual shows whole are the examples that are built and run, and its links
//! lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs");

/// The lines of a page's Rust blocks.
fn blocks(page: &str) -> Vec<&str> {
    let fenced = page.split("```").filter(|block| block.starts_with("rust"));
    fenced.flat_map(|block| block.lines().skip(1)).filter(|line| !line.is_empty()).collect()
}

fn code(source: &str) -> Vec<&str> {
    source.lines().filter(|line| !line.is_empty() && !line.starts_with("//!")).collect()
}

fn pages() -> Vec<PathBuf> {
    let files = fs::read_dir(DOCS).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

/// A page without its code blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The targets of a page's links within the repository.
fn links(page: &Path) -> Vec<String> {
    let text = prose(page);
    let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
    targets.filter(|target| !target.contains("://")).map(str::to_owned).collect()
}

fn has_anchor(page: &Path, anchor: &str) -> bool {
    prose(page).lines().filter(|line| line.starts_with('#')).any(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words
            .chars()
            .filter(|&it| it.is_alphanumeric() || it == '-' || it == '_')
            .eq(anchor.chars())
    })
}

#[test]
fn the_tutorial_is_the_skittles_example() {
    let page = include_str!("../../../docs/tutorial.md");
    assert_eq!(blocks(page), code(include_str!("../../skittles.rs")));
}

#[test]
fn the_readme_shows_the_hello_example() {
    assert_eq!(blocks(include_str!("../../../README.md")), code(include_str!("../../hello.rs")));
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages().into_iter().chain([Path::new(DOCS).join("../README.md")]) {
        for link in links(&page) {
            let (file, anchor) = link.split_once('#').unwrap_or((link.as_str(), ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_there = target.exists() && (anchor.is_empty() || has_anchor(&target, anchor));
            if !is_there {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere: {broken:#?}");
}

#[test]
fn the_index_lists_every_page() {
    let index = Path::new(DOCS).join("README.md");
    let listed = links(&index);
    let mut missing = pages();
    missing.retain(|page| *page != index && !listed.iter().any(|link| page.ends_with(link)));
    assert!(missing.is_empty(), "add these to docs/README.md: {missing:#?}");
}
