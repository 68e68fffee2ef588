import { IConstruct } from "constructs";
import { Hcl, Props } from "../../../public";

const KINDS = {
  instance: {
    pattern: /^crn:v1(:[^\s:]+){3}(:[^\s:]*){2}:[^\s:]+(:[^\s:]*){2}$/,
    example: "crn:v1:bluemix:public:cloud-object-storage:global:a/<account>:<instance>::",
  },
  role: {
    pattern: /^crn:v1(:[^\s:]+){3}(:[^\s:]*){3}:\w*[Rr]ole:[^:]+$/,
    example: "crn:v1:bluemix:public:iam::::serviceRole:Writer",
  },
  "service id": {
    pattern: /^crn:v1(:[^\s:]+){3}(:[^\s:]*){3}:serviceid:[^\s:]+$/,
    example: "crn:v1:bluemix:public:iam-identity::a/<account>::serviceid:<id>",
  },
};

/** Requires the ten segments of a CRN. A token may stand for any number of them. */
export function requireCrn(scope: IConstruct, prop: string, value: string, kind: keyof typeof KINDS): void {
  if (!Hcl.isToken(value)) {
    const { pattern, example } = KINDS[kind];
    Props.requireMatch(scope, prop, value, pattern, `the CRN of the ${kind}, such as ${example}`);
  }
}
