/** A team's stack: PostgreSQL users on one schedule, each with a Secret of its name. */
import { TerraformStack } from "cdktf";
import * as lib from "../../../lib";
import { postgres, Workspace } from "../../lab";
import { Strategy, strategyOf } from "../defaults/support";

export const STRATEGIES: Strategy[] = ["inPlace", "overlap", "keepPrevious"];

/** A window of six hours whose middle is so many days from now. */
export function windowIn(days: number, timeZone = "Europe/Berlin"): lib.RotationWindow {
  const at = (hours: number, options: Intl.DateTimeFormatOptions) =>
    new Date(Date.now() + (days * 24 + hours) * 36e5).toLocaleString("en-GB", { timeZone, ...options });
  const [from, to] = [-3, 3].map((hours) => at(hours, { timeStyle: "short" }));
  return { days: [at(-3, { weekday: "long" }).toUpperCase() as lib.Weekday], from, to, timeZone };
}

export const dayIn = (days: number) => new Date(Date.now() + days * 864e5).toISOString().slice(0, 10);

export interface Member extends Omit<Partial<lib.RotatingDbUserProps>, "strategy"> {
  strategy?: Strategy;
  labels?: Record<string, string>;
}

export class Team {
  schedule: lib.RotationScheduleProps = {};
  more?: (stack: TerraformStack, users: Record<string, lib.RotatingDbUser>, schedule: lib.RotationSchedule) => unknown;
  private known: Record<string, postgres.Login> = {};

  constructor(
    readonly ws: Workspace,
    readonly members: Record<string, Member> = Object.fromEntries(
      STRATEGIES.map((strategy) => [strategy, { strategy }]),
    ),
  ) {}

  synth(schedule = this.schedule, library = lib): Workspace {
    this.schedule = schedule;
    const { ws } = this;
    ws.synth((stack) => {
      const shared = new library.RotationSchedule(stack, "Monthly", { every: library.Duration.days(30), ...schedule });
      const users = Object.entries(this.members).map(([id, { strategy, labels, ...props }]) => {
        const name = id.toLowerCase();
        const user = new library.RotatingDbUser(stack, id, {
          engine: library.DbEngine.postgreSql(),
          username: `${ws.id}${name}`,
          schedule: shared,
          strategy: strategyOf(library, strategy),
          ...props,
        });
        user.deliverTo(library.Delivery.kubernetesSecret({ namespace: ws.id, name, labels }));
        return [id, user];
      });
      this.more?.(stack, Object.fromEntries(users), shared);
    });
    return ws;
  }

  async start(schedule = this.schedule, library = lib): Promise<this> {
    await this.synth(schedule, library).apply();
    await this.rotated();
    return this;
  }

  held(id: string): Promise<postgres.Login> {
    return this.ws.kubernetes.secret(this.ws.id, id.toLowerCase());
  }

  /** Whose Secret has changed since the last call. Requires that every Secret holds a login that works. */
  async rotated(): Promise<string[]> {
    const before = this.known;
    const ids = Object.keys(this.members);
    this.known = Object.fromEntries(await Promise.all(ids.map(async (id) => [id, await this.held(id)])));
    expect(await Promise.all(ids.map((id) => postgres.logsIn(this.known[id])))).not.toContain(false);
    return ids.filter((id) => this.known[id].password !== before[id]?.password);
  }

  /** One plain apply and an empty plan. Returns who has rotated. */
  async converge(schedule = this.schedule): Promise<string[]> {
    await this.synth(schedule).converge();
    return this.rotated();
  }

  async status(...args: string[]) {
    const { code, stdout } = await this.ws.cli("status", "-f", "json", ...args);
    const rows: { path: string }[] = JSON.parse(stdout).credentials;
    return { code, ...Object.fromEntries(rows.map((row) => [row.path.replace("Stack/", ""), row])) };
  }
}

/** Runs a command with nobody to ask, requires its exit code, and returns the output. */
export async function command(ws: Workspace, code: number, ...args: string[]): Promise<string> {
  const result = await ws.cli(...args, "--auto-approve");
  if (result.code !== code) {
    throw new Error(`The exit code is ${result.code}, not ${code}:\n${result.output.slice(-6000)}`);
  }
  return result.output;
}
