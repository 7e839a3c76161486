import { useQuery } from "@tanstack/react-query";
import { Outlet } from "@tanstack/react-router";
import { Unplug } from "lucide-react";
import { useEffect } from "react";
import { troubleOf } from "../api/problem";
import { queryClient, runsQuery } from "../api/queries";
import { Sidebar } from "./Sidebar";
import { useShell } from "./useShell";

export function Frame() {
  useShell();
  const { error } = useQuery(runsQuery);
  const isAway = Boolean(error);
  useEffect(() => {
    // Anything may have changed by the time that the API is back.
    if (isAway) return () => void queryClient.invalidateQueries();
  }, [isAway]);
  return (
    <div className="frame">
      <button
        type="button"
        className="skip"
        onClick={() => document.querySelector("main")?.focus()}
      >
        Skip to the page
      </button>
      <Sidebar />
      <main tabIndex={-1}>
        {error && (
          <p className="offline" role="alert" data-tone="warn">
            <Unplug />
            {troubleOf(error).message} What you see may be out of date. Trying again…
          </p>
        )}
        <Outlet />
      </main>
    </div>
  );
}
