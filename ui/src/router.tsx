// The address of each page and tab.

import {
  createRootRoute,
  createRoute,
  createRouter,
  Link,
  lazyRouteComponent,
  Navigate,
} from "@tanstack/react-router";
import { Compass } from "lucide-react";
import { CreatePage } from "./create/CreatePage";
import { Frame } from "./frame/Frame";
import { Empty } from "./parts/Empty";
import { ProblemNote } from "./parts/ProblemNote";
import { ControlRoom } from "./run/control/ControlRoom";
import { RunPage } from "./run/RunPage";
import { Artifacts } from "./run/tabs/Artifacts";
import { Exchanges } from "./run/tabs/Exchanges";
import { Jobs } from "./run/tabs/Jobs";
import { Report } from "./run/tabs/Report";
import { Timeline } from "./run/tabs/Timeline";
import { SettingsPage } from "./settings/SettingsPage";

const root = createRootRoute({ component: Frame });

const run = createRoute({
  getParentRoute: () => root,
  path: "runs/$runId",
  component: RunPage,
  remountDeps: ({ params }) => params.runId,
  // `item` is what the detail pane shows: a job (j1), artifact (a1), event (e1) or exchange (x1).
  validateSearch: ({ item }): { item?: string } => ({
    item: typeof item === "string" && /^[jaex][1-9]\d*$/.test(item) ? item : undefined,
  }),
});

const settings = createRoute({
  getParentRoute: () => root,
  path: "settings",
  component: SettingsPage,
});

const page = { getParentRoute: () => settings };
const tab = { getParentRoute: () => run };
const ModelsPage = lazyRouteComponent(() => import("./settings/models/ModelsPage"), "ModelsPage");
const PluginsPage = lazyRouteComponent(
  () => import("./settings/plugins/PluginsPage"),
  "PluginsPage",
);
const StoragePage = lazyRouteComponent(
  () => import("./settings/storage/StoragePage"),
  "StoragePage",
);
const Flow = lazyRouteComponent(() => import("./run/tabs/Flow"), "Flow");

export const router = createRouter({
  routeTree: root.addChildren([
    createRoute({ getParentRoute: () => root, path: "/", component: CreatePage }),
    createRoute({
      getParentRoute: () => root,
      path: "compare",
      component: lazyRouteComponent(() => import("./compare/ComparePage"), "ComparePage"),
      validateSearch: ({ runs }): { runs?: string } => ({ runs: runs as string | undefined }),
    }),
    settings.addChildren([
      createRoute({
        ...page,
        path: "/",
        component: () => <Navigate to="/settings/plugins" replace />,
      }),
      createRoute({
        ...page,
        path: "plugins",
        component: PluginsPage,
        validateSearch: ({ open }): { open?: string } => ({ open: open as string | undefined }),
      }),
      createRoute({ ...page, path: "storage", component: StoragePage }),
      createRoute({ ...page, path: "models", component: ModelsPage }),
    ]),
    run.addChildren([
      createRoute({ ...tab, path: "/", component: ControlRoom }),
      createRoute({ ...tab, path: "timeline", component: Timeline }),
      createRoute({ ...tab, path: "flow", component: Flow }),
      createRoute({ ...tab, path: "artifacts", component: Artifacts }),
      createRoute({ ...tab, path: "jobs", component: Jobs }),
      createRoute({ ...tab, path: "model", component: Exchanges }),
      createRoute({ ...tab, path: "report", component: Report }),
    ]),
  ]),
  // Plain strings: by default, an id that happens to be all digits would be read as a number.
  parseSearch: (text) => Object.fromEntries(new URLSearchParams(text)),
  stringifySearch(search) {
    const given = Object.entries(search).filter(([, value]) => value);
    return given.length > 0 ? `?${new URLSearchParams(given)}`.replaceAll("%2C", ",") : "";
  },
  defaultErrorComponent: ({ error }) => (
    <div className="padded">
      <ProblemNote error={error} />
    </div>
  ),
  defaultNotFoundComponent: () => (
    <Empty icon={Compass} title="There is no such page">
      <Link to="/">Start a new study</Link>, or choose a run from the list.
    </Empty>
  ),
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
