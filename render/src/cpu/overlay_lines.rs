//! Lines over the finished picture, with no depth test.

use super::clip;
use crate::OverlayLine;
use crate::backend::View;

pub(super) fn draw(lines: &[OverlayLine], view: &View, pixels: &mut [[u8; 4]]) {
    let (to_clip, field) = ((view.projection * view.view).cast::<f64>(), view.viewport);
    if field.is_empty() {
        return;
    }
    let (start, size) =
        ([field.x, field.y].map(f64::from), [field.width, field.height].map(f64::from));
    for line in lines {
        let ends = [line.from, line.to].map(|end| to_clip * end.cast().push(1.0));
        let Some(ends) = clip::line(ends, [1.0, 1.0]) else { continue };
        let [a, b] = ends.map(|end| {
            [(1.0 + end.x / end.w) / 2.0 * size[0], (1.0 - end.y / end.w) / 2.0 * size[1]]
        });
        let major = usize::from((b[1] - a[1]).abs() > (b[0] - a[0]).abs());
        let (minor, color) = (1 - major, line.color.to_rgba8().map(u32::from));
        let step = |at: f64| (at - 0.5).ceil().clamp(0.0, size[major]) as u32;
        for along in step(a[major].min(b[major]))..step(a[major].max(b[major])) {
            let share = (f64::from(along) + 0.5 - a[major]) / (b[major] - a[major]);
            let mut place = [f64::from(along); 2];
            place[minor] = (a[minor] + (b[minor] - a[minor]) * share).clamp(0.0, size[minor] - 1.0);
            let [x, y] = [0, 1].map(|axis| (start[axis] + place[axis]) as usize);
            let pixel = &mut pixels[y * view.width as usize + x];
            for (channel, over) in pixel.iter_mut().zip([color[0], color[1], color[2], 255]) {
                *channel =
                    ((over * color[3] + u32::from(*channel) * (255 - color[3]) + 127) / 255) as u8;
            }
        }
    }
}
