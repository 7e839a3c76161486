import { type ComponentProps, lazy, Suspense } from "react";
import { Loading } from "../../parts/Loaded";

const Preview = lazy(() => import("./Preview"));

/** Loads the CSV parser only when something is previewed. */
export function LazyPreview(props: ComponentProps<typeof Preview>) {
  return (
    <Suspense fallback={<Loading />}>
      <Preview {...props} />
    </Suspense>
  );
}
