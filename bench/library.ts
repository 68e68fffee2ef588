import { Aspects } from "cdktf";
import { CredentialChecks, DbEngine, Delivery, Duration, RotatingDbUser, RotationSchedule } from "../lib";
import type { Job } from "./hand-written";

/** The job of `hand-written.ts`, with the constructs. */
export const library: Job = (stack, count, prefix) => {
  const schedule = new RotationSchedule(stack, "Schedule", { every: Duration.days(90) });
  for (let i = 0; i < count; i++) {
    const user = new RotatingDbUser(stack, `User${i}`, {
      engine: DbEngine.postgreSql(),
      username: `${prefix}_${i}`,
      schedule,
    });
    user.deliverTo(Delivery.kubernetesSecret({ namespace: prefix, name: `db-${i}` }));
  }
};

export const checked: Job = (stack, count, prefix) => {
  Aspects.of(stack).add(new CredentialChecks());
  library(stack, count, prefix);
};
