// One tab stop for a whole virtual list; the arrow keys move within it.

import type { Virtualizer } from "@tanstack/react-virtual";
import { type FocusEvent, type KeyboardEvent, useLayoutEffect, useRef } from "react";

const CONTROL = "a, input";

export function useRoving(list: Virtualizer<HTMLDivElement, Element>, rowHeight: number) {
  const current = useRef(0);
  /** Whether the current row is to get the focus once it is drawn. */
  const isAwaited = useRef(false);

  function settle() {
    const controls = [...(list.scrollElement?.querySelectorAll<HTMLElement>(CONTROL) ?? [])];
    const at = (index?: number) => controls.find((it) => indexOf(it) === index);
    const wanted = at(current.current);
    const stop = wanted ?? at(list.range?.startIndex) ?? controls[0];
    for (const control of controls) control.tabIndex = control === stop ? 0 : -1;
    if (wanted && isAwaited.current) {
      isAwaited.current = false;
      wanted.focus({ preventScroll: true });
    }
  }
  useLayoutEffect(settle);

  return {
    onFocus({ target }: FocusEvent) {
      current.current = indexOf(target);
      settle();
    },
    onKeyDown(event: KeyboardEvent) {
      const { count } = list.options;
      const page = Math.floor((list.scrollElement?.clientHeight ?? 0) / rowHeight);
      const steps = {
        ArrowDown: 1,
        ArrowUp: -1,
        PageDown: page,
        PageUp: -page,
        End: count,
        Home: -count,
      };
      const step = new Map(Object.entries(steps)).get(event.key);
      if (!step || event.altKey || event.metaKey) return;
      event.preventDefault();
      current.current = Math.min(Math.max(current.current + step, 0), count - 1);
      isAwaited.current = true;
      list.scrollToIndex(current.current);
      settle();
    },
  };
}

function indexOf(control: Element): number {
  return Number(control.closest("li")?.getAttribute("aria-posinset")) - 1;
}
