//! Hides the colours under the clear parts of a texture.
//!
//! rend3 filters colour without regard to alpha, so whatever colour a clear texel has would show
//! as a fringe along the edge of the visible ones.

use std::collections::VecDeque;

/// A texel counts as clear below this share of the most opaque one's alpha.
const CLEAR_BELOW: u32 = 16;

/// Gives each clear texel the colour of the nearest visible one. Rows and columns wrap round, as
/// rend3's sampler does.
pub(crate) fn bleed(texels: &mut [[u8; 4]], width: usize) {
    let most = texels.iter().map(|texel| u32::from(texel[3])).max().unwrap_or(0);
    let mut colored: Vec<bool> =
        texels.iter().map(|texel| u32::from(texel[3]) * CLEAR_BELOW >= most).collect();
    if !colored.contains(&false) {
        return;
    }
    let count = texels.len();
    let mut edge: VecDeque<usize> = (0..count).filter(|&at| colored[at]).collect();
    while let Some(at) = edge.pop_front() {
        let (row, column) = (at - at % width, at % width);
        let across = [column + 1, column + width - 1].map(|column| row + column % width);
        let down = [at + width, at + count - width].map(|at| at % count);
        for next in across.into_iter().chain(down) {
            if !std::mem::replace(&mut colored[next], true) {
                let [r, g, b, _] = texels[at];
                texels[next] = [r, g, b, texels[next][3]];
                edge.push_back(next);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn clear_texels_take_the_nearest_visible_colour_and_keep_their_alpha() {
        let (red, blue) = ([255, 0, 0, 255], [0, 0, 255, 128]);
        let mut row = [[0; 4], red, [0, 9, 0, 3], [0; 4], blue, [0; 4]];
        super::bleed(&mut row, 6);
        assert_eq!(
            row,
            [[255, 0, 0, 0], red, [255, 0, 0, 3], [0, 0, 255, 0], blue, [0, 0, 255, 0]]
        );
    }
}
