//! Convex hulls in whole numbers.
//!
//! The vertices of a mesh lie in lines and planes, give or take their rounding. Floats cannot tell
//! on which side of a face such a point is, and a hull built with them comes out dented or torn.

use std::collections::BTreeMap;

use parry3d::math::Vector;

type Point = [i128; 3];

/// The points span this many steps. A product of three spans still fits an `i128`.
const STEPS: f64 = (1_u64 << 38) as f64;

/// A triangle of a hull.
pub(super) struct Facet {
    /// Indices of points, anticlockwise from outside.
    pub corners: [usize; 3],
    normal: Point,
    /// The points above it that no other facet has taken.
    above: Vec<usize>,
    buried: bool,
}

fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

impl Facet {
    fn new(points: &[Point], corners: [usize; 3]) -> Self {
        let [u, v] = [1, 2].map(|nth| minus(points[corners[nth]], points[corners[0]]));
        let normal = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i]);
        Self { corners, normal, above: Vec::new(), buried: false }
    }

    /// Positive above it, in a unit of its own.
    fn height(&self, points: &[Point], point: usize) -> i128 {
        let offset = minus(points[point], points[self.corners[0]]);
        (0..3).map(|axis| offset[axis] * self.normal[axis]).sum()
    }

    fn edges(&self) -> [(usize, usize); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }

    /// Outwards and of unit length, however thin the triangle is.
    pub fn normal(&self) -> Vector {
        let normal = self.normal.map(|part| part as f64);
        let length = normal.iter().map(|part| part * part).sum::<f64>().sqrt();
        Vector::from_array(normal.map(|part| (part / length) as f32))
    }
}

/// The facets around finite `points`, or `None` if they all lie in one plane.
pub(super) fn facets(points: &[Vector]) -> Option<Vec<Facet>> {
    let points = &on_grid(points)?;
    let [a, b, c, d] = tetrahedron(points)?;
    let mut hull = Growing { points, facets: Vec::new(), beside: BTreeMap::new() };
    hull.add(&[[a, b, c], [b, a, d], [c, b, d], [a, c, d]], (0..points.len()).collect());
    let mut next = 0;
    while let Some(facet) = hull.facets.get(next) {
        let highest = facet.above.iter().max_by_key(|&&point| facet.height(points, point));
        if let Some(&apex) = highest {
            hull.reach(next, apex);
        }
        next += 1;
    }
    hull.facets.retain(|facet| !facet.buried);
    Some(hull.facets)
}

fn on_grid(points: &[Vector]) -> Option<Vec<Point>> {
    let least = points.iter().copied().reduce(Vector::min)?;
    let span = (points.iter().copied().reduce(Vector::max)? - least).max_element();
    let scale = STEPS / f64::from(span);
    let snap = |point: &Vector| {
        [0, 1, 2].map(|axis| ((f64::from(point[axis]) - f64::from(least[axis])) * scale) as i128)
    };
    (span > 0.0).then(|| points.iter().map(snap).collect())
}

/// Four points far apart, with the last below the facet of the first three.
fn tetrahedron(points: &[Point]) -> Option<[usize; 4]> {
    let all = || 0..points.len();
    let size = |vector: Point| vector.iter().map(|part| part.abs()).sum::<i128>();
    let a = all().min_by_key(|&point| points[point])?;
    let b = all().max_by_key(|&point| size(minus(points[point], points[a])))?;
    let c = all().max_by_key(|&point| size(Facet::new(points, [a, b, point]).normal))?;
    let base = Facet::new(points, [a, b, c]);
    let d = all().max_by_key(|&point| base.height(points, point).abs())?;
    match base.height(points, d) {
        0 => None,
        ..0 => Some([a, b, c, d]),
        _ => Some([b, a, c, d]),
    }
}

struct Growing<'a> {
    points: &'a [Point],
    facets: Vec<Facet>,
    /// The facet that runs along each edge in that direction.
    beside: BTreeMap<(usize, usize), usize>,
}

impl Growing<'_> {
    /// Adds facets, and gives each of the `loose` points to the first that it is above.
    fn add(&mut self, triangles: &[[usize; 3]], mut loose: Vec<usize>) {
        for &corners in triangles {
            let mut facet = Facet::new(self.points, corners);
            let above = loose.extract_if(.., |point| facet.height(self.points, *point) > 0);
            facet.above = above.collect();
            self.beside.extend(facet.edges().map(|edge| (edge, self.facets.len())));
            self.facets.push(facet);
        }
    }

    /// Replaces the facets that `apex` is above, `first` among them, by a cone up to it.
    fn reach(&mut self, first: usize, apex: usize) {
        let (mut seen, mut cone, mut loose) = (vec![first], Vec::new(), Vec::new());
        self.facets[first].buried = true;
        while let Some(index) = seen.pop() {
            loose.extend(std::mem::take(&mut self.facets[index].above));
            for (from, to) in self.facets[index].edges() {
                let other = self.beside[&(to, from)];
                let neighbour = &mut self.facets[other];
                if neighbour.height(self.points, apex) <= 0 {
                    cone.push([from, to, apex]);
                } else if !std::mem::replace(&mut neighbour.buried, true) {
                    seen.push(other);
                }
            }
        }
        self.add(&cone, loose);
    }
}
