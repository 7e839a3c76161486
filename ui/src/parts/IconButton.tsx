import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface Props extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, className = "", ...props }: Props) {
  return (
    <button
      type="button"
      className={`quiet icon ${className}`}
      aria-label={label}
      title={label}
      {...props}
    >
      <Icon />
    </button>
  );
}
