//! Checks that ids are unique, that references lead somewhere, and that fields agree.

mod members;
mod overrides;
mod puzzles;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) use self::puzzles::toggles;
use super::{Report, suggestion};
use crate::handle::Listed;
use crate::*;

/// The most shapes that the `copies` and `repeat` of one spec or item may come to.
const MAX_SHAPES: usize = 65_536;

/// What a spec in a pack can refer to outside itself.
pub(crate) struct Surroundings<'a> {
    pack: &'a Pack,
    /// Each placed object, with its spec if that was found.
    objects: BTreeMap<&'a str, Option<Cow<'a, ObjectSpec>>>,
    flags: BTreeSet<&'a str>,
}

pub(crate) fn check_version(version: f64, report: &mut Report) {
    let newest = Pack::VERSION;
    if version > newest.into() {
        report.add("version", || format!("is newer than {newest}; update Playhouse to read it"));
    }
}

pub(crate) fn check_pack(pack: &Pack, report: &mut Report) {
    check_version(pack.version.into(), report);
    let types = pack.types();
    let objects = pack.objects.iter().map(|object| {
        // Of all that an object overrides, only its locks matter to the links of others.
        let spec = match object.locks.is_empty() {
            true => object.base_spec(&types).map(Cow::Borrowed),
            false => object.resolve(&types),
        };
        (object.id.as_str(), spec)
    });
    let around = Surroundings { pack, objects: objects.collect(), flags: pack.flag_names() };
    let blank = ObjectSpec::default();
    let mut top = Checker { spec: &blank, around: Some(&around), report };

    let message =
        "is not followed from text alone; read the pack with `Pack::load` or `Pack::read`";
    top.refuse(!pack.include.is_empty(), "include", message);
    top.unique("specs", "type", pack.specs.iter().map(|spec| spec.type_name.as_str()));
    top.unique("objects", "id", pack.objects.iter().map(|object| object.id.as_str()));
    if let Some(tank) = &pack.default_tank {
        top.remote::<TankSpec>("defaultTank", tank);
    }
    for (id, item) in &pack.items {
        let mismatch = item.id.as_ref().is_some_and(|own| own != id);
        top.refuse(mismatch, &format!("items.{id}.id"), "differs from its key; leave it out");
        top.condition(&format!("items.{id}.byGame"), item.by_game.as_ref());
        top.visuals(&format!("items.{id}"), &item.visuals);
    }
    for (id, table) in &pack.loot {
        for (i, entry) in table.entries.iter().enumerate() {
            let path = format!("loot.{id}.entries[{i}]");
            top.keyed(&format!("{path}.type"), "item", &entry.item, |pack| &pack.items);
            let backwards = entry.qty[0] > entry.qty[1];
            top.refuse(backwards, &format!("{path}.qty"), "runs backwards; write the fewest first");
        }
    }
    for (name, flag) in &pack.flags {
        top.name(&format!("flags.{name}"), name);
        top.condition(&format!("flags.{name}.byGame"), flag.by_game.as_ref());
    }
    for (name, room) in &pack.rooms {
        top.condition(&format!("rooms.{name}"), Some(room));
    }
    top.rules("", &pack.rules);
    for (i, spec) in pack.specs.iter().enumerate() {
        check_spec(spec, &format!("specs[{i}]"), Some(&around), report);
    }
    for (i, object) in pack.objects.iter().enumerate() {
        let path = format!("objects[{i}]");
        let Some(spec) = object.base_spec(&types) else {
            let (field, name) =
                object.type_name.as_ref().map_or(("id", &object.id), |t| ("type", t));
            let fix = || suggestion(name, types.keys().copied());
            report.add(&format!("{path}.{field}"), || {
                format!("no spec has the type {name:?}; {}", fix())
            });
            continue;
        };
        if let Some(own) = &object.spec {
            check_spec(own, &format!("{path}.spec"), Some(&around), report);
        }
        let mut checker = Checker { spec, around: Some(&around), report };
        let both = object.spec.is_some() && object.type_name.is_some();
        checker.refuse(both, &format!("{path}.type"), "is given beside a spec; keep one");
        let unswitched = spec.switches.is_empty() && !object.controls.is_empty();
        checker.refuse(
            unswitched,
            &format!("{path}.controls"),
            "needs a switch; add one to the spec",
        );
        let unwired = spec.sockets.is_empty() && spec.devices.iter().all(|d| d.circuit.is_none());
        let message = "needs a socket, or a device with a circuit; add one to the spec";
        checker.refuse(unwired && object.circuit.is_some(), &format!("{path}.circuit"), message);
        for (j, device) in object.controls.iter().enumerate() {
            checker.link::<DeviceSpec>(&format!("{path}.controls[{j}]"), device);
        }
        if let Some(Some(spec)) = around.objects.get(object.id.as_str()) {
            Checker { spec, ..checker }.overrides(&path, object);
        }
    }
    report.hold_to_version(pack.version);
}

