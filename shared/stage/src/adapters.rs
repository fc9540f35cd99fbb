//! Choosing a graphics adapter. A driver may list one that it cannot open, so each is tried in turn.

use std::sync::{Arc, Mutex, PoisonError};

use egui_wgpu::WgpuSetupCreateNew;
use wgpu::{Adapter, AdapterInfo, DeviceType, PowerPreference};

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
        let (before, shared, power) = (count(), tried.clone(), setup.power_preference);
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
