/**
 * A seeded walk through time passing, applies, edits, revocations and failed writes. After each step it checks the rules
 * of `keepPrevious`, knowing only what the Secrets hold and which logins work.
 *
 * `MODEL_SEEDS=1,2,3 MODEL_STEPS=60` makes it long. With `MODEL_COLLISIONS=16`, 15 of 16 rotations choose the same latch.
 */
import fc from "fast-check";
import { collide, days, keep, Site, working } from "./site";
import { RotationWindow, Weekday } from "../../../lib";
import { postgres, remedies, scenario, Workspace } from "../../lab";
import { Login } from "../../lab/postgres";

/** A walk with an even seed has `activateAfter`. From the seed 3 on, a walk also has a window, holds and commands. */
const SEEDS = (process.env.MODEL_SEEDS ?? (process.env.LAB_GRID ? "1,2,3" : "2,3")).split(",").map(Number);
const STEPS = Number(process.env.MODEL_STEPS ?? 10);

const POSTPONE = "-var=credential_lifecycle_postpone=true";

/** More than all the real time that a walk takes, in days. No wait ends this close to a step. */
const SLACK = 0.04;

const step = fc.record({
  wait: fc.constantFrom(0, 0, 1.3, 1.3, 3.3, 8.3, 31.3, 65.3),
  edit: fc.constantFrom(
    ...Array(5).fill("none"),
    "trigger",
    "trigger",
    "trigger",
    "revoke",
    "unrevoke",
    "duration",
    "every",
  ),
  fault: fc.constantFrom(...Array(6).fill("none"), "delivery", "delivery", "create", "drop"),
  pick: fc.nat(5),
});
const policyStep = fc.constantFrom("none", "none", "hold", "window", "window", "rotate", "revoke");

/** Is open from a little before the time of day at which the walk starts, for 70% of each day. */
function dailyWindow(): RotationWindow {
  const [from, to] = [-0.05, 0.65].map((part) => new Date(Date.now() + part * 864e5).toISOString().slice(11, 16));
  return { days: Object.values(Weekday), from, to };
}

type Step = typeof step extends fc.Arbitrary<infer T> ? T : never;

interface Known {
  login: Login;
  /** When it was last seen as the current one, and the shortest duration since. */
  heldAt?: number;
  duration: number;
  revoked: boolean;
  dead: boolean;
}

class Walk {
  readonly log: string[] = [];
  private readonly known = new Map<string, Known>();
  private now = 0;
  private duration = 7;
  private restartedAt = 0;
  /** The props that start or move a rotation, as they were in the last run that got past its plan. */
  private applied = { trigger: "", every: 30 };
  /** The newest login at the time when a rotation was asked for or fell due. */
  private owedSince?: string;
  private revoking = false;
  /** Whether the schedule's period is over, and it has had to wait. */
  private isWaiting = false;
  private isSettled = true;

  private readonly window = dailyWindow();

  constructor(
    private readonly site: Site,
    private readonly activateAfter?: number,
  ) {}

  private get ws(): Workspace {
    return this.site.ws;
  }

  private get strategy() {
    return keep(this.duration, {
      activateAfter: this.activateAfter === undefined ? undefined : days(this.activateAfter),
    });
  }

  async start() {
    await this.site.start({ strategy: this.strategy });
    await this.observe();
  }

  /** Switches the hold or the window on or off, for the next step. Or runs a command, on a stack with no pending edit. */
  async govern(action: string) {
    const { waits = {} } = this.site.props;
    if (action === "hold" || action === "window") {
      this.site.edit({
        waits: { ...waits, [action]: waits[action] ? undefined : { hold: true, window: this.window }[action] },
      });
    } else if (action !== "none" && this.isSettled) {
      const newest = (await this.site.held("next")).username;
      const { code, output } = await this.ws.cli(action, "App", "--auto-approve", "--reason", "a walk");
      this.log.push(`  the command ${action}: exit code ${code}`);
      // A rotation stops while there is no room for it.
      expect([code, output]).toEqual([action === "rotate" && code === 32 ? 32 : 0, output]);
      this.revoking = action === "revoke";
      this.known.forEach((entry) => (entry.revoked ||= this.revoking));
      this.owedSince = code === 0 ? newest : undefined;
      const works = await this.observe();
      expect(works.filter(({ revoked }) => revoked)).toEqual([]);
      await this.requireSettled(newest, works);
    }
  }

