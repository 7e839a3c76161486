import { useMatch, useNavigate } from "@tanstack/react-router";

/** The runs that the address sets side by side; undefined on any other page. */
export function useCompared() {
  const match = useMatch({ from: "/compare", shouldThrow: false });
  const navigate = useNavigate();
  if (!match) return undefined;
  const ids = [...new Set<string>(match.search.runs?.split(",").filter(Boolean))];
  function toggle(id: string) {
    // An address that was typed may hold only the start of an id.
    const others = ids.filter((it) => !id.startsWith(it));
    const runs = others.length < ids.length ? others : [...ids, id];
    navigate({ to: "/compare", search: { runs: runs.join(",") }, replace: true });
  }
  return { ids, toggle, has: (id: string) => ids.some((it) => id.startsWith(it)) };
}
