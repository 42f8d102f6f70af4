//! Walkers that step around one another.

use playhouse_math::{Vec2, Vec3, VectorExt, float, vec2, vec3};

/// How far ahead a walker looks, in seconds and in metres.
const HORIZON: f32 = 1.5;
const SIGHT: f32 = 2.0;
/// The room that walkers like to leave between them, in metres.
const ELBOW_ROOM: f32 = 0.06;
/// How many of the nearest others a walker minds.
const MOST_NEIGHBOURS: usize = 6;
/// How many it looks at in one square of the ground, which keeps a heap of walkers cheap.
const MOST_IN_A_SQUARE: usize = 48;
/// The turns that it considers, in radians to its right.
const TURNS: [f32; 13] =
    [0.0, 0.2, -0.2, 0.45, -0.45, 0.75, -0.75, 1.1, -1.1, 1.6, -1.6, 2.3, -2.3];

/// One of a crowd, for [`avoid`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// Where its feet are.
    pub position: Vec3,
    /// Its radius, in metres.
    pub radius: f32,
    /// Its whole height, in metres. Those on other storeys are not in its way.
    pub height: f32,
    /// How it is moving now, in m/s. Default: still.
    pub velocity: Vec3,
    /// How it would move if it were alone, in m/s. Default: `None`, for one that others avoid but
    /// that is not steered, such as the player.
    pub wanted: Option<Vec3>,
    /// How many metres it has left to walk. It ignores what lies beyond. Default: no end.
    pub distance_left: f32,
}

impl Walker {
    /// One that stands here, and is not steered.
    pub fn new(position: Vec3, radius: f32, height: f32) -> Self {
        let (velocity, distance_left) = (Vec3::zeros(), f32::INFINITY);
        Self { position, radius, height, velocity, wanted: None, distance_left }
    }

    /// Sets how it is moving now.
    #[must_use]
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Has it steered, and sets how it would move if it were alone.
    #[must_use]
    pub fn wanted(self, velocity: Vec3) -> Self {
        Self { wanted: Some(velocity), ..self }
    }

    /// Sets how many metres it has left to walk.
    #[must_use]
    pub fn distance_left(self, distance_left: f32) -> Self {
        Self { distance_left, ..self }
    }

    fn is_sound(&self) -> bool {
        let vectors = [self.position, self.velocity, self.wanted.unwrap_or_default()];
        vectors.iter().all(|it| it.is_finite() && it.amax() <= 1e9)
            && (0.0..=1e3).contains(&self.radius)
            && self.height.is_finite()
    }
}

/// A level velocity for each walker that is near the one it wants, no faster, and keeps it from
/// bumping into the others. Two that meet head on both keep to their right.
///
/// `allows(index, velocity)` can rule out a swerve, such as one off the mesh. A walker that is not
/// steered keeps its velocity, and one with a number that is not finite stands still and is ignored.
/// The time taken is linear in the number of walkers.
pub fn avoid(walkers: &[Walker], mut allows: impl FnMut(usize, Vec3) -> bool) -> Vec<Vec3> {
    let squares = Squares::new(walkers);
    let turns = TURNS.map(float::sin_cos);
    let (mut near, mut choices) = (Vec::new(), Vec::new());
    let steer = |(index, me): (usize, &Walker)| {
        if !me.is_sound() {
            return Vec3::zeros();
        }
        let Some(wanted) = me.wanted.map(|it| it.xz()) else { return me.velocity };
        let (speed, level) = (wanted.norm(), |it: Vec2| vec3(it.x, 0.0, it.y));
        if speed < 1e-6 {
            return level(wanted);
        }
        squares.neighbours(index, &mut near);
        let horizon = HORIZON.min(me.distance_left / speed);
        let risk = |velocity: Vec2| {
            let each =
                near.iter().map(|&(_, other)| danger(me, velocity, &walkers[other], horizon));
            each.fold(0.0, f32::max)
        };
        if risk(wanted) == 0.0 {
            return level(wanted);
        }

        choices.clear();
        let right = vec2(-wanted.y, wanted.x);
        let swerves = turns.iter().map(|&(sin, cos)| wanted * cos + right * sin);
        for velocity in swerves.flat_map(|it| [it, it * 0.5]).chain([Vec2::zeros()]) {
            let change = (velocity - wanted).norm() + 0.3 * (velocity - me.velocity.xz()).norm();
            let to_the_left = if velocity.dot(&right) < -1e-6 { 0.1 } else { 0.0 };
            let dawdling = 0.7 * (1.0 - velocity.norm() / speed);
            choices.push((change / speed + to_the_left + dawdling + risk(velocity), velocity));
        }
        choices.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = choices.iter().map(|it| it.1);
        let is_straight = |it: Vec2| it == wanted || it == wanted * 0.5 || it == Vec2::zeros();
        level(best.find(|&it| is_straight(it) || allows(index, level(it))).unwrap_or_default())
    };
    walkers.iter().enumerate().map(steer).collect()
}

