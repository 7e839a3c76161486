import type { ComponentProps } from "react";

interface Props extends Omit<ComponentProps<"button">, "onClick"> {
  busy?: boolean;
  onClick: () => void;
}

/** Ignores clicks while its request is pending. Unlike a disabled button, it keeps the focus. */
export function BusyButton({ busy, onClick, ...props }: Props) {
  return <button type="button" aria-disabled={busy} onClick={() => busy || onClick()} {...props} />;
}
