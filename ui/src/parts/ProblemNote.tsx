import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { logsOf, plainHint, plainMessage, type Trouble, troubleOf } from "../api/problem";
import { Disclosure } from "./Disclosure";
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
          <Prose text={plainMessage(trouble)} />
        </p>
        {hint && (
          <p className="soft">
            <Prose text={hint} />
          </p>
        )}
        <Logs of={trouble} />
        <div className="row wrap">{children}</div>
      </div>
    </div>
  );
}

export function Logs({ of }: { of: Trouble }) {
  return logsOf(of).map(([title, text]) => (
    <div className="log" key={title}>
      <Disclosure title={title}>
        <pre>{text}</pre>
      </Disclosure>
    </div>
  ));
}
