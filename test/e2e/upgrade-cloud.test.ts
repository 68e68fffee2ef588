import { upgradeScenarios } from "../releases/upgrade";

upgradeScenarios((name) => /aws|access-keys|master|ecs|azure|google|sources/.test(name));
