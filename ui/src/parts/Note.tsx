import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Look } from "./StateMark";

interface Props {
  icon: LucideIcon;
  tone?: Look["tone"];
  children: ReactNode;
}

/** Something to know that is no failure. A good one is the outcome of an action, and is announced. */
export function Note({ icon: Icon, tone = "plain", children }: Props) {
  return (
    <div className="problem" data-tone={tone} role={tone === "good" ? "status" : undefined}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}
