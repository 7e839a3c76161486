//! Model profiles and their keys. No route gives a key back.

use axum::extract::State;
use sa_record::{Code, ModelUsage, Problem, ReasonerSpec, Secret};
use sa_runtime::{Keeping, ModelProfile, Runtime};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::extract::{Body, Path};
use crate::reply::{Failure, Reply, reply};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct Profile {
    name: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Credential {
    key: String,
    #[serde(default)]
    keep: Keeping,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct DefaultProfile {
    /// None makes the built-in rules the default.
    name: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct KeychainStatus {
    /// Why keys cannot be saved in a keychain here; none if they can.
    problem: Option<Problem>,
}

type Profiles = Reply<Vec<ModelProfile>>;

pub(super) fn routes() -> OpenApiRouter<Runtime> {
    OpenApiRouter::new()
        .routes(routes!(profiles))
        .routes(routes!(save_profile, delete_profile))
        .routes(routes!(save_key, delete_key))
        .routes(routes!(test_profile))
        .routes(routes!(set_default))
        .routes(routes!(keychain))
}

/// Every profile. Each change below answers with this list too.
#[utoipa::path(get, path = "/model-profiles", responses((status = OK, body = [ModelProfile])))]
async fn profiles(State(runtime): State<Runtime>) -> Profiles {
    change(runtime, |_| Ok(())).await
}

/// Adds or replaces a profile. A key that was saved for another address is dropped.
#[utoipa::path(put, path = "/model-profiles/{name}", params(Profile), request_body = ReasonerSpec,
    responses((status = OK, body = [ModelProfile])))]
async fn save_profile(
    State(runtime): State<Runtime>,
    Path(it): Path<Profile>,
    Body(spec): Body<ReasonerSpec>,
) -> Profiles {
    change(runtime, move |runtime| {
        runtime.save_model_profile(&it.name, spec)
    })
    .await
}

/// Removes a profile and its key.
#[utoipa::path(delete, path = "/model-profiles/{name}", params(Profile), responses((status = OK, body = [ModelProfile])))]
async fn delete_profile(State(runtime): State<Runtime>, Path(it): Path<Profile>) -> Profiles {
    change(runtime, move |runtime| {
        runtime.delete_model_profile(&it.name)
    })
    .await
}

/// Saves a profile's key in the keychain, or holds it in memory until exit.
#[utoipa::path(put, path = "/model-profiles/{name}/credential", params(Profile), request_body = Credential,
    responses((status = OK, body = [ModelProfile])))]
async fn save_key(
    State(runtime): State<Runtime>,
    Path(it): Path<Profile>,
    body: Result<Body<Credential>, Failure>,
) -> Profiles {
    // The parser's own words could quote the key.
    let malformed = |_| {
        Problem::new(
            Code::InvalidInput,
            "The body is not a credential.",
            r#"Send {"key": "…"}."#,
        )
    };
    let Body(Credential { key, keep }) = body.map_err(malformed)?;
    change(runtime, move |runtime| {
        runtime.save_key(&it.name, Secret::new(&key), keep)
    })
    .await
}

/// Forgets a profile's key.
#[utoipa::path(delete, path = "/model-profiles/{name}/credential", params(Profile), responses((status = OK, body = [ModelProfile])))]
async fn delete_key(State(runtime): State<Runtime>, Path(it): Path<Profile>) -> Profiles {
    change(runtime, move |runtime| runtime.delete_key(&it.name)).await
}

/// Sends the model a few tokens.
#[utoipa::path(post, path = "/model-profiles/{name}/test", params(Profile), responses((status = OK, body = ModelUsage)))]
async fn test_profile(
    State(runtime): State<Runtime>,
    Path(it): Path<Profile>,
) -> Reply<ModelUsage> {
    reply(move || runtime.test_model_profile(&it.name)).await
}

/// Chooses the reasoner that the Create page starts with.
#[utoipa::path(put, path = "/default-model-profile", request_body = DefaultProfile,
    responses((status = OK, body = [ModelProfile])))]
async fn set_default(State(runtime): State<Runtime>, Body(it): Body<DefaultProfile>) -> Profiles {
    change(runtime, move |runtime| runtime.set_default_profile(it.name)).await
}

/// Whether keys can be saved in the operating system's keychain.
#[utoipa::path(get, path = "/keychain", responses((status = OK, body = KeychainStatus)))]
async fn keychain(State(runtime): State<Runtime>) -> Reply<KeychainStatus> {
    reply(move || {
        Ok(KeychainStatus {
            problem: runtime.keychain_problem(),
        })
    })
    .await
}

async fn change(
    runtime: Runtime,
    change: impl FnOnce(&Runtime) -> Result<(), Problem> + Send + 'static,
) -> Profiles {
    reply(move || change(&runtime).and_then(|()| runtime.model_profiles())).await
}
