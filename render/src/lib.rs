//! A 3D and 2D renderer that draws the same picture with or without a GPU.
