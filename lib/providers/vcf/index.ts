export * from "./account";
export * from "./vcf-auto-rotate-policy";
export * from "./vcf-discovered-rotation";
export * from "./vcf-password";
export * from "./vcf-provider";
export * from "./vcf-rotation";
