//! Likely mistakes in a pack that loads: string keys, circuits, signals and files.

use std::collections::{BTreeMap, BTreeSet};

use super::names::Mention;
use crate::format::{Report, misspelling_of, suggestion};
use crate::handle::Listed;
use crate::sim::wording::is_key;
use crate::*;

const STATES: [&str; 4] = [".open", ".closed", ".on", ".off"];

/// A string key without the endings that prompts add to it.
fn stem(key: &str) -> &str {
    let without =
        |key, ends: &[&str]| ends.iter().find_map(|end| str::strip_suffix(key, end)).unwrap_or(key);
    without(without(key, &[".verb", ".object"]), &STATES)
}

fn labels_of<'a, M: Listed>(
    path: &str,
    spec: &'a ObjectSpec,
    label: fn(&M) -> &Option<String>,
) -> Vec<Mention<'a>> {
    let members = M::of(spec).iter().enumerate();
    members
        .filter_map(|(i, it)| {
            Some((format!("{path}.{}[{i}].label", M::FIELD), label(it).as_deref()?))
        })
        .collect()
}

impl Pack {
    /// What is probably a mistake, though the pack loads: a misspelt string key, a circuit or a
    /// signal that only one side knows, or a file for which `exists` is false. A sound counts as
    /// a file unless its name has a colon, as `synth:coin` does.
    pub fn findings(&self, mut exists: impl FnMut(&str) -> bool) -> Vec<PackProblem> {
        let mut report = Report::default();
        self.find_misspelt_strings(&mut report);
        self.find_unknown_circuits(&mut report);
        self.find_unsent_signals(&mut report);
        let sounds = self.sound_mentions().into_iter().filter(|(_, it)| !it.contains(':'));
        let mut known = BTreeMap::new();
        for (path, file) in self.file_mentions().into_iter().chain(sounds) {
            if !*known.entry(file).or_insert_with(|| exists(file)) {
                report
                    .add(&path, || format!("there is no file {file:?}; add it, or mend the path"));
            }
        }
        report.finish(|path| self.subject_of(path)).err().map_or(Vec::new(), |found| found.to_vec())
    }

    fn subject_of(&self, path: &str) -> Option<String> {
        let (list, rest) = path.split_once('[')?;
        let place: usize = rest.split_once(']')?.0.parse().ok()?;
        match list {
            "specs" => Some(self.specs.get(place)?.type_name.clone()),
            "objects" => Some(self.objects.get(place)?.id.clone()),
            "rules" => Some(self.rules.get(place)?.id.clone()),
            _ => None,
        }
    }

