// Choosing what the detail pane shows.

import { useQuery } from "@tanstack/react-query";
import { Link, useMatch, useNavigate, useSearch } from "@tanstack/react-router";
import type { FocusEventHandler, ReactNode } from "react";
import { artifactsQuery } from "../../api/queries";
import { useRun } from "../useRun";

export function useItem() {
  const { item } = useSearch({ from: "/runs/$runId" });
  const navigate = useNavigate();
  return [item, (next?: string) => void navigate({ to: ".", search: { item: next } })] as const;
}

export function ItemLink({
  item,
  ...props
}: {
  item: string;
  className?: string;
  onFocus?: FocusEventHandler;
  children: ReactNode;
}) {
  // The Control Room has no pane of its own.
  const isControlRoom = useMatch({ from: "/runs/$runId/", shouldThrow: false });
  const tab = item.startsWith("j") ? "./jobs" : "./artifacts";
  if (isControlRoom) return <Link from="/runs/$runId" to={tab} search={{ item }} {...props} />;
  return <Link to="." search={{ item }} {...props} />;
}

export function ArtifactLinks({ ids }: { ids: string[] }) {
  const artifacts = useQuery(artifactsQuery(useRun().id)).data;
  return [...new Set(ids)].map((id) => (
    <div key={id}>
      <ItemLink item={id}>{artifacts?.find((it) => it.id === id)?.name ?? id}</ItemLink>
    </div>
  ));
}
