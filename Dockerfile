FROM node:24-bookworm-slim AS build
WORKDIR /opt/shirabe
COPY . .
# No dependency needs its install script, and onnxruntime-node's would download CUDA libraries.
RUN npm ci --ignore-scripts --no-audit --no-fund \
  && node scripts/build.ts \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund
# Never loaded: other platforms' binaries, the browser's ONNX runtime, Chroma's own server, SQLite's C source,
# the compiler (a peer dependency), the workspaces (bundled into dist/), source maps and type declarations.
RUN arch=$(node --print process.arch) \
  && find node_modules/onnxruntime-node/bin -mindepth 3 -maxdepth 3 ! -path "*/linux/$arch" -exec rm -r {} + \
  && find node_modules/better-sqlite3/prebuilds -type f ! -name "linux-$arch.node" -delete \
  && rm -rf node_modules/onnxruntime-web node_modules/chromadb-js-bindings-* node_modules/better-sqlite3/deps \
    node_modules/typescript node_modules/@shirabe \
  && find node_modules -type f \( -name '*.map' -o -name '*.d.ts' -o -name '*.d.[cm]ts' \) -delete

FROM node:24-bookworm-slim
# For `shirabe sync`.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git openssh-client \
  && rm -rf /var/lib/apt/lists/*
# A new Docker volume takes its owner from the folder that it is mounted on.
RUN install --directory --owner 1000 --group 1000 /var/lib/shirabe /var/cache/shirabe
WORKDIR /opt/shirabe
COPY --from=build /opt/shirabe/node_modules node_modules
COPY --from=build /opt/shirabe/package.json /opt/shirabe/LICENSE ./
COPY --from=build /opt/shirabe/bin bin
COPY --from=build /opt/shirabe/examples examples
COPY --from=build /opt/shirabe/dist dist
ENV PATH=/opt/shirabe/bin:$PATH \
  NODE_ENV=production \
  SHIRABE_HOST=0.0.0.0 \
  SHIRABE_HOME=/var/lib/shirabe \
  SHIRABE_CACHE=/var/cache/shirabe
# The base image's user "node", by number so that Kubernetes can tell that it isn't root.
USER 1000:1000
EXPOSE 8700
ENTRYPOINT ["shirabe"]
CMD ["up"]
