import { TerraformProvider, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Duration } from "../../core";
import { requireDuration } from "../../core/private/durations";
import { RawResource } from "../../core/private/elements";
import { text } from "../../core/private/hcl";
import { inputError, requireMatch } from "../../core/private/input";
import type { ManagedRotationOptions } from "../managed-master-options";

/** The schedule of a secret that AWS rotates. Destroying the resource turns rotation off. */
export function managedRotation(
  scope: Construct,
  options: ManagedRotationOptions,
  target: { secretArn: string; count: string | number; provider?: TerraformProvider },
): TerraformResource {
  const { every, expression, window, rotateImmediately = false } = options;
  if ((every === undefined) === (expression === undefined)) {
    const fix = "give a period such as Duration.days(30), or a schedule such as cron(0 3 ? * SUN *)";
    throw inputError(scope, "rotation", "needs exactly one of every and expression", fix);
  }
  if (every !== undefined) {
    requireDuration(scope, "rotation.every", every, { min: Duration.days(1), max: Duration.days(1000), step: "days" });
  }
  if (expression !== undefined) {
    const allowed = "rate(N hours), rate(N days), or cron(...) with six fields, in lower case outside the brackets";
    requireMatch(
      scope,
      "rotation.expression",
      expression,
      /^(rate\(\w+ (hour|day)s?\)|cron\((\S+ ){5}\S+\))$/,
      allowed,
    );
  }
  if (window !== undefined) {
    const limits = { min: Duration.hours(1), max: Duration.hours(24), step: "hours" } as const;
    requireDuration(scope, "rotation.window", window, limits);
  }
  const body = {
    secret_id: target.secretArn,
    rotate_immediately: rotateImmediately,
    rotation_rules: {
      automatically_after_days: every?.toDays(),
      schedule_expression: text(expression),
      duration: window && `${window.toHours()}h`,
    },
  };
  const { provider, count } = target;
  const rotation = new RawResource(scope, "Rotation", "aws_secretsmanager_secret_rotation", body, { provider });
  rotation.addOverride("count", count);
  return rotation;
}
