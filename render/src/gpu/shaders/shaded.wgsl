// Hands a user's shader its inputs. shaded.rs appends `Fields` and the functions that take them.

#if USER_MASK | USER_SURFACE
// What follows from the geometry, and the base colour.
fn user_inputs(in: Fragment, side: f32, base: vec4f) -> Fields {
    var i: Fields;
    i.position = in.offset + view.eye;
    i.position_dx = dpdx(in.offset);
    i.position_dy = dpdy(in.offset);
    i.smooth_normal = surface_normal(in, side);
#if NORMALS
    i.smooth_normal_dx = dpdx(in.normal) * side;
    i.smooth_normal_dy = dpdy(in.normal) * side;
#endif
    i.uv = in.uv0;
    i.uv_dx = dpdx(in.uv0);
    i.uv_dy = dpdy(in.uv0);
    i.local = in.local;
    i.local_dx = dpdx(in.local);
    i.local_dy = dpdy(in.local);
    i.custom = in.custom;
    i.custom_dx = dpdx(in.custom);
    i.custom_dy = dpdy(in.custom);
    i.pixel = in.pixel.xy;
    i.origin = in.origin;
    i.view = towards_eye(in);
    i.side = side;
    i.color = base.rgb * in.tint.rgb;
#if ALPHA_TEST
    i.alpha = in.tint.a;
#else
    i.alpha = in.tint.a * base.a;
#endif
    return i;
}
#endif

#if USER_SURFACE
// The linear light that goes from a pixel to the eye, and its alpha.
fn user_color(in: Fragment, side: f32, geometry: Fields) -> vec4f {
    var i = geometry;
#if LIT
    let m = read_finish(in, i.color, side);
    i.normal = m.normal;
    i.emissive = m.emissive;
    i.metalness = m.metalness;
    i.roughness = m.roughness;
    i.occlusion = m.occlusion;
#else
    i.normal = i.smooth_normal;
    i.roughness = 1.0;
    i.occlusion = 1.0;
#endif
    let o = user_surface(i);
#if LIT
    let painted =
        Finish(o.color, o.emissive, m.smooth_normal, o.normal, o.metalness, o.roughness, o.occlusion);
    i.lit = lit(in, painted, side);
#else
    i.lit = o.color + o.emissive;
#endif
    return vec4(user_finish(i).lit, o.alpha);
}
#endif
