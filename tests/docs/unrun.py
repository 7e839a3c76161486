"""What the manual shows that cannot be run in a scratch folder, and why.

Each is named by its page and its first words: a line of a shell block, or any other block.
"""

BENCHMARK = "It is a benchmark, which needs a release build and a quiet machine."
DIAGRAM = "It is a diagram."
INTERFACE = "It is how the Runtime calls a study's own program."
MODEL = "It needs a language model. tests/journeys scripts one."
SELF = "It builds the project, or runs these tests."
TABULAR = "It needs scikit-learn, which tests/plugins/test_tabular.py installs."

UNRUN = {
    "README.md": {
        "npm start": SELF,
        "npm test": SELF,
        "cargo install": SELF,
    },
    "ARCHITECTURE.md": {"src, src-tauri": DIAGRAM},
    "CONTRIBUTING.md": {"npm ": SELF},
    "docs/clusters.md": {
        "compute:": "It needs Slurm, which the stage `slurm` starts.",
    },
    "docs/desktop.md": {
        "cargo install": SELF,
        "SCIENTIFIC_AGENT=target/release": BENCHMARK,
    },
    "docs/formats.md": {"<data>/format.json": DIAGRAM},
    "docs/models.md": {
        "scientific-agent model test": MODEL,
        "scientific-agent ask": MODEL,
        "reasoner:": MODEL,
    },
    "docs/performance.md": {"npm run bench": BENCHMARK, "python bench/": BENCHMARK},
    "docs/plugin-reference.md": {"<data>/plugins": DIAGRAM},
    "docs/plugins.md": {"[[index]]": "It names a package index that does not exist."},
    "docs/science-plugins.md": {
        "plugins: [physics.beam]": "It installs Xsuite, as the stage `science` does.",
        "scientific-agent ask": "It installs PySR and Julia.",
        "micromamba": "It installs PySR and Julia, as the stage `science` does.",
        "SCIENTIFIC_AGENT_PYTHON=": "It needs that installation.",
    },
    "docs/tools.md": {
        'scientific-agent ask "Build': TABULAR,
        'scientific-agent ask "Predict': TABULAR,
        'scientific-agent ask "Wrap': MODEL,
        "python SOURCE": INTERFACE,
        "python ADAPTER": INTERFACE,
    },
}
