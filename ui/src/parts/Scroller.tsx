import type { ReactNode } from "react";

/** A box that scrolls and may hold no control, so that the keyboard must be able to stop on it. */
export function Scroller(props: { className: string; children: ReactNode }) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: as above
  return <div tabIndex={0} {...props} />;
}
