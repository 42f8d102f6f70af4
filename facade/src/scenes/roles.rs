//! The keys that make an object interactive, and what each can say.

use playhouse_components::__data::Traceable;
use playhouse_components::Entity;
use playhouse_math::Vec3;
use serde::Deserialize;

use super::form::Form;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Spec,
    Door,
    Lamp,
    Switch,
}

impl Role {
    pub fn all() -> [(Self, &'static str, Traceable); 4] {
        [
            (Self::Spec, "interactive", Traceable::of::<serde_json::Value>()),
            (Self::Door, "door", Traceable::of::<Door>()),
            (Self::Lamp, "lamp", Traceable::of::<Lamp>()),
            (Self::Switch, "switch", Traceable::of::<Switch>()),
        ]
    }
}

pub(super) fn door_form() -> Form {
    Form::of::<Door>().degrees(&["angle"])
}

#[derive(Deserialize)]
pub(super) struct Door {
    pub angle: Option<f32>,
    pub axis: Option<Vec3>,
    pub slide: Option<Vec3>,
    pub key: Option<String>,
    pub open: Option<bool>,
    pub seconds: Option<f32>,
    pub label: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Lamp {
    pub on: Option<bool>,
    pub circuit: Option<String>,
    pub watts: Option<f32>,
    pub label: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Switch {
    pub lamps: Vec<Entity>,
    pub label: Option<String>,
}
