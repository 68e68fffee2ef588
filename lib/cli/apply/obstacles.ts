/** What keeps a part of a plan from being applied unattended, besides an edit: a failed review, and an error. */
import { Obstacle } from "./selection";
import { CONDITION_FAILED, Diagnostic, conditionOf } from "./stops";
import { blockOf } from "../../model/graph";
import { Report } from "../review/report";
import { lostIn, Policy } from "../review/verdict";

export function obstaclesIn(report: Report, policy: Policy): Obstacle[] {
  const consumers = report.credentials.flatMap((row) => row.consumers);
  const found = {
    "would be ended other than by a rotation": lostIn(report, policy),
    "would keep an old credential": consumers.filter(({ status }) => status === "stale" && !policy.allowStale),
    "may keep an old credential": consumers.filter(({ status }) => status === "unknown" && policy.strict),
    "is past its due date": report.schedules.filter(
      ({ status }) => /overdue|always/.test(status) && !policy.allowOverdue,
    ),
  };
  return Object.entries(found).flatMap(([problem, rows]) =>
    [...new Set(rows.map(({ address }) => blockOf(address)))].map((block) => ({ block, problem })),
  );
}

/** The blocks whose plan has failed. Empty if an error is about no resource, so that nothing can be planned. */
export function brokenBy(errors: Diagnostic[]): Obstacle[] {
  const found = errors.map((error) => ({
    block: blockOf(conditionOf(error)?.block ?? error.address ?? ""),
    problem: CONDITION_FAILED.test(error.summary) ? "has stopped the plan" : "cannot be planned; its error is above",
  }));
  return found.every(({ block }) => block !== "") ? [...new Map(found.map((one) => [one.block, one])).values()] : [];
}
