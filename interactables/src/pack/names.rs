//! The flags, sounds and files that a pack names.

use std::collections::BTreeSet;

use crate::format::toggles;
use crate::sim::sounds::Audible;
use crate::*;

/// Where a name stands in a pack, and the name.
pub(super) type Mention<'a> = (String, &'a str);

fn sounds_of<'a, M: Audible>(path: &str, spec: &'a ObjectSpec, found: &mut Vec<Mention<'a>>) {
    for (i, member) in M::of(spec).iter().enumerate() {
        let sounds = member.sounds().into_iter().flat_map(SoundsSpec::named);
        found.extend(
            sounds.map(|(moment, sound)| {
                (format!("{path}.{}[{i}].sounds.{moment}", M::FIELD), sound)
            }),
        );
    }
}

/// Conditions, each with its path.
type Conditions<'a> = Vec<(String, Option<&'a Condition>)>;

fn of_rules(rules: &[RuleSpec]) -> Conditions<'_> {
    let both = rules.iter().enumerate().flat_map(|(i, rule)| {
        [
            (format!("rules[{i}].when"), rule.when.as_ref()),
            (format!("rules[{i}].if"), rule.condition.as_ref()),
        ]
    });
    both.collect()
}

fn given(conditions: Conditions<'_>) -> impl Iterator<Item = (String, &Condition)> {
    conditions.into_iter().filter_map(|(path, condition)| Some((path, condition?)))
}

impl ObjectSpec {
    /// Every condition in it, with its path.
    pub(crate) fn all_conditions(&self) -> impl Iterator<Item = (String, &Condition)> {
        let mut found = of_rules(&self.rules);
        for (i, part) in self.parts.iter().enumerate() {
            found.push((format!("parts[{i}].if"), part.condition.as_ref()));
        }
        for (i, interaction) in self.interactions.iter().enumerate() {
            found.push((format!("interactions[{i}].if"), interaction.condition.as_ref()));
        }
        for (i, keypad) in self.keypads.iter().enumerate() {
            found.push((format!("keypads[{i}].if"), keypad.condition.as_ref()));
            found.push((format!("keypads[{i}].clue"), keypad.clue.as_ref()));
        }
        found.extend(self.conditions.iter().map(|(id, it)| (format!("conditions.{id}"), Some(it))));
        given(found)
    }
}

impl Pack {
    /// The conditions that belong to no object, each with its path.
    pub(crate) fn own_conditions(&self) -> impl Iterator<Item = (String, &Condition)> {
        let mut found = of_rules(&self.rules);
        found.extend(self.rooms.iter().map(|(name, it)| (format!("rooms.{name}"), Some(it))));
        found.extend(
            self.flags
                .iter()
                .map(|(name, it)| (format!("flags.{name}.byGame"), it.by_game.as_ref())),
        );
        found.extend(
            self.items.iter().map(|(id, it)| (format!("items.{id}.byGame"), it.by_game.as_ref())),
        );
        given(found)
    }

    pub(super) fn all_conditions(&self) -> impl Iterator<Item = (String, &Condition)> {
        let of_specs = self.all_specs().flat_map(|(owner, spec)| {
            spec.all_conditions().map(move |(path, it)| (format!("{owner}.{path}"), it))
        });
        let of_objects = self.objects.iter().enumerate().flat_map(|(i, object)| {
            object
                .conditions
                .iter()
                .map(move |(id, it)| (format!("objects[{i}].conditions.{id}"), it))
        });
        self.own_conditions().chain(of_specs).chain(of_objects)
    }

    /// Its specs and those that its objects have in place, each with its path.
    pub(crate) fn all_specs(&self) -> impl Iterator<Item = (String, &ObjectSpec)> {
        let inline = self.objects.iter().enumerate().filter_map(|(i, object)| {
            object.spec.as_ref().map(|spec| (format!("objects[{i}].spec"), spec))
        });
        self.specs.iter().enumerate().map(|(i, spec)| (format!("specs[{i}]"), spec)).chain(inline)
    }

