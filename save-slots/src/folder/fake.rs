//! A disk for tests that can stop or fail at any operation, and then lose what was not synced.
//!
//! Operations still reach a real folder, so that reading works. Beside it, this keeps what a power cut would leave:
//! a file has its bytes only once it is synced, and a name is in its folder only once that folder is. Any of the
//! other changes may or may not have landed, in any combination. A rename is atomic, and durable once its new folder
//! is synced. SQLite's files are taken as they are, since each transaction is one operation.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Operation;

thread_local! {
    static DISK: RefCell<Option<FakeDisk>> = const { RefCell::new(None) };
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Interruption {
    None,
    /// This operation and all after it fail, as when the power goes or the disk is full for good.
    StopAt(usize),
    FailAt(usize),
}

/// The kinds of sync that the disk ignores, as if the code had none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ignored {
    pub(crate) file_syncs: bool,
    pub(crate) folder_syncs: bool,
}

type Node = usize;
type Names = BTreeMap<(Node, OsString), Node>;

#[derive(Clone)]
enum NodeData {
    Folder,
    File { written: Vec<u8>, synced: Vec<u8> },
}

/// One change of names, which lands whole or not at all.
struct Change {
    /// Syncing this makes it durable.
    folder: Node,
    is_durable: bool,
    removed: Option<(Node, OsString)>,
    added: Option<(Node, OsString)>,
    node: Node,
}

pub(crate) struct FakeDisk {
    root: PathBuf,
    interruption: Interruption,
    ignored: Ignored,
    pub(crate) operations: usize,
    /// Every file and folder, with the root first.
    nodes: Vec<NodeData>,
    at_start: Names,
    now: Names,
    changes: Vec<Change>,
}

pub(super) fn is_in_use() -> bool {
    DISK.with_borrow(Option::is_some)
}

pub(super) fn intercept(operation: Operation<'_>) -> Option<io::Result<()>> {
    DISK.with_borrow_mut(|disk| disk.as_mut().map(|disk| disk.run(operation)))
}

impl FakeDisk {
    /// Does `work` on a disk that starts as the folder `root`, all of it durable.
    pub(crate) fn during<T>(
        root: &Path,
        interruption: Interruption,
        ignored: Ignored,
        work: impl FnOnce() -> T,
    ) -> (Self, T) {
        let mut disk = Self {
            root: root.to_owned(),
            interruption,
            ignored,
            operations: 0,
            nodes: vec![NodeData::Folder],
            at_start: Names::new(),
            now: Names::new(),
            changes: Vec::new(),
        };
        disk.scan(root, 0);
        disk.at_start = disk.now.clone();
        DISK.set(Some(disk));
        let result = work();
        (DISK.take().unwrap(), result)
    }

