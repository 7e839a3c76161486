"""`peer_langgraph.py STEPS DIR`: LangGraph on SQLite, synced at each step. Prints the
seconds from the first step to the last."""

import sys
import time
from typing import TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph
from workload import output, result

STEPS, FOLDER = int(sys.argv[1]), sys.argv[2]
began: list[float] = []


class State(TypedDict, total=False):
    i: int
    result: dict[str, float]
    output: bytes


def step(state: State) -> State:
    i = state["i"]
    if i == 0:
        began.append(time.perf_counter())
    return {"i": i + 1, "result": result(i), "output": output(i)}


graph = StateGraph(State)
graph.add_node("step", step)
graph.add_edge(START, "step")
graph.add_conditional_edges("step", lambda state: "step" if state["i"] < STEPS else END)
settings = {"configurable": {"thread_id": "run"}, "recursion_limit": STEPS + 10}
with SqliteSaver.from_conn_string(f"{FOLDER}/langgraph.sqlite") as saver:
    graph.compile(checkpointer=saver).invoke({"i": 0}, settings, durability="sync")
print(time.perf_counter() - began[0])
