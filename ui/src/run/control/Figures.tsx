import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { artifactsQuery } from "../../api/queries";
import { hasEnded } from "../../api/states";
import { ProblemNote } from "../../parts/ProblemNote";
import { Plot } from "../Plot";
import { useRun } from "../useRun";

const FIGURES = [
  ["fit.svg", "Fit"],
  ["residuals.svg", "Residuals"],
  ["front.svg", "Accuracy against complexity"],
] as const;

/** The report's plots, which exist once the run has ended. `children` fill the grid after them. */
export function Figures({ children }: { children: ReactNode }) {
  const { id, summary } = useRun();
  const artifacts = useQuery({ ...artifactsQuery(id), enabled: hasEnded(summary.state) });
  return (
    <div className="pair">
      <ProblemNote error={!artifacts.data && artifacts.error} />
      {FIGURES.map(([name, title]) => {
        const artifact = artifacts.data?.findLast((it) => it.name === name && !it.job);
        return (
          artifact && (
            <section className="card" key={name}>
              <h2>{title}</h2>
              <Plot artifact={artifact} alt={`${title}, on the working rows`} />
            </section>
          )
        );
      })}
      {children}
    </div>
  );
}
