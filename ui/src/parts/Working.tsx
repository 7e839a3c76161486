import { useQuery } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import { tasksQuery } from "../api/queries";

interface Props {
  /** What the task works on: `storage`, `zip`, `model` or a plugin's id. */
  subject: string;
  /** Said until the task has something to say. */
  children: string;
}

/** The progress of a long request. Render it only while the request is pending: it polls. */
export function Working({ subject, children }: Props) {
  const task = useQuery(tasksQuery).data?.findLast((it) => it.subject === subject);
  return (
    <p className="working row" role="status">
      <LoaderCircle className="spin" />
      <span className="clipped">{task?.message ?? children}</span>
    </p>
  );
}
