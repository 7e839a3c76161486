//! Manifests, ZIPs, environments, workers and the lifecycle of plugins.
