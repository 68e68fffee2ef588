/** What a scenario imports. */
import { CONTROL, Coverage, ORDINARY, selected } from "./grid";
import { recordUses } from "./uses";
import { Workspace } from "./workspace";

export * from "./cloud";
export * from "./grid";
export * as postgres from "./postgres";
export { lab } from "./lab";
export { Stacks } from "./stacks";
export { Workspace };

/** Declares a test on each platform that it covers, each in a new workspace. */
export function scenario(
  name: string,
  body: (ws: Workspace) => Promise<void>,
  coverage: Coverage = ORDINARY,
  declare: jest.It = test,
): void {
  for (const platform of coverage.grid) {
    (selected(platform, coverage, name) ? declare : test.skip)(`${name} [${platform}]`, async () => {
      const ws = await Workspace.create(platform);
      try {
        await body(ws);
        recordUses(ws.uses);
      } finally {
        ws.close();
      }
    });
  }
}

/** Declares a scenario that shows a fault of the raw resources, and so runs none of the library. */
export function control(name: string, body: (ws: Workspace) => Promise<void>): void {
  scenario(`raw: ${name}`, body, CONTROL);
}

/** Requires that the plan stops, and converges with the remedies that it printed. Returns what the stop said. */
export async function confirmed(ws: Workspace): Promise<string> {
  const stop = await ws.failedPlan();
  ws.expectAlarm();
  await ws.converge(...remedies(stop));
  return stop;
}

/** The arguments of the remedies that a failed run printed. Throws if it printed none. */
export function remedies(output: string): string[] {
  const found = [...output.matchAll(/Run:\s+terraform\s+apply\s+(-replace=[\w.-]*\w(?:\[0\])?)/g)].map(
    (match) => match[1],
  );
  if (found.length === 0) {
    throw new Error(`The run printed no remedy:\n${output}`);
  }
  return [...new Set(found)];
}
