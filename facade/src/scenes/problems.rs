//! What is wrong with a scene, and what was probably meant.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use playhouse_components::Result;

use super::document::Document;
use super::json::Place;

/// No more are kept, so that a huge wrong file is refused quickly.
const MOST: usize = 1000;

/// Each is kept once, however many copies of a prefab have it.
#[derive(Debug, Default)]
pub(super) struct Problems(BTreeSet<(Place, String)>);

impl Problems {
    pub fn add(&mut self, place: Place, message: impl Display) {
        if !self.is_full() {
            self.0.insert((place, message.to_string()));
        }
    }

    /// Notes a failure.
    pub fn check<T>(&mut self, place: Place, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.add(place, error)).ok()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= MOST
    }

    /// Each one as `file:line: path: cause; fix`.
    pub fn lines<'a>(&'a self, files: &'a [Document]) -> impl Iterator<Item = String> {
        self.0
            .iter()
            .map(|(place, message)| format!("{}: {message}", files[place.file].describe(place.at)))
    }

    pub fn finish(&self, path: &str, files: &[Document]) -> Result {
        if self.0.is_empty() {
            return Ok(());
        }
        Err(BadScene { path: path.to_owned(), problems: self.lines(files).collect() }.into())
    }
}

#[derive(Debug)]
pub(super) struct BadScene {
    path: String,
    pub problems: Vec<String>,
}

/// An error is one line, so bars part the problems.
impl Display for BadScene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, problems) = (&self.path, self.problems.join(" | "));
        match self.problems.len() {
            1 => f.write_str(&problems),
            MOST => write!(f, "{path} has {MOST} problems or more: {problems}"),
            count => write!(f, "{path} has {count} problems: {problems}"),
        }
    }
}

impl std::error::Error for BadScene {}

/// The letters of a name, without what differs between `convex_hull` and `ConvexHull`.
pub(super) fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|it| !matches!(it, '_' | '-' | ' ')).flat_map(char::to_lowercase)
}

/// The name that `wrong` is a slip of the pen for, or the start or the end of.
pub(super) fn nearest<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let wrong: Vec<_> = letters(wrong).take(64).collect();
    let near = names.take(2000).filter_map(|name| {
        let right: Vec<_> = letters(name).take(64).collect();
        let distance = slips(&wrong, &right);
        let is_part = wrong.len() >= 3 && (right.starts_with(&wrong) || right.ends_with(&wrong));
        (is_part || distance <= (right.len() / 3).max(1)).then_some((distance, name))
    });
    near.min_by_key(|it| it.0).map(|it| it.1)
}

/// The fix for a wrong name.
pub(super) fn suggestion<'a>(wrong: &str, names: impl Iterator<Item = &'a str> + Clone) -> String {
    if let Some(name) = nearest(wrong, names.clone()) {
        return format!("did you mean {name:?}?");
    }
    match names.clone().take(41).count() {
        0 => "there are none".to_owned(),
        1..=40 => format!("there are: {}", names.collect::<Vec<_>>().join(", ")),
        _ => "check its spelling".to_owned(),
    }
}

pub(super) fn ambiguous(name: &str) -> String {
    format!("several objects are named {name:?}; rename one, or write \"parent/{name}\"")
}

pub(super) fn missing<'a>(name: &str, names: impl Iterator<Item = &'a str> + Clone) -> String {
    format!("there is no object named {name:?}; {}", suggestion(name, names))
}

/// How many letters must be added, dropped, changed or swapped with the next to turn `a` into `b`.
fn slips(a: &[char], b: &[char]) -> usize {
    let mut rows = vec![(0..=b.len()).collect::<Vec<_>>()];
    for i in 1..=a.len() {
        let mut row = vec![i];
        for j in 1..=b.len() {
            let changed = rows[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            let is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            let swapped = if is_swap { rows[i - 2][j - 2] + 1 } else { changed };
            row.push(changed.min(swapped).min(rows[i - 1][j].min(row[j - 1]) + 1));
        }
        rows.push(row);
    }
    rows[a.len()][b.len()]
}
