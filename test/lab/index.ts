/** What a scenario imports. */
import { Tool } from "./environment";
import { Workspace } from "./workspace";

export * as postgres from "./postgres";
export { lab } from "./lab";
export { Workspace };
export type { Tool };

/** The tools that every scenario runs on. */
export const TOOLS: Tool[] = ["terraform", "opentofu"];

/** Those, and the oldest supported Terraform. */
export const ALL_TOOLS: Tool[] = [...TOOLS, "terraform-1.5"];

/**
 * Declares a test on each tool, each in a new workspace. `LAB_TOOLS=terraform` narrows a run to the tools it lists.
 */
export function scenario(name: string, body: (ws: Workspace) => Promise<void>, tools: Tool[] = TOOLS): void {
  for (const tool of tools) {
    const selected = process.env.LAB_TOOLS?.split(",").includes(tool) ?? true;
    (selected ? test : test.skip)(`${name} [${tool}]`, async () => {
      const ws = await Workspace.create(tool);
      try {
        await body(ws);
      } finally {
        ws.close();
      }
    });
  }
}

/** The arguments of the remedies that a failed run printed. Throws if it printed none. */
export function remedies(output: string): string[] {
  const found = [...output.matchAll(/Run:\s+terraform\s+apply\s+(-replace=[\w.-]*\w)/g)].map((match) => match[1]);
  if (found.length === 0) {
    throw new Error(`The run printed no remedy:\n${output}`);
  }
  return [...new Set(found)];
}
