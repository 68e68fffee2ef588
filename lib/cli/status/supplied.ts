/** The dates of a `SuppliedSecret`, from the two markers that lib/core/supplied-secret.ts writes. */
import { IssueDate } from "./issue-date";
import { Schedule } from "./schedules";
import { Stack } from "../../model/state/stack";
import { Instance, soleOf } from "../../model/state/state";
import { Subject } from "../../model/state/subjects";
import { SUPPLIED_DIGEST } from "../../terraform/private/description-format";
import { Ids } from "../../terraform/private/ids";

/** Undefined for any other credential. */
export function suppliedDates(
  { state }: Stack,
  { owner }: Subject,
  instance?: Instance,
): { issued: IssueDate; schedule: Schedule } | undefined {
  const digest = instance?.read(SUPPLIED_DIGEST);
  if (!instance || digest === undefined) {
    return undefined;
  }
  const first = owner && soleOf(state.marker(owner, Ids.firstValue));
  const seen = instance.time("input");
  const at = first && first.read("triggers_replace.digest") !== digest ? seen : first?.time("input.issued");
  const period = Number(first?.read("input.every") ?? NaN);
  return {
    issued: at ? { at } : { adopted: true, notAfter: seen },
    schedule: period ? { rotatedBy: "supplier", period, due: (at || seen) + period * 1000 } : { rotatedBy: "never" },
  };
}
