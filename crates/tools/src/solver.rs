//! A solver's folder: packing it, and seeing what it holds without running any of it.

use std::env::consts::{ARCH, OS};
use std::io::Read;
use std::path::Path;

use goblin::mach::constants::cputype;
use goblin::{Hint, elf, mach, pe};
use sa_plugins::Files;
use sa_record::{Code, Executable, Problem, Solver};
use scroll::Pread;

const README_BYTES: u64 = 64 << 10;
const HEADER_BYTES: u64 = 4 << 10;

/// What a program's header says.
struct Header {
    format: &'static str,
    system: &'static str,
    /// In Rust's words where it has them. A universal binary has several.
    processors: Vec<&'static str>,
}

/// The same files give the same ZIP, also from a browser, which knows no permissions.
pub fn pack(mut files: Files) -> Result<Vec<u8>, Problem> {
    if files.by_path.is_empty() {
        let hint = "A solver's folder holds its program and a README.";
        return Err(Problem::new(
            Code::InvalidInput,
            "The folder has no files.",
            hint,
        ));
    }
    while let Some(folder) = wrapper(files.by_path.keys()) {
        files.enter(&folder);
    }
    mark_programs(&mut files);
    files.zip()
}

/// A ZIP as it is; or, if all of it lies in one folder, that folder packed.
pub fn unwrapped(zip: Vec<u8>) -> Result<Vec<u8>, Problem> {
    match wrapper(Files::unzip_heads(&zip[..], |_| 0)?.by_path.keys()) {
        Some(_) => pack(Files::unzip(&zip[..])?),
        None => Ok(zip),
    }
}

pub fn unpack(bundle: impl Read, folder: &Path) -> Result<(), Problem> {
    let mut files = Files::unzip(bundle)?;
    mark_programs(&mut files);
    files.write_to(folder)
}

/// Reads the listing, the start of one README, and each file's header.
pub fn profile(bundle: &[u8]) -> Result<Solver, Problem> {
    let listing = Files::unzip_heads(bundle, |_| 0)?;
    let readme = listing
        .by_path
        .keys()
        .filter_map(|path| Some((readme_rank(path)?, path)))
        .min();
    let readme = readme.map(|it| it.1.as_str());
    let wanted = |path: &str| {
        if Some(path) == readme {
            README_BYTES
        } else {
            HEADER_BYTES
        }
    };
    let heads = Files::unzip_heads(bundle, wanted)?.by_path;
    let executables = heads.iter().filter_map(|(path, file)| {
        let header = Header::of(path, &file.bytes)?;
        let processors = header.processors.join(" and ");
        Some(Executable {
            path: path.clone(),
            platform: format!("{} on {processors} ({})", header.system, header.format),
            runs_here: header.runs_here(),
        })
    });
    let text = readme
        .and_then(|path| heads.get(path))
        .map_or(&[][..], |it| &it.bytes);
    Ok(Solver {
        executables: executables.collect(),
        readme: encoding_rs::UTF_8.decode(text).0.into_owned(),
        files: heads.keys().cloned().collect(),
    })
}

/// The folder, with its `/`, that holds all of these paths.
fn wrapper<'a>(mut paths: impl Iterator<Item = &'a String>) -> Option<String> {
    let first = paths.next()?;
    let folder = &first[..=first.find('/')?];
    paths
        .all(|it| it.starts_with(folder))
        .then(|| folder.to_owned())
}

fn mark_programs(files: &mut Files) {
    for (path, file) in &mut files.by_path {
        file.executable |= file.bytes.starts_with(b"#!") || Header::of(path, &file.bytes).is_some();
    }
}

/// Lowest for a README at the top. None for a file that is not documentation in plain text.
fn readme_rank(path: &str) -> Option<(usize, usize)> {
    let name = path.rsplit('/').next()?.to_lowercase();
    let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
    let kind = ["readme", "usage", "manual", "help"]
        .iter()
        .position(|it| stem.starts_with(it))?;
    let is_text = ["", "md", "markdown", "txt", "rst", "1st"].contains(&ending);
    is_text.then(|| (kind, path.matches('/').count()))
}

impl Header {
    /// None for anything but a program: a library, an object file, data.
    fn of(path: &str, bytes: &[u8]) -> Option<Self> {
        let (format, system, processors) = match goblin::peek_bytes(bytes.first_chunk()?).ok()? {
            Hint::Elf(_) => {
                let header = elf::Elf::parse_header(bytes).ok()?;
                // A relocatable program has the same header as a library.
                let is_library = path.ends_with(".so") || path.contains(".so.");
                let is_program =
                    [elf::header::ET_EXEC, elf::header::ET_DYN].contains(&header.e_type);
                (is_program && !is_library).then_some(())?;
                (
                    "ELF",
                    "Linux",
                    vec![elf::header::machine_to_str(header.e_machine)],
                )
            }
            Hint::PE => {
                let mut offset = pe::header::DosHeader::parse(bytes).ok()?.pe_pointer as usize + 4;
                let header = pe::header::CoffHeader::parse(bytes, &mut offset).ok()?;
                (!pe::characteristic::is_dll(header.characteristics)).then_some(())?;
                (
                    "PE",
                    "Windows",
                    vec![pe::header::machine_to_str(header.machine)],
                )
            }
            Hint::Mach(_) => {
                let context = mach::parse_magic_and_ctx(bytes, 0).ok()?.1?;
                let header: mach::header::Header = bytes.pread_with(0, context).ok()?;
                (header.filetype == mach::header::MH_EXECUTE).then_some(())?;
                ("Mach-O", "macOS", vec![apple_processor(header.cputype)?])
            }
            // Java's classes begin alike, and name no processor.
            Hint::MachFat(_) if !path.ends_with(".dylib") => {
                let parts = mach::MultiArch::new(bytes).ok()?;
                let processors = parts
                    .iter_arches()
                    .map(|it| apple_processor(it.ok()?.cputype));
                ("Mach-O", "macOS", processors.collect::<Option<_>>()?)
            }
            _ => return None,
        };
        let usual = |name| match name {
            "X86_64" => "x86_64",
            "AARCH64" | "ARM64" => "aarch64",
            "386" | "X86" => "x86",
            other => other,
        };
        Some(Self {
            format,
            system,
            processors: processors.into_iter().map(usual).collect(),
        })
    }

    fn runs_here(&self) -> bool {
        let runs = |processor: &&str| match (*processor, ARCH) {
            ("x86", "x86_64") => OS != "macos",
            // By emulation.
            ("x86_64", "aarch64") => OS != "linux",
            (its, ours) => its == ours,
        };
        self.system.eq_ignore_ascii_case(OS) && self.processors.iter().any(runs)
    }
}

fn apple_processor(kind: cputype::CpuType) -> Option<&'static str> {
    match kind {
        cputype::CPU_TYPE_X86_64 => Some("x86_64"),
        cputype::CPU_TYPE_ARM64 => Some("aarch64"),
        cputype::CPU_TYPE_X86 => Some("x86"),
        cputype::CPU_TYPE_POWERPC | cputype::CPU_TYPE_POWERPC64 => Some("PowerPC"),
        _ => None,
    }
}
