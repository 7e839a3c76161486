import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { plainHint, troubleOf } from "../api/problem";
import { Prose } from "./Prose";

interface Props {
  error: unknown;
  tone?: "bad" | "warn";
  /** Buttons that settle the problem. */
  children?: ReactNode;
}

/** What is wrong and what to do; nothing if there is no error. */
export function ProblemNote({ error, tone = "bad", children }: Props) {
  if (!error) return null;
  const trouble = troubleOf(error);
  const hint = trouble.fixes?.length ? "" : plainHint(trouble);
  return (
    <div className="problem" data-tone={tone} role="alert">
      <TriangleAlert />
      <div>
        <p>
          <Prose text={trouble.message} />
        </p>
        {hint && (
          <p className="soft">
            <Prose text={hint} />
          </p>
        )}
        <div className="row wrap">{children}</div>
      </div>
    </div>
  );
}
