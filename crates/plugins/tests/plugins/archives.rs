//! ZIPs that are refused, ZIPs as people make them, and packing.

use std::fs;
use std::io::Cursor;

use sa_plugins::pack;
use sa_record::Digest;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::bench::{Bench, run, sample, says};
use crate::fixtures::Plugin;

/// Rewrites every occurrence, in the local headers and the directory alike.
fn patched(mut zip: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    while let Some(at) = zip.windows(from.len()).position(|it| it == from) {
        zip[at..at + to.len()].copy_from_slice(to);
    }
    zip
}

/// Where the directory's record of this entry begins.
fn record_of(zip: &[u8], name: &str) -> usize {
    let at = zip
        .windows(name.len())
        .rposition(|it| it == name.as_bytes());
    at.unwrap() - 46
}

#[test]
fn unsafe_paths_are_refused_by_name() {
    let bench = Bench::new();
    for (path, rule) in [
        ("/data/x.py", "absolute path"),
        ("C:\\x.py", "absolute path"),
        ("\\\\server\\x.py", "absolute path"),
        ("../x.py", "traversal"),
        ("a/../../x.py", "traversal"),
        ("__MACOSX\\..\\..\\x.py", "traversal"),
        (&"x".repeat(256), "over 255 bytes"),
    ] {
        bench.refuses(&sample().file(path, "").zip(), &[path, rule]);
    }
    bench.refuses(&sample().file("a\nb", "").zip(), &["a name that a file"]);
}

#[test]
fn duplicates_are_refused_however_they_are_spelt() {
    let bench = Bench::new();
    let twice = patched(sample().file("mbin.py", "").zip(), b"mbin.py", b"main.py");
    bench.refuses(&twice, &["`main.py` is a duplicate"]);
    for (a, b) in [
        ("Data.txt", "data.txt"),
        ("a/b.txt", "a\\b.txt"),
        ("./b.txt", "b.txt"),
        ("e\u{301}.txt", "\u{e9}.txt"),
        ("a", "a/b.txt"),
        ("A/x.txt", "a/y.txt"),
    ] {
        bench.refuses(&sample().file(a, "").file(b, "").zip(), &["duplicate"]);
    }
}

#[test]
fn symlinks_and_encrypted_entries_are_refused() {
    let bench = Bench::new();
    let mut zip = ZipWriter::new_append(Cursor::new(sample().zip())).unwrap();
    let options = SimpleFileOptions::default();
    zip.add_symlink("link", "main.py", options).unwrap();
    bench.refuses(zip.finish().unwrap().get_ref(), &["`link` is a symlink"]);

    let mut zip = sample().file("secret.txt", "x").zip();
    let flags = record_of(&zip, "secret.txt") + 8;
    zip[flags] |= 1;
    bench.refuses(&zip, &["`secret.txt` is encrypted"]);
}

#[test]
fn the_limits_hold_to_the_file_and_the_byte() {
    let bench = Bench::new();
    let with_files = |n| (2..n).fold(sample(), |it, n| it.file(&format!("f{n}"), ""));
    bench.refuses(&with_files(513).zip(), &["`plugin.yaml`", "512 files"]);
    bench.refuses(&vec![0; (10 << 20) + 1], &["10 MiB compressed"]);

    let room = (50 << 20) - sample().0.values().map(Vec::len).sum::<usize>();
    let mut bomb = sample().file("zeros", vec![0; room + 1]).zip();
    bench.refuses(&bomb, &["`zeros`", "50 MiB expanded"]);
    let claimed_size = record_of(&bomb, "zeros") + 24;
    bomb[claimed_size..claimed_size + 4].copy_from_slice(&10_u32.to_le_bytes());
    bench.refuses(&bomb, &["`zeros`"]);

    let full = with_files(512).file("__MACOSX/._main.py", "");
    bench.install(&full).unwrap();
}

#[test]
fn a_package_has_exactly_one_manifest() {
    let bench = Bench::new();
    let none = sample().renamed(|path| path.replace("plugin.", "other."));
    bench.refuses(&none.zip(), &["no manifest", "plugin.yaml"]);
    for second in ["plugin.json", "inner/plugin.yml"] {
        let zip = sample().file(second, "{}").zip();
        bench.refuses(&zip, &[second, "`plugin.yaml`", "exactly one"]);
    }
}

