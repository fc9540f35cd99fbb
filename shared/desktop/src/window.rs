//! Opening a window on the first adapter that works, and noticing if that adapter stops working.

use eframe::egui::ViewportBuilder;
use eframe::{AppCreator, CreationContext, NativeOptions, wgpu};

/// Runs a window until it closes. The error says what a window needs.
pub fn run_window(
    name: &str,
    mut viewport: ViewportBuilder,
    create: AppCreator<'_>,
) -> Result<(), String> {
    if viewport.icon.is_none() {
        let icon =
            eframe::icon_data::from_png_bytes(include_bytes!("../../../packaging/dungeon.png"));
        viewport = viewport.with_icon(icon.unwrap_or_default());
    }
    let mut create = Some(create);
    let result = dungeon_stage::on_each_adapter(|setup| {
        let mut options = options(viewport.clone());
        options.wgpu_options.wgpu_setup = setup.into();
        let once: AppCreator<'_> = Box::new(|creation| {
            if let Some(state) = &creation.wgpu_render_state {
                dungeon_stage::fills::enable(&creation.egui_ctx, state);
            }
            create.take().ok_or("the window has been opened already")?(creation)
        });
        let result = eframe::run_native(name, options, once);
        // What fails once the window is open is no reason to try another adapter.
        if create.is_none() {
            Ok(result)
        } else {
            result.map(Ok)
        }
    });
    result
        .flatten()
        .map_err(|error| dungeon_stage::explain_window_failure(&error))
}

fn options(viewport: ViewportBuilder) -> NativeOptions {
    NativeOptions {
        viewport,
        dithering: false,
        // The stage installs them, behind the game's own.
        system_font_fallback: false,
        // The default menu's Quit ends the process with no question about unsaved work.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    }
}

/// If the window's device is lost, calls `on_loss` with what happened, and ends the process with the status that
/// this gives. There is no going on: egui panics as it next draws, and wgpu again as it is dropped.
pub fn on_device_loss(
    creation: &CreationContext<'_>,
    on_loss: impl Fn(&str) -> i32 + Send + 'static,
) {
    let Some(state) = &creation.wgpu_render_state else {
        return;
    };
    state.device.set_device_lost_callback(move |reason, _| {
        if reason != wgpu::DeviceLostReason::Destroyed {
            std::process::exit(on_loss("the graphics device stopped working. A driver's update, sleep or an unplugged card can cause that"));
        }
    });
}
