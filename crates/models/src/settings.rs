//! A model reasoner's keys: their checks and their defaults.

use sa_record::{Code, Prices, Problem, ReasonerKind, ReasonerSpec};
use url::{Host, Url};

const LEAST_CONTEXT: u32 = 2048;
const LEAST_OUTPUT: u32 = 16;
const LONGEST_WAIT: f64 = 86_400.0;

/// Checks a model reasoner's keys and fills in its defaults. No message repeats what may be a key.
pub fn complete(spec: &ReasonerSpec) -> Result<ReasonerSpec, Problem> {
    let provider = spec.provider;
    if !provider.is_model() {
        return Err(invalid(
            format!("`{provider}` is not a language model."),
            "Choose openai, anthropic, ollama, openai-compatible or codex-cli.",
        ));
    }
    if !spec.steps.is_empty() {
        let message = format!("`{provider}` chooses its own steps, so it takes no `steps`.");
        return Err(invalid(message, "Remove them, or use `provider: plan`."));
    }
    let address = address(spec)?;
    let auth_env = given(&spec.auth_env);
    if let Some(name) = auth_env {
        check_variable(name, provider, address.as_ref())?;
    }
    let is_local = address.as_ref().is_some_and(is_loopback);
    let free = Prices {
        input: 0.0,
        output: 0.0,
    };
    let sizes = Sizes::of(spec);
    sizes.check()?;
    Ok(ReasonerSpec {
        model: model(spec)?,
        base_url: address.map(|url| url.as_str().trim_end_matches('/').to_owned()),
        auth_env: auth_env.map(str::to_owned),
        context_tokens: Some(sizes.context),
        max_output_tokens: Some(sizes.output),
        timeout_seconds: Some(sizes.seconds),
        prices: prices(spec)?.or(is_local.then_some(free)),
        ..spec.clone()
    })
}

/// The variable that usually holds the key, for a provider's own host alone, which requires one.
pub fn usual_variable(kind: ReasonerKind, base_url: Option<&str>) -> Option<&'static str> {
    let url = Url::parse(base_url.or(default_url(kind))?).ok()?;
    match (kind, url.host_str()?) {
        (ReasonerKind::CodexCli, _) => None,
        (_, "api.openai.com") => Some("OPENAI_API_KEY"),
        (_, "api.anthropic.com") => Some("ANTHROPIC_API_KEY"),
        (_, "generativelanguage.googleapis.com") => Some("GEMINI_API_KEY"),
        (_, "ollama.com") => Some("OLLAMA_API_KEY"),
        _ => None,
    }
}

/// The limits of one exchange, with their defaults.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    pub context: u32,
    pub output: u32,
    pub seconds: f64,
}

impl Sizes {
    pub fn of(spec: &ReasonerSpec) -> Self {
        // What may be the person's own machine has less memory, and is slower.
        let (context, seconds) = match spec.provider {
            ReasonerKind::Ollama | ReasonerKind::OpenaiCompatible => (16_384, 1200.0),
            _ => (65_536, 600.0),
        };
        let context = spec.context_tokens.unwrap_or(context);
        Self {
            context,
            output: spec.max_output_tokens.unwrap_or((context / 4).min(16_384)),
            seconds: spec.timeout_seconds.unwrap_or(seconds),
        }
    }

    fn check(self) -> Result<(), Problem> {
        let Self {
            context,
            output,
            seconds,
        } = self;
        if context < LEAST_CONTEXT {
            let message = format!("`context_tokens` is {context}: too few for any study.");
            return Err(invalid(message, format!("Give at least {LEAST_CONTEXT}.")));
        }
        if !(LEAST_OUTPUT..context).contains(&output) {
            return Err(invalid(
                format!("`max_output_tokens` cannot be {output}."),
                format!(
                    "Give at least {LEAST_OUTPUT}, and less than `context_tokens` ({context}), \
                     which holds the prompt too."
                ),
            ));
        }
        if !(seconds > 0.0 && seconds <= LONGEST_WAIT) {
            let hint = format!("Give more than 0 and at most {LONGEST_WAIT}.");
            return Err(invalid(
                format!("`timeout_seconds` cannot be {seconds}."),
                hint,
            ));
        }
        Ok(())
    }
}

