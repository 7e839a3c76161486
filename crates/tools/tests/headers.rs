//! A solver's folder is profiled whatever its files begin with.
#![cfg(test)]

#[path = "../../../tests/fuzzing/mutation.rs"]
mod mutation;

use mutation::{mutants, seeded};
use proptest::prelude::*;
use sa_plugins::Files;
use sa_record::Solver;
use sa_tools::solver;

/// The start of an ELF, a PE, a Mach-O and a universal program.
fn headers() -> Vec<Vec<u8>> {
    let starts: [&[u8]; 4] = [
        b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x02\0\x3e\0\x01",
        &[b"MZ", &[0; 58][..], b"\x80", &[0; 67], b"PE\0\0\x64\x86"].concat(),
        b"\xcf\xfa\xed\xfe\x0c\0\0\x01\0\0\0\0\x02",
        b"\xca\xfe\xba\xbe\0\0\0\x01\x01\0\0\x07",
    ];
    starts.map(|it| [it, &[0; 64]].concat()).into()
}

fn profile(program: &[u8]) -> Solver {
    let mut files = Files::default();
    files.add("README", program, false).unwrap();
    files.add("bin/solve", program, false).unwrap();
    solver::profile(&solver::pack(files).unwrap()).unwrap()
}

#[test]
fn each_format_is_known_by_its_header() {
    let platform = |it: &Vec<u8>| profile(it).executables.remove(0).platform;
    let expected = [
        "Linux on x86_64 (ELF)",
        "Windows on x86_64 (PE)",
        "macOS on aarch64 (Mach-O)",
        "macOS on x86_64 (Mach-O)",
    ];
    assert_eq!(Vec::from_iter(headers().iter().map(platform)), expected);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn fuzzing_a_header_gives_a_program_for_some_processor_or_a_plain_file(
        program in mutants(headers(), &[b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\0\0\0\0", b"\x01", b"\x02", b"\x01\0\0\x07"])
    ) {
        let solver = profile(&program);
        prop_assert_eq!(solver.files.len(), 2);
        prop_assert!(solver.executables.iter().all(|it| !it.platform.contains("on  (")));
    }
}
