# Runs the capability's example: scientific-agent run study.yaml
goal: Try the plugin
plugins: [.]
capabilities: [local.skeleton.simulate]
