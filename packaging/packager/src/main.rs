//! Two steps of `packaging/players`. Being in the workspace keeps its wasm-bindgen at the version of the player's.

mod notices;
mod reorder;

use std::path::Path;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bind", module, folder] => bind(module.as_ref(), folder.as_ref()),
        ["notices", package, target] => {
            print!("{}", notices::of(package, target)?);
            Ok(())
        }
        _ => bail!("usage: dungeon-packager bind MODULE FOLDER | notices PACKAGE TARGET"),
    }
}

/// Writes `player.wasm`, and `player.js`, which is the module's glue and then the page's own script.
fn bind(module: &Path, folder: &Path) -> Result<()> {
    let mut output = wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .no_modules(true)?
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate_output()?;
    let page = include_str!("../../../player/web/page.js");
    std::fs::write(folder.join("player.js"), format!("{}\n{page}", output.js()))?;
    Ok(std::fs::write(
        folder.join("player.wasm"),
        reorder::for_gzip(&output.wasm_mut().emit_wasm())?,
    )?)
}
