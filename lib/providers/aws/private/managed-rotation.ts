import { TerraformLocal, TerraformProvider, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { lastStart, SCHEDULE_RULES } from "./schedule-rules";
import { LifecycleError } from "../../../kit";
import { Duration, Hcl, Marker, Props, RawResource, Remedy, Resources, Synthesis } from "../../../public";
import type { ManagedRotationOptions } from "../managed-master-options";

interface RotationTarget {
  readonly secretArn: string;
  readonly count: string | number;
  /** Whether `count` is sure to be 1. Asked at synth. */
  readonly alwaysExists: () => boolean;
  readonly provider?: TerraformProvider;
}

/** The schedule of a secret that AWS rotates. Destroying the resource turns rotation off. */
export function managedRotation(
  scope: Construct,
  options: ManagedRotationOptions,
  target: RotationTarget,
): TerraformResource {
  const { every, expression, window, rotateImmediately = false } = options;
  if ((every === undefined) === (expression === undefined)) {
    const fix = "give a period such as Duration.days(30), or a schedule such as cron(0 3 ? * SUN *)";
    throw Props.error(scope, "rotation", "needs exactly one of every and expression", fix);
  }
  if (every !== undefined) {
    Props.requireDuration(scope, "rotation.every", every, {
      min: Duration.days(1),
      max: Duration.days(1000),
      step: "days",
    });
  }
  if (expression !== undefined) {
    const allowed = "rate(N hours), rate(N days), or cron(...) with six fields, in lower case outside the brackets";
    Props.requireMatch(
      scope,
      "rotation.expression",
      expression,
      /^(rate\(\w+ (hour|day)s?\)|cron\((\S+ ){5}\S+\))$/,
      allowed,
    );
  }
  if (window !== undefined) {
    const limits = { min: Duration.hours(1), max: Duration.hours(24), step: "hours" } as const;
    Props.requireDuration(scope, "rotation.window", window, limits);
  }
  const body = {
    secret_id: target.secretArn,
    rotate_immediately: rotateImmediately,
    rotation_rules: {
      automatically_after_days: every?.toDays(),
      schedule_expression: expression,
      duration: window && `${window.toHours()}h`,
    },
  };
  const { provider, count } = target;
  const rotation = new RawResource(scope, "Rotation", { type: "aws_secretsmanager_secret_rotation", body, provider });
  rotation.addOverride("count", count);
  guardSchedule(scope, options, rotation, target);
  return rotation;
}

/** Stops the plan that would destroy the schedule because `rotation` was removed. A marker remembers that it was given. */
export function guardRemoval(scope: Construct, isGiven: boolean, managed: string): void {
  if (isGiven) {
    new RawResource(scope, "Scheduled", { type: "terraform_data", body: { input: "rotation" } });
    return;
  }
  const marker = new Marker(scope, "Scheduled", { record: "" });
  const problem = "was removed, and the provider would switch the secret's rotation off";
  const fix = "give { every: Duration.days(7) } to go back to the period that AWS starts with";
  Resources.amend(marker, {
    postcondition: {
      condition: Hcl.of`(self.input == "" || !${managed})`,
      message: `${Props.message(scope, "rotation", problem, fix)}. Or switch it off.`,
      remedy: Remedy.replace(marker).withRisk("switches the rotation of the master password off"),
    },
  });
}

/** Literals fail at synth and tokens at plan. A bad schedule that is not in use yet is a warning until it is. */
function guardSchedule(
  scope: Construct,
  { every, expression, window }: ManagedRotationOptions,
  rotation: TerraformResource,
  target: RotationTarget,
): void {
  const requireAtPlan = (name: string, holds: string, message: string): void => {
    // A local is evaluated even while `count` is 0, when a variable may well be null.
    const condition = new TerraformLocal(scope, `Schedule-${name}`, Hcl.of`try(${holds}, false)`).asString;
    Resources.amend(rotation, { precondition: { condition, message } });
  };
  const requireWhole = (name: string, amount: number | undefined, unit: string, max: number): void => {
    if (Hcl.isToken(amount)) {
      const fix = `use a whole number of ${unit}, from 1 to ${max}`;
      const holds = Hcl.of`(floor(${amount}) == tonumber(${amount}) && ${amount} >= 1 && ${amount} <= ${max})`;
      requireAtPlan(name, holds, Props.message(scope, `rotation.${name}`, "cannot be used", fix));
    }
  };
  requireWhole("every", every?.toDays(), "days", 1000);
  requireWhole("window", window?.toHours(), "hours", 24);
  if (expression === undefined) {
    return;
  }

  const hours = window?.toHours() ?? 1;
  const rules = SCHEDULE_RULES.filter(({ prop }) => window !== undefined || prop !== "rotation.window");
  for (const { name, prop, problem, fix, holds, condition } of rules) {
    const ofWindow = prop === "rotation.window";
    if (Hcl.isToken(expression) || (ofWindow && Hcl.isToken(hours))) {
      requireAtPlan(name, condition(expression, hours), Props.message(scope, prop, problem, fix));
    } else if (!holds(expression, hours)) {
      const found = `${ofWindow ? window : Props.shown(expression)} ${problem}`;
      const message = Props.message(scope, prop, found, fix);
      requireAtPlan(name, Hcl.of`false`, message);
      Synthesis.whenComplete(scope, {
        run: () => {
          if (target.alwaysExists()) {
            throw new LifecycleError("invalid-prop", message);
          }
          Props.warn(scope, prop, found, `${fix}. The plan that switches the managed password on will stop.`);
        },
      });
      return;
    }
  }
  // AWS's API reference forbids this, but its user guide does not for a schedule in hours.
  if (!Hcl.isToken(expression) && !Hcl.isToken(hours) && lastStart(expression) + hours > 24) {
    const problem = `the day's last window, from ${lastStart(expression)}:00 UTC, reaches past midnight, which AWS may refuse`;
    Props.warn(scope, "rotation.window", problem, "shorten it");
  }
}
