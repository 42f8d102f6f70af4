//! Key frames, and their value at a time.

use playhouse_math::nalgebra::Quaternion;
use playhouse_math::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// How a curve passes from key to key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum CurveKind {
    Step,
    Linear,
    /// A Hermite spline. Each key holds an in-tangent, a value and an out-tangent.
    Cubic,
}

/// Keys of any number of components each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Curve {
    pub kind: CurveKind,
    pub times: Vec<f32>,
    pub values: Vec<f32>,
}

/// Where a time falls among the keys.
enum Place {
    At(usize),
    After { key: usize, fraction: f32 },
}

impl Curve {
    /// Checks that the curve can be sampled into `width` components.
    pub fn check(&self, width: usize) -> Result<(), String> {
        if self.times.is_empty() {
            return Err("it has no keys".into());
        }
        if !self.times.iter().chain(&self.values).all(|value| value.is_finite()) {
            return Err("its keys hold NaN or infinity".into());
        }
        if let Some(pair) = self.times.windows(2).find(|pair| pair[1] < pair[0]) {
            return Err(format!("its key at {} s follows one at {} s", pair[1], pair[0]));
        }
        let per_key = if self.kind == CurveKind::Cubic { 3 * width } else { width };
        let (keys, found) = (self.times.len(), self.values.len());
        if keys.checked_mul(per_key) != Some(found) {
            return Err(format!(
                "its {keys} keys need {per_key} numbers each, but have {found} in all"
            ));
        }
        Ok(())
    }

    fn place(&self, time: f32) -> Place {
        let next = self.times.partition_point(|&key| key <= time);
        if next == 0 || next == self.times.len() || self.kind == CurveKind::Step {
            return Place::At(next.saturating_sub(1));
        }
        let (start, end) = (self.times[next - 1], self.times[next]);
        Place::After { key: next - 1, fraction: (time - start) / (end - start) }
    }

    /// Writes the value at `time`. Before the first key and after the last, it is that key's.
    #[inline]
    pub fn sample(&self, time: f32, out: &mut [f32]) {
        self.sample_at(self.place(time), out);
    }

    #[inline]
    fn sample_at(&self, place: Place, out: &mut [f32]) {
        let width = out.len();
        let row = |row: usize| &self.values[row * width..][..width];
        match (place, self.kind) {
            (Place::At(key), CurveKind::Cubic) => out.copy_from_slice(row(3 * key + 1)),
            (Place::At(key), _) => out.copy_from_slice(row(key)),
            (Place::After { key, fraction: t }, CurveKind::Cubic) => {
                let span = self.times[key + 1] - self.times[key];
                let (t2, t3) = (t * t, t * t * t);
                let arrive = 3.0 * t2 - 2.0 * t3;
                let (slope_out, slope_in) = ((t3 - 2.0 * t2 + t) * span, (t3 - t2) * span);
                let [from, leaving, entering, to] = [1, 2, 3, 4].map(|n| row(3 * key + n));
                for (i, out) in out.iter_mut().enumerate() {
                    *out = from[i] * (1.0 - arrive)
                        + leaving[i] * slope_out
                        + to[i] * arrive
                        + entering[i] * slope_in;
                }
            }
            (Place::After { key, fraction }, _) => {
                for ((out, from), to) in out.iter_mut().zip(row(key)).zip(row(key + 1)) {
                    *out = from + (to - from) * fraction;
                }
            }
        }
    }

    pub fn vector(&self, time: f32) -> Vec3 {
        let mut value = [0.0; 3];
        self.sample(time, &mut value);
        value.into()
    }

    pub fn rotation(&self, time: f32) -> Quat {
        let key_value = |key: usize| Vec4::from_column_slice(&self.values[4 * key..][..4]);
        match (self.place(time), self.kind) {
            (Place::After { key, fraction }, CurveKind::Linear) => {
                slerp(key_value(key), key_value(key + 1), fraction)
            }
            (place, _) => {
                let mut value = [0.0; 4];
                self.sample_at(place, &mut value);
                unit_rotation(value.into())
            }
        }
    }
}

/// The rotation nearest to `x, y, z, w`, or none where those have no direction.
pub(super) fn unit_rotation(coords: Vec4) -> Quat {
    let length = coords.norm();
    if length.is_normal() {
        Quat::new_unchecked(Quaternion::from(coords / length))
    } else {
        Quat::identity()
    }
}

/// Turns from one rotation to another the short way round, at a steady rate.
pub(super) fn slerp(from: Vec4, to: Vec4, fraction: f32) -> Quat {
    let cosine = from.dot(&to);
    let (to, cosine) = if cosine < 0.0 { (-to, -cosine) } else { (to, cosine) };
    // Under about 11 degrees apart, the chord is within 0.002 degrees of the arc.
    if cosine > 0.995 {
        return unit_rotation(from + (to - from) * fraction);
    }
    let angle = libm::acosf(cosine);
    unit_rotation(from * libm::sinf(angle - angle * fraction) + to * libm::sinf(angle * fraction))
}
