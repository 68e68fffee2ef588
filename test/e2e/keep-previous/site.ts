/** A PostgreSQL user whose props a scenario edits step by step. */
import {
  DbEngine,
  Delivery,
  Duration,
  KeepPreviousOptions,
  RotatingDbUser,
  RotatingDbUserProps,
  Rotation,
  RotationSchedule,
  RotationScheduleProps,
  RotationStrategy,
  Workload,
} from "../../../lib";
import { postgres, Workspace } from "../../lab";
import { Login } from "../../lab/postgres";

export const { days } = Duration;
export const keep = (duration: number, options?: Partial<KeepPreviousOptions>) =>
  RotationStrategy.keepPrevious({ duration: days(duration), ...options });

/**
 * Has rotations choose the same `Recent` latch, which they do half the time. See `last-rotation.ts` in the library.
 *
 * @param oneIn One rotation in so many still chooses the other latch. By default none does.
 */
export function collide(ws: Workspace, oneIn = 2 ** 33): void {
  const choice = /(?<=count\.index == )(parseint\(substr\(sha256.*?, 16\)) % 2/g;
  ws.rewrite = (text) => text.replace(choice, `floor($1 % ${oneIn} / ${oneIn - 1})`);
}

/** The wait for a rollout has its own scenarios. */
const NO_WAIT = { waitForRollout: false };

/** The Secret `plain` holds the current login. With `keepPrevious`, `all` holds the previous and the next one. */
export class Site {
  props: Partial<RotatingDbUserProps> & { every: number; revokeAll?: string; waits?: RotationScheduleProps } = {
    every: 30,
  };

  constructor(readonly ws: Workspace) {}

  async start(props: Partial<Site["props"]>) {
    await Promise.all(
      ["plain", "all"].map((name) => this.ws.kubernetes.createWorkload(this.ws.id, "Deployment", name)),
    );
    await this.edit(props).converge();
    return this.held();
  }

  edit(props: Partial<Site["props"]>) {
    const { ws } = this;
    this.props = { ...this.props, ...props };
    ws.synth((stack) => {
      const schedule = new RotationSchedule(stack, "Schedule", {
        every: days(this.props.every),
        revoke: this.props.revokeAll,
        ...this.props.waits,
      });
      const engine = DbEngine.postgreSql({ statementTimeout: Duration.seconds(9) });
      const user = new RotatingDbUser(stack, "App", { engine, username: ws.id, schedule, ...this.props });
      const to = (name: string, keys?: Record<string, string>) =>
        user.deliverTo(
          Delivery.kubernetesSecret({ namespace: ws.id, name, keys, restart: [Workload.deployment(name, NO_WAIT)] }),
        );
      to("plain");
      if ((user.node.findChild("Rotation") as Rotation).generations) {
        const names = ["previous_username", "previous_password", "next_username", "next_password", "all_password"];
        to("all", Object.fromEntries(names.map((name) => [name, name])));
      }
    });
    return ws;
  }

  async held(form?: "previous" | "next"): Promise<Login> {
    const keys = await this.ws.kubernetes.secret(this.ws.id, form ? "all" : "plain");
    const prefix = form ? `${form}_` : "";
    return { username: keys[`${prefix}username`], password: keys[`${prefix}password`] };
  }

  restarts() {
    const of = async (name: string) =>
      JSON.stringify(await this.ws.kubernetes.podAnnotations(this.ws.id, "Deployment", name));
    return Promise.all([of("plain"), of("all")]);
  }

  /** Applies, and says which of the two workloads restarted. */
  async converge() {
    const before = await this.restarts();
    await this.ws.converge();
    return (await this.restarts()).flatMap((now, i) => (now === before[i] ? [] : ["plain", "all"][i]));
  }

  failDelivery() {
    this.ws.kubernetes.fail(/^PATCH \S*\/secrets\/plain/);
    return this.ws.failedApply();
  }
}

export const working = (...logins: Login[]) => Promise.all(logins.map(postgres.logsIn));