/// The server's address. `None` for Codex with its own.
pub(crate) fn address(spec: &ReasonerSpec) -> Result<Option<Url>, Problem> {
    const EXAMPLE: &str = "Give an address such as http://127.0.0.1:8080/v1.";
    let provider = spec.provider;
    let text = match given(&spec.base_url).or(default_url(provider)) {
        Some(text) => text,
        None if provider == ReasonerKind::CodexCli => return Ok(None),
        None => {
            return Err(invalid(
                format!("`{provider}` needs a `base_url`."),
                EXAMPLE,
            ));
        }
    };
    let url = Url::parse(text).ok();
    let mut url = url
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| invalid("`base_url` is not an http or https address.", EXAMPLE))?;
    let has_login = !url.username().is_empty() || url.password().is_some();
    if has_login || url.query().is_some() || url.fragment().is_some() {
        return Err(invalid(
            "`base_url` has a login or a query in it, which may be a key and would be recorded.",
            "Give the plain address, and the key by the variable that `auth_env` names.",
        ));
    }
    if provider == ReasonerKind::CodexCli && !is_loopback(&url) {
        return Err(invalid(
            "`codex-cli` holds your login, so its `base_url` must be on this machine.",
            "Remove `base_url`, or reach that server with `provider: openai` and a key.",
        ));
    }
    // People copy addresses from documentation, with or without these endings.
    let endings: &[&str] = match provider {
        ReasonerKind::Ollama => &["/api/chat", "/api", "/v1"],
        _ => &["/chat/completions", "/responses", "/messages"],
    };
    let path = url.path().trim_end_matches('/');
    let base = endings.iter().find_map(|ending| path.strip_suffix(ending));
    let path = match base.unwrap_or(path) {
        "" if provider != ReasonerKind::Ollama => "/v1".to_owned(),
        path => path.to_owned(),
    };
    url.set_path(&path);
    Ok(Some(url))
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        None => false,
    }
}

pub(crate) fn check_fit_for_key(url: &Url) -> Result<(), Problem> {
    if url.scheme() == "https" || is_loopback(url) {
        return Ok(());
    }
    Err(invalid(
        format!("A key would travel unencrypted to {url}."),
        "Use https, or reach the server through a tunnel on 127.0.0.1.",
    ))
}

fn default_url(kind: ReasonerKind) -> Option<&'static str> {
    match kind {
        ReasonerKind::Openai => Some("https://api.openai.com/v1"),
        ReasonerKind::Anthropic => Some("https://api.anthropic.com/v1"),
        ReasonerKind::Ollama => Some("http://127.0.0.1:11434"),
        _ => None,
    }
}

fn model(spec: &ReasonerSpec) -> Result<Option<String>, Problem> {
    const HINT: &str = "Give the model's name as its provider lists it.";
    match given(&spec.model) {
        Some(name) if name.starts_with("sk-") => Err(invalid("`model` holds a key.", HINT)),
        None if spec.provider != ReasonerKind::CodexCli => Err(invalid(
            format!("`{}` needs a `model`.", spec.provider),
            HINT,
        )),
        name => Ok(name.map(str::to_owned)),
    }
}

fn check_variable(name: &str, provider: ReasonerKind, url: Option<&Url>) -> Result<(), Problem> {
    // Some keys are legal names too, but none is made of words.
    let is_word = |part: &str| {
        let letters = part.bytes().all(|it| it.is_ascii_uppercase());
        part.bytes().all(|it| it.is_ascii_alphanumeric()) && part.len() < 16 + 8 * letters as usize
    };
    if name.starts_with(|it: char| it.is_ascii_digit()) || !name.split('_').all(is_word) {
        return Err(invalid(
            "`auth_env` takes the name of a variable, and this looks like a key.",
            "Put the key in a variable, such as LAB_MODEL_API_KEY, and give that name.",
        ));
    }
    if provider == ReasonerKind::CodexCli {
        let hint = "Remove `auth_env`, and run `codex login`.";
        return Err(invalid("`codex-cli` uses its own login, not a key.", hint));
    }
    url.map_or(Ok(()), check_fit_for_key)
}

fn prices(spec: &ReasonerSpec) -> Result<Option<Prices>, Problem> {
    let usable = |price: f64| price.is_finite() && price >= 0.0;
    match spec.prices {
        Some(prices) if !(usable(prices.input) && usable(prices.output)) => Err(invalid(
            "A price must be a number, zero or more.",
            "Give `prices` in US dollars for a million tokens: {input: 3, output: 15}.",
        )),
        prices => Ok(prices),
    }
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|it| !it.is_empty())
}

fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Problem {
    Problem::new(Code::InvalidStudy, message, hint)
}
