import { type UseQueryOptions, useQueries } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { Empty } from "../../parts/Empty";
import { ProblemNote } from "../../parts/ProblemNote";
import { VirtualList } from "../../parts/VirtualList";

export const ROW_HEIGHT = 34;
const PAGE_SIZE = 500;
const SEARCHED_PAGE_SIZE = 5000;
/** A page is asked for this many rows before it is needed. */
const AHEAD = 100;

interface Props<T> {
  label: string;
  total: number;
  page: (after: number, limit: number) => UseQueryOptions<T[], Error, T[], (string | number)[]>;
  keep?: (item: T) => boolean;
  row: (item: T) => ReactNode;
}

/** A long list that fetches only the pages in view, or all of them to filter by `keep`. */
export function PagedList<T>({ label, total, page, keep, row }: Props<T>) {
  const size = keep ? SEARCHED_PAGE_SIZE : PAGE_SIZE;
  const pageOf = (index: number) => Math.floor(index / size);
  // As page numbers, so that scrolling within a page changes nothing here.
  const [firstDrawn, setFirstDrawn] = useState(0);
  const [lastDrawn, setLastDrawn] = useState(0);
  const onRange = useCallback((first: number, last: number) => {
    setFirstDrawn(Math.floor(Math.max(first - AHEAD, 0) / PAGE_SIZE));
    setLastDrawn(Math.floor((last + AHEAD) / PAGE_SIZE));
  }, []);
  const [from, to] = keep ? [0, pageOf(total)] : [firstDrawn, lastDrawn];
  const pages = useQueries({
    queries: Array.from({ length: to - from + 1 }, (_, it) => page((from + it) * size, size)),
  });
  const read = pages.filter((it) => !it.isPending).length;
  const kept = keep && pages.flatMap((it) => it.data?.filter(keep) ?? []);
  const error = pages.find((it) => it.error && !it.data)?.error;
  const isSearching = keep && read < pages.length;
  if (kept?.length === 0 && !error && !isSearching) {
    return <Empty icon={SearchX} title="Nothing matches" />;
  }
  return (
    <>
      <ProblemNote error={error} />
      {isSearching && (
        <p className="toolbar soft loading" role="status">
          Searched {Math.floor((100 * read) / pages.length)}%…
        </p>
      )}
      <VirtualList
        follows={!isSearching}
        label={label}
        count={kept?.length ?? total}
        rowHeight={ROW_HEIGHT}
        onRange={onRange}
        row={(index) => {
          const item = kept ? kept[index] : pages[pageOf(index) - from]?.data?.[index % PAGE_SIZE];
          return item && row(item);
        }}
      />
    </>
  );
}