  /** Whether the schedule lets time change anything now. */
  private get isAllowed(): boolean {
    const { waits = {} } = this.site.props;
    return !waits.hold && (!waits.window || Math.round(this.now * 10) % 10 < 7);
  }

  async take({ wait, edit, fault, pick }: Step) {
    this.ws.advance(wait);
    this.now += wait;
    await this.observe();
    const newest = (await this.site.held("next")).username;
    const wasOwed = this.owedSince;
    const id = `${this.log.length}`;
    this.edit(edit, id, pick);
    const isDue = this.isWaiting || this.isDue();
    if (edit === "trigger" || edit === "revoke" || (isDue && this.isAllowed)) {
      this.owedSince = newest;
    }
    // A revocation of the whole schedule also makes the rotation that was waiting.
    this.isWaiting = isDue && !this.isAllowed && !(edit === "revoke" && pick % 2 === 0);

    const before = await this.observe();

    const heal = await this.inject(fault);
    const { ok, output } = await this.ws.tryApply();
    await heal();
    const isStopped =
      (!ok && !output.includes("will perform the following")) || /Resource \w+condition failed/.test(output);
    this.log.push(
      `day ${this.now.toFixed(1)}${this.isAllowed ? "" : ", not allowed"}: ${edit}, ${fault}: ${ok ? "applied" : isStopped ? "stopped" : "failed"}, ` +
        `${this.ws.addresses().filter((address) => /_Link\d_/.test(address)).length} links`,
    );
    if (isStopped) {
      expect(this.revoking).toBe(false);
      await this.observe();
      await this.followAdvice(output, isDue, wasOwed);
    } else {
      this.remember();
    }
    const works = await this.observe();
    if (this.revoking && (ok || fault === "delivery")) {
      expect(works.filter(({ revoked }) => revoked)).toEqual([]);
    }
    if (!this.isAllowed && !isStopped && this.owedSince === undefined && this.isSettled) {
      expect(works).toEqual(before);
    }
    this.isSettled = ok;
    if (ok) {
      await this.requireSettled(newest, works);
    }
  }

  private edit(edit: string, id: string, pick: number) {
    if (edit === "duration") {
      this.duration = [1, 3, 7, 7, 20, 30][pick];
      this.known.forEach((entry) => (entry.duration = Math.min(entry.duration, this.duration)));
    } else if (edit === "revoke") {
      this.revoking = true;
      this.known.forEach((entry) => (entry.revoked = true));
    }
    const edits = {
      trigger: { trigger: id },
      revoke: pick % 2 ? { revoke: id } : { revokeAll: id },
      unrevoke: this.revoking ? {} : { revoke: undefined, revokeAll: undefined },
      // A shorter period can make the plan after this one rotate, so it only grows.
      every: { every: this.site.props.every + pick },
    };

    this.site.edit({ strategy: this.strategy, ...edits[edit as keyof typeof edits] });
  }

  private remember() {
    const { trigger = "", every } = this.site.props;
    this.applied = { trigger, every };
  }

  private isDue(): boolean {
    const clock = this.ws.state().resources.find(({ type }: { type: string }) => type === "time_rotating");
    return !clock?.instances[0] || Date.parse(clock.instances[0].attributes.rotation_rfc3339) < Date.now();
  }

