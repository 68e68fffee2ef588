/** Scenarios that set no safety option, and that run the same steps on the working tree and on 1.1.0. */
import * as lib from "../../../lib";
import { CONTROL, Coverage, ONCE_IN_GRID, ORDINARY, scenario, Workspace } from "../../lab";
import { lastRelease, Library } from "../../releases/releases";

export interface Mended<T> {
  /** Returns what a user would see. */
  steps: (ws: Workspace, library: Library) => Promise<T>;
  /** What they saw with 1.1.0. */
  released: T;
  now: T;
  /** Goes on with the working tree alone, as from a stop to its remedy. */
  afterwards?: (ws: Workspace) => Promise<unknown>;
  coverage?: Coverage;
  /** For a slow provider: 1.1.0 then runs in the full grid only. */
  slow?: boolean;
}

export function mended<T>(
  name: string,
  { steps, released, now, afterwards, coverage = ORDINARY, slow }: Mended<T>,
): void {
  scenario(
    name,
    async (ws) => {
      expect(await steps(ws, lib)).toEqual(now);
      await afterwards?.(ws);
    },
    coverage,
  );
  scenario(
    `not so in 1.1.0: ${name}`,
    async (ws) => expect(await steps(ws, lastRelease())).toEqual(released),
    slow ? ONCE_IN_GRID : CONTROL,
  );
}

/** Applies with plain Terraform and no review, and says whether that succeeded. */
export async function applies(ws: Workspace, ...args: string[]): Promise<boolean> {
  return (await ws.run("apply", "-auto-approve", ...args)).ok;
}

export type Strategy = "inPlace" | "overlap" | "keepPrevious";

export function strategyOf({ Duration, RotationStrategy }: Library, name?: Strategy) {
  return {
    inPlace: undefined,
    overlap: RotationStrategy.overlap({ grace: Duration.seconds(0) }),
    keepPrevious: RotationStrategy.keepPrevious({ duration: Duration.days(7) }),
  }[name ?? "inPlace"];
}

export type UserOptions = Omit<Partial<lib.RotatingDbUserProps>, "strategy"> & {
  strategy?: Strategy;
  delivery?: Partial<lib.KubernetesSecretOptions>;
};

/** A PostgreSQL user with a copy in the Secret `db`. */
export function user(ws: Workspace, library: Library, { strategy, delivery, ...props }: UserOptions = {}): Workspace {
  ws.synth((stack) =>
    new library.RotatingDbUser(stack, "App", {
      engine: library.DbEngine.postgreSql(),
      username: ws.id,
      strategy: strategyOf(library, strategy),
      ...props,
    }).deliverTo(library.Delivery.kubernetesSecret({ namespace: ws.id, name: "db", ...delivery })),
  );
  return ws;
}

export const secret = (ws: Workspace) => ws.kubernetes.secret(ws.id, "db");

/** All that Terraform has printed, on one line. */
export const printed = (ws: Workspace) => ws.transcript.replace(/\s+/g, " ");
