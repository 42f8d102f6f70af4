//! A character walks up a step, through a coin and into a wall, using this crate alone.

use playhouse_collision::math::{DOWN, Ray, pos, vec3};
use playhouse_collision::{
    Character, Collider, CollisionError, CollisionEvent, CollisionFilter, CollisionWorld,
};

fn main() -> Result<(), CollisionError> {
    let mut world = CollisionWorld::new();
    world.insert("floor", Collider::cuboid(20.0, 1.0, 20.0).solid(), pos(0.0, -0.5, 0.0))?;
    world.insert("step", Collider::cuboid(4.0, 0.25, 4.0).solid(), pos(4.0, 0.125, 0.0))?;
    world.insert("wall", Collider::cuboid(0.2, 3.0, 4.0).solid(), pos(6.1, 1.5, 0.0))?;
    world.insert("coin", Collider::sphere(0.2), pos(4.0, 1.0, 0.0))?;

    let mut player = Character::new();
    world.insert("player", player.collider(), pos(0.0, 0.91, 0.0))?;
    player.walk(vec3(3.0, 0.0, 0.0));

    for frame in 0..150 {
        let at = world.move_character("player", &mut player, 1.0 / 60.0)?.position;
        let events: Vec<_> = world.update().collect();
        for event in events {
            let Some(contact) = event.contact().seen_from("player") else { continue };
            let other = contact.b.owner;
            match event {
                CollisionEvent::OverlapBegin(_) => {
                    println!("frame {frame}: takes the {other}");
                    world.remove(other);
                }
                CollisionEvent::HitBegin(_) => {
                    println!("frame {frame}: meets the {other} at x = {:.2}", at.x);
                }
                _ => {}
            }
        }
    }

    let down = Ray::new(vec3(5.7, 5.0, 0.0), DOWN);
    if let Some(hit) = world.raycast(down, 10.0, &CollisionFilter::new()) {
        println!("a ray from above finds the {} at y = {:.2}", hit.owner, hit.point.y);
    }
    Ok(())
}
