#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    dungeon_desktop::attach_console();
    dungeon_editor::run_command_line()
}
