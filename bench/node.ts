/** The benchmarks that need Node alone. */
import { execFileSync } from "child_process";
import * as path from "path";
import { medians, printTable } from "./measure";
import { benchPlanReview } from "./plan-review";

const node = (...args: string[]) =>
  JSON.parse(execFileSync(process.execPath, args, { cwd: path.join(__dirname, ".."), encoding: "utf8" }));

export async function synthesis(): Promise<void> {
  const rows = [];
  for (const count of [100, 1000, 10000]) {
    const emitted = new Set<string>();
    const once = (job: string) => () => {
      const { resources, seconds, megabytes } = node("--import", "tsx", "bench/synth-once.ts", job, `${count}`);
      emitted.add(resources);
      return { seconds, megabytes };
    };
    const [hand, library, checked] = await medians(count < 10000 ? 3 : 1, ["sound", "library", "checked"].map(once));
    if (emitted.size !== 1) {
      throw new Error(`The jobs emit different resources:\n${[...emitted].join("\n")}`);
    }
    const compared = (key: "seconds" | "megabytes") => [hand[key], library[key], library[key] / hand[key]];
    rows.push([
      count.toLocaleString("en"),
      ...compared("seconds"),
      ...compared("megabytes"),
      checked.seconds,
      checked.megabytes,
    ]);
  }
  printTable(
    [
      "Credentials",
      "By hand, s",
      "Library, s",
      "Ratio",
      "By hand, MB",
      "Library, MB",
      "Ratio",
      "With checks, s",
      "With checks, MB",
    ],
    rows,
  );
}

export async function loading(): Promise<void> {
  const load = (module: string) => () => ({
    ms: node("-p", `const start = performance.now(); require("${module}"); performance.now() - start`),
  });
  const [cdktf, library] = await medians(21, [load("cdktf"), load("./dist")]);
  printTable(["cdktf, ms", "Library with cdktf, ms", "Ratio"], [[cdktf.ms, library.ms, library.ms / cdktf.ms]]);
}

export async function review(): Promise<void> {
  const [result] = await medians(5, [() => ({ ...benchPlanReview() })]);
  const { resources, planMegabytes, seconds, peakMegabytes } = result;
  printTable(["Resources", "Plan, MB", "Time, s", "Peak, MB"], [[resources, planMegabytes, seconds, peakMegabytes]]);
}
