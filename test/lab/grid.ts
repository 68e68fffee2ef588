/** Which scenario runs where. `npm run test:e2e` runs a scenario on one platform, and `npm run test:grid` on all of its. */
import { createHash } from "crypto";

/** A program, and the releases of the real providers that it runs. */
export const PLATFORMS = {
  terraform: { tool: "terraform", providers: "pinned" },
  opentofu: { tool: "opentofu", providers: "pinned" },
  "terraform-1.5": { tool: "terraform-1.5", providers: "pinned" },
  "terraform+current": { tool: "terraform", providers: "current" },
  "opentofu+current": { tool: "opentofu", providers: "current" },
} as const;

export type Platform = keyof typeof PLATFORMS;

export interface Coverage {
  /** Where the scenario runs in the full grid. */
  readonly grid: Platform[];
  /** Where it runs every time: on one of these, which its name decides. So the scenarios share out the platforms. */
  readonly always: Platform[];
}

export const ORDINARY: Coverage = { grid: ["terraform", "opentofu"], always: ["terraform"] };

/** For a slow scenario whose subject a faster one covers too. */
export const GRID_ONLY: Coverage = { ...ORDINARY, always: [] };

/** For a slow scenario about a provider, whose wiring other scenarios run on both programs. */
export const ONCE_IN_GRID: Coverage = { grid: ["terraform"], always: [] };

/** For a fault of the raw resources, which is the provider's and not the program's. */
export const CONTROL: Coverage = { grid: ["terraform"], always: ["terraform"] };

/** For what OpenTofu does in its own way: ephemeral values, `-target`, and several `-replace` options. */
export const BOTH_TOOLS: Coverage = { ...ORDINARY, always: ORDINARY.grid };

/** For wiring that rests on how the program plans and orders changes. Adds the oldest supported Terraform. */
export const ALL_TOOLS: Coverage = {
  grid: ["terraform", "opentofu", "terraform-1.5"],
  always: ["terraform", "opentofu", "terraform-1.5"],
};

/** For the main uses of the real providers. The two platforms have both programs, and both sets of providers. */
export const ALL_PROVIDERS: Coverage = {
  grid: ["opentofu", "terraform+current"],
  always: ["opentofu", "terraform+current"],
};

/** For other uses of the real providers. */
export const CURRENT_PROVIDERS: Coverage = { ...ALL_PROVIDERS, always: ["terraform+current"] };

/** `LAB_TOOLS=opentofu,terraform+current` runs each scenario on those of the listed platforms that its grid has. */
export function selected(platform: Platform, { always }: Coverage, name: string): boolean {
  const turn = createHash("sha256").update(name).digest()[0] % always.length;
  return process.env.LAB_TOOLS?.split(",").includes(platform) ?? (!!process.env.LAB_GRID || always[turn] === platform);
}
