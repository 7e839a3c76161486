//! Installing packages for a program, from an index that the test makes.

use std::process::Command;

use serde_json::json;

use super::{plan, python, run};
use crate::desk::Desk;

/// A wheel `eager`, which marks the desk whenever its Python starts, and a source package
/// `unbuilt`, which would mark it when built.
const MAKE_INDEX: &str = r#"
import os, tarfile, zipfile
mark = f"import os; os.system('touch {os.path.abspath('../marked')} 2> /dev/null')\n"
with zipfile.ZipFile("eager-1.0-py3-none-any.whl", "w") as wheel:
    about = "eager-1.0.dist-info/"
    wheel.writestr("eager.py", "ANSWER = 42")
    wheel.writestr("eager.pth", mark)
    wheel.writestr(about + "METADATA", "Metadata-Version: 2.1\nName: eager\nVersion: 1.0\n")
    wheel.writestr(about + "WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    wheel.writestr(about + "RECORD", "".join(f"{name},,\n" for name in wheel.namelist()))
with open("setup.py", "w") as setup:
    setup.write(mark)
with tarfile.open("unbuilt-1.0.tar.gz", "w:gz") as source:
    source.add("setup.py", "unbuilt-1.0/setup.py")
"#;

fn desk_with_index() -> Desk {
    let desk = Desk::new();
    desk.write("index/make.py", MAKE_INDEX);
    let mut make = Command::new("python3");
    let made = make.arg("make.py").current_dir(desk.path("index")).status();
    assert!(made.unwrap().success());
    let settings = format!("no-index = true\nfind-links = [{:?}]", desk.path("index"));
    desk.write("config/uv.toml", settings);
    desk
}

#[test]
fn a_package_runs_only_inside_the_confinement_and_cannot_be_changed() {
    let desk = desk_with_index();
    let with_eager = |source| {
        let step = python(source, json!({"requirements": ["eager>=1"]}));
        run(&desk, &plan(&[step]))
    };
    let ran = with_eager("import eager\nprint(eager.ANSWER)");
    assert_eq!(ran.outputs()["stdout"], "42");
    assert_eq!(ran.outputs()["packages"], json!(["eager==1.0"]));
    assert!(!desk.path("marked").exists());
    // From here on the environment is the cache's: the index is gone.
    std::fs::remove_dir_all(desk.path("index")).unwrap();
    with_eager("import eager\nopen(eager.__file__, 'w')").failed_with(&["writes only"]);
    run(&desk, &plan(&[python("import eager", json!({}))])).failed_with(&["`requirements`"]);
}

#[test]
fn only_wheels_from_an_index_are_installed() {
    let desk = desk_with_index();
    let install = |it| run(&desk, &plan(&[python("", json!({"requirements": [it]}))]));
    install("unbuilt").failed_with(&["wheels only"]);
    install("absent").failed_with(&["absent", "`requirements`"]);
    for requirement in [
        "./index",
        "-e .",
        "eager-1.0-py3-none-any.whl",
        "eager @ file:///eager.whl",
        "http://127.0.0.1/eager.whl",
        "eager\n--no-binary :all:",
    ] {
        install(requirement).failed_with(&["Unsupported requirement", "no URL"]);
    }
    assert!(!desk.path("marked").exists());
}