    fn labels(&self) -> Vec<Mention<'_>> {
        let of_specs = self.all_specs().flat_map(|(path, spec)| {
            [
                labels_of::<PartSpec>(&path, spec, |it| &it.label),
                labels_of::<ContainerSpec>(&path, spec, |it| &it.label),
                labels_of::<SwitchSpec>(&path, spec, |it| &it.label),
                labels_of::<DeviceSpec>(&path, spec, |it| &it.label),
                labels_of::<FuelSpec>(&path, spec, |it| &it.label),
                labels_of::<BurnerSpec>(&path, spec, |it| &it.label),
                labels_of::<FixtureSpec>(&path, spec, |it| &it.label),
                labels_of::<SeatSpec>(&path, spec, |it| &it.label),
                labels_of::<KeypadSpec>(&path, spec, |it| &it.label),
                labels_of::<InteractionSpec>(&path, spec, |it| &it.label),
            ]
        });
        of_specs.flatten().collect()
    }

    /// The texts that are shown as they are written if no string has that key.
    fn messages(&self) -> Vec<Mention<'_>> {
        fn notes<'a>(
            path: &str,
            contents: &'a [Option<ItemStack>],
        ) -> Vec<(String, Option<&'a str>)> {
            let text = |stack: &'a Option<ItemStack>| stack.as_ref()?.data.get("text")?.as_str();
            contents
                .iter()
                .enumerate()
                .map(|(i, it)| (format!("{path}[{i}].data.text"), text(it)))
                .collect()
        }
        let mut found = Vec::new();
        for (id, item) in &self.items {
            found.push((format!("items.{id}.name"), item.name.as_deref()));
            found.push((format!("items.{id}.text"), item.text.as_deref()));
        }
        for (path, spec) in self.all_specs() {
            for (i, lock) in
                spec.parts.iter().enumerate().filter_map(|(i, it)| Some((i, it.lock.as_ref()?)))
            {
                found.push((format!("{path}.parts[{i}].lock.message"), lock.message.as_deref()));
            }
            for (i, container) in spec.containers.iter().enumerate() {
                found.extend(notes(
                    &format!("{path}.containers[{i}].contents"),
                    container.contents.as_deref().unwrap_or_default(),
                ));
            }
            for (i, interaction) in spec.interactions.iter().enumerate() {
                if let ActionSpec::ToggleBreaker { name, .. } = &interaction.action {
                    found.push((format!("{path}.interactions[{i}].action.name"), name.as_deref()));
                }
            }
        }
        for (i, object) in self.objects.iter().enumerate() {
            found.extend(object.locks.iter().map(|(id, it)| {
                (format!("objects[{i}].locks.{id}.message"), it.message.as_deref())
            }));
            found.extend(
                object
                    .contents
                    .iter()
                    .flat_map(|(id, it)| notes(&format!("objects[{i}].contents.{id}"), it)),
            );
        }
        for (path, condition) in self.all_conditions() {
            found.extend(condition.nested().map(|it| (path.clone(), it.message.as_deref())));
        }
        for (path, _, deed) in self.all_deeds() {
            if let Deed::Say(text) = deed {
                found.push((path, Some(text)));
            }
        }
        found.into_iter().filter_map(|(path, text)| Some((path, text?))).collect()
    }

    fn find_misspelt_strings(&self, report: &mut Report) {
        let built_in = resolve_strings("en", &BTreeMap::new());
        let tables = self.strings.values().chain([&built_in]);
        let keys: BTreeSet<_> = tables.flat_map(|table| table.keys().map(String::as_str)).collect();
        let stems: BTreeSet<_> = keys.iter().flat_map(|&key| [key, stem(key)]).collect();
        let (labels, messages) = (self.labels(), self.messages());
        let mut blamed = BTreeSet::new();
        for (mentions, known, is_label) in [(&labels, &stems, true), (&messages, &keys, false)] {
            for (path, key) in mentions.iter().filter(|(_, it)| is_key(it) && !known.contains(it)) {
                let is_word = !key.contains(['.', '_']);
                // A label is never meant to be a built-in message, however near `pull` is to `full`.
                let suits =
                    |it: &&str| !is_label || it.contains('.') || !built_in.contains_key(*it);
                let fix = match misspelling_of(key, known.iter().copied().filter(suits)) {
                    Some(meant) => {
                        blamed.insert(meant);
                        format!("did you mean {meant:?}?")
                    }
                    // A label such as `prompt.door` with no string asks for the built-in prompt.
                    None if is_label && is_word && self.version >= 2 => {
                        "to show these words, start them with a capital".to_owned()
                    }
                    None if !is_label && !is_word => "add it to `strings`".to_owned(),
                    None => continue,
                };
                report.add(path, || format!("no locale has the string {key:?}; {fix}"));
            }
        }

        let mut asked: BTreeSet<String> = built_in.keys().cloned().collect();
        let prompts = labels.iter().flat_map(|(_, label)| {
            STATES.iter().chain(&[""]).map(move |end| [label, *end].concat())
        });
        asked.extend(prompts.chain(messages.iter().map(|(_, key)| (*key).to_owned())));
        let halves = asked.iter().flat_map(|key| [format!("{key}.verb"), format!("{key}.object")]);
        let halves: Vec<_> = halves.collect();
        asked.extend(halves);
        asked.extend(self.all_specs().map(|(_, spec)| format!("type.{}", spec.type_name)));
        asked.extend(self.items.keys().map(|id| format!("item.{id}")));
        let english = self.strings.get("en").into_iter().flat_map(|table| table.keys());
        for (locale, table) in &self.strings {
            let lacking =
                asked.iter().chain(english.clone()).filter(|key| !table.contains_key(*key));
            let lacking: Vec<_> = lacking.map(String::as_str).collect();
            let is_english = |key| {
                locale != "en" && self.strings.get("en").is_some_and(|it| it.contains_key(key))
            };
            for key in table.keys().filter(|&key| {
                !asked.contains(key)
                    && !is_english(key)
                    && !blamed.contains(stem(key))
                    && !blamed.contains(key.as_str())
            }) {
                if let Some(meant) = misspelling_of(key, lacking.iter().copied()) {
                    report.add(&format!("strings.{locale}.{key}"), || {
                        format!("nothing asks for this string; did you mean {meant:?}?")
                    });
                }
            }
        }
    }

    fn find_unknown_circuits(&self, report: &mut Report) {
        let (mut fed, mut switched, mut tested) = (Vec::new(), Vec::new(), Vec::new());
        // A spec's own circuits are of no account if every object of it has another.
        let types = self.types();
        let inheriting = self.objects.iter().filter(|object| object.circuit.is_none());
        let wired: BTreeSet<_> =
            inheriting.filter_map(|it| it.base_spec(&types)).map(std::ptr::from_ref).collect();
        for (path, spec) in self.all_specs() {
            let sockets = spec
                .sockets
                .iter()
                .enumerate()
                .map(|(i, it)| (format!("{path}.sockets[{i}].circuit"), &it.circuit));
            let devices = spec
                .devices
                .iter()
                .enumerate()
                .map(|(i, it)| (format!("{path}.devices[{i}].circuit"), &it.circuit));
            if self.objects.is_empty() || wired.contains(&std::ptr::from_ref(spec)) {
                fed.extend(
                    sockets.chain(devices).filter_map(|(path, it)| Some((path, it.as_deref()?))),
                );
            }
            for (i, interaction) in spec.interactions.iter().enumerate() {
                if let ActionSpec::ToggleBreaker { circuit, .. } = &interaction.action {
                    switched.push((
                        format!("{path}.interactions[{i}].action.circuit"),
                        circuit.as_str(),
                    ));
                }
            }
        }
        switched.extend(self.breakers.keys().map(|it| (format!("breakers.{it}"), it.as_str())));
        for (i, object) in self.objects.iter().enumerate() {
            fed.extend(object.circuit.as_deref().map(|it| (format!("objects[{i}].circuit"), it)));
            switched.extend(
                object
                    .breakers
                    .keys()
                    .map(|it| (format!("objects[{i}].breakers.{it}"), it.as_str())),
            );
        }
        for (path, _, deed) in self.all_deeds() {
            if let Deed::Breaker(circuit, _) = deed {
                switched.push((path, circuit));
            }
        }
        for (path, condition) in self.all_conditions() {
            tested.extend(
                condition.nested().filter_map(|it| Some((path.clone(), it.breaker.as_deref()?))),
            );
        }
        let breakers: BTreeSet<_> = switched.iter().map(|(_, circuit)| *circuit).collect();
        // With no breaker at all, the circuits are the game's to switch.
        for (path, circuit) in fed.iter().filter(|_| !breakers.is_empty()).chain(&tested) {
            if !breakers.contains(circuit) {
                report.add(path, || {
                    format!(
                        "no breaker switches the circuit {circuit:?}; {}",
                        suggestion(circuit, breakers.iter().copied())
                    )
                });
            }
        }
        let loads: BTreeSet<_> = fed.iter().chain(&tested).map(|(_, circuit)| *circuit).collect();
        for (path, circuit) in
            switched.iter().filter(|(_, it)| !self.objects.is_empty() && !loads.contains(it))
        {
            report.add(path, || {
                format!(
                    "nothing is on the circuit {circuit:?}; {}",
                    suggestion(circuit, loads.iter().copied())
                )
            });
        }
    }

    fn find_unsent_signals(&self, report: &mut Report) {
        let of_rules = self
            .all_deeds()
            .filter_map(|(.., deed)| if let Deed::Emit(it) = deed { Some(it) } else { None });
        let actions =
            self.all_specs().flat_map(|(_, spec)| &spec.interactions).map(|it| &it.action);
        let of_actions =
            actions.filter(|it| it.kind() == ActionKind::Emit).map(ActionSpec::subject);
        let sent: BTreeSet<_> = of_rules.chain(of_actions).collect();
        for (path, _, rule) in self.all_rules() {
            if let Some(signal) =
                rule.on.as_ref().and_then(|on| on.signal.as_deref()).filter(|it| !sent.contains(it))
            {
                report.add(&format!("{path}.on.signal"), || {
                    format!(
                        "nothing emits {signal:?}; {}",
                        suggestion(signal, sent.iter().copied())
                    )
                });
            }
        }
    }
}
