import { TerraformResource, TerraformStack, TerraformVariable } from "cdktf";
import type { Coverage, Workspace } from "../../lab";
import type { Vault } from "../../lab/vault";
import type { Library } from "../releases";

export interface Site {
  /** Unique on every server, and the name of a Kubernetes namespace. */
  id: string;
  /** A new value rotates every credential of the program. */
  trigger: string;
  /** Where the program runs. A program that is only recorded has none. */
  ws?: Workspace;
}

export interface Program {
  /** How the upgrade scenario runs it. Without this, the program is only recorded. */
  run?: {
    coverage?: Coverage;
    /** Set if the site's `trigger` edits a secret or an argument. The nightly job refuses that. */
    isEdit?: boolean;
    /** Where it also runs with a rotation due. A program with no schedule has none. */
    due?: Coverage;
    /** Declares the providers that the lab does not add by itself. */
    providers?(stack: TerraformStack, vault: Vault): void;
    /** Makes a rotation fail. May return a function that ends the fault. */
    fail?(ws: Workspace): Promise<(() => Promise<unknown>) | void> | void;
    /** Creates what exists beforehand, on the servers or in state. */
    prepare?(ws: Workspace, lib: Library, vault: Vault): Promise<unknown> | void;
    /** Requires that each consumer holds the live credential, and returns the credentials. */
    live(ws: Workspace, vault: Vault): Promise<string[]> | string[];
  };
  build(lib: Library, stack: TerraformStack, site: Site): void;
}

const isReleased = (lib: Library) => !("ChangeMarker" in lib);

/** Props that a step of the changelog adds. A release runs without them. */
export const added = <T extends object>(lib: Library, props: T) => (isReleased(lib) ? {} : props) as T;

/** Props that a step of the changelog removes. */
export const removed = (lib: Library, props: () => object) => (isReleased(lib) ? props() : {});

export const KEY = { arn: "arn:aws:kms:us-east-1:123456789012:key/11111111-2222-3333-4444-555555555555" };

export const variable = (stack: TerraformStack, name: string, value: unknown) =>
  new TerraformVariable(stack, name, { default: value });

export const overlap = (lib: Library) => lib.RotationStrategy.overlap({ grace: lib.Duration.seconds(1) });

export const strategies = (lib: Library) => ({
  plain: lib.RotationStrategy.inPlace(),
  overlap: overlap(lib),
  keep: lib.RotationStrategy.keepPrevious({ duration: lib.Duration.days(7) }),
});

export const schedule = (lib: Library, stack: TerraformStack, trigger: string) =>
  new lib.RotationSchedule(stack, "Schedule", { every: lib.Duration.days(90), trigger });

/** A resource that has no binding, written without the library. */
export function raw(stack: TerraformStack, type: string, name: string, body: object): TerraformResource {
  const resource = new TerraformResource(stack, name, { terraformResourceType: type });
  Object.entries(body).forEach(([key, value]) => resource.addOverride(key, value));
  return resource;
}
