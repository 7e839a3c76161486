//! Running uv, and telling its failures apart.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use sa_process::Launch;
use sa_record::{Code, Problem, Watcher};

use crate::waiting::cancelled;

/// Where packages come from and how to reach them; nothing that changes what is run.
const SETTINGS: &str = "UV_CONFIG_FILE UV_NO_CONFIG UV_CACHE_DIR UV_OFFLINE UV_EXCLUDE_NEWER \
    UV_INDEX UV_INDEX_* UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL UV_FIND_LINKS UV_HTTP_* \
    UV_INSECURE_HOST UV_SYSTEM_CERTS UV_NATIVE_TLS UV_TLS_CA_STORE SSL_CLIENT_CERT \
    UV_PYTHON_DOWNLOADS UV_PYTHON_INSTALL_DIR UV_PYTHON_INSTALL_MIRROR";

pub(crate) const PLATFORM: &str = "Incompatible platform";

/// A kind of failure, its hint, and what uv says of it. The first that fits counts.
const FAILURES: [(&str, &str, &[&str]); 5] = [
    (
        "Network problem",
        "Check the connection, the proxy and the package index, then try again.",
        &[
            "error sending request",
            "Request failed after",
            "Failed to fetch",
            "network was disabled",
            "Network connectivity is disabled",
            "network timeout",
            "HTTP status",
            "could not be queried",
        ],
    ),
    (
        "Unsupported requirement",
        "Every dependency, and each of theirs, must be a package on an index.",
        &["URL dependenc", "Couldn't parse requirement"],
    ),
    (
        PLATFORM,
        "Another Python may do: name it in SCIENTIFIC_AGENT_PYTHON. Or ask the plugin's author.",
        &[
            "no wheels with",
            "requires Python",
            "does not satisfy Python",
            "No interpreter found",
            "No download found",
            "Python downloads are",
            "Failed to build",
        ],
    ),
    (
        "Unavailable distribution",
        "A plugin's dependencies are installed from wheels only, and this one has none.",
        &["no usable wheels"],
    ),
    (
        "Unavailable distribution",
        "Check the names and versions under `dependencies`, and the package index.",
        &["No solution found", "Hash mismatch"],
    ),
];

pub(crate) struct Uv {
    pub bundled: Option<PathBuf>,
    pub cache: PathBuf,
    /// The person's uv.toml for this app, which need not exist.
    pub settings: PathBuf,
}

impl Uv {
    pub fn command(&self, words: &str) -> Result<Launch, Problem> {
        let Self {
            cache, settings, ..
        } = self;
        let mut launch = Launch::new(self.program()?).env("UV_CACHE_DIR", cache);
        launch = launch.inherit(SETTINGS).inherit_proxies();
        if settings.is_file() {
            launch = launch.env("UV_CONFIG_FILE", settings);
        }
        // The root folder, so that no project's settings apply.
        let root = cache.ancestors().last().unwrap_or(cache);
        let launch = launch.current_dir(root).args(words.split(' '));
        Ok(launch.args(["--color", "never"]))
    }

    pub fn program(&self) -> Result<PathBuf, Problem> {
        let bundled = || self.bundled.clone().filter(|it| it.is_file());
        let named = setting("SCIENTIFIC_AGENT_UV").or_else(|| bundled().map(Into::into));
        let named = named.unwrap_or_else(|| "uv".into());
        which::which(&named).map_err(|_| {
            let name = named.display();
            let message = format!("Preparing this plugin takes uv, and `{name}` was not found.");
            let hint = "Install it (`pip install uv`), or give its path in SCIENTIFIC_AGENT_UV.";
            Problem::new(Code::Refused, message, hint)
        })
    }
}

pub(crate) fn setting(variable: &str) -> Option<OsString> {
    env::var_os(variable).filter(|it| !it.is_empty())
}

/// Gives what uv printed on stdout.
pub(crate) fn run(uv: Launch, watcher: &dyn Watcher) -> Result<String, Problem> {
    let say = |line: &str| {
        let steps = [
            "Download",
            "Build",
            "Built",
            "Resolved",
            "Prepared",
            "Installed",
        ];
        if steps.iter().any(|it| line.trim_start().starts_with(it)) {
            watcher.say(line.trim());
        }
    };
    let finished = uv.run(say, || watcher.is_cancelled()).map_err(|error| {
        let hint = "Check the program that SCIENTIFIC_AGENT_UV names.";
        Problem::new(Code::Refused, format!("Cannot run uv: {error}."), hint)
    })?;
    let finished = finished.ok_or_else(cancelled)?;
    if finished.status.success() {
        return Ok(finished.stdout.text().to_owned());
    }
    let said = finished.stderr.text();
    let said = said.split_once("error: ").map_or(said, |(_, rest)| rest);
    let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
    let fits = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
    let known = FAILURES.iter().find(|(_, _, signs)| fits(signs));
    let unknown = ("uv failed", "Check the cache directory and uv's settings.");
    let (kind, hint) = known.map_or(unknown, |&(kind, hint, _)| (kind, hint));
    let said = said.replace(" cause: ", ": ").replace(" hint: ", " ");
    let message = format!("{kind}: {:.1500}.", said.trim_end_matches('.'));
    Err(Problem::new(Code::Refused, message, hint))
}
