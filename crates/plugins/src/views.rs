//! What people and programs are shown of plugins.

use sa_record::{CapabilitySpec, Category, Digest, Tool};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct PluginSummary {
    pub id: String,
    pub name: String,
    pub description: String,
    /// The installed version, or for an Available plugin the one on offer.
    pub version: String,
    pub state: PluginState,
    pub origin: PluginOrigin,
    pub category: Category,
    /// The catalog's version, if it is newer than the installed one.
    pub available_version: Option<String>,
    pub environment_id: Option<String>,
    /// True of a generated plugin, however it was installed.
    pub confined: bool,
    /// In Error: what failed, and from the second line on what to do.
    pub load_error: Option<String>,
    pub capabilities: Vec<String>,
    /// What may be done now, the main action first.
    pub actions: Vec<PluginAction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum PluginState {
    /// In the catalog or an approved folder.
    Available,
    /// Copied, with its environment prepared. None of its code has run.
    Installed,
    /// Probed in its worker. New runs may lease it.
    Enabled,
    Disabled,
    /// Preparing or probing failed.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PluginOrigin {
    Builtin,
    Catalog,
    Custom,
    Generated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PluginAction {
    Install,
    Enable,
    Disable,
    Update,
    Uninstall,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct PluginDetail {
    #[serde(flatten)]
    pub summary: PluginSummary,
    #[serde(flatten)]
    pub contents: PluginContents,
    pub update: Option<PluginUpdate>,
}

/// What one version of a plugin declares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct PluginContents {
    pub capability_details: Vec<CapabilityDetail>,
    pub dependencies: Vec<String>,
    /// The Pythons that it runs on. None for a built-in, which runs in process.
    pub python: Option<String>,
    pub manifest: Option<String>,
    pub package_sha256: Option<Digest>,
    /// Set for a generated plugin.
    pub tool: Option<Tool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct CapabilityDetail {
    #[serde(flatten)]
    pub spec: CapabilitySpec,
    pub other_providers: Vec<String>,
}

/// The version that Update would install.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct PluginUpdate {
    pub version: String,
    /// How it differs from the installed one, as sentences.
    pub changes: Vec<String>,
    #[serde(flatten)]
    pub contents: PluginContents,
}
