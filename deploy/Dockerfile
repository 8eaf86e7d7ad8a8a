# Untested: no image has been built from this file. From the repository's root:
#   docker build --file deploy/Dockerfile --tag jeongbon .
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm pack --ignore-scripts --pack-destination /tmp
RUN npm install --global --prefix /opt/jeongbon /tmp/jeongbon-*.tgz

FROM node:22-bookworm-slim
COPY --from=build /opt/jeongbon /opt/jeongbon
ENV PATH=/opt/jeongbon/bin:$PATH JEONGBON_CACHE=/data/models
RUN install --directory --owner node --group node /data
USER node
# Holds jeongbon.yaml, the data folder and the models.
WORKDIR /data
VOLUME /data
EXPOSE 8750
HEALTHCHECK --start-period=5m CMD ["node", "-e", "fetch('http://127.0.0.1:8750/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["jeongbon"]
CMD ["serve", "--host", "0.0.0.0"]
