/** `main.js STACK [FRAMEWORK]`: synthesizes one stack as `shop`, with strict checks, in an App from that package. */
/* eslint-disable @typescript-eslint/no-require-imports */
import { CredentialChecks } from "cdktf-credential-lifecycle";

const [name, framework = "cdktf"] = process.argv.slice(2);
const { App }: typeof import("cdktf") = require(framework);
const Stack = require(`./stacks/${name}`).default;

const app = new App();
CredentialChecks.addTo(app, { strict: true });
new Stack(app, "shop");
app.synth();
