//! The inspector's lines for the combat components.

use playhouse_components::{Ref, Result, World};
use playhouse_math::Vec3;
use playhouse_stats::{
    EffectZone, Health, Intent, Knockback, Mana, MoveSpeed, Projectile, Velocity, Weapon,
};

use super::attacker::{FiredBy, Team};
use super::firing::Equipped;

fn vector(v: Vec3) -> String {
    format!("({:.2}, {:.2}, {:.2})", v.x, v.y, v.z)
}

fn object(link: Ref) -> String {
    link.get().map_or("nothing".to_owned(), |target| format!("object {target}"))
}

fn health(health: &Health) -> String {
    let mut line = format!("{:.1} of {:.1}", health.current(), health.max());
    let states = health.afflictions().iter().map(|affliction| affliction.source());
    for state in states.chain(health.is_invulnerable().then_some("invulnerable")) {
        line = format!("{line}, {state}");
    }
    line
}

fn weapon(weapon: &Weapon) -> String {
    match weapon.ammo() {
        _ if weapon.is_reloading() => format!("{}, reloading", weapon.name()),
        Some(rounds) => format!("{}, {rounds} left", weapon.name()),
        None => weapon.name().to_owned(),
    }
}

pub(super) fn install(world: &mut World) -> Result {
    world.register::<Health>()?.track_changes().inspect(health);
    world.register::<Mana>()?.inspect(|mana| format!("{:.1} of {:.1}", mana.current(), mana.max()));
    world.register::<MoveSpeed>()?.inspect(|speed| format!("{:.2} m/s", speed.value()));
    world.register::<Intent>()?.inspect(|intent| {
        let verb = if intent.shoot { "shoots" } else { "aims" };
        format!("moves {}, {verb} {}", vector(intent.movement), vector(intent.aim))
    });
    world
        .register::<Velocity>()?
        .inspect(|own| format!("{} m/s, {} rad/s", vector(own.linear), vector(own.angular)));
    world.register::<Knockback>()?.inspect(|shove| {
        format!("{} m/s for {:.2} s", vector(shove.velocity()), shove.remaining())
    });
    world.register::<Weapon>()?.inspect(weapon);
    world.register::<Projectile>()?.inspect(|shot| format!("{} m/s", vector(shot.velocity())));
    world
        .register::<EffectZone>()?
        .inspect(|zone| format!("{} m, {:.2} s left", zone.area().radius, zone.remaining()));
    world.register::<Equipped>()?.inspect(|own| {
        format!("{} in hand, {} holstered", object(own.primary), object(own.secondary))
    });
    world.register::<FiredBy>()?.inspect(|by| object(by.shooter));
    world.register::<Team>()?.inspect(|team| team.name().to_owned());
    Ok(())
}
