/** Builds `cdktn-credential-lifecycle` from the compiled cdktf package, and leaves its tarball in `artifacts/`. */
import { ARTIFACTS, Edition, PEERS } from "./editions";

const BINDINGS = { "@cdktn/provider-aws": ">=25.0.0", "@cdktn/provider-kubernetes": "*" };

const edition = new Edition("cdktn", {
  peerDependencies: { ...PEERS.cdktn, ...BINDINGS },
  peerDependenciesMeta: Object.fromEntries(Object.keys(BINDINGS).map((name) => [name, { optional: true }])),
});
edition.run("npm", "pack", "--loglevel=warn", "--pack-destination", ARTIFACTS);
edition.remove();
