"""`peer_dbos.py write|read STEPS DIR`: DBOS on SQLite, one workflow. Prints the seconds
from the start of the process to its first step, or to the end of reading."""

import sys

from dbos import DBOS, SetWorkflowID
from workload import output, process_age, result

MODE, STEPS, FOLDER = sys.argv[1], int(sys.argv[2]), sys.argv[3]


def work(i: int) -> tuple[dict[str, float], bytes]:
    if i == 0:
        print(process_age())
    return result(i), output(i)


def loop() -> None:
    for i in range(STEPS):
        step(i)


step, workflow = DBOS.step()(work), DBOS.workflow()(loop)
database = f"sqlite:///{FOLDER}/dbos.sqlite"
quiet = {"enable_otlp": False, "log_level": "ERROR"}
DBOS(config={"name": "bench", "system_database_url": database, **quiet})
DBOS.launch()
try:
    if MODE == "write":
        with SetWorkflowID("run"):
            workflow()
    else:
        assert len([it["output"] for it in DBOS.list_workflow_steps("run")]) == STEPS
        print(process_age())
finally:
    DBOS.destroy()
