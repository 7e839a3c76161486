"""An export, opened by other people's tools."""

import subprocess
import sys
import zipfile

import pytest
from conftest import ROOT
from rocrate.rocrate import ROCrate


@pytest.fixture
def exported(app):
    run = app.json("run", "--example", "planets")
    return run, app.json("export", run["run_id"])["path"]


def test_the_rocrate_package_opens_an_export(exported):
    run, path = exported
    crate = ROCrate(path)
    assert crate.name == run["goal"]
    assert crate.root_dataset["conformsTo"].id.endswith("/wfrun/process/0.5")
    (action,) = crate.get_by_type("CreateAction")
    assert action["instrument"]["name"] == "Scientific Agent"
    assert crate.get("report.html") in action["result"]
    assert all(file.source.is_file() for file in crate.data_entities)


def test_the_exported_script_predicts_outside_the_app(exported, tmp_path):
    run, path = exported
    script = zipfile.ZipFile(path).extract("model/predict.py", tmp_path)
    table = ROOT / "examples" / "studies" / "planets.csv"
    printed = subprocess.check_output([sys.executable, "-I", script, table], text=True)
    jupiter = eval(run["result"]["formula"], {"distance": 5.20289})
    assert printed.splitlines()[5] == f"{jupiter},True"
    assert jupiter == pytest.approx(11.8626, rel=1e-3)
