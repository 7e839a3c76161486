//! `model`: profiles that `ask --model` can use. A key is only ever named, by its variable.

use clap::{Args, Subcommand};
use sa_record::{Prices, Problem, ReasonerKind, ReasonerSpec, count};
use sa_runtime::ModelProfile;

use crate::commands::Session;
use crate::layout::table;
use crate::output::Exit;
use crate::watch::task;

#[derive(Subcommand)]
pub enum ModelCommand {
    /// List the profiles
    List,
    /// Add a profile, or replace the one of that name
    Add(Box<Profile>),
    /// Remove a profile
    Remove { name: String },
    /// Send a profile's model a few tokens
    Test { name: String },
}

#[derive(Args)]
pub struct Profile {
    name: String,
    /// openai, anthropic, ollama, openai-compatible or codex-cli
    #[arg(long, value_parser = provider)]
    provider: ReasonerKind,
    /// The model's name at its provider
    #[arg(long)]
    model: Option<String>,
    /// The server's address, if not the provider's own
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The name of the variable that holds the key
    #[arg(long, value_name = "VARIABLE")]
    auth_env: Option<String>,
    /// The most tokens of prompt and reply together
    #[arg(long, value_name = "N")]
    context_tokens: Option<u32>,
    /// The most tokens of one reply
    #[arg(long, value_name = "N")]
    max_output_tokens: Option<u32>,
    /// How long one reply may take
    #[arg(long, value_name = "N")]
    timeout_seconds: Option<f64>,
    /// US dollars for a million tokens sent
    #[arg(long, value_name = "USD", requires = "output_price")]
    input_price: Option<f64>,
    /// US dollars for a million tokens received
    #[arg(long, value_name = "USD", requires = "input_price")]
    output_price: Option<f64>,
}

impl Session {
    pub fn model(&self, command: ModelCommand) -> Result<Exit, Problem> {
        let Self { runtime, output } = self;
        match command {
            ModelCommand::List => {}
            ModelCommand::Add(profile) => {
                runtime.save_model_profile(&profile.name.clone(), profile.into_spec())?
            }
            ModelCommand::Remove { name } => runtime.delete_model_profile(&name)?,
            ModelCommand::Test { name } => {
                let usage = task(runtime, || runtime.test_model_profile(&name))?;
                return output.show(&usage, |it| {
                    format!("The model answered, for {}.", count(it.tokens, "token"))
                });
            }
        }
        output.show(&runtime.model_profiles()?, |it| profiles(it))
    }
}

impl Profile {
    fn into_spec(self) -> ReasonerSpec {
        let prices = self.input_price.zip(self.output_price);
        ReasonerSpec {
            provider: self.provider,
            model: self.model,
            base_url: self.base_url,
            auth_env: self.auth_env,
            context_tokens: self.context_tokens,
            max_output_tokens: self.max_output_tokens,
            timeout_seconds: self.timeout_seconds,
            prices: prices.map(|(input, output)| Prices { input, output }),
            ..ReasonerSpec::default()
        }
    }
}

fn provider(name: &str) -> Result<ReasonerKind, &'static str> {
    let kind = serde_json::from_value::<ReasonerKind>(name.into()).ok();
    kind.filter(|it| it.is_model())
        .ok_or("choose openai, anthropic, ollama, openai-compatible or codex-cli")
}

fn profiles(profiles: &[ModelProfile]) -> String {
    if profiles.is_empty() {
        return "No profiles yet. Add one with: scientific-agent model add --help".to_owned();
    }
    let row = |profile: &ModelProfile| {
        let spec = profile.reasoner.clone();
        let saved = profile.credential.map(|_| "saved in the app".to_owned());
        let [model, address, key] =
            [spec.model, spec.base_url, spec.auth_env.or(saved)].map(Option::unwrap_or_default);
        [
            profile.name.clone(),
            spec.provider.to_string(),
            model,
            address,
            key,
        ]
    };
    table(
        ["NAME", "PROVIDER", "MODEL", "ADDRESS", "KEY"],
        profiles.iter().map(row),
    )
}