  private async inject(fault: string): Promise<() => unknown> {
    if (fault === "delivery") {
      this.ws.kubernetes.fail(/^PATCH \S*\/secrets\//, 2);
      return () => this.ws.kubernetes.heal();
    }
    const roles = { create: [this.ws.id], drop: await postgres.roles(`${this.ws.id}_`) }[fault] ?? [];
    const endings = await Promise.all(roles.map(postgres.denyAdmin));
    return () => Promise.all(endings.map((end) => end()));
  }

  /** Does what a stopped plan says. That must end in a good apply. */
  private async followAdvice(output: string, isDue: boolean, wasOwed?: string) {
    const args: string[] = [];
    for (let round = 0; round < 4; round++) {
      if (/To\s+postpone/.test(output) && !args.includes(POSTPONE)) {
        this.site.edit(this.applied);
        [this.owedSince, this.isWaiting] = [wasOwed, isDue];
        args.push(POSTPONE);
      } else if (/Run:/.test(output)) {
        args.push(...remedies(output));
        this.restartedAt = this.now;
      } else {
        // The rotation was under way already, so it cannot be postponed. The message also says to wait.

        this.ws.advance(this.duration + 0.3);
        this.now += this.duration + 0.3;
      }
      const result = await this.ws.tryApply(...args);
      this.log.push(`  ${args.join(" ")}: ${result.ok ? "applied" : "stopped"}`);
      if (result.ok) {
        this.remember();
        return;
      }
      output = result.output;
    }
    throw new Error(`The advice did not help:\n${output.slice(-3000)}`);
  }

  /** Checks the rules that hold at all times, and returns the logins that work. */
  private async observe(): Promise<Known[]> {
    const [current, next] = [await this.site.held(), await this.site.held("next")];
    for (const login of [current, next]) {
      if (!this.known.has(login.username!)) {
        this.known.set(login.username!, { login, duration: this.duration, revoked: false, dead: false });
      }
    }
    Object.assign(this.known.get(current.username!)!, { heldAt: this.now, duration: this.duration });

    const all = [...this.known.values()];
    const works = await working(...all.map(({ login }) => login));
    all.forEach((entry, i) => {
      const isNeeded = !entry.revoked && entry.heldAt !== undefined && this.now < entry.heldAt + entry.duration - SLACK;
      const state = {
        login: entry.login.username,
        endedEarly: isNeeded && !works[i],
        cameBack: entry.dead && works[i],
      };
      expect(state).toMatchObject({ endedEarly: false, cameBack: false });
      entry.dead = !works[i];
    });
    return all.filter((_, i) => works[i]);
  }

  /** Checks the rules that hold after a good apply. */
  private async requireSettled(newestBefore: string | undefined, works: Known[]) {
    await this.ws.requireEmptyPlan();
    const [current, next] = [await this.site.held(), await this.site.held("next")];
    expect(await working(current, next, await this.site.held("previous"))).toEqual([true, true, true]);
    if (this.owedSince === undefined) {
      expect(next.username).toBe(newestBefore);
    } else {
      expect(next.username).not.toBe(this.owedSince);
    }
    if (this.revoking || this.activateAfter === undefined) {
      expect(current).toEqual(next);
    }
    const isOverdue = ({ heldAt }: Known) =>
      heldAt !== undefined && this.now > Math.max(heldAt, this.restartedAt) + this.duration + SLACK;
    expect(works.filter((entry) => this.isAllowed && isOverdue(entry))).toEqual([]);
    expect((await postgres.roles(`${this.ws.id}_`)).length).toBeLessThanOrEqual(3);
    [this.owedSince, this.revoking] = [undefined, false];
  }
}

for (const seed of SEEDS) {
  scenario(`the rules hold at each of ${STEPS} steps of the walk ${seed}`, async (ws) => {
    collide(ws, Number(process.env.MODEL_COLLISIONS ?? 2));
    const walk = new Walk(new Site(ws), seed % 2 ? undefined : 2);
    await walk.start();
    try {
      const sampling = { seed, numRuns: STEPS, unbiased: true };
      const policies = seed > 2 ? fc.sample(policyStep, sampling) : [];
      for (const [i, next] of fc.sample(step, sampling).entries()) {
        await walk.govern(policies[i] ?? "none");
        await walk.take(next);
      }
    } finally {
      process.stdout.write(`${ws.tool}, walk ${seed}:\n${walk.log.join("\n")}\n`);
    }
  });
}
