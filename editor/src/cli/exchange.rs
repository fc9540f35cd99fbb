//! The commands that import, export and migrate.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use dungeon_content::exchange::{
    Autotile, CharacterOptions, ColorKey, Cut, ImportOptions, RowOrder,
};
use dungeon_content::{Migration, Name, Size};
use dungeon_slots::ship::Platform;
use dungeon_slots::{Edits, GameSource, Location, Store};

use super::opened::Opened;
use super::{GAME_HELP, open_reporting, print_lines};
use crate::exchange::Export;
use crate::files::has_extension;

#[derive(Args)]
#[command(after_help = "Examples:
  dungeon import cave.tmx slot:draft
  dungeon import maps/ slot:draft --used-only --blocking Fences
  dungeon import cave.tmx slot:draft --update
  dungeon import sheet.png slot:draft --grid 16 --spacing 1
  dungeon import sprites/ slot:draft
  dungeon import knight.png slot:draft --character --actor Hero
  dungeon import Outside_A2.png slot:draft --autotile a2")]
pub(super) struct ImportArguments {
    /// A .tmx, .tmj, .tsx, .tsj, .world, .ldtk, .png or .aseprite file, or a folder of maps or of pictures
    file: PathBuf,
    /// A folder or slot:NAME; it is created if need be
    #[arg(value_parser = super::arguments::writable)]
    game: Location,
    /// What to call the map or the image [default: the file's name]
    #[arg(long)]
    name: Option<Name>,
    /// Bring only the tiles that the maps use
    #[arg(long)]
    used_only: bool,
    /// Change the maps that the game has from this file, keeping what was done to them here
    #[arg(long)]
    update: bool,
    /// A layer, class, property or IntGrid value that blocks, beside those whose names say so; may be repeated
    #[arg(long, value_name = "NAME")]
    blocking: Vec<String>,
    /// One that does not block, whatever its name says; may be repeated
    #[arg(long, value_name = "NAME")]
    not_blocking: Vec<String>,
    /// Cut a picture into tiles of this many pixels, such as 16 or 16x32
    #[arg(long, value_name = "N", value_parser = grid)]
    grid: Option<Size>,
    /// Pixels above and left of the first tile
    #[arg(long, value_name = "N", default_value_t = 0, requires = "grid")]
    margin: u32,
    /// Pixels between tiles
    #[arg(long, value_name = "N", default_value_t = 0, requires = "grid")]
    spacing: u32,
    /// Make this colour clear, such as "#FF00FF", or "corner" for that of the top left pixel
    #[arg(long, value_name = "COLOUR", alias = "colour-key")]
    color_key: Option<ColorKey>,
    /// Read a sheet of characters: each becomes a Granter with eight animations
    #[arg(long, conflicts_with_all = ["grid", "autotile"])]
    character: bool,
    /// How many frames across a character has, if the picture does not show it
    #[arg(long, value_name = "3|4", requires = "character", value_parser = clap::value_parser!(u32).range(3..=4))]
    frames: Option<u32>,
    /// How many characters the sheet has, if the picture does not show it
    #[arg(long, value_name = "1|8", requires = "character")]
    characters: Option<u32>,
    /// Where the rows face, from the top [default: down,left,right,up]
    #[arg(long, value_name = "ORDER", requires = "character")]
    rows: Option<RowOrder>,
    /// Give the sheet's first character to this actor, and make no Granter
    #[arg(long, value_name = "NAME", requires = "character")]
    actor: Option<String>,
    /// Read autotile blocks: each becomes a terrain
    #[arg(long, value_name = "a2|a4")]
    autotile: Option<Autotile>,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("what").required(true), after_help = "Examples:
  dungeon export slot:draft --web -o game.zip
  dungeon export slot:draft --desktop windows -o game-windows
  dungeon export slot:draft --map Crypt -o crypt.tmx
  dungeon export slot:draft --sheet torch -o torch.png")]
pub(super) struct ExportArguments {
    #[arg(help = GAME_HELP)]
    game: GameSource,
    /// The whole game, as a web site: a folder, or a .zip for itch.io
    #[arg(long, group = "what")]
    web: bool,
    /// The whole game, as a program: a folder or a .zip
    #[arg(long, value_name = "SYSTEM", group = "what", ignore_case = true)]
    desktop: Option<Platform>,
    /// Export the whole game in spite of errors and failing playtests
    #[arg(long, conflicts_with_all = ["map", "image", "sheet"])]
    allow_problems: bool,
    /// A map: for Tiled, with its tiles beside it, or as a picture if OUT ends in .png
    #[arg(long, value_name = "NAME", group = "what")]
    map: Option<String>,
    /// One image, as a PNG
    #[arg(long, value_name = "NAME", group = "what")]
    image: Option<String>,
    /// These images and animations, or all of them, as one PNG
    #[arg(long, value_name = "NAME", group = "what", num_args = 0..)]
    sheet: Option<Vec<String>>,
    /// The file or the folder to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

#[derive(Args)]
pub(super) struct MigrateArguments {
    /// A folder or slot:NAME
    #[arg(value_parser = super::arguments::writable)]
    game: Location,
    /// The format to bring it to, if it is below that
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=2), conflicts_with = "revert")]
    format: u8,
    /// Only say what would be done
    #[arg(long)]
    dry_run: bool,
    /// Put the folder back as it was before
    #[arg(long, conflicts_with = "dry_run")]
    revert: bool,
}

