import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

export function Disclosure({ title, children }: { title: string; children: ReactNode }) {
  return (
    // A field that holds the form back must be in view.
    <details onInvalidCapture={(event) => event.currentTarget.setAttribute("open", "")}>
      <summary>
        <ChevronRight />
        {title}
      </summary>
      {children}
    </details>
  );
}

export function RawJson({ of }: { of: unknown }) {
  return (
    <Disclosure title="Raw JSON">
      <pre>{JSON.stringify(of, null, 2)}</pre>
    </Disclosure>
  );
}
