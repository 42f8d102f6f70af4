//! The ranges that numbers are checked against on entry. They keep every square finite.

use playhouse_math::{Transform, Vec3};

use crate::error::Fault;

/// The largest coordinate, speed, force or impulse.
pub(crate) const HUGE: f32 = 1e7;
/// The smallest and largest size or scale factor.
pub(crate) const MIN_SIZE: f32 = 1e-6;
const MAX_SIZE: f32 = 1e6;

#[inline]
fn all_within(vector: Vec3, limit: f32) -> bool {
    vector.x.abs() <= limit && vector.y.abs() <= limit && vector.z.abs() <= limit
}

pub(crate) fn size(field: &'static str, value: f32) -> Result<f32, Fault> {
    within(field, value, MIN_SIZE, MAX_SIZE, "positive, from 1e-6 to 1e6").map(|()| value)
}

pub(crate) fn amount(field: &'static str, value: f32) -> Result<(), Fault> {
    within(field, value, 0.0, MAX_SIZE, "from 0 to 1e6")
}

#[cfg(feature = "dynamics")]
pub(crate) fn force(field: &'static str, value: f32) -> Result<(), Fault> {
    within(field, value, 0.0, HUGE, "from 0 to 1e7")
}

pub(crate) fn gravity_scale(value: f32) -> Result<(), Fault> {
    within("gravity scale", value, -1e3, 1e3, "from -1000 to 1000")
}

pub(crate) fn within(
    field: &'static str,
    value: f32,
    min: f32,
    max: f32,
    expected: &'static str,
) -> Result<(), Fault> {
    if (min..=max).contains(&value) { Ok(()) } else { Err(Fault::range(field, value, expected)) }
}

#[inline]
pub(crate) fn vector(field: &'static str, value: Vec3) -> Result<(), Fault> {
    if all_within(value, HUGE) {
        Ok(())
    } else {
        Err(Fault::range(field, (value.x, value.y, value.z), "finite and within 1e7 on each axis"))
    }
}

#[inline]
pub(crate) fn transform(transform: &Transform) -> Result<(), Fault> {
    vector("position", transform.position)?;
    let (q, s) = (transform.rotation.coords, transform.scale);
    if !(0.25..=4.0).contains(&(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w)) {
        return Err(Fault::range("rotation", (q.x, q.y, q.z, q.w), "a unit quaternion"));
    }
    if !all_within(s, MAX_SIZE) || s.x.abs().min(s.y.abs()).min(s.z.abs()) < MIN_SIZE {
        return Err(Fault::range("scale", (s.x, s.y, s.z), "from 1e-6 to 1e6, of either sign"));
    }
    Ok(())
}
