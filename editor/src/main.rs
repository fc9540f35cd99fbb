fn main() -> std::process::ExitCode {
    dungeon_editor::run_command_line()
}
