// No API tells a cluster's range of node ports, and a dry run does not check it. So admission assumes the usual one.
import type { Transition } from "@chandler/declarative";

const USUAL = "30000-32767";

export const nodePortRange = {
  type: "string",
  pattern: "^[0-9]{1,5}-[0-9]{1,5}$",
  maxLength: 11,
  description: `For NodePort: the management cluster's range of node ports, if that is not ${USUAL}.`,
} as const;

const [NOW, BEFORE] = ["self.spec.hosted", "oldSelf.value().spec.hosted"];
const bound = (index: number): string =>
  `int((has(${NOW}.nodePortRange) ? ${NOW}.nodePortRange : "${USUAL}").split("-")[${index}])`;

/** A node port that the resource has already may stay, so that its other fields can be edited. */
export const nodePortTransitions: Transition[] = ["port", "konnectivity.port"].map((field) => {
  const isNodePort = (hosted: string): string =>
    `has(${hosted}) && ${hosted}.serviceType == "NodePort" && has(${hosted}.${field.split(".")[0]})`;
  const port = `${NOW}.${field}`;
  return {
    cel:
      `!(${isNodePort(NOW)}) || ${port} >= ${bound(0)} && ${port} <= ${bound(1)} || ` +
      `oldSelf.hasValue() && ${isNodePort(BEFORE)} && ${BEFORE}.${field} == ${port}`,
    message: `with NodePort, spec.hosted.${field} must be in ${USUAL}, or in the range that spec.hosted.nodePortRange states`,
    optionalOldSelf: true,
  };
});
