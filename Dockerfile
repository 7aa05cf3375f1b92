# Not run: this file has never been built, for want of a Docker engine.
FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# Chromium is for page checks, and tini reaps its children.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates chromium fonts-noto-cjk tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /data
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY package.json temporal.yaml /app/
COPY bin /app/bin
COPY skills /app/skills
RUN chmod +x /app/bin/shipwatch.js && ln -s /app/bin/shipwatch.js /usr/local/bin/shipwatch
USER node
# Docker's default seccomp profile forbids the namespaces of Chromium's sandbox, so the container stands in for it.
ENV SHIPWATCH_BROWSER_SANDBOX=off
# shipwatch.yaml and temporal.yaml are read from here.
WORKDIR /data
EXPOSE 8400
ENTRYPOINT ["tini", "--", "shipwatch"]
CMD ["api", "--host", "0.0.0.0"]
