//! Each way of writing a game is stopped, and then failed, at each of its operations in turn, on a disk that drops
//! unsynced writes. The game must then open wholly old or wholly new, with a history that agrees.

use std::path::Path;

use dungeon_content::{FileData, Files, GamePath, Name};

use crate::folder::fake::{FakeDisk, Ignored, Interruption};
use crate::*;

struct Case {
    place: Place,
    old: Option<Files>,
    new: Files,
    write: fn(&LocalStore) -> Result<(), StoreError>,
}

fn files(entries: &[(&str, &'static str)]) -> Files {
    entries
        .iter()
        .map(|(path, text)| (GamePath::new(path), FileData::from(text.as_bytes())))
        .collect()
}

fn old_game() -> Files {
    files(&[
        ("game.json", "{}"),
        ("same.txt", "same"),
        ("art/Crypt/a.txt", "old"),
        ("notes", "a file"),
        ("art/b.txt", "old b"),
    ])
}

/// The game to save. It changes, adds and removes files, respells a folder, and puts a folder where a file was.
fn new_game() -> Files {
    files(&[
        ("game.json", "{ }"),
        ("same.txt", "same"),
        ("art/crypt/a.txt", "new"),
        ("notes/a.txt", "inside"),
        ("art/b.txt", "new b"),
    ])
}

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

fn store(home: &Path) -> LocalStore {
    LocalStore::new(Home::new(Some(home.to_owned())), name("joy"))
}

fn publish(store: &LocalStore, slot: &str) -> Result<(), StoreError> {
    let publication = Publication::new(Place::Slot(name(slot)), Release::Alpha);
    store
        .publish(&Publication {
            allow_problems: true,
            ..publication
        })
        .map(drop)
}

fn save() -> Case {
    let write = |store: &LocalStore| {
        store.save_slot(&name("old"), &Edits::between(&old_game(), &new_game()))
    };
    Case {
        place: Place::Slot(name("old")),
        old: Some(old_game()),
        new: new_game(),
        write,
    }
}

fn publishing() -> Case {
    Case {
        place: Place::Release(Release::Alpha),
        old: Some(old_game()),
        new: new_game(),
        write: |store| publish(store, "new"),
    }
}

/// A temporary folder. It is in memory where that is possible, since SQLite's real syncs would take most of the time.
fn scratch() -> tempfile::TempDir {
    tempfile::tempdir_in("/dev/shm")
        .or_else(|_| tempfile::tempdir())
        .unwrap()
}

/// A home with the slots `old` and `new`, and the old game in both releases.
fn prepared() -> (tempfile::TempDir, FakeDisk) {
    let home = scratch();
    for release in Release::ALL {
        folder::write(
            &home.path().join(format!("public/{release}/Dungeon/assets")),
            &old_game(),
            IfExists::Refuse,
        )
        .unwrap();
    }
    for (slot, game) in [("old", old_game()), ("new", new_game())] {
        store(home.path())
            .write_slot(&name(slot), &game, IfExists::Refuse)
            .unwrap();
    }
    let joy = store(home.path());
    joy.offer(&name("new"), Release::Alpha, "").unwrap();
    let (disk, ()) = FakeDisk::during(home.path(), Interruption::None, Ignored::default(), || ());
    (home, disk)
}

impl Case {
    /// `outcome` is what the writer was told, if it lived to hear it.
    fn check(&self, home: &Path, outcome: Option<&Result<(), StoreError>>) -> Result<(), String> {
        let store = store(home);
        let game = match store.read(&self.place) {
            Err(StoreError::NoSuchSlot { .. }) => None,
            result => Some(result.map_err(|error| error.to_string())?),
        };
        let is_new = game.as_ref() == Some(&self.new);
        let is_sound = match outcome {
            Some(Ok(()) | Err(StoreError::Unfinished(_))) => is_new,
            Some(Err(_)) => game == self.old,
            None => is_new || game == self.old,
        };
        if !is_sound {
            return Err(format!("after {outcome:?} the game is {game:?}"));
        }
        let history = store.history(&self.place).unwrap_or_default();
        let games: Vec<_> = history
            .iter()
            .map(|version| store.read_version(&self.place, version.version).unwrap())
            .collect();
        let expected: Vec<_> = is_new
            .then(|| self.new.clone())
            .into_iter()
            .chain(self.old.clone())
            .collect();
        if games != expected || is_new && history[0].user.is_none() {
            return Err(format!("the history is {history:?}"));
        }
        let is_accepted = history.first().is_some_and(|entry| entry.offer.is_some());
        if store.offers().unwrap()[0].is_waiting() == is_accepted {
            return Err(format!("the offer does not agree with {history:?}"));
        }
        if !is_new {
            (self.write)(&store).map_err(|error| format!("the second try failed: {error}"))?;
        }
        if store.read(&self.place).ok().as_ref() != Some(&self.new) {
            return Err("the second try was lost".to_owned());
        }
        Ok(())
    }

    /// Gives how many operations the write has.
    fn survives(&self, ignored: Ignored) -> Result<usize, String> {
        let (_home, start) = prepared();
        let run = |interruption| {
            let home = scratch();
            start.cut_power(home.path(), |_| true);
            let (disk, outcome) = FakeDisk::during(home.path(), interruption, ignored, || {
                (self.write)(&store(home.path()))
            });
            (home, disk, outcome)
        };
        let count = run(Interruption::None).1.operations;
        for interruption in
            (0..=count).flat_map(|at| [Interruption::StopAt(at), Interruption::FailAt(at)])
        {
            let (home, disk, outcome) = run(interruption);
            // None of the unsynced changes, all of them, each alone, and all but each.
            let each = (0..disk.unsynced())
                .filter(|_| matches!(interruption, Interruption::StopAt(_)))
                .map(Some);
            for (odd_one, others) in each
                .chain([None])
                .flat_map(|odd_one| [(odd_one, false), (odd_one, true)])
            {
                let after = scratch();
                disk.cut_power(after.path(), |change| others != (Some(change) == odd_one));
                // Only a write that was reported as done must outlast a power cut.
                self.check(
                    after.path(),
                    Some(&outcome).filter(|outcome| outcome.is_ok()),
                )
                .map_err(|fault| {
                    format!("{interruption:?}, power cut {odd_one:?} {others}: {fault}")
                })?;
            }
            self.check(home.path(), Some(&outcome))
                .map_err(|fault| format!("{interruption:?}: {fault}"))?;
        }
        Ok(count)
    }
}

#[test]
fn a_save_is_all_or_nothing() {
    assert!(save().survives(Ignored::default()).unwrap() > 30);
}

#[test]
fn a_publish_is_all_or_nothing() {
    assert!(publishing().survives(Ignored::default()).unwrap() > 30);
}

#[test]
fn accepting_an_offer_is_all_or_nothing() {
    let write = |store: &LocalStore| {
        let mut acceptance = Acceptance::new(OfferNumber(1));
        acceptance.allow_problems = true;
        store.accept(&acceptance).map(drop)
    };
    let case = Case {
        write,
        ..publishing()
    };
    assert!(case.survives(Ignored::default()).unwrap() > 30);
}

#[test]
fn a_new_slot_is_all_or_nothing() {
    let write =
        |store: &LocalStore| store.write_slot(&name("third"), &new_game(), IfExists::Refuse);
    let case = Case {
        place: Place::Slot(name("third")),
        old: None,
        new: new_game(),
        write,
    };
    assert!(case.survives(Ignored::default()).unwrap() > 30);
}

#[test]
fn without_either_kind_of_sync_a_game_is_torn() {
    for case in [save(), publishing()] {
        for file_syncs in [true, false] {
            let fault = case
                .survives(Ignored {
                    file_syncs,
                    folder_syncs: !file_syncs,
                })
                .unwrap_err();
            assert!(fault.contains("power cut"), "{fault}");
        }
    }
}
