import { CopyPlus } from "lucide-react";
import { useCopy } from "../create/useCopy";
import { ProblemNote } from "../parts/ProblemNote";
import { useRun } from "./useRun";

/** The next step after a run that did not give what was wanted. */
export function CopyButton() {
  const copy = useCopy(useRun().id);
  return (
    <div className="next">
      <button
        type="button"
        aria-disabled={copy.isPending}
        onClick={() => copy.isPending || copy.mutate()}
      >
        <CopyPlus /> Copy to a new study
      </button>
      <ProblemNote error={copy.error} />
    </div>
  );
}
