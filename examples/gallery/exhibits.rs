//! What is drawn in the world: a row each of geometry, materials and composite things.

use playhouse::prelude::*;

use crate::screen::Caption;

pub fn cameras() -> [Camera; 2] {
    [Camera::perspective(38.0), Camera::orthographic(11.5)]
}

/// Where an exhibit stands, by its row from the back and its column from the left.
fn stand(row: u8, column: usize) -> Transform {
    pos(column as f32 * 2.0 - 7.0, 0.7, f32::from(row) * 3.2 - 3.6)
}

fn checks() -> Result<Image> {
    let color = |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::STEEL_BLUE };
    Ok(Image::from_fn(64, 64, |x, y| color(x / 8, y / 8))?)
}

fn geometry(world: &mut World) -> Result {
    let sail = MeshData::new([[-0.7, -0.6, 0.0], [0.7, -0.6, 0.0], [0.0, 0.7, 0.0]]).colors([
        Color::RED,
        Color::LIME,
        Color::BLUE,
    ]);
    let row = [
        ("box", Mesh::cube(1.1).color(Color::CRIMSON)),
        ("sphere", Mesh::sphere(0.65).color(Color::ORANGE)),
        ("cylinder", Mesh::cylinder(0.5, 1.3).color(Color::GOLD)),
        ("cone", Mesh::cone(0.6, 1.3).color(Color::SEA_GREEN)),
        ("capsule", Mesh::capsule(0.35, 0.7).color(Color::DODGER_BLUE)),
        ("plane", Mesh::plane(1.2, 1.2).color(Color::ORCHID).double_sided()),
        ("custom", Mesh::custom(sail)?.double_sided()),
        ("billboard", Mesh::plane(1.1, 1.1).map(checks()?).unlit().billboard()),
    ];
    for (column, (name, mesh)) in row.into_iter().enumerate() {
        world.spawn((mesh.cast_shadow(), stand(1, column), Caption(name)))?;
    }
    Ok(())
}

fn materials(world: &mut World) -> Result {
    let coral = |material: Material| material.color(Color::CORAL);
    let row = [
        ("standard", coral(Material::standard()).roughness(0.3)),
        ("metal", Material::standard().color(Color::GOLD).metalness(1.0).roughness(0.4)),
        ("Lambert", coral(Material::lambert())),
        ("basic", coral(Material::basic())),
        ("map", Material::standard().map(checks()?)),
        ("flat, emissive", coral(Material::standard()).flat_shading().emissive(Color::INDIGO)),
        ("wireframe", coral(Material::basic()).wireframe()),
        ("opacity", Material::standard().color(Color::AQUA).opacity(0.4).side(Side::Double)),
    ];
    for (column, (name, material)) in row.into_iter().enumerate() {
        let ball = Mesh::sphere(0.65).segments(16).material(material).cast_shadow();
        world.spawn((ball, stand(2, column), Caption(name)))?;
    }
    Ok(())
}

fn worm() -> Result<ModelInstance> {
    let lean = |roll| Euler::new(0.0, 0.0, roll);
    let sway = [(0.0, lean(-0.9)), (1.5, lean(0.9)), (3.0, lean(-0.9))];
    let model = Model::builder()
        .node("base", pos(0.0, -0.7, 0.0))
        .child("base", "neck", pos(0.0, 1.0, 0.0))
        .skin(Mesh::capsule(0.25, 1.5).color(Color::HOT_PINK), pos(0.0, 0.3, 0.0), ["base", "neck"])
        .mesh_at("neck", pos(0.0, 0.7, 0.22), Mesh::sphere(0.08).color(Color::BLACK))
        .clip(AnimationClip::new("sway").rotation("neck", Interpolation::Smooth, sway))
        .build()?;
    let mut worm = ModelInstance::new(&model).playing("sway")?;
    worm.cast_shadow = true;
    Ok(worm)
}

fn composites(world: &mut World) -> Result {
    world.spawn((worm()?, stand(0, 0), Caption("skinned model")))?;

    let blade = |angle| {
        let turned = Transform::IDENTITY.with_rotation(Euler::new(0.0, 0.0, angle));
        Node::new("blade").transform(turned).content(Mesh::cuboid(1.6, 0.2, 0.04).cast_shadow())
    };
    let hub = Node::new("hub").transform(pos(0.0, 0.6, 0.4)).child(blade(0.0)).child(blade(1.57));
    let mill = Node::new("mill")
        .content(Mesh::cone(0.45, 1.4).color(Color::PERU).cast_shadow())
        .child(hub);
    world.spawn((mill, stand(0, 1), Caption("node tree")))?.on_tick(|me, dt| {
        me.get_mut::<Node>()?
            .find_mut("hub")
            .context("the mill has no hub")?
            .transform
            .rotate_z(dt);
        Ok(())
    });

    let mut mirror =
        world.spawn((Mirror::new(3.2, 2.0).tint(Color::LIGHT_CYAN), pos(-2.0, 1.0, -2.4)))?;
    mirror
        .attach(Mesh::cuboid(3.4, 2.1, 0.1).color(Color::SADDLE_BROWN))?
        .offset(pos(0.0, 0.05, -0.06));
    mirror.attach(Caption("mirror"))?.offset(pos(0.0, -0.3, -0.5));

    let feed = Image::filled(256, 160, Color::BLACK)?;
    world.spawn((
        TextureCamera::new(Camera::default(), &feed),
        pos(-5.0, 1.8, -0.8).looking_at(vec3(-6.0, 1.0, -3.6)),
    ))?;
    world.spawn((
        Mesh::plane(2.2, 1.4).unlit().map(&feed),
        stand(0, 4) * pos(0.6, 0.0, 0.0),
        Caption("texture camera"),
    ))?;
    Ok(())
}

fn lights(world: &mut World) -> Result {
    world.spawn(Light::ambient().intensity(0.3))?;
    world.spawn(Light::hemisphere().color(Color::LIGHT_SKY_BLUE).intensity(0.7))?;
    world.spawn((
        Light::directional().intensity(1.8).cast_shadow(),
        pos(-4.0, 8.0, 6.0).looking_at(ORIGIN),
    ))?;

    let lamp = Light::point().color(Color::LIME).intensity(5.0).distance(3.0);
    world.spawn((
        lamp,
        Mesh::sphere(0.12).unlit().color(Color::LIME),
        stand(0, 6) * pos(-0.6, 0.0, 0.0),
        Caption("point light"),
    ))?;
    let pillar = stand(0, 7);
    let beam =
        Light::spot().color(Color::ORANGE).intensity(110.0).angle(0.35).penumbra(0.3).cast_shadow();
    world.spawn((beam, (pillar * pos(-1.2, 3.2, 1.5)).looking_at(pillar.position)))?;
    world.spawn((Mesh::cylinder(0.25, 1.4).cast_shadow(), pillar, Caption("spot light")))?;
    Ok(())
}

pub fn spawn(world: &mut World) -> Result {
    world.spawn((cameras()[0], Orbit::new(vec3(0.0, 0.4, 0.0), 18.0).angles(0.0, 0.72)))?;
    world.spawn((
        Mesh::cuboid(18.0, 0.2, 11.0).color(Color::SLATE_GRAY).receive_shadow(),
        pos(0.0, -0.1, -0.4),
    ))?;
    [lights, geometry, materials, composites].iter().try_for_each(|spawn| spawn(world))
}
