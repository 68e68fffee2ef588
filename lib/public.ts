/** The part of the package that is not about one provider. A provider's folder imports this, and the bindings loader. */
export * from "./core";
export * from "./guards";
export * from "./props";
export * from "./terraform";
