import { useQuery } from "@tanstack/react-query";
import { Outlet } from "@tanstack/react-router";
import { Unplug } from "lucide-react";
import { troubleOf } from "../api/problem";
import { runsQuery } from "../api/queries";
import { Sidebar } from "./Sidebar";

export function Frame() {
  const { error } = useQuery(runsQuery);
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
