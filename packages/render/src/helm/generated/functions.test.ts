import { expect, test } from "@jest/globals";
import { mayGenerate } from "./functions.ts";

test.each([
  ["{{ randAlphaNum 8 }}", true],
  ["{{randInt 1 9}}", true],
  ["{{ .Values.password | default (uuidv4) | quote }}", true],
  ['{{- $ca := genCA "ca" 365 }}', true],
  ['{{ htpasswd "a" "b" }}', true],
  ['{{ date "2006" .Values.unset }}', true],
  ["{{ if true }}{{\nnow\n}}{{ end }}", true],
  ["{{ keys .Values.map | first }}", true],
  ["{{ range .Capabilities.APIVersions }}", true],
  ["{{ tpl (b64dec .Values.text) . }}", true],
  ['{{ printf "}} %s" (now) }}', true],
  ['{{ printf "{{ .a }} %s" (now) }}', true],
  ['{{ list (now) "{{" }}', true],
  ["{{ .Values.now }} {{ $date }} {{ .Values.a.keys }} {{ $.Values.values }}", false],
  ['{{ include "update" . }} {{ include "operand" . }}', false],
  ['{{ .Capabilities.APIVersions.Has "v1" }}', false],
  ["# now with keys\nvalues: {{ .Values.a | sha256sum | b64enc }} # date\n", false],
])("whether %j may generate", (text, expected) => {
  expect(mayGenerate(text)).toBe(expected);
});
