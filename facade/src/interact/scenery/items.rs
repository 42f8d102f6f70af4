//! Items in their slots.

use std::borrow::Cow;
use std::f32::consts::FRAC_PI_2;

use playhouse_components::Result;
use playhouse_interactables::{
    ItemSpec, ItemStack, Placement, SlotSpec, Tint, VisualShape, VisualSpec,
};
use playhouse_math::{Vec3, vec3};

use super::piece::{DrawContext, Piece};

/// The most of one stack that are drawn.
const MOST_SHOWN: u32 = 6;

/// As many of a stack as stand side by side in its slot.
pub(super) fn pieces(
    context: &mut DrawContext<'_>,
    slot: &SlotSpec,
    stack: &ItemStack,
) -> Result<Vec<Piece>> {
    let unknown = ItemSpec::new(slot.max.inf(&Vec3::repeat(0.1)));
    let item = context.sim.items().get(&stack.item).unwrap_or(&unknown);
    let turned = item.size.x > slot.max.x || item.size.z > slot.max.z;
    let pitch = if turned { item.size.zyx() } else { item.size } * 1.08;
    let fit = |room: f32, each: f32| ((room / each) as u32).clamp(1, MOST_SHOWN);
    let columns = fit(slot.max.x, pitch.x).min(stack.qty.max(1));
    let count = stack.qty.min(MOST_SHOWN).min(columns * fit(slot.max.z, pitch.z));
    let rows = count.div_ceil(columns);

    let (visuals, mut pieces) = (visuals_of(item), Vec::new());
    for i in 0..count {
        let centered = |index: u32, of: u32| index as f32 - (of - 1) as f32 / 2.0;
        let offset = vec3(
            centered(i % columns, columns) * pitch.x,
            0.0,
            -centered(i / columns, rows) * pitch.z,
        );
        let frame =
            Placement::at(slot.pos + offset).turned(if turned { FRAC_PI_2 } else { 0.0 }).matrix();
        for visual in visuals.iter() {
            pieces.extend(context.visual(visual, &frame, &slot.part)?);
        }
    }
    Ok(pieces)
}

/// How one of an item looks: as its model and visuals, or else plain.
pub(super) fn visuals_of(item: &ItemSpec) -> Cow<'_, [VisualSpec]> {
    match &item.model {
        Some(path) => {
            [VisualSpec::new().model(path)].iter().chain(&item.visuals).cloned().collect()
        }
        None if item.visuals.is_empty() => Cow::Owned(vec![plain_look(item)]),
        None => Cow::Borrowed(&item.visuals),
    }
}

/// The look of an item without visuals, from its hint and colour.
fn plain_look(item: &ItemSpec) -> VisualSpec {
    const BOTTLE: [[f32; 2]; 7] =
        [[0.0, 0.0], [0.5, 0.0], [0.5, 0.6], [0.42, 0.7], [0.2, 0.82], [0.2, 1.0], [0.0, 1.0]];
    let visual = VisualSpec::new().size(item.size).color(item.color.unwrap_or(Tint(0xb8a888)));
    let centered = visual.clone().pos([0.0, item.size.y / 2.0, 0.0]);
    match item.shape.as_deref() {
        Some("bottle") => {
            BOTTLE.into_iter().fold(visual.shape(VisualShape::Lathe), VisualSpec::profile_point)
        }
        Some("can" | "jar" | "cylinder") => centered.shape(VisualShape::Cylinder),
        Some("ball" | "sphere") => centered.shape(VisualShape::Sphere),
        Some("bag" | "cloth") => centered.round(item.size.min() * 0.3),
        _ => centered,
    }
}