    fn scan(&mut self, folder: &Path, parent: Node) {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let node = self.nodes.len();
            self.now.insert((parent, entry.file_name()), node);
            if entry.path().is_dir() {
                self.nodes.push(NodeData::Folder);
                self.scan(&entry.path(), node);
            } else {
                let written = fs::read(entry.path()).unwrap();
                self.nodes.push(NodeData::File {
                    synced: written.clone(),
                    written,
                });
            }
        }
    }

    fn node(&self, path: &Path) -> Option<Node> {
        let mut parts = path.strip_prefix(&self.root).unwrap().iter();
        parts.try_fold(0, |parent, name| {
            self.now.get(&(parent, name.to_owned())).copied()
        })
    }

    fn name(&self, path: &Path) -> (Node, OsString) {
        (
            self.node(path.parent().unwrap()).unwrap(),
            path.file_name().unwrap().to_owned(),
        )
    }

    fn change(&mut self, node: Node, from: Option<&Path>, to: Option<&Path>) {
        let removed = from.map(|path| self.name(path));
        let added = to.map(|path| self.name(path));
        let folder = added.as_ref().or(removed.as_ref()).unwrap().0;
        let change = Change {
            folder,
            is_durable: false,
            removed,
            added,
            node,
        };
        change.apply(&mut self.now);
        self.changes.push(change);
    }

    fn create(&mut self, path: &Path, data: NodeData) -> Node {
        self.nodes.push(data);
        self.change(self.nodes.len() - 1, None, Some(path));
        self.nodes.len() - 1
    }

    fn run(&mut self, operation: Operation<'_>) -> io::Result<()> {
        if let Operation::Copy(path, data) = operation {
            return self.run(Operation::Write(path, &data.load()?));
        }
        let number = self.operations;
        self.operations += 1;
        let fails = matches!(self.interruption, Interruption::StopAt(stop) if number >= stop)
            || matches!(self.interruption, Interruption::FailAt(at) if number == at);
        match operation {
            // A full disk takes the start of a file before it refuses the rest.
            Operation::Write(path, bytes)
                if fails
                    && !matches!(self.interruption, Interruption::StopAt(stop) if number > stop) =>
            {
                self.carry_out(Operation::Write(path, &bytes[..bytes.len() / 2]))?;
            }
            _ if fails => {}
            _ => return self.carry_out(operation),
        }
        Err(io::ErrorKind::StorageFull.into())
    }

    fn carry_out(&mut self, operation: Operation<'_>) -> io::Result<()> {
        if !matches!(operation, Operation::SyncFile(_) | Operation::SyncFolder(_)) {
            operation.on_real_disk()?;
        }
        match operation {
            Operation::CreateFolder(path) => _ = self.create(path, NodeData::Folder),
            Operation::Write(path, bytes) => {
                let node = self
                    .node(path)
                    .unwrap_or_else(|| self.create(path, NodeData::Folder));
                self.nodes[node] = NodeData::File {
                    written: bytes.to_vec(),
                    synced: Vec::new(),
                };
            }
            Operation::Copy(..) => unreachable!("it is run as a write"),
            Operation::SyncFile(path) if !self.ignored.file_syncs => {
                let node = self.node(path).unwrap();
                if let NodeData::File { written, synced } = &mut self.nodes[node] {
                    synced.clone_from(written);
                }
            }
            Operation::SyncFolder(path) if !self.ignored.folder_syncs => {
                let folder = self.node(path).unwrap();
                for change in &mut self.changes {
                    change.is_durable |= change.folder == folder;
                }
            }
            Operation::Rename(from, to) => {
                self.change(self.node(from).unwrap(), Some(from), Some(to))
            }
            Operation::RemoveFile(path) | Operation::RemoveFolder(path) => {
                self.change(self.node(path).unwrap(), Some(path), None)
            }
            Operation::SyncFile(_) | Operation::SyncFolder(_) | Operation::Transaction => {}
        }
        Ok(())
    }

    /// How many changes of names a power cut now could lose.
    pub(crate) fn unsynced(&self) -> usize {
        self.changes
            .iter()
            .filter(|change| !change.is_durable)
            .count()
    }

    /// Writes what a power cut leaves into `folder`. `lands` says which of the unsynced changes made it.
    pub(crate) fn cut_power(&self, folder: &Path, lands: impl Fn(usize) -> bool) {
        let mut names = self.at_start.clone();
        let mut count = 0..;
        for change in &self.changes {
            if change.is_durable || lands(count.next().unwrap()) {
                change.apply(&mut names);
            }
        }
        self.write_out(&names, 0, folder);
        for entry in fs::read_dir(&self.root).unwrap().map(Result::unwrap) {
            if entry
                .path()
                .extension()
                .is_some_and(|extension| extension == "sqlite")
            {
                fs::copy(entry.path(), folder.join(entry.file_name())).unwrap();
            }
        }
    }

    fn write_out(&self, names: &Names, node: Node, path: &Path) {
        if let NodeData::File { synced, .. } = &self.nodes[node] {
            return fs::write(path, synced).unwrap();
        }
        fs::create_dir_all(path).unwrap();
        for ((_, name), child) in names.iter().filter(|((parent, _), _)| *parent == node) {
            self.write_out(names, *child, &path.join(name));
        }
    }
}

impl Change {
    fn apply(&self, names: &mut Names) {
        if let Some(name) = self
            .removed
            .as_ref()
            .filter(|name| names.get(name) == Some(&self.node))
        {
            names.remove(name);
        }
        if let Some(name) = &self.added {
            names.insert(name.clone(), self.node);
        }
    }
}
