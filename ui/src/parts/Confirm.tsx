import type { ReactNode, SubmitEvent } from "react";
import { Modal } from "./Modal";
import { ProblemNote } from "./ProblemNote";

interface Props {
  title: string;
  /** The label of the button that goes ahead. */
  verb: string;
  /** The label of the one that does not. */
  refusal?: string;
  danger?: boolean;
  /** Whether something is still missing. */
  disabled?: boolean;
  /** The request that going ahead makes. The dialog stays until it is answered. */
  request?: { isPending: boolean; error: unknown };
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog that asks before something is done. */
export function Confirm({
  title,
  verb,
  refusal = "Cancel",
  danger,
  disabled,
  request,
  children,
  ...on
}: Props) {
  const isBusy = request?.isPending;
  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!isBusy) on.onConfirm();
  }
  return (
    <Modal title={title} onClose={() => isBusy || on.onClose()}>
      <form className="stack" onSubmit={submit}>
        {children}
        <footer className="wrap">
          <ProblemNote error={request?.error} />
          <button type="button" disabled={isBusy} onClick={on.onClose}>
            {refusal}
          </button>
          <button
            type="submit"
            className={danger ? "danger" : "primary"}
            disabled={disabled}
            aria-disabled={isBusy}
          >
            {verb}
          </button>
        </footer>
      </form>
    </Modal>
  );
}

/** A dialog that only tells. */
export function Notice({
  title,
  onClose,
  children,
}: Pick<Props, "title" | "onClose" | "children">) {
  return (
    <Modal title={title} onClose={onClose}>
      {children}
      <footer>
        <button type="button" onClick={onClose}>
          Close
        </button>
      </footer>
    </Modal>
  );
}