    /// Its own rules and those of its specs, each with its path and its spec.
    pub(crate) fn all_rules(
        &self,
    ) -> impl Iterator<Item = (String, Option<&ObjectSpec>, &RuleSpec)> {
        let own =
            self.rules.iter().enumerate().map(|(i, rule)| (format!("rules[{i}]"), None, rule));
        own.chain(self.all_specs().flat_map(|(path, spec)| {
            let rules = spec.rules.iter().enumerate();
            rules.map(move |(i, rule)| (format!("{path}.rules[{i}]"), Some(spec), rule))
        }))
    }

    /// What its rules do, each with its path and its spec.
    pub(crate) fn all_deeds(
        &self,
    ) -> impl Iterator<Item = (String, Option<&ObjectSpec>, Deed<'_>)> {
        self.all_rules().flat_map(|(path, spec, rule)| {
            let effects = rule.then.iter().enumerate();
            let deeds = effects.flat_map(|(i, effect)| effect.deeds().map(move |deed| (i, deed)));
            deeds.map(move |(i, (verb, deed))| (format!("{path}.then[{i}].{verb}"), spec, deed))
        })
    }

    /// The flags that it declares, or that its rules and keypads can set.
    pub fn flag_names(&self) -> BTreeSet<&str> {
        let of_rules = self.all_deeds().filter_map(|(_, spec, deed)| match deed {
            Deed::Flag(flag, true) => Some(flag),
            Deed::Toggle(name) => {
                let is_member = spec.is_some_and(|spec| toggles(spec).iter().any(|id| id == name));
                (!is_member && !name.contains(':')).then_some(name)
            }
            _ => None,
        });
        let keypads = self.all_specs().flat_map(|(_, spec)| &spec.keypads);
        let of_keypads = keypads.filter_map(|keypad| keypad.sets.as_deref());
        self.flags.keys().map(String::as_str).chain(of_rules).chain(of_keypads).collect()
    }

    pub(super) fn sound_mentions(&self) -> Vec<Mention<'_>> {
        let mut found = Vec::new();
        for (path, spec) in self.all_specs() {
            sounds_of::<PartSpec>(&path, spec, &mut found);
            sounds_of::<DeviceSpec>(&path, spec, &mut found);
            sounds_of::<SwitchSpec>(&path, spec, &mut found);
            sounds_of::<BurnerSpec>(&path, spec, &mut found);
            sounds_of::<FixtureSpec>(&path, spec, &mut found);
            sounds_of::<KeypadSpec>(&path, spec, &mut found);
        }
        for (path, _, deed) in self.all_deeds() {
            if let Deed::Play(sound) = deed {
                found.push((path, sound));
            }
        }
        found
    }

    pub(super) fn file_mentions(&self) -> Vec<Mention<'_>> {
        let mut found = Vec::new();
        for (name, material) in &self.materials {
            found.push((format!("materials.{name}.texture"), &material.texture));
        }
        for (id, item) in &self.items {
            found.extend([
                (format!("items.{id}.icon"), &item.icon),
                (format!("items.{id}.model"), &item.model),
            ]);
        }
        let of_items = self.items.iter().map(|(id, item)| (format!("items.{id}"), &item.visuals));
        for (owner, visuals) in
            of_items.chain(self.all_specs().map(|(path, spec)| (path, &spec.visuals)))
        {
            for (i, visual) in visuals.iter().enumerate() {
                found.push((format!("{owner}.visuals[{i}].model"), &visual.model));
                if let Some(MaterialRef::Inline(material)) = &visual.material {
                    found.push((
                        format!("{owner}.visuals[{i}].material.texture"),
                        &material.texture,
                    ));
                }
            }
        }
        found.into_iter().filter_map(|(path, file)| Some((path, file.as_deref()?))).collect()
    }
}
