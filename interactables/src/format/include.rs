//! Packs that include packs, read into one.

use std::collections::{BTreeMap, BTreeSet};

use super::check::{read_root, read_unlinked};
use super::{PackProblem, PackProblems};
use crate::Pack;

const MAX_DEPTH: usize = 32;
const MAX_FILES: usize = 4096;

/// Gives the bytes of a file, or says why not.
pub(crate) type Reader<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// Reads the pack in `bytes`, which is the file `path`, with all that it includes.
pub(crate) fn read_with_includes(
    path: &str,
    bytes: &[u8],
    read: Reader<'_>,
) -> Result<Pack, PackProblems> {
    let root = read_root(bytes)?;
    if root.include.is_empty() {
        return Ok(root);
    }
    let path = joined("", path);
    let mut files = Files {
        read,
        open: vec![path.clone()],
        seen: BTreeSet::new(),
        packs: Vec::new(),
        problems: Vec::new(),
    };
    files.follow(&path, None, &root);
    PackProblems::of(files.problems)?;
    let mut merged = Merged {
        pack: Pack::new().version(root.version).name(&root.name),
        sources: BTreeMap::new(),
    };
    for (file, pack) in files.packs {
        merged.add(Some(&file), pack);
    }
    merged.add(None, root);
    let problems = merged.pack.check().err().map_or(Vec::new(), |problems| problems.to_vec());
    PackProblems::of(problems.into_iter().map(|problem| merged.trace(problem)).collect())?;
    Ok(merged.pack)
}

/// `path` as seen from the file `from`, with `/` between its names and no needless dots.
fn joined(from: &str, path: &str) -> String {
    let path = path.replace('\\', "/");
    let folder = from.rfind('/').filter(|_| !path.starts_with('/')).map_or("", |end| &from[..=end]);
    let (whole, mut names) = ([folder, &path].concat(), Vec::new());
    for name in whole.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name == ".." && names.last().is_some_and(|last| *last != "..") {
            names.pop();
        } else {
            names.push(name);
        }
    }
    [if whole.starts_with('/') { "/" } else { "" }, &names.join("/")].concat()
}

struct Files<'a> {
    read: Reader<'a>,
    /// The files that are being read, outermost first.
    open: Vec<String>,
    seen: BTreeSet<String>,
    /// Each after those that it includes.
    packs: Vec<(String, Pack)>,
    problems: Vec<PackProblem>,
}

impl Files<'_> {
    /// `file` is `path`, or `None` for the outermost pack, which its error names anyway.
    fn follow(&mut self, path: &str, file: Option<&str>, pack: &Pack) {
        for (i, include) in pack.include.iter().enumerate() {
            if let Err(message) = self.include(joined(path, include)) {
                let (path, file) = (format!("include[{i}]"), file.map(str::to_owned));
                self.problems.push(PackProblem { path, subject: None, message, file });
            }
        }
    }

    fn include(&mut self, path: String) -> Result<(), String> {
        if let Some(first) = self.open.iter().position(|open| *open == path) {
            let chain = self.open[first..].join(" -> ");
            return Err(format!("makes a cycle, {chain} -> {path}; remove one `include`"));
        }
        if !self.seen.insert(path.clone()) {
            return Ok(());
        }
        if self.open.len() > MAX_DEPTH || self.seen.len() > MAX_FILES {
            return Err(format!("is one too many; keep to {MAX_FILES} files, {MAX_DEPTH} deep"));
        }
        let bytes = (self.read)(&path).map_err(|cause| format!("cannot read {path:?}: {cause}"))?;
        match read_unlinked(&bytes) {
            Ok(pack) => {
                self.open.push(path.clone());
                self.follow(&path, Some(&path), &pack);
                self.open.pop();
                self.packs.push((path, pack));
            }
            Err(problems) => {
                let in_file = |problem: &PackProblem| PackProblem {
                    file: Some(path.clone()),
                    ..problem.clone()
                };
                self.problems.extend(problems.iter().map(in_file));
            }
        }
        Ok(())
    }
}

struct Merged {
    pack: Pack,
    /// For the path of each entry of `pack`, its file and its path there.
    sources: BTreeMap<String, (Option<String>, String)>,
}

impl Merged {
    /// Objects and rules add up. Anything else replaces what has its name.
    fn add(&mut self, file: Option<&str>, new: Pack) {
        let Self { pack, sources } = self;
        let mut note =
            |here: String, there: String| sources.insert(here, (file.map(str::to_owned), there));
        let mut places: BTreeMap<_, _> =
            pack.specs.iter().map(|spec| spec.type_name.clone()).zip(0..).collect();
        for (i, spec) in new.specs.into_iter().enumerate() {
            // A type that one file gives twice is added twice, for the check to find.
            let place = places.remove(&spec.type_name).unwrap_or(pack.specs.len());
            note(format!("specs[{place}]"), format!("specs[{i}]"));
            match pack.specs.get_mut(place) {
                Some(old) => *old = spec,
                None => pack.specs.push(spec),
            }
        }
        macro_rules! add {
            (lists $($list:ident)*; tables $($table:ident)*; settings $($setting:ident)*) => {
                $(for (i, entry) in new.$list.into_iter().enumerate() {
                    let list = stringify!($list);
                    note(format!("{list}[{}]", pack.$list.len()), format!("{list}[{i}]"));
                    pack.$list.push(entry);
                })*
                $(for (key, entry) in new.$table {
                    let path = format!("{}.{key}", stringify!($table));
                    note(path.clone(), path);
                    pack.$table.insert(key, entry);
                })*
                $(pack.$setting = new.$setting.or(pack.$setting.take());)*
            };
        }
        if new.default_tank.is_some() {
            note("defaultTank".to_owned(), "defaultTank".to_owned());
        }
        add! {
            lists objects rules;
            tables items loot materials flags rooms breakers;
            settings seed locale grid rain wind default_tank
        }
        for (locale, texts) in new.strings {
            pack.strings.entry(locale).or_default().extend(texts);
        }
    }

    /// A problem of the whole, as one of the file that it is in.
    fn trace(&self, problem: PackProblem) -> PackProblem {
        let path = &problem.path;
        let mut ends =
            [path.len()].into_iter().chain(path.rmatch_indices(['.', '[']).map(|(end, _)| end));
        match ends.find_map(|end| Some((self.sources.get(&path[..end])?, &path[end..]))) {
            Some(((file, entry), rest)) => {
                PackProblem { path: [entry, rest].concat(), file: file.clone(), ..problem }
            }
            None => problem,
        }
    }
}
