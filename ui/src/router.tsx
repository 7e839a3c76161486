// The address of each page and tab.

import {
  createRootRoute,
  createRoute,
  createRouter,
  Link,
  lazyRouteComponent,
} from "@tanstack/react-router";
import { Compass } from "lucide-react";
import { CreatePage } from "./create/CreatePage";
import { Frame } from "./frame/Frame";
import { Empty } from "./parts/Empty";
import { ProblemNote } from "./parts/ProblemNote";
import { ControlRoom } from "./run/control/ControlRoom";
import { RunPage } from "./run/RunPage";
import { Artifacts } from "./run/tabs/Artifacts";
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
  // `item` is what the detail pane shows: a job (j1), an artifact (a1) or an event (e1).
  validateSearch: ({ item }): { item?: string } => ({
    item: typeof item === "string" && /^[jae][1-9]\d*$/.test(item) ? item : undefined,
  }),
});

const tab = { getParentRoute: () => run };
const Flow = lazyRouteComponent(() => import("./run/tabs/Flow"), "Flow");

export const router = createRouter({
  routeTree: root.addChildren([
    createRoute({ getParentRoute: () => root, path: "/", component: CreatePage }),
    createRoute({ getParentRoute: () => root, path: "settings", component: SettingsPage }),
    run.addChildren([
      createRoute({ ...tab, path: "/", component: ControlRoom }),
      createRoute({ ...tab, path: "timeline", component: Timeline }),
      createRoute({ ...tab, path: "flow", component: Flow }),
      createRoute({ ...tab, path: "artifacts", component: Artifacts }),
      createRoute({ ...tab, path: "jobs", component: Jobs }),
      createRoute({ ...tab, path: "report", component: Report }),
    ]),
  ]),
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