/// How bad it would be for `me` to take a velocity: 0 if it would miss the other, and more the
/// sooner they would meet.
fn danger(me: &Walker, velocity: Vec2, other: &Walker, horizon: f32) -> f32 {
    // Another that is steered will do half of the dodging.
    let mine = if other.wanted.is_some() { velocity * 2.0 - me.velocity.xz() } else { velocity };
    let (closing, offset) = (mine - other.velocity.xz(), (other.position - me.position).xz());
    let reach = me.radius + other.radius + ELBOW_ROOM;
    let (towards, gap) = (closing.dot(&offset), offset.norm_squared() - reach * reach);
    let root = towards * towards - closing.norm_squared() * gap;
    if towards <= 0.0 || root <= 0.0 {
        return 0.0;
    }
    if gap <= 0.0 {
        // They touch already, and only pressing on matters.
        return 2.0 + 3.0 * towards / (closing.norm() * offset.norm()).max(1e-9);
    }
    let seconds = (towards - root.sqrt()) / closing.norm_squared();
    // Slowing down only puts a meeting off, so it must not look like a way around.
    let pace = velocity.norm() / me.wanted.map_or(1.0, |it| it.xz().norm());
    let seconds = if pace > 0.0 { seconds * pace } else { seconds };
    if seconds < horizon { 0.8 + 0.8 / (seconds + 0.3) } else { 0.0 }
}

/// The walkers, sorted into the squares of the ground that they stand on.
struct Squares<'a> {
    walkers: &'a [Walker],
    side: f32,
    /// The first walker of each bucket of squares, and the one after each walker.
    first: Vec<Option<usize>>,
    next: Vec<Option<usize>>,
}

impl<'a> Squares<'a> {
    fn new(walkers: &'a [Walker]) -> Self {
        let sound = walkers.iter().enumerate().filter(|(_, it)| it.is_sound());
        let side = SIGHT + 2.0 * sound.clone().map(|(_, it)| it.radius).fold(0.0, f32::max);
        let (first, next) = (vec![None; walkers.len() * 4], vec![None; walkers.len()]);
        let mut squares = Self { walkers, side, first, next };
        for (index, walker) in sound {
            let bucket = squares.bucket(squares.square(walker));
            squares.next[index] = squares.first[bucket].replace(index);
        }
        squares
    }

    fn square(&self, walker: &Walker) -> [i64; 2] {
        [walker.position.x, walker.position.z].map(|it| (it / self.side).floor() as i64)
    }

    fn bucket(&self, [x, z]: [i64; 2]) -> usize {
        (x.wrapping_mul(73_856_093) ^ z.wrapping_mul(19_349_663))
            .rem_euclid(self.first.len() as i64) as usize
    }

    /// Lists the nearest others on the same storey, each with the room between them.
    fn neighbours(&self, index: usize, near: &mut Vec<(f32, usize)>) {
        near.clear();
        let me = &self.walkers[index];
        let [x, z] = self.square(me);
        for square in (-1..=1).flat_map(|dx| (-1..=1).map(move |dz| [x + dx, z + dz])) {
            let listed =
                std::iter::successors(self.first[self.bucket(square)], |&it| self.next[it]);
            for other in listed.take(MOST_IN_A_SQUARE).filter(|&other| other != index) {
                let it = &self.walkers[other];
                let offset = it.position - me.position;
                let room = offset.xz().norm() - me.radius - it.radius;
                if room < SIGHT
                    && (-it.height..me.height).contains(&offset.y)
                    && self.square(it) == square
                {
                    near.push((room, other));
                }
            }
        }
        near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        near.truncate(MOST_NEIGHBOURS);
    }
}
