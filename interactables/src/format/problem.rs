//! What is wrong with a pack, and where.

use std::collections::BTreeSet;
use std::fmt;

/// Checking stops collecting after this many problems.
const MAX_PROBLEMS: usize = 1000;

/// One thing wrong with a pack or a spec.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackProblem {
    /// Where it is, such as `specs[2].parts[0].motion.angle`. Empty for the file as a whole.
    pub path: String,
    /// The type or id of the spec or object that the path leads into.
    pub subject: Option<String>,
    /// The cause and the fix.
    pub message: String,
    /// The included file that it is in, if it is in one.
    pub file: Option<String>,
}

impl fmt::Display for PackProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        match (&self.subject, self.path.as_str()) {
            (_, "") => {}
            (Some(subject), path) => write!(f, "{path} (in {subject:?}): ")?,
            (None, path) => write!(f, "{path}: ")?,
        }
        f.write_str(&self.message)
    }
}

/// Everything wrong with a pack or a spec; never empty. Dereferences to a slice.
///
/// It displays as one line with the first few problems, or with `{:#}` as all of them, one a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PackProblems(Vec<PackProblem>);

impl PackProblems {
    pub(crate) fn one(message: String) -> Self {
        Self(vec![PackProblem { path: String::new(), subject: None, message, file: None }])
    }

    /// An error, if there are any problems.
    pub(crate) fn of(problems: Vec<PackProblem>) -> Result<(), Self> {
        if problems.is_empty() { Ok(()) } else { Err(Self(problems)) }
    }
}

impl std::ops::Deref for PackProblems {
    type Target = [PackProblem];

    fn deref(&self) -> &[PackProblem] {
        &self.0
    }
}

impl fmt::Display for PackProblems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, separator) = if f.alternate() { (self.len(), "\n") } else { (3, " | ") };
        for (i, problem) in self.iter().take(shown).enumerate() {
            write!(f, "{}{problem}", if i == 0 { "" } else { separator })?;
        }
        match self.len().saturating_sub(shown) {
            0 => Ok(()),
            more => write!(f, " | and {more} more"),
        }
    }
}

impl std::error::Error for PackProblems {}

/// Collects problems. Once a value is reported, what follows from it is not.
#[derive(Debug, Default)]
pub(crate) struct Report {
    problems: Vec<PackProblem>,
    muted: BTreeSet<String>,
    /// The first path at which something of version 2 was met.
    newest: Option<String>,
}

impl Report {
    pub(crate) fn is_full(&self) -> bool {
        self.problems.len() >= MAX_PROBLEMS
    }

    /// Records a problem, unless its path is at or inside a muted one.
    pub(crate) fn add(&mut self, path: &str, message: impl FnOnce() -> String) {
        let path = path.trim_start_matches('.');
        if !self.is_full() && !self.is_muted(path) {
            let path = path.escape_debug().to_string();
            self.problems.push(PackProblem { path, subject: None, message: message(), file: None });
        }
    }

    pub(crate) fn is_muted(&self, path: &str) -> bool {
        let path = path.trim_start_matches('.');
        let mut prefixes =
            path.match_indices(['.', '[']).map(|(end, _)| &path[..end]).chain([path]);
        prefixes.any(|prefix| self.muted.contains(prefix))
    }

    pub(crate) fn needs_version_2(&mut self, path: &str) {
        if self.newest.is_none() && !self.is_muted(path) {
            self.newest = Some(path.to_owned());
        }
    }

    /// The oldest version of the format that has all that was met.
    pub(crate) fn version_needed(&self) -> u32 {
        if self.newest.is_some() { 2 } else { 1 }
    }

    /// Refuses what a pack of this version cannot have.
    pub(crate) fn hold_to_version(&mut self, version: u32) {
        if let Some(path) = self.newest.clone().filter(|_| version < 2 && !self.is_muted("version"))
        {
            self.add(&path, || r#"needs version 2; give the pack "version": 2"#.to_owned());
        }
    }

    pub(crate) fn mute(&mut self, path: &str) {
        if !self.is_full() {
            self.muted.insert(path.trim_start_matches('.').to_owned());
        }
    }

    pub(crate) fn finish(
        mut self,
        subject: impl Fn(&str) -> Option<String>,
    ) -> Result<(), PackProblems> {
        for problem in &mut self.problems {
            problem.subject = subject(&problem.path);
        }
        PackProblems::of(self.problems)
    }
}

/// The name most like `wrong`, if one is near enough to be what was meant.
pub(crate) fn nearest<'a>(
    wrong: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let letters = |name: &str| -> Vec<char> {
        let kept = name.chars().filter(|c| !matches!(c, '_' | '-' | ' '));
        kept.take(64).flat_map(char::to_lowercase).collect()
    };
    let wrong = letters(wrong);
    let scored = names.into_iter().take(5000).filter_map(|name| {
        let right = letters(name);
        let distance = edit_distance(&wrong, &right);
        let (short, long) = (wrong.len().min(right.len()), wrong.len().max(right.len()));
        let abbreviated = short >= 3 && wrong[..short] == right[..short];
        (distance <= (long / 3).max(1) || abbreviated).then_some((distance, name))
    });
    scored.min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

/// The key that `wrong` is one slip away from, or two if its last word is long. Keys share long
/// prefixes, so this is stricter than [`nearest`].
pub(crate) fn misspelling_of<'a>(
    wrong: &str,
    keys: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let letters =
        |key: &str| -> Vec<char> { key.chars().take(128).flat_map(char::to_lowercase).collect() };
    let slips = if wrong.rsplit('.').next().is_some_and(|word| word.len() > 7) { 2 } else { 1 };
    // Keys that differ in a number, such as `note.1` and `note.2`, are meant to.
    let digits = |key: &str| key.replace(|c: char| !c.is_ascii_digit(), "");
    let (spelt, number) = (letters(wrong), digits(wrong));
    let alike = keys.filter(|key| key.len().abs_diff(wrong.len()) <= slips).take(5000);
    let scored = alike
        .filter(|key| digits(key) == number)
        .map(|key| (edit_distance(&spelt, &letters(key)), key));
    scored.min().filter(|&(distance, _)| distance <= slips).map(|(_, key)| key)
}

/// The fix for a wrong name: the nearest right one, or else what there is to choose from.
pub(crate) fn suggestion<'a>(wrong: &str, names: impl Iterator<Item = &'a str> + Clone) -> String {
    const SHOWN: usize = 24;
    if let Some(name) = nearest(wrong, names.clone()) {
        return format!("did you mean {name:?}?");
    }
    let listed: Vec<_> =
        names.take(SHOWN + 1).map(|name| name.escape_debug().to_string()).collect();
    match listed.len() {
        0 => "there are none, so add it first".to_owned(),
        count if count > SHOWN => format!("use one of {}, ...", listed[..SHOWN].join(", ")),
        _ => format!("use one of {}", listed.join(", ")),
    }
}

/// Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
fn edit_distance(a: &[char], b: &[char]) -> usize {
    let mut before = vec![0; b.len() + 1];
    let mut last: Vec<usize> = (0..=b.len()).collect();
    for i in 1..=a.len() {
        let mut row = vec![i; b.len() + 1];
        for j in 1..=b.len() {
            let replace = last[j - 1] + usize::from(a[i - 1] != b[j - 1]);
            row[j] = replace.min(last[j] + 1).min(row[j - 1] + 1);
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                row[j] = row[j].min(before[j - 2] + 1);
            }
        }
        before = std::mem::replace(&mut last, row);
    }
    last[b.len()]
}
