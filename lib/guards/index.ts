export * from "./after-apply";
export * from "./blanked-secret";
export * from "./confirmed-update";
export * from "./on-change";
export * from "./pinned-argument";
export * from "./replace-on-change";
export * from "./stable-argument";
