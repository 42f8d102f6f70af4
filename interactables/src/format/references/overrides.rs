//! What a placed object changes in its spec.

use super::Checker;
use crate::sim::blueprint::find;
use crate::*;

impl Checker<'_> {
    pub(super) fn overrides(&mut self, path: &str, object: &PackObject) {
        if let Some(room) = &object.room {
            self.keyed(&format!("{path}.room"), "room", room, |pack| &pack.rooms);
        }
        for (id, contents) in &object.contents {
            let field = format!("contents.{id}");
            if let Some(container) = self.local::<ContainerSpec>(path, &field, Some(id)) {
                self.contents(&format!("{path}.{field}"), container, contents);
            }
        }
        for (id, t0) in &object.t0 {
            self.local::<PartSpec>(path, &format!("t0.{id}"), Some(id));
            self.refuse(
                !(0.0..=1.0).contains(t0),
                &format!("{path}.t0.{id}"),
                "is out of range; write a number from 0 to 1",
            );
        }
        for id in object.on.keys() {
            self.local::<DeviceSpec>(path, &format!("on.{id}"), Some(id));
        }
        for (id, level) in &object.levels {
            let (path, stores) = (format!("{path}.levels.{id}"), super::puzzles::stores(self.spec));
            self.among(&path, "tank or fuel", id, stores.iter().map(String::as_str));
            let of_tank = find::<TankSpec>(self.spec, id).map(|tank| tank.capacity);
            let capacity = of_tank.or(find::<FuelSpec>(self.spec, id).map(|fuel| fuel.capacity));
            if let Some(capacity) = capacity.filter(|&most| !(0.0..=most).contains(level)) {
                self.report
                    .add(&path, || format!("is {level}; write a number from 0 to {capacity}"));
            }
        }
        for (id, lock) in &object.locks {
            self.local::<PartSpec>(path, &format!("locks.{id}"), Some(id));
            self.lock(&format!("{path}.locks.{id}"), lock);
        }
        for (id, code) in &object.codes {
            if let Some(keypad) = self.local::<KeypadSpec>(path, &format!("codes.{id}"), Some(id)) {
                self.code(&format!("{path}.codes.{id}"), code, keypad);
            }
        }
        self.conditions_by_id(path, &object.conditions);
    }
}
