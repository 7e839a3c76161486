import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, type ReactNode, useEffect, useRef } from "react";
import { useRoving } from "./useRoving";

interface Props {
  label: string;
  count: number;
  rowHeight: number;
  row: (index: number) => ReactNode;
  /** Told the first and the last row that are drawn. */
  onRange?: (first: number, last: number) => void;
  /** Whether a reader at the end stays there as rows are added. */
  follows?: boolean;
}

/** Scrolling draws only the rows that come into view. */
const Row = memo(({ row, index }: Pick<Props, "row"> & { index: number }) => row(index));

/** A list that draws only the rows in view. */
export function VirtualList({ label, count, rowHeight, row, onRange, follows }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const drawnHeight = useRef(Infinity);
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 12,
  });
  const roving = useRoving(list, rowHeight);
  const items = list.getVirtualItems();
  const [first, last] = [items[0]?.index ?? 0, items.at(-1)?.index ?? 0];
  useEffect(() => onRange?.(first, last), [onRange, first, last]);
  useEffect(() => {
    const view = scroller.current;
    const wasAtEnd = view && view.scrollTop + view.clientHeight >= drawnHeight.current - 1;
    if (follows && wasAtEnd) view.scrollTop = view.scrollHeight;
    drawnHeight.current = count * rowHeight;
  }, [count, rowHeight, follows]);
  return (
    <div className="virtual" ref={scroller}>
      <ul aria-label={label} style={{ height: list.getTotalSize() }} {...roving}>
        {items.map(({ index, start }) => (
          <li
            key={index}
            aria-posinset={index + 1}
            aria-setsize={count}
            style={{ top: start, height: rowHeight }}
          >
            <Row row={row} index={index} />
          </li>
        ))}
      </ul>
    </div>
  );
}
