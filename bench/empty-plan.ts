/** The time of an empty plan, on real PostgreSQL and kube-apiserver. */
import { faulty, Job } from "./hand-written";
import { library } from "./library";
import { medians, printTable } from "./measure";
import { Workspace } from "../test/lab";

const USERS = 200;

export async function emptyPlan(): Promise<void> {
  const rows = [];
  for (const tool of ["terraform", "opentofu"] as const) {
    const applied = async (job: Job) => {
      const ws = await Workspace.create(tool);
      ws.untune();
      ws.synth((stack) => job(stack, USERS, ws.id));
      await ws.converge();
      return async () => {
        const start = performance.now();
        await ws.requireEmptyPlan();
        return { seconds: (performance.now() - start) / 1000 };
      };
    };
    const [raw, construct] = await medians(3, [await applied(faulty), await applied(library)]);
    rows.push([tool, raw.seconds, construct.seconds, construct.seconds / raw.seconds]);
  }
  printTable(["Tool", "Raw, s", "Library, s", "Ratio"], rows);
}
