import type { SleepConfig } from "@cdktf/provider-time/lib/sleep";
import { TerraformDataSource, TerraformLocal, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Duration, Props } from "../props";
import { Hcl, RawBlockProps, RawDataSource, Remedy, Resources, RunMarker } from "../terraform";
import { Handover } from "./private/handover";
import { latestOf } from "./private/revocation";
import { flatResource, useProvider } from "../terraform/bindings";
import { describeRecords } from "../terraform/private/description";
import { notBefore, NOW } from "../terraform/private/times";

/** Asks a service how far a workload's rollout is. */
export interface IRolloutProbe {
  /** The data source that reads the workload. */
  readonly lookup: RawBlockProps;

  /**
   * An expression that is true once the workload runs only new instances. An error in it counts as false.
   *
   * @param found An expression for what the data source has read.
   */
  isDone(found: string): string;
}

/** The pauses between two looks at a workload, as parts of the whole wait. They grow, since most rollouts are short. */
const PAUSES = [1 / 120, 1 / 40, 1 / 15, 0.15, 0.25, 0.5];

/**
 * Keeps the old credential until one restarted workload has rolled out. `Payload.rollout` makes one.
 *
 * Call `poll` or `confirm`, and put the result into the delivery's `followedBy`. Neither holds up the first credential
 * or a revocation.
 */
export class Rollout extends Construct {
  /** @internal */
  public static _of(scope: Construct, id: string, workload: string, version: string, handovers: Handover[]): Rollout {
    return new Rollout(scope, id, workload, version, handovers);
  }

  /** An expression that is true if the credential's last rotation was a revocation. Undefined without `revoke`. */
  public readonly followsRevocation?: string;

  /** Text that is new each time that the wait starts, and null while nothing waits for the workload. */
  public readonly attempt: string;

  /** Whether an older credential waits for the workload. */
  private readonly isAwaited: string;
  private readonly started: RunMarker;

  private constructor(
    scope: Construct,
    id: string,
    private readonly workload: string,
    version: string,
    handovers: Handover[],
  ) {
    super(scope, id);
    const revokedAt = latestOf(...handovers.map((one) => one.revokedAt));
    const startedAt = latestOf(...handovers.map((one) => one.startedAt)) as string;
    this.followsRevocation = revokedAt && notBefore(revokedAt, startedAt);

    // A change from before the workload was listed, or from before the upgrade from 1.1.0, is not waited for.
    const since = new RunMarker(this, "Since").recorded;
    const waiting = handovers.flatMap(({ hasPredecessor, changedAt, startedAt: rotatedAt = changedAt }) => {
      const isRevoked = revokedAt ? notBefore(revokedAt, rotatedAt) : false;
      return hasPredecessor ? Hcl.of`(${hasPredecessor} && ${notBefore(changedAt, since)} && !${isRevoked})` : [];
    });
    this.isAwaited = new TerraformLocal(this, "Awaited", Hcl.of`anytrue(${waiting})`).asString;
    this.started = new RunMarker(this, "Wait", { version, awaited: this.isAwaited });
    describeRecords(this.started);
    // Not through the local, which a plan does not show, and which the review would therefore have to doubt.
    this.attempt = Hcl.of`(${this.started.getStringAttribute("triggers_replace")}.awaited ? ${this.started.recorded} : null)`;
  }

  /**
   * Looks at the workload again and again, in the apply that restarts it, and fails that apply if it does not roll out.
   *
   * @param restart The resource whose apply restarts the workload.
   * @param timeout How long to wait: whole seconds, up to 12 hours. The default is 10 minutes. Messages call this prop
   * `rolloutTimeout`.
   */
  public poll(restart: TerraformResource, probe: IRolloutProbe, timeout?: Duration): TerraformResource {
    const limit = timeout ?? Duration.minutes(10);
    const range = { min: Duration.seconds(1), max: Duration.hours(12), step: "seconds" };
    Props.requireDuration(this.node.scope as Construct, "rolloutTimeout", limit, range);
    useProvider(this, "time");
    Resources.amend(this.started, { dependsOn: [restart] });

    // No other plan reads the workload, so none needs the right to, and none is stopped by a rollout of its own.
    const isLooking = Hcl.of`(${this.isAwaited} && ${this.started.recorded} == ${NOW})`;
    const look = (id: string, after: TerraformResource): TerraformDataSource => {
      const found = new RawDataSource(this, id, { ...probe.lookup, dependsOn: [after] });
      found.addOverride("count", Hcl.of`(${isLooking} ? 1 : 0)`);
      return found;
    };
    const looks = [look("Look0", this.started)];
    const isDone = (): string =>
      Hcl.of`anytrue([for found in concat(${looks.map(({ fqn }) => Hcl.of`${fqn}[*]`)}...) : try(${probe.isDone(Hcl.of`found`)}, false)])`;

    for (const [i, part] of PAUSES.entries()) {
      const pause = flatResource<SleepConfig>(this, `Pause${i + 1}`, "time_sleep", {
        createDuration: Hcl.of`format("%dms", ${isDone()} ? 0 : ceil(${limit.toSeconds()} * ${Math.round(part * 1000)}))`,
        triggers: { wait: this.started.id },
      });
      pause.addOverride("count", Hcl.of`(${this.isAwaited} ? 1 : 0)`);
      Resources.amend(pause, { ignoreChanges: ["create_duration"] });
      describeRecords(pause);
      looks.push(look(`Look${i + 1}`, pause));
    }

    // In a local, because the error of a failed condition prints the values that it names.
    const condition = new TerraformLocal(this, "RolledOut", Hcl.of`(!${isLooking} || ${isDone()})`).asString;
    const message =
      `${this.node.scope?.node.path}: ${this.workload} has not rolled out within ${limit}, so the old credential was ` +
      "kept. Mend the workload or raise rolloutTimeout, and apply again.";
    const done = this.doneAfter(restart);
    Resources.amend(done, { precondition: { condition, message } });
    return done;
  }

  /**
   * For a resource that itself waits for its rollout, and whose provider saves a wait that failed as done.
   *
   * @param restart That resource. Some argument of it must take `attempt`, so that the remedy makes it wait again.
   * @param written What must be written before the workload restarts.
   */
  public confirm(restart: TerraformResource, written: TerraformResource): TerraformResource {
    Resources.amend(this.started, { dependsOn: [written] });
    return this.doneAfter(restart);
  }

  /** A marker that is created only after a good wait. If that is in a later run than the wait began in, it failed. */
  private doneAfter(restart: TerraformResource): TerraformResource {
    const done = new RunMarker(this, "Done", { wait: this.started.id });
    Resources.amend(done, {
      dependsOn: [restart],
      postcondition: {
        condition: Hcl.of`(!${this.isAwaited} || self.input == ${this.started.recorded})`,
        message:
          `${this.node.scope?.node.path}: ${this.workload} was not seen to roll out, so it may still use the old ` +
          "credential, which was kept. This waits for it again, and restarts nothing.",
        remedy: Remedy.replace(this.started),
      },
    });
    describeRecords(done);
    return done;
  }
}
