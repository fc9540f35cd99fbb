//! A program with the game's name and icon.

use dungeon_content::pack::Pack;
use dungeon_content::{Content, Name};

use super::players::PrebuiltPlayer;
use super::{NOTICES, Platform, ShipError, ShippedFile, icon};
use crate::Hash;

type ShippedFiles = Result<Vec<ShippedFile>, ShipError>;

fn program(path: String, bytes: Vec<u8>) -> ShippedFile {
    ShippedFile {
        is_program: true,
        ..ShippedFile::new(path, bytes)
    }
}

/// The Title, as any system can spell it.
fn file_name(content: &Content) -> Name {
    Name::nearest(&content.title())
}

fn joined(path: String, mut bytes: Vec<u8>, pack: &Pack, player: &PrebuiltPlayer) -> ShippedFiles {
    pack.join_to(&mut bytes)?;
    Ok(vec![
        ShippedFile::new(NOTICES, player.notices()?),
        program(path, bytes),
    ])
}

/// Makes a program for Linux. That holds no icon for file managers, though its window has one.
pub(super) fn for_linux(content: &Content, pack: &Pack, player: &PrebuiltPlayer) -> ShippedFiles {
    joined(
        file_name(content).to_string(),
        player.read("player")?,
        pack,
        player,
    )
}

pub(super) fn for_windows(content: &Content, pack: &Pack, player: &PrebuiltPlayer) -> ShippedFiles {
    let plain = player.read("player")?;
    let ico = icon::ico(content)?;
    let with_icon = || -> anyhow::Result<_> {
        let mut image = editpe::Image::parse(plain)?;
        let mut resources = image.resource_directory().cloned().unwrap_or_default();
        resources.set_main_icon(ico)?;
        image.set_resource_directory(resources)?;
        Ok(image.data().to_vec())
    };
    let bytes = with_icon().map_err(|cause| ShipError::BadPlayer {
        platform: Platform::Windows,
        cause: cause.to_string(),
    })?;
    joined(format!("{}.exe", file_name(content)), bytes, pack, player)
}

/// Makes an application bundle. Nothing is joined to the program, which would break the signature that the linker gave
/// it.
pub(super) fn for_macos(content: &Content, pack: &Pack, player: &PrebuiltPlayer) -> ShippedFiles {
    let name = file_name(content);
    let identifier = Hash::of(content.id().as_bytes()).short();
    let text = html_escape::encode_text(name.as_str());
    let title = html_escape::encode_text(&content.title()).into_owned();
    let list = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
<key>CFBundleName</key><string>{text}</string>
<key>CFBundleDisplayName</key><string>{title}</string>
<key>CFBundleExecutable</key><string>{text}</string>
<key>CFBundleIdentifier</key><string>dungeon.game.g{identifier}</string>
<key>CFBundleIconFile</key><string>icon.icns</string>
<key>CFBundlePackageType</key><string>APPL</string>
<key>NSHighResolutionCapable</key><true/>
</dict>
</plist>
"#
    );
    let inside = |path: &str| format!("{name}.app/Contents/{path}");
    Ok(vec![
        ShippedFile::new(NOTICES, player.notices()?),
        ShippedFile::new(inside("Info.plist"), list),
        ShippedFile::new(inside("Resources/icon.icns"), icon::icns(content)?),
        ShippedFile::new(inside("Resources/game.pack"), pack.to_bytes()?),
        program(inside(&format!("MacOS/{name}")), player.read("player")?),
    ])
}
