import { useEffect, useRef } from "react";
import type { Typeset } from "../api/schema";

/** Typeset once KaTeX has loaded. Until then, or if KaTeX cannot read it, it is plain text. */
export function Formula({ of: { latex, text } }: { of: Typeset }) {
  const holder = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    const element = holder.current;
    if (!element) return;
    const showPlain = () => element.replaceChildren(text);
    showPlain();
    import("./typeset").then(({ typeset }) => typeset(latex, element)).catch(showPlain);
  }, [latex, text]);
  return <span className="formula" ref={holder} />;
}
