// A new project's files for npm, TypeScript, git and Docker.
import { FIRST_VERSION, type Project } from "./project.ts";

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

export function toolFiles({ name }: Project, archive: string): Record<string, string> {
  return {
    "package.json": json({
      name,
      version: FIRST_VERSION,
      private: true,
      type: "module",
      engines: { node: ">=20.19" },
      bin: { [name]: "dist/main.js" },
      scripts: {
        build: "rm -rf dist && tsc",
        operator: "tsc && node dist/main.js",
        generate: "tsc && node dist/main.js generate",
        test: "npm run -s build && node dist/main.js channel lint && node dist/main.js generate --check && node --test --test-reporter=spec dist/*.test.js",
        "test:channel": "tsc && node dist/main.js channel test",
      },
      dependencies: { "chandler-operator": `file:${archive}` },
      devDependencies: { "@types/node": "^20.19.0", typescript: "~6.0.3" },
    }),
    "tsconfig.json": json({
      compilerOptions: {
        target: "ES2023",
        module: "NodeNext",
        types: ["node"],
        strict: true,
        skipLibCheck: true,
        rootDir: "src",
        outDir: "dist",
      },
      include: ["src"],
    }),
    ".gitignore": "node_modules/\ndist/\n",
    ".dockerignore": ".git\nnode_modules\ndist\n",
    Dockerfile: `FROM node:26-alpine3.24 AS build
WORKDIR /src
COPY . .
RUN npm install && npm run build && npm prune --omit=dev

FROM node:26-alpine3.24
RUN apk add --no-cache kustomize helm git openssh-client-default \\
  && ln -s /usr/local/bin/node /usr/bin/node \\
  && addgroup -g 65532 nonroot && adduser -D -H -h /tmp -u 65532 -G nonroot nonroot
WORKDIR /opt/operator
COPY --from=build /src/node_modules node_modules
COPY --from=build /src/dist dist
COPY channels channels
COPY package.json ./
USER 65532:65532
ENTRYPOINT ["/usr/bin/node", "/opt/operator/dist/main.js"]
CMD ["run"]
`,
  };
}