#[test]
fn what_is_not_a_whole_zip_is_refused() {
    let (bench, mut zip) = (Bench::new(), sample().zip());
    for bytes in [&b""[..], b"id: lab.a", &zip[..zip.len() / 2]] {
        bench.refuses(bytes, &["cannot be read as a ZIP"]);
    }
    zip[60] ^= 0xff;
    bench.refuses(&zip, &["`main.py` cannot be read"]);
}

#[test]
fn zips_as_people_make_them_give_the_same_package() {
    let plain = sample()
        .file("daten/gr\u{f6}\u{df}e.py", "SIZE = 3")
        .on_import("from daten.gr\u{f6}\u{df}e import SIZE");
    let finder = (plain
        .clone()
        .renamed(|it| format!("My Plugin/{}", it.replace('\u{f6}', "o\u{308}"))))
    .file("My Plugin/", "")
    .file("My Plugin/.DS_Store", "x")
    .file("My Plugin/._plugin.yaml", "x")
    .file("__MACOSX/My Plugin/._plugin.yaml", "x");
    let powershell = (plain
        .clone()
        .renamed(|it| format!("p\\{}", it.replace('/', "\\"))))
    .file("p\\daten\\", "")
    .file("p\\__pycache__\\main.cpython-311.pyc", "stale");
    let repository = (plain
        .clone()
        .renamed(|it| format!("./repo-main/plugin/{it}")))
    .file("repo-main/README.md", "x")
    .file("repo-main/plugin/.git/config", "x");
    let digests = [plain, finder, powershell, repository].map(|plugin| {
        let bench = Bench::new();
        let provider = bench.enabled(&plugin);
        assert_eq!(run(&provider, "value = SIZE").unwrap(), 3);
        provider.info.package_sha256.unwrap()
    });
    assert_eq!(digests, [digests[0]; 4]);
}

#[test]
fn packing_is_deterministic_and_leaves_out_the_workshop() {
    let bench = Bench::new();
    let folder = sample().write(&bench.path("source"));
    let first = pack(&folder, &folder).unwrap();
    let bytes = fs::read(&first.path).unwrap();
    assert_eq!(first.path, folder.join("lab.a-1.4.0.zip"));
    assert_eq!(first.sha256, Digest::of(&bytes));
    let checksum = fs::read_to_string(folder.join("lab.a-1.4.0.zip.sha256")).unwrap();
    assert_eq!(checksum, format!("{}  lab.a-1.4.0.zip\n", first.sha256));

    let litter = [
        ".env",
        "env/pyvenv.cfg",
        "tests/t.py",
        "__pycache__/m.pyc",
        "run.log",
    ];
    let littered = litter.iter().fold(sample(), |it, path| it.file(path, "x"));
    let second = pack(&littered.write(&folder), &bench.path("out/new")).unwrap();
    assert_eq!(second.sha256, first.sha256);

    bench.install_bytes(&bytes).unwrap();
    let loaded = bench.plugins.load_directory(&folder).unwrap();
    let installed = bench.plugins.show("lab.a").unwrap().contents;
    assert_eq!(
        loaded.providers[0].info.package_sha256,
        installed.package_sha256
    );

    let reserved = Plugin::new("core.mine", "1.0.0").write(&bench.path("reserved"));
    says(pack(&reserved, &reserved), &["reserved"]);
}

#[cfg(unix)]
#[test]
fn packing_keeps_programs_runnable_and_refuses_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let bench = Bench::new();
    let plugin = sample().file("solver", "#!/bin/sh\necho solved");
    let folder = plugin.write(&bench.path("source"));
    fs::set_permissions(folder.join("solver"), fs::Permissions::from_mode(0o700)).unwrap();
    let zip = fs::read(pack(&folder, &bench.path("out")).unwrap().path).unwrap();
    bench.install_bytes(&zip).unwrap();
    bench.enable("lab.a").unwrap();
    let code =
        "value = subprocess.check_output([os.path.dirname(__file__) + '/solver'], text=True)";
    assert_eq!(run(&bench.provider("lab.a"), code).unwrap(), "solved\n");

    symlink("main.py", folder.join("link.py")).unwrap();
    says(pack(&folder, &folder), &["`link.py` is a symlink"]);
}
