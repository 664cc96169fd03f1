import type { Manifest } from "@chandler/declarative";

/** A small web server, for a project that brings no manifest. It meets the `restricted` Pod Security level. */
export function starterObjects(kindName: string): Manifest[] {
  const labels = { "app.kubernetes.io/name": kindName };
  const metadata = { name: kindName, labels };
  const container = {
    name: "web",
    image: "docker.io/nginxinc/nginx-unprivileged:1.29",
    ports: [{ name: "http", containerPort: 8080 }],
    readinessProbe: { httpGet: { path: "/", port: "http" } },
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
  };
  const pod = {
    securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
    containers: [container],
  };
  return [
    {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata,
      spec: { replicas: 1, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
    },
    {
      apiVersion: "v1",
      kind: "Service",
      metadata,
      spec: { selector: labels, ports: [{ name: "http", port: 80, targetPort: "http" }] },
    },
  ];
}
