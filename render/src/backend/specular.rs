//! How much light a rough surface reflects in all, for conserving energy.

use std::f32::consts::TAU;
use std::sync::LazyLock;

/// The side of [`specular_table`].
pub const SPECULAR_TABLE_SIZE: usize = 16;

const SAMPLES: u32 = 512;

/// The directional albedo of the GGX lobe, as `[scale, bias]`: a surface reflects
/// `F0 * scale + bias`.
///
/// Roughness runs along each row and the cosine of the view angle down the rows, both from 0 to 1.
/// Read it as a clamped, bilinear texture.
pub fn specular_table() -> &'static [[f32; 2]; SPECULAR_TABLE_SIZE * SPECULAR_TABLE_SIZE] {
    static TABLE: LazyLock<[[f32; 2]; SPECULAR_TABLE_SIZE * SPECULAR_TABLE_SIZE]> =
        LazyLock::new(|| {
            let azimuth = |i: u32| libm::cosf(TAU * (i.reverse_bits() as f32 / u32::MAX as f32));
            let azimuths: Vec<f32> = (0..SAMPLES).map(azimuth).collect();
            let centre = |cell: usize| (cell as f32 + 0.5) / SPECULAR_TABLE_SIZE as f32;
            std::array::from_fn(|at| {
                let (column, row) = (at % SPECULAR_TABLE_SIZE, at / SPECULAR_TABLE_SIZE);
                integrate(centre(column), centre(row), &azimuths)
            })
        });
    &TABLE
}

/// Samples half vectors in proportion to the lobe, with the view in the XZ plane.
fn integrate(roughness: f32, n_v: f32, azimuths: &[f32]) -> [f32; 2] {
    let a2 = roughness * roughness * roughness * roughness;
    let view_x = (1.0 - n_v * n_v).sqrt();
    let mut sums = [0.0; 2];
    for (i, azimuth) in azimuths.iter().enumerate() {
        let share = (i as f32 + 0.5) / SAMPLES as f32;
        let n_h = ((1.0 - share) / (1.0 + (a2 - 1.0) * share)).min(1.0).sqrt();
        let v_h = view_x * (1.0 - n_h * n_h).sqrt() * azimuth + n_v * n_h;
        let n_l = 2.0 * v_h * n_h - n_v;
        if n_l > 0.0 {
            let masking = |a: f32, b: f32| a * (a2 + (1.0 - a2) * b * b).sqrt();
            let weight = 2.0 * n_l * v_h / (n_h * (masking(n_l, n_v) + masking(n_v, n_l)));
            let x = 1.0 - v_h;
            let fresnel = x * x * x * x * x;
            sums[0] += weight * (1.0 - fresnel);
            sums[1] += weight * fresnel;
        }
    }
    sums.map(|sum| sum / SAMPLES as f32)
}
