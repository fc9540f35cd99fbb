//! The `--completions` flag that all three programs have.

use clap::{Arg, Parser};
use clap_complete::Shell;

/// The arguments of this process. If they ask for completions, it prints those and exits.
pub fn parse_arguments<T: Parser>() -> T {
    let flag = Arg::new("completions")
        .long("completions")
        .value_name("SHELL")
        .value_parser(clap::value_parser!(Shell));
    let mut command = T::command()
        .arg(flag.help("Print a script that completes this program's commands in a shell"));
    // It needs none of what is otherwise required.
    let asked = command
        .clone()
        .subcommand_required(false)
        .arg_required_else_help(false)
        .try_get_matches()
        .ok();
    if let Some(shell) = asked.and_then(|matches| matches.get_one::<Shell>("completions").copied())
    {
        let name = command.get_name().to_owned();
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, name, &mut script);
        // A reader that has had enough is no failure.
        let _ = std::io::Write::write_all(&mut std::io::stdout(), &script);
        std::process::exit(0);
    }
    T::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
}
