//! Points that bones look at, reach for and stand on.

use std::f32::consts::PI;

use playhouse_math::{Vec3, VectorExt};
use serde::{Deserialize, Serialize};

use super::rig::check_weight;
use crate::{ModelInstance, RenderError};

/// Where [`ModelInstance::aim`] points a node. Points and directions are in the model's space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AimTarget {
    /// What it points at.
    pub point: Vec3,
    /// The way that the node points while the model is at rest. Default: +Z, which is the front of
    /// a glTF model.
    pub front: Vec3,
    /// The most that it turns from where its clips have it, in radians. Default: π.
    pub limit: f32,
    /// How much of the turn it makes, from 0 to 1. Default: 1.
    pub weight: f32,
}

impl AimTarget {
    /// Points all the way at a point.
    pub fn at(point: Vec3) -> Self {
        Self { point, front: Vec3::z(), limit: PI, weight: 1.0 }
    }

    /// Sets the way that the node points while the model is at rest.
    #[must_use]
    pub fn front(self, front: Vec3) -> Self {
        Self { front, ..self }
    }

    /// Sets the most that it turns, in radians.
    #[must_use]
    pub fn limit(self, limit: f32) -> Self {
        Self { limit, ..self }
    }

    /// Sets how much of the turn it makes.
    #[must_use]
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }
}

/// Where [`ModelInstance::reach`] puts the end of a limb. Points are in the model's space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct IkTarget {
    /// Where the hand or foot goes. The limb points straight at one that is out of reach.
    pub point: Vec3,
    /// A point that the elbow or knee bends towards. Default: `None`, which keeps the bend that its
    /// clips give it.
    pub pole: Option<Vec3>,
    /// How much of the way it goes, from 0 to 1. Default: 1.
    pub weight: f32,
}

impl IkTarget {
    /// Goes all the way to a point.
    pub fn at(point: Vec3) -> Self {
        Self { point, pole: None, weight: 1.0 }
    }

    /// Sets the point that the elbow or knee bends towards.
    #[must_use]
    pub fn pole(self, pole: Vec3) -> Self {
        Self { pole: Some(pole), ..self }
    }

    /// Sets how much of the way it goes.
    #[must_use]
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }
}

/// The ground under one foot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Footing {
    pub height: f32,
    pub normal: Vec3,
}

/// Targets, which correct the pose that clips give: feet first, then aims, then limbs. Each holds
/// until it is given again or released.
impl ModelInstance {
    /// Turns a node, such as a head or a turret, to point at something.
    ///
    /// # Errors
    /// If the model has no such node, or a number is out of range.
    pub fn aim(&mut self, node: &str, target: AimTarget) -> Result<(), RenderError> {
        check_weight("an aim", target.weight)?;
        check_point("the point to aim at", target.point)?;
        check_direction("the front of an aim", target.front)?;
        if !(0.0..f32::INFINITY).contains(&target.limit) {
            let cause = format!("the limit of an aim is {}; give it from 0 to π", target.limit);
            return Err(RenderError::Animation { cause });
        }
        self.rig_for(node)?.aims.insert(node.into(), target);
        Ok(())
    }

    /// Brings a hand or foot to a point by bending the two bones above it. It keeps its own rotation.
    ///
    /// # Errors
    /// If the model has no such node or not two above it, or a number is out of range.
    pub fn reach(&mut self, node: &str, target: IkTarget) -> Result<(), RenderError> {
        check_weight("a limb", target.weight)?;
        check_point("the point to reach for", target.point)?;
        check_point("the pole of a limb", target.pole.unwrap_or_default())?;
        let data = self.model.data();
        if data.limb(self.model.find_node(&data, node)?).is_none() {
            return Err(RenderError::Animation {
                cause: format!("node {node:?} has no two bones above it; name the hand or foot"),
            });
        }
        self.rig_for(node)?.limbs.insert(node.into(), target);
        Ok(())
    }

    /// Stands a foot on ground that is `height` above the model's origin there, and faces `normal`.
    ///
    /// The foot keeps the lift that its clips give it. The whole model sinks as far as its lowest
    /// foot must, and each leg bends to suit. A leg without a knee of its own slides instead.
    ///
    /// # Errors
    /// If the model has no such node, or a number is not finite.
    pub fn plant_foot(&mut self, node: &str, height: f32, normal: Vec3) -> Result<(), RenderError> {
        check_point("the ground under a foot", Vec3::new(0.0, height, 0.0))?;
        check_direction("the normal of the ground", normal)?;
        self.rig_for(node)?.feet.insert(node.into(), Footing { height, normal });
        Ok(())
    }

    /// Ends a node's [`aim`](Self::aim), [`reach`](Self::reach) and
    /// [`plant_foot`](Self::plant_foot).
    pub fn release_node(&mut self, node: &str) {
        if let Some(rig) = &mut self.rig {
            rig.aims.remove(node);
            rig.limbs.remove(node);
            rig.feet.remove(node);
        }
        self.tidy_rig();
    }
}

fn check_point(what: &str, point: Vec3) -> Result<(), RenderError> {
    if point.is_finite() {
        return Ok(());
    }
    let cause = format!("{what} is {:?}; use finite numbers", point.as_slice());
    Err(RenderError::Animation { cause })
}

fn check_direction(what: &str, direction: Vec3) -> Result<(), RenderError> {
    check_point(what, direction)?;
    if direction == Vec3::zeros() {
        return Err(RenderError::Animation {
            cause: format!("{what} is zero; give it a direction"),
        });
    }
    Ok(())
}
