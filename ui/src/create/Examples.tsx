import { useQuery } from "@tanstack/react-query";
import { LoaderCircle, Play } from "lucide-react";
import { answer, api } from "../api/client";
import { examplesQuery } from "../api/queries";
import { Loaded } from "../parts/Loaded";
import { ProblemNote } from "../parts/ProblemNote";
import { useStart } from "./useStart";

export function Examples() {
  const examples = useQuery(examplesQuery);
  const start = useStart((id: string) =>
    answer(api.POST("/api/v1/examples/{id}", { params: { path: { id } } })),
  );
  return (
    <section className="examples">
      <h2>Or run an example on real data</h2>
      <ProblemNote error={start.error} />
      <Loaded query={examples}>
        {(all) =>
          all.map(({ id, title, description, credit }) => (
            <button
              type="button"
              key={id}
              disabled={start.isPending}
              onClick={() => start.mutate(id)}
            >
              <span>
                <strong>{title}</strong>
                <span>{description}</span>
                <small>{credit}</small>
              </span>
              {start.isPending && start.variables === id ? (
                <LoaderCircle className="spin" />
              ) : (
                <Play />
              )}
            </button>
          ))
        }
      </Loaded>
    </section>
  );
}
