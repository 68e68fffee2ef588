/** Tells a write that only sends a secret again, which is no rotation. */
import { changes, Instance, isUnknown } from "./instances";
import { PlanGraph } from "./plan-graph";
import { typeOf } from "../graph";
import { Argument } from "./references";
import { factsOf, isWriteOnly, versionArguments } from "../../catalog";

/** Whether each secret argument of a resource gets the value that it has. */
export function getsSameSecret(graph: PlanGraph, instance: Instance): boolean {
  const { block, facts, dependsOn } = instance;
  const { given = [], issued = [] } = facts;
  const stays = (source: { block: string }): boolean => {
    const { instances } = graph.match(instance, source);
    return instances.length > 0 && instances.every(({ action }) => action === "no-op");
  };
  const mayGiveSecret = (other: string): boolean =>
    /^(data|ephemeral)\./.test(typeOf(other)) || (factsOf(typeOf(other)).issued ?? []).length > 0;
  const isSame = ({ name, sources, isHidden }: Argument): boolean => {
    if (!isWriteOnly(name)) {
      return true;
    }
    const read = isHidden ? dependsOn.filter(mayGiveSecret).map((other) => ({ block: other })) : [];
    // A person who gives a variable a new value also raises the version. One that is unknown comes from a clock.
    const isByHand =
      sources.length + read.length === 0 && !versionArguments(name).some((one) => isUnknown(instance, one));
    return !isByHand && [...sources, ...read].every(stays);
  };
  const inUse = graph.argumentsOf(block).filter(({ name }) => given.includes(name));
  const isPlainSame = given.every((path) => isWriteOnly(path) || !changes(instance, path));
  return issued.length === 0 && inUse.length > 0 && isPlainSame && inUse.every(isSame);
}
