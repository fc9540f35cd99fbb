//! What the process holds on to: threads and descriptors.

use super::*;

impl Screen {
    /// With a sound card that takes everything and plays nothing.
    fn with_null_sound(sandbox: &Sandbox) -> Self {
        sandbox.write("asound.conf", "pcm.!default { type null }");
        let mut screen = Self::new();
        screen
            .variables
            .push(("ALSA_CONFIG_PATH", sandbox.path("asound.conf")));
        screen
    }
}

impl Process {
    fn count(&self, folder: &str) -> usize {
        std::fs::read_dir(format!("/proc/{}/{folder}", self.0.id()))
            .unwrap()
            .count()
    }

    fn has_sound_thread(&self) -> bool {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.0.id()))
            .unwrap()
            .flatten();
        let mut names =
            threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("comm")).ok());
        names.any(|name| name.starts_with("cpal"))
    }
}

#[test]
fn playing_again_and_again_leaks_no_thread_or_descriptor() {
    let sandbox = Sandbox::default();
    let screen = Screen::with_null_sound(&sandbox);
    let editor = screen.open(
        &sandbox,
        "dungeon",
        &["edit", "sample:catacombs"],
        "Dungeon",
    );
    let play_and_stop = || {
        screen.keys("F5");
        eventually("the music starts", || editor.has_sound_thread());
        screen.keys("F5");
        eventually("the music stops", || !editor.has_sound_thread());
    };
    play_and_stop();
    let before = ["task", "fd"].map(|folder| editor.count(folder));
    for _ in 0..3 {
        play_and_stop();
    }
    eventually("no more is held than after the first", || {
        editor.count("task") <= before[0] && editor.count("fd") <= before[1]
    });
}
