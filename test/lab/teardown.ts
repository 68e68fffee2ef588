export { stopLab as default } from "./lab";
