//! The limits of the format. Input past them is refused by name, before memory is allocated for it.

/// The newest `Format` of `game.json` that this release reads.
pub const FORMAT: i32 = 2;
pub const MAP_SIDE: u32 = 4096;
pub const LAYERS: usize = 64;
pub const IMAGE_SIDE: u32 = 256;
pub const GAME_CELLS: u64 = 1 << 27;
pub const IMAGES: usize = 100_000;
pub const GAME_PIXELS: u64 = 1 << 27;
pub const ACTORS: usize = 100_000;
/// The most rows times columns that the ability table may have.
pub const ABILITY_CELLS: usize = 1 << 21;
pub const FILE_BYTES: u64 = 256 << 20;
/// The most values in one JSON file. A list or an object counts as four, since it takes that much more memory.
pub const JSON_VALUES: usize = 1 << 22;
/// How deep JSON, expressions and Granters may nest.
pub const NESTING: usize = 64;
pub const PICTURE_PIXELS: u64 = 1 << 28;
/// The longest side of a file in `pictures/`, in pixels.
pub const PICTURE_SIDE: u32 = 4096;
/// The largest picture, font or catalogue. Each is held whole, and a page downloads it before it starts.
pub const ASSET_BYTES: u64 = 64 << 20;
/// The most cells of a palette, or of all layers of a saved stamp.
pub const BRUSH_CELLS: u64 = 1 << 20;
pub const INVENTORY_SLOTS: usize = 15;
pub const NAME_CHARACTERS: usize = 64;
/// The longest path inside a game folder. Each of its parts has [`FILE_NAME_BYTES`] at most.
pub const PATH_BYTES: usize = 1024;
pub const FILE_NAME_BYTES: usize = 255;
