// A solver's folder, and what a model would decide in order to wrap it.

import { copyFileSync, mkdirSync } from "node:fs";
import { decide, tell } from "./model";

export const README = "Prints its argument. <b>bold</b> <img src=x onerror=alert>";

const PROGRAM = process.platform === "win32" ? process.env.ComSpec : "/bin/echo";

/** Gives the folder's path. */
export function solverFolder(scratch) {
  mkdirSync(scratch.path("parrot", "bin"), { recursive: true });
  copyFileSync(PROGRAM, scratch.path("parrot", "bin", "echo"));
  scratch.write("parrot/README.md", README);
  return scratch.path("parrot");
}

const ADAPTER = `import json, subprocess, sys
flags = dict(zip(sys.argv[1::2], sys.argv[2::2]))
word = json.load(open(flags["--input"]))["word"]
said = subprocess.check_output([flags["--solver-executable"], word], text=True)
json.dump({"said": said.strip()}, open(flags["--output"], "w"))
`;

const SMOKE_TEST = `import hashlib, json, os, subprocess, sys, zipfile
zipfile.ZipFile("solver.zip").extractall("root")
os.chmod("root/bin/echo", 0o755)
json.dump({"word": "hello"}, open("in.json", "w"))
flags = "--solver-root root --solver-executable root/bin/echo --input in.json --output out.json"
subprocess.check_call([sys.executable, "adapter.py", *flags.split()])
digest = lambda name: hashlib.sha256(open(name, "rb").read()).hexdigest()
json.dump({
    "interface": "file-solver-adapter-v1",
    "passed": json.load(open("out.json")) == {"said": "hello"},
    "solver_bundle_sha256": digest("solver.zip"),
    "adapter_source_sha256": digest("adapter.py"),
    "solver_executable": "bin/echo",
    "description": "Says a word back.",
    "example": {"word": "hello"},
}, open("validation.json", "w"))
`;

function run(reason, files, command, output, artifacts) {
  const texts = Object.entries(files).map(([name, text]) => [["files", name], text]);
  const inputs = [...texts, [["command"], ["python", ...command]], [["outputs"], [output]]];
  return decide(reason, "execution.local.run", inputs, artifacts);
}

export function wrapping() {
  const given = { "solver.zip": "parrot", "adapter.py": "adapter.py" };
  return [
    run("Write the adapter.", { "adapter.py": ADAPTER }, ["-c", "pass"], "adapter.py"),
    run("Try it.", { "smoke.py": SMOKE_TEST }, ["smoke.py"], "validation.json", given),
    decide("Pack it.", "runtime.solver_adapter.publish", [], {
      solver_bundle: "parrot",
      adapter_source: "adapter.py",
      validation: "validation.json",
    }),
    decide("Have it checked.", "runtime.solver_adapter.check"),
    tell("finish", "Done."),
  ];
}
