fn main() -> std::process::ExitCode {
    dungeon_slots::run_server_command_line()
}