fn grid(text: &str) -> Result<Size, &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|side| *side > 0)
            .ok_or("give a number of pixels, such as 16 or 16x32")
    };
    Ok(Size::new(side(width)?, side(height)?))
}

pub(super) fn import(store: &dyn Store, arguments: ImportArguments) -> Result<()> {
    let ImportArguments {
        file,
        game,
        name,
        used_only,
        update,
        blocking,
        not_blocking,
        grid,
        margin,
        spacing,
        color_key,
        character,
        frames,
        characters,
        rows,
        actor,
        autotile,
    } = arguments;
    let old = Opened::new(store, game)?;
    let mut options = ImportOptions::default();
    options.name = name;
    (options.used_only, options.update) = (used_only, update);
    (options.blocking, options.not_blocking) = (blocking, not_blocking);
    options.color_key = color_key;
    options.autotile = autotile;
    if character {
        let own = options.character.insert(CharacterOptions::default());
        (own.frames, own.characters, own.rows) = (frames, characters, rows);
        own.actor = actor.map(|actor| (actor, 0));
    }
    options.cut = grid.map(|grid| Cut {
        grid,
        margin,
        spacing,
    });
    let bar = super::progress_bar(1);
    let report = |done: usize, total: usize| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        bar.set_message(format!("Reading {} of {total}", done + 1));
    };
    let import = crate::exchange::read_import(
        old.game.content(),
        &[file],
        &options,
        &report,
        &Default::default(),
    )?;
    bar.finish_and_clear();
    for warning in &import.warnings {
        eprintln!("warning: {warning}");
    }
    let marks = import
        .walls
        .iter()
        .filter(|mark| mark.blocks)
        .map(|mark| format!("{} ({})", mark.name, mark.kind));
    let marks: Vec<_> = marks.collect();
    if !marks.is_empty() {
        eprintln!(
            "These block: {}. --blocking and --not-blocking change that",
            marks.join(", ")
        );
    }
    old.save(store, &import.content)?;
    eprintln!("Imported {} into {}", import.summary(), old.location);
    print_lines(import.maps.iter().map(Name::to_string))
}

pub(super) fn export(store: &dyn Store, arguments: ExportArguments) -> Result<()> {
    let ExportArguments {
        game,
        web,
        desktop,
        allow_problems,
        map,
        image,
        sheet,
        output,
    } = arguments;
    if let Some(platform) = desktop.or(web.then_some(Platform::Web)) {
        return super::ship::ship(store, &game, platform, allow_problems, &output);
    }
    let export = match (map, image) {
        (Some(map), _) if has_extension(&output, &["png"]) => Export::Picture {
            map,
            scale: 1,
            has_actors: true,
        },
        (Some(map), _) => Export::Tiled(map),
        (_, Some(image)) => Export::Image(image),
        _ => Export::Sheet(sheet.unwrap_or_default()),
    };
    anyhow::ensure!(
        has_extension(&output, &[export.extension()]),
        "{} should end in .{}",
        output.display(),
        export.extension()
    );
    let notes = export
        .make(&open_reporting(store, &game)?, &output)?
        .write()?;
    eprintln!(
        "{}.",
        [vec![format!("Wrote {}", output.display())], notes]
            .concat()
            .join(". ")
    );
    Ok(())
}

pub(super) fn migrate(store: &dyn Store, arguments: MigrateArguments) -> Result<()> {
    let MigrateArguments {
        game,
        format,
        dry_run,
        revert,
    } = arguments;
    let old = game.read(store)?;
    let migration = if revert {
        Migration::reverting(&old)
    } else if format == 2 {
        Migration::to_format_2(&old)
    } else {
        Migration::of(&old)
    }
    .map_err(|cause| anyhow!("{game} is unchanged: {cause}"))?;
    if migration.report.is_empty() {
        eprintln!(
            "{game} {}",
            if revert {
                "has no migration to revert"
            } else {
                "is up to date"
            }
        );
        return Ok(());
    } else if !dry_run {
        game.save(store, &Edits::between(&old, &migration.files))?;
    }
    print_lines(migration.report)?;
    eprintln!(
        "{game} is {}",
        if dry_run {
            "unchanged, since this was a dry run"
        } else if revert {
            "as it was before the migration"
        } else {
            "migrated; --revert takes that back"
        }
    );
    Ok(())
}
