//! What a native program's first bytes say of where it runs.

use std::env::consts::{ARCH, OS};

use goblin::mach::constants::cputype;
use goblin::{Hint, elf, mach, pe};
use scroll::Pread;

pub(crate) struct Header {
    format: &'static str,
    system: &'static str,
    /// In Rust's words where it has them. A universal binary has several.
    processors: Vec<&'static str>,
}

impl Header {
    /// None for anything but a program: a library, an object file, data.
    pub fn of(path: &str, bytes: &[u8]) -> Option<Self> {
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
                let processors: Vec<_> = processors.collect::<Option<_>>()?;
                (!processors.is_empty()).then_some(("Mach-O", "macOS", processors))?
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

    pub fn platform(&self) -> String {
        let processors = self.processors.join(" and ");
        format!("{} on {processors} ({})", self.system, self.format)
    }

    pub fn runs_here(&self) -> bool {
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
