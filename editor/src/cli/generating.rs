//! The command that generates a dungeon.

use anyhow::{Result, anyhow};
use dungeon_content::Name;
use dungeon_sim::generate::{DungeonOptions, MOST_KEYS, MOST_ROOMS};
use dungeon_slots::{Location, Store};

use super::opened::Opened;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  dungeon generate slot:new --map Cellars
  dungeon generate slot:draft --map Depths --rooms 20 --keys 3 --seed 7 --enemy Rat --enemy Bat")]
pub(super) struct GenerateArguments {
    /// A folder or slot:NAME; it is created if need be
    #[arg(value_parser = super::arguments::writable)]
    game: Location,
    /// What to call the new map
    #[arg(long, value_name = "NAME")]
    map: Name,
    /// The same seed gives the same dungeon
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many rooms [default: 12]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=i64::from(MOST_ROOMS)))]
    rooms: Option<u32>,
    /// How many locked doors, each with its own key [default: one for every six rooms]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MOST_KEYS)))]
    keys: Option<u32>,
    /// The most passages that close a loop [default: one for every four rooms]
    #[arg(long, value_name = "N")]
    loops: Option<u32>,
    /// The pattern set that draws it [default: the first that has the values floor and wall]
    #[arg(long, value_name = "SET")]
    patterns: Option<String>,
    /// A Granter to make enemies from; give it once for each [default: the Hostile ones with the shortest rules]
    #[arg(long, value_name = "GRANTER")]
    enemy: Vec<String>,
    /// A Granter to make treasure from; give it once for each [default: the chests and Pickups with the shortest rules]
    #[arg(long, value_name = "GRANTER")]
    treasure: Vec<String>,
}

pub(super) fn generate(store: &dyn Store, arguments: GenerateArguments) -> Result<()> {
    let old = Opened::new(store, arguments.game)?;
    let content = old.game.content();
    let mut options = DungeonOptions::new(
        content,
        arguments.map,
        arguments.rooms.unwrap_or(DungeonOptions::USUAL_ROOMS),
    );
    options.seed = arguments.seed;
    options.keys = arguments.keys.unwrap_or(options.keys);
    options.loops = arguments.loops.unwrap_or(options.loops);
    options.patterns = arguments.patterns.or(options.patterns);
    for (given, chosen) in [
        (arguments.enemy, &mut options.enemies),
        (arguments.treasure, &mut options.treasure),
    ] {
        if !given.is_empty() {
            *chosen = given;
        }
    }
    let dungeon = dungeon_sim::generate::generate(content, &options, &mut || true)
        .map_err(|cause| anyhow!("no dungeon was made: {cause}"))?;
    old.save(store, &dungeon.content)?;
    eprintln!(
        "Added {} to {}: {}",
        options.map,
        old.location,
        dungeon.summary()
    );
    super::print_lines([options.map.to_string()])
}
