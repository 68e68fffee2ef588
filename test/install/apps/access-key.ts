/** Uses a construct that needs the AWS bindings, and imports none itself. */
import { App, TerraformStack } from "cdktf";
import { RotatingAccessKey } from "cdktf-credential-lifecycle";

const key = new RotatingAccessKey(new TerraformStack(new App(), "shop"), "Key", { username: "ci" });
console.log(key.node.path);
