import { type UseQueryOptions, useQueries } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { PAGE_SIZE } from "../../api/queries";
import { Empty } from "../../parts/Empty";
import { Loading } from "../../parts/Loaded";
import { ProblemNote } from "../../parts/ProblemNote";
import { VirtualList } from "../../parts/VirtualList";

export const ROW_HEIGHT = 34;

interface Props<T> {
  label: string;
  total: number;
  page: (after: number) => UseQueryOptions<T[], Error, T[], (string | number)[]>;
  keep?: (item: T) => boolean;
  row: (item: T) => ReactNode;
}

/** A long list that fetches only the pages in view, or all of them to filter by `keep`. */
export function PagedList<T>({ label, total, page, keep, row }: Props<T>) {
  const pageOf = (index: number) => Math.floor(index / PAGE_SIZE);
  const [drawn, setDrawn] = useState({ first: 0, last: 0 });
  const onRange = useCallback((first: number, last: number) => setDrawn({ first, last }), []);
  const [from, to] = keep ? [0, pageOf(total)] : [pageOf(drawn.first), pageOf(drawn.last)];
  const pages = useQueries({
    queries: Array.from({ length: to - from + 1 }, (_, it) => page((from + it) * PAGE_SIZE)),
  });
  const kept = keep && pages.flatMap((it) => it.data?.filter(keep) ?? []);
  const error = pages.find((it) => it.error && !it.data)?.error;
  if (kept?.length === 0 && !error) {
    return pages.some((it) => it.isPending) ? (
      <Loading />
    ) : (
      <Empty icon={SearchX} title="Nothing matches" />
    );
  }
  return (
    <>
      <ProblemNote error={error} />
      <VirtualList
        follows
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
