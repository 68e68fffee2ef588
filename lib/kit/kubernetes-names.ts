/** Kubernetes' rules for names. */
import { IConstruct } from "constructs";
import { Props } from "../public";

const LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const NAME = new RegExp(`^(?=.{1,253}$)${LABEL}(\\.${LABEL})*$`);
const NAMESPACE = new RegExp(`^(?=.{1,63}$)${LABEL}$`);

export function requireObjectName(scope: IConstruct, prop: string, name: string): void {
  Props.requireMatch(
    scope,
    prop,
    name,
    NAME,
    "up to 253 lower-case letters, digits, - and ., with a letter or digit at each end",
  );
}

export function requireNamespace(scope: IConstruct, prop: string, name: string): void {
  Props.requireMatch(
    scope,
    prop,
    name,
    NAMESPACE,
    "up to 63 lower-case letters, digits and -, with a letter or digit at each end",
  );
}

/** The keys that a Secret can have, as a pattern and in words. */
export const SECRET_KEYS = [/^(?!\.$|\.\.)[\w.-]{1,253}$/, "a key of up to 253 letters, digits, -, _ and ."] as const;

export function requireSecretKey(scope: IConstruct, prop: string, key: string): void {
  Props.requireMatch(scope, prop, key, ...SECRET_KEYS);
}
