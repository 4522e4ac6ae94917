//! Warns of variables on make's command line that the command does not take.

use judging::report;

/// Where the Makefile lists the names of those variables.
const GIVEN: &str = "UPSOLVE_MAKE_VARIABLES";
/// Make passes these on to the programs that read them.
const FOR_OTHER_PROGRAMS: [&str; 11] = [
    "BROWSER",
    "CC",
    "CFLAGS",
    "CXX",
    "CXXFLAGS",
    "DISPLAY",
    "NO_COLOR",
    "PATH",
    "TMPDIR",
    "TOOL",
    "CHECK_EXAMPLES",
];

/// Each flag of `command` has a variable of its name, and its problem is `P`.
pub fn warn_of_unused(command: &clap::Command) {
    let variable = |argument: &clap::Arg| {
        argument.get_long().map_or("P".into(), |flag| flag.to_uppercase().replace('-', "_"))
    };
    let taken: Vec<String> = command.get_arguments().map(variable).collect();
    let given = std::env::var(GIVEN).unwrap_or_default();
    for name in given.split_whitespace() {
        let is_for_rust = name.starts_with("CARGO") || name.starts_with("RUST");
        if is_for_rust || FOR_OTHER_PROGRAMS.contains(&name) || taken.iter().any(|own| own == name)
        {
            continue;
        }
        let likeness = |own: &str| strsim::jaro_winkler(own, &name.to_uppercase());
        let nearest = taken.iter().max_by(|left, right| likeness(left).total_cmp(&likeness(right)));
        let mut advice = nearest.map_or(String::new(), |own| format!("; the nearest is {own}="));
        if taken.iter().any(|own| own == "PARAMS") {
            advice += &format!(", and PARAMS=\"{name}=…\" passes it to the solution");
        }
        report::warn(format_args!("`make {}` does not take {name}={advice}", command.get_name()));
    }
}
