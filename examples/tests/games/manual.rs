//! The programs that the manual shows whole are the examples that are built and run.

/// The lines of a page's Rust blocks.
fn blocks(page: &str) -> Vec<&str> {
    let fenced = page.split("```").filter(|block| block.starts_with("rust"));
    fenced.flat_map(|block| block.lines().skip(1)).filter(|line| !line.is_empty()).collect()
}

fn code(source: &str) -> Vec<&str> {
    source.lines().filter(|line| !line.is_empty() && !line.starts_with("//!")).collect()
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
