import { FIRST_VERSION, type Project } from "./project.ts";

export function readme({ name, kind, package: packageName, reach }: Project): string {
  const sample = `manifests/samples/${packageName}.yaml`;
  const trust =
    reach === "cluster"
      ? `A ${kind} runs with the operator's permissions, so it must be in kube-system, or in a namespace with the label\n` +
        "`addons.x-k8s.io/trusted=true`; elsewhere it needs `spec.serviceAccountName`.\n\n"
      : "";
  return `# ${name}

The Kubernetes operator of ${kind}. For each such resource it installs a version of the package ${packageName}, and
keeps it that way. It is built on chandler, a copy of which is in \`vendor/\`; commit that too. After \`npm install\`,
the manual is in \`node_modules/chandler-operator/docs/\`. Start with \`tutorials/writing-an-operator.md\`.

\`\`\`sh
npm install
npm test   # starts a real API server, and installs one if need be
\`\`\`

| Path | Holds |
| --- | --- |
| \`src/addon.ts\` | The kind: its fields, and the patches that they give |
| \`src/addon.test.ts\`, \`test/golden/\` | The tests, and what each sample renders to |
| \`channels/\` | The versions of the package, and the channel that lists them |
| \`manifests/\` | The install. \`crds/\` and \`rbac/role.yaml\` are generated |
| \`kustomization.yaml\`, \`patches/\` | Your changes to the install |

## Trying it

\`\`\`sh
npm run -s operator -- render -f ${sample}   # the objects, with no cluster
npm run -s operator -- dev --simulate-rollouts   # a throwaway cluster; prints an export line
\`\`\`

Paste that line into a second terminal, and then:

\`\`\`sh
kubectl apply -f ${sample}
npm run -s operator -- status -A
\`\`\`

${trust}## Changing it

Take these steps in order, from the first that applies.

| To | Run |
| --- | --- |
| Release a new version of the package | \`npm run -s operator -- channel add ${packageName} 0.2.0 -f FILE\` |
| Or take your edits to the files of ${FIRST_VERSION} | \`npm run -s operator -- channel add ${packageName} ${FIRST_VERSION} --overwrite\` |
| Write the CRD and the role, after a change to the kind or a package | \`npm run generate\` |
| Install, upgrade, roll back and delete each version on a throwaway cluster, where no pod runs | \`npm run test:channel\` |
| Write the golden files; then read their change | \`UPDATE_GOLDEN=1 npm test\` |

## Rolling it out over many clusters

In \`src/operator.ts\`, import \`addonSetKind\` from \`chandler-operator\`, say \`kinds: [addon, addonSetKind([addon])]\`, and
run \`npm run generate\`. The operator then has the kind AddonSet, whose template may be a ${kind}; see \`reference/framework.md\`.

## Installing it

\`\`\`sh
docker build -t IMAGE . && docker push IMAGE
npm run -s operator -- manifests --image IMAGE | kubectl apply --server-side -f -
\`\`\`
`;
}
