import { Construct } from "constructs";
import { claim } from "./claims";
import { Props } from "../../props";
import type { DeliveryConfig, ICredential, IDelivery } from "../credential";

/** Creates a delivery's resources within a credential, unless another delivery has its id or writes its target. */
export function bindDelivery(credential: Construct & ICredential, delivery: IDelivery): DeliveryConfig {
  Props.requireWrittenOut(credential, { "deliverTo: id": delivery.id });
  if (credential.node.tryFindChild(delivery.id.replace(/\//g, "--"))) {
    const fix = "remove one, or give each its own id if their targets differ";
    throw Props.error(credential, "deliverTo", `two deliveries have the id ${Props.shown(delivery.id)}`, fix);
  }
  const config = delivery.bind(new Construct(credential, delivery.id), credential);
  if (config.target !== undefined) {
    claim(credential, "deliverTo", config.resource, config.target);
  }
  return config;
}
