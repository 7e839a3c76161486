// The system's packages: installed where apt can do it, and otherwise named with their command.

import { existsSync } from "node:fs";
import { Failure, isRoot, onPath, run, succeeds } from "../commands.ts";
import { findBrowser } from "./browser.ts";

type Need = { present: () => unknown; apt: string; dnf: string; pacman: string };

const need = (present: Need["present"], apt: string, dnf = apt, pacman = apt): Need => ({
  present,
  apt,
  dnf,
  pacman,
});
const program = (name: string) => () => onPath(name);
const library = (name: string) => () => succeeds(["pkg-config", "--exists", name]);

const LINUX = {
  compiler: [need(program("cc"), "build-essential", "gcc", "base-devel")],
  pip: [
    need(() => succeeds(["python3", "-m", "pip", "-V"]), "python3-pip", undefined, "python-pip"),
  ],
  webview: [
    need(program("pkg-config"), "pkg-config", "pkgconf-pkg-config", "pkgconf"),
    need(library("gtk+-3.0"), "libgtk-3-dev", "gtk3-devel", "gtk3"),
    need(
      library("webkit2gtk-4.1"),
      "libwebkit2gtk-4.1-dev",
      "webkit2gtk4.1-devel",
      "webkit2gtk-4.1",
    ),
  ],
  manual: [need(program("curl"), "curl"), need(program("jq"), "jq")],
  browser: [need(findBrowser, "chromium")],
  window: [
    need(program("WebKitWebDriver"), "webkit2gtk-driver", "webkitgtk6.0", "webkitgtk-6.0"),
    need(program("xvfb-run"), "xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    need(program("xauth"), "xauth", "xorg-x11-xauth", "xorg-xauth"),
    need(program("dbus-run-session"), "dbus", "dbus-daemon"),
    need(program("xdotool"), "xdotool"),
    need(program("gnome-keyring-daemon"), "gnome-keyring"),
    need(program("openbox"), "openbox"),
  ],
  resources: [need(program("llvm-rc"), "llvm")],
  wine: [
    need(program("wine"), "wine"),
    need(program("x86_64-w64-mingw32-gcc"), "gcc-mingw-w64-x86-64", "mingw64-gcc", "mingw-w64-gcc"),
  ],
  slurm: [
    need(() => existsSync("/usr/sbin/slurmctld"), "slurmctld", "slurm-slurmctld", "slurm-llnl"),
    need(() => existsSync("/usr/sbin/slurmd"), "slurmd", "slurm-slurmd", "slurm-llnl"),
    need(program("sbatch"), "slurm-client", "slurm", "slurm-llnl"),
    need(program("munge"), "munge"),
    need(program("ip"), "iproute2", "iproute"),
  ],
};

type Purpose = keyof typeof LINUX;

const ELSEWHERE: Record<string, Partial<Record<Purpose, [() => unknown, string]>>> = {
  darwin: {
    compiler: [() => succeeds(["xcode-select", "-p"]), "xcode-select --install"],
    manual: [program("jq"), "brew install jq"],
    browser: [findBrowser, "brew install --cask google-chrome"],
  },
  win32: {
    compiler: [
      () => existsSync(`${process.env["ProgramFiles(x86)"]}/Microsoft Visual Studio/Installer`),
      'winget install Microsoft.VisualStudio.2022.BuildTools --override "--passive --wait --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended"',
    ],
    manual: [() => onPath("bash") && onPath("jq"), "winget install Git.Git jqlang.jq"],
    browser: [findBrowser, "winget install Google.Chrome"],
  },
};

export function ensureSystem(...purposes: Purpose[]) {
  if (process.platform === "linux") return ensureLinux(purposes.flatMap((it) => LINUX[it]));
  for (const purpose of purposes) {
    const [present, command] = ELSEWHERE[process.platform]?.[purpose] ?? [];
    if (present && !present())
      throw installYourself(`Something is missing for the ${purpose}.`, `${command}`);
  }
}

export function installYourself(what: string, command: string) {
  return new Failure(`${what} Run this, then try again:\n\n  ${command}\n`);
}

function ensureLinux(needs: Need[]) {
  const missing = needs.filter((it) => !it.present());
  if (missing.length === 0) return;
  const what = "Some system packages are missing.";
  const names = (manager: "apt" | "dnf" | "pacman") => missing.map((it) => it[manager]).join(" ");
  if (onPath("apt-get")) {
    if (installWithApt(missing.map((it) => it.apt))) return;
    throw installYourself(what, `sudo apt-get update && sudo apt-get install ${names("apt")}`);
  }
  if (onPath("dnf")) throw installYourself(what, `sudo dnf install ${names("dnf")}`);
  if (onPath("pacman")) throw installYourself(what, `sudo pacman -S --needed ${names("pacman")}`);
  throw new Failure(`${what} Install what Debian calls: ${names("apt")}`);
}

function installWithApt(packages: string[]) {
  // With no terminal, sudo must fail instead of waiting for a password.
  const sudo = process.stdin.isTTY ? ["sudo"] : ["sudo", "-n"];
  const asRoot = isRoot() ? [] : sudo;
  const apt = [...asRoot, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"];
  console.log(`Installing ${packages.join(", ")}`);
  try {
    run([...apt, "update"]);
    run([...apt, "install", "-y", "--no-install-recommends", ...packages]);
    return true;
  } catch {
    return false;
  }
}
