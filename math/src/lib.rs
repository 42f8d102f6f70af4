//! Vectors, transforms, bounds, rays and seeded random numbers for 3D games.
