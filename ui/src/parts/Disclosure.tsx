import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface Props {
  title: string;
  /** A function is called only while it is open. */
  children: ReactNode | (() => ReactNode);
}

export function Disclosure({ title, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details
      onToggle={(event) => setOpen(event.currentTarget.open)}
      // A field that holds the form back must be in view.
      onInvalidCapture={(event) => event.currentTarget.setAttribute("open", "")}
    >
      <summary>
        <ChevronRight />
        {title}
      </summary>
      {typeof children === "function" ? isOpen && children() : children}
    </details>
  );
}

const LONGEST_JSON = 200_000;

export function RawJson({ of, title = "Raw JSON" }: { of: unknown; title?: string }) {
  function shown() {
    const text = JSON.stringify(of, null, 2);
    return <pre>{text.length > LONGEST_JSON ? `${text.slice(0, LONGEST_JSON)}\n…` : text}</pre>;
  }
  return <Disclosure title={title}>{shown}</Disclosure>;
}
