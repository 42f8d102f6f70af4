use super::*;

fn device(object: &str, device: &str, on: bool, powered: bool) -> InteractEvent {
    InteractEvent::Device {
        object: object.into(),
        device: device.into(),
        on,
        powered,
        channel: None,
    }
}

fn socket() -> ObjectSpec {
    ObjectSpec::new("socket").socket(SocketSpec::new("s", HERE))
}

fn fan(socket: &str) -> ObjectSpec {
    ObjectSpec::new("fan")
        .device(DeviceSpec::new("d", DeviceKind::Appliance).socket(socket).on(true))
}

fn socket_of(sim: &Interactables, object: &str) -> Option<String> {
    let socket = sim.plugged_into((object, "d")).unwrap()?;
    Some(sim.get(socket.object())?.id().to_owned())
}

#[test]
fn a_device_without_power_stays_on_and_says_so() -> Test {
    let mut sim = cabin();
    sim.set_device("lamp:bulb", true)?;
    sim.set_device("lamp:bulb", true)?;
    assert_eq!(sim.drain_events(), [device("lamp", "bulb", true, true)]);
    assert_eq!(sim.power_draw(), 10.0);
    sim.set_grid(false);
    let said = InteractEvent::Message { key: InteractMessage::NoPower, text: "No power".into() };
    let down = InteractEvent::Power { grid: false, breaker: None };
    assert_eq!(sim.drain_events(), [down, device("lamp", "bulb", true, false), said]);
    assert!(sim.is_on("lamp:bulb")? && !sim.is_powered("lamp:bulb")? && sim.power_draw() == 0.0);
    sim.act("washer:device.motor")?;
    assert_eq!(messages(&mut sim), ["no_power"]);

    sim.add(
        "torch",
        &ObjectSpec::new("torch").device(DeviceSpec::new("d", DeviceKind::Lamp).electric(false)),
        HERE,
    )?;
    assert!(sim.is_powered("torch:d")?);
    sim.set_grid(true);
    assert!(sim.is_running("lamp:bulb")? && sim.is_running("washer:motor")?);
    Ok(())
}

#[test]
fn a_breaker_behind_its_cover_cuts_its_circuit_and_keeps_its_rocker() -> Test {
    let mut sim = cabin();
    assert_eq!(sim.part_t("panel:rocker")?, 1.0);
    assert_eq!(refusal(sim.act("panel:main")), Refusal::RequiresOpen);
    sim.snap_part("panel:cover", 1.0)?;
    sim.act("panel:main")?;
    assert!(!sim.breaker("main") && sim.breaker("another"));
    assert!(!sim.is_powered("lamp:bulb")? && !sim.is_powered("radio:set")?);
    assert_eq!(
        (sim.part_target("panel:rocker")?, sim.interaction("panel:main")?.label),
        (0.0, "Switch on main".into())
    );
    sim.set_breaker("main", true);
    sim.snap_part("panel:cover", 0.0)?;
    assert_eq!(sim.part_target("panel:rocker")?, 1.0);
    Ok(())
}

#[test]
fn either_of_two_switches_toggles_the_lamp() -> Test {
    let mut sim = cabin();
    sim.add(
        "other",
        &ObjectSpec::new("switch").switch(SwitchSpec::new("s").control("lamp:bulb")),
        HERE,
    )?;
    sim.act("light_switch:switch.switch")?;
    assert!(sim.is_running("lamp:bulb")? && sim.part_target("light_switch:rocker")? == 1.0);
    sim.drain_events();
    sim.act("other:switch.s")?;
    let flipped = InteractEvent::Switch { object: "other".into(), switch: "s".into(), on: false };
    assert_eq!(sim.drain_events(), [flipped, device("lamp", "bulb", false, true)]);
    Ok(())
}

#[test]
fn channels_cycle_while_the_device_runs() -> Test {
    let mut sim = cabin();
    assert_eq!(refusal(sim.act("radio:channel.set")), Refusal::TurnOnFirst);
    sim.act("radio:device.set")?;
    for expected in [1, 2, 0] {
        sim.act("radio:channel.set")?;
        assert_eq!(sim.channel("radio:set")?, expected);
        assert!(
            matches!(sim.events().last(), Some(InteractEvent::Device { channel, .. }) if *channel == Some(expected))
        );
    }
    assert!(sim.set_channel("radio:set", 3).is_err());
    sim.set_breaker("main", false);
    assert_eq!(refusal(sim.act("radio:channel.set")), Refusal::NoPower);
    Ok(())
}

#[test]
fn plugs_take_the_nearest_free_socket_within_two_metres() -> Test {
    let mut sim = Interactables::new();
    sim.add("first", &fan("auto"), HERE)?;
    sim.add("second", &fan("auto"), HERE)?;
    sim.add("too_far", &socket(), [2.01, 0.0, 0.0])?;
    assert!(sim.drain_events().is_empty() && socket_of(&sim, "first").is_none());
    sim.add("far", &socket(), [2.0, 0.0, 0.0])?;
    assert_eq!(sim.drain_events(), [device("first", "d", true, true)]);
    sim.add("near", &socket(), [0.5, 0.0, 0.0])?;
    assert_eq!(
        [socket_of(&sim, "first"), socket_of(&sim, "second")],
        [Some("near".into()), Some("far".into())]
    );
    sim.remove("first")?;
    assert_eq!(socket_of(&sim, "second").as_deref(), Some("near"));
    sim.move_object("second", [-3.0, 0.0, 0.0])?;
    assert!(!sim.is_running("second:d")?);
    Ok(())
}

#[test]
fn plugs_match_a_plain_model_whatever_is_added_moved_and_removed() -> Test {
    let (mut sim, mut rng) = (Interactables::new(), LootRng::new("plugs"));
    for _ in 0..1500 {
        let mut below = |count: u32| rng.next_u32() % count;
        let (number, position) = (below(24), [below(24) as f32 / 4.0, 0.0, below(12) as f32 / 4.0]);
        let id = format!("o{number}");
        match (sim.get(&id).is_some(), below(2), number % 6) {
            (true, 0, _) => sim.remove(&id)?,
            (true, ..) => sim.move_object(&id, position)?,
            (_, _, 0 | 1) => drop(sim.add(id, &socket(), position)?),
            (_, _, 2) => drop(sim.add(id, &fan(&format!("o{}:s", below(4) * 6)), position)?),
            _ => drop(sim.add(id, &fan("auto"), position)?),
        }

        let (mut free, fans): (Vec<_>, Vec<_>) =
            sim.objects().partition(|o| o.spec().type_name == "socket");
        let named = |fan: &PlacedObject| {
            Some(fan.spec().devices[0].socket.as_ref()?.strip_suffix(":s")?.to_owned())
        };
        free.retain(|socket| fans.iter().all(|fan| named(fan).as_deref() != Some(socket.id())));
        for fan in fans {
            let expected = match named(fan) {
                Some(id) => sim.get(&id).map(|_| id),
                None => {
                    let distance = |o: &PlacedObject| {
                        (o.placement().position - fan.placement().position).norm()
                    };
                    let near = (0..free.len()).filter(|&i| distance(free[i]) <= 2.0);
                    let nearest =
                        near.min_by(|&a, &b| distance(free[a]).total_cmp(&distance(free[b])));
                    nearest.map(|i| free.remove(i).id().to_owned())
                }
            };
            assert_eq!(sim.is_running((fan.id(), "d"))?, expected.is_some());
            assert_eq!(socket_of(&sim, fan.id()), expected);
        }
    }
    Ok(())
}
