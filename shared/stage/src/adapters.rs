//! Choosing a graphics adapter. A driver may list one that it cannot open, so each is tried in turn.

use std::sync::{Arc, Mutex, PoisonError};

use egui_wgpu::{RenderState, WgpuSetupCreateNew};
use wgpu::{Adapter, AdapterInfo, DeviceType, PowerPreference};

use crate::{Gpu, GpuError};

/// The lower, the sooner it is tried.
fn rank(adapter: &Adapter, power: PowerPreference) -> u8 {
    match adapter.get_info().device_type {
        DeviceType::IntegratedGpu if power == PowerPreference::LowPower => 0,
        DeviceType::DiscreteGpu => 1,
        DeviceType::IntegratedGpu => 2,
        DeviceType::Other => 3,
        DeviceType::VirtualGpu => 4,
        DeviceType::Cpu => 5,
    }
}

/// Calls `open` with a setup for the best adapter, and after each failure with one for the next. If none opens, gives
/// the first failure.
pub fn on_each_adapter<T, E>(
    mut open: impl FnMut(WgpuSetupCreateNew) -> Result<T, E>,
) -> Result<T, E> {
    let tried = Arc::new(Mutex::new(Vec::<AdapterInfo>::new()));
    let count = || tried.lock().unwrap_or_else(PoisonError::into_inner).len();
    let mut first_error = None;
    loop {
        let mut setup = WgpuSetupCreateNew::without_display_handle();
        let before = count();
        let shared = tried.clone();
        let power = setup.power_preference;
        setup.native_adapter_selector = Some(Arc::new(move |adapters, surface| {
            let mut tried = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let usable = adapters.iter().filter(|adapter| {
                !tried.contains(&adapter.get_info())
                    && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
            });
            let best = usable
                .min_by_key(|adapter| rank(adapter, power))
                .ok_or("no driver offers one that can draw here")?;
            tried.push(best.get_info());
            Ok(best.clone())
        }));
        match open(setup) {
            Ok(opened) => return Ok(opened),
            Err(error) if count() == before => return Err(first_error.unwrap_or(error)),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
}

impl Gpu {
    /// A device with no window.
    pub fn headless() -> Result<Self, GpuError> {
        on_each_adapter(Self::headless_on)
    }

    fn headless_on(mut wanted: egui_wgpu::WgpuSetupCreateNew) -> Result<Self, GpuError> {
        let usual = wanted.device_descriptor.clone();
        // Where the adapter has it, translucent pictures are blended without rounding.
        wanted.device_descriptor = std::sync::Arc::new(move |adapter| wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::FLOAT32_BLENDABLE,
            ..usual(adapter)
        });
        let setup = egui_wgpu::WgpuSetup::CreateNew(wanted);
        let instance = pollster::block_on(setup.new_instance());
        let configuration = egui_wgpu::WgpuConfiguration {
            wgpu_setup: setup,
            ..Default::default()
        };
        let state = pollster::block_on(RenderState::create(
            &configuration,
            &instance,
            None,
            egui_wgpu::RendererOptions::PREDICTABLE,
        ));
        Ok(Self::on(
            &state.map_err(|error| GpuError::NoAdapter(error.to_string()))?,
        ))
    }
}
