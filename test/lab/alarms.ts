/** Holds the plan review to its rule: no documented edit of a construct fails it. */
import { review } from "../../lib/cli/review/review";
import { failuresOf } from "../../lib/cli/review/verdict";
import { Plan } from "../../lib/model/plan/format";
import { describedModules } from "../../lib/model/plan/plan-graph";
import { DESCRIPTION_VARIABLE } from "../../lib/terraform/private/description-format";

/** A review costs two more commands for each apply. With these providers, that is well under a second. */
const CHEAP = ["random", "time", "tls", "postgresql", "mysql", "ovh", "ibm", "vcf", "intersight"];

/** Whether to review an apply with these arguments. One with `-target` or `-destroy` is meant to raise an alarm. */
export function isReviewed(config: ReturnType<typeof JSON.parse>, platform: string, args: string[]): boolean {
  const providers = Object.keys(config.terraform.required_providers);
  const [isCheap, isTerraform] = [providers.every((name) => CHEAP.includes(name)), /^terraform(?!-)/.test(platform)];
  return (
    config.variable?.[DESCRIPTION_VARIABLE] !== undefined &&
    !args.some((arg) => /^-(target|exclude|destroy|refresh-only)/.test(arg)) &&
    (process.env.LAB_GRID ? isCheap || isTerraform : isCheap && isTerraform)
  );
}

/**
 * The rows that fail the review, and that are about a construct which is still in the configuration.
 *
 * A replacement for an argument that `StableArgument` guards is left out: it does destroy the live credential.
 */
export function falseAlarms(plan: Plan): string[] {
  // By the name alone, so that this does not rest on the review's own idea of what belongs to a construct.
  const stems = describedModules(plan.configuration?.root_module)
    .flatMap(({ description }) => description?.credentials ?? [])
    .map(({ path }) => `.${path.split("/").slice(1).join("_")}_`);
  const guards = (plan.configuration?.root_module?.resources ?? []).filter(({ address }) =>
    /_Fingerprint-/.test(address),
  );
  const isGuarded = (address: string): boolean =>
    guards.some((guard) => stems.some((stem) => address.includes(stem) && guard.address.includes(stem)));
  return review(plan, Date.now())
    .credentials.filter(({ address, construct }) => construct || stems.some((stem) => address.includes(stem)))
    .filter((row) => {
      const allowDestroy = row.action === "replaced" && isGuarded(row.address) ? ["all"] : [];
      return failuresOf({ credentials: [row], schedules: [], notes: [] }, { allowDestroy }).length > 0;
    })
    .map((row) => JSON.stringify(row));
}
