//! Mends one number in rend3's fragment shader.
//!
//! It takes a shadow map's depth to end at -1 where it ends at 0, which leaves all that lies just
//! beyond the map in the dark.

use rend3::{Renderer, RendererProfile};
use rend3_routine::base::BaseRenderGraph;
use rend3_routine::forward::ForwardRoutine;
use rend3_routine::pbr::PbrRoutine;
use rend3_routine::shaders::{SPIRV_SHADERS, WGSL_SHADERS};

const LABEL: Option<&str> = Some("forward pass frag");

/// Puts the mended shader in place of the stock one.
pub(crate) fn mend(renderer: &Renderer, base: &BaseRenderGraph, pbr: &mut PbrRoutine) {
    let module = match renderer.profile {
        RendererProfile::CpuDriven => from_wgsl(&renderer.device),
        RendererProfile::GpuDriven => from_spirv(&renderer.device),
    };
    let Some(module) = module else { return };
    for (routine, blend) in [
        (&mut pbr.opaque_routine, None),
        (&mut pbr.cutout_routine, None),
        (&mut pbr.blend_routine, Some(wgpu::BlendState::ALPHA_BLENDING)),
    ] {
        *routine = ForwardRoutine::new(
            renderer,
            &mut renderer.data_core.lock(),
            &base.interfaces,
            &pbr.per_material,
            None,
            Some(("main", &module)),
            &[],
            blend,
            blend.is_none(),
            "forward pass",
        );
    }
}

fn from_wgsl(device: &wgpu::Device) -> Option<wgpu::ShaderModule> {
    let stock = WGSL_SHADERS.get_file("opaque.frag.cpu.wgsl")?.contents_utf8()?;
    let source = wgpu::ShaderSource::Wgsl(stock.replace(".z < -1.0)", ".z < 0.0)").into());
    Some(device.create_shader_module(&wgpu::ShaderModuleDescriptor { label: LABEL, source }))
}

#[allow(unsafe_code, reason = "this profile hands its shaders straight to the driver")]
fn from_spirv(device: &wgpu::Device) -> Option<wgpu::ShaderModule> {
    const HEADER_WORDS: usize = 5;
    // An instruction starts with its length in words, above its opcode.
    const CONSTANT: u32 = 4 << 16 | 43;
    const LESS_THAN: u32 = 5 << 16 | 184;

    let stock = SPIRV_SHADERS.get_file("opaque.frag.gpu.spv")?.contents();
    let mut source = wgpu::util::make_spirv_raw(stock);
    let mut rest = source.to_mut().get_mut(HEADER_WORDS..)?;
    let mut constants = Vec::new();
    while let Some(&first) = rest.first() {
        match rest.split_off_mut(..(first as usize >> 16).max(1))? {
            &mut [CONSTANT, kind, id, bits] => constants.push((id, kind, f32::from_bits(bits))),
            [LESS_THAN, .., limit] => {
                if let Some(&(_, float, -1.0)) = constants.iter().find(|c| c.0 == *limit) {
                    *limit = constants.iter().find(|c| (c.1, c.2) == (float, 0.0))?.0;
                }
            }
            _ => {}
        }
    }
    let descriptor = wgpu::ShaderModuleDescriptorSpirV { label: LABEL, source };
    // SAFETY: rend3 loads this module in the same way. An operand has been exchanged for another
    // constant of the same type, so it is as valid as it was.
    Some(unsafe { device.create_shader_module_spirv(&descriptor) })
}
