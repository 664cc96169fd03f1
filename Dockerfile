# hack/image assembles an image of the same layout with no container engine.
FROM node:26-alpine3.24 AS build
WORKDIR /src
COPY . .
RUN npm ci

FROM node:26-alpine3.24
RUN apk add --no-cache kustomize helm git openssh-client-default \
  && ln -s /usr/local/bin/node /usr/bin/node \
  && addgroup -g 65532 chandler && adduser -D -H -h /tmp -u 65532 -G chandler chandler
WORKDIR /opt/chandler
COPY --from=build /src/dist dist
COPY channels channels
COPY package.json LICENSE ./
USER 65532:65532
ENTRYPOINT ["/usr/bin/node", "/opt/chandler/dist/chandler.js"]
CMD ["run"]