pub(crate) fn check_spec(
    spec: &ObjectSpec,
    path: &str,
    around: Option<&Surroundings<'_>>,
    report: &mut Report,
) {
    let mut checker = Checker { spec, around, report };
    checker.parts(path);
    checker.containers(path);
    checker.power(path);
    checker.fuel_and_water(path);
    checker.scenery(path);
    checker.interactions(path);
    checker.visuals(path, &spec.visuals);
    checker.puzzles(path);
}

/// Checks one spec. The checks of each kind of member are in [`members`].
struct Checker<'a> {
    spec: &'a ObjectSpec,
    around: Option<&'a Surroundings<'a>>,
    report: &'a mut Report,
}

impl<'a> Checker<'a> {
    fn refuse(&mut self, wrong: bool, path: &str, message: &str) {
        if wrong {
            self.report.add(path, || message.to_owned());
        }
    }

    fn unique<'n>(&mut self, list: &str, field: &str, ids: impl Iterator<Item = &'n str>) {
        let mut seen = BTreeSet::new();
        for (i, id) in ids.enumerate() {
            if !seen.insert(id) && !id.is_empty() {
                let message = || format!("{id:?} is used twice; give each its own {field}");
                self.report.add(&format!("{list}[{i}].{field}"), message);
            }
        }
    }

    /// The members of one kind with their paths, having checked that their ids differ.
    fn each<M: Listed>(&mut self, path: &str) -> Vec<(String, &'a M)> {
        let (list, members) = (format!("{path}.{}", M::FIELD), M::of(self.spec));
        let field = if M::FIELD == "damage" { "target" } else { "id" };
        self.unique(&list, field, members.iter().map(M::id));
        members.iter().enumerate().map(|(i, member)| (format!("{list}[{i}]"), member)).collect()
    }

    fn among<'n>(
        &mut self,
        path: &str,
        kind: &str,
        id: &str,
        ids: impl Iterator<Item = &'n str> + Clone,
    ) {
        if !ids.clone().any(|known| known == id) {
            self.report.add(path, || format!("there is no {kind} {id:?}; {}", suggestion(id, ids)));
        }
    }

    /// A member of this spec.
    fn local<M: Listed>(&mut self, path: &str, field: &str, id: Option<&String>) -> Option<&'a M> {
        let (id, members) = (id?, M::of(self.spec));
        self.among(&format!("{path}.{field}"), M::KIND, id, members.iter().map(M::id));
        members.iter().find(|member| member.id() == id)
    }

    /// A member of this spec, or `object:member`.
    fn link<M: Listed>(&mut self, path: &str, link: &str) {
        if link.contains(':') {
            self.remote::<M>(path, link);
        } else {
            self.among(path, M::KIND, link, M::of(self.spec).iter().map(M::id));
        }
    }

    /// A link that may also be `auto`.
    fn automatic<M: Listed>(&mut self, path: &str, field: &str, link: Option<&String>) {
        if let Some(link) = link.filter(|link| *link != "auto") {
            self.link::<M>(&format!("{path}.{field}"), link);
        }
    }

    /// `object:member`. It is followed only in a pack that places objects.
    fn remote<M: Listed>(&mut self, path: &str, link: &str) {
        if let Some((object, spec, member)) = self.remote_spec(path, link, M::KIND) {
            let kind = format!("{} of {object:?} called", M::KIND);
            self.among(path, &kind, member, M::of(spec).iter().map(M::id));
        }
    }

    /// The two halves of `object:member`, with that object's spec between them if it is known.
    fn remote_spec<'l>(
        &mut self,
        path: &str,
        link: &'l str,
        kind: &str,
    ) -> Option<(&'l str, &'a ObjectSpec, &'l str)> {
        let halves = link.split_once(':').filter(|(a, b)| super::is_id(a) && super::is_id(b));
        let Some((object, member)) = halves else {
            self.report.add(path, || format!("is {link:?}; write \"object:{kind}\""));
            return None;
        };
        let around = self.around.filter(|around| !around.objects.is_empty())?;
        let Some(spec) = around.objects.get(object) else {
            self.among(path, "object", object, around.objects.keys().copied());
            return None;
        };
        Some((object, spec.as_deref()?, member))
    }

    /// An entry in one of the pack's tables.
    fn keyed<T>(
        &mut self,
        path: &str,
        kind: &str,
        id: &str,
        table: fn(&Pack) -> &BTreeMap<String, T>,
    ) -> Option<&'a T> {
        let table = table(self.around?.pack);
        let found = table.get(id);
        if found.is_none() {
            self.among(path, kind, id, table.keys().map(String::as_str));
        }
        found
    }
}
