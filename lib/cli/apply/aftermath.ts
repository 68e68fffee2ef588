/** What `apply` can find out after Terraform has applied a plan, and Terraform itself cannot. */
import { setTimeout as sleep } from "timers/promises";
import { Terraform } from "./terraform";
import { factsOf } from "../../catalog";
import { Configuration } from "../../model/configuration";
import { blockOf } from "../../model/graph";
import { Plan } from "../../model/plan/format";
import { Json } from "../../terraform/private/paths";

/** The remedies for those of a failed apply's errors that the catalog knows. */
export function adviceOn(stderr: string, plan: Plan): string[] {
  const text = stderr.replace(/[│\s]+/g, " ");
  const lines = (plan.resource_changes ?? []).flatMap(({ address, type, change }) =>
    (factsOf(type).failures ?? []).flatMap((failure) =>
      [...text.matchAll(failure.error)].flatMap(
        (match) => failure.advice(match, { ...(change.before ?? change.after), address }) ?? [],
      ),
    ),
  );
  return [...new Set(lines)];
}

/** A deletion takes a moment to show, so an object that is still there is looked for again after these seconds. */
const PAUSES = [0, 2, 8];

/** The credentials that the plan has deleted according to its provider, and that the service still has. */
export async function survivorsOf(plan: Plan, stack: Configuration, terraform: Terraform): Promise<string[]> {
  let suspects = (plan.resource_changes ?? []).flatMap(({ address, type, change }) => {
    const argument = factsOf(type).unconfirmedDeletion;
    const value = argument && change.actions.includes("delete") && (change.before as Json)[argument];
    const provider = stack.body(blockOf(address))?.provider;
    return typeof value === "string" ? [{ type, value, body: { [argument as string]: value, provider } }] : [];
  });
  for (const seconds of PAUSES) {
    if (suspects.length > 0) {
      await sleep(seconds * 1000);
      const errors = await terraform.lookUp(suspects);
      // The service answers 403 too for an object that is gone. Any other error leaves it in doubt.
      suspects = suspects.filter((_, i) => !/\b40[34]\b|not found/i.test(errors[i] ?? ""));
    }
  }
  return suspects.map(({ value }) => value);
}
