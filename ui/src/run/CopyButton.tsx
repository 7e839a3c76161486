import { CopyPlus } from "lucide-react";
import { useCopy } from "../create/useCopy";
import { BusyButton } from "../parts/BusyButton";
import { ProblemNote } from "../parts/ProblemNote";
import { useRun } from "./useRun";

/** The next step after a run that did not give what was wanted. */
export function CopyButton() {
  const copy = useCopy(useRun().id);
  return (
    <div className="next">
      <BusyButton busy={copy.isPending} onClick={() => copy.mutate()}>
        <CopyPlus /> Copy to a new study
      </BusyButton>
      <ProblemNote error={copy.error} />
    </div>
  );
}
