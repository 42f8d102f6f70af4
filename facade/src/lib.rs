//! A 3D game engine for worlds you can walk into and use, testable with no window or GPU.
