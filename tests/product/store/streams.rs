//! Files that stay on the disk, and folders that are not read again.

use std::time::{Duration, SystemTime};

use dungeon_content::sound::TrackDecoder;
use dungeon_content::{Document, FileData, Stored, Subject};
use dungeon_slots::Location;

use super::*;

const TRACK: &str = "sounds/theme.wav";
const NOTES: &str = "notes/film.bin";

/// Heavy enough for the editor not to hold it.
fn heavy_game() -> Stored {
    two_rooms_with(&[(TRACK, crate::sound::wav(300)), (NOTES, vec![7; 17 << 20])])
}

fn file<'a>(game: &'a Stored, path: &str) -> &'a FileData {
    &game.files()[&GamePath::new(path)]
}

#[test]
fn sounds_and_strange_files_are_not_held_and_are_checked_copied_and_kept_all_the_same() {
    let (game, sandbox) = (heavy_game(), Sandbox::with_game(&heavy_game()));
    let (folder, store) = (Location::Folder(sandbox.path("game")), sandbox.store("joy"));
    let streamed = folder.open_streamed(&store).unwrap();
    let unheld = streamed
        .files()
        .iter()
        .filter(|(_, data)| data.bytes().is_err());
    assert_eq!(
        Vec::from_iter(unheld.map(|(path, _)| path.as_str())),
        [NOTES, TRACK]
    );
    assert!(streamed.files() == game.files() && streamed.problems(streamed.content()).is_empty());
    assert_eq!(
        TrackDecoder::open(file(&streamed, TRACK))
            .unwrap()
            .seconds(),
        0.5
    );
    assert!(
        folder
            .read(&store)
            .unwrap()
            .values()
            .all(|data| data.bytes().is_ok()),
        "the released call holds all"
    );

    sandbox
        .dungeon("--user joy copy game slot:draft")
        .succeeded();
    sandbox.dungeon("--user joy publish draft").succeeded();
    let release = Location::Public(Default::default());
    let version = release.history(&store).unwrap()[0].version;
    assert!(release.read(&store).unwrap() == *game.files());
    assert!(release.open_version(&store, version).unwrap().files() == game.files());

    sandbox.write(&format!("game/{TRACK}"), vec![1; 1 << 16]);
    assert!(
        sandbox
            .dungeon("check game")
            .stdout
            .contains("this track cannot be played")
    );
    let refusal =
        Location::Folder(sandbox.path("copy")).write(&store, streamed.files(), IfExists::Refuse);
    assert!(
        refusal
            .unwrap_err()
            .to_string()
            .contains("changed or moved it meanwhile")
    );
}

#[test]
fn an_open_game_keeps_its_sounds_whatever_becomes_of_its_folder() {
    let sandbox = Sandbox::with_game(&heavy_game());
    let (folder, store) = (
        Location::Folder(sandbox.path("game")),
        sandbox.store("guest"),
    );
    let opened = folder.open_for_editing(&store).unwrap();
    assert!(file(&opened, TRACK).bytes().is_err());
    let mut document = Document::new(opened.content().clone());
    let track = Subject::File(GamePath::new(TRACK));
    document
        .edit("", |transaction| transaction.rename(&track, "tune"))
        .unwrap();
    let renamed = opened.write(document.content());
    folder
        .save(&store, &Edits::between(opened.files(), renamed.files()))
        .unwrap();
    assert!(TrackDecoder::open(file(&renamed, "sounds/tune.wav")).is_ok());
    assert!(!sandbox.path("game").join(TRACK).exists());

    document.undo();
    let undone = renamed.write(document.content());
    folder
        .save(&store, &Edits::between(renamed.files(), undone.files()))
        .unwrap();
    assert!(folder.read(&store).unwrap() == *heavy_game().files());

    std::fs::remove_dir_all(sandbox.path("game")).unwrap();
    folder
        .write(&store, undone.files(), IfExists::Refuse)
        .unwrap();
    assert!(folder.read(&store).unwrap() == *heavy_game().files());
}

#[test]
fn no_text_from_outside_stands_for_a_stream() {
    let sandbox = Sandbox::with_game(&heavy_game());
    let game = Location::Folder(sandbox.path("game"))
        .open_streamed(&sandbox.store("guest"))
        .unwrap();
    let copy = FileData::Unread(file(&game, TRACK).bytes().unwrap_err().into());
    assert!(copy.fault().is_some() && copy.load().is_err());
}

#[test]
fn a_save_sees_what_another_program_did_to_a_folder_that_it_remembers() {
    let sandbox = Sandbox::with_game(&two_rooms());
    let (folder, store) = (
        Location::Folder(sandbox.path("game")),
        sandbox.store("guest"),
    );
    let write_long_ago = |text: &str, seconds: u64| {
        sandbox.write("game/notes.txt", text);
        let file = std::fs::File::options()
            .write(true)
            .open(sandbox.path("game/notes.txt"));
        file.unwrap()
            .set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds))
            .unwrap();
    };
    write_long_ago("one", 1_000_000_000);
    folder.save(&store, &writing("a.txt", "a")).unwrap();
    // On Unix, even a change that keeps the size and the time is seen.
    write_long_ago("two", 1_000_000_000 + if cfg!(unix) { 0 } else { 10 });
    folder.save(&store, &writing("b.txt", "b")).unwrap();
    let versions = folder.history(&store).unwrap();
    let notes = |index: usize| {
        text_of(
            folder
                .open_version(&store, versions[index].version)
                .unwrap()
                .files(),
            "notes.txt",
        )
    };
    assert_eq!(
        Vec::from_iter((0..versions.len()).map(notes)),
        ["two", "two", "one", "one"]
    );
}

#[test]
fn a_folder_with_a_long_sound_is_copied_to_a_server() {
    let (sandbox, game) = (
        Sandbox::served(&[]),
        two_rooms_with(&[(TRACK, crate::sound::wav(300))]),
    );
    sandbox.put(
        &Location::Folder(sandbox.path("game")),
        "guest",
        game.files(),
    );
    let store = sandbox.client("guest");
    sandbox.dungeon("copy game slot:draft").succeeded();
    assert!(store.read(&slot("draft")).unwrap() == *game.files());
}

#[test]
fn a_sound_that_has_changed_meanwhile_is_never_left_out_unseen() {
    let sandbox = Sandbox::with_game(&two_rooms_with(&[(TRACK, crate::sound::wav(300))]));
    let (folder, store) = (
        Location::Folder(sandbox.path("game")),
        sandbox.store("guest"),
    );
    let game = folder.open_streamed(&store).unwrap();
    std::fs::remove_file(sandbox.path("game").join(TRACK)).unwrap();
    let packed = dungeon_content::pack::Pack::of(&game).to_bytes();
    assert!(packed.unwrap_err().to_string().contains(TRACK));
    assert!(
        folder
            .set_aside(&store, game.files())
            .unwrap_err()
            .to_string()
            .contains(TRACK)
    );
}
